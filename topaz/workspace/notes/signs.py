"""A note's sign, from its level, its text and what its author declared."""

from typing import NamedTuple

from topaz.workspace.notes.arithmetic import Classification
from topaz.workspace.notes.artifacts import artifact_sign
from topaz.workspace.notes.config import Config
from topaz.workspace.notes.metadata import ARTIFACT_LEVEL, QUANT_LEVEL
from topaz.workspace.notes.note import Note


class Sign(NamedTuple):
    sign: str = ""
    source: str = "none"
    auto: str = ""
    artifact: str = ""


def computed_sign(note: Note, body: str, classification: Classification, config: Config) -> Sign:
    """What it would be without a manual one."""
    if not config.is_semantic:
        return Sign()
    if note.working_level == ARTIFACT_LEVEL:
        kind = artifact_sign(body, config.artifact_signs)
        return Sign(kind, "auto", "", kind)
    kind = note.artifact_sign if note.level == QUANT_LEVEL else ""
    return Sign(kind + classification.sign, classification.source, classification.sign, kind)


def sign_of(note: Note, body: str, classification: Classification, config: Config) -> Sign:
    computed = computed_sign(note, body, classification, config)
    return computed._replace(sign=note.sign, source="manual") if note.sign else computed
