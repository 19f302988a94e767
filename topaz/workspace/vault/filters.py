"""Which notes a search may give, and the order of a list by a property."""

import posixpath
from collections.abc import Collection, Sequence

from topaz.text import Json
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.markdown.resolving import folded
from topaz.workspace.formats.ordering import sort_by_value
from topaz.workspace.formats.properties import listed, scalars_in
from topaz.workspace.formats.values import is_number, text_of
from topaz.workspace.notes.note import name_of
from topaz.workspace.vault.index import Snapshot
from topaz.workspace.vault.paging import clipped
from topaz.workspace.vault.summary import tag_key, value_key

_LONGEST_NAME = 200


def filtered(snapshot: Snapshot, folder: str, tags: Sequence[str], properties: Json) -> Collection[str]:
    notes = snapshot.notes
    if prefix := folded(posixpath.normpath("/" + folder).strip("/")):
        if not any(folded(path).startswith(prefix + "/") for path in snapshot.files):
            raise WorkspaceError("not_found", f"there is no folder {clipped(folder, _LONGEST_NAME)!r} that holds files")
        notes = {path: it for path, it in notes.items() if folded(path).startswith(prefix + "/")}
    for tag in map(tag_key, tags):
        notes = {
            path: it for path, it in notes.items() if any(f"{own}/".startswith(f"{tag}/") for own in it.facts.tags)
        }
    for name, value in properties.items():
        items = scalars_in(listed(value))
        if any(isinstance(item, dict) for item in items):
            message = "`properties` takes a value or a list of values for each name, and has no operators; try `sort`"
            raise WorkspaceError("invalid_argument", message)
        # Nothing, as a value, asks for the notes that have none.
        wanted = {value_key(text_of(item)) for item in items} or {""}
        name = folded(name)
        notes = {path: it for path, it in notes.items() if wanted.intersection(it.facts.matched_by.get(name) or [""])}
    return notes.keys()


def sorted_by(snapshot: Snapshot, paths: Collection[str], sort: str) -> list[str]:
    """By a property, or by a list's first item. Notes without it come last, either way."""
    name, values = folded(sort.removeprefix("-")), dict[str, object]()
    if any(name in entry.facts.values for entry in snapshot.notes.values()) and name != "title":
        for path in paths:
            first = next(iter(scalars_in(snapshot.notes[path].facts.values.get(name))), None)
            if first not in (None, ""):
                values[path] = first if is_number(first) else value_key(text_of(first))
    elif name == "modified":
        values = {path: snapshot.files[path].modified_ns for path in paths}
    elif name in ("title", "path"):
        values = {path: name_of(path) if name == "title" else path for path in paths}
    else:
        message = f"no note has a property {clipped(name, _LONGEST_NAME)!r}; `sort` also takes title, path and modified"
        raise WorkspaceError("invalid_argument", message)
    ordered = sort_by_value(list(values), list(values.values()), text_of, descending=sort.startswith("-"))
    return ordered + [path for path in paths if path not in values]
