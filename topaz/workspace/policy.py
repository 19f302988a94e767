"""What one connection may reach. It is fixed at launch, and the same for every tool set."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from topaz.workspace.disk import paths
from topaz.workspace.errors import WorkspaceError

Access = Literal["read", "review", "write"]

ACCESS_LEVELS: tuple[Access, ...] = ("read", "review", "write")
DEFAULT_OBJECT_TYPES = ("task", "project", "experiment", "person", "event")
SWITCHED_ON = ("1", "true", "yes", "on")

_OBJECT_TYPE = re.compile(r"[a-z][a-z0-9.-]{0,79}")


@dataclass(frozen=True, slots=True)
class Policy:
    access: Access = "review"
    directories: tuple[str, ...] = ("",)
    """An empty prefix admits the whole workspace."""
    object_types: tuple[str, ...] = DEFAULT_OBJECT_TYPES

    def allows(self, needed: Access) -> bool:
        return ACCESS_LEVELS.index(self.access) >= ACCESS_LEVELS.index(needed)

    def require(self, needed: Access) -> None:
        if not self.allows(needed):
            message = f"this needs `--access {needed}`, and the server was started with `{self.access}` access"
            raise WorkspaceError("access_denied", message)

    def covers(self, path: str) -> bool:
        return "" in self.directories or any(path.startswith(prefix + "/") for prefix in self.directories)

    def leads_into_scope(self, folder: str) -> bool:
        """Whether any file below this folder can be in scope."""
        return self.covers(folder + "/") or any(prefix.startswith(folder + "/") for prefix in self.directories)

    def admit(self, path: str) -> str:
        """A client's path in NFC, or else `invalid_path` or `out_of_scope`."""
        path = paths.ordinary(path)
        if not self.covers(path):
            allowed = ", ".join(f"`{prefix}/`" for prefix in self.directories)
            raise WorkspaceError("out_of_scope", f"{path!r} is outside the allowed folders ({allowed})")
        return path

    def admit_type(self, object_type: str) -> None:
        if object_type not in self.object_types:
            allowed = ", ".join(self.object_types)
            raise WorkspaceError("out_of_scope", f"the object type {object_type!r} is not an allowed one ({allowed})")


def policy_from_flags(access: Access | None, directories: Sequence[str], object_types: Sequence[str]) -> Policy:
    """`NOUZ_READ_ONLY` in the environment means `read`, whatever the flags say."""
    try:
        prefixes = tuple(dict.fromkeys(prefix and paths.portable(prefix) for prefix in directories))
    except WorkspaceError as error:
        message = f"`--directory` takes a relative folder without a trailing slash; {error.message}"
        raise WorkspaceError("invalid_argument", message) from None
    for name in object_types:
        if not _OBJECT_TYPE.fullmatch(name):
            message = f"`--object-type` takes up to 80 of a-z, 0-9, `.` and `-`, a letter first, not {name!r}"
            raise WorkspaceError("invalid_argument", message)
    if is_switched_on("NOUZ_READ_ONLY"):
        access = "read"
    return Policy(access or "review", prefixes or ("",), tuple(dict.fromkeys(object_types)) or DEFAULT_OBJECT_TYPES)


def is_switched_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in SWITCHED_ON
