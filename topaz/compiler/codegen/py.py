"""The one factory of Python syntax. Every node is on line 1, and its column is its site (`runtime.sites`) or 0."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

Expr = ast.expr
Block = list[ast.stmt]

_Node = TypeVar("_Node", bound=ast.AST)

_LOAD, _STORE = ast.Load(), ast.Store()
_ARITHMETIC = {
    "+": ast.Add(),
    "-": ast.Sub(),
    "*": ast.Mult(),
    "/": ast.Div(),
    "//": ast.FloorDiv(),
    "%": ast.Mod(),
    "**": ast.Pow(),
}
_COMPARISONS = {
    "==": ast.Eq(),
    "!=": ast.NotEq(),
    "<": ast.Lt(),
    "<=": ast.LtE(),
    ">": ast.Gt(),
    ">=": ast.GtE(),
    "is": ast.Is(),
    "is not": ast.IsNot(),
    "in": ast.In(),
}
SPELLINGS = {type(operator): spelling for spelling, operator in _ARITHMETIC.items()}


def node(kind: type[_Node], *fields: Any, site: int = 0) -> _Node:
    return kind(*fields, lineno=1, col_offset=site)  # type: ignore[call-arg]


def constant(value: Any) -> Expr:
    return ast.Constant(value, lineno=1, col_offset=0)


def name(identifier: str, site: int = 0) -> Expr:
    return ast.Name(identifier, _LOAD, lineno=1, col_offset=site)


def stored(identifier: str) -> ast.Name:
    return ast.Name(identifier, _STORE, lineno=1, col_offset=0)


def call(function: Expr | str, *arguments: Expr, site: int = 0) -> Expr:
    callee = name(function) if isinstance(function, str) else function
    return node(ast.Call, callee, list(arguments), [], site=site)


def attribute(receiver: Expr, fixed_name: str) -> Expr:
    return node(ast.Attribute, receiver, fixed_name, _LOAD)


def method(receiver: Expr, fixed_name: str, *arguments: Expr) -> Expr:
    return call(attribute(receiver, fixed_name), *arguments)


def item(container: Expr, index: Expr | int, site: int = 0) -> Expr:
    return node(ast.Subscript, container, constant(index) if isinstance(index, int) else index, _LOAD, site=site)


def sliced(sequence: Expr, start: Expr | None = None, end: Expr | None = None) -> Expr:
    return item(sequence, node(ast.Slice, start, end, None))


def starred(value: Expr) -> Expr:
    return node(ast.Starred, value, _LOAD)


def tuple_of(*parts: Expr) -> Expr:
    return node(ast.Tuple, list(parts), _LOAD)


def list_of(parts: Iterable[Expr] = ()) -> Expr:
    return node(ast.List, list(parts), _LOAD)


def copy_of(items: Expr) -> Expr:
    """A new list. `[*items]` is quicker than `list(items)`."""
    return list_of([starred(items)])


def empty_dict() -> Expr:
    return node(ast.Dict, [], [])


def text(pieces: Iterable[Expr]) -> Expr:
    return node(ast.JoinedStr, [p if _is_literal_text(p) else node(ast.FormattedValue, p, -1, None) for p in pieces])


def _is_literal_text(value: Expr) -> bool:
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def arithmetic(left: Expr, operator: str, right: Expr, site: int = 0) -> Expr:
    return node(ast.BinOp, left, _ARITHMETIC[operator], right, site=site)


def negative(value: Expr) -> Expr:
    return node(ast.UnaryOp, ast.USub(), value)


def negation(value: Expr) -> Expr:
    return node(ast.UnaryOp, ast.Not(), value)


def compare(left: Expr, operator: str, right: Expr | int) -> Expr:
    return node(ast.Compare, left, [_COMPARISONS[operator]], [constant(right) if isinstance(right, int) else right])


def _joined(operator: ast.boolop, parts: Sequence[Expr]) -> Expr:
    return parts[0] if len(parts) == 1 else node(ast.BoolOp, operator, list(parts))


def all_of(*conditions: Expr) -> Expr:
    return _joined(ast.And(), conditions or [constant(True)])


def any_of(*conditions: Expr) -> Expr:
    return _joined(ast.Or(), conditions)


def choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    return node(ast.IfExp, condition, then, otherwise)


def walrus(identifier: str, value: Expr) -> Expr:
    return node(ast.NamedExpr, stored(identifier), value)


def is_same_name(value: Expr, other: Expr | str) -> bool:
    identifier = other.id if isinstance(other, ast.Name) else other
    return isinstance(value, ast.Name) and value.id == identifier


def only_argument(value: Expr, function: Expr) -> Expr | None:
    """The `x` of `function(x)`; None if the value is anything else."""
    return value.args[0] if isinstance(value, ast.Call) and is_same_name(value.func, function) else None


def has_type(value: Expr, python_type: str) -> Expr:
    if python_type == "list":  # an array may be a `runtime.queues.Queue`
        return call("isinstance", value, name("list"))
    return compare(call("type", value), "is", name(python_type))


def assign(identifier: str, value: Expr) -> ast.stmt:
    return node(ast.Assign, [stored(identifier)], value)


def assign_item(container: Expr, index: Expr, value: Expr, site: int = 0) -> ast.stmt:
    return node(ast.Assign, [node(ast.Subscript, container, index, _STORE, site=site)], value)


def delete_item(container: Expr, index: Expr) -> ast.stmt:
    return node(ast.Delete, [node(ast.Subscript, container, index, ast.Del())])


def unpack(identifiers: Iterable[str], value: Expr, site: int = 0) -> ast.stmt:
    return node(ast.Assign, [node(ast.Tuple, list(map(stored, identifiers)), _STORE, site=site)], value, site=site)


def evaluate(value: Expr) -> ast.stmt:
    return node(ast.Expr, value)


def _filled(block: Block) -> Block:
    return block or [node(ast.Pass)]


def when(condition: Expr, then: Block, otherwise: Block | None = None) -> ast.stmt:
    return node(ast.If, condition, _filled(then), otherwise or [])


def endless_loop(body: Block) -> ast.stmt:
    return node(ast.While, constant(True), _filled(body), [])


def for_loop(identifier: str, items: Expr, body: Block) -> ast.stmt:
    return node(ast.For, stored(identifier), items, _filled(body), [])


def give(value: Expr) -> ast.stmt:
    return node(ast.Return, value)


def function(
    identifier: str,
    parameters: Sequence[str],
    body: Block,
    defaults: Sequence[Expr] = (),
    variadic: str | None = None,
) -> ast.stmt:
    arguments = ast.arguments(
        posonlyargs=[],
        args=[node(ast.arg, parameter) for parameter in parameters],
        vararg=node(ast.arg, variadic) if variadic else None,
        kwonlyargs=[],
        kw_defaults=[],
        kwarg=None,
        defaults=list(defaults),
    )
    definition = node(ast.FunctionDef, identifier, arguments, _filled(body), [])
    definition.type_params = []  # type: ignore[attr-defined,unused-ignore]
    return definition


def own_nodes(code: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it that belong to the same Python function."""
    pending = [code]
    while pending:
        current = pending.pop()
        yield current
        if not isinstance(current, ast.FunctionDef):
            pending += ast.iter_child_nodes(current)
