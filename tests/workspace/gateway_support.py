"""A workspace on disk with its reviewer's commands, and a client of the gateway's tools."""

import hashlib
import json
import uuid

from jsonschema import Draft202012Validator
from served import Served
from support import Shell, write_files

from topaz.workspace.creation import initialise
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy


def digest(text):
    return hashlib.sha256(text if isinstance(text, bytes) else text.encode()).hexdigest()


def new_id():
    return str(uuid.uuid4())


def short_id():
    return uuid.uuid4().hex[:6]


def record(object_id, type="task", name="A task", description="", archived=False, **properties):
    fields = {"id": object_id, "type": type, "name": name, "description": description, "archived": archived}
    return {"version": 1, **fields, "properties": properties}


def record_file(fields):
    return {f".tano/objects/{fields['id']}.tano.json": json.dumps(fields)}


def view(view_id="all", filters=(), sorts=(), **more):
    return {
        "id": view_id,
        "name": view_id,
        "type": "table",
        "filters": [{"id": f"f{n}", "field": f, "operator": o, "value": v} for n, (f, o, v) in enumerate(filters)],
        "sorts": [{"field": field, "direction": direction} for field, direction in sorts],
        "groupBy": "",
        "hiddenFields": [],
        "widths": {},
        "aggregates": {},
        "wrap": False,
        "freeze": False,
        **more,
    }


def table(fields, rows, views=None, table_id="0a1b2c"):
    """`fields` maps an id to a type, to `=formula`, or to the field's keys. `rows` maps an id to its values."""

    def keys(kind):
        if isinstance(kind, dict):
            return kind
        return {"type": "formula", "formula": kind} if kind.startswith("=") else {"type": kind}

    return {
        "version": 1,
        "id": table_id,
        "name": "Parts",
        "archived": False,
        "fields": [{"id": name, "name": name.upper(), **keys(kind)} for name, kind in fields.items()],
        "rows": [{"id": name, "values": values} for name, values in rows.items()],
        "views": views or [view()],
    }


class Site:
    def __init__(self, folder, files=None, is_plain=False):
        self.root, self.data = folder / "my project", folder / "data"
        self.root.mkdir(parents=True)
        self.write(files or {})
        if not is_plain:
            initialise(self.open())

    def open(self, access="write"):
        return Workspace(str(self.root), str(self.data), Policy(access))

    def write(self, files):
        write_files(self.root, files)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def manifest(self):
        return json.loads(self.read(".tano/identities.json"))

    def tree(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def notes(self):
        paths = (path.relative_to(self.root).as_posix() for path in self.root.rglob("*.md"))
        return {path: self.read(path) for path in paths}

    def command(self, *words, **options):
        return Shell(self.root).topaz("workspace", *words, "--data-dir", self.data, **options)

    def serve(self, *flags):
        return Gateway("--workspace", str(self.root), "--data-dir", str(self.data), "--wall-seconds", "60", *flags)


class Gateway(Served):
    def ask(self, tool, **arguments):
        reply = self.reply(self.start(f"tano_{tool}", **arguments))["result"]
        assert not reply["isError"], reply["content"][0]["text"]
        Draft202012Validator(self.tools[f"tano_{tool}"]["outputSchema"]).validate(reply["structuredContent"])
        assert json.loads(reply["content"][0]["text"]) == reply["structuredContent"]
        return reply["structuredContent"]

    def refusal(self, tool, **arguments):
        """The error's code."""
        reply = self.reply(self.start(tool if tool.startswith("topaz_") else f"tano_{tool}", **arguments))["result"]
        assert reply["isError"], reply
        return reply["content"][0]["text"].partition(":")[0]

    def files(self, query=""):
        return {item["path"]: item for item in self.ask("query_files", query=query, limit=200)["items"]}

    def edit(self, path, content, reason="Because"):
        """Of the file as it is now, or else of a new one."""
        everything = {"layout": "table", "types": [], "includeArchived": True, "filters": [], "groupBy": "name"}
        if path.startswith(".tano/"):
            query = everything | {"sort": {"field": "name", "direction": "asc"}}
            found = {item["path"]: item for item in self.ask("query_objects", query=query)["items"]}.get(path)
        else:
            found = self.files(path).get(path)
        base = {"expectedHash": found["sha256"], "fileId": found["fileId"]} if found else {"expectedHash": None}
        text = content if isinstance(content, str) else json.dumps(content)
        return {"path": path, "content": text, "reason": reason, **base}

    def propose(self, contents, reason="Because"):
        edits = [self.edit(path, content, reason) for path, content in contents.items()]
        return self.ask("propose_changes", operationId=new_id(), edits=edits)

    def states(self, operation):
        return [item["status"] for item in self.ask("get_operation", operationId=operation["operationId"])["items"]]
