from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label, SourceFile, StackFrame
from topaz.diagnostics.wire import excerpt, lsp_diagnostic, run_diagnostic

MAIN = SourceFile("main.tpz", '\ufefflet a = 1\r\nlet 값 = "😀" + b\r\n')
OTHER = SourceFile("lib/other.tpz", "\n\nx")
AT_B = MAIN.text.index("b")


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def test_the_lsp_shape_counts_utf16_and_carries_the_advice():
    fix = Fix("use `a`", (Edit(AT_B, AT_B + 1, "a"),))
    found = Diagnostic(
        Code.UNBOUND_NAME,
        "no `b`",
        MAIN,
        AT_B,
        AT_B + 1,
        "here",
        (Label(OTHER, 2, 3, "see"),),
        help="try",
        fixes=(fix,),
    )
    assert lsp_diagnostic(found, "main.tpz") == {
        "range": span(1, 15, 16),
        "severity": 1,
        "code": "TPZ5002",
        "source": "topaz",
        "message": "no `b`",
        "data": {
            "line": 2,
            "column": 15,
            "excerpt": '2 | let 값 = "😀" + b\n  |               ^ here',
            "help": "try",
            "related": [{"message": "see", "line": 3, "file": "lib/other.tpz"}],
            "section": "TPZ5002",
            "fixes": [{"title": "use `a`", "edits": [{"range": span(1, 15, 16), "newText": "a"}]}],
        },
    }


def test_the_run_shape_counts_bytes_and_names_any_other_file():
    stack = (StackFrame("f", MAIN, AT_B), StackFrame("g", OTHER, 2))
    shaped = run_diagnostic(Diagnostic(Code.DIVISION_BY_ZERO, "zero", MAIN, AT_B, AT_B + 1, stack=stack), OTHER.name)
    assert (shaped["file"], shaped["range"]) == ("main.tpz", {"encoding": "source-byte-offset", "lo": 33, "hi": 34})
    assert shaped["data"]["stack"] == [{"function": "f", "line": 2, "file": "main.tpz"}, {"function": "g", "line": 3}]


def test_a_long_line_is_clipped_around_the_marker():
    line, marker = excerpt(SourceFile("", "a" * 500 + "XYZ" + "b" * 500), 500, 503).split("\n")
    assert len(line) == len("1 | ") + 200 and line[4] == line[-1] == "…"
    assert marker.endswith(" ^^^") and line[marker.index("^") :].startswith("XYZ")


def test_an_excerpt_shows_control_characters_and_the_end_of_the_text():
    assert excerpt(SourceFile("", "\t\x1bx\ny"), 2, 5) == "1 |  ␛x\n  |   ^"
    assert excerpt(SourceFile("", "ab"), 2, 2) == "1 | ab\n  |   ^"
    assert excerpt(SourceFile("", ""), 0, 0) == "1 | \n  | ^"
