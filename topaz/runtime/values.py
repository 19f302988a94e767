"""How Topaz values are held in Python.

| Topaz | Python |
|---|---|
| int, float, string, bool, Bytes, ByteBuffer | `int`, `float`, `str`, `bool`, `bytes`, `bytearray` |
| `()`, `null` | `None`, `NULL` |
| Option, Result, records, enum values, newtypes | a tuple: its `Shape`, then its parts |
| Array, Map, Set | `list` or `queues.Queue`, `dict`, `OrderedSet`; keys are stored as `keys.freeze` gives them |
| function | a Python function of the compiled program, or a `Function` |
| Date, Decimal | `datetime.date`, `decimal.Decimal`; their tables `adopt` them |
| range, template, the other library types | `Range`, `Template`, subclasses of `Opaque` |

Tuples are several times cheaper to build than instances, compare and hash natively, and give a program's field
names no way to become Python attributes. Test kinds with `type(v) is`: a bool is an int, and a Set is a dict. Only
an Array is tested with `isinstance`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    Value: TypeAlias = Any
else:
    Value = object  # importing `typing` would add a third to a worker's start-up

INT_MIN = -(2**63)
INT_MAX = 2**63 - 1


class Null:
    __slots__ = ()


NULL = Null()


# A Set is a dict of `None`s, and needs a type that is not a Map's. A `defaultdict` with no default is such a dict, and
# `in` is three times as fast on it as on a subclass written in Python. `OrderedSet(None, entries)` makes a full one.
if TYPE_CHECKING:
    OrderedSet: TypeAlias = Any
else:
    from _collections import defaultdict as OrderedSet  # `collections` is slow to import


class Shape:
    """The first item of every tuple value. Shapes are compared by identity.

    `kind` is `Option`, `Result`, `structural`, `record`, `enum` or `newtype`. `name` is the constructor, variant or
    declared name. `fields` names a record's parts: sorted if it is structural, else in declaration order.
    """

    __slots__ = ("alone", "declaration", "fields", "kind", "name", "positions", "rank")

    def __init__(
        self, kind: str, name: str, fields: tuple[str, ...] = (), declaration: Declaration | None = None, rank: int = 0
    ) -> None:
        self.kind = kind
        self.name = name
        self.fields = fields
        self.positions = {field: position for position, field in enumerate(fields, 1)}
        self.declaration = declaration
        self.rank = rank
        self.alone = (self,)
        """The one value of a variant that has no payload, so that compiled code can test for it with `is`."""

    def __lt__(self, other: Shape) -> bool:
        """Lets Python's own tuple order rank the variants of an enum."""
        return self.rank < other.rank

    def __le__(self, other: Shape) -> bool:
        return self.rank <= other.rank


SOME = Shape("Option", "Some")
NOTHING = Shape("Option", "None")
OK = Shape("Result", "Ok")
ERR = Shape("Result", "Err")
NONE = NOTHING.alone
"""The only `None` there is, so `is NONE` tests for it."""

_structural_shapes: dict[tuple[str, ...], Shape] = {}


def structural_shape(*sorted_fields: str) -> Shape:
    shape = _structural_shapes.get(sorted_fields)
    if shape is None:
        shape = _structural_shapes[sorted_fields] = Shape("structural", "", sorted_fields)
    return shape


class RuntimeType:
    """A type as run-time tests, JSON and library signatures see it.

    | `kind` | `arguments` | `detail` |
    |---|---|---|
    | `any` | | |
    | `int` `float` `string` `bool` `()` `null` `range`, or a library type's name | | |
    | `literal` | | the value |
    | `union` | members | |
    | `Array` `Set` `Map` `Option` `Result`; `Iterable` in signatures | type arguments | |
    | `structural` | field types | field names, in the order the type lists them |
    | `nominal` | type arguments | the `Declaration` |
    | `function` | parameters, then the result | whether the last parameter is variadic |
    | `parameter` | | position among a declaration's type parameters; in a signature, the name |
    """

    __slots__ = ("arguments", "detail", "kind")

    def __init__(self, kind: str, arguments: tuple[RuntimeType, ...] = (), detail: Value = None) -> None:
        self.kind = kind
        self.arguments = arguments
        self.detail = detail


ANY = RuntimeType("any")


