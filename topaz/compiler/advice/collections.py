"""Indexing, searching, iterating, spreading and sorting what does not allow it."""

from topaz.compiler.advice.calls import swapped_reduce
from topaz.compiler.advice.expectations import is_taken_as_wrapped
from topaz.compiler.advice.forms import opened
from topaz.compiler.advice.live_loops import minding_the_loop
from topaz.compiler.advice.near_values import one_step_away
from topaz.compiler.advice.pairs import fields_in_order
from topaz.compiler.advice.site import Advice, Site, advises, fits, kind_of, sample_of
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
        return as_slice(site, node, index)
    if kind == "string":
        if isinstance(index, tree.Unary) and index.operator == "-":
            return site.rewrite(node, "write `unwrap(elementAt($text.scalars(), $i))`", text=node.array, i=index)
        return site.rewrite(
            node, "write `$text.scalars()[$i]`, or `$text.slice($i, $i + 1)`", _CHARACTERS, text=node.array, i=index
        )
    if isinstance(index, tree.IntLiteral) and index.value < len(fields := fields_in_order(site.found)):
        return site.rewrite(
            node, f"a record has no positions: write `$value.{fields[index.value]}`", "tuples", value=node.array
        )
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


def as_slice(site: Site, node: tree.Index, bounds: tree.Range) -> Advice:
    """`xs[a..b]` leaves out `b` in Rust, and a range here includes it."""
    text = f"write `$items.slice($start, $end{' + 1' if bounds.inclusive else ''})`; `slice` leaves out its end"
    section = f"{site.kind(node.array)}.slice"
    advice = site.rewrite(
        None if bounds.step else node, text, section, items=node.array, start=bounds.low, end=bounds.high
    )
    return advice.doubted(bounds.inclusive)


def _map_read(site: Site, node: tree.Index) -> Advice:
    value = site.found.arguments[1]
    template = "$table.get($key)"
    template = template if is_taken_as_wrapped(site, node, value) else opened(site, node, template, "Option")
    with_default = f"$table.getOr($key, {sample_of(value)})"
    text = f"write `{template}`: a Map is read with `get`, which gives an Option, or `{with_default}`"
    return site.rewrite(node, text, "Map", table=node.array, key=node.index)._replace(section="Map")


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
        is_text = kind_of(site.found) == "string"
        return site.rewrite(node if is_text else None, "write `$within.contains($x)`", "string", **operands)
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
        views, is_clear = _views_of_a_map(site, node, pattern)
        text = (
            "go through `$table.{}`, `$table.{}` or `$table.{}`".format(*views)
            + ", as in `for { key, value } in $table.entries { ... }`"
        )
        advice = site.rewrite(node, text, "Iterating over a map", table=node).doubted(not is_clear)
        return minding_the_loop(site, advice, node, [node]) if views[0] != "keys" else advice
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


def _views_of_a_map(site: Site, table: tree.Node, pattern: tree.Pattern | None) -> tuple[list[str], bool]:
    """The likeliest first, and whether the loop shows which it means. Python gives keys, and JavaScript pairs."""
    binding = site.facts.definitions.get(pattern.name) if isinstance(pattern, tree.NamePattern) else None
    users = [site.parent(use) for use in site.survey.uses_of.get(binding, [])[:50]] if binding else []
    parts = ("key", "value", "first", "second")
    if isinstance(pattern, tree.RecordPattern) or any(
        getattr(getattr(user, "name", None), "text", "") in parts for user in users if isinstance(user, tree.Member)
    ):
        return ["entries", "keys", "values"], True
    looking_up = [
        user.array if isinstance(user, tree.Index) else getattr(user.callee, "receiver", user)
        for user in users
        if isinstance(user, tree.Index | tree.Call)
    ]
    return ["keys", "values", "entries"], any(site.text(holder) == site.text(table) for holder in looking_up)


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
