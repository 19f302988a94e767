"""Calls that the checker could not bind, guards, and the function values that are not a program's own closures.

Whatever here has to call a function is a generator that asks its engine to: `result = yield f, arguments`. The
arguments are positional, with `OMITTED` for a default and the variadic ones at the end.
"""

from __future__ import annotations

from topaz.runtime.compare import compare, equal
from topaz.runtime.conformance import conforms, describe_type, note_change
from topaz.runtime.faults import ARITY, NOT_CALLABLE, TYPE_MISMATCH, Fault
from topaz.runtime.render import excerpt, render
from topaz.runtime.values import ANY, Function, FunctionType, RuntimeType, Signature, Value, describe_kind, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from topaz.runtime.host import Host
    from topaz.runtime.library.declare import Member, Steps

OMITTED = object()

_UNTESTED = ("any", "parameter")
# Each level of composed closures takes a Python frame, and so may each of the program's 1000 nested calls.
_TALLEST_CLOSURE = 64


def drive(depth: Value, steps: Steps) -> Value:
    """Makes the calls that `steps` asks for, in the compiled engine's convention."""
    result = None
    # Calling a built function takes C stack, and a loop can compose a chain of any length.
    waiting: list[Steps] = []
    while True:
        try:
            function, arguments = steps.send(result)
        except StopIteration as finished:
            if not waiting:
                return finished.value
            steps, result = waiting.pop(), finished.value
            continue
        if isinstance(function, BuiltFunction):
            waiting.append(steps)
            steps, result = function.steps(arguments), None
        # A call with `*` takes C stack, of which some versions of Python have too little for 1000 levels.
        elif len(arguments) == 1:
            result = function(depth, arguments[0])
        elif len(arguments) == 2:
            result = function(depth, arguments[0], arguments[1])
        else:
            result = function(depth, *arguments)


class BuiltFunction(Function):
    """It does not count towards the limit on nested calls; the functions that it calls do."""

    __slots__ = ()

    def steps(self, arguments: Sequence[Value]) -> Steps:
        raise NotImplementedError

    def __call__(self, depth: Value, *arguments: Value) -> Value:
        return drive(depth, self.steps(arguments))


class LibraryFunction(BuiltFunction):
    """A built-in function, or a method that is bound to its receiver."""

    __slots__ = ("leading", "member")

    def __init__(self, member: Member, host: Host, *receiver: Value) -> None:
        self.member = member
        self.signature = member.signature
        self.leading = (host, *receiver) if member.uses_host else receiver

    def steps(self, arguments: Sequence[Value]) -> Steps:
        result = self._start(arguments)
        return self._end(arguments, (yield from result) if self.member.calls_back else result)

    def __call__(self, depth: Value, *arguments: Value) -> Value:
        result = self._start(arguments)
        return self._end(arguments, drive(depth, result) if self.member.calls_back else result)

    def _end(self, arguments: Sequence[Value], result: Value) -> Value:
        if self.member.mutates:
            note_change(self.member, self.leading[-1], *arguments)
        return result

    def _start(self, arguments: Sequence[Value]) -> Value:
        if self.signature.variadic is None and True not in self.signature.defaulted:
            return self.member.call(*self.leading, *arguments)
        count = len(self.signature.names)
        given = [argument for argument in arguments[:count] if argument is not OMITTED]
        if self.signature.variadic:
            given.append(list(arguments[count:]))
        return self.member.call(*self.leading, *given)


class Unwrapper(BuiltFunction):
    """A newtype's `value`."""

    __slots__ = ("wrapped",)

    def __init__(self, wrapped: Value) -> None:
        self.wrapped = wrapped
        self.signature = Signature("", (), (), (), None)

    def steps(self, arguments: Sequence[Value]) -> Steps:
        yield from ()
        return self.wrapped


class Composition(BuiltFunction):
    __slots__ = ("first", "second")

    def __init__(self, first: Value, second: Value) -> None:
        self.first = first
        self.second = second
        _signature_of_callee(second)
        takes = _signature_of_callee(first)
        self.signature = Signature("", takes.names, takes.types, takes.defaulted, takes.variadic)

    def steps(self, arguments: Sequence[Value]) -> Steps:
        between = yield self.first, tuple(arguments)
        return (yield self.second, bind(self.second, [between]))


def compose(first: Value, second: Value) -> Value:
    """`first >> second` where the types fit, as a plain closure. Python calls one far faster than a `Composition`."""
    slow = Composition(first, second)
    height = 1 + max(getattr(first, "height", 0), getattr(second, "height", 0))
    is_plain = type(first) is FunctionType is type(second) and slow.signature.defaulted == (False,)
    if height > _TALLEST_CLOSURE or not is_plain or slow.signature.variadic:
        return slow

    def composed(depth: Value, x: Value) -> Value:
        return second(depth, first(depth, x))

    vars(composed).update(signature=slow.signature, height=height)
    return composed