class Declaration:
    """A program's record, enum or newtype (`kind`). An enum has one shape for each variant, the others one in all."""

    __slots__ = ("json_defaults", "kind", "methods", "name", "parts", "shapes")

    def __init__(self, kind: str, name: str) -> None:
        self.kind = kind
        self.name = name
        self.shapes: dict[str, Shape] = {}
        self.parts: dict[Shape, tuple[RuntimeType, ...]] = {}
        self.json_defaults: dict[str, Value] = {}
        """The field defaults that JSON decoding may use."""
        self.methods: dict[str, Value] = {}
        """`impl` methods by name, and protocol methods by `Protocol.name`."""


class Range:
    __slots__ = ("high", "inclusive", "low", "step")

    def __init__(self, low: int, high: int, inclusive: bool, step: int) -> None:
        self.low = low
        self.high = high
        self.inclusive = inclusive
        self.step = step

    def items(self) -> range:
        beyond = (1 if self.step > 0 else -1) if self.inclusive else 0
        return range(self.low, self.high + beyond, self.step)


class Opaque:
    """A library type's value. Subclasses that `==`, keys or `<` accept define `__eq__`, `__hash__` and `__lt__`."""

    __slots__ = ()
    type_name = ""
    comparable = False
    keyable = False
    """Keyable types are also the orderable ones."""

    def render(self) -> str:
        raise NotImplementedError


class Template(Opaque):
    """`text` is what it renders as; the interpolated values cannot be read back."""

    __slots__ = ("parts", "tag", "text")
    type_name = "template"

    def __init__(self, tag: str, parts: tuple[str, ...], text: str) -> None:
        self.tag = tag
        self.parts = parts
        self.text = text

    def render(self) -> str:
        return self.text


class Signature:
    """What a call that the checker could not bind needs to know about a function. `name` is empty unless declared."""

    __slots__ = ("defaulted", "name", "names", "types", "variadic")

    def __init__(
        self,
        name: str,
        names: tuple[str, ...],
        types: tuple[RuntimeType, ...],
        defaulted: tuple[bool, ...],
        variadic: RuntimeType | None,
    ) -> None:
        self.name = name
        self.names = names
        self.types = types
        self.defaulted = defaulted
        self.variadic = variadic
        """The element type of the variadic parameter, which the other three do not list."""


class Function:
    """A function value that is not a compiled closure."""

    __slots__ = ("signature",)
    signature: Signature


FunctionType = type(lambda: None)

SIGNATURES = "signatures"
"""The global of a compiled program that maps each function's Python name to its `Signature`."""


def signature_of(value: Value) -> Signature | None:
    """None if the value is not a function."""
    if type(value) is FunctionType:
        compiled = value.__globals__.get(SIGNATURES)  # a closure of `calling.compose` carries its own
        signature: Signature = vars(value)["signature"] if compiled is None else compiled[value.__name__]
        return signature
    return value.signature if isinstance(value, Function) else None


_KIND_NAMES = {
    int: "int",
    float: "float",
    str: "string",
    bool: "bool",
    type(None): "()",
    Null: "null",
    list: "Array",
    dict: "Map",
    OrderedSet: "Set",
    Range: "range",
    bytes: "Bytes",
    bytearray: "ByteBuffer",
}

SCALARS: set[type] = {int, str, float, bool, type(None), Null, bytes}
"""Two values of the same one of these types are equal if Python finds them so."""
ORDERED_SCALARS: set[type] = {int, str, float, bytes}
OWN_KEYS: set[type] = {int, str, type(None), Null, bytes}
"""The scalars that Python takes for equal to no other one here."""
ADOPTED: dict[type, Callable[[Value], str]] = {}
"""What gives the text of each such type's values."""


def adopt(python_type: type, name: str, text: Callable[[Value], str], *, is_own_key: bool) -> None:
    """Makes an ordered type of Python's a library type, with no wrapper. Its module is slow to import, so its table
    calls this as it loads."""
    _KIND_NAMES[python_type] = name
    ADOPTED[python_type] = text
    SCALARS.add(python_type)
    ORDERED_SCALARS.add(python_type)
    if is_own_key:
        OWN_KEYS.add(python_type)


def kind_of(value: Value) -> str:
    """The `RuntimeType.kind` that a value answers to; `record`, `enum` or `newtype` for a nominal one."""
    if type(value) is tuple:
        kind: str = value[0].kind
        return kind
    if type(value) in _KIND_NAMES:
        return _KIND_NAMES[type(value)]
    return value.type_name if isinstance(value, Opaque) else "Array" if isinstance(value, list) else "function"


def describe_kind(value: Value) -> str:
    """The value's type, as far as a message can know it."""
    if type(value) is tuple and value[0].declaration:
        name: str = value[0].declaration.name
        return name
    return kind_of(value).replace("structural", "record")
