"""The helper functions that fixes add to a program, and that the manual shows as recipes.

They are written in Topaz, in `spec/helpers`.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import NamedTuple

from topaz.installation import bundled

# The formatter keeps a declaration's first and last line at the margin, and all others off it.
_DECLARATION = re.compile(r"^((?://.*\n)*)export (function (\w+).*?) \{\n(?:.*\n)+?\}", re.MULTILINE)
_FREE_NAME = re.compile(r"(?<![\w.$])([a-z]\w*(?=\()|[A-Z]\w*)")
_ASSERTION = re.compile(r'assert\((.*?), (".*"|\w+)\)$', re.MULTILINE)


class Source(NamedTuple):
    name: str
    file: str
    recipe: str
    """The heading under which the manual shows its file."""
    signature: str
    text: str
    """With its comment, and without `export`."""

    @property
    def is_generic(self) -> bool:
        return self.signature.startswith(f"function {self.name}<")


@cache
def sources() -> dict[str, Source]:
    found = {}
    for path in sorted(bundled("spec").glob("helpers/*.tpz")):
        module = path.read_text(encoding="utf-8")
        recipe = module.partition("\n")[0].removeprefix("// Recipe: ")
        for match in _DECLARATION.finditer(module):
            text = match[1] + match[0].removeprefix(f"{match[1]}export ")
            found[match[3]] = Source(match[3], path.stem, recipe, match[2], text)
    return found


def free_names(code: str) -> list[str]:
    """The functions, namespaces and types that a piece of Topaz names."""
    return _FREE_NAME.findall(re.sub(r"//.*", "", code))


def renamed(code: str, names: Callable[[str], str]) -> str:
    return _FREE_NAME.sub(lambda name: names(name[0]) if name[0] in sources() else name[0], code)


def without_assert(code: str) -> str:
    """For a profile that forbids `assert`. A `match` that no arm fits stops the run too, and shows the reason."""
    return _ASSERTION.sub(r"match \2 { case _ if \1 => () }", code)


@cache
def with_dependencies(name: str) -> tuple[str, ...]:
    """The helpers that this one calls, at any depth, and then itself."""
    called = [other for other in free_names(sources()[name].text) if other in sources() and other != name]
    return (*dict.fromkeys(helper for other in called for helper in with_dependencies(other)), name)


def as_one_text(file: str) -> str:
    """The functions of a file, after those that they call."""
    own = [source.name for source in sources().values() if source.file == file]
    return "\n".join(sources()[name].text for name in dict.fromkeys(chain(*map(with_dependencies, own))))
