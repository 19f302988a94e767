"""Notices that the installation has changed under a running server, as it does in an upgrade.

Much is imported only when it is first needed, and children start all the time. After such a change either can fail in
any way at all, and the only remedy is a restart.
"""

import os
import sys
from pathlib import Path

# Installing or removing a package changes the folder that holds it.
_PLACES = [str(Path(__file__).resolve().parents[1]), sys.executable]
_PLACES += [entry for entry in sys.path if os.path.basename(entry) in ("site-packages", "dist-packages")]


def _stamps() -> list[int | None]:
    stamps: list[int | None] = []
    for place in _PLACES:
        try:
            stamps.append(os.stat(place).st_mtime_ns)
        except OSError:
            stamps.append(None)
    return stamps


_AT_LAUNCH = _stamps()


def with_remedy(failure: str) -> str:
    """The account of an unexpected failure, with what to do about it if the installation is the likely cause."""
    if _stamps() == _AT_LAUNCH:
        return failure
    return f"the installation has changed since this server started, so it needs a restart ({failure})"
