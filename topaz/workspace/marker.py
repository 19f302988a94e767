"""`.tano/config.json`, the file that makes a folder a workspace and gives it its id."""

import json
import re
from typing import Any

from topaz.text import BYTE_ORDER_MARK
from topaz.workspace.disk.files import Files
from topaz.workspace.errors import WorkspaceError

PATH = ".tano/config.json"
FORMAT = 1
UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")

_MOST_BYTES = 64 * 1024


def read_id(files: Files) -> str | None:
    """None for a folder that has no such file."""
    try:
        content = files.read_if_present(PATH, _MOST_BYTES)
        if content is None:
            return None
        config: Any = json.loads(content.text.removeprefix(BYTE_ORDER_MARK))
    except WorkspaceError as error:
        raise error if error.code == "workspace_changed" else _unusable(error.message) from None
    except (ValueError, RecursionError) as error:
        raise _unusable(f"it is not JSON ({error})") from None
    if not isinstance(config, dict):
        raise _unusable("it is not a JSON object")
    found = config.get("format", FORMAT)
    if found != FORMAT or found is True:
        message = f"{PATH} has format {json.dumps(found)[:40]}, and this release reads only format {FORMAT}"
        raise WorkspaceError("workspace_format", message)
    if not (isinstance(workspace_id := config.get("id"), str) and UUID.fullmatch(workspace_id)):
        raise _unusable("its `id` is not a UUID")
    return workspace_id


def missing(root: str) -> WorkspaceError:
    message = f"{root} is not a workspace, as it has no {PATH}; run `topaz workspace init` there"
    return WorkspaceError("workspace_uninitialized", message)


def _unusable(problem: str) -> WorkspaceError:
    return WorkspaceError("workspace_uninitialized", f"{PATH} cannot be used: {problem}")
