"""Reads and validates `topaz.toml`. `check` and `run` cannot afford to import a schema library for it."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from topaz.compiler.resolve.loader import LoadError
from topaz.diagnostics.spelling import nearest
from topaz.installation import LANGUAGE_LINE, LANGUAGE_LINES
from topaz.packages import MANIFEST_NAME, VENDOR_FOLDER, PackageError
from topaz.packages.text_files import ends_lines_with_cr, read_text
from topaz.text import BYTE_ORDER_MARK

TARGETS = ("native", "python", "web", "web-worker", "web-app", "http-service")

_NAME = re.compile(r"[A-Za-z0-9_-]+")
_VERSION = re.compile(r"[A-Za-z0-9._+-]+")
_HASH = re.compile(r"sha256:[0-9a-fA-F]{64}")
# What a word processor or a web page puts in place of a space or a quote.
_PASTED_CHARACTER = re.compile("[\u00a0\u2018\u2019\u201c\u201d\u3000]")
_KINDS = {str: "a string", bool: "true or false", list: "an array", dict: "a table"}

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Dependency:
    """Has a `path` or a `version`."""

    name: str
    path: str | None
    version: str | None
    hash: str | None

    @property
    def folder(self) -> str:
        """Where its files are, relative to the package that names it."""
        return self.path or f"{VENDOR_FOLDER}/{self.name}/{self.version}"


@dataclass(frozen=True, slots=True)
class Manifest:
    text: str
    """The file as it was saved."""
    name: str
    version: str
    language: str
    entry: str
    target: str
    dependencies: dict[str, Dependency]
    """All but `std`."""
    read: tuple[str, ...]
    write: tuple[str, ...]
    exported_module: str

    @property
    def versioned(self) -> list[Dependency]:
        return [found for _, found in sorted(self.dependencies.items()) if found.version]


def read_manifest(folder: str) -> Manifest:
    path = os.path.normpath(os.path.join(folder, MANIFEST_NAME))
    return parse_manifest(read_package_file(path), path)


def read_package_file(path: str) -> str:
    try:
        return read_text(path, path)
    except LoadError as error:
        raise PackageError(f"{error.message}; {error.help}" if error.help else error.message) from None


def parse_toml(text: str, file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix(BYTE_ORDER_MARK))
    except (ValueError, RecursionError) as error:
        raise PackageError(f"{file} is not valid TOML: {error}{_likely_cause(text)}") from None


def _likely_cause(text: str) -> str:
    if ends_lines_with_cr(text):
        return "; its lines end with CR alone, so save it with LF or CRLF line ends"
    if pasted := _PASTED_CHARACTER.search(text):
        line = text.count("\n", 0, pasted.start()) + 1
        return f"; line {line} has a {unicodedata.name(pasted[0]).lower()}, which may need typing again"
    return ""


def is_package_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def is_version(version: str) -> bool:
    """A dependency's version names a folder, so `..` will not do, nor a last `.`, which Windows would drop."""
    return bool(_VERSION.fullmatch(version)) and not version.endswith(".")


def line_problem(line: str) -> str:
    """What to say of a language line that is not among ours."""
    if _is_newer_line(line):
        return f"names line {line}, which is newer than this toolchain's, {LANGUAGE_LINE}"
    return f'must be a line from "{LANGUAGE_LINES[0]}" to "{LANGUAGE_LINE}", not "{line}"'


def _is_newer_line(line: str) -> bool:
    found = re.match(r"([0-9]{1,9})\.([0-9]{1,9})", line)
    return found is not None and tuple(map(int, found.groups())) > tuple(map(int, LANGUAGE_LINE.split(".")))


def is_absolute(path: str) -> bool:
    return bool(re.match(r"[/\\]|[A-Za-z]:", path))


def parse_manifest(text: str, file: str = MANIFEST_NAME) -> Manifest:
    top = _Table(file, "", parse_toml(text, file))
    top.allow("package", "build", "dependencies", "capabilities", "exports", "web", "service", "extern", "lispex")
    for key, feature in (("extern", "extern modules"), ("lispex", "Lispex")):
        if key in top.values:
            top.fail(key, f"asks for {feature}, which this toolchain does not support")

    top.required("package", dict)
    package = top.table("package", "name", "version", "language", "entry", "license")
    name = package.matching("name", _NAME, "ASCII letters, digits, `_` and `-`")
    version = package.matching("version", _VERSION, "letters, digits, `.`, `_`, `+` and `-`")
    language = package.required("language", str)
    if language not in LANGUAGE_LINES:
        package.fail("language", line_problem(language))
    entry = package.project_path("entry", package.required("entry", str))
    package.optional("license", str)

    build = top.table("build", "target", "deterministic")
    target = build.optional("target", str)
    target = TARGETS[0] if target is None else build.one_of("target", target, TARGETS)
    if build.optional("deterministic", bool) is False:
        build.fail("deterministic", "must be true")

    files = top.table("capabilities", "fs", "web").table("fs", "read", "write")
    exports = top.table("exports", "module")
    exported = exports.project_path("module", exports.required("module", str)) if "exports" in top.values else entry
    dependencies = _dependencies(top.table("dependencies"))
    return Manifest(
        text, name, version, language, entry, target, dependencies, files.paths("read"), files.paths("write"), exported
    )


