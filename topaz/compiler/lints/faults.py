"""What passes the checker and can only fault when it is reached."""

from collections.abc import Callable
from operator import add, mul

from topaz.compiler.checker.facts import DynamicMember, LibraryMember
from topaz.compiler.checker.symbols import RESERVED_METHOD_NAMES, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import LIBRARY_TYPES
from topaz.compiler.lints.walk import Walk, edit, negative_literal, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code
from topaz.runtime import library
from topaz.runtime.values import INT_MAX

_GROWING: dict[str, Callable[[int, int], int]] = {"+": add, "*": mul, "**": pow}


@reads(tree.Const)
def _constant(walk: Walk, node: tree.Const) -> None:
    if node.value in walk.facts.faults and not isinstance(node.value, tree.Name):
        message = "a top-level `const` must be a literal, a name, or arithmetic on those; this one faults at the start"
        word = walk.text.rfind("const", node.lo, node.name.lo)
        fix = edit("declare it with `let`", word, word + len("const"), "let")
        advice = f"write `let {node.name.text} = ...`: a plain `let` is just as immutable"
        walk.warn(
            Code.COMPUTED_CONSTANT, tree.Node(word, node.name.hi), message, advice, "Variables and constants", fix
        )


@reads(tree.Name, tree.Call, tree.Assign, tree.LiteralPattern, tree.RangePattern)
def _marked(walk: Walk, node: tree.Node) -> None:
    if node in walk.facts.faults and not walk.facts.faults[node][1].startswith("a top-level `const`"):
        message, _, advice = walk.facts.faults[node][1].replace("; ", ": ").partition(": ")
        advice = advice or "move the declaration above this use"
        walk.warn(Code.CERTAIN_FAULT, node, f"this faults when it is reached: {message}", advice)


@reads(tree.Return, tree.Propagate, tree.Break, tree.Continue)
def _escape(walk: Walk, node: tree.Node) -> None:
    if node in walk.facts.escapes:
        message = "control cannot leave a deferred action or a `concurrent` arm: this faults if it tries"
        advice = "let the arm give its Result as a value, and apply `?` or `match` afterwards"
        walk.warn(Code.CERTAIN_FAULT, node, message, advice, "concurrent")


@reads(tree.Assign)
def _assignment(walk: Walk, node: tree.Assign) -> None:
    target = node.target
    if isinstance(target, tree.Member) and (record := nominal_of(walk.type(target.receiver), "record")):
        message = f"the fields of `{record.name}`, a declared record, cannot be assigned: this faults"
        walk.refer(Code.RECORD_FIELD_ASSIGNMENT, node, message, Topic.RECORD_FIELD_ASSIGNED, walk.type(target.receiver))
    elif isinstance(target, tree.Member) and isinstance(walk.facts.members.get(target), LibraryMember):
        message = f"`{target.name.text}` can only be read, so assigning to it faults"
        walk.warn(
            Code.CERTAIN_FAULT, target, message, "change a collection with its methods, such as `clear()` or `pop()`"
        )
    elif node.operator in ("/=", "%="):
        _division(walk, node.target, node.value)


def _division(walk: Walk, dividend: tree.Expr, divisor: tree.Expr) -> None:
    value = (
        walk.initial_value(divisor)
        if (binding := walk.facts.names.get(divisor)) and binding.kind == "const"
        else divisor
    )
    if isinstance(value, tree.IntLiteral) and value.value == 0 and walk.kind(dividend) == "int":
        walk.warn(
            Code.CERTAIN_FAULT, divisor, "dividing an int by zero always faults", "test the divisor first", "Faults"
        )


