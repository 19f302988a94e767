"""`topaz version` and `topaz compiler status`."""

import sys

from topaz import installation
from topaz.cli.arguments import Parser
from topaz.cli.output import ToolError, json_line
from topaz.installation import VERSION

_NOT_BUILT = ("observe", "preview", "validate", "compare")


def version(words: list[str]) -> int:
    options = Parser("version", "[--verbose]", "Print the toolchain's version.", ["--verbose"]).parse(words)
    print(installation.verbose_version() if options.verbose else f"Topaz {VERSION}")
    return 0


def compiler(words: list[str]) -> int:
    if words and words[0] in _NOT_BUILT:
        raise ToolError(f"`compiler {words[0]}` is not part of this toolchain: it has only `compiler status`")
    parser = Parser("compiler", "status [flags]", "Describe the installed engines.", ["--json", "--compiler"])
    parser.add_argument("action", choices=["status"], help="list the engines that --compiler can select")
    options = parser.parse(words)
    if options.json:
        sys.stdout.write(json_line(installation.compiler_support(options.compiler)))
        return 0
    print(f"Topaz {VERSION}, language {installation.LANGUAGE_MODE}")
    for name, description in installation.ENGINES.items():
        print(f"{name}{' (default)' if name == installation.DEFAULT_ENGINE else ''}: {description}")
    for name, description in installation.tiers().items():
        print(f"tier {name}: {description}")
    return 0
