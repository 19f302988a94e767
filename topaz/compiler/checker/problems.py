"""A mistake as the checker sees it, with what is needed to give advice about it afterwards."""

from __future__ import annotations

from typing import NamedTuple

from topaz.compiler.checker.symbols import Binding, Scope
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Function, Type
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Diagnostic

_LONGEST_QUOTED = 40


class Problem(NamedTuple):
    """`node` gives the span. `topic` tells apart the mistakes that share a code."""

    code: Code
    message: str
    module: Module
    node: tree.Node
    scope: Scope
    topic: Topic | None = None
    help: str = ""
    found: Type | None = None
    wanted: Type | None = None
    function: Function | None = None
    binding: Binding | None = None
    names: tuple[str, ...] = ()
    """What could have been meant, or what is missing."""

    def diagnostic(self) -> Diagnostic:
        return Diagnostic(self.code, self.message, self.module.source, self.node.lo, self.node.hi, help=self.help)


def quoted(names: list[str] | tuple[str, ...], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f"`{name}`" for name in names[:most]) + more


def quote(module: Module, node: tree.Node, otherwise: str) -> str:
    """The reader's own text for a message, unless it is too long to stand in one."""
    text = module.source.text[node.lo : node.hi] if node.hi - node.lo <= _LONGEST_QUOTED else otherwise
    return otherwise if "\n" in text else text
