"""Indexing, searching, iterating, spreading and sorting what does not allow it."""

from topaz.compiler.advice.calls import swapped_reduce
from topaz.compiler.advice.near_values import one_step_away
from topaz.compiler.advice.site import Advice, Site, advises, fits, kind_of, sample_of
from topaz.compiler.checker import types
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_CHARACTERS = "String length and characters"


@advises(Topic.NOT_INDEXABLE)
def _indexed(site: Site) -> Advice | None:
    node, kind = site.node, kind_of(site.found)
    assert isinstance(node, tree.Index)
    parent, index = site.parent(node), node.index
    assignment = parent if isinstance(parent, tree.Assign) and parent.target is node else None
    if kind == "Map":
        return _map_write(site, node, assignment) if assignment else _map_read(site, node)
    if kind == "string" and assignment:
        return site.tip(
            "strings never change: edit `$text.scalars()`, an Array, and `join` it", _CHARACTERS, text=node.array
        )
    if kind == "string" and isinstance(index, tree.Range):
        text = f"write `$text.slice($start, $end{' + 1' if index.inclusive else ''})`; `slice` leaves out its end"
        whole = None if index.inclusive or index.step else node
        return site.rewrite(whole, text, "string.slice", text=node.array, start=index.low, end=index.high)
    if kind == "string":
        text = "write `$text.scalars()[$i]`, or `$text.slice($i, $i + 1)`; in a loop, call `scalars()` once, above it"
        if isinstance(index, tree.Unary):
            return site.tip("the last character is `$text.scalars().pop()`, an Option", _CHARACTERS, text=node.array)
        return site.rewrite(node, text, _CHARACTERS, text=node.array, i=index)
    if kind in ("structural", "record"):
        names = site.found.field_names if kind == "structural" else site.found.nominal.fields
        if isinstance(index, tree.StringLiteral) and index.value in names:
            return site.rewrite(node, f"a field is read as `$value.{index.value}`", "Records", value=node.array)
        return Advice(
            'a record has fixed fields, read as `value.name`; a dictionary is `map { "a": 1 }`, read with `get`', "Map"
        )
    texts = {
        "JSONValue": "write `$value.get(key)` for an object, or `$value.at(index)` for an array; both give Options",
        "Set": "a Set has no positions: test with `x in $value`, or index `$value.toArray()`",
        "Bytes": "write `$value.get(index)`, which gives an Option",
        "ByteBuffer": "write `$value.get(index)` and `$value.set(index, byte)`",
        "Match": "the whole match is `$value.text`, and the first group `$value.groups[0]`",
    }
    return site.tip(texts[kind], kind, value=node.array) if kind in texts else one_step_away(site, node.array)


def _map_read(site: Site, node: tree.Index) -> Advice:
    parent, default = site.parent(node), sample_of(site.found.arguments[1])
    is_optional = (isinstance(parent, tree.Binary) and parent.operator == "??" and parent.left is node) or (
        isinstance(parent, tree.Match)
        and isinstance(parent.arms[0].pattern, tree.ConstructorPattern)
        and parent.arms[0].pattern.name.text in ("Some", "None")
    )
    text = f"read a Map with `$table.get($key)`, which gives an Option, or `$table.getOr($key, {default})`"
    if isinstance(parent, tree.Member) and parent.name.text in ("push", "append", "add"):
        text += "; to add to a stored Array, `$table.update($key, [x], items => [...items, x])`"
    return site.rewrite(node if is_optional else None, text, "Map", table=node.array, key=node.index)


def _map_write(site: Site, node: tree.Index, assignment: tree.Assign) -> Advice:
    operands = {"table": node.array, "key": node.index, "value": assignment.value}
    if assignment.operator == "=":
        return site.rewrite(assignment, "store with `$table.insert($key, $value)`", "Map", **operands)
    start = sample_of(site.found.arguments[1])
    text = (
        f"write `$table.insert($key, $table.getOr($key, {start}) {assignment.operator[:-1]} $value)`, "
        "or use `update(key, first, old => ...)`"
    )
    is_certain = assignment.operator in ("+=", "-=") and kind_of(site.found.arguments[1]) in ("int", "float", "string")
    return site.rewrite(assignment if is_certain else None, text, "Counting and grouping", **operands)


