"""`topaz refactor`. What a rename does to each kind of name is tested with the editor server, which shares it."""

import pytest
from support import write_files

from topaz.cli import rewriting
from topaz.cli.commands import dispatch
from topaz.cli.output import ToolError
from topaz.packages import PackageError

MANIFEST = '[package]\nname = "till"\nversion = "1"\nlanguage = "5.20"\nentry = "src/main.tpz"\n'
PACKAGE = {
    "topaz.toml": MANIFEST,
    "src/main.tpz": '\ufeffimport src.sum { add }\r\nlet n = add(1)\r\nprint("{n} n") // n\r\n',
    "src/sum.tpz": "export function add(n: int) -> int { n + 1 }\n",
    "tests/sum.tpz": "import src.sum\nTest.assertEq(sum.add(1), 2)\n",
}
LIGHT = "enum Light { Red, Amber(int), Green(int, int) }\n"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


@pytest.fixture
def refactor(tmp_path, monkeypatch, capsys):
    """Gives the new text of `a.tpz` and the report. After a refusal the text is None, and no file has changed."""
    monkeypatch.chdir(tmp_path)

    def call(command, files):
        files = {"a.tpz": files} if isinstance(files, str) else files
        write_files(tmp_path, files)
        try:
            assert dispatch(["refactor", *command.split()]) == 0
        except (ToolError, PackageError) as refusal:
            assert contents(tmp_path) == files
            return None, capsys.readouterr().err + str(refusal)
        return contents(tmp_path).get("a.tpz"), capsys.readouterr().err

    return call


def test_a_package_runs_as_before_after_its_names_change(shell):
    shell.write(PACKAGE)
    done = shell.topaz("refactor", "rename", "add", "더하기", "sum.tpz", cwd="src")
    assert (done.status, done.stdout) == (0, "")
    assert "4 occurrence(s) in 3 file(s)" in done.stderr
    assert "2 occurrence(s)" in shell.topaz("refactor", "rename", "n", "count").stderr
    wanted = {name: text.replace("add", "더하기") for name, text in PACKAGE.items()}
    wanted["src/main.tpz"] = wanted["src/main.tpz"].replace("let n", "let count").replace("{n}", "{count}")
    assert contents(shell.folder) == wanted
    assert shell.topaz("run").stdout == "2 n\n"
    refused = shell.topaz("refactor", "rename", "count", "print")
    assert (refused.status, contents(shell.folder)) == (1, wanted)


@pytest.mark.parametrize(
    ("arguments", "text", "wanted"),
    [
        ("a b a.tpz", 'let a: int = "no type check"\na', 'let b: int = "no type check"\nb'),
        ("a b a.tpz:2", "let a = 1\nlet f = a => a\n", "let a = 1\nlet f = b => b\n"),
        ("a b a.tpz", "record R { a: int }\nlet a = R { a: 1 }.a", "record R { a: int }\nlet b = R { a: 1 }.a"),
        ("R S a.tpz", "record R {}\nlet r: R = R {}", "record S {}\nlet r: S = S {}"),
        ("m n a.tpz", "import std.math as m\nm.sqrt(1.0)", "import std.math as n\nn.sqrt(1.0)"),
    ],
)
def test_rename(refactor, arguments, text, wanted):
    assert refactor(f"rename {arguments}", text)[0] == wanted


