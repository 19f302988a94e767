"""Keeps accepting and undoing from closing a cycle of parents. Two edits can each be sound, and not together."""

from collections.abc import Mapping
from functools import cached_property

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.index import Index
from topaz.workspace.notes.metadata import Link
from topaz.workspace.notes.note import is_markdown, summarise
from topaz.workspace.notes.records import Records
from topaz.workspace.place import Workspace


def cycle_message(link: Link, path: str) -> str:
    return f"{link.name!r} cannot be a parent of {path!r}: it is that note or one of its descendants"


class CycleGuard:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def refuse_cycles(self, texts: Mapping[str, str]) -> None:
        """A cycle that is there already does not block other changes to its notes."""
        notes = [summarise(path, "", frontmatter.read(text)) for path, text in texts.items() if is_markdown(path)]
        if not any(note.links for note in notes):
            return
        before = self._index.scan()
        notes = [note for note in notes if not self._index.why_left_out(note.path)]
        after = Graph({**before.notes, **{note.path: note for note in notes}})
        for note in notes:
            old = before.cyclic_links(before.notes[note.path]) if note.path in before.notes else []
            for link in after.cyclic_links(note):
                if link not in old:
                    raise WorkspaceError("conflict", f"it would close a cycle, as {cycle_message(link, note.path)}")

    @cached_property
    def _index(self) -> Index:
        return Index(self._workspace, Records(self._workspace.store, may_write=True))
