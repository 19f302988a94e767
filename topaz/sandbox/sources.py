"""A program as it is handed over: as the texts of its entry and modules, or as a place to read them from."""

from typing import Any, NamedTuple

ENTRY = "main.tpz"

_LONGEST_PATH = 255


class Project(NamedTuple):
    """A program that the checker process reads for itself, since only a parse tells which files it needs."""

    reader: str
    """The module whose `loader(project)` gives the `Loader`. It is a name, so that this layer imports no reader."""
    settings: dict[str, Any]
    entry: str
    overlay: dict[str, str]
    """Texts that stand in for files, by name."""
    every_file: tuple[str, ...] = ()
    """For a check of a folder: each of its files. `entry` is then empty."""


Sources = dict[str, str] | Project

PackedSources = dict[str, str] | tuple[str, dict[str, Any], str, dict[str, str], tuple[str, ...]]
"""`Sources` as a job carries them: `marshal` takes no class of ours."""


def pack(sources: Sources) -> PackedSources:
    return (*sources,) if isinstance(sources, Project) else sources


def unpack(packed: PackedSources) -> Sources:
    return Project(*packed) if isinstance(packed, tuple) else packed


def entry_of(sources: Sources) -> str:
    return sources.entry if isinstance(sources, Project) else ENTRY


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
