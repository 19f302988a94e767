"""Makes a folder a workspace."""

import json
import uuid
from contextlib import suppress

from topaz.workspace import marker
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.identity import manifest
from topaz.workspace.identity.identities import Identities
from topaz.workspace.place import Workspace


def initialise(workspace: Workspace) -> None:
    """The marker is written last, so an interrupted run leaves a plain folder, and can be repeated."""
    files = workspace.files
    with workspace.store.writing():
        if marker.read_id(files):
            return
        if files.stamp(manifest.PATH) is None:
            workspace_id = str(uuid.uuid4())
            Identities(files, workspace.store, workspace_id).create()
        else:
            workspace_id = _id_of_first_manifest(workspace)
        config = json.dumps({"id": workspace_id, "format": marker.FORMAT}, indent=2) + "\n"
        files.commit(marker.PATH, config.encode(), None, ticket="config", private=False)


def _id_of_first_manifest(workspace: Workspace) -> str:
    with suppress(ValueError, TypeError, KeyError):
        document = json.loads(manifest.read_content(workspace.files).data)
        if document["revision"] == 1 and marker.UUID.fullmatch(document["workspaceId"]):
            return str(document["workspaceId"])
    message = f"{marker.PATH} is missing but {manifest.PATH} is not; restore it, or remove all of .tano to start anew"
    raise WorkspaceError("workspace_uninitialized", message)
