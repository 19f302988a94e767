"""The fields that say what produced a result, and under which bounds."""

import hashlib
from functools import cache
from pathlib import Path

from topaz.installation import LANGUAGE_MODE, VERSION, bundled, compiler_support, verbose_version
from topaz.sandbox import system
from topaz.sandbox.limits import CHECKER_MEMORY_BYTES, MAX_DIAGNOSTICS, Limits
from topaz.server.arguments import SOURCE_BYTES
from topaz.text import Json

DISTRIBUTION = "topaz-toolchain"

_PROMISES = {"source_retained": False, "source_logged": False, "state_between_calls": "none", "fallback": False}


def check_envelope(limits: Limits, engine: str, profile: str | None, protocol: str, measures: list[str]) -> Json:
    return {
        "schema": f"topaz.mcp-check-result/v{2 if profile else 1}",
        **({"profile": profile} if profile else {}),
        "compiler_selection": engine,
        "toolchain": _toolchain(engine) | {"mcp_protocol": protocol},
        "resource_profile": _resource_profile(limits, CHECKER_MEMORY_BYTES, measures),
        **_PROMISES,
    }


def run_envelope(limits: Limits, engine: str, run_slots: int, measures: list[str]) -> Json:
    profile = _resource_profile(limits, limits.memory_bytes, measures)
    return {
        "schema": "topaz.mcp-run-result/v1",
        "compiler_selection": engine,
        "semantic_identity": {"topaz_product": VERSION, "language_profile": LANGUAGE_MODE},
        "execution_identity": {"distribution": DISTRIBUTION, "worker": "fresh-python-process", "isolation": measures},
        "resource_profile": profile | {"concurrent_run_limit": run_slots},
        "component_set": [],
        **_PROMISES,
    }


def _resource_profile(limits: Limits, memory_bytes: int, measures: list[str]) -> Json:
    return {
        "source_byte_limit": SOURCE_BYTES,
        "output_byte_limit": limits.output_bytes,
        "diagnostic_limit": MAX_DIAGNOSTICS,
        "wall_clock_millis": round(limits.seconds * 1000),
        "memory_byte_limit": memory_bytes,
        "cpu_hard_bound_claimed": system.CPU_LIMIT in measures,
        "operating_system_memory_ceiling": system.MEMORY_LIMIT in measures,
    }


@cache
def _toolchain(engine: str) -> Json:
    from importlib.metadata import version

    return {
        "distribution": DISTRIBUTION,
        "sha256": _code_digest(),
        "version": verbose_version(),
        "compiler_support": compiler_support(engine),
        "mcp_sdk": f"mcp {version('mcp')} (Python)",
    }


def _code_digest() -> str:
    """We have no single executable to hash, so this covers the package's Python files and the grammar."""
    digest = hashlib.sha256()
    for root, pattern in ((Path(__file__).parents[1], "*.py"), (bundled("grammar"), "*.lark")):
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob(pattern)):
            content = (root / name).read_bytes()
            digest.update(f"{name}\0{len(content)}\n".encode() + content)
    return digest.hexdigest()
