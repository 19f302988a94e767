"""Semantic tokens, inlay hints, highlights and workspace symbols, asked of the analysis directly."""

import pytest
from editor_support import CURSOR, covered, edited, position

from topaz.lsp import TOKEN_MODIFIERS, TOKEN_TYPES


def decoded(text, data):
    line = column = 0
    for start in range(0, len(data), 5):
        down, across, length, kind, bits = data[start : start + 5]
        line, column = line + down, across if down else column + across
        span = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
        modifiers = [name for place, name in enumerate(TOKEN_MODIFIERS) if bits >> place & 1]
        yield " ".join([covered(text, span), TOKEN_TYPES[kind], *modifiers])


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        (
            "let record = 1\nrecord R {}",
            ["record variable declaration readonly", "record keyword", "R struct declaration"],
        ),
        ('let mut 값 = "😀"; 값 = "{값}"', ["값 variable declaration", "😀 string", "값 variable"]),
        ("function f<T>(a: T) -> T { a }", ["f function declaration", "T typeParameter", "a parameter"]),
        ("import shapes { Shape }\nShape.Dot", ["shapes namespace", "Shape enum", "Dot enumMember"]),
        ("import shapes { Point }\nPoint { x: 1 }.shifted(2).y", ["x property", "shifted method", "y property"]),
        ("import std.math\nmath.sqrt(2.0)", ["sqrt function defaultLibrary", "2.0 number"]),
        ("print([1].join(JSON.stringify(None)))", ["print function defaultLibrary", "join method"]),
        ("let a: int = [1].length", ["int type defaultLibrary", "length property defaultLibrary"]),
        ("protocol P { function m(v: Self) -> int }", ["P interface declaration", "m method declaration"]),
        ("let e = { type: 1 }\ne.type", ["type property"]),
        ('/* a\r\nb\rc */ """\n  d\n  """', ["/* a comment", "b comment", "c */ comment", "  d string"]),
        ("let a = = 1\nlet b = 2", ["1 number", "b variable declaration readonly"]),
    ],
)
def test_semantic_tokens(ask, code, wanted):
    tokens = list(decoded(code, ask("semanticTokens/full", code)["data"]))
    assert [token for token in wanted if token not in tokens] == []


@pytest.mark.parametrize(
    "shown",
    [
        'let names«: Array<string>» = ["😀"]; let said: int = 1',
        "for n«: int» in 1..3 { let { a«: int» } = { a: n } }",
        "[1].map(n«: int» => n)\n[for x«: float» in [1.5] => x]",
        "let same = x => x\nlet broken = nothing",
        "function f() { let mut total«: int» = 0 }",
    ],
)
def test_inlay_hints(ask, shown):
    code = "".join(shown.replace("»", "«").split("«")[::2])
    hints = ask("inlayHint", code, range={"start": position(code, 0), "end": position(code, len(code))})
    edits = [
        {"range": {"start": one["position"], "end": one["position"]}, "newText": f"«{one['label']}»"} for one in hints
    ]
    assert edited(code, edits) == shown


def test_highlights_tell_reading_from_writing(ask):
    code = "let mut n‸ = 1\nn += n\nfunction f(n: int) { n }"
    found = ask("documentHighlight", code)
    assert [(one["range"]["start"]["line"], one["kind"]) for one in found] == [(0, 3), (1, 3), (1, 2)]
    assert {covered(code.replace(CURSOR, ""), one["range"]) for one in found} == {"n"}


def test_workspace_symbols_put_the_closest_first(ask):
    files = {"deep/more.tpz": "const REACH = 1\nlet a_rea = 2\n", "broken.tpz": b"\xff"}
    found = ask("workspace/symbol", "function areas() {}\nlet rea = 1", files, query="Rea")
    assert [symbol["name"] for symbol in found] == ["rea", "REACH", "areas", "a_rea", "area"]
    (method,) = ask("workspace/symbol", "", query="shftd")
    assert (method["name"], method["containerName"], method["kind"]) == ("shifted", "impl Point", 6)
