"""Changes one key of a YAML mapping by splicing the text, so that every other byte stays where it was.

The parser says where each value begins and ends. A new value is written only over the part that differs: to make
`tags: [C++, "1.10"]  # mine` hold a third tag, `, new` goes in before the `]`, and nothing is written again.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import yaml

from topaz.text import Json, compact_json
from topaz.workspace.formats.yaml_reading import Node, key_name, plain_value, says

_LINE_END = re.compile(r"\r\n|\r|\n|\Z")
_COLON = re.compile(r"\s*:")
_COMMA = re.compile(r"\s*,[ \t]*")
_FIRST_LINE_COMMENT = re.compile(r"[^\r\n#\"']*?([ \t]+#[^\r\n]*)")
_NEEDS_ESCAPES = re.compile("[\r\n\x85\u2028\u2029]")
_NUMBER_TO_SOME_READERS = re.compile(r"[-+]?[0-9][0-9_]*(\.[0-9_]*)?([eE][-+]?[0-9]+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d)?)?", re.ASCII)
_ONE_LINE_GAP = re.compile(r"[ \t]*,[ \t]*")

REMOVE: Any = object()
"""As a key's new value: take the key out."""

Trail = tuple[int, ...]
"""The way down to a node, as a place among `children` for each level."""


class _Dumper(yaml.SafeDumper):
    """Quotes what either YAML 1.1 (the base class) or 1.2 would read as something else."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, data: str) -> yaml.ScalarNode:
        is_disguised = plain_value(data) != data or _NUMBER_TO_SOME_READERS.fullmatch(data)
        style = '"' if is_disguised or data.startswith("[[") or _NEEDS_ESCAPES.search(data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.text)


def differences(mapping: Node, key: str, value: Any, trail: Trail = ()) -> Iterator[tuple[Trail, str, Any]]:
    """The innermost keys that must change for `key` to have `value`, each with the way to its mapping.

    Carried out in this order, none moves the mapping of a later one.
    """
    if (found := mapping.pair(key)) is None:
        yield trail, key, value
        return
    old = found[1]
    if says(old.value, old.text, value):
        return
    below = (*trail, next(place for place, child in enumerate(mapping.children) if child is old))
    if _is_written_mapping(old) and isinstance(value, dict) and value.keys() & old.value.keys():
        for inner in value:
            yield from differences(old, inner, value[inner], below)
        yield from ((below, inner, REMOVE) for inner in old.value if inner not in value)
    elif changed := _records_changed_in_place(old, value):
        for place in changed:
            for inner, inner_value in value[place].items():
                yield from differences(old.children[place], inner, inner_value, (*below, place))
    else:
        yield trail, key, value


def splice(source: str, root: Node | None, trail: Trail, key: str, value: Any, newline: str) -> str:
    """`root` is `source` parsed."""
    assert root, "`differences` found the key in it"
    mapping = root
    for place in trail:
        mapping = mapping.children[place]
    if found := mapping.pair(key):
        if value is REMOVE:
            return _without(source, mapping, *found)
        return _replaced(source, mapping, *found, value, newline)
    if value is REMOVE:
        return source
    return add_keys(source, mapping, {key: value}, newline, is_nested=bool(trail))


def add_keys(source: str, mapping: Node | None, keys: Json, newline: str, *, is_nested: bool = False) -> str:
    """They go last."""
    if mapping is None:
        return source + _block(keys, "", newline)
    if mapping.is_flow:
        place = mapping.children[-1].end if mapping.children else mapping.end - 1
        return source[:place] + (", " if mapping.children else "") + _flow(keys)[1:-1] + source[place:]
    place = _line_end(source, _content_end(source, mapping)).end() if is_nested else len(source)
    return source[:place] + _block(keys, _column(source, mapping.children[0]), newline) + source[place:]


def lines_by_key(source: str, root: Node | None) -> list[tuple[str | None, str]]:
    """A block mapping cut into each key's lines, and the comments and blank lines between them, which have no key."""
    pieces: list[tuple[str | None, str]] = []
    done = 0
    for name, value in root.pairs() if root else ():
        start = _line_start(source, name.start)
        pieces += [(None, line) for line in source[done:start].splitlines(keepends=True)]
        done = _line_end(source, max(_content_end(source, value), name.end)).end()
        pieces.append((key_name(name), source[start:done]))
    return pieces + [(None, line) for line in source[done:].splitlines(keepends=True)]


