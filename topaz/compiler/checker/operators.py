"""Operators, ranges and indexing."""

from topaz.compiler.checker import types
from topaz.compiler.checker.capabilities import COMPARABLE, ORDERABLE, obstacle
from topaz.compiler.checker.context import Context, HolePolicy, infers
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.relations import element_of, is_subtype
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import BIGINT, BOOL, DECIMAL, FLOAT, INT, STRING, UNKNOWN, Type, primitive_of, widen
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_OPERAND_TYPES = {
    "+": (INT, FLOAT, STRING, BIGINT, DECIMAL),
    "-": (INT, FLOAT, BIGINT, DECIMAL),
    "*": (INT, FLOAT, BIGINT, DECIMAL),
    "/": (INT, FLOAT),
    "**": (INT, FLOAT),
    "%": (INT,),
    "&&": (BOOL,),
    "||": (BOOL,),
}


def _alternatives(accepted: tuple[Type, ...]) -> str:
    names = [f"`{type_}`" for type_ in accepted]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"


def arithmetic(cx: Context, node: tree.Node, operator: str, left: Type, right: Type) -> Type:
    if left.loose or right.loose:
        return UNKNOWN
    operand = primitive_of(left)
    if operand in _OPERAND_TYPES[operator] and primitive_of(right) is operand:
        return operand
    message = (
        f"`{operator}` cannot be applied to `{widen(left)}` and `{widen(right)}`: "
        f"it needs both sides to be {_alternatives(_OPERAND_TYPES[operator])}"
    )
    return cx.report(Code.TYPE_MISMATCH, node, message, Topic.BINARY_OPERANDS, found=widen(left), wanted=widen(right))


@infers(tree.Unary)
def _unary(cx: Context, node: tree.Unary, hint: Type | None, policy: HolePolicy) -> Type:
    found = widen(cx.infer(node.operand))
    accepted = (BOOL,) if node.operator == "!" else _OPERAND_TYPES["-"]
    if found.loose or found in accepted:
        return UNKNOWN if found.loose else found
    message = f"`{node.operator}` needs {_alternatives(accepted)}, found `{found}`"
    return cx.report(Code.TYPE_MISMATCH, node.operand, message, Topic.UNARY_OPERAND, found=found)


@infers(tree.Binary)
def _binary(cx: Context, node: tree.Binary, hint: Type | None, policy: HolePolicy) -> Type:
    operator = node.operator
    left = cx.infer(node.left)
    if operator == "??":
        return _fallback(cx, node, left)
    if operator in ("&&", "||"):
        right = cx.infer_later(node.right)
        cx.guard(node.left, left if left.loose else BOOL, BOOL)
        cx.guard(node.right, right if right.loose else BOOL, BOOL)
    else:
        right = cx.infer(node.right)
    if operator in _OPERAND_TYPES:
        return arithmetic(cx, node, operator, left, right)
    if left.loose or right.loose:
        return UNKNOWN
    if operator == "in":
        return _membership(cx, node, left, right)
    if operator == ">>":
        return _composition(cx, node, left, right)
    return (_equality if operator in ("==", "!=") else _ordering)(cx, node, left, right)


def _equality(cx: Context, node: tree.Binary, left: Type, right: Type) -> Type:
    a, b = widen(left), widen(right)
    if offender := obstacle(a, COMPARABLE) or obstacle(b, COMPARABLE):
        message = f"`{a}` and `{b}` cannot be compared with `{node.operator}`: `{offender}` has no equality"
        return cx.report(Code.NOT_COMPARABLE, node, message, Topic.NO_EQUALITY, found=a, wanted=b)
    if is_subtype(a, b) or is_subtype(b, a):
        return BOOL
    if is_subtype(left, b) or is_subtype(right, a):
        cx.take_latitude(Latitude.LITERAL_OPERAND, node)
        return BOOL
    message = f"`{a}` and `{b}` cannot be compared with `{node.operator}`: they are unrelated types"
    return cx.report(Code.NOT_COMPARABLE, node, message, Topic.UNRELATED_OPERANDS, found=a, wanted=b)


def _ordering(cx: Context, node: tree.Binary, left: Type, right: Type) -> Type:
    a, b = primitive_of(left), primitive_of(right)
    offender = obstacle(a, ORDERABLE) or obstacle(b, ORDERABLE)
    if a is b and not offender:
        return BOOL
    reason = f"`{offender}` has no order" if offender else "they are different types"
    message = f"`{a}` and `{b}` cannot be compared with `{node.operator}`: {reason}"
    return cx.report(
        Code.NOT_COMPARABLE, node, message, Topic.NO_ORDER if offender else Topic.UNRELATED_OPERANDS, found=a, wanted=b
    )


