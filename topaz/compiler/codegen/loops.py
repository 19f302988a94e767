"""Loops, comprehensions, and the jumps out of them."""

import ast
from collections.abc import Callable

from topaz.compiler.codegen import py, variables
from topaz.compiler.codegen.bodies import DISCARD, RETURN, Loop, Sink
from topaz.compiler.codegen.data import range_value
from topaz.compiler.codegen.emitter import Emitter, delivers, gives, runs
from topaz.compiler.codegen.kinds import is_own_key
from topaz.compiler.codegen.patterns import destructure
from topaz.compiler.codegen.stand_ins import listed_collection, makes_a_new_array, member_named_by
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import pattern_names, without_parens
from topaz.runtime.faults import cannot_leave

_JUMP = "jump"
"""Python has no labels. A jump to an outer loop leaves its number here, and each loop on the way passes it on."""

_GIVE_A_NEW_ARRAY_OR_NONE = ("JSONValue.asArray", "JSONValue.keys", "JSONValue.values")

Items = tuple[py.Expr, tree.Expr | None]
"""A Python iterable, with its node if it is an array that has to be copied if the loop may change it."""


def repeat(
    g: Emitter, node: tree.Node, sink: Sink, inside: Callable[[], None], make: Callable[[py.Block], ast.stmt]
) -> None:
    """Emits a Python loop: `make` builds it around what `inside` has emitted."""
    loops = g.body.loops
    loop = Loop(node, sink, len(g.body.cleanups))
    loops.append(loop)
    g.body.deepest_loop = max(g.body.deepest_loop, len(loops))
    with g.nested() as body:
        g.tick()
        inside()
        # Python takes signals where it jumps back, so this is the site at which a run that is stopped is found.
        g.emit(py.node(ast.Continue, site=g.site(node)))
    loops.pop()
    if loop.passing:
        g.emit(py.assign(_JUMP, py.constant(0)))
    g.emit(make(body))
    onward = {number: jump for number, jump in loop.passing.items() if jump[0] is not loops[-1]}
    for number, (_, kind) in loop.passing.items():
        if number not in onward:
            arrived = py.compare(py.name(_JUMP), "==", number)
            g.emit(py.when(arrived, [py.assign(_JUMP, py.constant(0)), py.node(kind)]))
    if onward:
        loops[-1].passing.update(onward)
        g.emit(py.when(py.name(_JUMP), [py.node(ast.Break)]))


@runs(tree.Break, tree.Continue)
def _jump(g: Emitter, node: tree.Break | tree.Continue) -> None:
    g.effects += 1
    operand = node.value if isinstance(node, tree.Break) else None
    value = g.value(operand) if operand else py.constant(None)
    if node in g.facts.escapes:
        g.deliver(value, DISCARD)
        word = "break" if isinstance(node, tree.Break) else "continue"
        g.emit(py.evaluate(g.fail(node, *cannot_leave(word).args)))
        return
    loops = g.body.loops
    position = next(at for at in reversed(range(len(loops))) if loops[at].node is g.facts.jumps[node])
    loop, kind = loops[position], ast.Break if isinstance(node, tree.Break) else ast.Continue
    if kind is ast.Break:
        g.deliver(value, loop.sink)
    g.clean_up(loop.cleanups)
    if loop is not loops[-1]:
        number = 2 * position + (1 if kind is ast.Break else 2)
        loops[-1].passing[number] = (loop, kind)
        g.emit(py.assign(_JUMP, py.constant(number)))
    g.emit(py.node(kind if loop is loops[-1] else ast.Break, site=g.site(node)))


@runs(tree.Return)
def _return(g: Emitter, node: tree.Return) -> None:
    g.effects += 1
    sink = DISCARD if node in g.facts.escapes else RETURN
    if node.value:
        g.into(node.value, sink)
    else:
        g.deliver(py.constant(None), sink)
    if sink is DISCARD:
        g.emit(py.evaluate(g.fail(node, *cannot_leave("return").args)))


@runs(tree.While)
def _while(g: Emitter, node: tree.While) -> None:
    g.effects += 1  # it may never end

    def inside() -> None:
        if not (isinstance(node.condition, tree.BoolLiteral) and node.condition.value):
            g.emit(py.when(py.negation(g.value(node.condition)), [py.node(ast.Break)]))
        g.into(node.body, DISCARD)

    # Not `while condition`: Python 3.11 would not count its rounds towards specialising the function's code.
    repeat(g, node, DISCARD, inside, py.endless_loop)


