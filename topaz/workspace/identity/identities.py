"""Keeps the manifest of file ids in step with the disk.

A refresh stats every file and compares the stamps with those of the last snapshot. When they are equal, that is all
it costs. Otherwise it reads the files that changed, and then, as the only writer, matches files to entries and
replaces the manifest. Snapshots are never changed, so threads share them without a lock.
"""

import json
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from topaz.text import BYTE_ORDER_MARK, Json
from topaz.workspace import marker
from topaz.workspace.disk.files import Content, Files, Scan, Stamp, stale
from topaz.workspace.disk.folders import linked
from topaz.workspace.disk.paths import folders_around, invalid, is_table, portability_problem
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.values import SHORT_ID
from topaz.workspace.identity import manifest
from topaz.workspace.identity.manifest import Manifest
from topaz.workspace.identity.matching import match
from topaz.workspace.identity.sightings import Sighting, SightingIndex, sight
from topaz.workspace.store.database import Store

UNSCANNED_NAMES = frozenset({"node_modules", "target", "dist"})

_ID_HOLDERS = (".tano/objects/", ".tano/relations.")
_ATTEMPTS = 3


@dataclass(frozen=True)
class Snapshot:
    manifest: Manifest
    files: dict[str, Sighting]
    """The live files, by path, hidden ones included."""
    stamps: dict[str, Stamp] | None
    """While a scan finds just these, the snapshot holds. None if it has to be made again anyway."""
    problems: dict[str, WorkspaceError] = field(default_factory=dict)
    """What is on disk but has no id, by path. A folder's path ends with `/`."""
    manifest_stamp: Stamp | None = None
    skipped: Sequence[str] = ()
    """The folders that were not entered, because of their names."""

    @cached_property
    def by_id(self) -> dict[str, Sighting]:
        return {seen.id: seen for seen in self.files.values()}

    def obstacle(self, path: str) -> WorkspaceError | None:
        """Why the scan could not tell what is at a path."""
        places = (path, *filter(None, folders_around(path))) if self.problems else ()
        return next((self.problems[it] for place in places for it in (place, place + "/") if it in self.problems), None)

    def last_path(self, file_id: str) -> str | None:
        """Also of a file that is gone."""
        if file_id in self.by_id:
            return self.by_id[file_id].path
        return next((entry["path"] for entry in self.manifest.document["files"] if entry["id"] == file_id), None)


