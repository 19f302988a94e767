"""What the graph's own frontmatter keys mean, however people have written them."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from topaz.workspace.formats.properties import listed

HIERARCHY = "hierarchy"
ARTIFACT_LEVEL = 5
QUANT_LEVEL = 4

_WIKILINK = re.compile(r"\[\[(.+?)\]\]")
_LEVEL = re.compile(r"(-?\d{1,6})(\.0*)?")


class Link(NamedTuple):
    name: str
    link_type: str


def text_of(value: Any) -> str:
    """A key's value as a word; empty if it says that there is none."""
    text = "" if value is None or isinstance(value, list | dict) else str(value).strip()
    return "" if text.lower() in ("none", "null") else text


def level_of(value: Any) -> int | None:
    found = _LEVEL.fullmatch(text_of(value))
    return int(found[1]) if found else None


def link_entries(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A mapping with a bare `entity` and a `link_type` for each declared link."""
    return _entries(values.get("parents_meta")) or _entries(values.get("parents"))


def links_of(values: Mapping[str, Any]) -> list[Link]:
    return list(dict.fromkeys(Link(entry["entity"], entry["link_type"]) for entry in link_entries(values)))


def name_key(name: str) -> str:
    """Equal for names that differ only in case or in how their accents are encoded."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def synchronised_parents(passed: Mapping[str, Any], current: Mapping[str, Any]) -> dict[str, Any]:
    parents, detailed = listed(passed.get("parents")), listed(passed.get("parents_meta"))
    if not detailed and parents and all(isinstance(item, dict) for item in parents):
        detailed = parents
    if detailed:
        # A name that is there keeps its spelling, such as "[[Top|the top]]".
        written = [item for item in listed(current.get("parents")) if isinstance(item, str)]
        spelt = {name_key(_names(item)[0]): item for item in written if len(_names(item)) == 1}
        names = [entry["entity"] for entry in _entries(detailed)]
        return {"parents": [spelt.get(name_key(name), name) for name in names], "parents_meta": detailed}
    if "parents" not in passed or "parents_meta" in passed or not _entries(current.get("parents_meta")):
        return {}
    # `parents_meta` wins when links are read, so left alone it would undo the change. What it says of a link stays.
    known: dict[str, list[Any]] = {}
    for item in listed(current["parents_meta"]):
        for entry in _entries([item]):
            known.setdefault(name_key(entry["entity"]), []).append(item)
    wanted = {name_key(entry["entity"]): entry for entry in _entries(parents)}
    return {"parents_meta": [item for key, entry in wanted.items() for item in known.get(key, [entry])]}


def _entries(value: Any) -> list[dict[str, Any]]:
    entries = []
    for item in listed(value):
        details = item if isinstance(item, dict) else {"entity": item}
        link_type = text_of(details.get("link_type")) or HIERARCHY
        entries += [details | {"entity": name, "link_type": link_type} for name in _names(details.get("entity"))]
    return entries


def _names(value: Any) -> list[str]:
    if isinstance(value, list):
        # Without quotes, YAML reads [[Top]] as a list in a list, and [[Smith, John]] as two items.
        if any(isinstance(item, list) for item in value):
            return [name for item in value for name in _names(item)]
        value = ", ".join(map(text_of, value))
    text = "" if value is None or isinstance(value, dict) else str(value).strip()
    targets = _WIKILINK.findall(text) if text.startswith("[[") else []
    return [name for target in targets or [text] if (name := target.partition("|")[0].strip())]
