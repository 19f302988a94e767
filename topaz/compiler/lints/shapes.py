"""What several rules need to know about an expression, or to write a fix."""

import re

from topaz.compiler.checker.facts import LibraryMember
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.lints.walk import Walk
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens

_PLAIN = tree.Name | tree.Literal | tree.Ident | tree.Member | tree.Index | tree.Paren | tree.Unary | tree.Binary
_POSTFIX = tree.Name | tree.Literal | tree.Interpolation | tree.Member | tree.Index | tree.Call | tree.Paren


def negative_literal(node: tree.Node | None) -> int | None:
    """The `3` of `-3`."""
    operand = node.operand if isinstance(node, tree.Unary) and node.operator == "-" else None
    return operand.value if isinstance(operand, tree.IntLiteral) and operand.value else None


def is_int(node: tree.Node, value: int) -> bool:
    return isinstance(node, tree.IntLiteral) and node.value == value


def root_of(path: tree.Expr) -> tree.Expr:
    """The `a` of `a.b[i].c`."""
    while isinstance(path := without_parens(path), tree.Member | tree.Index):
        path = path.receiver if isinstance(path, tree.Member) else path.array
    return path


def root_binding(walk: Walk, path: tree.Expr) -> Binding | None:
    return walk.facts.names.get(root_of(path))


def path_from(walk: Walk, root: tree.Name) -> tuple[tree.Node, tree.Node | None]:
    """The whole `a.b[i].c` that begins at this `a`, and the node that uses it."""
    path: tree.Node = root
    while isinstance(user := walk.parents.get(path), tree.Member) or (
        isinstance(user, tree.Index) and user.array is path
    ):
        path = user
    return path, user


def through_a_view(walk: Walk, path: tree.Expr) -> tree.Member | None:
    """The `m.values` of `m.values[0].n`: a new Array, so nothing that is assigned beyond it reaches `m`."""
    holder = field_steps(path)[0]
    array = without_parens(holder.array) if isinstance(holder, tree.Index) else None
    is_view = isinstance(array, tree.Member) and isinstance(walk.facts.members.get(array), LibraryMember)
    return array if is_view and isinstance(array, tree.Member) else None


def field_steps(target: tree.Expr) -> tuple[tree.Expr, list[tree.Member]]:
    """`xs[i].a.b` is held by `xs[i]`, and has the steps `xs[i].a` and `xs[i].a.b`."""
    steps = []
    while isinstance(target := without_parens(target), tree.Member):
        steps.append(target)
        target = target.receiver
    return target, steps[::-1]


def is_repeatable(node: tree.Expr) -> bool:
    """Whether evaluating it twice is as good as once."""
    return all(isinstance(part, _PLAIN) for part in descendants(node))


def is_postfix(node: tree.Expr) -> bool:
    """Whether `.member` can follow it with no parentheses."""
    return isinstance(node, _POSTFIX) and not (isinstance(node, tree.Member) and node.piped)


def as_receiver(walk: Walk, node: tree.Expr, otherwise: str) -> str:
    shown = walk.quote(node, otherwise)
    return shown if is_postfix(node) or shown == otherwise else f"({shown})"


def has_comment(walk: Walk, lo: int, hi: int) -> bool:
    return walk.text.find("//", lo, hi) >= 0 or walk.text.find("/*", lo, hi) >= 0


def _words(walk: Walk) -> set[str]:
    return set(re.findall(r"\w+", walk.text))


def _last_numbers(walk: Walk) -> dict[str, int]:
    return {}


def fresh_name(walk: Walk, stem: str) -> str:
    """A name that is nowhere in the module, nor in any other fix."""
    taken, numbers, name = walk.state(_words), walk.state(_last_numbers), stem
    while name in taken:
        numbers[stem] = numbers.get(stem, 1) + 1
        name = f"{stem}{numbers[stem]}"
    taken.add(name)
    return name
