"""Reads a member's signature. The runtime cannot use the real parser, and signatures need little of the language."""

from __future__ import annotations

from topaz.runtime.values import RuntimeType, Signature

_PUNCTUATION = ("->", "...", "(", ")", "{", "}", "<", ",", ":", "|", "=")


class _Reader:
    def __init__(self, text: str, variables: tuple[str, ...]) -> None:
        for mark in _PUNCTUATION:
            text = text.replace(mark, f" {mark} ")
        self.words = [*text.replace(">", " > ").replace("- >", "->").split(), ""][::-1]
        self.variables = variables

    def take(self, word: str) -> bool:
        found = self.words[-1] == word
        if found:
            self.words.pop()
        return found

    def ended(self, closer: str) -> bool:
        self.take(",")
        return self.take(closer)

    def label(self) -> str:
        name = self.words.pop()
        self.take(":")
        return name

    def types_until(self, closer: str) -> list[RuntimeType]:
        found = []
        while not self.ended(closer):
            found.append(self.type())
        return found

    def type(self) -> RuntimeType:
        members = [self.simple_type()]
        while self.take("|"):
            members.append(self.simple_type())
        return members[0] if len(members) == 1 else RuntimeType("union", tuple(members))

    def simple_type(self) -> RuntimeType:
        if self.take("("):
            parameters = self.types_until(")")
            return RuntimeType("function", (*parameters, self.type()), False) if self.take("->") else RuntimeType("()")
        if self.take("{"):
            fields = {}
            while not self.ended("}"):
                name = self.label()
                fields[name] = self.type()
            return RuntimeType("structural", tuple(fields.values()), tuple(fields))
        name = self.words.pop()
        if name in self.variables:
            return RuntimeType("parameter", (), name)
        return RuntimeType(name, tuple(self.types_until(">")) if self.take("<") else ())


def parse_member(text: str, outer: tuple[str, ...]) -> tuple[tuple[str, ...], Signature, RuntimeType]:
    """The type parameters, parameters and result of `name<T>(a: A, b: B = 0, ...rest: T) -> R` or `name: R`."""
    reader = _Reader(text, outer)
    reader.words.pop()
    own = tuple(parameter.kind for parameter in _own_parameters(reader))
    reader.variables = outer + own
    parameters: dict[str, RuntimeType] = {}
    defaulted = []
    variadic = None
    if reader.take("("):
        while not reader.ended(")"):
            is_variadic = reader.take("...")
            name = reader.label()
            if is_variadic:
                variadic = reader.type()
                continue
            parameters[name] = reader.type()
            defaulted.append(reader.take("="))
            while reader.words[-1] not in (",", ")"):
                reader.words.pop()
    reader.words.pop()
    return own, Signature("", tuple(parameters), tuple(parameters.values()), tuple(defaulted), variadic), reader.type()


def _own_parameters(reader: _Reader) -> list[RuntimeType]:
    """A function such as `Array.of<T>` reuses the names of its table's parameters, and here they are not yet types."""
    reader.variables = ()
    return reader.types_until(">") if reader.take("<") else []
