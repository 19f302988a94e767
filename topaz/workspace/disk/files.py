"""The file layer: scan, read with a hash, and commit if the hash still holds.

It knows no policy, so it also reaches `.tano`. Paths from a client go through `Workspace.admit` first.
Paths are in NFC here, and find the file however the disk spells it. Bytes pass unchanged
in both directions, so a byte-order mark and line ends are part of a text.
"""

import errno
import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from topaz.workspace.disk import drafts
from topaz.workspace.disk.births import birth_of
from topaz.workspace.disk.folders import HAS_DESCRIPTORS, NO_FOLLOW, Folder, explain, is_link
from topaz.workspace.disk.paths import collision_key, folders_around, invalid, nfc
from topaz.workspace.errors import WorkspaceError

MAX_DOCUMENT_BYTES = 8 * 1024 * 1024

# Without O_NONBLOCK, opening a named pipe waits for a writer.
_READ_FLAGS = os.O_RDONLY | NO_FOLLOW | drafts.BINARY | getattr(os, "O_NONBLOCK", 0)
_SECOND_NS = 10**9
_DEEPEST_FOLDER = 110


class Stamp(NamedTuple):
    """While a settled stamp stays equal, the file's bytes have too."""

    size: int
    modified_ns: int
    changed_ns: int
    device: int
    inode: int

    @staticmethod
    def of(status: os.stat_result) -> "Stamp":
        return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_dev, status.st_ino)


class Content(NamedTuple):
    path: str
    data: bytes
    sha256: str
    stamp: Stamp
    settled: bool
    """False for a file so new that another write could leave the same stamp. Such a stamp must not be cached."""
    birth: str = ""
    """Tells it from an earlier file with the same inode, where the file system can."""

    @property
    def text(self) -> str:
        """Strict UTF-8, with any byte-order mark; else `invalid_encoding`."""
        return decode(self.data, self.path)


@dataclass(slots=True)
class Scan:
    files: dict[str, Stamp] = field(default_factory=dict)
    problems: dict[str, WorkspaceError] = field(default_factory=dict)
    """By path: folders that could not be listed, and files that no path can name."""
    links: list[str] = field(default_factory=list)
    """The symbolic links that were passed over."""
    skipped: list[str] = field(default_factory=list)
    """The folders that `enter` refused."""
    has_hard_links: bool = False
    """Whether a file has a second name, through which it can change while nothing happens in its folder."""


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise WorkspaceError("invalid_encoding", "the text has a lone surrogate, which UTF-8 cannot hold") from None


def encode_file(text: str) -> bytes:
    """As `encode`, for the whole of a file that is to be written."""
    if len(data := encode(text)) > MAX_DOCUMENT_BYTES:
        raise WorkspaceError("too_large", f"the text has {len(data):,} bytes, and the limit is {MAX_DOCUMENT_BYTES:,}")
    return data


