"""Sets or removes one top-level key by splicing the text, so that every other byte stays where it was."""

import re
import sys
from typing import Any

import yaml

from topaz.workspace.formats.yaml_reading import Node, key_name, plain_value

_LINE_END = re.compile(r"\r\n|\r|\n|\Z")
_COLON = re.compile(r"\s*:")
_COMMA = re.compile(r"\s*,[ \t]*")
_FIRST_LINE_COMMENT = re.compile(r"[^\r\n#\"']*?([ \t]+#[^\r\n]*)")
_NEEDS_ESCAPES = re.compile("[\r\n\x85\u2028\u2029]")
_NUMBER_TO_SOME_READERS = re.compile(r"[-+]?[0-9][0-9_]*(\.[0-9_]*)?([eE][-+]?[0-9]+)?")


class _Dumper(yaml.SafeDumper):
    """Quotes what either YAML 1.1 (the base class) or 1.2 would read as something else."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, data: str) -> yaml.ScalarNode:
        is_disguised = plain_value(data) != data or _NUMBER_TO_SOME_READERS.fullmatch(data)
        style = '"' if is_disguised or data.startswith("[[") or _NEEDS_ESCAPES.search(data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.text)


def set_key(source: str, root: Node | None, key: str, value: Any, newline: str) -> str:
    """`root` is `source` parsed. A new key goes last."""
    if root is None or (found := _find(root, key)) is None:
        if root and root.is_flow:
            place = root.children[-1].end if root.children else root.end - 1
            return source[:place] + (", " if root.children else "") + _flow({key: value})[1:-1] + source[place:]
        indent = _indent(source, root.children[0].start) if root else ""
        return source + _block({key: value}, indent, newline)
    name, old = found
    colon = _COLON.match(source, name.end)
    after_colon = colon.end() if colon else name.end
    end = max(_content_end(source, old), after_colon)
    is_collection = isinstance(value, list | dict) and bool(value)
    if is_collection and isinstance(value, list) and _is_plain_block_list(source, old):
        return _edit_items(source, old, value, newline)
    is_inline = old.start < old.end and _line_end(source, after_colon).start() >= end
    if root.is_flow or old.is_flow or (is_inline and not is_collection):
        written = _flow(value) if root.is_flow or is_collection else _scalar(value)
        if is_inline:
            return source[: old.start] + written + source[end:]
        return f"{source[:after_colon]} {written}{source[end:]}"
    # The remark that followed the key stays beside it.
    line_end = _line_end(source, end).start()
    remark = _FIRST_LINE_COMMENT.match(source, after_colon)
    beside = source[end:line_end] if is_inline else remark[1] if remark else ""
    if not is_collection:
        return f"{source[:after_colon]} {_scalar(value)}{beside}{source[line_end:]}"
    indent = _indent(source, name.start) + ("  " if isinstance(value, dict) else "")
    lines = _block(value, indent, newline).removesuffix(newline)
    return source[:after_colon] + beside + newline + lines + source[line_end:]


def remove_key(source: str, root: Node | None, key: str) -> str:
    if root is None or (found := _find(root, key)) is None:
        return source
    name, old = found
    end = max(_content_end(source, old), name.end)
    if root.is_flow:
        comma = _COMMA.match(source, end)
        return source[: name.start] + source[comma.end() if comma else end :]
    return source[: _line_start(source, name.start)] + source[_line_end(source, end).end() :]


def _find(root: Node, key: str) -> tuple[Node, Node] | None:
    return next((pair for pair in root.pairs() if key_name(pair[0]) == key), None)


def _is_plain_block_list(source: str, node: Node) -> bool:
    """Each item begins on the line of its dash."""
    if not isinstance(node.value, list) or node.is_flow or not node.children:
        return False
    return all(source[_line_start(source, item.start) : item.start].strip() == "-" for item in node.children)


def _edit_items(source: str, old: Node, values: list[Any], newline: str) -> str:
    """An item that stays keeps its own lines, with their quotes and remarks."""
    start = position = _line_start(source, old.children[0].start)
    indent = _indent(source, start)
    spare = []
    for item in old.children:
        begin, end = _line_start(source, item.start), _line_end(source, _content_end(source, item)).end()
        spare.append((item.value, source[position:begin], source[begin:end]))
        position = end
    lines = []
    for value in values:
        kept = next((entry for entry in spare if same(entry[0], value)), None)
        if kept:
            spare.remove(kept)
        lines.append(kept[1] + kept[2] if kept else _block([value], indent, newline))
    remarks = [above for _, above, _ in spare if above.strip()]
    return source[:start] + "".join(remarks + lines) + source[position:]


def same(left: Any, right: Any) -> bool:
    """Equality under which `true` is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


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


def _dump(value: Any, *, flow: bool) -> str:
    return yaml.dump(
        value, Dumper=_Dumper, default_flow_style=flow, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )


def _block(value: Any, indent: str, newline: str) -> str:
    return "".join(indent + line + newline for line in _dump(value, flow=False).split("\n")[:-1])


def _scalar(value: Any) -> str:
    return _dump([value], flow=False)[2:-1]


def _flow(value: Any) -> str:
    return _dump([value], flow=True)[1:-2]
