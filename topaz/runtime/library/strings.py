"""Members of `string` and `template`. Positions count Unicode scalars, as Python's do."""

from __future__ import annotations

from topaz.runtime import long_strings
from topaz.runtime.faults import TYPE_MISMATCH, Fault
from topaz.runtime.library.common import TRIMMED, found_at
from topaz.runtime.library.declare import Table
from topaz.runtime.values import NONE, SOME, Template, Value

STRING = Table("string")
TEMPLATE = Table("template")


@STRING.method("scalars() -> Array<string>")
def scalars(text: str) -> list[str]:
    """A new array with one string for each Unicode scalar. A string has no `length`: use `s.scalars().length`."""
    return list(text)


@STRING.method("byteLength() -> int")
def byte_length(text: str) -> int:
    """The length in UTF-8 bytes, which is more than the number of scalars outside ASCII."""
    return len(text) if text.isascii() else long_strings.byte_length(text)


@STRING.method("codePointAt(i: int) -> Option<int>")
def code_point_at(text: str, i: int) -> Value:
    """The code point of the scalar at position `i`. `None` if `i` is negative or past the end."""
    return (SOME, ord(text[i])) if 0 <= i < len(text) else NONE


@STRING.method("startsWith(prefix: string) -> bool")
def starts_with(text: str, prefix: str) -> bool:
    """Whether the string begins with `prefix`. Always true for `""`."""
    return text.startswith(prefix)


@STRING.method("endsWith(suffix: string) -> bool")
def ends_with(text: str, suffix: str) -> bool:
    """Whether the string ends with `suffix`. Always true for `""`."""
    return text.endswith(suffix)


@STRING.method("contains(sub: string) -> bool")
def contains(text: str, sub: str) -> bool:
    """Whether `sub` occurs anywhere in the string, in the same case. Always true for `""`."""
    return sub in text


@STRING.method("indexOf(sub: string) -> Option<int>")
def index_of(text: str, sub: str) -> Value:
    """The position, in scalars, where `sub` first occurs, or `None`."""
    return found_at(text.find(sub))


@STRING.method("lastIndexOf(sub: string) -> Option<int>")
def last_index_of(text: str, sub: str) -> Value:
    """The position, in scalars, where the last occurrence of `sub` starts, or `None`."""
    return found_at(text.rfind(sub))


@STRING.method("slice(start: int, end: int) -> string")
def slice_text(text: str, start: int, end: int) -> str:
    """The scalars from `start` up to but not including `end`.
    Both bounds are clamped to the string, so a negative one means 0 and does not count from the end."""
    return text[start if start > 0 else 0 : end if end > 0 else 0]


@STRING.method("trim() -> string")
def trim(text: str) -> str:
    """Removes spaces, tabs, LF and CR from both ends. Other white space, such as a no-break space, stays."""
    return text.strip(TRIMMED)


@STRING.method("trimStart() -> string")
def trim_start(text: str) -> str:
    """Removes spaces, tabs, LF and CR from the start."""
    return text.lstrip(TRIMMED)


@STRING.method("trimEnd() -> string")
def trim_end(text: str) -> str:
    """Removes spaces, tabs, LF and CR from the end."""
    return text.rstrip(TRIMMED)


@STRING.method("split(sep: string) -> Array<string>")
def split(text: str, sep: str) -> list[str]:
    """The pieces between the separators, empty ones included. An empty `sep` is fault TPZ5001: use `scalars()`."""
    if not sep:
        raise Fault(TYPE_MISMATCH, "`split` needs a separator that is not empty; use `.scalars()` for the characters")
    return text.split(sep)


@STRING.method("replace(old: string, new: string) -> string")
def replace(text: str, old: str, new: str) -> str:
    """Replaces every occurrence of `old`, from the left. An empty `old` puts `new` around every scalar."""
    return text.replace(old, new)


@TEMPLATE.property("tag: string")
def template_tag(template: Template) -> str:
    """The literal's tag: `p`, `r`, `sh` or `sql`."""
    return template.tag


@TEMPLATE.property("parts: Array<string>")
def template_parts(template: Template) -> list[str]:
    """The literal text around the interpolations, empty pieces included: one more piece than interpolations."""
    return list(template.parts)
