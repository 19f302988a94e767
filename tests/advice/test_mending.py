"""One answer holds every mistake, at its place in the text that was sent, and `fix` mends them by the same loop."""

import pytest
from support import analyze, fixed, rendered, run

from topaz.compiler import pipeline
from topaz.compiler.resolve import MemoryLoader
from topaz.diagnostics.edits import apply_edits


def marked(source):
    analysis = analyze(source)
    return [found.source.text[found.lo : found.hi] for found in (*analysis.diagnostics, *analysis.warnings)]


def lines_of(program):
    analysis = analyze(program)
    found = (*analysis.diagnostics, *analysis.warnings)
    return sorted({found.source.line_number(found.lo) for found in found}), rendered(found)


def test_each_link_of_a_chain_is_found_at_its_own_name():
    assert marked('let n = 0xFF\nprint("ab".chars().take(1).join("").padEnd(n))')[1:] == ["chars", "take", "padEnd"]


def test_a_mistake_inside_a_moved_operand_keeps_its_place():
    assert marked("let xs = [1]\nlet ys = [x.abs() for x in xs]")[-1] == "abs"


@pytest.mark.parametrize(
    "source",
    [
        'let total = 1 ¤ 2 // here\nprint("{total + 1}")\nlet bad: string = 1 // here',
        'let n = "outer"\nif true {\n let n = 1 + * 2 // here\n print("{n * 2}")\n}\nprint(1) // here',
        'function f(a: int, b ~ int) -> int { // here\n a + b + missing // here\n}\nprint("{f(1, 2)}")',
        "record P { x int int } // here\nfunction f(p: P) -> int { p.x }\nlet p = P { x: 1 }\nprint(2) // here",
        "function f() -> int {\n let a = 1\n a + * 2 // here\n}\nlet s: string = f() // here",
        "while 1 + * 2 > 0 { // here\n if true { break }\n print(1) // here\n}",
        'import gone { two } // here\nprint("{two() + 1}")\nprint(2) // here',
        "import gone // here\nlet n: int = gone.one\nprint(2) // here",
        "let a = 1\nlet a = 2 // here\nlet s: string = a // here",
    ],
)
def test_what_cannot_be_mended_hides_nothing_and_has_no_echo(source):
    lines, shown = lines_of(source)
    assert lines == [number for number, line in enumerate(source.split("\n"), 1) if "// here" in line], shown


def test_a_syntax_error_hides_no_import_and_no_other_module():
    files = {"main.tpz": "import shapes { areaa }\nlet a = 0xFF", "shapes.tpz": 'export let area: int = "wide"'}
    assert [found.code.value for found in analyze(files).diagnostics] == ["TPZ2001", "TPZ3009", "TPZ5001"]


def test_a_cycle_hides_nothing():
    files = {
        "main.tpz": "import a { one }\nprint(one)\nexport let two = 2",
        "a.tpz": "import main { two }\nexport let one = 1",
    }
    assert [found.code.value for found in analyze(files).diagnostics] == ["TPZ3006", "TPZ5001"]


def test_a_fix_of_several_rounds_is_offered_as_one():
    source = 'let x = 2.5\nprint("{x:>6.2f}|")'
    (found,) = analyze(source).diagnostics
    assert run(apply_edits(source, found.fixes[0].edits)).stdout == ["  2.50|"]


def test_a_stand_in_never_reaches_the_fixed_text():
    source = 'let total = 1\nlet a = 1 + * 2\nprint(totl)\nprint("ab".len())'
    assert fixed(source) == source.replace('"ab".len()', '"{"ab".scalars().length}"')


def test_every_module_is_fixed_but_one_that_may_not_be_rewritten():
    class Guarded(MemoryLoader):
        def may_rewrite(self, name):
            return name != "theirs.tpz"

    module = 'export let size = "ab".len()'
    files = {"main.tpz": "import ours\nimport theirs\nprint(ours.size)", "ours.tpz": module, "theirs.tpz": module}
    result = pipeline.fix(Guarded(files))
    assert result.counts == {"main.tpz": 1, "ours.tpz": 1}
    assert [found.source.name for found in result.analysis.diagnostics] == ["theirs.tpz"]


@pytest.mark.parametrize("line", ['print("{N}".padStart(3))', "print(N)", 'print("{N > 1 ? N : 0}")'])
def test_hundreds_of_mistakes_are_all_fixed(line):
    source = "".join(line.replace("N", str(number)) + "\n" for number in range(500))
    result = pipeline.fix(MemoryLoader({"main.tpz": source}))
    assert (result.counts, result.analysis.diagnostics) == ({"main.tpz": 500}, ())


@pytest.mark.parametrize("form", ["xs as int", "7[1:]", '"{xs:.2f}"', "missing[1:]"])
def test_a_placeholder_that_no_round_replaces_is_taken_back(form):
    source = f"let xs = [1]\nlet bad = {form}\nlet size = xs.len()"
    assert fixed(source) == source.replace("len()", "length")
    diagnostics = analyze(source).diagnostics
    assert "__" not in rendered(diagnostics) and not diagnostics[0].fixes
