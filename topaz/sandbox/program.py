"""A program as it is handed over: as the texts of its entry and modules, or as a place to read them from."""

from collections.abc import Mapping
from typing import Any, NamedTuple

ENTRY = "main.tpz"

_LONGEST_PATH = 255


class Project(NamedTuple):
    """A program that the checker process reads for itself, since only a parse tells which files it needs."""

    reader: str
    """The module whose `loader(project)` gives the `Loader`."""
    settings: dict[str, Any]
    entry: str
    overlay: dict[str, str]
    """Texts that stand in for files, by name."""


Program = Mapping[str, str] | Project


def entry_of(program: Program) -> str:
    return program.entry if isinstance(program, Project) else ENTRY


def path_problem(path: str) -> str | None:
    """Why `path` cannot name one of a program's other files."""
    if path == ENTRY:
        return f"`{ENTRY}` is the name of `source`, so no other file can have it"
    if len(path) > _LONGEST_PATH:
        return f"a path has more than {_LONGEST_PATH} characters"
    if "\\" in path or ":" in path or not path.isprintable() or {"", ".", ".."} & set(path.split("/")):
        return f"{path!r} is not a relative path like 'lib/names.tpz'"
    if not path.endswith(".tpz"):
        return f"{path!r} does not end in `.tpz`"
    return None


def program_files(source: str, others: Mapping[str, str] | None) -> dict[str, str]:
    return {**(others or {}), ENTRY: source}
