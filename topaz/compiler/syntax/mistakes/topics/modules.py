"""Imports and exports."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.compiler.syntax.mistakes.topics.functions import DECLARATION_WORDS
from topaz.compiler.syntax.tokens import KEYWORDS
from topaz.diagnostics import Code, Edit

_USE_STD = re.compile(r"use std::[\w:{}, *]+(?:;|(?=\r?\n))")
_FROM_IMPORT = re.compile(r"from[ \t]+([\w.]+)[ \t]+import[ \t]+([\w, ]*\w)[ \t]*(?=\r?\n|\Z|;)")
_BRACED_IMPORT = re.compile(r"""import[ \t]*(\{[\w\s,]*\})[ \t]*from[ \t]*["']\./([\w/]+)(?:\.\w+)?["']""")
_PYTHON_MODULES = re.compile(
    r"(?:typing|dataclasses|collections|itertools|functools|math|enum|os|sys|re|json|__future__)\b"
)
_IMPORT_FORM = "write `import folder.module`, or `import folder.module { a, b }`; the built-in library needs no import"


def imports(scene: Scene) -> Remedy | None:
    at, text, lo = scene.at, scene.source.text, scene[scene.start].lo
    if scene.within("import") and scene.token.kind in KEYWORDS and scene.kind(at - 1) in ("{", ","):
        message = f"`{scene.token.text}` is a keyword, and cannot be imported"
        return Remedy(
            message,
            "list only names; a type is imported by its bare name",
            sections.MODULES,
            code=Code.INVALID_IMPORT_LIST,
        )
    if scene.within("import") and scene.token.kind == "}" and scene.opener == at - 1:
        advice = "name what you need, as in `import m { a }`, or write `import m`"
        span, code = scene.span(at - 1, at), Code.INVALID_IMPORT_LIST
        return Remedy("this import list is empty", advice, sections.MODULES, span=span, code=code)
    if scene.token.kind == "FOREIGN_IMPORT" and (found := _USE_STD.match(text, lo, lo + 400)):
        advice = "remove the line: `Map`, `Set` and the rest are built in; your own modules come by `import a.b`"
        removal = (Edit(*found.span(), ""),)
        message = "modules are not brought in with `use`"
        return Remedy(message, advice, sections.MODULES, "remove the line", removal, code=Code.FOREIGN_IMPORT)
    if found := _FROM_IMPORT.match(text, lo, lo + 400):
        path, names = found[1].lstrip("."), f"{{ {found[2]} }}"
        if _PYTHON_MODULES.match(found[1]):
            advice = "remove the line: the built-in library needs no import; your own modules come by `import m { a }`"
            removal = (Edit(*found.span(), ""),)
            return Remedy("there is no `from ... import`", advice, sections.MODULES, "remove the line", removal)
    elif found := _BRACED_IMPORT.match(text, lo, lo + 400):
        path, names = found[2].replace("/", "."), found[1]
    else:
        return None
    written = f"import {path} {names}"
    shown = written if len(written) < 80 and written.isprintable() else "import m { a }"
    return Remedy(
        "an import names the module first",
        f"write `{shown}`",
        sections.MODULES,
        "rewrite the import",
        (Edit(*found.span(), written),),
    )


MODULES = under(
    sections.MODULES,
    Habit("• use NAME", "modules are not brought in with `use`", _IMPORT_FORM, when="file", code=Code.FOREIGN_IMPORT),
    Habit(
        "• FOREIGN_IMPORT", "a module is named by a dotted path, not a string", _IMPORT_FORM, code=Code.FOREIGN_IMPORT
    ),
    Habit(
        "• FOREIGN_EXPORT",
        "there are no export lists or re-exports",
        "put `export` before each declaration: `export function f() { ... }`, `export let n = 1`",
        code=Code.UNSUPPORTED_MODULE_FORM,
    ),
    Habit(
        "AS NAME • {",
        "an import has an alias or a list, not both",
        "write `import m as n`, or `import m { a, b as c }`",
        code=Code.UNSUPPORTED_MODULE_FORM,
    ),
    Habit("• *", "there is no wildcard import", "list the names: `import m { a, b }`", when="import"),
    Habit("NAME . • *", "there is no wildcard import", "list the names: `import $0 { a, b }`"),
    Habit(
        "import * as/from • ANY", "there is no wildcard import", "write `import m`, and use its names as `m.a`", at=1
    ),
    Habit("export * as/from • ANY", "there are no re-exports", "put `export` before each declaration", at=1),
    Habit("IMPORT NAME • from", "an import names the module first", _IMPORT_FORM),
    Habit("import (/{/type REST", "an import names the module first", _IMPORT_FORM),
    Habit("using • NAME ./SEP/EOF", "modules are not brought in with `using`", _IMPORT_FORM, when="file", at=0),
    Habit("from ./../NAME", "there is no `from ... import`", _IMPORT_FORM),
    Habit("export • default", "there is no default export", "export by name: `export function f() { ... }`", {"1": ""}),
    Habit(
        "export • impl/protocol", "an `$1` cannot be exported", "export the type, and the methods one by one", {"0": ""}
    ),
    Habit(
        "START export • function/let/const/type", "only a top-level item can be exported", "move it out of the block"
    ),
    Habit("START import • NAME", "an import must stand at the top of the file", "move it out of the block"),
    Habit(
        "package/module NAME END", "a file needs no `$0` line", "each file is a module, named by its path", {"0-1": ""}
    ),
    Habit("package/module/mod/namespace NAME", "there is no `$0`", "each file is a module: `import folder.module`"),
    Habit("pub (…) NAME/function", "there is no `pub`", "write `export`", {"0-1": "export"}, "file impl"),
    Habit(
        "public/private static NAME",
        "Topaz has no `$0 static`",
        "remove both words, and write `function f(x: int) -> int { ... }` or `let n = 1` at the top level",
        {"0-1": ""},
    ),
    Habit(f"pub/public {DECLARATION_WORDS}", "there is no `$0`", "write `export`", {"0": "export"}, "file impl"),
)