class Identities:
    def __init__(self, files: Files, store: Store, workspace_id: str) -> None:
        self._files = files
        self._store = store
        self._index = SightingIndex(store)
        self._workspace_id = workspace_id
        self._snapshot = Snapshot(Manifest.unwritten(workspace_id), {}, None)
        self._reading_ahead = threading.Lock()
        self._read_ahead: dict[str, Sighting] = {}

    def create(self) -> Snapshot:
        """Writes a new workspace's first manifest."""
        with self._store.writing():
            scan = self._scan(self._snapshot)
            return self._reconcile(self._snapshot, scan, self._sightings(self._snapshot, scan), must_write=True)

    def recorded(self) -> Snapshot:
        """What the manifest says now, without a look at the other files."""
        snapshot = self._snapshot
        with suppress(WorkspaceError):
            if snapshot.manifest_stamp and snapshot.manifest_stamp == self._files.stamp(manifest.PATH):
                return snapshot
        content = manifest.read_content(self._files)
        if content.sha256 != snapshot.manifest.sha256:
            snapshot = self._load(content)
        self._snapshot = replace(snapshot, manifest_stamp=content.stamp if content.settled else None)
        return self._snapshot

    def refresh(self) -> Snapshot:
        snapshot = self.recorded()
        scan = self._scan(snapshot)
        if scan.files == snapshot.stamps:
            if (_texts(scan.problems), scan.skipped) != (_texts(snapshot.problems), snapshot.skipped):
                self._snapshot = snapshot = replace(snapshot, problems=scan.problems, skipped=scan.skipped)
            return snapshot
        # A first scan may take minutes, which other writers must not be kept waiting for.
        with self._reading_ahead:
            self._read_ahead = present = self._sightings(self._snapshot, scan)
        with self._store.writing():
            for _ in range(_ATTEMPTS):
                latest = self.recorded()
                # An older scan would bury a file that another process has just recorded, or that has since moved.
                if latest.manifest.sha256 != snapshot.manifest.sha256 or len(present) < len(scan.files):
                    scan = self._scan(latest)
                    present = self._sightings(latest, scan)
                try:
                    return self._reconcile(latest, scan, dict(present))
                except WorkspaceError as error:
                    if error.code != "stale_revision":
                        raise
        raise stale(manifest.PATH)

    def locate(self, file_id: str) -> tuple[Snapshot, Sighting | None]:
        """Scans only if the file is not as it was last seen."""
        snapshot = self.recorded()
        if not self._is_unchanged(snapshot.by_id.get(file_id)):
            snapshot = self.refresh()
        return snapshot, snapshot.by_id.get(file_id)

    def id_at(self, path: str) -> str | None:
        snapshot = self.recorded()
        if not self._is_unchanged(snapshot.files.get(path)):
            snapshot = self.refresh()
        return snapshot.files[path].id if path in snapshot.files else None

    def reserve(self, short_id: str) -> None:
        """Hold `Store.writing()` around it."""
        current = self.recorded().manifest
        current.replace(self._files, current.document["files"], {short_id, *current.document["reservedIds"]})

    @contextmanager
    def keeping_id(self, path: str, new_path: str) -> Iterator[str | None]:
        """Around our own change to a file, so that its id outlives a move before the next scan. Gives the id."""
        file_id = None
        with suppress(WorkspaceError):
            if stamp := self._files.stamp(path):
                birth = self._files.hash(path).birth
                known = self._index.load(path).values()
                file_id = next((it.id for it in known if it.native_key == (stamp.device, stamp.inode, birth)), None)
        yield file_id
        with suppress(WorkspaceError):
            if file_id and (stamp := self._files.stamp(new_path)):
                self._index.save([sight(self._files, new_path, stamp)._replace(id=file_id)])

    def _is_unchanged(self, seen: Sighting | None) -> bool:
        with suppress(WorkspaceError):
            return seen is not None and self._files.stamp(seen.path) == seen.stamp
        return False

    def _load(self, content: Content) -> Snapshot:
        known_valid = False
        with suppress(WorkspaceError):
            known_valid = self._index.is_valid_manifest(content.sha256)
        current = manifest.from_content(content, self._workspace_id, known_valid=known_valid)
        earlier = self._earlier()
        live = [entry for entry in current.document["files"] if not entry["deleted"]]
        files = {
            seen.path: seen
            for entry in live
            if (seen := earlier.get(entry["id"])) and seen.path == entry["path"] and seen.sha256 == entry["hash"]
        }
        return Snapshot(current, files, _stamps(files) if known_valid and len(files) == len(live) else None)

    def _earlier(self) -> dict[str, Sighting]:
        """By id. The index is only a help, so a store that cannot be written does not stop a query."""
        try:
            return self._index.load()
        except WorkspaceError as error:
            if error.code != "store_error":
                raise
            return self._snapshot.by_id

    def _scan(self, snapshot: Snapshot) -> Scan:
        scan = self._files.scan(lambda folder: folder.rpartition("/")[2] not in UNSCANNED_NAMES)
        own = self._files.scan(start=".tano")
        scan.files |= own.files
        # An ordinary link is just left out. One here would pass for a record or a sidecar that does not exist.
        own.problems |= {path: linked(path) for path in own.links}
        scan.problems = {
            path + "/" if error.code == "io_error" else path: error
            for path, error in (scan.problems | own.problems).items()
        }
        for path in scan.files.keys() - snapshot.files.keys():
            if path in (manifest.PATH, marker.PATH) or path.rpartition("/")[2] in UNSCANNED_NAMES:
                del scan.files[path]
            elif problem := portability_problem(path):
                del scan.files[path]
                scan.problems[path] = invalid(path, problem)
        return scan

    def _sightings(self, snapshot: Snapshot, scan: Scan) -> dict[str, Sighting]:
        found = {}
        for path, stamp in scan.files.items():
            seen = self._read_ahead.get(path) or snapshot.files.get(path)
            if not (seen and seen.stamp == stamp and seen.settled):
                seen = sight(self._files, path, stamp)
            if not seen.problem.startswith("not_found"):
                found[path] = seen
        return found

    def _reconcile(
        self, old: Snapshot, scan: Scan, present: dict[str, Sighting], *, must_write: bool = False
    ) -> Snapshot:
        earlier = self._earlier()
        unlisted = tuple(path.lstrip("/") for path in scan.problems if path.endswith("/"))
        old_entries = old.manifest.document["files"]
        # What lies in a folder that cannot be listed is not known to be gone.
        unseen = {entry["path"] for entry in old_entries if (entry["path"] + "/").startswith(unlisted)}
        matched = match([entry for entry in old_entries if entry["path"] not in unseen], earlier, present)

        reserved = {*old.manifest.document["reservedIds"], *(entry["id"] for entry in old_entries)}
        for path, seen in present.items():
            if (path.startswith(_ID_HOLDERS) or is_table(path)) and earlier.get(seen.id) != seen:
                reserved.update(self._ids_in(path))
        continued = {entry["id"] for entry in matched.values()}
        entries = {
            entry["path"]: entry if entry["path"] in unseen else entry | {"deleted": True}
            for entry in old_entries
            if entry["id"] not in continued
        }
        for path, seen in present.items():
            entries[path] = entry = _entry(seen, matched.get(path), reserved)
            if seen.id != entry["id"]:
                present[path] = seen._replace(id=entry["id"])

        try:
            written = old.manifest.replace(self._files, [entries[path] for path in sorted(entries)], reserved)
        except WorkspaceError as error:
            if error.code != "io_error" or must_write:
                raise
            return self._keep(_without_new_ids(old.manifest, present, matched, scan, error))
        with suppress(WorkspaceError):
            changed = [seen for seen in present.values() if earlier.get(seen.id) != seen]
            self._index.save(changed, earlier.keys() - {entry["id"] for entry in entries.values()}, written.sha256)
        return self._keep(Snapshot(written, present, _stamps(present), scan.problems, skipped=scan.skipped))

    def _keep(self, snapshot: Snapshot) -> Snapshot:
        self._snapshot, self._read_ahead = snapshot, {}
        return snapshot

    def _ids_in(self, path: str) -> list[str]:
        """The ids of an object, a table or the relations, which no file may be given. A broken file has none."""
        with suppress(WorkspaceError, ValueError, RecursionError, AttributeError, TypeError):
            document = json.loads(self._files.read(path).text.removeprefix(BYTE_ORDER_MARK))
            holders = document.get("relations", ()) if path.startswith(_ID_HOLDERS[1]) else [document]
            return [holder["id"] for holder in holders if SHORT_ID.fullmatch(holder.get("id", ""))]
        return []


