"""`.tano/identities.json`, which gives each file an id. A damaged one is reported, never rebuilt."""

import json
from collections import Counter
from dataclasses import dataclass

from topaz.text import BYTE_ORDER_MARK, Json
from topaz.workspace.disk.files import Content, Files, sha256
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.values import parse, saved_like

PATH = ".tano/identities.json"
FORMAT = 1
MOST_BYTES = 16 * 1024 * 1024

_ITEM_GAPS = {"files": '}, {"path": ', "reservedIds": '", "'}


@dataclass(frozen=True, slots=True)
class Manifest:
    document: Json
    text: str = ""
    sha256: str | None = None
    """None until it has been written."""

    @staticmethod
    def unwritten(workspace_id: str) -> "Manifest":
        return Manifest({"format": FORMAT, "workspaceId": workspace_id, "revision": 0, "files": [], "reservedIds": []})

    def replace(self, files: Files, entries: list[Json], reserved: set[str]) -> "Manifest":
        """Writes the next revision, if anything differs and nobody has changed the file since it was read."""
        old = self.document
        if self.sha256 and entries == old["files"] and reserved == set(old["reservedIds"]):
            return self
        document = old | {"revision": old["revision"] + 1, "files": entries, "reservedIds": sorted(reserved)}
        text = saved_like(_laid_out(document), self.text)
        data = text.encode(errors="backslashreplace")
        if len(data) > MOST_BYTES:
            message = f"{PATH} would pass {MOST_BYTES:,} bytes with {len(entries):,} files; choose a smaller workspace"
            raise WorkspaceError("too_large", message)
        files.commit(PATH, data, self.sha256, make_folders=True, ticket="identities", private=False)
        return Manifest(document, text, sha256(data))


def _laid_out(document: Json) -> str:
    """A file to a line, which suits version control and avoids `json`'s slow indenting encoder."""
    members = []
    for key, value in document.items():
        text = json.dumps(value, ensure_ascii=False)
        if value and key in _ITEM_GAPS:
            # Neither gap can occur inside one of these strings, where a quote has a backslash before it.
            gap = _ITEM_GAPS[key]
            text = "[\n    " + text[1:-1].replace(gap, gap.replace(" ", "\n    ", 1)) + "\n  ]"
        members.append(f"  {json.dumps(key)}: {text}")
    return "{\n" + ",\n".join(members) + "\n}\n"


def read_content(files: Files) -> Content:
    try:
        return files.read(PATH, MOST_BYTES)
    except WorkspaceError as error:
        raise error if error.code == "workspace_changed" else _damaged(error.message) from None


def from_content(content: Content, workspace_id: str, *, known_valid: bool) -> Manifest:
    try:
        text = content.text
        document = json.loads(text.removeprefix(BYTE_ORDER_MARK)) if known_valid else parse(text, PATH)
    except WorkspaceError as error:
        raise _damaged(error.message) from None
    if not known_valid and (problem := _problem(document)):
        raise _damaged(f"in {PATH}, {problem}")
    if document["workspaceId"] != workspace_id:
        raise _damaged(f"{PATH} belongs to another workspace")
    return Manifest(document, text, content.sha256)


def _problem(document: Json) -> str | None:
    from topaz.workspace.formats import schemas

    if problem := schemas.MANIFEST.problem(document):
        return problem
    live = [entry for entry in document["files"] if not entry["deleted"]]
    for key in ("id", "path"):
        for value, count in Counter(entry[key] for entry in live).most_common(1):
            if count > 1:
                return f"two files have the {key} {value!r}"
    return None


def _damaged(problem: str) -> WorkspaceError:
    advice = "restore it from a backup or version control, as new ids would cut every link to a file"
    return WorkspaceError("identity_invalid", f"the manifest of file ids cannot be used: {problem}; {advice}")