def decode(data: bytes, path: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        cause = "it is UTF-16 or UTF-32" if wide else f"see byte 0x{data[error.start]:02X} on line {line}"
        raise WorkspaceError("invalid_encoding", f"{path!r} is not UTF-8 ({cause}); save it as UTF-8") from None


def too_large(path: str, most_bytes: int) -> WorkspaceError:
    return WorkspaceError("too_large", f"{path!r} is larger than the limit of {most_bytes:,} bytes")


def stale(path: str) -> WorkspaceError:
    return WorkspaceError("stale_revision", f"{path!r} has changed since it was read; read it again and redo the edit")


class Files:
    """Any thread may call it. Every failure is a `WorkspaceError`."""

    def __init__(self, root: str) -> None:
        """`root` is a real path."""
        self.root = root
        status = os.stat(root)
        self.root_key = (status.st_dev, status.st_ino)

    def scan(self, enter: Callable[[str], bool] = lambda folder: True, start: str = "") -> Scan:
        """The regular files below `start`, less hidden ones and links. `enter` is asked about each folder's path."""
        scan = Scan()
        try:
            with self.folder(start) as folder:
                _scan_folder(folder, start and start + "/", enter, scan)
        except OSError as error:
            if not (start and isinstance(error, FileNotFoundError)):
                scan.problems[start] = explain(error, start or ".", "list")
        return scan

    def stamp(self, path: str) -> Stamp | None:
        """None if nothing is at the path. A folder has a stamp too."""
        try:
            with self._parent(path) as (folder, name):
                return Stamp.of(folder.refuse_link(name))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise explain(error, path) from None

    def read(self, path: str, most_bytes: int = MAX_DOCUMENT_BYTES) -> Content:
        try:
            with self._parent(path) as (folder, name):
                return drafts.patiently(lambda: _read(folder, name, path, most_bytes))
        except OSError as error:
            raise explain(error, path) from None

    def read_if_present(self, path: str, most_bytes: int = MAX_DOCUMENT_BYTES) -> Content | None:
        try:
            return self.read(path, most_bytes)
        except WorkspaceError as error:
            if error.code == "not_found":
                return None
            raise

    def hash(self, path: str) -> Content:
        """As `read`, for a file of any size, but `data` is left empty."""
        try:
            with self._parent(path) as (folder, name), _opened(folder, name, path) as (file, facts):
                digest = hashlib.sha256()
                while block := file.read(min(facts.stamp.size + 1, 1 << 20)):
                    digest.update(block)
                return facts._replace(sha256=digest.hexdigest())
        except OSError as error:
            raise explain(error, path) from None

    def native_key(self, path: str) -> str | None:
        """What the file system knows the file by, whatever it is called. None if there is no file to be read."""
        with (
            suppress(OSError, WorkspaceError),
            self._parent(path) as (folder, name),
            _opened(folder, name, path) as (_, facts),
        ):
            return f"{facts.stamp.inode} {facts.birth}"
        return None

    def real_path(self, path: str) -> str:
        """The path with each name as its folder lists it, as far as they exist.

        Windows and macOS open `pub` for `PUB`. Windows also opens `.private` for its short name, such as `PRIVAT~1`,
        and `a.md` for `a.md.`. A rule about names holds only if it is asked about the real ones.
        """
        names: list[str] = []
        for name in path.split("/"):
            real = None
            with suppress(OSError), self.folder("/".join(names)) as folder:
                real = folder.real_name(name)
            if real != name and name.endswith((".", " ")):
                raise invalid(path, "a name ends with a dot or a space")
            names.append(real or name)
        return "/".join(names)

    def first_missing_folder(self, path: str) -> str:
        """The outermost folder that a file at the path would need made. Empty if there is none."""
        return next((folder for folder in reversed([*folders_around(path)]) if folder and not self.stamp(folder)), "")

    def require_free(self, path: str, *, make_folders: bool = False, moving: str = "") -> None:
        """Fails unless a file could be put here: its folder exists, and no name in it collides with this one.

        The file at `moving` is not in its own way, so its name can change in case alone.
        """
        folder_path, _, own_name = moving.rpartition("/")
        is_renamed = moving != path and folder_path == path.rpartition("/")[0]
        try:
            with self._parent(path) as (folder, name):
                _require_free(folder, name, path, own_name if is_renamed else "")
        except OSError as error:
            if not (make_folders and isinstance(error, FileNotFoundError)):
                raise _explain_write(error, path, creating=True) from None

    def commit(
        self,
        path: str,
        data: bytes,
        expected_hash: str | None,
        *,
        make_folders: bool = False,
        ticket: str = "",
        private: bool = True,
    ) -> None:
        """Replaces a file whose hash is still `expected_hash`, or with None creates one, in one step or not at all.

        If it raises, the file is as it was. Hold `Store.writing()` around it. `ticket` names the hidden draft, so
        that `discard_draft` can find one that a kill left behind. A new file that is `private` has mode 0600.
        """
        draft = drafts.draft_name(ticket or os.urandom(8).hex())
        try:
            with self._parent(path, make_folders and expected_hash is None) as (folder, name):
                old = drafts.patiently(lambda: _check(folder, name, path, expected_hash))

                def check_and_publish() -> None:
                    _check(folder, name, path, expected_hash)
                    self._require_in_place(folder, path)
                    drafts.publish(folder, draft, name, replace=old is not None)

                try:
                    drafts.write_draft(folder, draft, data, old, 0o600 if old or private else 0o666)
                    drafts.patiently(check_and_publish)
                finally:
                    drafts.remove(folder, draft)
                folder.sync()
        except OSError as error:
            raise _explain_write(error, path, creating=expected_hash is None) from None

    def move(self, source: str, target: str, expected_hash: str, *, make_folders: bool = False) -> None:
        """Renames a file whose hash still holds to a path that is free, in one step. Otherwise as `commit`."""
        try:
            with self._parent(source) as (old, old_name), self._parent(target, make_folders) as (new, new_name):

                def check_and_rename() -> None:
                    _check(old, old_name, source, expected_hash)
                    self.require_free(target, moving=source)
                    os.rename(old.at(old_name), new.at(new_name), src_dir_fd=old.descriptor, dst_dir_fd=new.descriptor)

                drafts.patiently(check_and_rename)
                if collision_key(source) == collision_key(target) and self.real_path(target) != target:
                    raise OSError(errno.EINVAL, "this file system does not change the case of a name")
                new.sync()
                old.sync()
        except OSError as error:
            raise explain(error, source, "move") from None

    def delete(self, path: str, expected_hash: str) -> None:
        """Removes a file whose hash still holds. Otherwise as `commit`."""
        try:
            with self._parent(path) as (folder, name):

                def check_and_unlink() -> None:
                    _check(folder, name, path, expected_hash)
                    os.unlink(folder.at(name), dir_fd=folder.descriptor)

                drafts.patiently(check_and_unlink)
                folder.sync()
        except OSError as error:
            raise explain(error, path, "delete") from None

    def remove_empty_folders(self, path: str, outermost: str) -> None:
        """Those around a path, from the inside up to `outermost`. One that holds anything stays."""
        with suppress(OSError, WorkspaceError):
            for around in folders_around(path):
                if outermost and (around + "/").startswith(outermost + "/"):
                    with self._parent(around) as (folder, name):
                        os.rmdir(folder.at(name), dir_fd=folder.descriptor)

    def discard_draft(self, path: str, ticket: str) -> None:
        with suppress(OSError), self._parent(path) as (folder, _):
            drafts.remove(folder, drafts.draft_name(ticket))

    @contextmanager
    def folder(self, path: str, make: bool = False) -> Iterator[Folder]:
        """The open folder at a path, or the root for an empty one. Unlike the other methods, it raises `OSError`."""
        folder = self._open_root()
        try:
            for name in path.split("/") if path else ():
                if name in ("", ".", ".."):
                    raise WorkspaceError("invalid_path", f"{path!r} is not a path inside the workspace")
                name = _on_disk(folder, name, path)
                if make:
                    with suppress(FileExistsError):
                        os.mkdir(folder.at(name), dir_fd=folder.descriptor)
                folder, outer = folder.enter(name), folder
                outer.close()
            yield folder
        finally:
            folder.close()

    def _open_root(self) -> Folder:
        try:
            folder = Folder.open(self.root)
        except OSError as error:
            cause = error.strerror
        else:
            status = folder.own_status()
            if (status.st_dev, status.st_ino) == self.root_key:
                return folder
            folder.close()
            cause = "another folder is in its place"
        raise WorkspaceError("workspace_changed", f"the workspace's folder is gone ({cause}); start the server again")

    @contextmanager
    def _parent(self, path: str, make: bool = False) -> Iterator[tuple[Folder, str]]:
        parent, _, name = path.rpartition("/")
        with self.folder(parent, make) as folder:
            yield folder, _on_disk(folder, name, path)

    def _require_in_place(self, folder: Folder, path: str) -> None:
        """An open folder stays open when it is moved, even out of the workspace."""
        with self._parent(path) as (again, _):
            if not os.path.samestat(again.own_status(), folder.own_status()):
                raise stale(path)


def _on_disk(folder: Folder, name: str, path: str) -> str:
    """A short name is refused here too, so that a path which skipped `real_path` cannot reach what is hidden."""
    if os.name == "nt" and "~" in name and collision_key(folder.real_name(name) or name) != collision_key(name):
        raise invalid(path, f"`{name}` is a short name; give the real one")
    return name if name.isascii() else folder.spelling(name)


def _scan_folder(folder: Folder, prefix: str, enter: Callable[[str], bool], scan: Scan) -> None:
    entries = folder.entries()
    if not all(entry.name.isascii() for entry in entries):
        entries = _nameable(entries, prefix, scan)
    files, make_stamp = scan.files, tuple.__new__  # a third of the time of `Stamp(...)`
    for entry in entries:
        name = entry.name
        if name[0] == ".":
            continue
        path = prefix + (name if name.isascii() else nfc(name))
        try:
            if entry.is_file(follow_symlinks=False):
                it = entry.stat(follow_symlinks=False) if HAS_DESCRIPTORS else folder.status(name)
                files[path] = make_stamp(Stamp, (it.st_size, it.st_mtime_ns, it.st_ctime_ns, it.st_dev, it.st_ino))
                if it.st_nlink > 1:
                    scan.has_hard_links = True
            elif entry.is_dir(follow_symlinks=False):
                if not enter(path):
                    scan.skipped.append(path)
                    continue
                if path.count("/") >= _DEEPEST_FOLDER:
                    raise OSError(errno.ENAMETOOLONG, "it is nested too deeply")
                inner = folder.enter(name)
                try:
                    _scan_folder(inner, path + "/", enter, scan)
                finally:
                    inner.close()
            elif entry.is_symlink():
                scan.links.append(path)
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
                scan.problems[path] = explain(error, path)


def _nameable(entries: list[os.DirEntry[str]], prefix: str, scan: Scan) -> list[os.DirEntry[str]]:
    """One entry for each name in NFC: the one that `Folder.spelling` finds."""
    chosen: dict[str, os.DirEntry[str]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.name != nfc(entry.name), entry.name)):
        name = nfc(entry.name)
        if name.startswith("."):
            continue
        if (legible := name.encode(errors="replace").decode()) != name:
            problem = "its name is not UTF-8"
        elif chosen.setdefault(name, entry) is not entry:
            legible, problem = entry.name, "another name in its folder differs only in Unicode normalisation"
        else:
            continue
        path = prefix + legible
        scan.problems[path] = WorkspaceError("invalid_path", f"{path!r} is out of reach: {problem}; rename it")
    return list(chosen.values())


