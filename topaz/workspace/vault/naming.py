"""Finds the note that a client names: by its path, its name, an alias or a wikilink."""

import difflib
import re

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.markdown.resolving import folded, name_key
from topaz.workspace.notes.note import SUFFIX, is_markdown
from topaz.workspace.place import Workspace
from topaz.workspace.vault.index import Snapshot
from topaz.workspace.vault.paging import clipped

_WIKILINK = re.compile(r"!?\[\[([^#|]*?)\\?(?:[#|].*)?\]\]")
_MOST_CANDIDATES = 20
_MOST_NEAR = 3
_LONGEST_NAME = 250


def find_note(workspace: Workspace, snapshot: Snapshot, given: str) -> str:
    name = bare_name(given)
    candidates = [path for path in snapshot.resolver.candidates(name) if is_markdown(path)]
    # `plan.md` and `[[/plan]]` are paths, but `plan` is a name, which a note in a folder may have too.
    if is_markdown(name) or "/" in given:
        whole = [path for path in candidates if path.count("/") == name.count("/")]
        candidates = [path for path in whole if path in (name, name + SUFFIX)] or whole or candidates
    indexed = [path for path in candidates if path not in snapshot.left_out]
    candidates = indexed or snapshot.paths_by_alias.get(folded(name)) or candidates
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        listed = ", ".join(map(repr, candidates[:_MOST_CANDIDATES])) + ", …" * (len(candidates) > _MOST_CANDIDATES)
        raise WorkspaceError("invalid_argument", f"{name!r} names {len(candidates)} notes; give a path: {listed}")
    if "/" in name:
        workspace.files.stamp(workspace.admit(name))  # a path that is out of reach has an error of its own
    name = clipped(name, _LONGEST_NAME)
    near = _nearest(snapshot, name)
    advice = f"the nearest are {', '.join(map(repr, near))}" if near else "search_notes finds notes by their words"
    raise WorkspaceError("not_found", f"there is no note {name!r}; {advice}")


def new_path(workspace: Workspace, given: str) -> str:
    """Where a note is to be put. `.md` is added if it is missing."""
    name = bare_name(given)
    return workspace.admit(name if is_markdown(name) or name.endswith("/") or not name else name + SUFFIX, is_new=True)


def bare_name(given: str) -> str:
    link = _WIKILINK.fullmatch(given.strip())
    return (link[1].strip().removeprefix("/") if link else given.strip()).removeprefix("./")


def _nearest(snapshot: Snapshot, name: str) -> list[str]:
    key = name_key(name)
    paths = {name_key(path): [path] for path in snapshot.notes} | snapshot.paths_by_alias
    containing = sorted((known for known in paths if key and key in known), key=len)
    near = [*containing[:_MOST_NEAR], *difflib.get_close_matches(key, paths, _MOST_NEAR)]
    return list(dict.fromkeys(path for known in near for path in paths[known]))[:_MOST_NEAR]
