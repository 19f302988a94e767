"""The tools that list files and read them by id. A listing is answered from the last scan, and reads only sidecars."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

from topaz.server.calls import Call
from topaz.text import Json
from topaz.workspace.disk import paths
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import metadata
from topaz.workspace.formats.ordering import sort_by_value
from topaz.workspace.formats.properties import scalars_in
from topaz.workspace.formats.values import invalid, is_empty, plain_number, text_of
from topaz.workspace.gateway.common import completeness, is_visible, page, read_by_id, revision
from topaz.workspace.identity import manifest
from topaz.workspace.identity.identities import Snapshot
from topaz.workspace.identity.sightings import Sighting
from topaz.workspace.place import Workspace

_EVERYTHING: Json = {"directory": "", "recursive": True, "filters": [], "sort": {"field": "path", "direction": "asc"}}
_SIMPLE_FIELDS: dict[str, Callable[[Sighting], Any]] = {
    "path": lambda seen: seen.path,
    "name": lambda seen: seen.path.rpartition("/")[2],
    "type": lambda seen: metadata.handler_of(seen.path),
    "size": lambda seen: seen.stamp.size,
    "modified": lambda seen: plain_number(seen.stamp.modified_ns / 1e6),
}


class FileQueries:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sidecars: dict[str, tuple[str, Json]] = {}
        """By file id: the hash and content of its sidecar when that was last read."""
        self._last_query: tuple[Snapshot, Json, list[Sighting], Json] | None = None

    def query_files(self, call: Call) -> Json:
        asked = {"query": call.arguments.get("query", ""), "database": call.arguments.get("database", _EVERYTHING)}
        if directory := asked["database"]["directory"]:
            real = self._workspace.files.real_path(paths.portable(directory))
            asked["database"] = asked["database"] | {"directory": real}
        snapshot = self._workspace.identities.refresh()
        # A client that pages asks the same again and again.
        last = self._last_query
        if not (
            last and last[0].files is snapshot.files and last[0].problems is snapshot.problems and last[1] == asked
        ):
            last = self._last_query = (snapshot, asked, *self._select(snapshot, **asked))
        about = last[3] | {"identitySource": manifest.PATH}
        return page(last[2], call.arguments, lambda seen: self._describe(snapshot, seen), about)

    def read_file(self, call: Call) -> Json:
        file_id = call.arguments["fileId"]
        content = read_by_id(self._workspace, file_id)
        if metadata.handler_of(content.path) in metadata.TEXT_HANDLERS:
            body = {"encoding": "utf8", "content": content.text}
        else:
            body = {"encoding": "base64", "content": b64encode(content.data).decode()}
        return revision(self._workspace, file_id, content.path, content.sha256) | body

    def _select(self, snapshot: Snapshot, query: str, database: Json) -> tuple[list[Sighting], Json]:
        query, prefix = paths.nfc(query).lower(), paths.nfc(database["directory"] and database["directory"] + "/")
        recursive, policy = database["recursive"], self._workspace.policy

        def wanted(path: str) -> bool:
            in_folder = path.startswith(prefix) and (recursive or "/" not in path[len(prefix) :])
            return in_folder and query in path.lower() and is_visible(self._workspace, path)

        def may_hold_wanted(folder: str) -> bool:
            reached = prefix.startswith(folder) or (recursive and folder.startswith(prefix))
            return folder == "/" or (reached and not folder.startswith(".") and policy.leads_into_scope(folder[:-1]))

        errors = {
            path.rstrip("/"): error
            for path, error in snapshot.problems.items()
            if (may_hold_wanted(path) if path.endswith("/") else wanted(path))
        }
        found = []
        for seen in sorted(seen for path, seen in snapshot.files.items() if wanted(path)):  # by id, which breaks ties
            try:
                if seen.problem:
                    raise seen.error
                self._sidecar(snapshot, seen)
                found.append(seen)
                # The file is listed, but a filter on its properties may miss it.
                if seen.frontmatter and (problem := metadata.read_frontmatter(seen.frontmatter).problem):
                    raise invalid(seen.path, problem)
            except WorkspaceError as error:
                errors[seen.path] = error
        for rule in database["filters"]:
            found = [seen for seen in found if self._passes(snapshot, seen, rule)]
        values = list(map(self._field(snapshot, database["sort"]["field"]), found))
        found = sort_by_value(found, values, _text, descending=database["sort"]["direction"] == "desc")
        return found, completeness(errors, [folder for folder in snapshot.skipped if may_hold_wanted(folder + "/")])

    def _passes(self, snapshot: Snapshot, seen: Sighting, rule: Json) -> bool:
        """A list passes if any of its items does."""
        name, operand = rule["field"], paths.nfc(rule["value"]).lower()
        value = self._field(snapshot, name)(seen)
        if rule["operator"] == "empty":
            return is_empty(value)
        texts = list(map(text_of, scalars_in(value)))
        if seen.frontmatter and name.startswith("property:"):
            texts += metadata.read_frontmatter(seen.frontmatter).texts.get(name.removeprefix("property:"), ())
        lowered = (paths.nfc(text).lower() for text in texts)
        return operand in lowered if rule["operator"] == "equals" else any(operand in text for text in lowered)

    def _field(self, snapshot: Snapshot, name: str) -> Callable[[Sighting], Any]:
        if name in _SIMPLE_FIELDS:
            return _SIMPLE_FIELDS[name]
        if name == "tags":
            return lambda seen: self._metadata(snapshot, seen)["tags"]
        return lambda seen: self._metadata(snapshot, seen)["properties"].get(name.removeprefix("property:"))

    def _describe(self, snapshot: Snapshot, seen: Sighting) -> Json:
        sidecar = self._sidecar(snapshot, seen)
        return revision(self._workspace, seen.id, seen.path, seen.sha256) | {
            "size": seen.stamp.size,
            "modified": _SIMPLE_FIELDS["modified"](seen),
            "handler": metadata.handler_of(seen.path),
            "metadata": self._metadata(snapshot, seen),
            "metadataHash": sidecar and sidecar[0],
        }

    def _metadata(self, snapshot: Snapshot, seen: Sighting) -> Json:
        if sidecar := self._sidecar(snapshot, seen):
            return sidecar[1]
        return metadata.no_metadata(seen.id) | metadata.read_frontmatter(seen.frontmatter).fields

    def _sidecar(self, snapshot: Snapshot, seen: Sighting) -> tuple[str, Json] | None:
        if paths.is_markdown(seen.path):
            return None
        if (sidecar := snapshot.files.get(path := metadata.sidecar_path(seen.id))) is None:
            if obstacle := snapshot.obstacle(path):
                raise WorkspaceError(obstacle.code, obstacle.message)
            return None
        known = self._sidecars.get(seen.id)
        if not (known and known[0] == sidecar.sha256):
            content = self._workspace.files.read(sidecar.path, metadata.SIDECAR_BYTES)
            known = self._sidecars[seen.id] = (content.sha256, metadata.read_sidecar(content.text, seen.id))
        return known


def _text(value: Any) -> str:
    return ",".join(map(text_of, scalars_in(value))).lower()