@contextmanager
def _opened(folder: Folder, name: str, path: str) -> Iterator[tuple[BinaryIO, Content]]:
    """The file, and all of its `Content` but the bytes and their hash."""
    if not NO_FOLLOW:
        folder.refuse_link(name)
    now = time.time_ns()
    descriptor = os.open(folder.at(name), _READ_FLAGS, dir_fd=folder.descriptor)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe, socket or device"
            raise WorkspaceError("unsupported_format", f"{path!r} is {kind}, not a file")
        # File times move in ticks: of a few milliseconds on most disks, and of two seconds on the coarsest.
        latest = status.st_ctime_ns if HAS_DESCRIPTORS else status.st_mtime_ns
        tick = _SECOND_NS // 40 if latest % _SECOND_NS else 2 * _SECOND_NS
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            yield file, Content(path, b"", "", Stamp.of(status), abs(now - latest) > tick, birth_of(descriptor, status))
    finally:
        os.close(descriptor)


def _read(folder: Folder, name: str, path: str, most_bytes: int) -> Content:
    with _opened(folder, name, path) as (file, facts):
        data, stamp = b"", facts.stamp
        while max(stamp.size, len(data)) <= most_bytes:
            if not (block := file.read(max(stamp.size, len(data)) + 1)):
                return facts._replace(data=data, sha256=sha256(data))
            data += block
    raise too_large(path, most_bytes)


def _check(folder: Folder, name: str, path: str, expected_hash: str | None) -> os.stat_result | None:
    if expected_hash is None:
        _require_free(folder, name, path)
        return None
    status = folder.refuse_link(name)
    if _read(folder, name, path, max(2 * status.st_size, MAX_DOCUMENT_BYTES)).sha256 != expected_hash:
        raise stale(path)
    return status


def _require_free(folder: Folder, name: str, path: str, own_name: str = "") -> None:
    key = collision_key(name)
    for entry in folder.entries():
        if (entry.name.lower() if entry.name.isascii() else collision_key(entry.name)) == key and nfc(
            entry.name
        ) != own_name:
            if is_link(entry.stat(follow_symlinks=False)):
                raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
            twin = "" if entry.name == name else f" as {entry.name!r}, which some file systems take for the same name"
            raise WorkspaceError("already_exists", f"{path!r} already exists{twin}")


def _explain_write(error: OSError, path: str, *, creating: bool) -> WorkspaceError:
    if creating and error.errno in (errno.ENOENT, errno.ENOTDIR):
        return WorkspaceError("not_found", f"there is no folder {path.rpartition('/')[0]!r} to hold {path!r}")
    return explain(error, path, "write")
