"""A package's exports as one Markdown page."""

import re
from collections.abc import Iterator

from topaz.compiler.checker import Facts
from topaz.compiler.checker.symbols import Alias, Binding, Namespace
from topaz.compiler.checker.types import Nominal
from topaz.compiler.resolve import Unit
from topaz.compiler.syntax import tree
from topaz.diagnostics import SourceFile
from topaz.diagnostics.display import visible, visible_lines
from topaz.packages.manifest import Manifest
from topaz.tools.exports.comments import documentation
from topaz.tools.exports.surface import LONGEST_TYPE, module_exports

_SECTIONS = {
    "values": "Values",
    "aliases": "Type Aliases",
    "records": "Records",
    "enums": "Enums",
    "newtypes": "Newtypes",
}


def package_page(manifest: Manifest, unit: Unit, facts: Facts) -> str:
    """The standard library's modules are left to the manual."""
    blocks = [
        f"# {_plain(manifest.name)} {_plain(manifest.version)}",
        f"- Entry: {_code(manifest.entry)}\n- Language: `topaz-{manifest.language}`",
        "## Modules",
    ]
    for module in sorted(unit.modules, key=lambda module: module.identity):
        if not module.is_std:
            blocks += _module(facts.namespaces[module])
    return visible_lines("\n\n".join(blocks) + "\n")


def _module(namespace: Namespace) -> Iterator[str]:
    yield f"### {_plain(namespace.module.identity)}"
    exports = module_exports(namespace)
    for key, title in _SECTIONS.items():
        if exports[key]:
            yield f"#### {title}"
            yield "\n".join(
                _value(namespace.values[row["name"]]) if key == "values" else _type(namespace.types[row["name"]])
                for row in exports[key]
            )
    if exports["conformances"]:
        yield "#### Conformances"
        yield "\n".join(f"- `{row['protocol']}<{row['type']}>`" for row in exports["conformances"])


def _value(binding: Binding) -> str:
    source, declaration = binding.module.source, binding.declaration
    if isinstance(declaration, tree.FunctionDecl) and binding.function:
        return _item(source, declaration, _signature(source, declaration.signature, str(binding.function.result)))
    type_ = binding.function.type if binding.function else binding.type
    return _item(source, declaration, f"{binding.name.text}: {type_.text(LONGEST_TYPE)}")


def _type(declared: Nominal | Alias) -> str:
    source, declaration = declared.module.source, declared.declaration
    parameters = ", ".join(name.text for name in declaration.type_parameters)
    head = f"{declared.name}<{parameters}>" if parameters else declared.name
    parts: list[tree.Node] = []
    if isinstance(declaration, tree.AliasDecl):
        head += f" = {_written(source, declaration.type)}"
    elif isinstance(declaration, tree.NewtypeDecl):
        head += f" = {_written(source, declaration.base)}"
    elif isinstance(declaration, tree.RecordDecl):
        parts += declaration.fields
    elif isinstance(declaration, tree.EnumDecl):
        parts += declaration.variants
    inner = [_item(source, part, _written(source, part), "  ") for part in parts]
    for method in declared.methods.values() if isinstance(declared, Nominal) else ():
        if method.declaration and method.declaration.exported:
            signature = _signature(source, method.declaration.signature, str(method.result))
            inner.append(_item(source, method.declaration, signature, "  "))
    return "\n".join([_item(source, declaration, head), *inner])


def _signature(source: SourceFile, signature: tree.Signature, inferred_result: str) -> str:
    variables = ", ".join(_written(source, parameter) for parameter in signature.type_parameters)
    parameters = ", ".join(_written(source, parameter) for parameter in signature.parameters)
    result = _written(source, signature.result) if signature.result else inferred_result
    return f"{signature.name.text}{f'<{variables}>' if variables else ''}({parameters}) -> {result}"


def _written(source: SourceFile, node: tree.Node) -> str:
    """On one line, without the comments that end its lines."""
    text = source.text[node.lo : node.hi]
    return re.sub(r'("(?:[^"\\\n]|\\.)*")|\s*(?:(?://.*)?\n\s*)+', lambda found: found[1] or " ", text)


def _item(source: SourceFile, declaration: tree.Node, title: str, indent: str = "") -> str:
    text = documentation(source, declaration.lo)
    lines = [f"- {_code(title)}", *(["", *(f"  {line}" for line in text.split("\n"))] if text else [])]
    return "\n".join((indent + line).rstrip() for line in lines)


def _plain(text: str) -> str:
    """Markdown would take the marks in a name such as `__util__` for emphasis. Inside a word, `_` is no mark."""
    marks = r"[\\`*\[\]<>&~#]|(?<!\w)_+|_+(?!\w)"
    return re.sub(marks, lambda found: "".join(f"\\{mark}" for mark in found[0]), visible(text))


def _code(text: str) -> str:
    """A literal type or a default may hold backticks of its own."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"`{text}`" if len(fence) == 1 else f"{fence} {text} {fence}"
