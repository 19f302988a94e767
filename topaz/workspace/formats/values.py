"""JSON values, read strictly, and compared and written as text the way JavaScript does."""

import json
import math
import re
import sys
from decimal import Decimal
from typing import Any, TypeGuard

from topaz.text import BYTE_ORDER_MARK, byte_order_mark_of, compact_json, line_end_of, with_line_end
from topaz.workspace.errors import WorkspaceError

SHORT_ID = re.compile("[0-9a-f]{6}")

# The protocol's serialiser gives up at 255 levels, and a result adds some of its own.
_DEEPEST = 100
_SURROGATE = re.compile("[\ud800-\udfff]")
_INDENT = re.compile(r"\n([ \t]+)\S")


def invalid(path: str, problem: str) -> WorkspaceError:
    return WorkspaceError("invalid_content", f"{path!r} is not valid: {problem}")


def parse(text: str, path: str) -> Any:
    try:
        value = json.loads(text.removeprefix(BYTE_ORDER_MARK), parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        raise invalid(path, f"it is not JSON ({error.msg}: line {error.lineno}, column {error.colno})") from None
    except ValueError:
        raise invalid(path, "it has a number that is not finite") from None
    except RecursionError:
        raise invalid(path, f"it is nested more than {_DEEPEST} deep") from None
    level = [[value]]
    for _ in range(_DEEPEST + 1):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [item for item in inner if type(item) in (dict, list)]):
            return value
    raise invalid(path, f"it is nested more than {_DEEPEST} deep")


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError(literal)
    return number


def serialise_like(value: Any, model: str) -> str:
    """With the byte-order mark, indentation and line ends of the text `model`."""
    indent = _INDENT.search(model)
    text = json.dumps(value, ensure_ascii=False, indent=indent[1]) if indent else compact_json(value)
    text = _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + ("\n" if model.endswith("\n") else "")
    return saved_like(text, model)


def saved_like(text: str, model: str) -> str:
    """With the byte-order mark and line ends of the text `model`."""
    return byte_order_mark_of(model) + with_line_end(text, line_end_of(model))


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= sys.float_info.max


def is_empty(value: object) -> bool:
    return value is None or value == "" or value == []


def same(left: object, right: object) -> bool:
    """Unlike `==`, it tells `true` from 1."""
    if left != right:
        return False
    if isinstance(left, dict) and isinstance(right, dict):
        return all(same(item, right[key]) for key, item in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool)


def plain_number(number: float) -> float:
    """So that JSON has `3`, not `3.0`."""
    return int(number) if abs(number) < 2**53 and number == int(number) else number


def number_text(number: float) -> str:
    shortest = Decimal(repr(float(number) + 0.0)).normalize()
    return f"{shortest:f}" if number == 0 or 1e-6 <= abs(number) < 1e21 else f"{shortest:e}"


def text_of(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return number_text(value) if is_number(value) else compact_json(value)
