"""A folder check finds what checking each of its programs alone would, and checks each module once."""

from collections import Counter

import pytest
from support import analyze

from topaz.compiler import checker
from topaz.compiler.many_files import check_files, distinct
from topaz.compiler.resolve import MemoryLoader

LIBRARY = "export function one() -> int { 1 }\n"
WRONG = 'let n: int = ""\n'
MAIN = "export function main(args: Array<string>, stdin: string) -> Result<int, string> { Ok(0) }\n"


def checked(files):
    return {program.loader.entry_name: program for program in check_files(MemoryLoader(files, name) for name in files)}


def places(findings):
    return sorted((found.source.name, found.source.line_number(found.lo), found.code) for found in findings)


def test_each_module_is_checked_once(monkeypatch):
    counts, check_module = Counter(), checker.check_module

    def counting(cx, imported):
        counts[cx.module.identity] += 1
        check_module(cx, imported)

    monkeypatch.setattr(checker, "check_module", counting)
    files = {f"m{n}.tpz": (f"import m{n - 1}\n" if n else "") + LIBRARY for n in range(10)}
    files |= {f"t{n}.tpz": f"import m{n}\nassert(m{n}.one() == 1)\n" for n in range(10)}
    programs = checked(files)
    assert {name: len(program.files) for name, program in programs.items()} == {f"t{n}.tpz": n + 2 for n in range(10)}
    assert all(program.is_typed and not program.diagnostics for program in programs.values())
    assert (len(counts), set(counts.values())) == (20, {1})


def test_one_programs_mistakes_neither_hide_nor_stain_anothers():
    warned = 'let xs = [1]\nfor i in 0..xs.length { print("{xs[i]}") }\n'
    bodies = {"broken": "let = (\n", "lost": "import n\n", "wrong": WRONG, "warned": warned, "fine": "lib.one()\n"}
    files = {f"{name}.tpz": "import lib\n" + body for name, body in bodies.items()} | {"lib.tpz": LIBRARY}
    programs = checked(files)
    assert programs.keys() == files.keys() - {"lib.tpz"}
    for name, program in programs.items():
        alone = analyze({"main.tpz": files[name], "lib.tpz": LIBRARY})
        for together, apart in ((program.diagnostics, alone.diagnostics), (program.warnings, alone.warnings)):
            assert [place[1:] for place in places(together)] == [place[1:] for place in places(apart)], name
    assert [name for name, program in programs.items() if program.warnings] == ["warned.tpz"]


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"a": "import b\n" + LIBRARY, "b": "import a\n" + LIBRARY, "c": WRONG}, [("a", 1, 3006), ("c", 1, 5001)]),
        ({"a": 'print("")\n' + LIBRARY, "b": "import a\n", "c": "import a\n"}, [("a", 1, 3007)]),
        ({"a": "import main\n", "main": "export function main(n: int) {}\n"}, [("main", 1, 5022)]),
        ({"main": "import lib\nexport function main() {}\n", "z": "import lib\n", "lib": LIBRARY}, [("main", 2, 5022)]),
        ({"main": MAIN, "a": "import lib\n", "lib": "export function main() {}\n"}, []),
        (
            {"a": "let x = y\nlet y = 1\n", "b": "import c\n", "c": "let x = y\nexport let y = 1\n"},
            [("a", 1, 5002), ("c", 1, 3018)],
        ),
        ({"lib": LIBRARY, "Lib": LIBRARY, "z": "import lib\n"}, [("z", 1, 3004)]),
        ({"a.b": WRONG, "a/b": LIBRARY, "std": WRONG}, [("a.b", 1, 5001), ("std", 1, 5001)]),
    ],
)
def test_a_file_is_an_entry_or_a_module_as_it_is_used(files, found):
    programs = checked({f"{name}.tpz": text for name, text in files.items()}).values()
    errors = distinct(error for program in programs for error in program.diagnostics)
    assert places(errors) == [(f"{name}.tpz", line, f"TPZ{code}") for name, line, code in found]


def test_an_unreadable_file_is_reported_and_the_rest_are_checked_and_fixed(shell):
    shell.write(
        {"a.tpz": b"\xff", "b.tpz": "import lib\n", "c.tpz": "import lib\n", "lib.tpz": "import math\n" + LIBRARY}
    )
    done = shell.topaz("check", ".", "--fix")
    assert (done.status, done.stderr.count("error["), done.stdout.count("types-ok (3 modules)")) == (1, 1, 2)
    assert shell.read("lib.tpz").startswith("import std.math\n")


def test_files_of_one_name_under_different_roots_are_told_apart(shell):
    shell.write({"a/main.tpz": WRONG, "b/main.tpz": WRONG})
    lines = shell.topaz("check", shell.folder, "--format", "github").stdout.splitlines()
    assert [line.partition(",")[0] for line in lines] == ["::error file=a/main.tpz", "::error file=b/main.tpz"]
