"""One folder of notes with all that is known about it. Any thread may use it."""

import posixpath
import threading
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from topaz.workspace.disk.paths import nfc
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.notes import arithmetic
from topaz.workspace.notes.arithmetic import Classification, Vector
from topaz.workspace.notes.config import Config
from topaz.workspace.notes.embedding.choice import choose_model
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.index import Index
from topaz.workspace.notes.note import Note, lead_of
from topaz.workspace.notes.records import Computed, Records, StoredVector
from topaz.workspace.notes.spaces import Spaces
from topaz.workspace.notes.vectors import Vectors
from topaz.workspace.place import Workspace
from topaz.workspace.policy import is_switched_on


class Opened(NamedTuple):
    path: str
    sha256: str
    document: NoteText


class Meaning(NamedTuple):
    vector: Vector | None = None
    classification: Classification = Classification()
    failure: str | None = None


class Vault:
    def __init__(
        self, workspace: Workspace, config: Config, environment: Mapping[str, str], *, may_download: bool = True
    ) -> None:
        self.workspace = workspace
        self.config = config
        self.may_cache = workspace.policy.allows("review") or is_switched_on("NOUZ_CACHE_WRITE")
        self.records = Records(workspace.store, may_write=self.may_cache)
        self.index = Index(workspace, self.records)
        self._choose_model = partial(choose_model, environment, may_download=may_download)
        self._lock = threading.Lock()
        self._vectors: Vectors | None = None
        self._spaces: tuple[Graph, Mapping[str, StoredVector], Spaces] | None = None

    def admit(self, path: str) -> str:
        """A client's path as the index spells it, unless it leads out of reach. The file need not exist."""
        return self.unlinked(self.workspace.admit(path and posixpath.normpath(path)))

    def unlinked(self, path: str) -> str:
        """Refuses a path through a symbolic link. Whoever opens it meets its other faults."""
        try:
            self.workspace.files.stamp(path)
        except WorkspaceError as error:
            if error.code == "symlink":
                raise
        return path

    def open(self, path: str) -> Opened:
        content = self.workspace.read(self.admit(path))
        return Opened(content.path, content.sha256, frontmatter.read(content.text))

    def body_of(self, note: Note) -> str | None:
        text = self.text_of(note)
        return text.body if text else None

    def text_of(self, note: Note) -> NoteText | None:
        """None if the file is no longer what the index says."""
        try:
            content = self.workspace.read(note.path)
            return frontmatter.read(content.text) if content.sha256 == note.sha256 else None
        except WorkspaceError:
            return None

    def is_meta_root(self, note: Note) -> bool:
        return bool(self.config.meta_root) and note.name.endswith(nfc(self.config.meta_root))

    def embeddable(self, graph: Graph) -> list[Note]:
        notes = map(graph.notes.__getitem__, graph.paths)
        return [note for note in notes if note.lead_key and not self.is_meta_root(note)]

    def signs(self, graph: Graph) -> dict[str, Computed]:
        """For every note: the sign in its frontmatter, else the one last computed, and its mix."""
        computed, nothing = self.records.computed(), Computed()
        signs = {}
        for path, note in graph.notes.items():
            known = computed.get(path, nothing)
            signs[path] = Computed(note.sign, "manual", known.core_mix) if note.sign else known
        return signs

    def vectors(self) -> Vectors:
        """The model is chosen once, since vectors of two models cannot be compared. Else `EmbeddingError`."""
        with self._lock:
            self._vectors = self._vectors or Vectors(self.records, self._choose_model())
            return self._vectors

    def spaces(self, graph: Graph) -> Spaces:
        stored, known = self.vectors().stored(), self._spaces
        if not (known and known[0] is graph and known[1] is stored):
            known = self._spaces = graph, stored, Spaces(self.embeddable(graph), stored)
        return known[2]

    def etalons(self) -> dict[str, Vector]:
        """By sign. Those that are not stored yet are embedded now; `EmbeddingError` if any cannot be."""
        etalons = self.config.etalons
        found, failure = self.vectors().of_texts([etalon.text for etalon in etalons])
        if failure:
            raise EmbeddingError(failure)
        return {etalon.sign: found[etalon.text] for etalon in etalons}

    def meaning(self, body: str, *, keep: bool) -> Meaning:
        """With `keep`, the note's vector is stored."""
        vector = None
        if not (self.config.is_semantic and (lead := lead_of(body))):
            return Meaning()
        try:
            vector = self.vectors().of_text(lead, keep=keep)
            etalons = self.etalons()
            vector = self.vectors().of_text(lead, keep=keep)  # known by now, unless the etalons showed a new model
            return Meaning(vector, arithmetic.classify(vector, etalons, self.config.thresholds))
        except EmbeddingError as error:
            return Meaning(vector, failure=str(error))
