"""A file's birth: its generation number or time of creation, which tells it from an earlier one with the same inode.

File systems hand a freed inode to the next new file. Without this, deleting one file and creating another would look
like a move, and the new file would inherit the old one's id and proposals.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

_GET_GENERATION = 0x80087601  # FS_IOC_GETVERSION
_AT_EMPTY_PATH = 0x1000
_STATX_BTIME = 0x800
_STATX_BYTES = 256
_BTIME_FIELD = slice(80, 92)


def birth_of(descriptor: int, status: os.stat_result) -> str:
    """Empty if the file system does not say."""
    if sys.platform != "linux":
        return str(getattr(status, "st_birthtime", status.st_ctime_ns if os.name == "nt" else ""))
    import fcntl

    with suppress(OSError):
        if any(generation := fcntl.ioctl(descriptor, _GET_GENERATION, bytes(8))):
            return generation.hex()
    return _birth_time_reader()(descriptor)


@cache
def _birth_time_reader() -> Callable[[int], str]:
    import ctypes

    statx = getattr(ctypes.CDLL(None), "statx", None)

    def birth_time(descriptor: int) -> str:
        record = ctypes.create_string_buffer(_STATX_BYTES)
        if statx is None or statx(descriptor, b"", _AT_EMPTY_PATH, _STATX_BTIME, record) != 0:
            return ""
        return record.raw[_BTIME_FIELD].hex() if int.from_bytes(record.raw[:4], sys.byteorder) & _STATX_BTIME else ""

    return birth_time
