"""One self-contained HTML page that shows a vault: its folders and links, and the geometry of its vectors.

`contents` reads the notes, `layout` places them by links, and `geometry` by meaning. This module puts what they find,
as JSON, into `page/page.html`, with the style and the scripts beside that file and the library in `vendor/`.
"""

import base64
import hashlib
import os
import re
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from topaz.text import Json, compact_json, well_formed
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.map import layout
from topaz.workspace.notes.map.contents import PREVIEW_CHARS, contents
from topaz.workspace.notes.map.geometry import geometry
from topaz.workspace.notes.note import is_markdown
from topaz.workspace.notes.spaces import Space
from topaz.workspace.notes.vault import Vault

# They become one script, so each may use what an earlier one declares.
_SCRIPTS = (
    *("elements", "vault", "search", "search_box", "tree"),
    *("camera", "labels", "painting", "cloud"),
    *("spectrum", "overview", "note_panel", "main"),
)
_SLOT = re.compile(r"\{\{(\w+)\}\}")


def page(vault: Vault, graph: Graph, space: Space | None, why_no_space: str, folder: Path) -> str:
    """For a file in `folder`. Notes reach the page only as JSON, which its script puts into text nodes."""
    data = _data(vault, graph, space, why_no_space) | {"vaultAddress": _address(vault.workspace.root, folder)}
    parts = {
        "data": well_formed(compact_json(data)).replace("<", "\\u003c"),
        "style": _bundled("page/page.css"),
        "library": f"/*\n{_bundled('vendor/LICENSE')}*/\n{_bundled('vendor/d3-zoom.min.js')}",
        "script": '"use strict";\n' + "\n".join(_bundled(f"page/{name}.js") for name in _SCRIPTS),
    }
    digests = (base64.b64encode(hashlib.sha256(parts[name].encode()).digest()) for name in ("library", "script"))
    parts["allowed_scripts"] = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return _SLOT.sub(lambda slot: parts[slot[1]], _bundled("page/page.html"))


def _bundled(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _address(root: str, folder: Path) -> str:
    """Relative where it can be, so that the page and the vault can move together."""
    try:
        return quote(os.fsencode(Path(os.path.relpath(root, folder.resolve())).as_posix())) + "/"
    except ValueError:  # they are on two drives
        return Path(root).as_uri() + "/"


def _data(vault: Vault, graph: Graph, space: Space | None, why_no_space: str) -> Json:
    notes = contents(vault, graph)
    ties = [(number, other) for number, note in enumerate(notes) for other in note["links"] + note["parents"]]
    places, gap = layout.fitted(layout.by_links(graph.paths, ties))
    for note, place in zip(notes, places, strict=True):
        note["byLinks"] = place
    data = {
        "title": os.path.basename(vault.workspace.root),
        "isObsidian": os.path.isdir(os.path.join(vault.workspace.root, ".obsidian")),
        "cores": {etalon.sign: etalon.name for etalon in vault.config.etalons},
        "leftOut": _left_out(vault),
        "previewChars": PREVIEW_CHARS,
        "gap": gap,
        "notes": notes,
    }
    return data | ({"meaning": _add_meaning(notes, space)} if space else {"whyNoMeaning": why_no_space})


def _left_out(vault: Vault) -> dict[str, int]:
    """How many notes, for each reason."""
    counts = {reason: len(paths) for reason, paths in vault.index.left_out().items()}
    if unreadable := sum(map(is_markdown, vault.index.problems)):
        counts["reading failed, and `topaz notes index` says why"] = unreadable
    return counts


def _add_meaning(notes: list[Json], space: Space) -> Json:
    """Gives the notes that have a vector their places and neighbours, and returns what holds for them all."""
    numbers = {note["path"]: number for number, note in enumerate(notes)}
    placed = [numbers[path] for path, _ in space.places]
    shape = geometry(space.cloud.matrix, [notes[number]["length"] for number in placed])
    views = {"raw": shape.raw, "centred": shape.centred}
    places, gap = layout.fitted(shape.axes.positions)
    for row, place in enumerate(places):
        note = notes[placed[row]]
        note["byMeaning"] = place
        for name, view in views.items():
            note[name] = [(placed[other], cosine) for other, cosine in view.neighbours[row]]
    return {
        "dimensions": space.cloud.matrix.shape[1],
        "spectrum": {name: view.spectrum for name, view in views.items()},
        "meanCosine": {name: view.mean_cosine for name, view in views.items()},
        "gap": gap,
        "shownShare": shape.axes.share,
        "lengthCorrelation": shape.axes.length_correlation,
        "isLengthDepth": shape.axes.is_length_depth,
    }
