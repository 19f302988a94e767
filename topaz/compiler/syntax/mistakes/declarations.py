"""Bindings, types and declaration bodies whose advice takes more than a shape."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.blocks import indented_block
from topaz.compiler.syntax.mistakes.site import Advice, Site
from topaz.compiler.syntax.tokens import KEYWORDS, words
from topaz.diagnostics import Code, Edit

_GENERICS = {
    **dict.fromkeys(("list", "List", "Sequence", "Iterable", "Vec"), "Array"),
    **dict.fromkeys(("dict", "Dict", "Mapping"), "Map"),
    "set": "Set",
    "Optional": "Option",
}
_PLAIN_TYPES = words("int float double long bool boolean string char byte decimal")
_ENTRY_STARTS = words("NAME INT FLOAT STR_OPEN true false null { type SET MAP")
_FIELD_LINES = re.compile(r"(?:\s++\w++[ \t]*+:[^\n]*+)++")
_USE_STD = re.compile(r"use std::[\w:{}, *]+;")
_FROM_IMPORT = re.compile(r"from[ \t]+([\w.]+)[ \t]+import[ \t]+([\w, ]*\w)[ \t]*(?=\r?\n|\Z|;)")
_BRACED_IMPORT = re.compile(r"""import[ \t]*(\{[\w\s,]*\})[ \t]*from[ \t]*["']\./([\w/]+)(?:\.\w+)?["']""")
_PYTHON_MODULES = re.compile(
    r"(?:typing|dataclasses|collections|itertools|functools|math|enum|os|sys|re|json|__future__)\b"
)


def imports(site: Site) -> Advice | None:
    at, text, lo = site.at, site.source.text, site[site.start].lo
    if site.within("import") and site.token.kind in KEYWORDS and site.kind(at - 1) in ("{", ","):
        message = f"`{site.token.text}` is a keyword, and cannot be imported"
        return Advice(
            message,
            "list only names; a type is imported by its bare name",
            sections.MODULES,
            code=Code.INVALID_IMPORT_LIST,
        )
    if site.within("import") and site.token.kind == "}" and site.opener == at - 1:
        advice = "name what you need, as in `import m { a }`, or write `import m`"
        span, code = site.span(at - 1, at), Code.INVALID_IMPORT_LIST
        return Advice("this import list is empty", advice, sections.MODULES, span=span, code=code)
    if site.token.kind == "FOREIGN_IMPORT" and (found := _USE_STD.match(text, lo, lo + 400)):
        advice = "remove the line: `Map`, `Set` and the rest are built in; your own modules come by `import a.b`"
        removal = (Edit(*found.span(), ""),)
        message = "modules are not brought in with `use`"
        return Advice(message, advice, sections.MODULES, "remove the line", removal, code=Code.FOREIGN_IMPORT)
    if found := _FROM_IMPORT.match(text, lo, lo + 400):
        path, names = found[1].lstrip("."), f"{{ {found[2]} }}"
        if _PYTHON_MODULES.match(found[1]):
            advice = "remove the line: the built-in library needs no import; your own modules come by `import m { a }`"
            removal = (Edit(*found.span(), ""),)
            return Advice("there is no `from ... import`", advice, sections.MODULES, "remove the line", removal)
    elif found := _BRACED_IMPORT.match(text, lo, lo + 400):
        path, names = found[2].replace("/", "."), found[1]
    else:
        return None
    written = f"import {path} {names}"
    shown = written if len(written) < 80 and written.isprintable() else "import m { a }"
    return Advice(
        "an import names the module first",
        f"write `{shown}`",
        sections.MODULES,
        "rewrite the import",
        (Edit(*found.span(), written),),
    )


def classes(site: Site) -> Advice | None:
    """A class that holds nothing but fields becomes a record."""
    word = site.start + (site.text(site.start) in ("data", "case", "sealed", "abstract", "open", "final"))
    is_record = site.text(word) == "record" and site.kind(word + 2) == "("
    if not (site.text(word) == "class" or is_record) or site.kind(word + 1) != "NAME":
        return None
    name, opener = site.shown(word + 1, word + 1, "Point"), word + 2
    message = "a record's fields stand in braces" if is_record else "Topaz has no classes or inheritance"
    advice = f"write `record {name} {{ x: int }}`, with methods in `impl {name} {{ function area(self) {{ ... }} }}`"
    if "Enum" in site.shown(opener, site.end - 1) or site.text(site.start) == "sealed":
        advice = f"write `enum {name} {{ Empty, Circle(float) }}`"
    keyword = site.replace(site.start, word, "record")
    edits: tuple[Edit, ...] = ()
    covers = 0
    if site.kind(site.end - 1) == ":":
        margin, covers, _ = indented_block(site, word)
        if opener == site.end - 1 and _FIELD_LINES.fullmatch(site.source.text, site[opener].hi, covers):
            edits = (keyword, site.replace(opener, opener, " {"), Edit(covers, covers, f"\n{margin}}}"))
    elif site.is_closed(opener) and site.last[opener] + 1 == site.end and site.find(opener + 1, ":") is not None:
        if site.kind(opener) == "(":
            edits = (keyword, site.replace(opener, opener, " { "), site.replace(site.end - 1, site.end - 1, " }"))
        elif all(site.kind(place) != "(" for place in site.onward(opener + 1)):
            edits = (keyword,)
    return Advice(message, advice, sections.DATA, "declare a record", edits, site.span(word, word), covers + 1)


def keyword_as_name(site: Site) -> Advice | None:
    at, word = site.at, site.token.kind
    if site.within("arguments group") and site.kind(at - 1) in KEYWORDS and word == ":":
        at, word = at - 1, site.kind(at - 1)
    if word not in KEYWORDS:
        return None
    following = site.kind(at + 1)
    if word == "by" and following == ":" and site.within("arguments"):
        advice = "sort by a key, `xs.sortedBy(x => -x)`, step through a range, `0..<9 by 3`, or rename the parameter"
        return Advice("`by` is a keyword, and cannot name an argument", advice, span=site.span(at, at))
    is_declared = site.kind(at - 1) in ("let", "mut", "const", "function", "for") and following in ("=", ":", "(", "in")
    is_listed = site.within("parameters record enum lambda arguments tasks") and following in (":", ",", ")", "}")
    is_used = word in ("type", "by", "case", "in") and site.within("wants-value") and following != "NAME"
    is_used = is_used and not (word == "case" and site.starts_statement(at))
    if not (is_declared or (is_listed and site.kind(at - 1) in ("(", "LAMBDA_OPEN", "{", ",", "SEP")) or is_used):
        return None
    advice = f"choose another name, such as `{'kind' if word == 'type' else word + '_'}`"
    if site.within("record"):
        advice += f"; a structural type can have this field: `type T = {{ {word}: string }}`"
    return Advice(f"`{word}` is a keyword, and cannot be a name", advice, sections.BINDINGS, span=site.span(at, at))


def missing_initialiser(site: Site) -> Advice | None:
    if site.kind(site.start) not in ("let", "const") or "=" not in site.expected or site.within("after-value"):
        return None
    if site.token.kind not in ("SEP", "EOF", "}"):
        return None
    advice = "give it a first value, `let mut n = 0`, or choose one with an expression: `let n = if c { 1 } else { 2 }`"
    return Advice("a binding needs a value", advice, sections.BINDINGS)


def typed_binding(site: Site) -> Advice | None:
    """`total: int = 0` and `let total int = 0`."""
    at = site.at
    if (
        site.token.kind in ("NAME", "[")
        and site.kind(at - 1) == "NAME"
        and site.kind(at - 2) in ("let", "mut", "const")
    ):
        end = site.type_end(at)
        if end is not None and (site.kind(end + 1) == "=" or site.ends_statement(end + 1)):
            advice = f"write `{site.text(at - 1)}: {site.shown(at, end, 'int')}`"
            return Advice(
                "a type follows a colon", advice, sections.BINDINGS, "add the `:`", (site.after(at - 1, ":"),)
            )
    if site.token.kind != ":" or site.kind(at - 1) != "NAME" or not site.starts_statement(at - 1):
        return None
    if not site.within("file body block") or site.kind(at + 1) in (":", "=") or site.find(at, "=", ",") is None:
        return None
    advice = f"write `let {site.text(at - 1)}: ... = ...`, or `let mut` if it will change"
    return Advice(
        "a declaration starts with `let`",
        advice,
        sections.BINDINGS,
        "add `let mut`",
        (site.before(at - 1, "let mut "),),
    )


def type_first(site: Site) -> Advice | None:
    """`Map<string, int> counts = ...`, `int[] xs = ...` and `Point origin() { ... }`."""
    first = site.start
    end = site.type_end(first) if site.text(first)[:1].isupper() or site.text(first) in _PLAIN_TYPES else None
    if end is None or not site.starts_statement(first):
        return None
    written = site.written(first, end)
    while site.kind(end + 1) == "[" and site.kind(end + 2) == "]":
        written, end = f"Array<{written}>", end + 2
    name = end + 1
    if site.kind(name) != "NAME" or site.starts_line(name) or site.at > name:
        return None
    shown = written if site.shown(first, end, "") else "T"
    if site.kind(name + 1) == "(" and site.kind(site.last[name + 1] + 1) == "{":
        edits = (site.replace(first, end, "function"), site.after(site.last[name + 1], f" -> {written}"))
        advice = f"write `function {site.shown(name, name)}(x: int) -> {shown} {{ ... }}`"
        return Advice("the result type does not come first", advice, sections.FUNCTIONS, "use `function`", edits)
    if site.kind(name + 1) != "=" and not site.ends_statement(name + 1):
        return None
    edit = site.replace(first, name, f"let mut {site.text(name)}: {written}")
    advice = f"write `let mut {site.shown(name, name)}: {shown} = ...`"
    return Advice("the type does not come first", advice, sections.BINDINGS, "use `let`", (edit,))


def default_in_record_type(site: Site) -> Advice | None:
    if site.token.kind != "=" or not site.within("fields") or not site.within("after-type"):
        return None
    advice = "give the field in every value, or declare `record Name { count: int = 0 }` and build `Name { ... }`"
    return Advice("a field of an anonymous record has no default", advice, sections.DATA)


def bracketed_type_arguments(site: Site) -> Advice | None:
    """`list[int]`, at any depth."""
    at = site.at
    if site.token.kind != "[" or site.kind(at - 1) != "NAME" or not site.within("after-type") or not site.is_closed(at):
        return None
    if site.last[at] - at > 200 or any(
        site.text(place) in ("tuple", "Tuple", "Callable") for place in range(at, site.last[at])
    ):
        return None
    written = re.sub(
        r"(\w+)\[", lambda found: f"{_GENERICS.get(found[1], found[1])}<", site.written(at - 1, site.last[at])
    )
    written = re.sub(r"\bstr\b", "string", written).replace("]", ">")
    edit = site.replace(at - 1, site.last[at], written + " " * site.source.text.startswith("=", site[site.last[at]].hi))
    advice = f"write `{written if len(written) < 80 and written.isprintable() else 'Array<int>'}`"
    return Advice("type arguments stand in angle brackets", advice, sections.BINDINGS, advice, (edit,))


def function_type(site: Site) -> Advice | None:
    """`(x: int) => int`, and names in `(x: int) -> int` or in a variant's payload."""
    at = site.at
    is_arrow = site.token.kind == "LAMBDA_OPEN" and site.within("wants-type")
    opener = at if is_arrow else site.opener
    if not is_arrow and not (site.token.kind == ":" and site.within("after-type") and site.kind(opener) == "("):
        return None
    closer = site.last[opener]
    edits = [
        Edit(site[first].lo, site[first + 2].lo, "") for first, _ in site.items(opener) if site.kind(first + 1) == ":"
    ]
    if site.role_of(site.parent[opener]) == "enum":
        advice = "write `Circle(float)`, or give it a record: `Circle({ radius: float })`"
        return Advice("a variant's payloads have no names", advice, sections.DATA, "remove the names", tuple(edits))
    if site.text(closer + 1) not in ("=>", "->"):
        return Advice("Topaz has no tuples", "use a record type: `{ low: int, high: int }`", sections.DATA)
    if is_arrow:
        edits.append(site.replace(closer + 1, closer + 1, "->"))
    message = "a function type has a thin arrow and no parameter names"
    return Advice(message, "write `(int, string) -> int`", sections.FUNCTIONS, "rewrite the type", tuple(edits))


def broken_union(site: Site) -> Advice | None:
    at = site.at
    is_leading = site.token.kind == "|" and (site.within("wants-type") or site.starts_line(at))
    if not is_leading and not (site.token.kind == "SEP" and site.kind(at - 1) == "|"):
        return None
    end = at
    for place in site.onward(at):
        if site.kind(place) == "SEP" and "|" not in (site.kind(place - 1), site.kind(place + 1)):
            break
        end = site.last[place]
    if site.kind(site.start) == "type":
        equals = site.find(site.start, "=")
    else:
        nearby = (place for place in site.backward(at - 1) if site.kind(place) in ("SEP", "=")) if at else ()
        equals = next(iter(nearby), None)
    edits: tuple[Edit, ...] = ()
    if equals is not None and site.kind(equals) == "=":
        first = equals + 1
        opening = site.replace(first, first, "(") if site.kind(first) == "|" else site.before(first, "(")
        edits = (opening, site.after(end, ")"))
    advice = 'write it on one line, or in parentheses with no leading bar: `type T = ("a" | "b")`'
    return Advice(
        "a union cannot start or break a line at `|`",
        advice,
        sections.DATA,
        "add parentheses",
        edits,
        covers=site[end].hi,
    )


def empty_list(site: Site) -> Advice | None:
    at = site.at
    if site.token.kind == "}" and site.text(at - 1) == "{":
        if site.within("tasks"):
            span = site.span(site.header_of(at - 1), at)
            return Advice(
                "`concurrent` needs at least one arm", "write `concurrent { a: f() }`", sections.CONCURRENCY, span=span
            )
        advice = "name a field, as in `{ x: int }`; the type with nothing in it is `()`"
        return Advice(
            "a record type or pattern needs at least one field", advice, sections.DATA, span=site.span(at - 1, at)
        )
    if site.token.kind == ")" and site.kind(at - 1) == "(" and site.role_of(site.parent[at - 1]) == "enum":
        edit = site.replace(at - 1, at, "")
        return Advice(
            "a variant with no payload has no parentheses",
            "write its bare name",
            sections.DATA,
            "remove the `()`",
            (edit,),
        )
    return None


def missing_commas(site: Site) -> Advice | None:
    """A list with one entry on each line, or with `;` between its entries."""
    opener, at = site.opener, site.at
    if not site.within("wants-comma") or not site.is_closed(opener):
        return None
    if site.token.kind != "SEP" and (site.token.line_break < 0 or site.token.kind not in _ENTRY_STARTS):
        return None
    if site.text(at + (site.token.kind == "SEP")) in ("function", "fn", "func", "fun", "def"):
        return Advice(
            "methods do not stand inside the declaration", "write them in `impl T { ... }`, after it", sections.DATA
        )
    edits = []
    for place in site.onward(at):
        if site.kind(place) == "SEP":
            edits.append(site.replace(place, place, ",") if site.text(place) == ";" else site.after(place - 1, ","))
        elif site[place].line_break >= 0 and _ends_entry(site, place - 1) and site.kind(place) in _ENTRY_STARTS:
            edits.append(site.after(place - 1, ","))
    if site.kind(at + 1) in ("for", "if", "ARM_ARROW") and site.within("set map"):
        return None
    advice = "put a `,` after each entry: neither a line end nor `;` takes its place"
    return Advice("the entries of this list need commas between them", advice, "", "add the commas", tuple(edits))


def _ends_entry(site: Site, index: int) -> bool:
    return site.ends_operand(index) or site.kind(index) == ">"
