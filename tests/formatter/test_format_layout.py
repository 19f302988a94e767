import re

import pytest

from topaz.diagnostics import SourceFile
from topaz.tools.formatter import format_source

INDENTED = """\
import shop.cart {
    add,
    total
}

enum Shape derives Eq,
    Show {
    Dot,
    // The last one.
    Line(int)
    // More to come.
}

function area(
    width: int,
    height: int
) -> int {
    if width > 0 &&
        height > 0 {
        width * height
    } else if width == 0 {
        0
    }
    else {
        -1
    }
}

let names = people
    // Only the adults.
    .filter(person => {
        person.age >= 18
    })
    .map(person =>
        person.name)
let total =
    first +
    second
        .length
    |> clamp
let fits = (
    width < 10 &&
    height < 10
)
let pairs = [
    for a in xs
    if a > 0
    => Pair { left: a, right: [
        1,
        2
    ] }
]
match shape {
    case Dot
        | Line(0) =>
        print("none")
    case _ => run([{
        size: 1
    }])
}
"""


def formatted(text):
    result = format_source(SourceFile("main.tpz", text))
    assert result.diagnostics == ()
    return result.text


@pytest.mark.parametrize("indent", ["", "\t", " " * 9])
def test_indentation(indent):
    assert formatted(re.sub(r"(?m)^ *", indent, INDENTED)) == INDENTED


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("let  mut x:int=-1+2*- y**2", "let mut x: int = -1 + 2 * -y ** 2"),
        ("function f < T:Eq+Show > ( a:T ,... b:int )->T{a}", "function f<T: Eq + Show>(a: T, ...b: int) -> T { a }"),
        ("let m : Map < int,Array < int > > = Map . new ( )", "let m: Map<int, Array<int>> = Map.new()"),
        ("pick < int >(a<b,c> (d),f>>g)", "pick<int>(a < b, c > (d), f >> g)"),
        ("for i in 0 ..< n-1 by 2{ }", "for i in 0..<n - 1 by 2 {}"),
        (
            "match v{case[a, .. rest]if ! a=>1;case - 2 .. 2=>2}",
            "match v { case [a, ..rest] if !a => 1; case -2..2 => 2 }",
        ),
        ("xs|>.length|>f( _ , x . type - 1 )", "xs |> .length |> f(_, x.type - 1)"),
        ("let v=a ?. b [ 0 ] ?? ( g ( ) ? ) . c", "let v = a?.b[0] ?? (g()?).c"),
        ("f()? .x; g()?  ?", "f()? .x; g()? ?"),
        (
            "concurrent (timeout:2s){a:f()}else{map{1:set{}}}",
            "concurrent(timeout: 2s) { a: f() } else { map { 1: set {} } }",
        ),
        ("f( /* a */1/* b */ , ( x )=>x )//  c  ", "f(/* a */ 1 /* b */, (x) => x) //  c"),
        ('print( "{ a+b }  {f( "x" /* y */ )}" )', 'print("{ a+b }  {f( "x" /* y */ )}")'),
    ],
)
def test_spacing(written, wanted):
    assert formatted(written) == wanted + "\n"


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("", ""),
        (" \n\t\n", ""),
        ("\n\na()\n\n\n\nb()\n\n\n", "a()\n\nb()\n"),
        ("if a { // why\n\n  b()\n\n}", "if a { // why\n    b()\n}\n"),
        ("\ufeffif a {\r\nb() // é \r\n}", "\ufeffif a {\r\n    b() // é\r\n}\r\n"),
        ("a()\nb()\r\nc()\n", "a()\nb()\nc()\n"),
        ("a( )    // one\n값=1    // two\nlonger()   // three\n", "a()    // one\n값 = 1 // two\nlonger() // three\n"),
        ("if a {\n/* one\n * two\n */\nb()\n}\n", "if a {\n    /* one\n     * two\n     */\n    b()\n}\n"),
    ],
)
def test_blank_lines_line_ends_and_comments(written, wanted):
    assert formatted(written) == wanted


def test_imports_are_sorted_within_their_runs_and_keep_their_comments():
    written = "// Header.\nimport z // last\nimport m {\nb,\na\n}\nimport B\n\n"
    wanted = "// Header.\nimport B\nimport m {\n    b,\n    a\n}\nimport z // last\n\n"
    shared = "import y; import x\n"
    assert formatted(f"{written}{shared}import d\nimport c\n") == f"{wanted}{shared}import c\nimport d\n"


def test_a_block_string_moves_with_its_statement_and_keeps_its_white_space():
    written = 'if a {\n  print("""\n    one  \n \n      {two}\n    """)\n}\n'
    assert formatted(written) == 'if a {\n    print("""\n        one  \n \n          {two}\n        """)\n}\n'


@pytest.mark.parametrize("string", ['"""\nflush\n"""', '"""  a\n  b\n  """', '"""\n  {f(\n1)}\n  """', '"""\n  a"""'])
def test_any_other_string_is_left_as_written(string):
    assert formatted(f"if a {{\nprint({string})\n}}\n") == f"if a {{\n    print({string})\n}}\n"
