"""The bounds on a call."""

KIB = 1 << 10
MIB = 1 << 20

MOST_FINDINGS_SENT = 256
KEPT_STDOUT_BYTES = 16 * KIB
DEFAULT_RUN_SLOTS = 2
MOST_RUN_SLOTS = 64
CONCURRENT_CHECKS = 4
# Apart from a program's own bound: a checker holds the parser's tables and the library's types, which are not small.
CHECKER_MEMORY_BYTES = 512 * MIB


class Limits:
    def __init__(
        self, seconds: float = 5.0, output_bytes: int = MIB, memory_mib: int = 512, require_isolation: bool = False
    ) -> None:
        require_between("the time limit", seconds, 0.01, 86_400, "seconds")
        # The fields that every result has must fit, and a frame's length has four bytes.
        require_between("the output limit", output_bytes, 4 * KIB, 256 * MIB, "bytes")
        # The interpreter takes about 20 MiB of address space before a program starts.
        require_between("the memory limit", memory_mib, 32, MIB, "MiB")
        self.seconds = seconds
        self.output_bytes = output_bytes
        self.memory_mib = memory_mib
        self.memory_bytes = int(memory_mib * MIB)
        self.require_isolation = require_isolation

    def with_seconds(self, seconds: float) -> "Limits":
        return Limits(seconds, self.output_bytes, self.memory_mib, self.require_isolation)


def require_between(name: str, value: float, least: float, most: float, unit: str) -> None:
    if not least <= value <= most:
        raise ValueError(f"{name} must be between {least:,} and {most:,} {unit}, not {value}")
