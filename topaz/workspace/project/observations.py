"""Reads what `topaz.tools.testing.in_worker` wrote. A worker is not trusted, so all of it is checked."""

from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.runtime.faults import FaultReport, Stack
from topaz.sandbox.child import Cause, Stopped
from topaz.tools.testing.observing import Observation


class _Fault(TypedDict):
    code: str
    message: str
    file: str
    lo: int
    hi: int
    notes: tuple[str, ...]
    stack: Stack


class _Written(TypedDict):
    ending: str
    detail: str
    fault: _Fault | None
    stack: Stack
    error_span: tuple[int, int] | None
    values: dict[str, str]
    has_begun: bool
    assertions: int
    entered: list[str]
    missing_file: str


_WRITTEN = TypeAdapter(_Written)


def read_observation(text: bytes, sources: Mapping[str, str]) -> Observation:
    try:
        written = _WRITTEN.validate_json(text)
    except ValidationError:
        raise Stopped(Cause.GARBLED) from None
    fault = written["fault"]
    places = [*written["stack"], *([("", fault["file"], fault["lo"]), *fault["stack"]] if fault else [])]
    if not all(file in sources and 0 <= offset <= len(sources[file]) for _, file, offset in places):
        raise Stopped(Cause.GARBLED)
    seen = Observation(written["ending"])
    vars(seen).update(written, fault=FaultReport(**fault) if fault else None)
    return seen
