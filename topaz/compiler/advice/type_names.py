"""Type names that nothing declares. The language accepts them as opaque types, so the errors come up somewhere else."""

import re

from topaz.compiler.advice.site import Advice, Site
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import GENERICS, LIBRARY_TYPES, PRIMITIVES
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix

_SPELLINGS = {
    "int": "Int Integer integer long Long short Short byte Byte uint Int32 Int64 UInt int8 int16 int32 "
    "int64 uint8 uint16 "
    "uint32 uint64 i8 i16 i32 i64 u8 u16 u32 u64 isize usize size_t Nat",
    "float": "Float double Double f32 f64 float32 float64 Float64 real",
    "string": "String str Str Text text char Char Character rune",
    "bool": "Bool boolean Boolean",
    "()": "void Void unit Unit None undefined",
    "Array": "List list Vec vec Vector vector array ArrayList MutableList ReadonlyArray Seq Sequence Slice "
    "VecDeque Deque "
    "deque ArrayDeque LinkedList Queue Stack Iterable",
    "Map": "Dict dict Dictionary HashMap BTreeMap TreeMap LinkedHashMap MutableMap Mapping Record map",
    "Set": "HashSet BTreeSet TreeSet MutableSet set frozenset",
    "Option": "Optional optional option Maybe",
    "Result": "result",
    "JSONValue": "Json JSON JsonValue",
    "BigInt": "bigint BigInteger i128 u128",
    "Decimal": "BigDecimal decimal",
    "Regex": "RegExp Regexp",
    "Bytes": "bytes Uint8Array",
}
_LEFT_SHIFT = re.compile(r"<<|lshift__|\* 2 \*\* ")
"""As written, and as each round of mending leaves it."""
_TOPAZ_NAMES = {foreign: name for name, spellings in _SPELLINGS.items() for foreign in spellings.split()}
_BEHAVING_OTHERWISE = {
    **dict.fromkeys(
        ("BTreeMap", "TreeMap", "BTreeSet", "TreeSet"), "it keeps the order of insertion, so sort its keys"
    ),
    **dict.fromkeys(("Queue", "Deque", "ArrayDeque", "LinkedList"), "its `push` and `pop` both work at the back"),
}

_ABSENT = {
    "any Any unknown object Object dynamic auto": "there is no such type: use a type parameter, `function f<T>(x: T)`, "
    "or a union, `int | string`",
    "Tuple tuple Pair Triple": "there are no tuples: use a record type, as in `{ first: int, second: string }`",
    "Function Callable Fn FnMut": "a function's type lists its parameters and result: `(int) -> int`",
    "Error error Exception Throwable": "an error is any value: use `string`, or an enum, as in `Result<int, string>`",
    "Range range": "a range has no type that can be written: pass its two ends, or an `Array<int>`",
    "Box Rc Arc RefCell": "write the inner type alone: records and enums can be recursive without a box",
    "Promise Future": "nothing is asynchronous: write the value's own type, or a Result",
    "never Never Nothing": "there is no such type: use `()`",
    "IntArray": "write `Array<int>`",
}
_WITHOUT_A_TWIN = {name: text for names, text in _ABSENT.items() for name in names.split()}
_ABOUT_THE_OUTSIDE = (
    Topic.UNKNOWN_MEMBER,
    Topic.UNKNOWN_FIELD,
    Topic.NOT_INDEXABLE,
    Topic.NOT_ITERABLE,
    Topic.PRINT_ARGUMENT,
    Topic.CONDITION,
    Topic.NOT_A_FUNCTION,
    Topic.MISSING_FIELDS,
)
"""The topics for which it does not matter what a type holds."""


def blame_type_name(site: Site) -> Advice | None:
    """Comes before every other rule: whatever involves such a type is an echo of its name."""
    problem = site.problem
    if problem.code is Code.UNDECLARED_TYPE_NAME and isinstance(site.node, tree.NamedType):
        return _advice(site, site.node.name.text)
    if not (problem.found or problem.wanted) or not site.survey.undeclared_types:
        return None
    if problem.topic in _ABOUT_THE_OUTSIDE and not site.found.is_rigid:
        return None
    # A projection, such as `List<int>.length`, knows its origin only as text.
    words = re.findall(
        r"(?<![\w.\"])\w+(?![\w:\"])",
        f"{site.found} {site.wanted}" if site.found.is_rigid else f"{site.wanted} {site.found}",
    )
    name = next((word for word in words if word in site.survey.undeclared_types), None)
    if name is None or name in site.survey.nominals:
        return None
    advice = _advice(site, name)
    written = site.label(site.survey.undeclared_types[name][0].name, "no type has this name")
    return advice._replace(help=f"`{name}` is not a Topaz type; {advice.help}", labels=written)


