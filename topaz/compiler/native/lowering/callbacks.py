"""The library members that call a function of the program. Each becomes a loop or a branch where it is used."""

from collections.abc import Callable

from topaz.compiler.native import layout
from topaz.compiler.native.form import BOOL, OBJECT, RAW, WORD, Operand
from topaz.compiler.native.lowering.builder import UNIT, Builder, part
from topaz.compiler.native.lowering.conformance import has_tag
from topaz.compiler.native.lowering.iteration import Source, array_for, new_array, push, walk, walk_array
from topaz.compiler.registry import RuleTable
from topaz.compiler.syntax import tree

OVER_ELEMENTS: RuleTable[str, Callable[..., Operand]] = RuleTable()
"""Their rules take the builder, the call, a `Source` and the other arguments."""
OVER_VALUES: RuleTable[str, Callable[..., Operand]] = RuleTable()
"""Their rules take the builder, the call, the receiver and the arguments."""


def _holds(b: Builder, node: tree.Call, test: Operand, *arguments: Operand) -> Operand:
    return b.convert(b.call_closure(node, test, *arguments), BOOL)


@OVER_ELEMENTS.register("map", "Array.map")
def _map(b: Builder, node: tree.Call, items: Source, function: Operand) -> Operand:
    results = array_for(b, items)
    with walk(b, node, items) as round_:
        push(b, results, b.call_closure(node, function, round_.element))
    return results


@OVER_ELEMENTS.register("filter", "Array.filter")
def _filter(b: Builder, node: tree.Call, items: Source, test: Operand) -> Operand:
    kept = new_array(b)
    with walk(b, node, items) as round_, b.when(_holds(b, node, test, round_.element)):
        push(b, kept, round_.element)
    return kept


@OVER_ELEMENTS.register("reduce", "Array.reduce")
def _reduce(b: Builder, node: tree.Call, items: Source, initial: Operand, function: Operand) -> Operand:
    total = b.copy(b.convert(initial, WORD))
    with walk(b, node, items) as round_:
        b.assign(total, b.call_closure(node, function, total, round_.element))
    return total


@OVER_VALUES.register("Array.sortedBy")
def _sorted_by(b: Builder, node: tree.Call, array: Operand, key_of: Operand) -> Operand:
    items = new_array(b)
    b.do("$push_all", items, array)
    return b.run(OBJECT, "$sorted_by_keys", items, _map(b, node, Source("Array", items), key_of))


@OVER_VALUES.register("Array.sortBy")
def _sort_by(b: Builder, node: tree.Call, array: Operand, key_of: Operand) -> Operand:
    return b.run(OBJECT, "$take_contents", array, _sorted_by(b, node, array, key_of))


@OVER_VALUES.register("Array.retain")
def _retain(b: Builder, node: tree.Call, array: Operand, test: Operand) -> Operand:
    return b.run(OBJECT, "$take_contents", array, _filter(b, node, Source("Array", array), test))


@OVER_VALUES.register("Map.update")
def _update(b: Builder, node: tree.Call, map_: Operand, key: Operand, initial: Operand, function: Operand) -> Operand:
    key, value = b.copy(b.convert(key, WORD)), b.copy(b.convert(initial, WORD))
    entry = b.run(RAW, "$find_entry", map_, key)
    store = b.run(OBJECT, f"i32.load offset={layout.STORE}", map_)
    with b.when(entry):
        b.assign(key, b.run(WORD, "$copy_key", key))  # the function might change the original
        b.assign(value, b.call_closure(node, function, b.run(WORD, f"i64.load offset={layout.VALUE}", entry)))
    b.do("$update_entry", map_, store, entry, key, value)
    return UNIT


@OVER_VALUES.register("Map.mapValues")
def _map_values(b: Builder, node: tree.Call, map_: Operand, function: Operand) -> Operand:
    new = b.run(OBJECT, "$Map.new")
    with walk_array(b, node, b.run(OBJECT, "$Map.entries", map_)) as round_:
        entry = b.convert(round_.element, OBJECT)
        b.run(OBJECT, "$Map.insert", new, part(entry, 1), b.call_closure(node, function, part(entry, 2)))
    return new


@OVER_VALUES.register("Map.filter")
def _filter_entries(b: Builder, node: tree.Call, map_: Operand, test: Operand) -> Operand:
    new = b.run(OBJECT, "$Map.new")
    with walk_array(b, node, b.run(OBJECT, "$Map.entries", map_)) as round_:
        key, value = (part(b.convert(round_.element, OBJECT), position) for position in (1, 2))
        with b.when(_holds(b, node, test, b.run(WORD, "$copy_key", key), value)):
            b.run(OBJECT, "$Map.insert", new, key, value)
    return new


def _on_payload(tag: int, *, wraps: bool) -> Callable[..., Operand]:
    def rule(b: Builder, node: tree.Call, wrapper: Operand, function: Operand) -> Operand:
        result = b.copy(wrapper)
        with b.when(has_tag(b, wrapper, [tag])):
            mapped = b.call_closure(node, function, part(wrapper, 1))
            if not wraps:  # a callback of unknown type may give anything
                tags = (layout.NONE_TAG, tag) if tag == layout.SOME_TAG else (tag, layout.ERR_TAG)
                b.do("$give_up_if", b.run(BOOL, "i32.eqz", has_tag(b, mapped, tags)))
            b.assign(result, b.new_tuple(tag, [mapped]) if wraps else mapped)
        return result

    return rule


for _kind, _tag in (("Option", layout.SOME_TAG), ("Result", layout.OK_TAG)):
    OVER_VALUES[f"{_kind}.map"] = _on_payload(_tag, wraps=True)
    OVER_VALUES[f"{_kind}.flatMap"] = _on_payload(_tag, wraps=False)


@OVER_VALUES.register("Option.okOrElse")
def _ok_or_else(b: Builder, node: tree.Call, option: Operand, error_of: Operand) -> Operand:
    result = b.local(OBJECT)
    with b.when(has_tag(b, option, [layout.SOME_TAG])):
        b.assign(result, b.new_tuple(layout.OK_TAG, [part(option, 1)]))
    with b.otherwise():
        b.assign(result, b.new_tuple(layout.ERR_TAG, [b.call_closure(node, error_of)]))
    return result