@gives(tree.Loop)
def _loop(g: Emitter, node: tree.Loop) -> py.Expr:
    g.effects += 1
    result = g.temporary()
    g.emit(py.assign(result, py.constant(None)))
    repeat(g, node, result, lambda: g.into(node.body, DISCARD), py.endless_loop)
    return py.name(result)


def _range_items(g: Emitter, node: tree.Range) -> py.Expr:
    least, most = g.ranges.of(node.step) if node.step else (1, 1)
    if least <= 0 <= most:
        return py.method(range_value(g, node), "items")
    low, high, *step = g.values([node.low, node.high, *([node.step] if node.step else [])])
    if node.inclusive:
        high = py.arithmetic(high, "+" if least > 0 else "-", py.constant(1))
    return py.call("range", low, high, *step)


def items_of(g: Emitter, node: tree.Expr, value: py.Expr | None = None) -> Items:
    bare, found = without_parens(node), g.type_of(node)
    if isinstance(bare, tree.Range) and value is None:
        return _range_items(g, bare), None
    value = value or g.value(node)
    if found.kind == "Array":
        return value, None if _is_new(g, bare) else node
    if found.kind == "range":
        return py.method(value, "items"), None
    if found.kind == "Set" and is_own_key(found.arguments[0]):
        return py.copy_of(value), None
    return g.helper("snapshot", node, value), None


def _is_new(g: Emitter, array: tree.Expr) -> bool:
    if isinstance(array, tree.Binary) and array.operator == "??":
        return member_named_by(g.facts, array.left) in _GIVE_A_NEW_ARRAY_OR_NONE and _is_new(g, array.right)
    return makes_a_new_array(g.facts, array)


def each(g: Emitter, node: tree.Node, variable: str, items: Items, inside: Callable[[], None]) -> None:
    """`node` is the loop, or the call that is written out as one."""
    changes, is_repeated = g.array_changes, g.is_repeated()

    def make(body: py.Block) -> ast.stmt:
        iterable, array = items
        if array is None or g.array_changes == changes:
            return py.for_loop(variable, iterable, body)
        # Beside one long walk a copy costs little, but not beside each of many short ones.
        may_ask = is_repeated and not g.body.takes_turns and not isinstance(node, tree.ForClause)
        is_spared = may_ask and g.snapshots.is_left_alone(array, node)
        return py.for_loop(variable, iterable if is_spared else py.copy_of(iterable), body)

    repeat(g, node, DISCARD, inside, make)


def _each_match(g: Emitter, clause: tree.For | tree.ForClause, inside: Callable[[], None]) -> None:
    pattern = clause.pattern
    is_unchanged = isinstance(clause, tree.For) and not g.body.takes_turns and g.snapshots.can_be_spared(clause)
    items = (_live_items(g, clause.iterable), None) if is_unchanged else items_of(g, clause.iterable)
    is_a_name = isinstance(pattern, tree.NamePattern) and pattern.name.text not in g.variant_names
    binding = g.facts.definitions[pattern.name] if is_a_name and isinstance(pattern, tree.NamePattern) else None
    if binding and g.wrappers.holds_the_inside(binding):
        insides = g.wrappers.unwrap_each(items[0]) if binding.type.kind == "JSONValue" else None
        items, binding = ((insides, None), binding) if insides else (items, None)
    variable = variables.target(g, binding) if binding else g.temporary()

    def with_pattern() -> None:
        if binding is None:
            destructure(g, pattern, py.name(variable))
        inside()

    each(g, clause, variable, items, with_pattern)


def _live_items(g: Emitter, node: tree.Expr) -> py.Expr:
    """A Python iterable that reads the collection as the loop goes."""
    keyed = listed_collection(g.facts, node) or node
    collection, found = g.value(keyed), g.type_of(keyed)
    part = {"Map.values": "values", "Map.entries": "entries"}.get(member_named_by(g.facts, node), "keys")
    if found.kind == "Array" or (part == "keys" and is_own_key(found.arguments[0])):
        return collection
    return py.method(collection, "values") if part == "values" else py.call("Listing", collection, py.constant(part))


