"""Which ints may come from a `/` that their author meant as real division.

In Python and JavaScript `7 / 2` is 3.5, and here it is 3. A fix that converts such an int to a float would hide the
loss. So the module is searched for every name that a quotient can flow into, by spelling alone:

    let share = total / count      // `/` flows into `share`
    rows.push({ mean: share })     // and from there into `mean` and `rows`
"""

from collections.abc import Iterator

from topaz.compiler.advice.survey import Survey
from topaz.compiler.checker.facts import FunctionCall, MethodCall
from topaz.compiler.checker.types import UNKNOWN, primitive_of
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children, pattern_names, without_parens

_DIVISION = "/"


def may_be_a_quotient(survey: Survey, node: tree.Node) -> bool:
    return not survey.once(_reached).isdisjoint(_sources(survey, node))


def has_division(survey: Survey, node: tree.Node) -> bool:
    """Whether the expression itself divides."""
    return _DIVISION in _sources(survey, node)


def is_one_division(survey: Survey, node: tree.Expr) -> bool:
    """Whether it is `a / b`, and neither side has lost a fraction before."""
    node = without_parens(node)
    if not (isinstance(node, tree.Binary) and node.operator == "/"):
        return False
    return not has_division(survey, node.left) and not has_division(survey, node.right)


def _reached(survey: Survey) -> set[str]:
    receivers: dict[str, set[str]] = {}
    for node in survey.parents:
        for name, value in _flows(survey, node):
            for source in _sources(survey, value):
                receivers.setdefault(source, set()).add(name)
        if isinstance(node, tree.Assign) and node.operator == "/=" and not _holds_no_int(survey, node.target):
            receivers.setdefault(_DIVISION, set()).add(_last_name(node.target))
    queue, reached = [_DIVISION], {_DIVISION}
    for name in queue:
        queue += receivers.get(name, set()) - reached
        reached |= receivers.get(name, set())
    return reached


def _flows(survey: Survey, node: tree.Node) -> Iterator[tuple[str, tree.Node]]:
    if isinstance(node, tree.Let):
        yield from ((name.text, node.value) for name in pattern_names(node.pattern))
    elif isinstance(node, tree.For | tree.ForClause):
        yield from ((name.text, node.iterable) for name in pattern_names(node.pattern))
    elif isinstance(node, tree.Match):
        yield from ((name.text, node.scrutinee) for arm in node.arms for name in pattern_names(arm.pattern))
    elif isinstance(node, tree.Const | tree.FieldValue):
        yield node.name.text, node.value
    elif isinstance(node, tree.Assign):
        yield _last_name(node.target), node.value
    elif isinstance(node, tree.FunctionDecl) and not survey.helpers.original_name(node.signature.name.text):
        yield node.signature.name.text, node.body
    elif isinstance(node, tree.Return) and node.value:
        function = survey.parents[node]
        while not isinstance(function, tree.FunctionDecl | tree.Program):
            function = survey.parents[function]
        yield function.signature.name.text if isinstance(function, tree.FunctionDecl) else "", node.value
    elif isinstance(node, tree.Call):
        yield from _flows_of_call(survey, node)


def _flows_of_call(survey: Survey, call: tree.Call) -> Iterator[tuple[str, tree.Node]]:
    plan = survey.facts.calls.get(call)
    if isinstance(plan, FunctionCall | MethodCall) and not survey.helpers.original_name(plan.function.name):
        names = plan.function.names
        yield from ((names[max(slot, -1)], value) for value, slot in plan.arguments if names)
    elif isinstance(call.callee, tree.Member):
        receiver = call.callee.receiver
        for argument in call.arguments:
            if isinstance(argument, tree.Lambda):
                yield from ((parameter.name.text, receiver) for parameter in argument.parameters)
            elif call.callee.name.text in ("push", "insert", "add", "update", "set", "append"):
                yield _last_name(receiver), argument


def _last_name(path: tree.Expr) -> str:
    while isinstance(path, tree.Index):
        path = path.array
    return path.name.text if isinstance(path, tree.Member) else getattr(path, "text", "")


def _holds_no_int(survey: Survey, node: tree.Node) -> bool:
    return primitive_of(survey.facts.types.get(node, UNKNOWN)).kind in ("float", "string", "bool", "range", "()")


def _sources(survey: Survey, value: tree.Node) -> set[str]:
    """The names and fields whose ints may reach the value, and `/` if it divides."""
    found, pending = set(), [value]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Statement) or _holds_no_int(survey, node):
            continue
        if isinstance(node, tree.Name):
            found.add(node.text)
        elif isinstance(node, tree.Index):
            pending.append(node.array)
        elif isinstance(node, tree.Member):
            found.add(node.name.text)
            is_field = getattr(survey.facts.types.get(node.receiver), "kind", "") in ("nominal", "structural")
            pending += [] if is_field or node.name.text == "length" else [node.receiver]
        else:
            found |= {_DIVISION} if isinstance(node, tree.Binary) and node.operator == "/" else set()
            pending += children(node)
    return found
