"""The names under which a module gets its helper functions."""

import re
from collections.abc import Collection
from itertools import count

from topaz.compiler.helpers import renamed, sources, without_assert
from topaz.diagnostics import Helper


def _essence(code: str) -> str:
    return re.sub(r"//.*|\s", "", code)


class ModuleHelpers:
    """Names the helpers for one module, so that none hides or captures a name of the author's.

    `functions` has the text of each function that the module declares at its top level. `declared` has the names of
    all else that it declares, and `mentioned` those that its expressions use.
    """

    def __init__(self, functions: dict[str, str], declared: Collection[str], mentioned: Collection[str]) -> None:
        self._functions = functions
        self._declared = declared
        self._mentioned = mentioned
        self._named: dict[str, Helper] = {}

    def __getitem__(self, name: str) -> Helper:
        if name not in self._named:
            candidates = (self._as(name, f"{name}{number}" if number > 1 else name) for number in count(1))
            self._named[name] = next(filter(self._fits, candidates))
        return self._named[name]

    def original_name(self, name: str) -> str | None:
        """If the module's function of this name is a helper that a fix has added."""
        stem = name.rstrip("0123456789")
        return stem if stem in sources() and name in self._functions and self[stem].name == name else None

    def _as(self, name: str, new_name: str) -> Helper:
        source = sources()[name]
        text = renamed(source.text, lambda called: new_name if called == name else self[called].name)
        # `free_names` does not see the name of a generic function where it is declared.
        declaration = re.compile(rf"function {name}\b")
        signature, text = (declaration.sub(f"function {new_name}", code) for code in (source.signature, text))
        return Helper(new_name, signature, text)

    def _fits(self, helper: Helper) -> bool:
        if helper.name in self._declared:
            return False
        if helper.name in self._functions:
            forms = (helper.text, without_assert(helper.text), helper.signature + "{}")
            return _essence(self._functions[helper.name]) in map(_essence, forms)
        return helper.name not in self._mentioned
