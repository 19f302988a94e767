"""Which functions a piece of code may call, directly or through others. It errs towards too many."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from topaz.compiler.checker.facts import (
    DynamicCall,
    DynamicMember,
    Facts,
    FunctionCall,
    LibraryCall,
    MethodCall,
    ProtocolCall,
)
from topaz.compiler.checker.symbols import Binding, nominal_of
from topaz.compiler.checker.types import Function
from topaz.compiler.checker.value_flow import evaluated_parts
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.runtime.faults import MAX_CALL_DEPTH

AnyFunction = tree.FunctionDecl | tree.Lambda
_Edges = dict[tree.Node, set[tree.Node]]

ANY_VALUE = tree.Node(0, 0)
"""The callee of a call that does not name its function. It may be any of those that are used as values."""


class CallGraph:
    """A *callee* is a function's declaration, a lambda, a field with a default, or `ANY_VALUE`.

    The `callbacks` are the lambdas that are written at a call of the library. Like deferred actions and `concurrent`
    arms, they count as parts of the code around them.
    """

    def __init__(self, facts: Facts, callbacks: set[tree.Node]) -> None:
        self._facts = facts
        self._callbacks = callbacks
        self._callees: dict[tree.Node, set[tree.Node]] = {}

    @cached_property
    def values(self) -> set[tree.Node]:
        """The functions that may be called without being named."""
        facts = self._facts
        named = {without_parens(call.callee) for call, plan in facts.calls.items() if declared_callee(plan)}
        found: set[tree.Node] = {node for node in facts.functions if isinstance(node, tree.Lambda)}
        found -= self._callbacks
        found.update(b.declaration for use, b in facts.names.items() if b.kind == "function" and use not in named)
        looked_up = {node.name.text for node, plan in facts.members.items() if isinstance(plan, DynamicMember)}
        found.update(node for node, method in facts.functions.items() if method.receiver and method.name in looked_up)
        return found

    def is_only_called_by_name(self, function: tree.FunctionDecl) -> bool:
        """Whether the plan of each of its calls names it. That is not so for `main`, or for a protocol's method."""
        facts = self._facts
        binding = facts.definitions.get(function.signature.name)
        is_plain = (
            binding is not facts.main if binding else function in facts.functions and facts.functions[function].receiver
        )
        return bool(is_plain) and function not in self.values

    def implementations(self, plan: ProtocolCall) -> list[tree.FunctionDecl]:
        known = nominal_of(self._facts.types[plan.arguments[0]])
        nominals = [known] if known else {*self._facts.nominals.values()}
        methods = [n.implemented[plan.protocol][plan.method] for n in nominals if plan.protocol in n.implemented]
        return [method.declaration for method in methods if method.declaration]

    def own_nodes(self, code: tree.Node) -> Iterator[tree.Node]:
        """All within the code that runs as a part of it."""
        pending = [code]
        while pending:
            node = pending.pop()
            yield node
            if node.child_fields and (node is code or not isinstance(node, AnyFunction) or node in self._callbacks):
                pending += evaluated_parts(self._facts, node)

    def reached_from(self, nodes: Iterable[tree.Node]) -> set[tree.Node]:
        """The callees of these nodes themselves, and all that those lead to."""
        reached: set[tree.Node] = set()
        pending = [callee for node in nodes for callee in self._called_by(node)]
        while pending:
            callee = pending.pop()
            if callee not in reached:
                reached.add(callee)
                pending += self._callees_of(callee)
        return reached

    def is_counted(self, callee: tree.Node | None) -> bool:
        """Whether a call of it may be among the calls that pass the limit on depth. Without recursion none can."""
        return self._counted is None or callee in self._counted

    def may_recurse(self, code: tree.Node) -> bool:
        """Whether the code calls anything that is counted."""
        return any(self.is_counted(callee) for node in self.own_nodes(code) for callee in self._called_by(node))

    @cached_property
    def _counted(self) -> set[tree.Node] | None:
        """The callees that lead to a cycle or follow from one. None if even a chain with no cycle may be too long."""
        if len(self._facts.functions) + len(self._facts.nominals) >= MAX_CALL_DEPTH:
            return None
        return self.after_a_cycle | _after_a_cycle(_reversed(self._edges))

    @cached_property
    def after_a_cycle(self) -> set[tree.Node]:
        return _after_a_cycle(self._edges)

    @cached_property
    def _edges(self) -> _Edges:
        fields = [field for nominal in {*self._facts.nominals.values()} for field in nominal.fields.values()]
        functions = [function for function in self._facts.functions if function not in self._callbacks]
        return {callee: self._callees_of(callee) for callee in (ANY_VALUE, *functions, *fields)}

    def _callees_of(self, callee: tree.Node) -> set[tree.Node]:
        if callee is ANY_VALUE:
            return self.values
        if callee not in self._callees:
            self._callees[callee] = {found for node in self.own_nodes(callee) for found in self._called_by(node)}
        return self._callees[callee]

    def _called_by(self, node: tree.Node) -> list[tree.Node]:
        if type(node) is not tree.Call and type(node) is not tree.Update:
            return []
        facts = self._facts
        if isinstance(node, tree.Update) and node in facts.nominals and not node.spread:
            given = {field.name.text for field in node.fields}
            return [field for name, field in facts.nominals[node].fields.items() if name not in given]
        plan = facts.calls.get(node) if isinstance(node, tree.Call) else None
        if (function := declared_callee(plan)) and function.declaration:
            return [function.declaration]
        if isinstance(plan, ProtocolCall):
            return [*self.implementations(plan)]
        if isinstance(plan, LibraryCall) and plan.member.calls_back:
            return [] if plan.arguments[-1][0] in self._callbacks else [ANY_VALUE]
        return [ANY_VALUE] if isinstance(plan, FunctionCall | DynamicCall) else []


def _reversed(edges: _Edges) -> _Edges:
    backwards: _Edges = {node: set() for node in edges}
    for node, targets in edges.items():
        for target in targets:
            backwards[target].add(node)
    return backwards


def _after_a_cycle(edges: _Edges) -> set[tree.Node]:
    """What is left once every node that nothing leads to has been taken away, again and again."""
    sources = {node: len(found) for node, found in _reversed(edges).items()}
    taken = [node for node, count in sources.items() if not count]
    for node in taken:
        for target in edges[node]:
            sources[target] -= 1
            if not sources[target]:
                taken.append(target)
    return edges.keys() - taken


def declared_callee(plan: object) -> Function | None:
    return plan.function if isinstance(plan, FunctionCall | MethodCall) and plan.function.declaration else None


def parameters_of(function: AnyFunction) -> list[tree.Parameter]:
    return function.parameters if isinstance(function, tree.Lambda) else function.signature.parameters


def lambda_named(facts: Facts, binding: Binding) -> tree.Lambda | None:
    """The lambda of `let name = x => ...`."""
    declaration = binding.declaration
    if not (isinstance(declaration, tree.Let) and isinstance(declaration.pattern, tree.NamePattern)):
        return None
    value = declaration.value
    return value if isinstance(value, tree.Lambda) and not declaration.mutable and value not in facts.guards else None
