"""Each feature on many shapes of code, asked of the analysis directly. `‸` marks the cursor."""

import random

import pytest
from editor_support import CURSOR, covered, edited
from support import REPOSITORY

from topaz.compiler.checker import check
from topaz.diagnostics import SourceFile
from topaz.tools.formatter import format_source
from topaz.tools.symbols import reading

PRELUDE = """\
import shapes { Point, Shape, area }
import std.math
let origin = Point { x: 0 }
let names = ["😀"]
"""
LATER = "function later() -> Point { origin }\n"


@pytest.mark.parametrize(
    ("code", "present", "absent"),
    [
        ("origin.‸", "x y shifted", "hidden origin"),
        ("origin.sh‸if\nprint(1)", "shifted", ""),
        ('print("😀 {origin.‸', "x", ""),
        ('print("😀 {origin.‸}")', "x", ""),
        ("function f() {\n    if names.contains(later().‸\n    print(1)\n}", "x", ""),
        ("function f() {\n    for name in names {\n        let n = name.‸", "trim", "push"),
        ("if area(origin.‸ {\n    print(1)\n}", "x", ""),
        ("match origin.‸", "x", ""),
        ("area(1 + if origin.‸", "x", ""),
        ("names\n    .map(name => name.‸", "trim", ""),
        ("names\n    .filter(name => true)\n    .‸", "map length", "trim"),
        ("Some(origin)?.‸", "x", "okOr"),
        ("origin |> .‸", "x", ""),
        ("let broken = = 1\n({ a: 1 }).‸", "a", ""),
        ("Shape.‸", "Dot Line", ""),
        ("math.‸", "sqrt", ""),
        ("JSON.‸", "parse stringify", ""),
        ("function f(a: int) {\n    let b = 1\n    ‸\n    let c = 2\n}", "a b origin later print Math while", "c"),
        ("let new = ‸", "origin", "new"),
        ("[for item in names => it‸]", "item", ""),
        ("for item in ‸ {}", "names", "item"),
        ("area(1, ‸", "height: origin", "width:"),
        ("function f<T>(a: ‸", "T Point int Array", "origin"),
        ("let a: ‸", "Point", "origin"),
        ("let a = Point { x: 1, ‸ }", "y", "x"),
        ("let a = Point { ‸ }", "x y", "shifted"),
        ("match Shape.Dot {\n    case ‸\n}", "Dot Line", "origin"),
        ("match names.get(0) { case ‸", "Some None", "Ok"),
        ("record R derives ‸ {}", "Eq Show", ""),
    ],
)
def test_completion(ask, code, present, absent):
    labels = {item["label"] for item in ask("completion", f"{PRELUDE}{code}\n{LATER}")["items"]}
    assert labels >= set(present.split())
    assert not labels & set(absent.split())


@pytest.mark.parametrize(
    ("code", "labels"),
    [
        ("import ‸", ["std", "shapes"]),
        ("import shapes { area, ‸ }", ["Point", "Shape", "area"]),
        ("import shapes { ‸", ["Point", "Shape", "area"]),
        ("import gone\nimport shapes\nshapes.‸", ["area"]),
        ("import shapes\nlet a: shapes.‸", ["Point", "Shape"]),
        ("let a = [1]\n// a.‸", []),
        ('let a = [1]\n"a.‸"', []),
        ("let ‸", []),
        ("let a = 1‸", []),
    ],
)
def test_completion_offers_exactly(ask, code, labels):
    assert [item["label"] for item in ask("completion", code)["items"]] == labels


def test_a_typed_space_does_not_bring_up_the_whole_scope(ask):
    assert ask("completion", "let a = ‸", context={"triggerKind": 2})["items"] == []


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("‸origin", ["```topaz\norigin: Point\n```"]),
        ("are‸a(2)", ["area: (int, int) -> int", "area(width: int, height: int = ...) -> int", "넓이."]),
        ("area(wid‸th: 2)", ["width: int"]),
        ("origin.x‸", ["x: int", "Across."]),
        ("Point { x‸: 1 }", ["x: int", "Across."]),
        ("let a: Po‸int = origin", ["record Point {", "A point on the plane."]),
        ("origin.shif‸ted(1)", ["shifted: (int) -> Point", "Moves it."]),
        ("names.jo‸in(", ["join: (string) -> string"]),
        ("names.map(na‸me => name)", ["name: string"]),
        ("ma‸th.sqrt(2.0)", ["import std.math"]),
        ("match Shape.Dot { case Li‸ne(_, _) => 1; case _ => 2 }", ["Line(Point, int)"]),
        ("if ori‸gin.x >", ["origin: Point"]),
    ],
)
def test_hover(ask, code, wanted):
    shown = ask("hover", PRELUDE + code)["contents"]["value"]
    assert [part for part in wanted if part not in shown] == []


@pytest.mark.parametrize("code", ["le‸t a = 1", "1 ‸+ 2", '"ori‸gin"', "// ori‸gin", "unkno‸wn"])
def test_no_hover(ask, code):
    assert ask("hover", PRELUDE + code) is None


