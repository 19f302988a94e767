"""What a path in a workspace may be. Paths are relative, `/`-separated and in NFC, whatever the disk has."""

import os
import re
import unicodedata
from collections.abc import Iterator

from topaz.text import utf16_length
from topaz.workspace.errors import WorkspaceError

LONGEST_PATH = 220

_DEVICE = r"(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:[./]|\Z)"
_UNPORTABLE = re.compile(rf'[\x00-\x1f\\<>:"|?*]|[. ](?:/|\Z)|\A\s|\s\Z|(?:\A|/){_DEVICE}', re.IGNORECASE)
_UNUSABLE = re.compile("[\0\ud800-\udfff]")


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def ordinary(path: str) -> str:
    """The path in NFC, provided that it stays inside the workspace and names nothing hidden."""
    if _UNUSABLE.search(path):
        raise invalid(path, "it has a character that no file name can have")
    if path.startswith("/"):
        raise invalid(path, "it is absolute, and paths are relative to the workspace")
    for name in path.split("/"):
        if name in ("", ".", ".."):
            raise invalid(path, f"it has `{name}` as a component" if name else "it has an empty component")
        if name.startswith("."):
            raise invalid(path, "hidden files and folders are out of reach")
    # Windows would open another file, or a device, than the one that is named.
    if os.name == "nt" and (problem := _naming_problem(path)):
        raise invalid(path, problem)
    return nfc(path)


def portable(path: str) -> str:
    """As `ordinary`, and also a path that every operating system can hold."""
    path = ordinary(path)
    if problem := portability_problem(path):
        raise invalid(path, problem)
    return path


def portability_problem(path: str) -> str | None:
    if len(path) * 2 > LONGEST_PATH and utf16_length(path) > LONGEST_PATH:
        return f"it is longer than {LONGEST_PATH} UTF-16 units"
    return _naming_problem(path)


def _naming_problem(path: str) -> str | None:
    if found := _UNPORTABLE.search(path):
        text = found[0].strip("/")
        if len(text) > 1:
            return f"`{text.rstrip('.')}` is a device name on Windows"
        if text in ". " or (text.isspace() and text > " "):
            return "it has outer white space, or a name that ends with a dot or a space"
        return f"it has the character {text!r}"
    return None


def invalid(path: str, problem: str) -> WorkspaceError:
    shown = path if len(path) <= LONGEST_PATH else path[:60] + "…"
    return WorkspaceError("invalid_path", f"{shown!r} is not a valid path: {problem}")


def folders_around(path: str) -> Iterator[str]:
    """Innermost first. The last is the root, as an empty path."""
    while path:
        yield (path := path.rpartition("/")[0])


def collision_key(path: str) -> str:
    """Equal for two paths that some file system would take for one."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", path).casefold())


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def is_table(path: str) -> bool:
    return path.lower().endswith(".table.json")


def is_topaz(path: str) -> bool:
    return path.lower().endswith(".tpz")