def _entry(seen: Sighting, old: Json | None, reserved: set[str]) -> Json:
    if old is None:
        while (file_id := os.urandom(3).hex()) in reserved:
            pass
        reserved.add(file_id)
        return {"path": seen.path, "id": file_id, "hash": seen.sha256, "version": 1, "deleted": False}
    sha256 = seen.sha256 or old["hash"]
    version = old["version"] + (old["hash"] not in ("", sha256))
    return old | {"path": seen.path, "hash": sha256, "version": version, "deleted": False}


def _without_new_ids(
    current: Manifest, present: dict[str, Sighting], matched: dict[str, Json], scan: Scan, error: WorkspaceError
) -> Snapshot:
    """On a full or read-only disk, the files that have an id can still be read. An id that is not on disk is none."""
    problems = {
        path: WorkspaceError("identity_missing", f"{path!r} has no id yet: {error.message}")
        for path in present.keys() - matched.keys()
    }
    files = {path: present[path] for path in matched}
    return Snapshot(current, files, None, scan.problems | problems, skipped=scan.skipped)


def _stamps(files: dict[str, Sighting]) -> dict[str, Stamp] | None:
    stamps = {path: seen.stamp for path, seen in files.items() if seen.settled}
    return stamps if len(stamps) == len(files) else None


def _texts(problems: dict[str, WorkspaceError]) -> dict[str, str]:
    return {path: str(error) for path, error in problems.items()}
