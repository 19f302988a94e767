"""Spans, recovery and limits."""

import pytest
from support import analyze

from topaz.compiler.syntax import parse
from topaz.compiler.syntax.limits import MAX_MISTAKES, MAX_NESTING
from topaz.diagnostics import SourceFile


def diagnose(text):
    return parse(SourceFile("main.tpz", text)).diagnostics


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("TPZ0001", "let a = 1 ⟦§⟧ 2"),
        ("TPZ0001", "\ufefflet a =⟦\ufeff⟧ 1"),
        ("TPZ0002", "let a = ⟦/* open\n1⟧"),
        ("TPZ0003", 'print(sql⟦"⟧open)\nprint("b")'),
        ("TPZ0003", 'let a = ⟦"""⟧{1}\n'),
        ("TPZ0004", 'let a = "x⟦\\q⟧"'),
        ("TPZ0005", 'let a = "x⟦}⟧"'),
        ("TPZ0006", 'let a = """\r\n  x\r\n⟦\ty {1}⟧\r\n  """'),
        ("TPZ1001", "f(1⟦;⟧ 2)"),
        ("TPZ2001", "let a = 1 ⟦let⟧ b = 2"),
        ("TPZ2001", "⟦mut⟧ let a = 1"),
        ("TPZ2001", "let a ⟦mut⟧ = 1"),
        ("TPZ2001", "let a = (1⟦,⟧ 2, 3)"),
        ("TPZ2001", "let a = [3⟦..⟧]"),
        ("TPZ2001", "let a = ⟦5s⟧"),
        ("TPZ2001", "concurrent(timeout: ⟦5⟧) { a: 1 } else { 2 }"),
        ("TPZ2001", "match a ⟦{ }⟧"),
        ("TPZ2001", "type T = ⟦{}⟧"),
        ("TPZ2001", "let ⟦{}⟧ = a"),
        ("TPZ2001", "⟦concurrent {}⟧"),
        ("TPZ2001", "let a = P { x: 1, ⟦...⟧b }"),
        ("TPZ2001", "match a { case ⟦a + 1⟧ => 2 }"),
        ("TPZ2001", 'type T = ⟦"{a}"⟧'),
        ("TPZ2001", 'let a = "{⟦}⟧"'),
        ("TPZ2001", "let a = (1..5) ⟦by⟧ 2"),
        ("TPZ2001", "let [..a, ⟦..⟧b] = c"),
        ("TPZ2001", "protocol P { function f(⟦self⟧) }"),
        ("TPZ2001", "let a =⟦⟧"),
        ("TPZ2001", "let a: int⟦\r\n⟧f()"),
        ("TPZ2002", 'let a = ⟦html⟧"x"'),
        ("TPZ2003", "⟦a?.b⟧ = 1"),
        ("TPZ2004", "defer ⟦f()?⟧"),
        ("TPZ2005", "concurrent(⟦limit⟧: 1s) { a: 1 } else { 2 }"),
        ("TPZ2005", "concurrent { a: 1 } ⟦else⟧ { 2 }"),
        ("TPZ2005", "⟦concurrent(timeout: 1s) { a: 1 }⟧"),
        ("TPZ2007", "export let ⟦_⟧ = 1"),
        ("TPZ2008", '⟦import⟧ "a"'),
        ("TPZ2009", "⟦export⟧ {}"),
        ("TPZ2009", "import m as n ⟦{⟧ a }"),
        ("TPZ2010", "f()\n⟦import m { a }⟧"),
        ("TPZ2011", "import m ⟦{}⟧"),
        ("TPZ2011", "import m { a, ⟦match⟧ }"),
        ("TPZ2011", "import m { a, b as ⟦a⟧ }"),
        ("TPZ2012", "let ⟦None⟧: int = 1"),
        ("TPZ2012", "let { ⟦None⟧ } = a"),
        ("TPZ2012", "f(⟦None⟧ => 1)"),
        ("TPZ2013", "let a = ⟦~⟧b"),
    ],
)
def test_one_mistake_gives_one_diagnostic_with_the_defined_span(code, marked):
    found = diagnose(marked.replace("⟦", "").replace("⟧", ""))
    assert [(one.code, one.lo, one.hi) for one in found] == [(code, marked.index("⟦"), marked.index("⟧") - 1)]


@pytest.mark.parametrize(
    "text",
    [
        "let a = * 1 // here\nlet b = 2\nlet c = ) // here",
        "function f() {\n g(1 2) // here\n match a {\n  case 1 => * // here\n  1\n  case ] => 2 // here\n }\n}",
        "function f() -> (int, int) { // here\n  let = 1 // here\n}\nf()",
        "if a b { // here\n  1 1 // here\n} else {\n  2 2 // here\n}",
        "impl P {\n  function (self) {} // here\n  function g(self) { 1 1 } // here\n}",
        "function f() {\n  print(g(1)\n} // here\nlet = 2 // here",
        'print("open) // here\nlet a = 1\nlet = 2 // here',
        "struct P { // here\n  x: int[], // here\n  y: int? // here\n}",
        "try { // here\n  f()\n}\ncatch (e) {\n  g()\n}\nlet = 2 // here",
    ],
)
def test_independent_mistakes_are_each_reported_once(text):
    marked = [number for number, line in enumerate(text.split("\n"), 1) if "// here" in line]
    mistakes = [found for found in analyze(text).diagnostics if found.code.phase in ("lex", "layout", "parse")]
    assert sorted(found.source.line_number(found.lo) for found in mistakes) == marked


def test_statements_around_a_mistake_stay_in_the_tree():
    program = parse(SourceFile("main.tpz", "import m\nlet = 1\nlet b = 2\nf(")).program
    assert [type(item).__name__ for item in program.items] == ["Import", "Let"]


@pytest.mark.parametrize(("opener", "closer"), [("(", ")"), ("[", "]"), ("if a { ", " }"), ('"{', '}"')])
def test_nesting_is_taken_up_to_its_limit_and_refused_beyond(opener, closer):
    assert diagnose(opener * MAX_NESTING + "1" + closer * MAX_NESTING) == ()
    for depth in (MAX_NESTING + 1, 5000):
        (refusal,) = diagnose(opener * depth + "1" + closer * depth)
        assert refusal.code == "TPZ2001"
        assert str(MAX_NESTING) in refusal.message


@pytest.mark.parametrize(
    ("start", "link", "end"),
    [("1", " + 1", ""), ("a", ".b", ""), ("", "if a { 1 } else ", "{ 2 }"), ("", "-", "1"), ("", "a < ", "b >(c)")],
)
def test_chains_are_taken_up_to_the_height_limit_and_refused_beyond(start, link, end):
    assert diagnose(start + link * 9_990 + end) == ()
    (refusal,) = diagnose(start + link * 10_001 + end)
    assert "10,000" in refusal.message


def test_a_file_of_nothing_but_mistakes_is_not_read_to_its_end():
    assert len(diagnose("§\n" * (3 * MAX_MISTAKES))) == MAX_MISTAKES