def _is_written_mapping(node: Node) -> bool:
    """Its keys all stand in it: it is no alias, and takes none from elsewhere with `<<`."""
    return isinstance(node.value, dict) and [key_name(name) for name, _ in node.pairs()] == list(node.value) != []


def _records_changed_in_place(old: Node, value: Any) -> list[int]:
    """The places in a list of mappings that keep their keys but not their values. Empty for any other change."""
    if not (isinstance(old.value, list) and isinstance(value, list) and len(old.children) == len(value)):
        return []
    changed = [place for place, item in enumerate(old.children) if not says(item.value, item.text, value[place])]
    for place in changed:
        item, new = old.children[place], value[place]
        if not (_is_written_mapping(item) and isinstance(new, dict) and new.keys() == item.value.keys()):
            return []
        if new in old.value:  # it has moved
            return []
    return changed


def _replaced(source: str, mapping: Node, name: Node, old: Node, value: Any, newline: str) -> str:
    colon = _COLON.match(source, name.end)
    after_colon = colon.end() if colon else name.end
    end = max(_content_end(source, old), after_colon)
    is_collection = isinstance(value, list | dict) and bool(value)
    if is_collection and isinstance(value, list) and isinstance(old.value, list) and old.children:
        if old.is_flow:
            return _edit_flow_items(source, old, value, newline)
        if _is_plain_block_list(source, old):
            return _edit_block_items(source, old, value, newline)
    is_inline = old.start < old.end and _line_end(source, after_colon).start() >= end
    if mapping.is_flow or old.is_flow or (is_inline and not is_collection):
        written = _flow(value) if mapping.is_flow or is_collection else _scalar_like(old, value)
        if is_inline:
            return source[: old.start] + written + source[end:]
        return f"{source[:after_colon]} {written}{source[end:]}"
    # The remark that followed the key stays beside it.
    line_end = _line_end(source, end).start()
    remark = _FIRST_LINE_COMMENT.match(source, after_colon)
    beside = source[end:line_end] if is_inline else remark[1] if remark else ""
    if not is_collection:
        return f"{source[:after_colon]} {_scalar(value)}{beside}{source[line_end:]}"
    indent = _column(source, name) + ("  " if isinstance(value, dict) else "")
    lines = _block(value, indent, newline).removesuffix(newline)
    return source[:after_colon] + beside + newline + lines + source[line_end:]


def _without(source: str, mapping: Node, name: Node, old: Node) -> str:
    end = max(_content_end(source, old), name.end)
    if mapping.is_flow:
        if comma := _COMMA.match(source, end):
            return source[: name.start] + source[comma.end() :]
        return source[: name.start].rstrip(" ").removesuffix(",") + source[end:]
    return source[: _line_start(source, name.start)] + source[_line_end(source, end).end() :]


def _is_plain_block_list(source: str, node: Node) -> bool:
    """Each item begins on the line of its dash."""
    return all(source[_line_start(source, item.start) : item.start].strip() == "-" for item in node.children)


def _kept_places(items: Sequence[Node], values: list[Any]) -> list[int | None]:
    """For each value, the place of an old item that says it. No item is used twice."""
    # Texts are looked up, so that a long list of them takes no longer than its length.
    spare: dict[str | None, dict[int, Node]] = {}
    for number, item in enumerate(items):
        spare.setdefault(item.value if isinstance(item.value, str) else None, {})[number] = item
    places = []
    for value in values:
        alike = spare.get(value if isinstance(value, str) else None, {})
        place = next((place for place, item in alike.items() if says(item.value, item.text, value)), None)
        if place is not None:
            del alike[place]
        places.append(place)
    return places