def append(g: Emitter, items: str, value: py.Expr) -> None:
    g.emit(py.evaluate(py.method(py.name(items), "append", value)))


def new_list(g: Emitter) -> str:
    items = g.temporary()
    g.emit(py.assign(items, py.list_of()))
    return items


@delivers(tree.For)
def _for(g: Emitter, node: tree.For, sink: Sink) -> None:
    if sink is DISCARD:
        _each_match(g, node, lambda: g.into(node.body, DISCARD))
        return
    results = new_list(g)
    _each_match(g, node, lambda: append(g, results, g.value(node.body)))
    g.deliver(py.name(results), sink)


def _is_the_same_each_round(g: Emitter, value: tree.Expr, clause: tree.ForClause) -> bool:
    """And cannot fault, so that it may be evaluated once even for no rounds."""
    if isinstance(value, tree.Name) and value not in g.facts.faults:
        binding = g.facts.names.get(value)
        is_local = binding and binding not in g.usage.globals and binding.kind != "function"
        return binding is None or bool(is_local and binding.name not in pattern_names(clause.pattern))
    return isinstance(value.operand if isinstance(value, tree.Unary) else value, tree.Literal)


def _as_repetition(g: Emitter, node: tree.Comprehension) -> py.Expr | None:
    """`[for _ in 0..<n => 0]` is the language's way to make an array of a given length."""
    clause, value = node.clauses[0], without_parens(node.value)
    assert isinstance(clause, tree.ForClause)
    if (
        node.kind != "Array"
        or len(node.clauses) > 1
        or g.body.takes_turns
        or g.type_of(clause.iterable).kind != "range"
    ):
        return None
    if not isinstance(clause.pattern, tree.WildcardPattern | tree.NamePattern) or g.type_of(node.value).loose:
        return None
    if not g.facts.guards.keys().isdisjoint((node.value, value)) or not _is_the_same_each_round(g, value, clause):
        return None
    count = g.keep(g.helper("len", node, items_of(g, clause.iterable)[0]))
    return py.arithmetic(py.list_of([g.value(node.value)]), "*", count, g.site(node))


@gives(tree.Comprehension)
def _comprehension(g: Emitter, node: tree.Comprehension) -> py.Expr:
    if repetition := _as_repetition(g, node):
        return repetition
    add, finish = _collector(g, node)

    def from_clause(position: int) -> None:
        while position < len(node.clauses) and isinstance(condition := node.clauses[position], tree.Expr):
            g.emit(py.when(py.negation(g.value(condition)), [py.node(ast.Continue)]))
            position += 1
        if position < len(node.clauses):
            clause = node.clauses[position]
            assert isinstance(clause, tree.ForClause)
            _each_match(g, clause, lambda: from_clause(position + 1))
        else:
            add()

    from_clause(0)
    return finish


def _collector(g: Emitter, node: tree.Comprehension) -> tuple[Callable[[], None], py.Expr]:
    """What emits the adding of one element or entry, and the value once all are added.

    A key that cannot be frozen, or that comes twice, is a fault only once all have been evaluated.
    """
    key, results = node.key, g.temporary()
    whole = py.name(results)
    if node.kind == "Array" or not is_own_key(g.type_of(key or node.value)):
        g.emit(py.assign(results, py.list_of()))

        def add_parts() -> None:
            for part in filter(None, (key, node.value)):
                append(g, results, g.value(part))

        return add_parts, whole if node.kind == "Array" else g.helper(f"new_{node.kind.lower()}", node, whole)
    if key is None:
        g.emit(py.assign(results, py.call("OrderedSet")))
        return lambda: g.emit(py.assign_item(whole, g.value(node.value), py.constant(None))), whole
    g.emit(py.assign(results, py.empty_dict()))
    repeated = new_list(g)

    def add_entry() -> None:
        written, value = g.pin(*g.values((key, node.value)))
        noting = py.evaluate(py.method(py.name(repeated), "append", written))
        g.out += [py.when(py.compare(written, "in", whole), [noting]), py.assign_item(whole, written, value)]

    return add_entry, py.choice(py.name(repeated), g.helper("comes_twice", node, py.item(py.name(repeated), 0)), whole)
