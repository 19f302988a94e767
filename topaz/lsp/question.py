"""A request as a child process gets it, with the editor's texts and settings."""

from functools import cached_property
from typing import NotRequired, TypedDict

from topaz.diagnostics import SourceFile
from topaz.lsp.positions import EditorSource
from topaz.lsp.uris import path_of, uri_of
from topaz.text import Json
from topaz.tools.symbols.project import Project


class Job(TypedDict):
    method: str
    uri: str
    """Empty for a request about the whole workspace."""
    documents: dict[str, str]
    """The open texts, by URI."""
    params: NotRequired[Json]
    folders: NotRequired[list[str]]
    profile: NotRequired[str | None]
    nests_symbols: NotRequired[bool]


class Question:
    def __init__(self, job: Job) -> None:
        self._uris = {path_of(uri): uri for uri in job["documents"]}
        self._sources: dict[str, EditorSource] = {}
        open_texts = {path: job["documents"][uri] for path, uri in self._uris.items()}
        self.project = Project(open_texts, job.get("folders", []))
        self.path = path_of(job["uri"])
        self.params = job.get("params", {})
        self.profile = job.get("profile")
        self.nests_symbols = job.get("nests_symbols", False)

    @cached_property
    def source(self) -> EditorSource:
        return self.in_editor(self.path, SourceFile(self.path, self.project.text(self.path)))

    @property
    def cursor(self) -> int:
        return self.source.offset(self.params["position"])

    @property
    def selection(self) -> tuple[int, int]:
        return self.source.offset(self.params["range"]["start"]), self.source.offset(self.params["range"]["end"])

    def in_editor(self, path: str, source: SourceFile) -> EditorSource:
        known = self._sources.get(path)
        if known is None or (known.name, known.text) != (source.name, source.text):
            known = self._sources[path] = EditorSource(source, self.is_open(path))
        return known

    def is_open(self, path: str) -> bool:
        return path in self._uris

    def uri(self, path: str) -> str:
        return self._uris.get(path) or uri_of(path)

    def location(self, path: str, source: SourceFile, lo: int, hi: int) -> Json:
        return {"uri": self.uri(path), "range": self.in_editor(path, source).range(lo, hi)}
