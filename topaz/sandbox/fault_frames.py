"""A fault and a call stack, as the payload of a worker's frame."""

from topaz.runtime.faults import FaultReport, Stack
from topaz.sandbox import frames


def pack_fault(fault: FaultReport) -> bytes:
    place = [fault.code, fault.file, str(fault.lo), str(fault.hi), str(len(fault.notes))]
    told = [_clipped(text) for text in (fault.message, *fault.notes)]
    return frames.pack_texts([*place, *told, *(str(part) for frame in fault.stack for part in frame)])


def unpack_fault(payload: bytes) -> FaultReport:
    """Raises `ValueError` for anything that `pack_fault` could not have made."""
    code, file, lo, hi, note_count, message, *rest = frames.unpack_texts(payload)
    notes, parts = rest[: int(note_count)], rest[int(note_count) :]
    return FaultReport(code, message, file, int(lo), int(hi), tuple(notes), unpack_stack(parts))


def unpack_stack(parts: list[str]) -> Stack:
    return tuple(zip(parts[::3], parts[1::3], map(int, parts[2::3]), strict=True))


def _clipped(text: str, longest: int = 8000) -> str:
    """A fault that quotes a huge value should still be reported as that fault, not as too much output."""
    return text if len(text) <= longest else text[:longest] + "…"
