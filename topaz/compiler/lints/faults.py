"""What passes the checker and can only fault when it is reached."""

from collections.abc import Callable
from operator import add, mul

from topaz.compiler.checker.facts import DynamicMember, LibraryMember
from topaz.compiler.checker.symbols import RESERVED_METHOD_NAMES, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import LIBRARY_TYPES
from topaz.compiler.lints.shapes import as_receiver, is_int, negative_literal, root_binding
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code
from topaz.runtime import library
from topaz.runtime.values import INT_MAX

_NO_COLLECTIONS = ("int", "float", "bool", "structural", "nominal", "Option", "Result", "JSONValue")
_GROWING: dict[str, Callable[[int, int], int]] = {"+": add, "*": mul, "**": pow}


@reads(tree.Const)
def _constant(walk: Walk, node: tree.Const) -> None:
    if node.value in walk.facts.faults and not isinstance(node.value, tree.Name):
        message = "a top-level `const` must be a literal, a name, or arithmetic on those; this one faults at the start"
        word = walk.text.rfind("const", node.lo, node.name.lo)
        fix = edit("declare it with `let`", word, word + len("const"), "let")
        advice = f"write `let {node.name.text} = ...`: a plain `let` is just as immutable"
        head = tree.Node(word, node.name.hi)
        walk.warn(Code.COMPUTED_CONSTANT, head, message, advice, "Variables and constants", fix=fix)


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
    if isinstance(target, tree.Member) and isinstance(walk.facts.members.get(target), LibraryMember):
        message = f"`{target.name.text}` can only be read, so assigning to it faults"
        advice = f"change a collection with its methods, such as `{walk.quote(target.receiver, '...')}.clear()`"
        walk.warn(Code.CERTAIN_FAULT, target, message, advice)
    elif node.operator in ("/=", "%="):
        _division(walk, node.target, node.value)


def _division(walk: Walk, dividend: tree.Expr, divisor: tree.Expr) -> None:
    binding = walk.facts.names.get(divisor)
    value = walk.initial_value(divisor) if binding and binding.kind == "const" else divisor
    if is_int(value, 0) and walk.kind(dividend) == "int":
        message = "dividing an int by zero always faults"
        walk.warn(Code.CERTAIN_FAULT, divisor, message, "test the divisor first", "Faults")


@reads(tree.Binary)
def _operation(walk: Walk, node: tree.Binary) -> None:
    operator = node.operator
    if operator in _GROWING and isinstance(node.right, (tree.IntLiteral, tree.Name, tree.Paren)):
        _constant_value(walk, node)
    if operator in ("/", "%"):
        _division(walk, node.left, node.right)
    elif operator == "**" and (power := negative_literal(node.right)):
        advice = f"use floats on both sides: `toFloat({walk.quote(node.left, '...')}) ** -{power}.0`"
        walk.warn(Code.CERTAIN_FAULT, node, "an int to a negative power always faults", advice, "Arithmetic")
    elif operator in ("==", "!=") and walk.kind(node.left) == "range":
        left, right = (f"[for i in {walk.quote(side, '...')} => i]" for side in (node.left, node.right))
        advice = f"compare their ends, or their elements: `{left} {operator} {right}`"
        walk.warn(Code.CERTAIN_FAULT, node, "ranges cannot be compared: this always faults", advice, "Ranges")
    elif operator == "in" and walk.kind(node.right) in _NO_COLLECTIONS:
        message = f"`in` needs an Array, a Set or a range, so on `{walk.type(node.right)}` it always faults"
        walk.warn(Code.CERTAIN_FAULT, node, message, _searching(walk, node), "Comparison and logic")


def _searching(walk: Walk, node: tree.Binary) -> str:
    item, kind, searched = walk.quote(node.left, "item"), walk.kind(node.right), as_receiver(walk, node.right, "value")
    if kind == "Option":
        return f"take the collection out first: `{item} in ({searched} ?? [])`"
    if kind == "Result":
        return f"take the collection out first: `if let Ok(items) = {searched} {{ {item} in items }}`"
    if kind == "JSONValue":
        return f"look among its keys: `{item} in ({searched}.keys() ?? [])`"
    if kind == "structural":
        return f"make `{searched}` a `map {{ ... }}` with quoted keys, and write `{searched}.containsKey({item})`"
    return f"compare with `==`, or look in an Array: `{item} in [{searched}]`"


@reads(tree.Member)
def _member(walk: Walk, node: tree.Member) -> None:
    name, access = node.name.text, node
    if node.optional:
        _mutator_through_option(walk, node)
        access = _access_to_the_payload(walk, node)
    receiver = walk.type(access.receiver)
    is_unchecked = nominal_of(receiver, "enum") or receiver.kind in LIBRARY_TYPES
    is_missing = isinstance(walk.facts.members.get(access), DynamicMember) and not library.member(receiver.kind, name)
    if is_unchecked and is_missing:
        message = f"`{receiver}` has no member `{name}` that can be used like this, so this faults"
        walk.refer(Code.CERTAIN_FAULT, node.name, message, Topic.UNKNOWN_MEMBER, receiver)


def _access_to_the_payload(walk: Walk, node: tree.Member) -> tree.Member:
    """The `_.m` that the checker built for `a?.m` or `a?.m(...)`."""
    call = walk.parents.get(node)
    expansion = walk.facts.expansions.get(call if isinstance(call, tree.Call) and call.callee is node else node)
    body = expansion.body if expansion else node
    access = body.callee if isinstance(body, tree.Call) else body
    return access if isinstance(access, tree.Member) else node


def _mutator_through_option(walk: Walk, node: tree.Member) -> None:
    name = node.name.text
    held = [part.arguments[0] if part.kind == "Option" else part for part in walk.type(node.receiver).members]
    members = [library.member(part.kind, name) for part in held] if name in RESERVED_METHOD_NAMES else []
    binding = root_binding(walk, node.receiver)
    if binding and binding.kind != "mut" and any(member and member.mutates for member in members):
        root = binding.name.text
        message = f"`{name}` faults when the value is present, because `{root}` is not a `let mut`"
        is_own_let = walk.bound_value(binding) and isinstance(let := binding.declaration, tree.Let) and not let.exported
        fix = edit(f"declare it as `let mut {root}`", binding.name.lo, binding.name.lo, "mut ") if is_own_let else None
        advice = f"declare it as `let mut {root}`" if is_own_let else f"reach it through `let mut own = {root}`"
        walk.warn(Code.CERTAIN_FAULT, node, message, advice, "Optional chaining", fix=fix)


def _constants(walk: Walk) -> dict[tree.Expr, int | None]:
    return {}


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
    known = walk.state(_constants)
    if node not in known:
        left, right = _constant_value(walk, node.left), _constant_value(walk, node.right)
        result = None
        if left is not None and right is not None:
            # Any base above 1 has overflowed long before this power.
            result = _GROWING[node.operator](left, min(right, 64) if node.operator == "**" else right)
        if result is not None and result > INT_MAX:
            advice = f"an int is at most {INT_MAX}: use `BigInt`, or floats"
            walk.warn(Code.CERTAIN_FAULT, node, "this overflows, so it always faults", advice, "Integer overflow")
            result = None
        known[node] = result
    return known[node]
