"""`topaz workspace`, and the workspace side of `topaz mcp serve`."""

import argparse
import gc
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from topaz.cli.arguments import Parser
from topaz.cli.output import ToolError, complain, say
from topaz.text import counted
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy, policy_from_flags

if TYPE_CHECKING:
    from topaz.sandbox.jobs import Sandbox
    from topaz.sandbox.limits import Limits
    from topaz.workspace.identity.manifest import Manifest

_SYNOPSIS = "init | scan | review [ID] | show ID | accept ID | reject ID | undo ID | log  [flags]"
_DESCRIPTION = (
    "`init` makes a folder a workspace, and `scan` gives its files ids. `review` walks through what assistants have "
    "proposed; `accept` and `reject` decide without asking. `show` gives the reason and the diff of any proposal or "
    "write, `undo` takes one back, and `log` lists them all. An ID names a proposal, a write or a whole operation; its "
    "first six characters are enough."
)
_ID_ACTIONS = ("show", "accept", "reject", "undo")


def main(words: list[str]) -> int:
    parser = Parser("workspace", _SYNOPSIS, _DESCRIPTION, ["--workspace", "--data-dir"])
    actions = ("init", "scan", "review", *_ID_ACTIONS, "log")
    parser.add_argument("action", choices=actions, help=argparse.SUPPRESS, metavar="|".join(actions))
    parser.add_argument("id", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("--reopen", action="store_true", help="also decide a proposal whose outcome is `unknown`")
    options = parser.parse(words)
    if options.action in _ID_ACTIONS and options.id is None:
        parser.error(f"`{options.action}` needs an ID; `topaz workspace log` lists them")
    if options.action not in (*_ID_ACTIONS, "review") and options.id is not None:
        parser.error(f"unexpected argument `{options.id}`; the folder is named with `--workspace`")
    with _as_tool_error():
        workspace = _open(options)
        with closing(workspace.store):
            if options.action == "init":
                return _initialise(workspace, options)
            return _scan(workspace) if options.action == "scan" else _decide(workspace, options)


def _open(options: argparse.Namespace) -> Workspace:
    return Workspace(os.path.expanduser(options.workspace or os.curdir), options.data_dir, Policy("write"))


def _initialise(workspace: Workspace, options: argparse.Namespace) -> int:
    from topaz.workspace.creation import initialise

    initialise(workspace)
    opened = _open(options)
    say(f"{'found' if workspace.id else 'created'} the workspace {opened.id} in {opened.root}")
    with closing(opened.store):
        return _scan(opened, is_new=workspace.id is None)


def _scan(workspace: Workspace, is_new: bool = False) -> int:
    def places(manifest: "Manifest") -> dict[str, tuple[str, str]]:
        live = (entry for entry in manifest.document["files"] if not entry["deleted"])
        return {entry["id"]: (entry["path"], entry["hash"]) for entry in live if entry["path"][:1] != "."}

    gc.disable()  # all that a scan builds is kept to the end
    first = workspace.identities.recorded().manifest
    snapshot = workspace.identities.refresh()
    new = places(snapshot.manifest)
    changes = "nothing changed"
    if is_new or snapshot.manifest is not first:
        old = {} if is_new else places(first)
        kept = old.keys() & new.keys()
        moved, changed = (sum(old[it][part] != new[it][part] for it in kept) for part in (0, 1))
        changes = f"{len(new) - len(kept)} new, {moved} moved, {changed} changed, {len(old) - len(kept)} deleted"
    say(f"{counted(len(new), 'file')}: {changes}")
    for _, error in sorted(snapshot.problems.items()):
        complain(f"topaz: {error}")
    return int(any(error.code == "identity_missing" for error in snapshot.problems.values()))


def _decide(workspace: Workspace, options: argparse.Namespace) -> int:
    from topaz.cli.reviewing import Desk

    # A folder of notes has a log without being a workspace.
    if options.action not in ("log", "show", "undo") or not os.path.exists(workspace.store.path):
        workspace.require_id()
    with closing(Desk(workspace)) as desk:
        commands: dict[str, Callable[[], int]] = {
            "review": lambda: desk.review(options.id),
            "accept": lambda: desk.accept(options.id, options.reopen),
            "reject": lambda: desk.reject(options.id, options.reopen),
            "show": lambda: desk.show(options.id),
            "undo": lambda: desk.undo(options.id),
            "log": desk.log,
        }
        return commands[options.action]()


def prepare_server(options: argparse.Namespace, sets: list[str]) -> "Callable[[Sandbox, Limits], None]":
    """Refuses bad flags before any process has been started, and returns what serves."""
    from topaz.workspace import serving

    with _as_tool_error():
        policy = policy_from_flags(options.access, options.directory or (), options.object_type or ())
        workspace = serving.open_workspace(options.workspace, options.data_dir, policy, sets)

    def serve_workspace(sandbox: "Sandbox", limits: "Limits") -> None:
        from topaz.server.serving import serve

        with _as_tool_error():
            serve(sandbox, limits, partial(serving.gather, workspace, sets), serving.LINE_BYTES)

    return serve_workspace


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except WorkspaceError as error:
        raise ToolError(str(error)) from None