def _membership(cx: Context, node: tree.Binary, item: Type, collection: Type) -> Type:
    element = element_of(collection)
    if element is None and widen(collection).kind not in ("Map", "string"):
        return UNKNOWN
    if element is None:
        message = f"`in` needs an Array, a Set or a range on its right, found `{widen(collection)}`"
    elif is_subtype(widen(item), element):
        return BOOL
    elif is_subtype(item, element):
        cx.take_latitude(Latitude.LITERAL_OPERAND, node)
        return BOOL
    else:
        message = f"`in` cannot look for `{widen(item)}` in `{collection}`"
    return cx.report(Code.TYPE_MISMATCH, node, message, Topic.MEMBERSHIP, found=widen(item), wanted=widen(collection))


def _composition(cx: Context, node: tree.Binary, first: Type, second: Type) -> Type:
    sound = True
    for operand, found in ((node.left, first), (node.right, second)):
        if found.kind != "function":
            sound = False
            message = f"`>>` composes two functions, found `{widen(found)}`"
            cx.report(Code.NOT_CALLABLE, operand, message, Topic.COMPOSITION, found=found)
            break
        if found.is_variadic or len(found.fixed_parameters) != 1:
            sound = False
            cx.report(Code.ARITY, operand, f"`>>` needs a function of one parameter, found `{found}`", found=found)
    if sound and not is_subtype(first.arguments[1], second.arguments[0]):
        message = f"the first function gives `{first.arguments[1]}`, but this one takes `{second.arguments[0]}`"
        return cx.report(Code.TYPE_MISMATCH, node.right, message, Topic.COMPOSITION, found=first, wanted=second)
    return types.function([first.arguments[0]], second.arguments[1]) if sound else UNKNOWN


def present_type(cx: Context, node: tree.Node, operator: str, found: Type) -> Type:
    """What `??` and `?.` see when their left side is not absent."""
    if found.kind == "Option":
        return types.forget_holes(found.arguments[0])
    if present := types.without_null(found):
        if any(member.kind == "Option" for member in present.members):
            cx.distrust(node, f"`{operator}` unwraps the Option in `{found}`, though the type says that it does not")
        return present
    if found.loose:
        return types.unknown_from(found)
    message = f"`{operator}` needs an Option or a union with `null` on its left, found `{widen(found)}`"
    return cx.report(Code.TYPE_MISMATCH, node, message, Topic.NOT_OPTIONAL, found=found)


def _fallback(cx: Context, node: tree.Binary, left: Type) -> Type:
    present = present_type(cx, node, "??", left)
    cx.guard(node.right, cx.infer_later(node.right, present), present)
    return present


def _is_literal_zero(node: tree.Expr) -> bool:
    while isinstance(node, tree.Paren | tree.Unary):
        node = node.inner if isinstance(node, tree.Paren) else node.operand
    return isinstance(node, tree.IntLiteral) and node.value == 0


@infers(tree.Range)
def _range(cx: Context, node: tree.Range, hint: Type | None, policy: HolePolicy) -> Type:
    parts = [node.low, node.high, node.step] if node.step else [node.low, node.high]
    for part in parts:
        cx.require(part, INT, Topic.RANGE_BOUND)
    if node.step and _is_literal_zero(node.step):
        cx.report(Code.TYPE_MISMATCH, node.step, "a range's step cannot be zero", Topic.ZERO_STEP)
    return UNKNOWN if any(cx.facts.types[part].loose for part in parts) else types.RANGE


@infers(tree.Index)
def _index(cx: Context, node: tree.Index, hint: Type | None, policy: HolePolicy) -> Type:
    array = cx.infer(node.array)
    if array.kind == "Array":
        cx.require(node.index, INT, Topic.INDEX)
        return UNKNOWN if cx.facts.types[node.index].loose else types.forget_holes(array.arguments[0])
    if any(member.kind == "Array" for member in array.members):
        cx.require(node.index, INT, Topic.INDEX)
        return UNKNOWN
    if cx.infer(node.index).loose or array.loose:
        return UNKNOWN
    message = f"only an Array can be indexed, found `{widen(array)}`"
    return cx.report(Code.TYPE_MISMATCH, node, message, Topic.NOT_INDEXABLE, found=widen(array))
