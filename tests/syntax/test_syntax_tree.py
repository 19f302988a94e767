"""The tree that valid text gives."""

from typing import get_type_hints

import pytest

from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.walk import children
from topaz.diagnostics import SourceFile


def items(text):
    parsed = parse(SourceFile("main.tpz", text))
    assert parsed.diagnostics == ()
    return parsed.program.items


def expression(text):
    (item,) = items(text)
    return item.expr


def grouped(text):
    """The expression with every operation in brackets."""

    def show(node):
        if not isinstance(node, tree.Binary | tree.Unary | tree.Pipe | tree.Range | tree.Lambda | tree.Member):
            return text[node.lo : node.hi]
        pieces, position = [], node.lo
        for child in children(node):
            pieces += [text[position : child.lo], show(child)]
            position = child.hi
        return f"[{''.join(pieces)}{text[position : node.hi]}]"

    return show(expression(text))


@pytest.mark.parametrize(
    "expected",
    [
        "[[a - b] - [c * d]]",
        "[-[a ** [b ** [-c]]]]",
        "[[!a] == b]",
        "[[a < b] == c]",
        "[x in [[a + 1]..<[b * 2] by [c - 1]]]",
        "[[a || [b && c]] ?? [d > e]]",
        "[[a ?? b] ?? c]",
        "[[a |> [f >> [g >> h]]] |> [f == b]]",
        "[[[[a + 1] |> .length] * 2] > 3]",
        "[n |> [x => [[x + 1] |> f]]]",
        "[[a < b] > (c)]",
    ],
)
def test_operators_group_by_the_precedence_table(expected):
    assert grouped(expected.replace("[", "").replace("]", "")) == expected


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("f(a < b, c >(d))", [2]),
        ("f(a < b, c > (d))", [0, 0]),
        ("f(x < g<Array<int>>(y))", [0]),
        ("f(g<(int) -> int, { a: int }>(y), o?.type<int>(z))", [2, 1]),
        ("f(a < (b >(c)))", [0]),
    ],
)
def test_type_arguments_are_told_from_comparisons(text, counts):
    assert [len(getattr(argument, "type_arguments", ())) for argument in expression(text).arguments] == counts


def test_a_semicolon_takes_away_the_tail_and_a_line_end_does_not():
    assert expression("{ 1\n}").tail.value == 1
    assert expression("{ 1;\n}").tail is None


def test_if_let_is_a_match_whose_last_arm_is_a_wildcard():
    found = expression("if let Some(n) = o { n } else if c { 0 }")
    assert found.form == "if let"
    assert [type(arm.pattern) for arm in found.arms] == [tree.ConstructorPattern, tree.WildcardPattern]
    assert [type(arm.body) for arm in found.arms] == [tree.Block, tree.If]


def test_while_let_is_an_endless_loop_around_a_match():
    (loop,) = items("while let Some(n) = next() { n }")
    (step,) = loop.body.statements
    assert loop.condition.value is True
    assert step.expr.form == "while let"
    assert isinstance(step.expr.arms[1].body.statements[0], tree.Break)


def test_a_function_type_takes_the_union_after_it_and_unions_are_flat():
    (alias,) = items("type T = a | (b | c) | (int) -> d | e")
    assert [type(member) for member in alias.type.members] == [tree.NamedType] * 3 + [tree.FunctionType]
    assert len(alias.type.members[-1].result.members) == 2


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('"""\r\n  a\r\n \r\n   b{1}\r\n  """', ["a\n \n b", "\n"]),
        ('"""\n\t{1 +\n2} \\n\n\t"""', ["", " \n\n"]),
        ('"""  a{1}\n  b"""', ["  a", "\n  b"]),
        ('sql"\\{{1}\\\\n"', ["{", "\\n"]),
    ],
)
def test_strings_lose_their_margin_before_escapes_are_decoded(text, parts):
    assert expression(text).parts == parts


def test_huge_numbers_are_capped():
    assert expression("9" * 5000).value == 2**63
    assert expression("0" * 5000 + "7").value == 7
    assert expression(f"concurrent(timeout: {'9' * 30}m) {{ a: 1 }} else {{ 2 }}").timeout.millis == 2**64
    assert expression("concurrent(timeout: 2m) { a: 1 } else { 2 }").timeout.millis == 120_000


def test_a_field_is_a_child_exactly_if_its_type_holds_nodes():
    kinds = [kind for kind in vars(tree).values() if isinstance(kind, type) and issubclass(kind, tree.Node)]
    assert len(kinds) > 70
    for kind in kinds:
        hints = get_type_hints(kind)
        holding_nodes = [name for name in kind.__match_args__ if tree.__name__ in repr(hints[name])]
        assert list(kind.child_fields) == holding_nodes, kind
