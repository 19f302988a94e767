"""A Python syntax tree as a flat table, which every Python from 3.11 up can compile.

Bytecode would tie a build to one Python. Source text would lose the columns that stand for fault sites, and Python's
parser refuses nesting that its compiler takes.

A row is `(kind, column, *fields)`. In a field, a number is an earlier row, a list is a list, and a 1-tuple holds a
plain value. Equal subtrees share a row.
"""

import ast
from collections.abc import Sequence
from typing import Any

# Always empty in generated code, last among their node's fields, and not in every version of Python.
_UNUSED_FIELDS = ("kind", "type_comment", "type_params")


def flatten(root: ast.AST) -> list[str]:
    """Each row as a Python literal. The root's is the last."""
    rows: dict[str, int] = {}

    def encode(value: object) -> object:
        if isinstance(value, list):
            return [encode(item) for item in value]
        if not isinstance(value, ast.AST):
            return (value,)
        # The generator marks some nodes by giving them a subclass of its own.
        kind = next(kind for kind in type(value).__mro__ if getattr(ast, kind.__name__, None) is kind)
        fields = [encode(getattr(value, name, None)) for name in value._fields if name not in _UNUSED_FIELDS]
        row = (kind.__name__, getattr(value, "col_offset", 0), *fields)
        return rows.setdefault(ascii(row), len(rows))

    encode(root)
    return list(rows)


def rebuild(rows: Sequence[tuple[Any, ...]]) -> ast.Module:
    nodes: list[Any] = []

    def decode(field: Any) -> Any:
        if type(field) is int:
            return nodes[field]
        return field[0] if type(field) is tuple else [decode(item) for item in field]

    for kind, column, *fields in rows:
        node = getattr(ast, kind)(*map(decode, fields))
        if node._attributes:
            node.lineno = node.end_lineno = 1
            node.col_offset = node.end_col_offset = column
        nodes.append(node)
    module: ast.Module = nodes[-1]
    return module
