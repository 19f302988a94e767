"""Which folder a file's imports start from. The command line, the editor and the workspace all ask here.

A file inside a package has the package's folder as its root. For any other file nothing on disk says, so its imports
are the evidence: `app/main.tpz` with `import lib.x` has the root `app` if there is an `app/lib/x.tpz`, and the folder
above if there is a `lib/x.tpz`.

A file that is named on the command line has a rule of its own, because the language takes it alone, in its own folder.
It belongs to the package around it only if it is the package's entry, or needs the package for its imports.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence

from topaz.compiler.resolve import Loader, LoadError, resolve
from topaz.compiler.resolve.loader import EXTENSION
from topaz.diagnostics import Code
from topaz.packages import has_manifest, relative_path
from topaz.packages.disk_loader import Overlay
from topaz.packages.text_files import read_text

_IMPORT_PATH = re.compile(r"^\ufeff?[ \t]*import[ \t]+([^\s{;/]+)", re.MULTILINE)


def package_around(folder: str) -> str | None:
    """The nearest folder with a manifest, from this one outwards. It is relative if `folder` is."""
    found = next(filter(has_manifest, _outwards(folder)), None)
    return found if found is None or os.path.isabs(folder) else relative_path(found)


def loose_root(file: str, top: str, overlay: Overlay | None = None) -> str:
    """For a file outside any package: the likeliest of the folders from its own up to `top`."""
    texts, own = overlay or {}, os.path.dirname(file) or os.curdir
    roots = list(_outwards(own))
    top = os.path.abspath(top)
    if top not in roots[1:]:
        return own
    try:
        text = texts[file] if file in texts else read_text(file, file)
    except LoadError:
        return own

    def holds(root: str, module_file: str) -> bool:
        path = os.path.normpath(os.path.join(root, module_file))
        return path in texts or os.path.isfile(path)

    root = likeliest_root(text, roots[: roots.index(top) + 1], holds)
    return root if os.path.isabs(file) else relative_path(root)


def likeliest_root(text: str, roots: Sequence[str], holds: Callable[[str, str], bool]) -> str:
    """The first root that has the most of the text's imports. `holds` is asked with a `/`-separated path."""
    files = [written.replace(".", "/") + EXTENSION for written in _IMPORT_PATH.findall(text)]
    return max(roots, key=lambda root: sum(holds(root, file) for file in files))


def needs_package(alone: Loader, in_package: Callable[[], Loader]) -> bool:
    """Whether a named file misses a module when taken alone, and does no worse in its package."""
    missing = _missing_modules(alone)
    return missing > 0 and _missing_modules(in_package()) <= missing


def _missing_modules(loader: Loader) -> int:
    return sum(found.code is Code.MODULE_NOT_FOUND for found in resolve(loader).diagnostics)


def _outwards(folder: str) -> Iterator[str]:
    folder = os.path.abspath(folder)
    while True:
        yield folder
        if folder == (folder := os.path.dirname(folder)):
            return
