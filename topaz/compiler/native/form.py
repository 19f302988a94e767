"""The intermediate form: functions over typed locals, with structured control flow.

`function twice(n: int) -> int { n * 2 }` becomes what `listing` prints as

    function twice_1(n_2: int) -> int
      check $product_overflows(n_2, 2) else fault at site 5 with n_2, 2
      return i64.mul(n_2, 2)

An operation is a WebAssembly instruction or, with `$`, a function of the runtime. One that is an operand of another
has no effect and reads nothing that can change, so it may be evaluated late or not at all.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from topaz.compiler.native.constants import Constants
from topaz.runtime.values import Value


class Rep(Enum):
    """How a value is held. `layout` describes words and objects; the collector ignores a `RAW` number."""

    INT = "int"
    FLOAT = "float"
    BOOL = "bool"
    OBJECT = "object"
    WORD = "word"
    RAW = "raw"


INT, FLOAT, BOOL, OBJECT, WORD, RAW = Rep


class Local(NamedTuple):
    rep: Rep
    name: str


class Constant(NamedTuple):
    rep: Rep
    value: int | float


class Operation(NamedTuple):
    rep: Rep
    name: str
    operands: tuple[Operand, ...]


Operand = Local | Constant | Operation

DEPTH, FRAME = Local(RAW, "depth"), Local(RAW, "frame")
"""Every function is given the number of active calls, and where its part of the shadow stack begins."""


class Assign(NamedTuple):
    target: Local
    value: Operand


class Do(NamedTuple):
    """An operation that gives no result."""

    name: str
    operands: tuple[Operand, ...]


class Check(NamedTuple):
    """Faults if `fails`. The two ints are for the message."""

    fails: Operand
    site: int
    left: Operand
    right: Operand


class Call(NamedTuple):
    """Of a function by its name, or of a closure, which takes and gives only words. There may be a collection in it."""

    target: Local
    callee: str | Local | Constant
    arguments: tuple[Operand, ...]
    site: int | None


class Pause(NamedTuple):
    """Now and then, there is a collection here, or a look for signals."""

    site: int


class If(NamedTuple):
    condition: Operand
    then: list[Statement]
    otherwise: list[Statement]


class Block(NamedTuple):
    """A jump to its label leaves it; or, if it is a loop, begins it again."""

    label: str
    is_loop: bool
    body: list[Statement]


class Jump(NamedTuple):
    label: str
    condition: Operand | None


class Return(NamedTuple):
    value: Operand


Statement = Assign | Do | Check | Call | Pause | If | Block | Jump | Return


class Function(NamedTuple):
    """One that is not `counted` toward the limit on calls stands for a built-in, or is the top level."""

    name: str
    parameters: list[Local]
    result: Rep
    body: list[Statement]
    counted: bool


class Program(NamedTuple):
    """A closure's first part is a position in `closures`. `tables` is the plain data that `running` needs."""

    functions: list[Function]
    closures: list[str]
    globals: list[Local]
    constants: Constants
    tables: dict[str, Value]
    receives_maps: bool
    """Whether the library may give it a map, which only native code can build."""


def listing(program: Program) -> str:
    lines = [f"global {_declared(variable)}" for variable in program.globals]
    for function in program.functions:
        parameters = ", ".join(map(_declared, function.parameters))
        lines += [f"function {function.name}({parameters}) -> {function.result.value}", *_indented(function.body)]
    return "\n".join(lines) + "\n"


def _declared(local: Local) -> str:
    return f"{local.name}: {local.rep.value}"


def _shown(*operands: Operand) -> str:
    def one(operand: Operand) -> str:
        if isinstance(operand, Operation):
            return f"{operand.name}({_shown(*operand.operands)})"
        if isinstance(operand, Constant):
            return f"@{operand.value}" if operand.rep in (OBJECT, WORD) else str(operand.value)
        return operand.name

    return ", ".join(map(one, operands))


def _indented(body: list[Statement]) -> list[str]:
    return [f"  {line}" for statement in body for line in _lines(statement)]


def _lines(statement: Statement) -> Iterator[str]:
    match statement:
        case Assign(target, value):
            yield f"{_declared(target)} = {_shown(value)}"
        case Do(name, operands):
            yield f"{name}({_shown(*operands)})"
        case Check(fails, site, left, right):
            yield f"check {_shown(fails)} else fault at site {site} with {_shown(left, right)}"
        case Call(target, callee, arguments, site):
            called = callee if isinstance(callee, str) else f"closure {_shown(callee)}"
            yield f"{_declared(target)} = call {called}({_shown(*arguments)})" + (f" at site {site}" if site else "")
        case Pause(site):
            yield f"pause at site {site}"
        case If(condition, then, otherwise):
            yield from (f"if {_shown(condition)}", *_indented(then))
            yield from ("else", *_indented(otherwise)) if otherwise else ()
        case Block(label, is_loop, body):
            yield from (f"{'loop' if is_loop else 'block'} {label}", *_indented(body))
        case Jump(label, condition):
            yield f"jump {label}" + (f" if {_shown(condition)}" if condition else "")
        case Return(value):
            yield f"return {_shown(value)}"
