"""A program that is handed over as text: its entry and the modules beside it."""

from collections.abc import Mapping

ENTRY = "main.tpz"

_LONGEST_PATH = 255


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
