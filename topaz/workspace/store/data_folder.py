"""Where a workspace's store lives: `<data folder>/stores/<digest of the workspace's real path>.sqlite`."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from topaz.workspace.disk.files import sha256
from topaz.workspace.disk.paths import collision_key
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.store.database import Store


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
    return os.path.join(os.path.realpath(stores), _store_name(os.path.realpath(root)))


def follow_move(store: Store, root: str, workspace_id: str) -> None:
    """A workspace that was moved takes its store along. A copy has another inode, and so starts with none."""
    stores = Path(store.path).parent
    note = stores / "places" / f"{workspace_id}-{os.stat(root).st_ino}"
    with suppress(OSError):
        old_root = os.fsdecode(note.read_bytes()) if note.exists() else None
        if old_root == root:
            return
        if old_root and (old_path := stores / _store_name(old_root)).exists():
            with store.writing():
                if not os.path.exists(store.path):
                    Store(str(old_path), root).copy_to(store.path)
                    # Whatever is at the old place now may be using the old store.
                    for suffix in () if os.path.exists(old_root) else ("", "-wal", "-shm"):
                        Path(f"{old_path}{suffix}").unlink(missing_ok=True)
        for folder in (stores, note.parent):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(root))


def _store_name(real_root: str) -> str:
    return sha256(os.fsencode(os.path.normcase(real_root)))[:24] + ".sqlite"
