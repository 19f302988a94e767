"""Static types, and the declarations that a type can refer to.

Equal types are one object, so `is` compares them, and a type that doubles at each of n steps is still n nodes.
Whatever walks a type must therefore remember the nodes it has seen. Only this module reads `detail`; others use the
accessors of `Type`.

| `kind` | `arguments` | `detail` |
|---|---|---|
| a primitive, `null`, `range`, a library type's name | | |
| `unknown` | | whether it comes from an error (`ERROR`), or not (`UNKNOWN`) |
| `literal` | its primitive | a `Constant` |
| `union` | members | |
| `Array` `Set` `Map` `Option` `Result`; `Iterable` in library signatures | type arguments | |
| `structural` | field types | field names, sorted |
| `nominal` | type arguments | the `Nominal` |
| `function` | parameters, then the result | whether the last parameter is variadic |
| `variable` (a type parameter) | | the `TypeVariable` |
| `undeclared` | type arguments | the name |
| `hole`, `projection` | | an identity; a projection's says where it came from |
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeVar, get_args
from weakref import WeakValueDictionary

from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.runtime.library.declare import Member

LibraryKind = Literal[
    "Bytes", "Path", "URL", "Date", "BigInt", "Decimal", "template", "File", "JSONValue", "TOMLValue", "ByteBuffer",
    "Regex", "Match", "RoundingMode",
]  # fmt: skip
Kind = Literal[
    "int", "float", "string", "bool", "()", "null", "range", "literal", "union",
    "Array", "Set", "Map", "Option", "Result", "Iterable", "structural", "nominal", "function",
    "variable", "undeclared", "projection", "unknown", "hole",
    LibraryKind,
]  # fmt: skip
KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
"""Turns the name of a built-in type into a `Kind`."""
NominalKind = Literal["record", "enum", "newtype"]

HAS_UNKNOWN, HAS_HOLE, HAS_VARIABLE, HAS_PROJECTION, HAS_LISTED, HAS_ERROR = 1, 2, 4, 8, 16, 32
"""What a type holds at any depth. They let a walk skip the parts that it would not change."""
_OWN_FLAGS = {"unknown": HAS_UNKNOWN, "hole": HAS_HOLE, "variable": HAS_VARIABLE, "projection": HAS_PROJECTION}

MAX_DEPTH = 512
"""Twice what the parser lets anyone write. Only aliases and inference can go further."""
MAX_SUBSTITUTED_NODES = 20_000
_SHOWN_CHARACTERS = 160

GENERICS = {"Array": 1, "Set": 1, "Map": 2, "Option": 1, "Result": 2}
ORDERED_LIBRARY_TYPES = frozenset(("Bytes", "Path", "URL", "Date", "BigInt", "Decimal"))
LIBRARY_TYPES: frozenset[str] = frozenset(get_args(LibraryKind))
_FROM_AN_ERROR = "error"

_Detail = TypeVar("_Detail")


class TypeTooLarge(Exception):
    pass


class Constant(NamedTuple):
    """A literal type is identified by its spelling, so `2.5` is not `2.50`."""

    spelling: str
    value: int | float | str | bool


class Origin:
    """The identity of a hole or projection."""

    __slots__ = ("description",)

    def __init__(self, description: str = "") -> None:
        self.description = description


class Type:
    __slots__ = ("__weakref__", "_text", "arguments", "depth", "detail", "flags", "kind", "loose")

    def __init__(self, kind: Kind, arguments: tuple[Type, ...], detail: Any) -> None:
        self.kind = kind
        self.arguments = arguments
        self.detail = detail
        self._text = ""
        flags, depth = _OWN_FLAGS.get(kind, 0), 0
        for argument in arguments:
            flags |= argument.flags
            if argument.depth > depth:
                depth = argument.depth
        if depth >= MAX_DEPTH:
            raise TypeTooLarge
        if kind == "structural" and list(detail) != sorted(detail):
            flags |= HAS_LISTED
        elif kind == "unknown" and detail == _FROM_AN_ERROR:
            flags |= HAS_ERROR
        self.flags: int = flags
        self.depth: int = depth + 1
        self.loose = bool(flags & (HAS_UNKNOWN | HAS_HOLE))
        """Some part is not known, so nearly every check of this type is skipped."""

    @property
    def members(self) -> tuple[Type, ...]:
        return self.arguments if self.kind == "union" else (self,)

    @property
    def constant(self) -> Constant:
        """Of a literal type."""
        return self._detail_of("literal", Constant)

    @property
    def nominal(self) -> Nominal:
        return self._detail_of("nominal", Nominal)

    @property
    def variable(self) -> TypeVariable:
        return self._detail_of("variable", TypeVariable)

    @property
    def undeclared_name(self) -> str:
        return self._detail_of("undeclared", str)

    @property
    def is_variadic(self) -> bool:
        """Of a function."""
        return self._detail_of("function", bool)

    @property
    def field_names(self) -> tuple[str, ...]:
        """Of a structural record."""
        return self._detail_of("structural", tuple)

    @property
    def run_time_detail(self) -> tuple[str, ...] | bool | None:
        """A structural record's field names or a function's variadic flag, as `RuntimeType` has them."""
        return self.detail if self.kind in ("structural", "function") else None

    def with_arguments(self, arguments: tuple[Type, ...]) -> Type:
        return make(self.kind, arguments, self.detail)

    def is_built_like(self, other: Type) -> bool:
        """Whether the two differ in their arguments at most."""
        return self.kind == other.kind and self.detail == other.detail and len(self.arguments) == len(other.arguments)

    def _detail_of(self, kind: Kind, holder: type[_Detail]) -> _Detail:
        assert self.kind == kind and isinstance(self.detail, holder), f"`{self}` is no {kind} type"
        return self.detail

    @property
    def fields(self) -> dict[str, Type]:
        """Of a structural record."""
        return dict(zip(self.detail, self.arguments, strict=True))

    @property
    def fixed_parameters(self) -> tuple[Type, ...]:
        """Of a function."""
        return self.arguments[: -2 if self.detail else -1]

    @property
    def is_rigid(self) -> bool:
        """It stands for some one type that is not known here, so it fits only itself."""
        return self.kind in ("variable", "undeclared", "projection")

    @property
    def is_unknown(self) -> bool:
        """Nothing at all is known, where `loose` says that some part is not."""
        return self.kind in ("unknown", "hole")

    @property
    def has_error(self) -> bool:
        """Some part is unknown because of a mistake that is reported already."""
        return bool(self.flags & HAS_ERROR)

    def __str__(self) -> str:
        if not self._text:
            self._text = self.text(_SHOWN_CHARACTERS)
        return self._text

    def text(self, room: int) -> str:
        """Cut short after about `room` characters."""
        pieces: list[str] = []
        is_cut = _write(self, pieces, room) < 0
        return "".join(pieces) + ("..." if is_cut else "")


_interned: WeakValueDictionary[tuple[Any, ...], Type] = WeakValueDictionary()


def make(kind: Kind, arguments: tuple[Type, ...] = (), detail: Any = None) -> Type:
    # The key holds identities, not objects: a recursive record would otherwise keep its own entry alive.
    parts = frozenset(map(id, arguments)) if kind == "union" else tuple(map(id, arguments))
    key = (kind, parts, detail if detail is None or isinstance(detail, str | tuple | bool) else id(detail))
    found = _interned.get(key)
    if found is None:
        found = _interned[key] = Type(kind, arguments, detail)
    return found


INT, FLOAT, STRING, BOOL = make("int"), make("float"), make("string"), make("bool")
UNIT, NULL, RANGE, UNKNOWN = make("()"), make("null"), make("range"), make("unknown")
ERROR = make("unknown", (), _FROM_AN_ERROR)
"""The Unknown that a reported mistake leaves behind. `Type.is_unknown` is true of both."""
TEMPLATE, FILE, BIGINT, DECIMAL = make("template"), make("File"), make("BigInt"), make("Decimal")
PRIMITIVES: dict[str, Type] = {primitive.kind: primitive for primitive in (INT, FLOAT, STRING, BOOL)}


def literal(primitive: Type, spelling: str, value: int | float | str | bool) -> Type:
    return make("literal", (primitive,), Constant(spelling, value))


TRUE, FALSE = literal(BOOL, "true", True), literal(BOOL, "false", False)


def generic(kind: Kind, *arguments: Type) -> Type:
    return make(kind, arguments)


def function(parameters: Iterable[Type], result: Type, variadic: bool = False) -> Type:
    return make("function", (*parameters, result), variadic)


def structural(fields: Mapping[str, Type]) -> Type:
    names = tuple(sorted(fields))
    return make("structural", tuple([fields[name] for name in names]), names)


def listed_structural(fields: Mapping[str, Type]) -> Type:
    """A listed type keeps its records' fields in the written order, since JSON decoding reports errors in that order.

    `unlisted` gives the type that the checker compares, whose fields are sorted.
    """
    return make("structural", tuple(fields.values()), tuple(fields))


def union(alternatives: Iterable[Type]) -> Type:
    members = tuple(dict.fromkeys([member for alternative in alternatives for member in alternative.members]))
    return members[0] if len(members) == 1 else make("union", members)


def new_hole() -> Type:
    return make("hole", (), Origin())


def new_projection(description: str) -> Type:
    return make("projection", (), Origin(description))


def widen(type_: Type) -> Type:
    return type_.arguments[0] if type_.kind == "literal" else type_


def primitive_of(type_: Type) -> Type:
    """The primitive that all its values belong to, or else the type itself."""
    if type_.kind == "union":
        widened = set(map(widen, type_.arguments))
        return widened.pop() if len(widened) == 1 else type_
    return widen(type_)


def without_null(type_: Type) -> Type | None:
    """The `T` of `T | null`."""
    if type_.kind != "union" or NULL not in type_.arguments:
        return None
    return union(member for member in type_.arguments if member is not NULL)


def _rewrite(type_: Type, flag: int, leaf: Callable[[Type], Type]) -> Type:
    done: dict[Type, Type] = {}

    def visit(part: Type) -> Type:
        if not part.flags & flag:
            return part
        if not part.arguments:
            return leaf(part)
        if part not in done:
            if len(done) > MAX_SUBSTITUTED_NODES:
                raise TypeTooLarge
            arguments = tuple([visit(argument) for argument in part.arguments])
            if part.kind == "union":
                done[part] = union(arguments)
            elif part.kind == "structural" and flag == HAS_LISTED:
                done[part] = structural(dict(zip(part.detail, arguments, strict=True)))
            else:
                done[part] = part.with_arguments(arguments)
        return done[part]

    return visit(type_)


def substitute(type_: Type, variables: Mapping[Type, Type]) -> Type:
    if not variables or not type_.flags & HAS_VARIABLE:
        return type_
    if type_.kind == "variable":
        return variables.get(type_, type_)
    return _rewrite(type_, HAS_VARIABLE, lambda variable: variables.get(variable, variable))


def fill_holes(type_: Type, solution: Mapping[Type, Type]) -> Type:
    if not solution or not type_.flags & HAS_HOLE:
        return type_
    return _rewrite(type_, HAS_HOLE, lambda hole: fill_holes(solution[hole], solution) if hole in solution else hole)


def forget_holes(type_: Type) -> Type:
    return _rewrite(type_, HAS_HOLE, lambda _: UNKNOWN) if type_.flags & HAS_HOLE else type_


def unknown_from(*sources: Type) -> Type:
    """The type of something that is unknown because one of these is."""
    return ERROR if any(source.has_error for source in sources) else UNKNOWN


def blamed_on_an_error(type_: Type) -> Type:
    return _rewrite(type_, HAS_UNKNOWN, lambda _: ERROR)


def unlisted(type_: Type) -> Type:
    return _rewrite(type_, HAS_LISTED, lambda leaf: leaf) if type_.flags & HAS_LISTED else type_


def parts_of(type_: Type) -> list[Type]:
    """The type and each distinct type within it. The insides of nominal types are not entered."""
    found, seen = [type_], {type_}
    for part in found:
        for argument in part.arguments:
            if argument not in seen:
                seen.add(argument)
                found.append(argument)
    return found


def _write(type_: Type, pieces: list[str], room: int) -> int:
    """Returns the room left, which is negative if the text was cut."""
    for piece in _layout(type_):
        if room < 0:
            break
        if isinstance(piece, str):
            pieces.append(piece[: max(room, _SHOWN_CHARACTERS)])
            room -= len(piece)
        else:
            room = _write(piece, pieces, room)
    return room


def _layout(type_: Type) -> list[str | Type]:
    kind, arguments = type_.kind, type_.arguments
    if kind == "literal":
        return [type_.constant.spelling]
    if kind == "union":
        ordered = sorted(arguments, key=_display_order)
        return _separated([["(", part, ")"] if part.kind == "function" else [part] for part in ordered], " | ")
    if kind == "structural":
        return ["{ ", *_separated([[f"{name}: ", part] for name, part in type_.fields.items()], ", "), " }"]
    if kind == "function":
        parameters: list[list[str | Type]] = [[part] for part in arguments[:-1]]
        if type_.detail:
            parameters[-1].insert(0, "...")
        return ["(", *_separated(parameters, ", "), ") -> ", arguments[-1]]
    name = _name(type_)
    return [name, "<", *_separated([[part] for part in arguments], ", "), ">"] if arguments else [name]


def _name(type_: Type) -> str:
    if type_.is_unknown:
        return "?"
    if type_.kind in ("nominal", "variable"):
        return str(type_.detail.name)
    if type_.kind == "projection":
        return str(type_.detail.description)
    return str(type_.detail) if type_.kind == "undeclared" else type_.kind


def _display_order(member: Type) -> tuple[bool, str]:
    """A union is one object whatever order it was written in, so its text must not depend on that order."""
    first = member.arguments[0] if member.arguments else member
    text = member.constant.spelling if member.kind == "literal" else _name(member) + _name(first)
    return member in (NULL, UNIT), text


def _separated(groups: list[list[str | Type]], separator: str) -> list[str | Type]:
    return [piece for group in groups for piece in (separator, *group)][1:]


class Function:
    """What a call knows of its callee. `names` is empty for a function that is known only by its type.

    `parameters` leaves out a method's `self` and the variadic parameter, whose element type is `variadic`.
    `result` is None until the body of a function with no declared result has been checked.
    """

    def __init__(
        self,
        name: str,
        parameters: tuple[Type, ...],
        result: Type | None,
        *,
        variadic: Type | None = None,
        names: tuple[str, ...] = (),
        defaulted: tuple[bool, ...] = (),
        variables: tuple[Type, ...] = (),
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.result = result
        self.variadic = variadic
        self.names = names
        self.defaulted = defaulted or (False,) * len(parameters)
        self.variables = variables
        self.declaration: tree.FunctionDecl | None = None
        self.module: Module | None = None
        self.receiver: Type | None = None
        self.member: Member | None = None

    @classmethod
    def of_type(cls, function: Type) -> Function:
        variadic = function.arguments[-2] if function.is_variadic else None
        return cls("", function.fixed_parameters, function.arguments[-1], variadic=variadic)

    @property
    def type(self) -> Type:
        rest = (self.variadic,) if self.variadic else ()
        return function((*self.parameters, *rest), self.result or UNKNOWN, bool(rest))

    def __str__(self) -> str:
        if self.member:
            return self.member.text
        labels = [f"{name}: " for name in self.names] or [""] * len(self.parameters)
        shown = [
            f"{label}{parameter}{' = ...' if defaulted else ''}"
            for label, parameter, defaulted in zip(labels, self.parameters, self.defaulted, strict=True)
        ]
        if self.variadic:
            shown.append(f"...{self.variadic}")
        variables = f"<{', '.join(map(str, self.variables))}>" if self.variables else ""
        return f"{self.name}{variables}({', '.join(shown)}) -> {self.result or UNKNOWN}"


class Protocol:
    """In `methods`, `SELF` stands for the conforming type."""

    def __init__(self, name: str, declaration: tree.ProtocolDecl | None = None, module: Module | None = None) -> None:
        self.name = name
        self.declaration = declaration
        self.module = module
        self.methods: dict[str, Function] = {}


class TypeVariable:
    def __init__(self, name: str) -> None:
        self.name = name
        self.bounds: list[Protocol] = []


class Nominal:
    """A `record`, `enum` or `newtype` (`kind`).

    `variants` maps each variant of an enum to its payloads. A record or newtype has one entry, under its own name:
    the field types in declaration order, or the base. Structural types in them are listed (`types.listed_structural`).
    """

    def __init__(self, kind: NominalKind, declaration: tree.TypeDecl, module: Module) -> None:
        self.kind = kind
        self.name = declaration.name.text
        self.declaration = declaration
        self.module = module
        self.variables: tuple[Type, ...] = ()
        self.variants: dict[str, tuple[Type, ...]] = {}
        self.variant_names: dict[str, tree.Ident] = {}
        self.fields: dict[str, tree.FieldDecl] = {}
        self.positions: dict[str, int] = {}
        """Where each field is in a value's tuple."""
        self.methods: dict[str, Function] = {}
        self.derived: set[Protocol] = set()
        self.implemented: dict[Protocol, dict[str, Function]] = {}

    @property
    def type(self) -> Type:
        return make("nominal", self.variables, self)

    def instantiate(self, part: Type, instance: Type) -> Type:
        """One of the declared parts, as an instance of this type has it."""
        return substitute(unlisted(part), dict(zip(self.variables, instance.arguments, strict=True)))

    def parts(self, instance: Type, variant: str | None = None) -> list[Type]:
        return [self.instantiate(part, instance) for part in self.variants[variant or self.name]]

    def field_type(self, instance: Type, name: str) -> Type:
        return self.instantiate(self.variants[self.name][self.positions[name] - 1], instance)
