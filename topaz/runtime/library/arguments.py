"""`Cli`. It reads only the array that it is given."""

from __future__ import annotations

from topaz.runtime.library.common import item_at
from topaz.runtime.library.declare import Table
from topaz.runtime.values import Value

CLI = Table("Cli")


def _before_separator(args: list[str]) -> list[str]:
    return args[: args.index("--")] if "--" in args else args


def _is_value(argument: str) -> bool:
    return argument == "-" or not argument.startswith("-")


@CLI.function("hasFlag(args: Array<string>, name: string) -> bool")
def has_flag(args: list[str], name: str) -> bool:
    """Whether an argument before the first `--` is exactly `name`, which includes its dashes."""
    return name in _before_separator(args)


@CLI.function("options(args: Array<string>, name: string) -> Array<string>")
def options(args: list[str], name: str) -> list[str]:
    """Every value given as `name=value` or `name value`. A separate value cannot start with `-`, so `-5` is none."""
    values = []
    awaited = False
    for argument in _before_separator(args):
        if awaited and _is_value(argument):
            values.append(argument)
            awaited = False
            continue
        if argument.startswith(f"{name}="):
            values.append(argument[len(name) + 1 :])
        awaited = argument == name
    return values


@CLI.function("option(args: Array<string>, name: string) -> Option<string>")
def option(args: list[str], name: str) -> Value:
    """The first of `Cli.options`, or `None`."""
    return item_at(options(args, name), 0)


@CLI.function("positionals(args: Array<string>) -> Array<string>")
def positionals(args: list[str]) -> list[str]:
    """The values that no option took, then everything after `--`.
    Any dashed argument without `=` takes the value after it, so `--verbose a.txt` has no positionals."""
    head = _before_separator(args)
    pairs = zip(["", *head], head, strict=False)
    free = [argument for before, argument in pairs if _is_value(argument) and (_is_value(before) or "=" in before)]
    return free + args[len(head) + 1 :]
