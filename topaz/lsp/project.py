"""The files around a question: the editor's unsaved texts over the disk, and the program that each file is part of."""

import os
from collections.abc import Mapping
from pathlib import Path

from topaz.compiler.resolve import Loader, LoadError, MemoryLoader
from topaz.compiler.resolve.loader import EXTENSION
from topaz.diagnostics import SourceFile
from topaz.diagnostics.wire import lsp_range
from topaz.lsp.uris import path_of, uri_of
from topaz.packages import PackageError, relative_path
from topaz.packages.disk_loader import DiskLoader
from topaz.packages.lock import open_for_editing
from topaz.packages.package import PackageLoader
from topaz.packages.roots import loose_root, package_around
from topaz.packages.text_files import read_text, source_files
from topaz.text import Json
from topaz.tools.symbols.reading import Reading, read


class Refusal(Exception):
    """Why a request cannot be met, for the user."""


class Project:
    def __init__(self, documents: Mapping[str, str], folders: list[str]) -> None:
        self._uris = {path_of(uri): uri for uri in documents}
        self._texts = {path: documents[uri] for path, uri in self._uris.items()}
        self._folders = [Path(folder) for folder in folders]
        self.package_error = ""
        """Set when a file had to be read alone because its package cannot be opened."""

    def text(self, path: str) -> str:
        return self._texts[path] if path in self._texts else read_text(path, path)

    def uri(self, path: str) -> str:
        return self._uris.get(path) or uri_of(path)

    def location(self, path: str, source: SourceFile, lo: int, hi: int) -> Json:
        return {"uri": self.uri(path), "range": lsp_range(source, lo, hi)}

    def loader(self, path: str, changed: Mapping[str, str] | None = None) -> tuple[Loader, dict[str, str]]:
        """For the file as an entry, with a table that it fills: each source's path by its name."""
        texts = {**self._texts, **(changed or {})}
        if not os.path.isabs(path):
            return MemoryLoader({"main.tpz": texts[path]}), {"main.tpz": path}
        if root := self._package_around(path):
            try:
                loader: DiskLoader = PackageLoader(open_for_editing(root), relative_path(path, root), texts)
            except PackageError as error:
                self.package_error = str(error)
                loader = DiskLoader(path, root, texts)
        else:
            loader = DiskLoader(path, loose_root(path, str(self._workspace_around(path) or path), texts), texts)
        return loader, loader.paths

    def reading(self, path: str, changed: Mapping[str, str] | None = None) -> Reading:
        return read(*self.loader(path, changed))

    def neighbours(self, path: str) -> list[str]:
        """The files that may import this one: those of its workspace folder, package or own folder."""
        if not os.path.isabs(path):
            return [path]
        scope = self._workspace_around(path) or self._package_around(path)
        on_disk = source_files(str(scope)) if scope else map(str, Path(path).parent.glob(f"*{EXTENSION}"))
        return list(dict.fromkeys([path, *self._texts, *map(os.path.realpath, on_disk)]))

    def files_that_say(self, word: str, around: str) -> list[str]:
        found = []
        for path in self.neighbours(around):
            try:
                if word in self.text(path):
                    found.append(path)
            except LoadError:
                continue  # nothing can be imported by it or from it
        return found

    def _workspace_around(self, path: str) -> Path | None:
        around = (folder for folder in self._folders if Path(path).is_relative_to(folder))
        return min(around, key=lambda folder: len(folder.parts), default=None)

    def _package_around(self, path: str) -> str | None:
        return package_around(os.path.dirname(path))


class Question:
    def __init__(self, job: Json) -> None:
        self.project = Project(job["documents"], job.get("folders", []))
        self.path = path_of(job["uri"])
        self.source = SourceFile(self.path, self.project.text(self.path))
        self.params: Json = job.get("params") or {}
        self.profile: str | None = job.get("profile")
        self.nests_symbols: bool = job.get("nests_symbols", False)

    @property
    def cursor(self) -> int:
        return self.offset(self.params["position"])

    def offset(self, position: Json) -> int:
        """A position past the end of its line, or of the text, means that end."""
        source, line = self.source, position["line"]
        if line >= len(source.line_starts):
            return len(source.text)
        start = source.line_starts[line]
        text = source.text[start : source.line_start(line + 1)] + source.line_text(line + 1)
        units = text.encode("utf-16-le", "surrogatepass")[: 2 * position["character"]]
        return start + len(units.decode("utf-16-le", "surrogatepass"))
