"""Reads YAML as Obsidian does (the 1.2 core schema), and remembers where each value stands.

libyaml does the parsing. Its events are turned into nodes here because PyYAML's own loader follows YAML 1.1, where
`no` is false and `12:30` is 750, and because its composer overflows the C stack on deep nesting.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import yaml

from topaz.workspace.formats.values import same

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
DEEPEST = 48
# Ten lines of aliases to aliases can stand for a billion values.
_MOST_VALUES = 200_000

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# Digits after a leading zero are a postcode or an id, and stay text.
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})|0x[0-9a-fA-F]{1,64}|0o[0-7]{1,64}")
_FLOAT = re.compile(r"[-+]?(?!0[0-9])((\.[0-9]+|[0-9]+\.[0-9]*)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)")
# A client written in JavaScript would round a larger one, and pass the rounded number back. So it stays text too.
_LARGEST_INTEGER = 2**53
_SPACED_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\S*")


class BrokenYaml(Exception):
    """Its text names the line and the problem."""


@dataclass(slots=True)
class Node:
    start: int
    end: int
    value: Any
    """Fit for JSON."""
    text: Any
    """The same, but with each number, boolean and date as it was written: a note may be called `1.10`."""
    children: list["Node"] = field(default_factory=list)
    """A sequence's items, or a mapping's keys and values in turn."""
    is_flow: bool = False
    size: int = 1
    style: str | None = None
    """Of a scalar: its quote, `|` or `>`, or empty if it has none."""

    def pairs(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.children[::2], self.children[1::2], strict=True))

    def pair(self, key: str) -> tuple["Node", "Node"] | None:
        """The nodes of a key and its value, if the key is written in this mapping itself."""
        return next((pair for pair in self.pairs() if key_name(pair[0]) == key), None)


def parse(source: str | bytes, first_line: int = 1) -> Node | None:
    """The one document in `source`, or None if it holds only comments."""
    try:
        events: Iterator[Any] = yaml.parse(source, _PARSER)
        root = None
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                if root is not None:
                    raise _broken(event, "a second document begins")
                root = _build(event, events, {}, 0)
        return root
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        raise BrokenYaml(f"line {line + first_line}: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        is_text = isinstance(source, str) or "allowed" in error.reason
        raise BrokenYaml("it holds a control character" if is_text else "it is not UTF-8") from None
    except UnicodeError:
        raise BrokenYaml("it holds a character that is not valid Unicode") from None


def says(read: Any, written: Any, value: Any) -> bool:
    """Whether a node with this `value` and `text` already says `value`, so that writing it would be no change."""
    if isinstance(read, dict) and isinstance(value, dict):
        return read.keys() == value.keys() and all(says(read[key], written[key], value[key]) for key in read)
    if isinstance(read, list) and isinstance(value, list):
        return len(read) == len(value) and all(map(says, read, written, value))
    if isinstance(read, str):  # perhaps a time or a huge number, which has two spellings
        return value in (read, written) or (type(value) is int and str(value) == read)
    return same(read, value)


def key_name(key: Node) -> str:
    return "" if key.text is None else str(key.text)


def _build(event: Any, events: Iterator[Any], anchors: dict[str, Node], depth: int) -> Node:
    start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, yaml.AliasEvent):
        if (target := anchors.get(event.anchor or "")) is None:
            raise _broken(event, f"the alias *{event.anchor} has no anchor before it")
        return Node(start, end, target.value, target.text, size=target.size)
    if isinstance(event, yaml.ScalarEvent):
        is_typed = not event.style and event.tag not in ("!", "tag:yaml.org,2002:str")
        value = plain_value(event.value) if is_typed else event.value
        node = Node(start, end, value, None if value is None else event.value, style=event.style or "")
    else:
        node = _collection(event, events, anchors, depth)
    if event.anchor:
        anchors[event.anchor] = node
    return node


def _collection(opening: Any, events: Iterator[Any], anchors: dict[str, Node], depth: int) -> Node:
    if depth == DEEPEST:
        raise _broken(opening, f"values are nested more than {DEEPEST} deep")
    children = []
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        children.append(_build(event, events, anchors, depth + 1))
    # A block collection's end event stands at the next key, after comments that are not its own.
    end = event.end_mark.index if opening.flow_style else children[-1].end  # type: ignore[union-attr]
    size = 1 + sum(child.size for child in children)
    if size > _MOST_VALUES:
        raise _broken(opening, f"there are more than {_MOST_VALUES:,} values")
    node = Node(opening.start_mark.index, end, {}, {}, children, bool(opening.flow_style), size)
    if isinstance(opening, yaml.SequenceStartEvent):
        node.value, node.text = [child.value for child in children], [child.text for child in children]
        return node
    if placeholder := _placeholder(node):
        return Node(node.start, end, placeholder, placeholder, style="")
    for key, child in node.pairs():
        if key.text == "<<" and isinstance(child.value, dict):
            node.value, node.text = child.value | node.value, child.text | node.text
        else:
            name = key_name(key)
            node.value[name], node.text[name] = child.value, child.text
    return node


def _placeholder(mapping: Node) -> str | None:
    """To YAML, a template's `{{date}}` is a mapping whose one key is a mapping. Its author meant the text."""
    match [child.text for child in mapping.children]:
        case [dict() as inner, None] if mapping.is_flow and list(inner.values()) == [None]:
            return "{{" + str(next(iter(inner))) + "}}"
    return None


def plain_value(text: str) -> Any:
    """What a scalar without quotes means."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-.":
        return text
    if _INTEGER.fullmatch(text):
        return int(text, 0) if abs(int(text, 0)) <= _LARGEST_INTEGER else text
    if _FLOAT.fullmatch(text) and math.isfinite(number := float(text)):
        return number
    if _SPACED_TIMESTAMP.fullmatch(text):
        try:
            return datetime.fromisoformat(text).isoformat()
        except ValueError:
            return text
    return text


def _broken(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
