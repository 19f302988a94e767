"""The working copies of a unit's files, as a loader gives them to one round after another."""

from collections.abc import Callable, Mapping
from functools import partial

from topaz.compiler.mending.working_copy import WorkingCopy
from topaz.compiler.resolve import Loader, Unit, resolve
from topaz.compiler.resolve.loader import Segments
from topaz.compiler.syntax import Parsed, parse
from topaz.diagnostics import SourceFile


class Copies(Loader):
    """Each file is read once, and parsed again only after it has changed. `texts` stand in for some, by name."""

    def __init__(self, loader: Loader, texts: Mapping[str, str]) -> None:
        self.entry_name, self.entry_identity = loader.entry_name, loader.entry_identity
        self.other_entries = loader.other_entries
        self.by_name: dict[str, WorkingCopy] = {}
        self._loader = loader
        self._texts = texts
        self._names: dict[Segments | str, str] = {}
        self._parsed: dict[str, tuple[SourceFile, Parsed]] = {}

    def resolve(self) -> Unit:
        return resolve(self, self._parse)

    def qualify(self, path: Segments, importer: str) -> Segments:
        return self._loader.qualify(path, importer)

    def may_rewrite(self, name: str) -> bool:
        return self._loader.may_rewrite(name)

    def read_entry(self) -> SourceFile:
        return self._copy_of(self.entry_identity, self._loader.read_entry)

    def read_other_entry(self, identity: str) -> SourceFile:
        return self._copy_of(identity, partial(self._loader.read_other_entry, identity))

    def read_module(self, path: Segments) -> SourceFile:
        return self._copy_of(path, partial(self._loader.read_module, path))

    def _copy_of(self, request: Segments | str, read: Callable[[], SourceFile]) -> SourceFile:
        if request not in self._names:
            source = read()
            name = self._names[request] = source.name
            if name not in self.by_name:
                self.by_name[name] = WorkingCopy(SourceFile(name, self._texts[name]) if name in self._texts else source)
        return self.by_name[self._names[request]].source

    def _parse(self, source: SourceFile) -> Parsed:
        known = self._parsed.get(source.name)
        if known is None or known[0].text != source.text:
            known = self._parsed[source.name] = (source, parse(source))
            if copy := self.by_name.get(source.name):
                # Signatures are written last, where they move no text, but must be declared before any use.
                known[1].program.items.sort(key=lambda item: item.lo < len(copy.text))
        return known[1]