class _Guarded(BuiltFunction):
    """A function that typed code calls without knowing what it takes or gives."""

    __slots__ = ("function", "result")

    def __init__(self, function: Value, signature: Signature, result: RuntimeType) -> None:
        self.function = function
        self.signature = signature
        self.result = result

    def steps(self, arguments: Sequence[Value]) -> Steps:
        result = yield self.function, _checked_arguments(self.signature, arguments)
        return guard(result, self.result, " as this function's result")


def guard(value: Value, wanted: RuntimeType, role: str = "") -> Value:
    """The value, if it conforms. A function comes back wrapped, since only a call can show what it gives."""
    if wanted.kind in _UNTESTED:
        return value
    signature = signature_of(value) if wanted.kind in ("function", "union") else None
    if not conforms(value, wanted):
        if signature and wanted.kind == "function":
            message = f"expected a function `{describe_type(wanted)}`{role}, but this one takes {_takes(signature)}"
            raise Fault(ARITY, message)
        found = "`()`" if value is None else f"`{describe_kind(value)}`: {excerpt(value)}"
        raise Fault(TYPE_MISMATCH, f"expected `{describe_type(wanted)}`{role}, found {found}")
    if signature is None:
        return value
    results = [part.arguments[-1] for part in (wanted, *wanted.arguments) if part.kind == "function"]
    result = results[0] if wanted.kind == "function" or len(results) == 1 else ANY
    if all(part.kind in _UNTESTED for part in (result, *signature.types, signature.variadic or ANY)):
        return value
    is_guarded_so = type(value) is _Guarded and value.result is result
    return value if is_guarded_so else _Guarded(value, signature, result)


def _signature_of_callee(function: Value) -> Signature:
    signature = signature_of(function)
    if signature is None:
        raise Fault(NOT_CALLABLE, f"`{describe_kind(function)}` is not a function, so it cannot be called")
    return signature


def _takes(signature: Signature) -> str:
    most, least = len(signature.names), signature.defaulted.count(False)
    count = f"at least {least}" if signature.variadic else f"{least} to {most}" if least < most else str(most)
    return f"{count} argument{'' if count in ('1', 'at least 1') else 's'}"


def _checked_arguments(signature: Signature, arguments: Sequence[Value]) -> tuple[Value, ...]:
    checked = list(arguments)
    for position, argument in enumerate(arguments):
        is_fixed = position < len(signature.types)
        wanted = signature.types[position] if is_fixed else signature.variadic or ANY
        if wanted.kind not in _UNTESTED and argument is not OMITTED:
            checked[position] = guard(argument, wanted, f" for `{signature.names[position]}`" if is_fixed else "")
    return tuple(checked)


def bind(
    function: Value,
    positional: list[Value],
    spread: list[Value] | None = None,
    named: Sequence[tuple[str, Value]] = (),
) -> tuple[Value, ...]:
    """The arguments to call it with. `spread` has all that follows the first `...`, which only a variadic takes."""
    signature = _signature_of_callee(function)
    count = len(signature.names)
    if len(positional) == count and spread is None and not named:
        return _checked_arguments(signature, positional)
    callee = f"`{signature.name}`" if signature.name else "this function"
    if signature.variadic is None and spread is not None:
        raise Fault(ARITY, f"{callee} has no variadic parameter to take `...`")
    arguments = positional + [OMITTED] * (count - len(positional)) + (spread or [])
    for name, value in named:
        if name not in signature.names:
            raise Fault(ARITY, f"{callee} has no parameter named `{name}`")
        if arguments[signature.names.index(name)] is not OMITTED:
            raise Fault(ARITY, f"the parameter `{name}` of {callee} already has a value")
        arguments[signature.names.index(name)] = value
    lacks = any(
        given is OMITTED and not optional for given, optional in zip(arguments, signature.defaulted, strict=False)
    )
    if lacks or (len(arguments) > count and signature.variadic is None):
        raise Fault(ARITY, f"{callee} takes {_takes(signature)}, but got {len(positional) + len(named)}")
    return _checked_arguments(signature, arguments)


def call(
    function: Value,
    positional: list[Value],
    spread: list[Value] | None = None,
    named: Sequence[tuple[str, Value]] = (),
) -> Steps:
    arguments = bind(function, positional, spread, named)
    if isinstance(function, BuiltFunction):
        return (yield from function.steps(arguments))
    return (yield function, arguments)


def call_protocol(method: str, arguments: list[Value]) -> Steps:
    """`method` is as `Show.show`. The first argument's own declaration decides what runs."""
    subject = arguments[0]
    declaration = subject[0].declaration if type(subject) is tuple else None
    if declaration and method in declaration.methods:
        return (yield from call(declaration.methods[method], arguments))
    if declaration and method == "Show.show":
        return render(subject)
    if declaration and method in ("Eq.equals", "Order.compare"):
        return equal(*arguments) if method == "Eq.equals" else compare(*arguments)
    raise Fault(TYPE_MISMATCH, f"`{describe_kind(subject)}` does not conform to `{method.partition('.')[0]}`")
