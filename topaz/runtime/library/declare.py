"""How a library member is declared: once, for the checker, both engines, the manual and completion.

    ARRAY = Table("Array", "T")

    @ARRAY.method("push(x: T) -> ()", mutates=True)
    def push(items: list[Value], x: Value) -> None:
        "Appends one element."

The docstring is the documentation. An implementation is called positionally with: the host if `uses_host`; the
`RuntimeType` of its one type parameter if `typed`; the receiver; the arguments, a variadic one as a new list. A
defaulted argument that the call omits is left out. The engine has already checked that the arguments fit the signature.

A member with a callback returns a generator: `result = yield f, (x,)` asks the engine to call `f(x)`. That lets the
engine count the call's depth, and switch `concurrent` arms in the middle of it.
"""

from __future__ import annotations

from topaz.runtime.library.notation import parse_member
from topaz.runtime.values import RuntimeType, Signature, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Literal, TypeVar

    Role = Literal["function", "constant", "method", "property"]
    Steps = Generator[tuple[Value, tuple[Value, ...]], Value, Value]
    Implementation = TypeVar("Implementation", bound=Callable[..., Value])

_ONLY_REMOVE_OR_REORDER = {
    "Array.pop",
    "Array.removeAt",
    "Array.clear",
    "Array.reverse",
    "Array.sort",
    "Array.sortBy",
    "Array.retain",
    "Map.remove",
    "Map.clear",
    "Set.remove",
    "Set.clear",
}
"""Of any other mutator, analyses assume the worst. So leaving one out costs speed, and nothing else."""


class Member:
    """`role` is `function` or `constant` (reached through the table's name), or `method` or `property`."""

    def __init__(
        self,
        table: Table,
        role: Role,
        text: str,
        call: Callable[..., Value],
        mutates: bool,
        uses_host: bool,
        typed: bool,
    ) -> None:
        self.table = table
        self.role = role
        self.text = text
        self.name = text.replace("<", "(").replace(":", "(").partition("(")[0]
        self.call = call
        self.mutates = mutates
        self.uses_host = uses_host
        self.typed = typed
        self._calls_back: bool | None = None
        self._parsed: tuple[tuple[str, ...], Signature, RuntimeType] | None = None

    @property
    def may_add_elements(self) -> bool:
        """Whether the receiver may afterwards hold a value that it did not hold before."""
        return self.mutates and self.qualified_name not in _ONLY_REMOVE_OR_REORDER

    @property
    def qualified_name(self) -> str:
        return f"{self.table.name}.{self.name}" if self.table.name else self.name

    @property
    def doc(self) -> str:
        return " ".join((self.call.__doc__ or "").split())

    @property
    def type_parameters(self) -> tuple[str, ...]:
        """The member's own, in the order that a call writes them."""
        return self._parse()[0]

    @property
    def signature(self) -> Signature:
        return self._parse()[1]

    @property
    def result(self) -> RuntimeType:
        return self._parse()[2]

    @property
    def calls_back(self) -> bool:
        if self._calls_back is None:
            self._calls_back = any(parameter.kind == "function" for parameter in self.signature.types)
        return self._calls_back

    def _parse(self) -> tuple[tuple[str, ...], Signature, RuntimeType]:
        if self._parsed is None:
            self._parsed = parse_member(self.text, self.table.type_parameters)
        return self._parsed


class Table:
    """The members of one namespace or type. The free functions are in the table whose name is empty."""

    def __init__(self, name: str, *type_parameters: str) -> None:
        self.name = name
        self.type_parameters = type_parameters
        self.statics: dict[str, Member] = {}
        self.members: dict[str, Member] = {}
        self.shared: dict[str, Value] = {}
        """What the engines use besides the members: operators (`-`, or `-x` for the sign), and the parts from which
        compiled code writes a member out in place. No program can name these."""

    def function(
        self, text: str, *, uses_host: bool = False, typed: bool = False
    ) -> Callable[[Implementation], Implementation]:
        return self._declare(self.statics, "function", text, uses_host=uses_host, typed=typed)

    def constant(self, text: str) -> Callable[[Implementation], Implementation]:
        return self._declare(self.statics, "constant", text)

    def method(self, text: str, *, mutates: bool = False) -> Callable[[Implementation], Implementation]:
        return self._declare(self.members, "method", text, mutates=mutates)

    def property(self, text: str) -> Callable[[Implementation], Implementation]:
        return self._declare(self.members, "property", text)

    def _declare(
        self,
        into: dict[str, Member],
        role: Role,
        text: str,
        mutates: bool = False,
        uses_host: bool = False,
        typed: bool = False,
    ) -> Callable[[Implementation], Implementation]:
        def register(call: Implementation) -> Implementation:
            member = Member(self, role, text, call, mutates, uses_host, typed)
            into[member.name] = member
            return call

        return register
