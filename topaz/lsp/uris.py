"""A document is known by its real path, so that two spellings of its URI are one document."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit


def path_of(uri: str) -> str:
    """A document that has no file keeps its URI, which is never an absolute path."""
    parts = urlsplit(uri)
    if parts.scheme != "file":
        return uri
    path = unquote(parts.path, errors="surrogateescape")
    if parts.netloc not in ("", "localhost"):
        path = f"//{parts.netloc}{path}"
    return os.path.realpath(path[1:] if os.name == "nt" and re.match("/[A-Za-z]:", path) else path)


def uri_of(path: str) -> str:
    return Path(path).as_uri() if os.path.isabs(path) else path
