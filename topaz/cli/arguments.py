"""Every flag, declared once, and the parser that a command builds from those it takes."""

import argparse
import os
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from topaz.cli.output import ToolError
from topaz.installation import LANGUAGE_LINES, PROFILES


def _language_line(line: str) -> str:
    if line not in LANGUAGE_LINES:
        from topaz.packages.manifest import line_problem

        raise argparse.ArgumentTypeError(line_problem(line))
    return line


_SWITCH = {"action": "store_true"}

FLAGS: dict[str, dict[str, Any]] = {
    "--root": {"metavar": "DIR", "help": "with a file, the module root; without one, the package's folder"},
    "--locked": {**_SWITCH, "help": "first verify topaz.lock and the dependencies' content"},
    "--format": {
        "choices": ("human", "json", "sarif", "github"),
        "default": "human",
        "help": "how to write diagnostics",
    },
    "--profile": {"choices": PROFILES, "help": "also reject the forms that a profile forbids"},
    "--portable": {"action": "store_true", "help": "also reject the forms that the original toolchain cannot run"},
    "--fix": {**_SWITCH, "help": "apply the fixes that are certain, and rewrite the files"},
    "--exports-json": {**_SWITCH, "help": "print each module's exports in place of the success lines"},
    "--check": {**_SWITCH, "help": "write nothing; fail if a file would change"},
    "--diff": {**_SWITCH, "help": "as --check, and print the changes as a unified diff"},
    "--deny-warnings": {**_SWITCH, "help": "fail if there is a warning"},
    "--compiler": {
        "choices": ("self", "reference", "rust"),
        "default": "self",
        "help": "the engine; `rust` is another name for `reference`",
    },
    "--tier": {
        "choices": ("auto", "python", "native"),
        "default": "auto",
        "help": "`auto`, the default, moves a long run from Python to native code",
    },
    "--json": {**_SWITCH, "help": "answer with one line of JSON"},
    "--target": {"metavar": "TARGET", "help": "the build target; only `python` can be built"},
    "--out-dir": {"metavar": "DIR", "help": "the folder to write into"},
    "--path": {"metavar": "DIR", "help": "the dependency's folder, relative to the package's"},
    "--from": {"dest": "registry", "metavar": "DIR", "help": "the registry: a folder of NAME/VERSION/ packages"},
    "--update": {**_SWITCH, "help": "first write the dependencies' present hashes into topaz.toml"},
    "--verbose": {**_SWITCH, "help": "say more"},
    "--quiet": {**_SWITCH, "help": "do not show warnings"},
    "--filter": {"default": "", "metavar": "TEXT", "help": "run the tests whose FILE::NAME contains the text"},
    "--timeout": {"type": float, "default": 10, "metavar": "SECONDS", "help": "for each test (default: 10; 0 is none)"},
    "--junit": {"metavar": "FILE", "help": "also write the results as JUnit XML"},
    "--coverage": {**_SWITCH, "help": "show each file's share of lines that ran, and those missed"},
    "--lcov": {"metavar": "FILE", "help": "write the coverage in LCOV format"},
    "--workspace": {"metavar": "DIR", "help": "the folder whose files an assistant may reach"},
    "--data-dir": {"metavar": "DIR", "help": "where proposals and the log are kept, outside the workspace"},
    # Scripts written for the original toolchain pass these. They change nothing here.
    "--language-version": {"type": _language_line, "help": argparse.SUPPRESS},
    "--types": {**_SWITCH, "help": argparse.SUPPRESS},
    "--unchecked": {**_SWITCH, "help": argparse.SUPPRESS},
}

_SHORT_NAMES = {"--verbose": ("-v",), "--quiet": ("-q",)}
_ALLOWED_EVERYWHERE = ("--root", "--verbose", "--out-dir", "--language-version", "--format")


def first_operand(words: list[str]) -> int | None:
    """The place of the first word that is neither a flag nor a flag's value."""
    place = 0
    while place < len(words) and words[place].startswith("-"):
        takes_value = words[place] in FLAGS and "action" not in FLAGS[words[place]]
        place += 2 if takes_value else 1
    return place if place < len(words) else None


def _matches(path: str) -> list[str]:
    """Windows shells leave `*` and `?` to the command. A pattern that matches nothing stays, and is reported."""
    if ("*" not in path and "?" not in path) or os.path.lexists(path):
        return [path]
    from glob import glob

    return sorted(glob(path.replace("\\", "/").replace("[", "[[]"), recursive=True)) or [path]


class Parser(argparse.ArgumentParser):
    """A mistake is a `ToolError`, so the exit status is 1. Flags and arguments may come in any order."""

    def __init__(self, command: str, synopsis: str, description: str, flags: Sequence[str] = ()) -> None:
        super().__init__(
            prog=f"topaz {command}",
            usage=f"topaz {command} {synopsis}",
            description=description,
            allow_abbrev=False,
            # With a width of its own, argparse does not import `shutil` to ask the terminal.
            formatter_class=partial(argparse.HelpFormatter, width=100, max_help_position=40),
        )
        for flag in dict.fromkeys([*flags, *_ALLOWED_EVERYWHERE]):
            listed: dict[str, Any] = {} if flag in flags else {"help": argparse.SUPPRESS}
            if flag == "--format" and flag not in flags:
                listed["choices"] = ("human",)
            self.add_argument(*_SHORT_NAMES.get(flag, ()), flag, **FLAGS[flag] | listed)

    def parse(self, words: list[str], *, runs_program: bool = False) -> argparse.Namespace:
        """The words after `--` become `program_arguments`."""
        end = words.index("--") if "--" in words else len(words)
        options, unknown = self.parse_known_intermixed_args(words[:end])
        if unknown:
            self.error(self._refusal(unknown[0], runs_program))
        if "paths" in options:
            options.paths = [path for given in options.paths for path in _matches(given)]
        options.packages = {}  # those that this command has opened and verified, by folder
        options.program_arguments = words[end + 1 :]
        if options.program_arguments and not runs_program:
            self.error(f"`{self.prog}` runs no program, so nothing may follow `--`")
        return options

    def error(self, message: str) -> NoReturn:
        raise ToolError(f"{message}\n\nusage: {self.usage}\n`{self.prog} --help` lists the flags.")

    def _refusal(self, word: str, runs_program: bool) -> str:
        refusal = f"`{self.prog}` has no flag `{word}`" if word.startswith("-") else f"unexpected argument `{word}`"
        return refusal + ("; arguments for the program go after `--`" if runs_program else "")
