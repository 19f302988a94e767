"""Keeps the result of an analysis for as long as its texts stay the same.

An analysis sees the world only through its loader. So the questions that it put to the loader are noted with their
answers, and its result still holds if a new loader answers them all alike. That reads the files again, which costs
little, and trusts neither modification times nor an editor's notices.
"""

from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

from topaz.compiler.resolve import Loader, LoadError
from topaz.compiler.resolve.loader import Segments
from topaz.diagnostics import SourceFile

_Result = TypeVar("_Result")


class Memory(Generic[_Result]):
    """Holds the `most` results that were last asked for."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[Hashable, tuple[list[_Exchange], _Result]] = {}

    def recall(self, key: Hashable, loader: Loader, work: Callable[[Loader], _Result]) -> _Result:
        """What `work(loader)` gives. `key` must hold all else that it depends on."""
        key = (key, loader.entry_name, loader.entry_identity)
        kept = self._kept.pop(key, None)
        if kept is None or any(_answer(loader, ask) != answer for ask, answer in kept[0]):
            if len(self._kept) >= self._most:
                del self._kept[next(iter(self._kept))]
            witness = _Witness(loader)
            kept = witness.exchanges, work(witness)
        self._kept[key] = kept
        return kept[1]


class _Exchange(NamedTuple):
    ask: Callable[[Loader], object]
    answer: object


class _Witness(Loader):
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.entry_name, self.entry_identity = loader.entry_name, loader.entry_identity
        self.exchanges: list[_Exchange] = []

    def qualify(self, path: Segments, importer: str) -> Segments:
        return self._pass_on(lambda loader: loader.qualify(path, importer))

    def may_rewrite(self, name: str) -> bool:
        return self._pass_on(lambda loader: loader.may_rewrite(name))

    def read_entry(self) -> SourceFile:
        return self._pass_on(lambda loader: loader.read_entry())

    def read_module(self, path: Segments) -> SourceFile:
        return self._pass_on(lambda loader: loader.read_module(path))

    def _pass_on(self, ask: Callable[[Loader], _Result]) -> _Result:
        try:
            answer = ask(self._loader)
        except LoadError as error:
            self.exchanges.append(_Exchange(ask, _comparable(error)))
            raise
        self.exchanges.append(_Exchange(ask, _comparable(answer)))
        return answer


def _answer(loader: Loader, ask: Callable[[Loader], object]) -> object:
    try:
        return _comparable(ask(loader))
    except LoadError as error:
        return _comparable(error)


def _comparable(answer: object) -> object:
    if isinstance(answer, SourceFile):
        return answer.name, answer.text
    if isinstance(answer, LoadError):
        return answer.code, answer.message, answer.help
    return answer
