"""`Protocol.method(x, ...)`: a direct call where the type of `x` is known, and one look-up where it is generic."""

from topaz.compiler.checker.facts import ProtocolCall
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, SELF, nominal_of
from topaz.compiler.checker.types import HAS_VARIABLE, Nominal
from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.kinds import has_native_equality, has_native_order
from topaz.compiler.syntax import tree

_ORDER = BUILT_IN_PROTOCOLS["Order"]


def call_protocol(g: Emitter, node: tree.Call, plan: ProtocolCall) -> py.Expr:
    arguments = g.values(plan.arguments)
    nominal = nominal_of(g.type_of(plan.arguments[0]))
    is_typed = not any(g.type_of(argument).loose for argument in plan.arguments[1:])
    if nominal and is_typed and plan.protocol in nominal.implemented:
        function = nominal.implemented[plan.protocol][plan.method]
        return g.call(function.declaration, g.identifier(function), node, *arguments)
    if _is_native_comparison(g, plan):
        left, right = g.pin(*arguments)
        return py.arithmetic(py.compare(left, ">", right), "-", py.compare(left, "<", right))
    if nominal and is_typed:
        return _derived(g, node, plan, nominal, arguments)
    name = f"{plan.protocol.name}.{plan.method}"
    takes_turns = not g.in_turns.isdisjoint(g.calls.implementations(plan))
    parameters = plan.protocol.methods[plan.method].parameters
    wraps_self = any(parameter is not SELF and parameter.flags & HAS_VARIABLE for parameter in parameters)
    if takes_turns or g.body.takes_turns or wraps_self or not is_typed:
        return g.driven(node, py.call("call_protocol", py.constant(name), py.list_of(arguments)), takes_turns)
    first, *others = arguments = g.pin(*arguments)
    if g.type_of(plan.arguments[0]) in g.instances:
        return g.call(None, py.item(_dispatch_table(g, name), py.item(first, 0)), node, *arguments)
    # This type parameter may stand for Unknown, so nothing proves that the values of `Self` are of one declared type.
    tests = [py.has_type(first, "tuple")]
    for other, parameter in zip(others, parameters[1:], strict=True):
        if parameter is SELF:
            tests += [py.has_type(other, "tuple"), py.compare(_declaration_of(other), "is", _declaration_of(first))]
    shape = py.choice(py.all_of(*tests), py.item(first, 0), py.constant(None))
    return g.call(None, py.item(_dispatch_table(g, name), shape), node, *arguments)


def _is_native_comparison(g: Emitter, plan: ProtocolCall) -> bool:
    """Whether it is `Order.compare`, of values that Python orders as the derived method does."""
    if plan.protocol is not _ORDER or g.type_of(plan.arguments[1]).loose:
        return False
    subject = g.type_of(plan.arguments[0])
    nominals = [nominal_of(instance) for instance in g.instances.get(subject, [subject])]
    return all(nominal and _ORDER in nominal.derived and has_native_order(nominal.type) for nominal in nominals)


def compared_with_zero(g: Emitter, node: tree.Binary) -> py.Expr | None:
    """`Order.compare(a, b) < 0` as `a < b`, and likewise for the other comparisons."""
    plan = g.facts.calls.get(node.left) if isinstance(node.left, tree.Call) else None
    is_zero = isinstance(node.right, tree.IntLiteral) and node.right.value == 0
    if not (is_zero and isinstance(plan, ProtocolCall) and _is_native_comparison(g, plan)):
        return None
    left, right = g.values(plan.arguments)
    return py.compare(left, node.operator, right)


def _declaration_of(value: py.Expr) -> py.Expr:
    return py.attribute(py.item(value, 0), "declaration")


def _dispatch_table(g: Emitter, method: str) -> py.Expr:
    """A `runtime.dispatch.Dispatch`."""
    if method not in g.linkage.dispatch_tables:
        ordered: list[Nominal] = []
        if method == "Order.compare" and g.trusts_every_type:
            derived = [n for n in dict.fromkeys(g.facts.nominals.values()) if _ORDER in n.derived]
            ordered = [nominal for nominal in derived if has_native_order(nominal.type)]
        numbers = map(g.linkage.reflection.declaration, ordered)
        g.linkage.dispatch_tables[method] = g.linkage.link("dispatch", method, *numbers)
    return g.linkage.dispatch_tables[method]


def _derived(g: Emitter, node: tree.Call, plan: ProtocolCall, nominal: Nominal, arguments: list[py.Expr]) -> py.Expr:
    if plan.method == "equals" and has_native_equality(nominal.type):
        return py.compare(arguments[0], "==", arguments[1])
    return g.helper({"show": "render", "equals": "equal", "compare": "compare"}[plan.method], node, *arguments)
