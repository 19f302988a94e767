"""One step of an operation on the user's files: a creation, an edit, a deletion or a move."""

from typing import NamedTuple


class Change(NamedTuple):
    """Make one with `create`, `edit`, `delete` or `move`. A hash is of the file as the steps before leave it."""

    path: str
    text: str | None
    expected_hash: str | None
    moved_from: str | None = None
    make_folders: bool = False
    undoes: str | None = None
    """The proposal or write that it takes back."""
    leaves_folder: str = ""
    """The outermost of the folders to remove if the file's going leaves them empty."""

    @staticmethod
    def create(path: str, text: str, *, make_folders: bool = True) -> "Change":
        return Change(path, text, None, make_folders=make_folders)

    @staticmethod
    def edit(path: str, text: str, expected_hash: str) -> "Change":
        return Change(path, text, expected_hash)

    @staticmethod
    def delete(path: str, expected_hash: str) -> "Change":
        return Change(path, None, expected_hash)

    @staticmethod
    def move(source: str, target: str, expected_hash: str) -> "Change":
        """It never overwrites, and makes the folders that it needs."""
        return Change(target, None, expected_hash, source, make_folders=True)

    @property
    def source(self) -> str:
        return self.moved_from or self.path
