"""The diagnostics that a set of edits to Topaz sources would leave. The checking is done in checker processes."""

import json
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.sandbox.messages import CheckOutcome, LspDiagnostic
from topaz.sandbox.sources import Project
from topaz.sandbox.supervisor import Allowance
from topaz.text import Json
from topaz.workspace.disk.paths import folders_around, is_topaz
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.identity.identities import UNSCANNED_NAMES
from topaz.workspace.place import Workspace

MOST_IMPORTERS = 50

_IMPORT = re.compile(r"\bimport\s+([^\s{;/]+)")


def project(workspace: Workspace, entry: str, overlay: Mapping[str, str], beside: Mapping[str, str]) -> Project:
    """`overlay` is by path in the workspace, and `beside` by path from the module root."""
    settings = {"root": workspace.root, "directories": workspace.policy.directories, "beside": dict(beside)}
    return Project("topaz.workspace.review.modules", settings, entry, dict(overlay))


def findings(
    workspace: Workspace, sandbox: Sandbox, limits: Limits, edits: Mapping[str, str], only: str = ""
) -> dict[str, Json]:
    """For each edited Topaz source, or `only` one: its `diagnostics` and `warnings` with all the edits in place.

    Errors in the unedited files that import it count as its own. Each finding has `file`. `unchecked` says why a check
    was not finished.
    """
    sources = {path: text for path, text in edits.items() if is_topaz(path)}
    if not sources:
        return {}
    reports: dict[str, CheckOutcome] = {}

    def check(entry: str) -> CheckOutcome:
        if entry not in reports:
            reports[entry] = sandbox.check(project(workspace, entry, sources, {}), Allowance(limits))
        return reports[entry]

    result: dict[str, Json] = {}
    imports = _imported_paths(workspace, sources)
    deadline = monotonic() + 2 * limits.seconds
    for path in [only] if only else sources:
        own = check(path)
        errors, unchecked = _located(own["diagnostics"], path), [own["reason"]] if "reason" in own else []
        importers = [other for other in _importers(path, imports) if other not in sources]
        for done, other in enumerate(importers):
            if other not in reports and (done >= MOST_IMPORTERS or monotonic() > deadline):
                unchecked.append(f"{len(importers) - done} files that may import it were not checked")
                break
            errors += _located(check(other)["diagnostics"], other)
            unchecked += [f"{other}: {check(other)['reason']}"] if "reason" in check(other) else []
        result[path] = {"diagnostics": distinct(errors), "warnings": _located(own["warnings"], path)}
        if unchecked:
            result[path]["unchecked"] = "; ".join(unchecked)
    return result


def distinct(found: list[Json]) -> list[Json]:
    keys = (json.dumps([it["file"], it["code"], it["range"], it["message"]]) for it in found)
    return list(dict(zip(keys, found, strict=True)).values())


def _located(found: list[LspDiagnostic], entry: str) -> list[Json]:
    return [{"file": entry, **finding} for finding in found]


def _imported_paths(workspace: Workspace, sources: Mapping[str, str]) -> dict[str, set[str]]:
    """By file, the paths that its imports could mean. It is a search, not a parse, and may find too many."""
    texts = dict(sources)
    for path in filter(is_topaz, workspace.scan(UNSCANNED_NAMES.__contains__).files.keys() - texts.keys()):
        with suppress(WorkspaceError):
            texts[path] = workspace.read(path).text
    return {
        path: {
            posixpath.join(root, *name.split(".")) + ".tpz"
            for name in _IMPORT.findall(texts[path])
            for root in folders_around(path)
        }
        for path in sorted(texts)
    }


def _importers(path: str, imports: Mapping[str, set[str]]) -> list[str]:
    """Direct ones first."""
    reached = [path]
    for imported in reached:
        reached += [other for other, paths in imports.items() if imported in paths and other not in reached]
        if len(reached) > 10 * MOST_IMPORTERS:
            break
    return reached[1:]
