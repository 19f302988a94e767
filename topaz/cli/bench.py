"""`topaz bench`."""

import sys
import time

from topaz.cli.arguments import Parser
from topaz.cli.entries import analyze, single_entry
from topaz.cli.output import json_line, say
from topaz.cli.run import checked
from topaz.text import counted


def main(words: list[str]) -> int:
    description = "Time how long a program takes to load and check, start-up aside. Nothing runs."
    parser = Parser("bench", "[FILE] [flags]", description, ("--root", "--locked", "--json", "--compiler"))
    parser.add_argument("file", nargs="?", metavar="FILE", help="the entry (default: the package's)")
    options = parser.parse(words)
    entry = single_entry(options.file, options)
    # This first check also pays for the imports and tables that are loaded on demand.
    if checked(entry).diagnostics:
        return 1
    began = time.perf_counter()
    modules = len(analyze(entry.loader({})).unit.modules)
    millis = round((time.perf_counter() - began) * 1000, 3)
    if options.json:
        sys.stdout.write(json_line({"entry": entry.label, "modules": modules, "elapsedMs": millis}))
    else:
        say(f"{entry.label}: checked {counted(modules, 'module')} in {millis:.1f} ms")
    return 0