def _edit_block_items(source: str, old: Node, values: list[Any], newline: str) -> str:
    """An item that stays keeps its own lines, with their quotes and remarks."""
    start = position = _line_start(source, old.children[0].start)
    indent = _indent(source, start)
    above, own = [], []
    for item in old.children:
        begin, end = _line_start(source, item.start), _line_end(source, _content_end(source, item)).end()
        above.append(source[position:begin])
        own.append(source[begin:end])
        position = end
    places = _kept_places(old.children, values)
    orphaned_remarks = [
        above[place] for place in sorted(set(range(len(above))).difference(places)) if above[place].strip()
    ]
    items = [
        _block([value], indent, newline) if place is None else above[place] + own[place]
        for place, value in zip(places, values, strict=True)
    ]
    return source[:start] + "".join(orphaned_remarks + items) + source[position:]


def _edit_flow_items(source: str, old: Node, values: list[Any], newline: str) -> str:
    """An item that stays keeps its text, and the comma and remark that follow it."""
    items = old.children
    gaps = [source[item.end : following.start] for item, following in pairwise(items)]
    usual = gaps[-1] if gaps else ", "
    if not _ONE_LINE_GAP.fullmatch(usual):
        usual = "," + newline + _column(source, items[-1])
    tail = source[items[-1].end : old.end]
    places = _kept_places(items, values)
    parts = []
    for place, value in zip(places, values, strict=True):
        parts.append(_flow(value) if place is None else source[items[place].start : items[place].end])
        parts.append(gaps[place] if place is not None and place < len(gaps) else usual)
    # What is now the last item needs no comma, but may have had a remark after it.
    last_gap = parts.pop()
    if "#" in last_gap:
        tail = last_gap.rstrip(" ") + _column(source, items[0]) + tail.lstrip(", \t\r\n")
    return source[: items[0].start] + "".join(parts) + tail + source[old.end :]


def _content_end(source: str, node: Node) -> int:
    """A block scalar's span takes in the blank lines after it."""
    return node.start + len(source[node.start : node.end].rstrip(" \t\r\n"))


def _line_start(source: str, position: int) -> int:
    return max(source.rfind("\n", 0, position), source.rfind("\r", 0, position)) + 1


def _line_end(source: str, position: int) -> re.Match[str]:
    found = _LINE_END.search(source, position)
    assert found, "the pattern matches the end of the text"
    return found


def _indent(source: str, position: int) -> str:
    line = source[_line_start(source, position) : _line_end(source, position).start()]
    return line[: len(line) - len(line.lstrip(" "))]


def _column(source: str, node: Node) -> str:
    """The spaces that put a new line's text under this node."""
    return " " * (node.start - _line_start(source, node.start))


def _dump(value: Any, *, flow: bool) -> str:
    return yaml.dump(
        value, Dumper=_Dumper, default_flow_style=flow, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )


def _block(value: Any, indent: str, newline: str) -> str:
    return "".join(indent + line + newline for line in _dump(value, flow=False).split("\n")[:-1])


def _scalar(value: Any) -> str:
    return _dump([value], flow=False)[2:-1]


def _scalar_like(old: Node, value: Any) -> str:
    """Text keeps the quotes that it had, and a date that had none gets none."""
    if isinstance(value, str) and value.isprintable():
        if old.style == "'":
            return "'" + value.replace("'", "''") + "'"
        if old.style == '"':
            return compact_json(value)
        if old.style == "" and _DATE.fullmatch(value) and _DATE.match(old.text or ""):
            return value
    return _scalar(value)


def _flow(value: Any) -> str:
    return _dump([value], flow=True)[1:-2]