def _dependencies(table: "_Table") -> dict[str, Dependency]:
    dependencies = {}
    for name, value in table.values.items():
        if not is_package_name(name):
            table.fail(name, "is not a package name: use ASCII letters, digits, `_` and `-`")
        if isinstance(value, str):
            dependency = Dependency(name, None, table.matching(name, _VERSION, "a version"), None)
        elif isinstance(value, dict):
            dependency = _detailed_dependency(table, name)
        else:
            table.fail(name, 'must be a version string or a table such as `{ path = "../lib", hash = "sha256:..." }`')
        if name != "std":
            if dependency.version is not None and not is_version(dependency.version):
                table.fail(name, f'must have a version such as "1.2.0", not "{dependency.version}"')
            dependencies[name] = dependency
        elif dependency.version is None:
            table.fail(name, "is built in, so it cannot have a `path`")
        elif _is_newer_line(dependency.version):
            table.fail(name, line_problem(dependency.version))
    return dependencies


def _detailed_dependency(dependencies: "_Table", name: str) -> Dependency:
    table = dependencies.table(name, "path", "version", "hash")
    path, version, digest = (table.optional(key, str) for key in ("path", "version", "hash"))
    if (path is None) == (version is None):
        dependencies.fail(name, "must have exactly one of `path` and `version`")
    if path is not None:
        if not path or is_absolute(path) or "\0" in path:
            table.fail("path", f'must be a relative path, not "{path}"')
        if digest is None:
            table.fail("hash", f"is required with `path`; `topaz add {name} --path {path}` writes the whole line")
        path = path.replace("\\", "/")
    if digest is not None:
        digest = table.matching("hash", _HASH, "`sha256:` and 64 hexadecimal digits")
    return Dependency(name, path, version, digest)


class _Table:
    """One table, and the dotted name by which its mistakes are reported."""

    def __init__(self, file: str, prefix: str, values: dict[str, Any]) -> None:
        self._file = file
        self._prefix = prefix
        self.values = values

    def fail(self, key: str, problem: str) -> NoReturn:
        raise PackageError(f"{self._file}: `{self._prefix}{key}` {problem}")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                near = nearest(key, keys)
                self.fail(key, "is unknown; " + (f"did you mean `{near}`?" if near else f"expected {', '.join(keys)}"))

    def table(self, key: str, *allowed: str) -> "_Table":
        """Empty if it is absent. With no `allowed` keys, any will do."""
        table = _Table(self._file, f"{self._prefix}{key}.", self.optional(key, dict) or {})
        if allowed:
            table.allow(*allowed)
        return table

    def optional(self, key: str, kind: type[_T]) -> _T | None:
        return self.required(key, kind) if key in self.values else None

    def required(self, key: str, kind: type[_T]) -> _T:
        if key not in self.values:
            self.fail(key, f"is required, and must be {_KINDS[kind]}")
        value = self.values[key]
        if not isinstance(value, kind):
            self.fail(key, f"must be {_KINDS[kind]}" + (", in double quotes" if kind is str else ""))
        return value

    def matching(self, key: str, pattern: re.Pattern[str], description: str) -> str:
        value = self.required(key, str)
        if not pattern.fullmatch(value):
            self.fail(key, f'must be {description}, not "{value}"')
        return value

    def one_of(self, key: str, value: str, choices: Collection[str]) -> str:
        if value not in choices:
            self.fail(key, "must be " + " or ".join(f'"{choice}"' for choice in choices) + f', not "{value}"')
        return value

    def paths(self, key: str) -> tuple[str, ...]:
        values = self.optional(key, list) or []
        if not all(isinstance(value, str) for value in values):
            self.fail(key, "must be an array of strings")
        return tuple(self.project_path(key, value) for value in values)

    def project_path(self, key: str, path: str) -> str:
        segments = [segment for segment in path.replace("\\", "/").split("/") if segment not in ("", ".")]
        if not segments or ".." in segments or is_absolute(path) or "\0" in path:
            self.fail(key, f'must name a file or folder inside the package, relatively and without `..`, not "{path}"')
        return "/".join(segments)
