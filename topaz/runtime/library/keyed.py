"""The base of the library types that can be compared, sorted and used as keys."""

from __future__ import annotations

from topaz.runtime.values import Opaque, Value


class Keyed(Opaque):
    """Equal and ordered as its `key` is, and never equal to a value of another type."""

    __slots__ = ("key",)
    comparable = True
    keyable = True

    def __init__(self, key: Value) -> None:
        self.key = key

    def __eq__(self, other: Value) -> Value:
        return type(other) is type(self) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __lt__(self, other: Keyed) -> Value:
        return self.key < other.key

    def __le__(self, other: Keyed) -> Value:
        return self.key <= other.key

    def text(self) -> str:
        return str(self.key)

    def render(self) -> str:
        return f"{self.type_name}({self.text()})"
