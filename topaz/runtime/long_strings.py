"""Appending to a long string, and counting its bytes, in time that does not depend on its length.

CPython lengthens a string in place only if nothing else holds it. But the string that is appended to is often still
held: by a record, by a caller, or by `s` in

    let next = s + piece
    if next.byteLength() > s.byteLength() { s = next }

What is rarely still held is the version before that one. So a growing string's last few versions are kept, as a
*family*, and each is a prefix of the newest. To append to the newest, an older one that the program has let go of is
brought up to date, and lengthened in place. Two versions then take turns:

    "a" is free,  "ab" + "c"   makes "a"  into "abc"
    "ab" is free, "abc" + "d"  makes "ab" into "abcd"

Reference counts only choose which version to try. If it is held after all, Python copies it, so this is never wrong.
"""

from __future__ import annotations

from sys import getrefcount

from topaz.runtime.library.common import utf8

LONG = 8192
"""Copying a shorter string costs less than `appended` does."""

_WORTH_COUNTING_ONCE = 200
_MOST_VERSIONS = 6
_SCALARS_BETWEEN_SWEEPS = 100_000


def _references_to_a_local() -> int:
    text = str(object())
    return getrefcount(text)


ALONE = _references_to_a_local()
"""What `getrefcount(variable)` gives when nothing else holds the variable's value."""
_ONLY_IN_ITS_FAMILY = 2  # and in the argument of `getrefcount`

_families: dict[int, list[str]] = {}
"""By the `id` of the newest version, which is the last."""
_latest = [""]
"""The family that was last appended to. It is kept out of `_families`, where its key would change each time."""
_byte_lengths: dict[int, int] = {}
"""By `id`, and only for strings that a family holds, so that no other string can get that `id`."""
_room = _SCALARS_BETWEEN_SWEEPS


def appended(text: str, piece: str) -> str:
    """`text + piece`."""
    global _room
    _room -= len(piece)
    versions = _latest
    if versions[-1] is not text or getrefcount(versions[0]) > _ONLY_IN_ITS_FAMILY or _byte_lengths:
        return _appended_in_any_family(text, piece) if piece else text
    longer = versions.pop(0)
    longer += text[len(longer) :] + piece
    versions.append(longer)
    return longer


def _appended_in_any_family(text: str, piece: str) -> str:
    global _latest, _room
    size = byte_length(text) + len(utf8(piece)) if _byte_lengths and not text.isascii() else 0
    if _latest[-1] is not text:
        if _families.setdefault(id(_latest[-1]), _latest) is not _latest:
            _forget_lengths(_latest)
        _latest = _families.pop(id(text), [text])
    versions, free = _latest, 0
    while versions[free] is not text and getrefcount(versions[free]) > _ONLY_IN_ITS_FAMILY:
        free += 1
    if versions[free] is text and len(versions) < _MOST_VERSIONS:
        longer = text + piece
        _room -= len(text)
    else:
        longer = versions.pop(0 if versions[free] is text else free)
        if _byte_lengths:
            _byte_lengths.pop(id(longer), None)
        longer += text[len(longer) :] + piece
    versions.append(longer)
    if size:
        _byte_lengths[id(longer)] = size
    if _room < 0:
        _sweep()
    return longer


def byte_length(text: str) -> int:
    """For a string that is not ASCII."""
    global _room
    if len(text) < _WORTH_COUNTING_ONCE:
        return len(utf8(text))
    size = _byte_lengths.get(id(text))
    if size is None:
        if _latest[-1] is not text:
            _families.setdefault(id(text), [text])
        size = _byte_lengths[id(text)] = len(utf8(text))
        _room -= len(text)
        if _room < 0:
            _sweep()
    return size


def _sweep() -> None:
    """Drops each family whose newest version the program has let go of."""
    global _room
    _room = _SCALARS_BETWEEN_SWEEPS + len(_latest[-1])
    for key, versions in list(_families.items()):
        if getrefcount(versions[-1]) > _ONLY_IN_ITS_FAMILY:
            _room += len(versions[-1])
        else:
            _forget_lengths(_families.pop(key))


def _forget_lengths(versions: list[str]) -> None:
    for version in versions:
        _byte_lengths.pop(id(version), None)


def forget_all() -> None:
    _byte_lengths.clear()
    _families.clear()
    _latest[:] = [""]