def _advice(site: Site, name: str) -> Advice:
    nodes = site.survey.undeclared_types[name]
    meant, text, is_certain = _meant(site, name, nodes[0])
    fitting = [node for node in nodes if meant and len(node.arguments) == GENERICS.get(meant, len(node.arguments))]
    fitting = [node for node in fitting if not (node.arguments and meant in (*PRIMITIVES, "()"))]
    if not fitting or name in site.survey.renamed_types:
        return Advice(text, "Built-in types")
    site.survey.renamed_types.add(name)
    edits = tuple(Edit(node.name.lo, node.name.hi, meant) for node in fitting if meant != "()" or _is_whole(site, node))
    fix = Fix(f"replace `{name}` with `{meant}`", edits) if edits else None
    return Advice(text, "Built-in types", fix).doubted(not is_certain)


def _is_whole(site: Site, node: tree.NamedType) -> bool:
    """In `int | None` the name means absence, not `()`."""
    return not isinstance(site.parent(node), tree.UnionType)


def _meant(site: Site, name: str, first: tree.NamedType) -> tuple[str, str, bool]:
    """The replacement, if there is one; the help; and whether the replacement is certain."""
    if name in ("None", "undefined", "nil") and not _is_whole(site, first):
        return "null", "write `null` in a union, or use an Option, as in `Option<int>`", True
    if meant := _TOPAZ_NAMES.get(name):
        examples = {"Array": "Array<int>", "Set": "Set<int>", "Option": "Option<int>", "Map": "Map<string, int>"}
        text = f"write `{meant}`" + (f", as in `{examples[meant]}`" if meant in examples else "")
        difference = _BEHAVING_OTHERWISE.get(name)
        if name in ("u8", "u16", "u32", "u64") and _LEFT_SHIFT.search(site.source.text):
            difference = "a shift then faults or grows, where it would have dropped its high bits"
        return meant, f"{text}; {difference}" if difference else text, difference is None
    if name in ("number", "Number", "num"):
        is_whole = not site.survey.may_have_fractions
        return "int" if is_whole else "float", "write `int` or `float`; the two never mix", is_whole
    if name == "Self":
        blocks = [site.enclosing(node, tree.ImplDecl) for node in site.survey.undeclared_types[name]]
        targets = {block.target.text if block else "" for block in blocks}
        meant = targets.pop() if len(targets) == 1 else ""
        text = "`Self` exists only in a `protocol`: write the type's own name"
        return meant, f"{text}, `{meant}`" if meant else text, True
    if text := _WITHOUT_A_TWIN.get(name) or _how_to_reach(site, name):
        return "", text, False
    known = [*PRIMITIVES, *GENERICS, *LIBRARY_TYPES, *site.facts.namespaces[site.problem.module].types]
    if guess := site.survey.guess(name, {*known, *site.survey.nominals}):
        return guess.name, f"did you mean `{guess.name}`?", False
    return "", _how_to_declare(site, name), False


def _how_to_reach(site: Site, name: str) -> str:
    for module, namespace in site.facts.namespaces.items():
        if name in namespace.exported and name in namespace.types and module is not site.problem.module:
            return f"import it by name: `import {module.identity} {{ {name} }}`"
    if len(name) == 1:
        return (
            f"declare it as a type parameter, after the name of the function or type: `function f<{name}>(x: {name})`"
        )
    return ""


def _how_to_declare(site: Site, name: str) -> str:
    items = site.problem.module.program.items
    if any(isinstance(item, tree.ProtocolDecl) and item.name.text == name for item in items):
        return f"a protocol is a bound, not a type: `function f<T: {name}>(x: T)`; for a mixed array use an enum"
    if enums := site.survey.enums_by_variant.get(name):
        return f"it is a variant, and its type is `{enums[0]}`"
    return "declare it with `record`, `enum` or `type`, or use `int`, `float`, `string`, `bool` or `Array<T>`"
