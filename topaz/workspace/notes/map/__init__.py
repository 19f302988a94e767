"""One self-contained HTML page that shows a vault: its hierarchy, and the geometry of its vectors."""

import base64
import hashlib
import os
import re
from importlib.resources import files

from topaz.text import Json, compact_json
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.map.geometry import geometry
from topaz.workspace.notes.spaces import Space
from topaz.workspace.notes.vault import Vault

_EXCERPT_CHARS = 280
_SLOT = re.compile(r"\{\{(\w+)\}\}")


def page(vault: Vault, graph: Graph, space: Space | None, why_no_space: str) -> str:
    """Notes reach the page only as JSON, which its script puts into text nodes."""
    parts = {name: files(__name__).joinpath(f"page.{name}").read_text("utf-8") for name in ("html", "css", "js")}
    data = compact_json(_data(vault, graph, space, why_no_space))
    parts["data"] = data.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")
    parts["js_hash"] = base64.b64encode(hashlib.sha256(parts["js"].encode()).digest()).decode()
    return _SLOT.sub(lambda slot: parts[slot[1]], parts["html"])


def _data(vault: Vault, graph: Graph, space: Space | None, why_no_space: str) -> Json:
    numbers = {path: number for number, path in enumerate(graph.paths)}
    signs = vault.signs(graph)
    notes: list[Json] = [
        {
            "path": note.path,
            "level": note.level,
            "sign": signs[note.path].sign,
            "core": next(iter(vault.config.cores_in(signs[note.path].sign)), ""),
            "tags": note.tags,
            "parents": [numbers[parent] for parent in graph.hierarchy_parents(note.path)],
            "excerpt": _excerpt(vault.body_of(note) or ""),
        }
        for note in map(graph.notes.__getitem__, graph.paths)
    ]
    data = {
        "title": os.path.basename(vault.workspace.root).encode(errors="replace").decode(),
        "cores": {etalon.sign: etalon.name for etalon in vault.config.etalons},
        "notes": notes,
    }
    if space is None:
        return data | {"whyNoMeaning": why_no_space}
    shape = geometry(space.cloud.matrix)
    placed = [numbers[path] for path, _ in space.places]
    for row, number in enumerate(placed):
        notes[number]["at"] = shape.positions[row]
        for name, view in (("raw", shape.raw), ("centred", shape.centred)):
            notes[number][name] = [(placed[other], score) for other, score in view.neighbours[row]]
    return data | {
        "dimensions": space.cloud.matrix.shape[1],
        "spectrum": {"raw": shape.raw.spectrum, "centred": shape.centred.spectrum},
        "meanCosine": {"raw": shape.raw.mean_cosine, "centred": shape.centred.mean_cosine},
    }


def _excerpt(body: str) -> str:
    text = " ".join(body[: 8 * _EXCERPT_CHARS].split())
    return text if len(text) <= _EXCERPT_CHARS else text[:_EXCERPT_CHARS] + "…"
