"""`topaz mcp serve`, `verify` and `config`. All three take the server's flags."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable

from topaz import installation
from topaz.cli.arguments import Parser
from topaz.cli.mcp_clients import CLIENTS, common_entry
from topaz.cli.output import ToolError, say, tell
from topaz.sandbox.limits import DEFAULT_RUN_SLOTS, MOST_RUN_SLOTS, Limits, require_between

_DESCRIPTION = (
    "`serve` speaks the Model Context Protocol on standard input and output. `verify` starts that server through a "
    "real client and makes four calls. `config` prints a client's entry for it, with the flags given here."
)
TOOL_SETS = ("language", "project", "gateway", "notes", "vault")
_FOLDER_OPTIONS = ("workspace", "data_dir")


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse(argv)
    try:
        _limits(options)
        require_between("the number of run slots", options.run_slots, 1, MOST_RUN_SLOTS, "slots")
    except ValueError as error:
        parser.error(str(error))
    if _tool_sets(options) == ["language"] and options.workspace is None:
        for name in ("access", "directory", "object_type", "data_dir"):
            if getattr(options, name) is not None:
                parser.error(
                    f"`--{name.replace('_', '-')}` needs `--workspace DIR`, `--tools notes` or `--tools vault`"
                )
    elif unknown := [name for name in _tool_sets(options) if name not in TOOL_SETS]:
        parser.error(f"there is no tool set `{unknown[0]}`; `--tools` takes any of {','.join(TOOL_SETS)}")
    if options.client and options.action != "config":
        parser.error("`--client` chooses the format of `topaz mcp config`; the server is the same for every client")
    options.compiler = installation.ENGINE_ALIASES.get(options.compiler, options.compiler)
    return _ACTIONS[options.action](options)


def _parser() -> Parser:
    parser = Parser(
        "mcp", "serve|verify|config [flags]", _DESCRIPTION, ["--compiler", "--tier", "--workspace", "--data-dir"]
    )
    parser.add_argument("action", choices=_ACTIONS, help=argparse.SUPPRESS, metavar="serve|verify|config")
    parser.add_argument("--client", choices=CLIENTS, metavar="NAME", help=f"for `config`: one of {', '.join(CLIENTS)}")
    limits = Limits()
    for flag, kind, default, meaning in (
        ("--wall-seconds", float, limits.seconds, "real time for a check, or for a run with its check"),
        ("--output-bytes", int, limits.output_bytes, "the size of a result, as compact JSON"),
        ("--memory-mib", int, limits.memory_mib, "a worker's memory"),
        ("--run-slots", int, DEFAULT_RUN_SLOTS, "runs at a time; one more is refused"),
    ):
        parser.add_argument(flag, type=kind, default=default, metavar="N", help=f"{meaning} (default {default:,})")
    isolation = "refuse to serve unless the kernel filters the workers' system calls"
    parser.add_argument("--require-isolation", action="store_true", help=isolation)
    sets = f"any of {','.join(TOOL_SETS)} (default: language; with --workspace, also gateway)"
    parser.add_argument("--tools", metavar="SETS", help=sets)
    access = "what tools may do in the workspace (default review)"
    parser.add_argument("--access", choices=("read", "review", "write"), help=access)
    parser.add_argument("--directory", action="append", metavar="PREFIX", help="allow only this folder; repeatable")
    parser.add_argument("--object-type", action="append", metavar="TYPE", help="allow only this type; repeatable")
    return parser


def _tool_sets(options: argparse.Namespace) -> list[str]:
    if options.tools is None:
        return ["language"] if options.workspace is None else ["language", "gateway"]
    return list(dict.fromkeys(name.strip() for name in options.tools.split(",")))


def _limits(options: argparse.Namespace) -> Limits:
    return Limits(options.wall_seconds, options.output_bytes, options.memory_mib, options.require_isolation)


def _serve(options: argparse.Namespace) -> int:
    from topaz.sandbox.jobs import Sandbox

    sets = _tool_sets(options)
    serve_workspace = None
    if options.workspace is not None or sets != ["language"]:
        from topaz.cli.workspace import prepare_server

        serve_workspace = prepare_server(options, sets)
    # With two spares, a run can start while the worker of the one before it is being replaced.
    spares = 2 if "language" in sets or "project" in sets else 0
    sandbox = Sandbox(run_slots=options.run_slots, spares=spares, engine=options.compiler, tier=options.tier)
    if options.require_isolation and (problem := sandbox.isolation_problem()):
        sandbox.close()
        raise ToolError(f"--require-isolation cannot be met here: {problem}")

    from topaz.server.serving import serve

    (serve_workspace or serve)(sandbox, _limits(options))
    return 0


def _verify(options: argparse.Namespace) -> int:
    from topaz.server.verify import Unverified, load_manifest, verify

    if "language" not in _tool_sets(options):
        raise ToolError("`verify` calls the language tools, so `--tools` must include `language`")
    try:
        verify(_server_command(options), load_manifest(), say)
    except Unverified as error:
        raise ToolError(f"verification failed: {error}") from None
    say("topaz mcp: verified")
    return 0


def _config(options: argparse.Namespace) -> int:
    client = CLIENTS.get(options.client)
    print((client.entry if client else common_entry)(_server_command(options)))
    if client:
        tell(f"add this to {client.file}")
    return 0


_ACTIONS: dict[str, Callable[[argparse.Namespace], int]] = {"serve": _serve, "verify": _verify, "config": _config}


def _server_command(options: argparse.Namespace) -> list[str]:
    words = [*_own_command(), "mcp", "serve"]
    defaults = vars(_parser().parse(["serve"]))
    for name, value in vars(options).items():
        if name not in ("action", "client", "root", "out_dir") and value != defaults[name]:
            for each in value if isinstance(value, list) else [value]:
                # A client starts the server in a folder of its own choosing.
                text = os.path.abspath(os.path.expanduser(each)) if name in _FOLDER_OPTIONS else str(each)
                words += [f"--{name.replace('_', '-')}", *([] if each is True else [text])]
    return words


def _own_command() -> list[str]:
    """Absolute, because desktop clients do not have a shell's PATH."""
    started_as = os.path.abspath(sys.argv[0])
    if os.path.basename(started_as).removesuffix(".exe") == "topaz" and (script := shutil.which(started_as)):
        return [script]
    # -P keeps the client's working folder off the module path.
    return [sys.executable, "-P", "-m", "topaz"]
