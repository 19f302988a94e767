"""Resolves links as Obsidian does, and walks the hierarchy. Cycles made by outside edits hang nothing."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from topaz.workspace.disk.paths import nfc
from topaz.workspace.notes.metadata import HIERARCHY, Link, name_key
from topaz.workspace.notes.note import Note, name_of, without_suffix


class Target(NamedTuple):
    path: str | None
    candidates: list[str]
    """Every note that the name fits."""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.candidates) > 1


class Graph:
    """The notes at one moment. It never changes, so any thread may use it, and what it works out it keeps."""

    def __init__(self, notes: Mapping[str, Note]) -> None:
        self.notes = notes

    def with_note(self, note: Note) -> "Graph":
        return self if self.notes.get(note.path) == note else Graph({**self.notes, note.path: note})

    def resolve(self, name: str, source: str) -> Target:
        """The note that `name` means in the note at `source`. A file's name wins over another file's alias."""
        folder = posixpath.dirname(source)
        for spelling in dict.fromkeys((name, name.partition("#")[0].strip())):
            for stem in dict.fromkeys((spelling, without_suffix(spelling))):
                if candidates := self._named(stem, folder) or self._by_alias.get(name_key(stem)):
                    return Target(_preferred(candidates, nfc(stem), folder), candidates)
        return Target(None, [])

    def parents(self, note: Note) -> list[tuple[Link, Target]]:
        return [(link, self.resolve(link.name, note.path)) for link in note.links]

    def link_name(self, path: str) -> str:
        """The shortest name that means this note and no other."""
        parts = without_suffix(path).split("/")
        names = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
        return next((name for name in names if self._named(name, "") == [path]), "/" + "/".join(parts))

    def hierarchy_parents(self, path: str) -> list[str]:
        links = (link for link in self.notes[path].links if link.link_type == HIERARCHY)
        return list(dict.fromkeys(found for link in links if (found := self.resolve(link.name, path).path)))

    def children(self, path: str) -> list[str]:
        return self._children.get(path, [])

    def descendants(self, path: str) -> list[str]:
        return _reachable(path, self.children)[1:]

    def closes_cycle(self, child: str, parent: str) -> bool:
        return child in _reachable(parent, self.hierarchy_parents)

    def cyclic_links(self, note: Note) -> list[Link]:
        links = [(link, target.path) for link, target in self.parents(note) if link.link_type == HIERARCHY]
        return [link for link, parent in links if parent and self.closes_cycle(note.path, parent)]

    def children_first(self) -> list[str]:
        """Every note, each after all of its descendants, as far as cycles allow."""
        order: list[str] = []
        seen: set[str] = set()
        stack = [("", iter(self.paths))]
        while stack:
            path, unvisited = stack[-1]
            if child := next((child for child in unvisited if child not in seen), None):
                seen.add(child)
                stack.append((child, iter(self.children(child))))
            else:
                order.append(path)
                stack.pop()
        return order[:-1]

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.notes)

    @cached_property
    def doubtful_links(self) -> list[tuple[str, Link, Target]]:
        """Those that fit no note, or several."""
        links = ((path, *found) for path in self.paths for found in self.parents(self.notes[path]))
        return [(path, link, target) for path, link, target in links if len(target.candidates) != 1]

    @cached_property
    def by_tag(self) -> dict[str, list[str]]:
        return self._grouped(lambda note: note.tags)

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        return self._grouped(lambda note: self.hierarchy_parents(note.path))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda note: [name_key(note.name)])

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        return self._grouped(lambda note: set(map(name_key, note.aliases)))

    def _grouped(self, keys_of: Callable[[Note], Iterable[str]]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in self.paths:
            for key in keys_of(self.notes[path]):
                groups[key].append(path)
        return dict(groups)

    def _named(self, name: str, folder: str) -> list[str]:
        if name.startswith(("./", "../")):
            name = "/" + posixpath.normpath(posixpath.join(folder, name))
        key = name_key(name)
        paths = self._by_name.get(key.rpartition("/")[2], [])
        if "/" not in key:
            return paths
        spelled = {path: "/" + name_key(without_suffix(path)) for path in paths}
        from_root = [path for path in paths if spelled[path] == "/" + key.lstrip("/")]
        return from_root or [path for path in paths if spelled[path].endswith("/" + key)]


def _preferred(candidates: list[str], name: str, folder: str) -> str | None:
    """Of several, the one at the top of the vault, else the one beside the link, else the one in the same case."""
    if len(candidates) == 1:
        return candidates[0]
    preferences: list[Callable[[str], bool]] = [
        lambda path: "/" not in path,
        lambda path: posixpath.dirname(path) == folder,
        lambda path: name_of(path) == name.rpartition("/")[2],
    ]
    for is_preferred in preferences:
        candidates = list(filter(is_preferred, candidates)) or candidates
    return candidates[0] if len(candidates) == 1 else None


def _reachable(start: str, neighbours: Callable[[str], list[str]]) -> list[str]:
    """Breadth first, `start` first."""
    order, seen = [start], {start}
    for path in order:
        fresh = [neighbour for neighbour in neighbours(path) if neighbour not in seen]
        seen.update(fresh)
        order += fresh
    return order
