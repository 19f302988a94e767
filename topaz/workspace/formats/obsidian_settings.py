"""The files that a vault's own Obsidian settings leave out: its templates, and its "Excluded files"."""

import re
from typing import NamedTuple

from topaz.text import Json
from topaz.workspace.disk.files import Files
from topaz.workspace.disk.paths import nfc
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.values import invalid, parse

_TEMPLATES = ".obsidian/templates.json"
_APP = ".obsidian/app.json"


class Exclusions(NamedTuple):
    rules: list[tuple[re.Pattern[str], str]]
    """Each with the reason that it gives."""
    problems: dict[str, WorkspaceError]
    """By path, the settings that could not be used."""

    def reason(self, path: str) -> str | None:
        """Why a file is left out, or None if it is not."""
        return next((reason for pattern, reason in self.rules if pattern.search(path)), None)


def read_exclusions(files: Files) -> Exclusions:
    """It reads two small files, so it can be called for each scan."""
    found = Exclusions([], {})
    folder = _settings(files, _TEMPLATES, found).get("folder")
    if isinstance(folder, str) and (folder := folder.strip().strip("/")):
        found.rules.append((_starting_with(folder + "/"), f"`{folder}` is the folder of templates in {_TEMPLATES}"))
    filters = _settings(files, _APP, found).get("userIgnoreFilters")
    for given in filters if isinstance(filters, list) else ():
        if not (isinstance(given, str) and (given := given.strip())):
            continue
        # As in Obsidian: a regular expression between slashes, or else the start of a path.
        is_expression = len(given) > 2 and given[0] == given[-1] == "/"
        try:
            pattern = re.compile(nfc(given[1:-1]), re.IGNORECASE) if is_expression else _starting_with(given)
        except re.error as error:
            found.problems[_APP] = invalid(_APP, f"the excluded files `{given}` cannot be matched ({error})")
        else:
            found.rules.append((pattern, f"`{given}` is among the excluded files in {_APP}"))
    return found


def _starting_with(text: str) -> re.Pattern[str]:
    return re.compile(r"\A" + re.escape(nfc(text)), re.IGNORECASE)


def _settings(files: Files, path: str, found: Exclusions) -> Json:
    try:
        content = files.read_if_present(path)
        settings = parse(content.text, path) if content and content.data.strip() else None
    except WorkspaceError as error:
        found.problems[path] = error
        return {}
    return settings if isinstance(settings, dict) else {}
