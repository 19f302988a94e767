"""What this installation is: its version, its engines, and where its grammar and manual lie."""

import sys
from functools import cache
from pathlib import Path
from typing import Literal

VERSION = "0.1.0"
LANGUAGE_LINE = "5.20"
LANGUAGE_LINES = tuple(f"5.{minor}" for minor in range(2, 21))
"""The lines that a package may name. All are compiled by the rules of the last."""
LANGUAGE_MODE = f"topaz-{LANGUAGE_LINE}"

Engine = Literal["self", "reference"]

DEFAULT_ENGINE: Engine = "self"

ENGINES = {
    "self": "compiles the checked tree to Python code objects",
    "reference": "evaluates the checked tree directly, for comparison",
}
"""What each engine does."""

Tier = Literal["auto", "python", "native"]
"""Where the `self` engine runs a program. `auto` starts in Python, and moves a long run to native code."""

ENGINE_ALIASES = {"rust": "reference"}

PROFILES = ("agent-pack", "test-profile")

_PACKAGE = Path(__file__).resolve().parent


def bundled(name: str) -> Path:
    """Finds `grammar/`, `spec/` and `mcp.json`: inside the package in a wheel, beside it in a checkout."""
    installed = _PACKAGE / "bundled" / name
    return installed if installed.exists() else _PACKAGE.parent / name


@cache
def wasmtime_library() -> str | None:
    """The C library in the `wasmtime` package, which the native tier needs. Some platforms have none."""
    from importlib.util import find_spec  # most commands never ask

    package = find_spec("wasmtime")
    found = Path(package.origin).parent.glob(f"{sys.platform}-*/*wasmtime.*") if package and package.origin else ()
    return next(map(str, found), None)


def tiers() -> dict[str, str]:
    """What each tier of the `self` engine does here."""
    native = "WebAssembly under wasmtime, for long runs"
    return {
        "python": "Python code objects, for short runs and for every program that the native tier leaves",
        "native": native if wasmtime_library() else "not available, since wasmtime is not installed; Python serves",
    }


def verbose_version() -> str:
    """Four lines, with no final line break."""
    python = ".".join(map(str, sys.version_info[:3]))
    return (
        f"Topaz compiler {VERSION}\n"
        f"Language mode: {LANGUAGE_MODE}\n"
        f"Runtime: Python {python} ({sys.implementation.name}, {sys.platform})\n"
        "Backend: Python code objects"
    )


def compiler_support(selection: str = DEFAULT_ENGINE) -> dict[str, object]:
    engines = [
        {
            "name": name,
            "aliases": [alias for alias, meant in ENGINE_ALIASES.items() if meant == name],
            "description": description,
        }
        for name, description in ENGINES.items()
    ]
    return {
        "schema": "topaz.compiler-support/v2",
        "version": VERSION,
        "language": LANGUAGE_MODE,
        "default": DEFAULT_ENGINE,
        "selection": ENGINE_ALIASES.get(selection, selection),
        "fallback": False,
        "engines": engines,
        "tiers": ["python", "native"] if wasmtime_library() else ["python"],
    }