@advises(Topic.MEMBERSHIP)
def _membership(site: Site) -> Advice | None:
    node = site.node
    assert isinstance(node, tree.Binary)
    operands = {"x": node.left, "within": node.right}
    if site.wanted.kind == "Map":
        text = "test a key with `$within.containsKey($x)`, or `$x in $within.keys`"
        return site.rewrite(
            node if fits(site.type(node.left), site.wanted.arguments[0]) else None, text, "Map", **operands
        )
    if site.wanted.kind == "string":
        return site.rewrite(
            node if site.found is types.STRING else None, "write `$within.contains($x)`", "string", **operands
        )
    return one_step_away(site, node.left)


@advises(Topic.NOT_ITERABLE, Topic.NOT_SPREADABLE)
def _iterable(site: Site) -> Advice | None:
    node, kind, parent = site.node, kind_of(site.found), site.parent(site.node)
    if isinstance(parent, tree.Call) and (advice := swapped_reduce(site, parent)):
        return advice
    if kind == "string":
        return site.rewrite(node, "its characters are `$text.scalars()`", _CHARACTERS, text=node)
    if kind == "Map":
        pattern = parent.pattern if isinstance(parent, tree.For | tree.ForClause) else None
        views = (
            ["entries", "keys", "values"] if isinstance(pattern, tree.RecordPattern) else ["keys", "values", "entries"]
        )
        text = (
            "go through `$table.{}`, `$table.{}` or `$table.{}`".format(*views)
            + ", as in `for { key, value } in $table.entries { ... }`"
        )
        is_key = isinstance(pattern, tree.NamePattern) and not _is_used_as_entry(site, pattern)
        return site.rewrite(node if is_key or views[0] == "entries" else None, text, "Iterating over a map", table=node)
    if kind == "Set":
        return site.rewrite(node, "write `$items.toArray()`", "Set", items=node)
    if kind == "range":
        return site.rewrite(node, "make an Array of it first: `[for i in $numbers => i]`", "Ranges", numbers=node)
    if kind == "int":
        return site.tip("to count, write a range: `0..<$n`", "Ranges", n=node)
    if kind == "JSONValue":
        return site.tip(
            "write `$value.asArray() ?? []`, or `$value.keys() ?? []` for an object", "JSONValue", value=node
        )
    if kind in ("structural", "record"):
        return Advice('a record has fixed fields; a dictionary is `map { "a": 1 }`, with `keys` and `entries`', "Map")
    return one_step_away(site, node)


def _is_used_as_entry(site: Site, pattern: tree.NamePattern) -> bool:
    """A loop over a map gives keys in some languages and pairs in others."""
    for use in site.survey.uses.get(pattern.name.text, [])[:50]:
        user = site.parent(use)
        if isinstance(user, tree.Index) and user.array is use:
            return True
        if isinstance(user, tree.Member) and user.name.text in ("key", "value", "first", "second"):
            return True
    return pattern.name.text in ("entry", "e", "pair", "item", "kv", "value", "v")


@advises(Topic.NOT_SORTABLE)
def _unorderable(site: Site) -> Advice | None:
    kind = kind_of(site.wanted)
    if kind in ("structural", "Array") or nominal_of(site.found):
        text = (
            "sort by one field with `sortedBy(x => x.field)`; for several, make the key a declared record, "
            "which orders field by field, or sort again for each key, least important first"
        )
        return Advice(text, "multi-key sort")
    texts = {
        "bool": "map it to a number: `sortedBy(x => if x.flag { 0 } else { 1 })`",
        "Option": "give the key a default with `??`",
        "variable": "a type parameter cannot be sorted: take a key function that gives an `int` or a `string`",
    }
    return Advice(texts[kind], "Sorting") if kind in texts else None


@advises(Topic.NOT_A_KEY)
def _unkeyable(site: Site) -> Advice | None:
    return Advice("use a value that never changes as the key, such as `items.toArray().sorted()` or a string", "Map")


@advises(Code.NOT_JSON_ENCODABLE, Code.NOT_JSON_DECODABLE)
def _without_json(site: Site) -> Advice | None:
    texts = {
        "float": "JSON here has no floats: use whole cents or a string; to read one, `JSON.parse` and `numberText()`",
        "union": "use an Option for absence, and an enum for alternatives",
        "nullable": "use an Option, which is written as `null`",
        "Set": "use an Array: `items.toArray()`",
        "Map": 'the keys must be strings: `map { for e in m.entries => "{e.key}": e.value }`',
        "Result": "take the value out first, with `match` or `?`",
    }
    return Advice(texts[kind], "JSON") if (kind := kind_of(site.wanted)) in texts else None
