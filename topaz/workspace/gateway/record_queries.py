"""The tools that query objects, relations and tables."""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from topaz.server.calls import Call
from topaz.text import Json
from topaz.workspace.disk import paths
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import objects
from topaz.workspace.formats.formulas import Row
from topaz.workspace.formats.ordering import sort_by_value
from topaz.workspace.formats.tables import read_table
from topaz.workspace.formats.values import invalid, text_of
from topaz.workspace.formats.views import rows_in_view
from topaz.workspace.gateway.common import (
    completeness,
    is_visible,
    page,
    read_allowed_object,
    read_by_id,
    revision,
)
from topaz.workspace.identity.identities import Snapshot
from topaz.workspace.identity.sightings import Sighting
from topaz.workspace.place import Workspace

_OPEN_WORK: Json = {
    "types": ["task", "project", "experiment"],
    "includeArchived": False,
    "filters": [],
    "sort": {"field": "name", "direction": "asc"},
}


class _Record(NamedTuple):
    seen: Sighting
    fields: Json


class RecordQueries:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._records: dict[str, _Record] = {}
        """By path, as last read. One whose type is not allowed has no fields."""

    def query_objects(self, call: Call) -> Json:
        query = call.arguments.get("query", _OPEN_WORK)
        snapshot = self._workspace.identities.refresh()
        found, errors = self._allowed_records(snapshot)
        if query["types"]:
            found = [record for record in found if record.fields["type"] in query["types"]]
        if not query["includeArchived"]:
            found = [record for record in found if not record.fields["archived"]]
        if "relatedTo" in query:
            neighbours = self._neighbours(snapshot, _identity(query["relatedTo"]))
            found = [record for record in found if _identity(record.fields) in neighbours]
        for rule in query["filters"]:
            found = [record for record in found if _passes(_text(_value(record.fields, rule["field"])), rule)]
        found.sort(key=lambda record: _identity(record.fields))
        values = [_value(record.fields, query["sort"]["field"]) for record in found]
        found = sort_by_value(found, values, _text, descending=query["sort"]["direction"] == "desc")
        return page(found, call.arguments, self._describe, completeness(errors))

    def query_relations(self, call: Call) -> Json:
        sha256, relations = self._visible_relations(self._workspace.identities.refresh())
        about = {"workspaceId": self._workspace.id, "sha256": sha256}
        return page(relations, call.arguments, dict, about, "relations", default_limit=len(relations))

    def query_table(self, call: Call) -> Json:
        file_id = call.arguments["fileId"]
        content = read_by_id(self._workspace, file_id)
        if not paths.is_table(content.path):
            raise WorkspaceError("unsupported_format", f"{content.path!r} is not a .table.json file")
        table, view, rows = _viewed(content.text, content.path, call.arguments.get("viewId", ""))

        def describe(row: Row) -> Json:
            return row.stored | {"computed": {field["id"]: row.cell(field["id"]) for field in table["fields"]}}

        about = {"encoding": "utf8", "tableId": table["id"], "name": table["name"], "fields": table["fields"]}
        about = revision(self._workspace, file_id, content.path, content.sha256) | about
        return page(rows, call.arguments, describe, about | {"view": view})

    def _describe(self, record: _Record) -> Json:
        return revision(self._workspace, record.seen.id, record.seen.path, record.seen.sha256) | {
            "object": record.fields
        }

    def _allowed_records(self, snapshot: Snapshot) -> tuple[list[_Record], dict[str, WorkspaceError]]:
        errors = {path: error for path, error in snapshot.problems.items() if (path + "/").startswith(objects.FOLDER)}
        records = {}
        for path in filter(objects.is_record, snapshot.files):
            try:
                records[path] = self._record(snapshot.files[path])
            except WorkspaceError as error:
                errors[path] = error
        self._records = records
        allowed = [record for record in records.values() if record.fields]
        counts = Counter(_identity(record.fields) for record in allowed)
        for seen, fields in allowed:
            if counts[_identity(fields)] > 1:
                errors[seen.path] = invalid(seen.path, f"another record is also {_identity(fields)}")
        return [record for record in allowed if record.seen.path not in errors], errors

    def _record(self, seen: Sighting) -> _Record:
        if (known := self._records.get(seen.path)) and known.seen.sha256 == seen.sha256:
            return _Record(seen, known.fields)
        content = self._workspace.files.read(seen.path)
        try:
            fields = read_allowed_object(self._workspace, content)
        except WorkspaceError as error:
            if error.code != "out_of_scope":
                raise
            fields = {}
        return _Record(seen._replace(sha256=content.sha256), fields)

    def _neighbours(self, snapshot: Snapshot, identity: str) -> set[str]:
        edges = [(_identity(it["source"]), _identity(it["target"])) for it in self._visible_relations(snapshot)[1]]
        return {far for edge in edges for near, far in (edge, edge[::-1]) if near == identity}

    def _visible_relations(self, snapshot: Snapshot) -> tuple[str | None, list[Json]]:
        content = self._workspace.files.read_if_present(objects.RELATIONS_PATH)
        if content is None:
            return None, []

        def visible(end: Json) -> bool:
            if end["type"] in objects.FILE_TYPES:
                return end["id"] in snapshot.by_id and is_visible(self._workspace, snapshot.by_id[end["id"]].path)
            return end["type"] in self._workspace.policy.object_types

        return content.sha256, [
            it for it in _relations(content.text) if visible(it["source"]) and visible(it["target"])
        ]


_relations = lru_cache(maxsize=1)(objects.read_relations)


@lru_cache(maxsize=2)
def _viewed(text: str, path: str, view_id: str) -> tuple[Json, Json, list[Row]]:
    table = read_table(text, path)
    for view in table["views"]:
        if view_id in ("", view["id"]):
            return table, view, rows_in_view(table, view)
    known = ", ".join(view["id"] for view in table["views"])
    raise WorkspaceError("not_found", f"{path!r} has no view {view_id!r}, only {known}")


def _identity(reference: Json) -> str:
    return f"{reference['type']}/{reference['id']}"


def _value(fields: Json, name: str) -> Any:
    return fields["properties"].get(name.removeprefix("property:")) if name.startswith("property:") else fields[name]


def _text(value: Any) -> str:
    return text_of(value).lower()


def _passes(text: str, rule: Json) -> bool:
    operand = rule["value"].lower()
    return bool({"empty": not text, "equals": text == operand, "contains": operand in text}[rule["operator"]])
