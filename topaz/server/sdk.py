"""Loads only the parts of the MCP SDK that a server on standard input and output uses.

The `__init__.py` of `mcp` and of `mcp.server` only gather names. But to do so they import the SDK's client, an HTTP
library and a cryptography library, which would cost a sixth of our launch and 12 MiB. So each of the two packages is
entered in `sys.modules` without being run. Its modules can then be imported as usual, and its `__init__.py` runs only
if someone asks it for a name.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec, module_from_spec
from types import ModuleType

_GATHERING_PACKAGES = ("mcp", "mcp.server")


@contextmanager
def only_what_is_imported() -> Iterator[None]:
    """Wraps the first imports from the SDK."""
    packages = []
    for name in _GATHERING_PACKAGES:
        if name not in sys.modules and (spec := find_spec(name)):
            packages.append(sys.modules.setdefault(name, module_from_spec(spec)))
            parent, _, own_name = name.rpartition(".")
            if parent:
                setattr(sys.modules[parent], own_name, packages[-1])
    yield
    # Not before now: `from mcp import types` asks for the name first, and then imports the module.
    for package in packages:
        vars(package)["__getattr__"] = partial(_run_and_get, package)


def _run_and_get(package: ModuleType, name: str) -> object:
    if name.startswith("__"):  # `inspect` and its like ask every loaded module for these
        raise AttributeError(name)
    del vars(package)["__getattr__"]
    assert package.__spec__ and package.__spec__.loader
    package.__spec__.loader.exec_module(package)
    return getattr(package, name)
