"""What kind of raw material a note is, told from keywords. The table is NOUZ's, so that vaults keep their signs."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from topaz.workspace.notes.config import ArtifactSign


class Kind(NamedTuple):
    names: tuple[str, ...]
    sign: str
    keywords: tuple[str, ...]


def _kind(names: str, sign: str, *keywords: str) -> Kind:
    return Kind(tuple(names.split()), sign, tuple(word for group in keywords for word in group.split("|")))


# The first that matches decides; the last is also what a note is when none does.
_KINDS = (
    _kind(
        "specification спецификация",
        "s",
        "must be|requirements|specification|должно быть|требования|спецификац|инструкц|архитектурн",
        "техническое задани|технического задани|техническим задани|техническому задани|техзадан|тз:",
    ),
    _kind(
        "log лог",
        "l",
        "session log|chronology|timeline|step by step|лог |сессия|сначала|потом|далее,|хронолог",
        "что сделали|что получилось|что не получилось",
    ),
    _kind(
        "update news новость обновление",
        "u",
        "news:|update:|released|новость|обновлен|свеж|произошло|что нового|стало известно|вышло|релиз",
    ),
    _kind(
        "hypothesis гипотеза",
        "h",
        "hypothesis|speculation|what if|suppose that|гипотез|предположим|может быть|возможно,|спекуляц",
        "допущен|предположен|если бы|что если",
    ),
    _kind(
        "reference референс источник",
        "r",
        "http://|https://|www.|reference:|documentation|документац|сторонн|ссылк|внешн|обзор |каталог",
    ),
    _kind(
        "concept понятие",
        "c",
        "definition|concept:|entity|поняти|определен|концепт|сущност|это когда|это такой|это то,",
        "границы понятия|свойства|отличия от",
    ),
    _kind("note заметка", "n"),
)


def artifact_sign(body: str, configured: Sequence[ArtifactSign]) -> str:
    text = unicodedata.normalize("NFC", body).lower()
    kinds = [_as_configured(kind, configured) for kind in _KINDS]
    return next((kind for kind in kinds if any(word in text for word in kind.keywords)), kinds[-1]).sign


def _as_configured(kind: Kind, configured: Sequence[ArtifactSign]) -> Kind:
    for entry in configured:
        if entry.name.strip().lower() in kind.names:
            keywords = tuple(word.lower() for word in entry.keywords if word.strip())
            return Kind(kind.names, entry.sign, keywords or kind.keywords)
    return kind
