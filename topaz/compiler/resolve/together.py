"""One loader for several entries, so that the modules which they share are read once."""

from collections.abc import Sequence

from topaz.compiler.resolve.loader import Loader, Segments
from topaz.diagnostics import SourceFile


class Together(Loader):
    """The loaders have one root. Each reads its own entry, and the first reads every import."""

    def __init__(self, loaders: Sequence[Loader]) -> None:
        self._first = loaders[0]
        self._others = {loader.entry_identity: loader for loader in loaders[1:]}
        self.entry_name, self.entry_identity = self._first.entry_name, self._first.entry_identity
        self.other_entries = {identity: loader.entry_name for identity, loader in self._others.items()}

    def qualify(self, path: Segments, importer: str) -> Segments:
        return self._first.qualify(path, importer)

    def may_rewrite(self, name: str) -> bool:
        return any(loader.may_rewrite(name) for loader in (self._first, *self._others.values()))

    def read_entry(self) -> SourceFile:
        return self._first.read_entry()

    def read_other_entry(self, identity: str) -> SourceFile:
        return self._others[identity].read_entry()

    def read_module(self, path: Segments) -> SourceFile:
        return self._first.read_module(path)
