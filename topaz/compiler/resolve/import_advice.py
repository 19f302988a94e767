"""What to tell someone whose import names no module, most often because it is another language's library."""

from topaz.compiler.resolve.loader import Segments
from topaz.compiler.resolve.unit import path_span
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, SourceFile
from topaz.diagnostics.spelling import nearest

_ADVICE_BY_NAMES = {
    "re regexp": "regular expressions are in `import std.regex`",
    "os pathlib shutil file files": "files are in `import std.fs`, and paths in `import std.path`",
    "datetime calendar chrono": "calendar dates are in `import std.date`; there is no clock",
    "time": "there is no clock or sleep; calendar dates are in `import std.date`",
    "hashlib hmac crypto": "digests are in `import std.hash`",
    "base64 binascii hex": "Base64, hex and UTF-8 are in `import std.encoding`",
    "gzip zlib zstd": "compression is in `import std.codec`",
    "tomllib": "TOML is in `import std.toml`",
    "serde serde_json": "`JSON.stringify` and `JSON.parseAs<T>` need no import",
    "urllib": "URLs are in `import std.url`; there is no network access",
    "requests net socket": "there is no network access; `std.http` only builds request and response values",
    "argparse getopt clap": "options are parsed by `import std.cli`",
    "sys env process": (
        "`input()` reads standard input; arguments and the exit status belong to "
        "`export function main(args: Array<string>, stdin: string) -> Result<int, string>`"
    ),
    "unittest pytest testing assert": "`assert(condition)` needs no import; more assertions are in `import std.test`",
    "random rand secrets": "there are no random numbers: write a small seeded generator",
    "collections array arrays list map set java kotlin": "Array, Map and Set are built in and need no import",
    "heapq bisect": 'there is no heap or bisection: the manual has the recipes "Priority queue" and "Binary search"',
    "foundation swift system": "remove the line: the built-in library needs no import",
    "itertools functools iter": "`map`, `filter`, `reduce`, ranges and comprehensions are built in and need no import",
    "string strings str text fmt": 'string methods and `"{value}"` interpolation are built in and need no import',
    "typing dataclasses": "types need no import: declare them with `record`, `enum` or `type`",
    "option result": "Option and Result are built in and need no import",
    "numpy statistics cmath": "the only numeric functions are those of `import std.math`",
    "fractions": "exact numbers are in `import std.decimal` and `import std.bigint`",
}
_ADVICE = {name: advice for names, advice in _ADVICE_BY_NAMES.items() for name in names.split()}
_ROOT_RULE = "`import a.b` loads `a/b.tpz` under the module root, whichever file imports it"


def with_library_advice(problem: Diagnostic, item: tree.Import, path: Segments) -> Diagnostic:
    if problem.code is not Code.MODULE_NOT_FOUND or problem.help:
        return problem
    library = f"std.{path[0].lower()}"
    if len(path) > 1 or library not in _std_modules():
        return problem._replace(help=_ADVICE.get(path[0].lower(), _ROOT_RULE))
    advice = f"the standard library is under `std`: write `import {library}`"
    if path[0] != path[0].lower():
        return problem._replace(help=f"{advice} (built-in namespaces such as `Math` and `JSON` need no import)")
    return problem._replace(help=advice, fixes=(_path_fix(item, library),))


def unknown_std_module(source: SourceFile, item: tree.Import, path: Segments) -> Diagnostic:
    modules = _std_modules()
    identity, prefix = ".".join(path), ".".join(path[:2])
    names = [module.removeprefix("std.") for module in modules]
    wanted = path[1].lower() if len(path) > 1 else ""
    near = wanted if wanted in names else nearest(wanted, names)
    if prefix in modules:
        advice = f"to select a name, write `import {prefix} {{ {path[-1]} }}`"
    elif prefix in ("std.dom", "std.lispex"):
        advice = f"this toolchain does not provide `{prefix}`"
    else:
        lead = _ADVICE.get(wanted) or (f"the nearest is `std.{near}`" if near else "import one module at a time")
        advice = f"{lead}. The modules under `std` are {', '.join(names)}"
    message = f"the standard library has no module `{identity}`"
    return Diagnostic(Code.MODULE_NOT_FOUND, message, source, *path_span(item), help=advice)


def _std_modules() -> list[str]:
    from topaz.runtime.library.std import STD_MODULES

    return sorted(STD_MODULES)


def _path_fix(item: tree.Import, identity: str) -> Fix:
    return Fix(f"import `{identity}`", (Edit(*path_span(item), identity),))
