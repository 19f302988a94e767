"""Finds the command among the words, and imports only the module that serves it.

To add a command, write a function that takes the remaining words and returns the exit status, and list it here.
"""

import gc
from collections.abc import Callable
from importlib import import_module
from itertools import takewhile

from topaz.cli.arguments import first_operand
from topaz.cli.output import ToolError

# Each command's `module:function` under `topaz.cli`, and its line in the usage text.
COMMANDS = {
    "check": ("check:main", "report the mistakes in files, a folder or a package"),
    "run": ("run:main", "check a program, then run it"),
    "test": ("testing:main", "run tests, and measure their coverage"),
    "profile": ("profile:main", "run a program, and show where its time went"),
    "fmt": ("fmt:main", "format files, a folder or a package"),
    "refactor": ("refactor:main", "rename, sort imports, add missing cases or derive JSON"),
    "build": ("build:build", "write a program as Python files that need no Topaz"),
    "emit": ("build:emit", "print the Python file of a build"),
    "doc": ("doc:main", "document a package's exports"),
    "parse": ("syntax:parse", "check one file's syntax only"),
    "dump-ast": ("syntax:dump_ast", "print one file's syntax tree"),
    "bench": ("bench:main", "time the checking of a program"),
    "explain": ("explain:main", "explain a diagnostic code"),
    "docs": ("docs:main", "read or serve the language manual"),
    "init": ("package:init", "start a package"),
    "add": ("package:add", "add a dependency to a package"),
    "lock": ("package:lock", "write a package's topaz.lock"),
    "vendor": ("package:vendor", "copy versioned dependencies into a package, or verify the copies"),
    "fetch": ("package:fetch", "as vendor, but always from a registry folder"),
    "mcp": ("mcp:main", "serve assistants over the Model Context Protocol"),
    "lsp": ("lsp:main", "serve an editor over the Language Server Protocol"),
    "notes": ("notes:main", "index, search or map a folder of Markdown notes"),
    "workspace": ("workspace:main", "review what assistants propose for a folder"),
    "compiler": ("about:compiler", "describe the installed engines"),
    "version": ("about:version", "print the version"),
}

_NO_SERVICES = "it has no web or HTTP-service targets"
_NO_LEGAL_TEXT = "it bundles no legal texts"

# The original toolchain's commands that this one does not have, each with the reason or the way round.
NOT_BUILT = {
    "dev": _NO_SERVICES,
    "storage": _NO_SERVICES,
    "migrate": "lines 5.2 to 5.20 need no migration here",
    "lispex": "it has no Lispex",
    "check-corpus": "`topaz check FOLDER` checks every file in a folder",
    "license": _NO_LEGAL_TEXT,
    "notice": _NO_LEGAL_TEXT,
}


def dispatch(words: list[str]) -> int:
    name, rest = _split_command(words)
    if name == "help" and rest and not rest[0].startswith("-"):
        name, rest = rest[0], [*rest[1:], "--help"]
    if name == "help":
        print(usage())
        return 0
    if name in COMMANDS:
        return _load(*COMMANDS[name][0].split(":"))(rest)
    if name in NOT_BUILT:
        raise ToolError(f"`{name}` is not part of this toolchain: {NOT_BUILT[name]}")
    raise ToolError(f"{_unknown(name)}\n\n{usage()}")


def _load(module: str, function: str) -> Callable[[list[str]], int]:
    # What loading allocates is all kept, so collecting is waste.
    gc.disable()
    command: Callable[[list[str]], int] = getattr(import_module(f"topaz.cli.{module}"), function)
    gc.freeze()
    gc.enable()
    return command


def usage() -> str:
    return "\n".join(
        [
            "usage: topaz <command> [arguments] [flags] [-- program arguments]",
            "",
            "commands:",
            *(f"  {name:10}{summary}" for name, (_, summary) in COMMANDS.items()),
            "",
            "`topaz <command> --help` lists a command's arguments and flags.",
        ]
    )


def _split_command(words: list[str]) -> tuple[str, list[str]]:
    own = list(takewhile(lambda word: word != "--", words))
    if "--version" in own or "-V" in own:
        return "version", [word for word in own if word in ("--verbose", "-v")]
    place = first_operand(own)
    if place is None:
        if words and not {"--help", "-h"} & set(own):
            raise ToolError(f"a command is missing\n\n{usage()}")
        return "help", []
    # Flags from before the command go after its subcommand, if it has one, and stay ahead of the later flags.
    leading = list(takewhile(lambda word: not word.startswith("-"), own[place + 1 :]))
    return own[place], [*leading, *own[:place], *words[place + 1 + len(leading) :]]


def _unknown(name: str) -> str:
    from topaz.diagnostics.spelling import nearest

    if name.endswith(".tpz"):
        return f"`{name}` is not a command; did you mean `topaz run {name}`?"
    near = nearest(name, COMMANDS)
    return f"unknown command `{name}`" + (f"; did you mean `{near}`?" if near else "")
