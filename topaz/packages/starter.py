"""The files of a new package."""

import os
import re

from topaz.installation import LANGUAGE_LINE
from topaz.packages import MANIFEST_NAME, PackageError
from topaz.packages.drafts import naming
from topaz.runtime.atomic import write_atomically

_ENTRY = "src/main.tpz"

_MANIFEST = f"""\
[package]
name = "{{name}}"
version = "0.1.0"
language = "{LANGUAGE_LINE}"
entry = "{_ENTRY}"

[build]
target = "{{target}}"
deterministic = true

[dependencies]
std = "{LANGUAGE_LINE}"
"""

_MAIN = """\
export function main(args: Array<string>, stdin: string) -> Result<int, string> {
    print("Hello from Topaz")
    Ok(0)
}
"""

# It imports nothing, so that it goes on passing when the entry is rewritten.
_TEST = """\
// `topaz test` runs each function whose name is `test` and a capital letter.
// To test src/cart.tpz, begin with `import src.cart { total }`.

function testGreeting() {
    let name = "Topaz"
    Test.assertEq("Hello from {name}", "Hello from Topaz")
}
"""

_AGENTS = f"""\
# Working on this package

This is Topaz {LANGUAGE_LINE}, a small typed language. It looks like Rust or TypeScript and is neither, so do not guess.

- Before you write any, read `topaz docs agents.md`. Look things up with `topaz docs QUERY` and `topaz explain CODE`.
- After each edit, run `topaz check` and mend its errors and warnings. `topaz check --fix` mends many by itself.
- `topaz test` runs the functions named like `testSomething` in `tests/`. `topaz run -- ARGUMENT...` runs the program.
- Run `topaz fmt` before you finish.
- Imports start at this folder: `src/cart.tpz` is `import src.cart`, from `src/` and from `tests/` alike.
- The program can read and write only the paths under `[capabilities.fs]` in `{MANIFEST_NAME}`.
"""


def create_package(root: str, target: str) -> str:
    """Returns the package's name. A folder's own `AGENTS.md` or test of the same name is kept."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", os.path.basename(os.path.abspath(root))) or "package"
    required = {_ENTRY: _MAIN, MANIFEST_NAME: _MANIFEST.format(name=name, target=target)}
    extras = {"tests/main_test.tpz": _TEST, "AGENTS.md": _AGENTS}
    paths = {file: os.path.normpath(os.path.join(root, file)) for file in extras | required}
    if present := [paths[file] for file in required if os.path.lexists(paths[file])]:
        raise PackageError(f"`{present[-1]}` already exists, so nothing was written")
    for path in paths.values():
        os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
    for file, text in (extras | required).items():
        if not os.path.lexists(paths[file]):
            with naming(paths[file]):
                write_atomically(paths[file], text.encode())
    return name
