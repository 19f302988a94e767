"""Whether anyone else could be looking at a record that is about to change.

Where the author comes from, a record is an object, and a change shows through every name for it. Here it is a value.
Storing a changed copy means the same only if no other variable holds that record and is used afterwards:

    let mut a = Account { cents: 1 }
    let all = [a]        // `all` may hold a record of `a`
    a.cents = 2
    print("{all}")       // and is used afterwards: an object would show 2, and a copy shows 1

So this draws a graph, with an edge wherever a value that can hold the record's type flows from one variable into
another. Two variables may share a record if one flows into the other, or a third into both.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from topaz.compiler.checker.capabilities import parts_within
from topaz.compiler.checker.facts import FunctionCall, LibraryCall, MethodCall
from topaz.compiler.checker.symbols import Binding, nominal_of
from topaz.compiler.checker.types import Function, Type
from topaz.compiler.lints.copies import unwrapped
from topaz.compiler.lints.shapes import field_steps, path_from, root_binding, root_of
from topaz.compiler.lints.timing import first_after, function_around, horizon, later_uses
from topaz.compiler.lints.walk import Walk
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children, pattern_names

_Holder = Binding | Function
"""A function stands for what it returns."""

# Past this many, the answer is that one of them may be looking. That keeps the work linear.
_MOST_HOLDERS = 200


class _Edge(NamedTuple):
    other: _Holder
    value: tree.Expr
    passed: Type | None
    """The type of the value, if it is passed on as it is, with no new collection built on the way."""


class _Graph:
    def __init__(self, walk: Walk, record: Type) -> None:
        self.walk, self.record = walk, record
        self.sources: dict[_Holder, list[_Edge]] = {}
        self.receivers: dict[_Holder, list[_Edge]] = {}
        self.method_calls: dict[Function, list[tree.Node]] = {}
        self.seen_by_callers: dict[tuple[tree.Node, Binding, Binding], bool] = {}
        self._holds: dict[Type, bool] = {}
        self._stores: list[tuple[Binding | None, tree.Expr]] = []
        for node in walk.all_nodes():
            for holder, value in self._flows(node):
                self._connect(holder, value)
        # What is stored into a collection is also in every variable that the collection itself came from.
        for collection, value in self._stores:
            for holder in _reached([collection], self.sources, _shares_storage) if collection else ():
                self._connect(holder, value, is_stored=True)

    def _connect(self, holder: _Holder | None, value: tree.Expr, is_stored: bool = False) -> None:
        if holder is None or (isinstance(holder, Binding) and not self.holds(holder.type)):
            return
        is_passed = isinstance(root_of(value), tree.Name) and not is_stored
        passed = self.walk.type(value) if is_passed else None
        for source in self._holders_in(value):
            self.sources.setdefault(holder, []).append(_Edge(source, value, passed))
            self.receivers.setdefault(source, []).append(_Edge(holder, value, passed))

    def holds(self, type_: Type) -> bool:
        if type_ not in self._holds:
            self._holds[type_] = False  # for a record with a function that gives that record
            self._holds[type_] = any(
                part is self.record
                or part.is_unknown
                or part.is_rigid
                or (part.kind == "function" and self.holds(part.arguments[-1]))
                for part in parts_within(type_)
            )
        return self._holds[type_]

    def holds_in_several_places(self, type_: Type) -> bool:
        for part in parts_within(type_):
            record = nominal_of(part, "record")
            fields = record.parts(part) if record else part.arguments if part.kind == "structural" else ()
            if sum(map(self.holds, fields)) > 1:
                return True
        return False

    def _flows(self, node: tree.Node) -> Iterator[tuple[_Holder | None, tree.Expr]]:
        walk, defined = self.walk, self.walk.facts.definitions.get
        if isinstance(node, tree.Let):
            yield from ((defined(name), node.value) for name in pattern_names(node.pattern))
        elif isinstance(node, tree.For | tree.ForClause):
            yield from ((defined(name), node.iterable) for name in pattern_names(node.pattern))
        elif isinstance(node, tree.Match):
            yield from ((defined(name), node.scrutinee) for arm in node.arms for name in pattern_names(arm.pattern))
        elif isinstance(node, tree.Assign):
            if isinstance(field_steps(node.target)[0], tree.Index):
                self._stores.append((root_binding(walk, node.target), node.value))
            else:
                yield root_binding(walk, node.target), node.value
        elif isinstance(node, tree.FunctionDecl):
            yield walk.facts.functions.get(node), node.body
        elif isinstance(node, tree.Return) and node.value:
            function = function_around(walk, node)
            yield walk.facts.functions.get(function) if isinstance(function, tree.FunctionDecl) else None, node.value
        elif isinstance(node, tree.Call):
            yield from self._flows_of_call(node)

    def _flows_of_call(self, node: tree.Call) -> Iterator[tuple[_Holder | None, tree.Expr]]:
        plan, defined = self.walk.facts.calls.get(node), self.walk.facts.definitions.get
        if isinstance(plan, LibraryCall):
            given = [*filter(None, [plan.receiver]), *(value for value, _ in plan.arguments)]
            for callback in given:
                if isinstance(callback, tree.Lambda):
                    others = [value for value in given if value is not callback]
                    yield from (
                        (defined(parameter.name), value) for parameter in callback.parameters for value in others
                    )
            if plan.receiver and plan.member.mutates:
                self._stores += [(root_binding(self.walk, plan.receiver), value) for value in given[1:]]
        elif isinstance(plan, FunctionCall | MethodCall) and plan.function.declaration:
            if unwrapped(self.walk, node) is not node:
                return  # all its calls would seem related through its parameter
            parameters = plan.function.declaration.signature.parameters
            if isinstance(plan, MethodCall) and plan.function.receiver:
                self.method_calls.setdefault(plan.function, []).append(node)
                yield defined(parameters[0].name), plan.receiver
                parameters = parameters[1:]
            yield from ((defined(parameters[max(slot, -1)].name), value) for value, slot in plan.arguments)

    def _holders_in(self, value: tree.Expr) -> Iterator[_Holder]:
        """Those whose records the value may hold."""
        walk = self.walk
        pending: list[tree.Node] = [value]
        while pending:
            node = pending.pop()
            plan = walk.facts.calls.get(node) if isinstance(node, tree.Call) else None
            if isinstance(node, tree.Lambda):
                pending.append(node.body)
            elif isinstance(node, tree.Statement) or (isinstance(node, tree.Expr) and not self.holds(walk.type(node))):
                continue
            elif isinstance(node, tree.Name):
                yield from filter(None, [walk.facts.names.get(node)])
            elif isinstance(plan, FunctionCall | MethodCall) and plan.function.module is walk.module:
                yield plan.function
                # A generic function passes on what it is given, and its body may be that of a helper still to be added.
                pending += [given for given, _ in plan.arguments] if plan.function.variables else []
            elif isinstance(node, tree.Update) and walk.type(node) is self.record:
                pending += node.fields  # it is a new record, whatever it was copied from
            else:
                pending += children(node)

    def relatives(self, binding: Binding, follows: Callable[[_Edge], bool]) -> set[_Holder] | None:
        """Its sources, and all that they flow into. None if they are too many."""
        above = _reached([binding], self.sources, follows)
        # Each call of a function may make a new record, so two results of one function are not related.
        starts: list[_Holder] = [holder for holder in above if isinstance(holder, Binding)]
        found = _reached(starts, self.receivers, follows)
        return found if max(len(above), len(found)) <= _MOST_HOLDERS else None


def _shares_storage(edge: _Edge) -> bool:
    return edge.passed is not None and any(part.kind in ("Array", "Map") for part in parts_within(edge.passed))


def _reached(
    starts: list[_Holder], edges: dict[_Holder, list[_Edge]], follows: Callable[[_Edge], bool]
) -> set[_Holder]:
    queue, found = list(starts), set(starts)
    for holder in queue:
        for edge in edges.get(holder, ()):
            if edge.other not in found and len(found) <= _MOST_HOLDERS and follows(edge):
                found.add(edge.other)
                queue.append(edge.other)
    return found


def _graphs(walk: Walk) -> dict[Type, _Graph]:
    return {}


def may_be_watched(walk: Walk, node: tree.Assign, root: Binding) -> bool:
    """Whether the record whose field is assigned may also be in a variable other than `root` that is used later."""
    holder, steps = field_steps(node.target)
    record, graphs = walk.type(steps[-1].receiver), walk.state(_graphs)
    if record not in graphs:
        graphs[record] = _Graph(walk, record)
    graph = graphs[record]
    sources = graph.sources.get(root, [])
    if sources and graph.holds_in_several_places(root.type):
        return True  # as when `world.player` is also in `world.everyone`
    if isinstance(holder, tree.Name) and not sources and not _is_handed_on_before(graph, root, node):
        return False
    related = graph.relatives(root, lambda edge: True)
    if related is None:
        return True
    if isinstance(holder, tree.Index):
        # The changed copy goes into the array, so whoever has that same array sees it.
        array = walk.type(holder.array)
        related -= graph.relatives(root, lambda edge: _passes_on(edge, array)) or set()
    related -= {_emptied_holder(walk, root)} if not _is_handed_on_before(graph, root, node) else set()
    others = [other for other in related if isinstance(other, Binding) and other is not root]
    return any(
        _is_used_after(walk, other, node, root) or _is_seen_by_a_caller(graph, other, node, root) for other in others
    )


def _emptied_holder(walk: Walk, root: Binding) -> Binding | None:
    """After `let mut job = queue.pop()`, the queue no longer holds the record."""
    let = root.declaration
    plan = walk.library_call(unwrapped(walk, let.value)) if isinstance(let, tree.Let) else None
    is_taken_out = plan and plan.member.name in ("pop", "removeAt", "remove")
    return root_binding(walk, plan.receiver) if plan and plan.receiver and is_taken_out else None


def _is_handed_on_before(graph: _Graph, root: Binding, node: tree.Assign) -> bool:
    walk, values = graph.walk, [edge.value for edge in graph.receivers.get(root, ())[:_MOST_HOLDERS]]
    if later_uses(walk, root).is_captured or len(values) == _MOST_HOLDERS:
        return bool(values)
    return any(value.lo < node.lo or horizon(walk, value, root) <= node.lo for value in values)


def _passes_on(edge: _Edge, array: Type) -> bool:
    if edge.passed is None or not isinstance(edge.other, Binding):
        return False
    return array in parts_within(edge.passed) and array in parts_within(edge.other.type)


def _is_seen_by_a_caller(graph: _Graph, other: Binding, node: tree.Assign, changed: Binding) -> bool:
    function = function_around(graph.walk, node)
    if function is None:
        return False
    key = (function, other, changed)
    if key not in graph.seen_by_callers:
        graph.seen_by_callers[key] = any(
            _is_used_after(graph.walk, other, call, changed) for call in _calls(graph, function)
        )
    return graph.seen_by_callers[key]


def _calls(graph: _Graph, start: tree.Node) -> Iterator[tree.Node]:
    """Each place that may run the function, directly or not. A lambda is taken to run where it is written."""
    walk, functions, seen = graph.walk, [start], {start}
    for function in functions:
        places: list[tree.Node] = [function]
        if isinstance(function, tree.FunctionDecl) and function in walk.facts.functions:
            binding = walk.facts.definitions.get(function.signature.name)
            places = [walk.parents[use] for use in walk.uses.get(binding, ())] if binding else []
            places += graph.method_calls.get(walk.facts.functions[function], ())
        for place in places:
            yield place
            caller = function_around(walk, place)
            if caller and caller not in seen:
                seen.add(caller)
                functions.append(caller)


def _is_used_after(walk: Walk, other: Binding, event: tree.Node, changed: Binding) -> bool:
    if other.module is not walk.module:
        return True
    if function_around(walk, other.name) is not function_around(walk, event) or other.name.lo > event.lo:
        return False
    user = walk.parents.get(event)
    if (isinstance(user, tree.Assign) and walk.facts.names.get(user.target) is other) or user is other.declaration:
        return False  # `state = step(state)` replaces it
    following = first_after(walk.uses.get(other, []), event)
    if following and _stores_back(walk, following, event, changed):
        return False
    return later_uses(walk, other).may_follow(event)


def _stores_back(walk: Walk, use: tree.Name, event: tree.Node, changed: Binding) -> bool:
    """Whether the use is `xs[i] = changed` or `m.insert(key, changed)`, and is sure to follow the event."""
    path, store = path_from(walk, use)
    plan = walk.library_call(store)
    if isinstance(store, tree.Assign) and store.target is path:
        stored = store.value
    elif store and plan and plan.member.qualified_name == "Map.insert" and plan.arguments:
        stored = plan.arguments[-1][0]
    else:
        return False
    block = walk.parents.get(store)
    block = walk.parents.get(block) if isinstance(block, tree.ExprStatement) else block
    is_on_the_way = block is None or block.lo <= event.lo < block.hi
    jumps = walk.state(_jumps)
    jumps_between = bisect_left(jumps, event.hi) < bisect_left(jumps, store.lo)
    return walk.facts.names.get(stored) is changed and is_on_the_way and not jumps_between


def _jumps(walk: Walk) -> list[int]:
    kinds = tree.Return | tree.Break | tree.Continue | tree.Propagate
    return sorted(node.lo for node in walk.all_nodes() if isinstance(node, kinds))
