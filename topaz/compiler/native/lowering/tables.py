"""What a whole program gathers while it is lowered: types, shapes and sites."""

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.reflection import Reflection
from topaz.compiler.checker.types import Nominal
from topaz.compiler.native import layout
from topaz.runtime.values import Value

Frames = tuple[tuple[str, str, int, int], ...]
"""The function, file and span that a site adds to a call stack. In a field's default, that is more than one."""


class Tables:
    def __init__(self, facts: Facts) -> None:
        self.reflection = Reflection()
        self._shapes: list[Value] = []
        self._structural_tags: dict[tuple[str, ...], int] = {("key", "value"): layout.ENTRY_TAG}
        self.variant_tags: dict[Nominal, dict[str, int]] = {}
        """Those of one declaration are consecutive."""
        for nominal in dict.fromkeys(facts.nominals.values()):
            declaration = self.reflection.declaration(nominal)
            self.variant_tags[nominal] = {name: self._new_tag((declaration, name)) for name in nominal.variants}

        self._sites: dict[Value, int] = {(("too deep",), (), "", True): layout.TOO_DEEP_SITE}
        for request in ("render", "equal", "order", "hash"):
            self.site((request,), (), "", False)

    def _new_tag(self, shape: Value) -> int:
        self._shapes.append(shape)
        return layout.FIRST_SHAPE + len(self._shapes) - 1

    @property
    def has_too_many_shapes(self) -> bool:
        return layout.FIRST_SHAPE + len(self._shapes) > layout.LAST_SHAPE // 2  # the rest are for the host's own

    def structural_tag(self, sorted_fields: tuple[str, ...]) -> int:
        if sorted_fields not in self._structural_tags:
            self._structural_tags[sorted_fields] = self._new_tag((None, sorted_fields))
        return self._structural_tags[sorted_fields]

    def site(self, request: Value, frames: Frames, context: str, reports_faults: bool) -> int:
        """`running.requests` says what a request can be. `context` ends the message of a fault that begins here."""
        return self._sites.setdefault((request, frames, context, reports_faults), len(self._sites))

    def plain_data(self) -> dict[str, Value]:
        described = {"types": self.reflection.types, "declarations": self.reflection.declarations}
        return described | {"shapes": self._shapes, "sites": list(self._sites)}
