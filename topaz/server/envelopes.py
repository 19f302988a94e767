"""The fields that say what produced a result, and under which bounds."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from topaz.installation import LANGUAGE_MODE, VERSION, Engine, bundled, compiler_support, verbose_version
from topaz.sandbox import system
from topaz.sandbox.limits import CHECKER_MEMORY_BYTES, MOST_FINDINGS_SENT, Limits
from topaz.sandbox.messages import CheckOutcome, RunOutcome
from topaz.sandbox.supervisor import Allowance
from topaz.server.results import CheckResult, Promises, ResourceProfile, RunResult

DISTRIBUTION = "topaz-toolchain"

_PROMISES: Promises = {
    "source_retained": False,
    "source_logged": False,
    "state_between_calls": "none",
    "fallback": False,
}


class Envelopes(NamedTuple):
    limits: Limits
    engine: Engine
    run_slots: int
    source_bytes: int

    def around_check(
        self, outcome: CheckOutcome, isolation: list[str], profile: str | None, protocol: str
    ) -> CheckResult:
        result: CheckResult = {
            **outcome,
            "schema": "topaz.mcp-check-result/v2" if profile else "topaz.mcp-check-result/v1",
            "profile": profile or "",
            "compiler_selection": self.engine,
            "toolchain": {
                "distribution": DISTRIBUTION,
                "sha256": _code_digest(),
                "version": verbose_version(),
                "compiler_support": compiler_support(self.engine),
                "mcp_sdk": _sdk_version(),
                "mcp_protocol": protocol,
            },
            "resource_profile": self._resource_profile(CHECKER_MEMORY_BYTES, isolation),
            **_PROMISES,
        }
        if not profile:
            del result["profile"]
        return result

    def around_run(self, outcome: RunOutcome, allowance: Allowance) -> RunResult:
        isolation = allowance.isolation
        bounds = self._resource_profile(self.limits.memory_bytes, isolation)
        bounds["concurrent_run_limit"] = self.run_slots
        return {
            **outcome,
            "schema": "topaz.mcp-run-result/v1",
            "compiler_selection": self.engine,
            "semantic_identity": {"topaz_product": VERSION, "language_profile": LANGUAGE_MODE},
            "execution_identity": {
                "distribution": DISTRIBUTION,
                "worker": "fresh-python-process",
                "tier": allowance.tier,
                "isolation": isolation,
            },
            "resource_profile": bounds,
            "component_set": [],
            **_PROMISES,
        }

    def _resource_profile(self, memory_bytes: int, isolation: list[str]) -> ResourceProfile:
        return {
            "source_byte_limit": self.source_bytes,
            "output_byte_limit": self.limits.output_bytes,
            "diagnostic_limit": MOST_FINDINGS_SENT,
            "wall_clock_millis": round(self.limits.seconds * 1000),
            "memory_byte_limit": memory_bytes,
            "cpu_hard_bound_claimed": system.CPU_LIMIT in isolation,
            "operating_system_memory_ceiling": system.MEMORY_LIMIT in isolation,
        }


@cache
def _sdk_version() -> str:
    from importlib.metadata import version

    return f"mcp {version('mcp')} (Python)"


@cache
def _code_digest() -> str:
    """We have no single executable to hash, so this covers the package's Python files and the grammar."""
    digest = hashlib.sha256()
    # The first check waits for this, and `pathlib` would take twice as long.
    for root, suffix in ((str(Path(__file__).parents[1]), ".py"), (str(bundled("grammar")), ".lark")):
        paths = (os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names)
        for name in sorted(path[len(root) + 1 :].replace(os.sep, "/") for path in paths if path.endswith(suffix)):
            with open(os.path.join(root, name), "rb", buffering=0) as file:
                content = file.readall()
            digest.update(f"{name}\0{len(content)}\n".encode() + content)
    return digest.hexdigest()
