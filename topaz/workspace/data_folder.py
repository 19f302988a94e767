"""Where a workspace's store lives: `<data folder>/stores/<digest of the workspace's real path>.sqlite`."""

import os
import sys

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.files import sha256
from topaz.workspace.paths import collision_key


def default_data_folder() -> str:
    if os.path.isabs(chosen := os.environ.get("XDG_DATA_HOME", "")):
        return os.path.join(chosen, "topaz")
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"), "topaz")
    return os.path.expanduser(
        "~/Library/Application Support/topaz" if sys.platform == "darwin" else "~/.local/share/topaz"
    )


def store_path(root: str, data_folder: str | None) -> str:
    """`root` is as the user wrote it."""
    data_folder = os.path.expanduser(data_folder) if data_folder else default_data_folder()
    if os.path.exists(data_folder) and not os.path.isdir(data_folder):
        raise WorkspaceError("invalid_argument", f"the data folder {data_folder} is a file")
    stores = os.path.join(data_folder, "stores")
    for inner in (os.path.abspath(stores), os.path.realpath(stores), os.path.realpath(data_folder)):
        for outer in (os.path.abspath(root), os.path.realpath(root)):
            if collision_key(os.path.join(inner, "")).startswith(collision_key(os.path.join(outer, ""))):
                message = f"the data folder {data_folder} lies inside the workspace; give `--data-dir` one outside it"
                raise WorkspaceError("invalid_argument", message)
    name = sha256(os.fsencode(os.path.normcase(os.path.realpath(root))))[:24]
    return os.path.join(os.path.realpath(stores), name + ".sqlite")
