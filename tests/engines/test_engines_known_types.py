"""Which types the compiled engine knows. Every result is the same either way, so no case can show it."""

import pytest
from support import analyze

from topaz.compiler.checker.distrust import facts_to_run_by
from topaz.compiler.checker.sharpening import sharpened
from topaz.compiler.syntax import tree

PARSE = 'let numbers = ["1"].map(text => toInt(text).okOr("bad")?)\n'


def type_of_product(source):
    """The type by which the one `*` of the program is compiled."""
    analysis = analyze(source)
    assert not analysis.diagnostics
    facts = facts_to_run_by(analysis.unit, sharpened(analysis.unit, analysis.facts))
    (product,) = (node for node in facts.types if isinstance(node, tree.Binary) and node.operator == "*")
    return str(facts.types[product])


@pytest.mark.parametrize(
    "source",
    [
        "function f() -> int { table[0] * 2 }\nlet table = [1]",
        "let f = x => x * 2\nf(1)",
        "let f = x => x * 2\n[1].map(f)",
        "let f = x => x * 2\n1 |> f",
        "record P { x: int }\nlet f = n => n * 2\nlet g = p => f(p.x)\ng(P { x: 1 })",
        'let wrong = n => n.trim()\nlet f = x => x * 2\nif false { wrong(1); }\nlet same = x => x\nsame("a")\nf(1)',
        PARSE + "[3][0] * 2",
        PARSE + "function f(xs: Array<int>) -> int { xs[0] * 2 }\nf(numbers)",
        PARSE + "let first: int = numbers[0]\nfirst * 2",
        "record P { x: int }\nfunction find() -> P { }\nfunction f(p: P) -> int { p.x * 2 }\nf(find())",
    ],
)
def test_the_type_is_known(source):
    assert type_of_product(source) == "int"


@pytest.mark.parametrize(
    "source",
    [
        "let f = x => x * x\nf(1)\nf(1.5)",
        "let f = x => x * 2\nlet all = [f]\nf(1)",
        PARSE + "numbers[0] * 2",
        PARSE + "function same<T>(x: T) -> T { x }\nsame(numbers[0]) * 2",
        PARSE + "let mut a = [1]\nlet holder = { items: a }\na[0] = numbers[0]\nholder.items[0] * 2",
        PARSE + "let mut total = 0\nfunction f() -> int { total * 2 }\ntotal = numbers[0]",
    ],
)
def test_the_type_is_not_trusted(source):
    assert type_of_product(source) == "?"


def test_verbose_says_why_a_value_is_distrusted(shell):
    shell.write({"main.tpz": "\n" + PARSE})
    assert "main.tpz:2: `?` can return an `Err`" in shell.topaz("run", "--verbose", "main.tpz").stderr
    assert "is slower" not in shell.topaz("run", "main.tpz").stderr
