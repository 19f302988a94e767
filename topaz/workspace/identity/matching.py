"""Decides which file on disk is which entry of the manifest, after moves, swaps and saves by replacement."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from topaz.text import Json
from topaz.workspace.identity.sightings import Sighting

_T = TypeVar("_T")


def match(entries: list[Json], earlier: Mapping[str, Sighting], present: Mapping[str, Sighting]) -> dict[str, Json]:
    """By present path, the entry that each file continues. `earlier` is by file id. New files are left out."""
    # A tombstone comes back only for the very same file, as when it was moved out of the workspace and in again.
    waiting = {entry["id"]: entry for entry in entries if entry["id"] in earlier and earlier[entry["id"]].birth}
    waiting |= {entry["id"]: entry for entry in entries if not entry["deleted"]}
    unmatched = dict(present)
    matched: dict[str, Json] = {}

    def pair(entry: Json, seen: Sighting) -> None:
        matched[unmatched.pop(seen.path).path] = waiting.pop(entry["id"])

    def same_file(entry: Json, seen: Sighting) -> bool:
        old = earlier.get(entry["id"])
        if old is None or old.native_key != seen.native_key:
            return False
        # With no birth to go by, a reused inode must be told from a move by what a move keeps.
        same_name = entry["path"].rpartition("/")[2] == seen.path.rpartition("/")[2]
        return bool(old.birth) or same_name or old.sha256 == seen.sha256

    def pair_by_path(accept: Callable[[Json, Sighting], bool]) -> None:
        for entry in list(waiting.values()):
            if (seen := unmatched.get(entry["path"])) and accept(entry, seen):
                pair(entry, seen)

    pair_by_path(same_file)
    by_key = _groups(unmatched.values(), lambda seen: seen.native_key)
    keyed = [entry for entry in waiting.values() if entry["id"] in earlier]
    elsewhere: set[str] = set()
    for key, old in _groups(keyed, lambda entry: earlier[entry["id"]].native_key).items():
        new = [seen for seen in by_key.get(key, ()) if same_file(old[0], seen)]
        if len(old) == len(new) == 1:
            pair(old[0], new[0])
        elif new:
            elsewhere.update(entry["id"] for entry in old)

    waiting = {file_id: entry for file_id, entry in waiting.items() if not entry["deleted"]}
    pair_by_path(lambda entry, seen: entry["id"] not in elsewhere)

    by_hash = _groups(unmatched.values(), lambda seen: seen.sha256)
    last_hashes = _groups(waiting.values(), lambda e: earlier[e["id"]].sha256 if e["id"] in earlier else e["hash"])
    for sha256, old in last_hashes.items():
        if sha256 and len(old) == len(new := by_hash.get(sha256, [])) == 1:
            pair(old[0], new[0])
    return matched


def _groups(items: Iterable[_T], key: Callable[[_T], Hashable]) -> dict[Hashable, list[_T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