@pytest.mark.parametrize(
    ("code", "parameter"),
    [
        ("area(‸", "width: int"),
        ('area([1, 2].length + "a,b".byteLength(), ‸)', "height: int = ..."),
        ("area(height: ‸", "height: int = ..."),
        ("2 |> area(‸", "height: int = ..."),
        ("area(\n    (1 + 2),\n    origin.shifted(‸", "dx: int"),
        ("function 😀(값: int, ...rest: string) {}\n😀(1, 2, 3, ‸", "...string"),
        ("Shape.Line(‸", "Point"),
        ("JSON.parseAs<Array<int>>(‸", "text: string"),
    ],
)
def test_signature_help(ask, code, parameter):
    reply = ask("signatureHelp", PRELUDE + code)
    (signature,) = reply["signatures"]
    start, end = signature["parameters"][reply["activeParameter"]]["label"]
    assert signature["label"].encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") == parameter


@pytest.mark.parametrize("code", ["area(1)‸", "function area2(‸", "names.map(n => {\n    ‸"])
def test_no_signature_help(ask, code):
    assert ask("signatureHelp", PRELUDE + code) is None


@pytest.mark.parametrize(
    "code",
    [
        'let $‸ = 1\nfunction f(old: int) { old }\nprint("😀{$} old") // old',
        "function f($: int) { $ }\nf(‸$: 1)\nlet r = { old: 1 }",
        "function f<$>(a: $‸) -> Array<$> { [a] }\nfunction g<old>(a: old) {}",
        "record $ { a: int }\nimpl $ { function me(self) -> $ { $‸ { a: 1 } } }\nfunction f(v: $) { let $ { a } = v }",
        "enum E { $, B(int) }\nmatch E.$‸ { case $ => 1; case B(n) => n }",
        "enum E { A(int), B(int) }\nmatch E.A(1) { case A($) | B($) => $‸ }",
        "newtype $ = int\nmatch $(1) { case ‸$(n) => n }",
        "newtype $‸ = int\nlet v: $ | string = $(1)\nmatch v { case $(n) => n; case _ => 0 }",
        "loop '$ { loop { break '‸$ } }",
        'record R { $: int }\nlet r = R { $: 1 }\nprint("{r.$‸} {Some(r)?.$} {r |> .$}")',
        "protocol P { function $(v: Self) -> int }\nrecord R {}\n"
        "impl P<R> { function $(v: R) -> int { 1 } }\nP.$‸(R {})",
        "import shapes { area as $ }\n$‸(1)",
        "import shapes as $\nfunction f(p: $.Point) { $‸.area(1) }",
    ],
)
def test_rename_changes_each_marked_name_and_no_other(ask, tmp_path, code):
    old = code.replace("$", "old")
    changes = ask("rename", old, newName="새_이름")["changes"]
    assert list(changes) == [(tmp_path / "main.tpz").as_uri()]
    assert edited(old.replace(CURSOR, ""), *changes.values()) == code.replace(CURSOR, "").replace("$", "새_이름")


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("record R { a‸: int }\nlet R { a } = R { a: 1 }\na", "record R { b: int }\nlet R { b: a } = R { b: 1 }\na"),
        ("let { a } = { a: 1 }\na‸", "let { a: b } = { a: 1 }\nb"),
    ],
)
def test_rename_writes_a_shorthand_pattern_out(ask, code, wanted):
    assert edited(code.replace(CURSOR, ""), *ask("rename", code, newName="b")["changes"].values()) == wanted


def test_rename_reaches_importers_in_other_folders_and_keeps_their_aliases(ask, tmp_path):
    files = {
        "main.tpz": "\ufeffimport lib.sum\r\nsum.add(1)\r\n",
        "lib/other.tpz": "import lib.sum { add as plus }\nexport let two = plus(2)\n",
        "unrelated.tpz": "function add() {}\nlet broken = = 1\n",
        "lib/sum.tpz": "export function add(n: int) -> int { n }\n",
    }
    changes = ask("rename", files["lib/sum.tpz"].replace("add", "‸add"), files, "lib/sum.tpz", newName="total")[
        "changes"
    ]
    for name, text in files.items():
        wanted = text if name == "unrelated.tpz" else text.replace("add", "total")
        shown = text.removeprefix("\ufeff")
        assert edited(shown, changes.get((tmp_path / name).as_uri(), [])) == wanted.removeprefix("\ufeff")