@reads(tree.Binary)
def _operation(walk: Walk, node: tree.Binary) -> None:
    operator = node.operator
    if isinstance(node.right, tree.IntLiteral | tree.Name | tree.Paren):
        _constant_value(walk, node)
    if operator in ("/", "%"):
        _division(walk, node.left, node.right)
    elif operator == "**" and negative_literal(node.right):
        advice = "use floats on both sides, as in `2.0 ** -1.0`"
        walk.warn(Code.CERTAIN_FAULT, node, "an int to a negative power always faults", advice, "Arithmetic")
    elif operator in ("==", "!=") and walk.kind(node.left) == "range":
        advice = "compare their ends, or their elements: `[for i in a => i] == [for i in b => i]`"
        walk.warn(Code.CERTAIN_FAULT, node, "ranges cannot be compared: this always faults", advice, "Ranges")
    elif operator == "in" and walk.kind(node.right) in (
        "int",
        "float",
        "bool",
        "structural",
        "nominal",
        "Option",
        "Result",
        "JSONValue",
    ):
        message = f"`in` needs an Array, a Set or a range, so on `{walk.type(node.right)}` it always faults"
        advice = 'a dictionary is `map { "a": 1 }`, tested with `containsKey`; an Option is opened with `??`'
        walk.warn(Code.CERTAIN_FAULT, node, message, advice, "Comparison and logic")


@reads(tree.Member)
def _member(walk: Walk, node: tree.Member) -> None:
    name, receiver = node.name.text, walk.type(node.receiver)
    if node.optional and receiver.kind in ("Option", "union"):
        _mutator_through_option(walk, node)
    is_unchecked = nominal_of(receiver, "enum") or receiver.kind in LIBRARY_TYPES
    if (
        is_unchecked
        and isinstance(walk.facts.members.get(node), DynamicMember)
        and not library.member(receiver.kind, name)
    ):
        message = f"`{receiver}` has no member `{name}` that can be used like this, so this faults"
        walk.refer(Code.CERTAIN_FAULT, node.name, message, Topic.UNKNOWN_MEMBER, receiver)


def _mutator_through_option(walk: Walk, node: tree.Member) -> None:
    name = node.name.text
    held = [part.arguments[0] if part.kind == "Option" else part for part in walk.type(node.receiver).members]
    members = [library.member(part.kind, name) for part in held] if name in RESERVED_METHOD_NAMES else []
    root = node.receiver
    while isinstance(root, tree.Member | tree.Index):
        root = root.receiver if isinstance(root, tree.Member) else root.array
    binding = walk.facts.names.get(root)
    if binding and binding.kind != "mut" and any(member and member.mutates for member in members):
        message = f"`{name}` faults when the value is present, because `{binding.name.text}` is not a `let mut`"
        walk.warn(
            Code.CERTAIN_FAULT, node, message, f"declare it as `let mut {binding.name.text}`", "Optional chaining"
        )


def _constant_value(walk: Walk, node: tree.Expr) -> int | None:
    """Of int arithmetic on literals and constants. The first operation that overflows is reported."""
    if isinstance(node, tree.IntLiteral):
        return node.value if node.value <= INT_MAX else None
    if isinstance(node, tree.Paren):
        return _constant_value(walk, node.inner)
    if isinstance(node, tree.Name):
        binding = walk.facts.names.get(node)
        value = walk.initial_value(node) if binding and binding.kind == "const" else node
        return _constant_value(walk, value) if value.hi <= node.lo else None
    if not isinstance(node, tree.Binary) or node.operator not in _GROWING:
        return None
    if node not in walk.constants:
        left, right = _constant_value(walk, node.left), _constant_value(walk, node.right)
        # Any base above 1 has overflowed long before this power.
        result = (
            None
            if left is None or right is None
            else _GROWING[node.operator](left, min(right, 64) if node.operator == "**" else right)
        )
        if result is not None and result > INT_MAX:
            advice = f"an int is at most {INT_MAX}: use `BigInt`, or floats"
            walk.warn(Code.CERTAIN_FAULT, node, "this overflows, so it always faults", advice, "Integer overflow")
            result = None
        walk.constants[node] = result
    return walk.constants[node]