@pytest.mark.parametrize(
    ("command", "files", "cause"),
    [
        ("rename a a a.tpz", "let a = 1", "must differ"),
        ("rename a if a.tpz", "let a = 1", "`if` is a keyword"),
        ("rename a _ a.tpz", "let a = 1", "not a name"),
        ("rename a None a.tpz", "let a = 1", "would break"),
        ("rename z b a.tpz", "let a = 1", "but has 0"),
        ("rename a b a.tpz", "let a = 1\nfunction f(a: int) {}", "but has 2, on lines 1, 2"),
        ("rename a b a.tpz", "let a = 1\nfunction f(b: int) -> int { a + b }", "would break or change"),
        ("rename a b a.tpz", "let a = = 1", "does not parse"),
        ("rename a b gone.tpz", "", "no such file"),
        ("rename a b", "let a = 1", "there is no topaz.toml"),
        ("rename add plus", PACKAGE, "it is declared in `src/sum.tpz`"),
        ("rename add n src/sum.tpz", PACKAGE, "would break or change src/main.tpz"),
        ("rename add plus src/sum.tpz", PACKAGE | {"topaz.toml": "[package]"}, "topaz.toml"),
        ("organize-imports a.tpz", "import b\nimport a\nlet", "does not parse"),
        ("add-missing-match-cases a.tpz", LIGHT + "match Light.Red {\n case Red => gone\n}", "TPZ5002"),
        ("add-missing-match-cases a.tpz", LIGHT + "match Light.Red { case Red => () }", "starts a line"),
        ("add-missing-match-cases a.tpz", "match [1].get(0) {\n case Some(_) => ()\n}", "on an enum"),
        (
            "add-missing-match-cases a.tpz",
            LIGHT + "let n: int = match Light.Red {\n case Red => 1\n}",
            "would not check",
        ),
        ("derive-json a.tpz", "record R {}", "is not FILE:LINE"),
        ("derive-json a.tpz:0", "record R {}", "counted from 1"),
        ("derive-json a.tpz:2", "record R {\n a: int\n}", "but holds 0"),
        ("derive-json a.tpz:1", "record R {}; enum E { A }", "but holds 2"),
        ("derive-json a.tpz:1", "record R { f: () -> int }", "would not check"),
        ("extract", "", "unknown refactoring"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(refactor, command, files, cause):
    text, report = refactor(command, files)
    assert text is None
    assert cause in report


def test_a_write_that_fails_takes_the_others_back(refactor, monkeypatch):
    def write_unless_a_test(path, data, **options):
        if "tests" in path.replace("\\", "/").split("/")[-2:]:
            raise OSError(28, "No space left on device")
        write(path, data, **options)

    write = rewriting.write_atomically
    monkeypatch.setattr(rewriting, "write_atomically", write_unless_a_test)
    assert refactor("rename add plus src/sum.tpz", PACKAGE) == (
        None,
        "cannot rewrite `tests/sum.tpz`: No space left on device",
    )


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("import b  \nimport a // why\nlet  x=1  ", "import a // why\nimport b  \nlet  x=1  "),
        ("\ufeffimport b\r\nimport a", "\ufeffimport a\r\nimport b"),
        ("import a.b\nimport a {\n  y,\n  x\n}\n", "import a {\n  y,\n  x\n}\nimport a.b\n"),
        ("import d\nimport c\n\nimport b\n// mine\nimport a\n", "import c\nimport d\n\nimport b\n// mine\nimport a\n"),
        ("import a\nimport b\n", "import a\nimport b\n"),
    ],
)
def test_organize_imports_only_sorts(refactor, text, wanted):
    new, report = refactor("organize-imports a.tpz", text)
    assert new == wanted
    assert f"1 file(s), {int(new != text)} changed" in report


def test_missing_cases_are_added_once(refactor):
    text = LIGHT + "function f(l: Light) {\r\n\tmatch l {\r\n\t  case Red => ()\r\n\t}\r\n}\r\n"
    new, report = refactor("add-missing-match-cases a.tpz", text)
    assert new == text.replace("\t}", "\t  case Amber(_) => ()\r\n\t  case Green(_, _) => ()\r\n\t}")
    assert "1 match(es)" in report
    assert refactor("add-missing-match-cases a.tpz", new) == (
        new,
        "topaz: added missing cases to 0 match(es) in `a.tpz`\n",
    )


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("record R { a: int }", "record R derives JSON { a: int }"),
        ("export enum E /* { */{ A }", "export enum E /* { */ derives JSON { A }"),
        ("record R derives Eq, Show {}", "record R derives Eq, Show, JSON {}"),
        ("record R derives JSON, Eq {}", "record R derives JSON, Eq {}"),
    ],
)
def test_derive_json(refactor, text, wanted):
    assert refactor("derive-json a.tpz:1", text)[0] == wanted


def test_the_file_to_derive_in_is_relative_to_the_root(refactor, tmp_path):
    refactor("--root app derive-json src/r.tpz:1", {"app/src/r.tpz": "record R {}"})
    assert contents(tmp_path) == {"app/src/r.tpz": "record R derives JSON {}"}