@pytest.mark.parametrize(
    ("code", "name", "cause"),
    [
        ("let a‸ = 1", "while", "a keyword"),
        ("let a‸ = 1", "2b", "not a name"),
        ("let a‸ = 1\nlet b = 2", "b", "would break or change"),
        ("let a‸ = 1\nfunction f(b: int) { a + b }", "b", "would break or change"),
        ('function f‸(s: string) {}\nfunction g() { print("") }', "print", "would break or change"),
        ("export function main‸(a: Array<string>, s: string) -> Result<int, string> { Ok(0) }", "run", "would break"),
        ("let a‸ = 1\nprint(a +)", "b", "syntax error"),
        ("record R { a‸: int }\nlet f = r => r.a", "b", "type is not known"),
        ("record R { a‸: int }\nlet f = r => r { a: 2 }", "b", "type is not known"),
        ("enum E { A‸, B }\nlet f = e => match e { case A => 1; case _ => 2 }", "C", "type is not known"),
        ("enum E { A‸, B }\nlet f = e => match e { case other => 1 }", "other", "type is not known"),
        ("enum E { A, B }\nfunction f(v: E | int) { match v { case A‸ => 1; case _ => 2 } }", "C", "type is not known"),
        ("enum E { A, B }\nlet f = e => match e { case x‸ => 1 }", "B", "type is not known"),
        ("function f(n‸: int) {}\nlet call = g => g(n: 1)", "m", "type is not known"),
        ('pri‸nt("")', "say", "built in"),
        ("import std.math\nmath.sq‸rt(1.0)", "root", "built in"),
        ("import shap‸es", "forms", "is a module"),
    ],
)
def test_rename_is_refused_with_the_cause(ask, code, name, cause):
    assert cause in ask("rename", code, newName=name)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("import main { made }\nmatch made() { case fresh => 1 }", "would break or change other.tpz"),
        ("import main { Kind,, }\nKind.old", "syntax error"),
        ("export let test = value => match value { case old(_) => 1; case _ => 2 }", "type is not known"),
    ],
)
def test_rename_is_refused_for_what_it_would_do_to_another_file(ask, other, cause):
    code = "export enum Kind { o‸ld }\nexport function made() -> Kind { Kind.old }"
    assert cause in ask("rename", code, {"other.tpz": other}, newName="fresh")


def test_an_unchanged_program_is_checked_once(ask, monkeypatch):
    checked = []
    monkeypatch.setattr(reading, "check", lambda unit: checked.append(unit) or check(unit))
    for method in ("hover", "hover", "definition", "documentHighlight", "inlayHint", "semanticTokens/full"):
        ask(method, PRELUDE + "ori‸gin")
    assert len(checked) == 1


@pytest.mark.parametrize(("method", "units"), [("references", 2), ("rename", 3)])
def test_a_search_checks_all_importers_as_one_unit(ask, monkeypatch, method, units):
    files = {f"user{n}.tpz": f"import main {{ base }}\nexport let n = base + {n}\n" for n in range(8)}
    checked = []
    monkeypatch.setattr(reading, "check", lambda unit: checked.append(unit) or check(unit))
    found = ask(method, "export let ba‸se = 1", files, newName="root", context={"includeDeclaration": True})
    files = {use["uri"] for use in found} if method == "references" else found["changes"]
    assert (len(files), len(checked)) == (9, units)


def test_a_mistake_in_an_import_is_shown_on_it(ask):
    text = "import std.io\nimport outer\n"
    files = {"outer.tpz": "import inner\nexport let a = 1\n", "inner.tpz": "\nexport let = 1\n"}
    (found,) = ask("diagnostics", text, files)
    assert (covered(text, found["range"]), found["code"]) == ("outer", "TPZ2001")
    assert found["message"].startswith("in inner.tpz:2: ")


def test_a_file_belongs_to_the_package_around_it(ask):
    def manifest(name, more=""):
        return f'[package]\nname = "{name}"\nversion = "1"\nlanguage = "5.20"\nentry = "lib.tpz"\n{more}'

    dependency = f'[dependencies]\nrates = {{ path = "../rates", hash = "sha256:{"0" * 64}" }}\n'
    files = {"app/topaz.toml": manifest("app", dependency), "rates/topaz.toml": manifest("rates")}
    files |= {"rates/lib.tpz": "export const VAT = 19\n"}
    assert ask("diagnostics", "import rates\nrates.VAT", files, "app/tests/new.tpz") == []
    assert ask("definition", "import rates\nrates.V‸AT", files, "app/tests/new.tpz")["uri"].endswith("rates/lib.tpz")
    (found,) = ask("diagnostics", "1", {"app/topaz.toml": "[package]\n"}, "app/tests/new.tpz")
    assert "topaz.toml" in found["message"]


@pytest.mark.parametrize(
    "text", ["a=1", "a\n\n\n", "\n\na\n", "a\nb=1\nc\n", "a\n\n\nb\n", "a\r\n b\r\n", "a\na\n \n", " "]
)
def test_the_formatting_edit_gives_the_formatted_text(ask, text):
    assert edited(text, ask("formatting", text)) == format_source(SourceFile("", text)).text


def test_no_question_fails_on_a_program_that_is_cut_anywhere(ask):
    choose = random.Random(8)
    texts = [path.read_text(encoding="utf-8") for path in sorted(REPOSITORY.glob("examples/*.tpz"))]
    others = ("documentHighlight", "semanticTokens/full", "inlayHint", "codeAction")
    for _ in range(12):
        text = choose.choice(texts)
        cut = choose.randrange(len(text))
        text = text[:cut] + CURSOR + text[cut + choose.choice([1, 10, 100, len(text)]) :]
        for method in ("completion", "hover", "signatureHelp", "definition", "documentSymbol", *others):
            assert not isinstance(ask(method, text, context={}), str)
