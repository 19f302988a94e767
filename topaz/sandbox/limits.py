"""The bounds on a call."""

from dataclasses import dataclass

KIB = 1 << 10
MIB = 1 << 20

MOST_FINDINGS_SENT = 256
KEPT_STDOUT_BYTES = 16 * KIB
DEFAULT_RUN_SLOTS = 2
MOST_RUN_SLOTS = 64
CONCURRENT_CHECKS = 4
# Apart from a program's own bound: a checker holds the parser's tables and the library's types, which are not small.
CHECKER_MEMORY_BYTES = 512 * MIB


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 5.0
    output_bytes: int = MIB
    memory_mib: int = 512
    require_isolation: bool = False

    def __post_init__(self) -> None:
        require_between("the time limit", self.seconds, 0.01, 86_400, "seconds")
        # The fields that every result has must fit, and a frame's length has four bytes.
        require_between("the output limit", self.output_bytes, 4 * KIB, 256 * MIB, "bytes")
        # The interpreter takes about 20 MiB of address space before a program starts.
        require_between("the memory limit", self.memory_mib, 32, MIB, "MiB")

    @property
    def memory_bytes(self) -> int:
        return int(self.memory_mib * MIB)


def require_between(name: str, value: float, least: float, most: float, unit: str) -> None:
    if not least <= value <= most:
        raise ValueError(f"{name} must be between {least:,} and {most:,} {unit}, not {value}")
