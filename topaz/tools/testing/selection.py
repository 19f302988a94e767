"""Which of a folder's files are tests, and what to say about those that look like tests and are not run."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from topaz.text import counted

TESTS_FOLDER = "tests"

_MOST_NAMED = 10
_OTHER_TEST_FOLDERS = ("test", "tests", "spec", "specs", "__tests__")
_TEST_FILE_NAME = re.compile(r"(^|/)(tests?(_.*)?|.*[_.-]tests?)\.tpz$", re.IGNORECASE)
_FUNCTION = re.compile(r"^\ufeff?(?:export\s+)?function\s+(\w+)\s*\(\s*\)", re.MULTILINE)
_ASSERTION = re.compile(r"\bassert\w*\s*\(|\bstd\.test\b")


class Selection(NamedTuple):
    files: list[str]
    strays: list[str]
    """Files and folders that look like tests, and were not chosen. A folder ends in `/`."""


def is_test_name(name: str) -> bool:
    after = name[4:5]
    return name.startswith("test") and (after.isupper() or after.isdigit() or after == "_")


def in_tests_folders(files: Sequence[str], read: Callable[[str], str], homes: Sequence[str] = ("",)) -> Selection:
    """For a run that names nothing: the files in the `tests/` of each of the `homes`, which are empty or end in `/`."""
    folders = tuple(f"{home}{TESTS_FOLDER}/" for home in homes)
    others = (file for file in files if not file.startswith(folders))
    strays = dict.fromkeys(filter(None, (_as_stray(file, read) for file in others)))
    return Selection([file for file in files if file.startswith(folders)], list(strays))


def in_named_folder(files: Sequence[str], read: Callable[[str], str]) -> list[str]:
    """All of them. But beside a `tests/` lies the application, so there only those that show signs of being tests."""
    tests = set(in_tests_folders(files, lambda file: "").files)
    if not tests:
        return list(files)
    return [file for file in files if file in tests or _as_stray(file, read) or _ASSERTION.search(read(file))]


def is_test_path(file: str) -> bool:
    return bool(_as_stray(file, lambda file: ""))


def _as_stray(file: str, read: Callable[[str], str]) -> str:
    """The file or its folder, if it looks like a test."""
    *folders, _ = file.split("/")
    for depth, folder in enumerate(folders, 1):
        if folder.lower() in _OTHER_TEST_FOLDERS:
            return "/".join(folders[:depth]) + "/"
    return file if _TEST_FILE_NAME.search(file) or any(map(is_test_name, _FUNCTION.findall(read(file)))) else ""


def notices(strays: Sequence[str], skipped: Sequence[str]) -> list[str]:
    """`skipped` are links and folders that a search passes over, though they hold `.tpz` files."""
    reasons = (
        (strays, f"only `{TESTS_FOLDER}/` is searched; move tests there, or name their path"),
        (skipped, "links, hidden folders, `vendor`, `target` and `node_modules` are skipped"),
    )
    return [f"not run: {listed(paths)} ({reason})" for paths, reason in reasons if paths]


def listed(names: Sequence[str]) -> str:
    more = f" and {counted(len(names) - _MOST_NAMED, 'other')}" if len(names) > _MOST_NAMED else ""
    return ", ".join(f"`{name}`" for name in names[:_MOST_NAMED]) + more
