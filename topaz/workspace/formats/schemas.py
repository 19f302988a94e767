"""The JSON Schemas of the stored formats. What a schema cannot say is checked in each format's own module.

`jsonschema` takes about 50 microseconds for each entry of a manifest, so callers check a file only when its hash has
changed. A `description` completes the sentence "... must be".
"""

import re
from collections.abc import Callable
from datetime import date, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from topaz.text import Json, utf16_length
from topaz.workspace.formats.values import invalid

if TYPE_CHECKING:
    from jsonschema import Draft7Validator, ValidationError

_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_DATETIME = re.compile(r"\d{4}-\d\d-\d\dT([01]\d|2[0-3]):\d\d(:\d\d(\.\d{1,3})?)?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)
_UNSAFE_KEYS = ["__proto__", "constructor", "prototype"]
# In Python, `$` also matches before a last line feed.
_END_OF_TEXT = r"(?![\s\S])"
_DEMANDS = {
    "type": "must be of the type {}",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {:,} items",
    "maxProperties": "must have at most {} keys",
    "uniqueItems": "must not have an item twice",
}


def _parses(pattern: re.Pattern[str], parse: Callable[[str], object], text: str) -> bool:
    try:
        return bool(pattern.fullmatch(text) and parse(text))
    except ValueError:
        return False


def is_date(text: str) -> bool:
    return _parses(_DATE, date.fromisoformat, text)


_FORMATS: dict[str, Callable[[str], bool]] = {
    "date": is_date,
    "date-time": lambda text: _parses(_DATETIME, datetime.fromisoformat, text),
}


class Schema:
    def __init__(self, definition: Json) -> None:
        self.definition = definition

    @cached_property
    def _validator(self) -> "Draft7Validator":
        from jsonschema import Draft7Validator, FormatChecker

        formats = FormatChecker(())
        for name, is_valid in _FORMATS.items():
            formats.checks(name)(partial(_passes_if_text, is_valid))
        return Draft7Validator(self.definition, format_checker=formats)

    def problem(self, value: Any, name: str = "") -> str | None:
        """`name` is what the sentence calls the value, if that is not a whole file."""
        if (error := next(self._validator.iter_errors(value), None)) is None:
            return None
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
        place = (name + "".join(steps)).lstrip(".")
        return f"{f'`{place[:200]}`' if place else 'it'} {_complaint(error)[:300]}"

    def check(self, value: object, path: str, name: str = "") -> None:
        if problem := self.problem(value, name):
            raise invalid(path, problem)


def _passes_if_text(is_valid: Callable[[str], bool], value: object) -> bool:
    """A format says nothing of a value of another type."""
    return not isinstance(value, str) or is_valid(value)


def _complaint(error: "ValidationError") -> str:
    """The library's own sentences quote the value, which may be a whole file."""
    schema: Any = error.schema
    found: Any = error.instance
    if error.validator == "required":
        return f"must contain {[key for key in schema['required'] if key not in found]}"
    if error.validator == "additionalProperties":
        return f"must not contain {[key for key in found if key not in schema['properties']]}"
    if "description" in schema:
        demand = "must have keys that are each" if "propertyNames" in error.schema_path else "must be"
        return f"{demand} {schema['description']}"
    return _DEMANDS[str(error.validator)].format(error.validator_value)


def _record(optional: Json | None = None, /, **required: Any) -> Json:
    return {"type": "object", "required": list(required), "properties": required | (optional or {})}


def _closed(optional: Json, /, **required: Any) -> Json:
    return _record(optional, **required) | {"additionalProperties": False}


def _list(item: Json, **rules: Any) -> Json:
    return {"type": "array", "items": item, **rules}


def _map(value: Json, **rules: Any) -> Json:
    return {"type": "object", "additionalProperties": value, **rules}


def _one_of(*words: str) -> Json:
    return {"type": "string", "enum": list(words), "description": "one of " + ", ".join(words)}


def _matching(pattern: str, description: str) -> Json:
    return {"type": "string", "pattern": f"^{pattern}{_END_OF_TEXT}", "description": description}


def _text(most: int) -> Json:
    """`maxLength` would count code points, and these limits count UTF-16 units."""
    _FORMATS[f"utf16-{most}"] = lambda text: utf16_length(text) <= most
    return {"type": "string", "format": f"utf16-{most}", "description": f"a string of at most {most:,} UTF-16 units"}


def _words(most: int) -> Json:
    return _text(most) | {"pattern": r"\S", "description": f"a non-blank string of at most {most:,} UTF-16 units"}


_ONE = {"type": "integer", "const": 1, "description": "1"}
_STRING = {"type": "string"}
_BOOLEAN = {"type": "boolean"}
_NUMBER = {"type": "number", "minimum": -1.7976931348623157e308, "maximum": 1.7976931348623157e308}
_COUNT = {"type": "integer", "minimum": 1}
_DAY = {"type": "string", "format": "date", "description": "a real date, as YYYY-MM-DD"}
_MOMENT = {"type": "string", "format": "date-time", "description": "a time such as 2025-03-01T09:30Z or …09:30+02:00"}
_SHORT_ID = _matching("[0-9a-f]{6}", "6 lower-case hex digits")
_HASH = _matching("[0-9a-f]{64}", "64 lower-case hex digits")
_UUID = _matching("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", "a UUID")
_TYPE = _matching(r"[a-z][a-z0-9-]*(\.[a-z][a-z0-9-]*)*", "a lower-case type name of at most 80") | {"maxLength": 80}
_NAME = _text(200) | _matching(r"(?=\s*\S)[^\x00-\x1f\x7f]*", "non-blank, at most 200 long, without control characters")
_LOCAL_ID = _matching(f"(?!({'|'.join(_UNSAFE_KEYS)})$)[A-Za-z0-9_-]{{1,64}}", "1 to 64 of A-Z, a-z, 0-9, _ and -")

MANIFEST = Schema(
    _record(
        format=_ONE,
        workspaceId=_STRING,
        revision=_COUNT,
        files=_list(_record(path=_STRING, id=_SHORT_ID, hash=_STRING, version=_COUNT, deleted=_BOOLEAN)),
        reservedIds=_list(_SHORT_ID),
    )
)

OBJECT = Schema(
    _record(
        version=_ONE,
        id=_SHORT_ID,
        type=_TYPE,
        name=_NAME,
        description=_text(20_000),
        archived=_BOOLEAN,
        properties={"type": "object"},
    )
)

_SHARED_PROPERTIES = {
    "repeat": _closed(
        {"mode": _one_of("after_complete", "schedule"), "until": _DAY, "exdates": _list(_DAY, maxItems=500)},
        version=_ONE,
        frequency=_one_of("daily", "weekly", "monthly"),
        interval=_COUNT | {"maximum": 99},
        anchor=_DAY,
    ),
    "repeatSourceId": _SHORT_ID,
    "repeatOccurrence": _DAY,
    "deliveryReview": _closed(
        {"decidedAt": _MOMENT, "comment": _text(4_000)},
        version=_ONE,
        id=_UUID,
        documentId=_SHORT_ID,
        reviewerId=_SHORT_ID,
        submitterId=_SHORT_ID,
        documentHash=_HASH,
        criteriaHash=_HASH,
        state=_one_of("pending", "approved", "changes-requested"),
        submittedAt=_MOMENT,
    ),
}
_OWN_PROPERTIES: dict[str, Json] = {
    "task": {"status": _STRING, "due": _DAY, "priority": _NUMBER, "completed": _BOOLEAN},
    "project": {"status": _STRING, "goal": _STRING, "due": _DAY},
    "experiment": {"status": _STRING, "hypothesis": _STRING, "result": _STRING, "metric": _NUMBER, "runAt": _MOMENT},
    "person": {},
    "event": {
        "checkable": _BOOLEAN,
        "completed": _BOOLEAN,
        "due": _DAY,
        "date": _DAY,
        "start": _MOMENT,
        "end": _MOMENT,
    },
}
PROPERTIES = {name: Schema(_record(own | _SHARED_PROPERTIES)) for name, own in _OWN_PROPERTIES.items()}
"""By the type of object, for the types that can be proposed."""

_END = _record(type=_TYPE, id=_SHORT_ID)
RELATIONS = Schema(
    _record(version=_ONE, relations=_list(_record(id=_SHORT_ID, type=_TYPE, source=_END, target=_END), maxItems=50_000))
)

SIDECAR = Schema(
    _record(
        version=_ONE,
        fileId=_SHORT_ID,
        tags=_list(_words(100), maxItems=100, uniqueItems=True),
        properties=_map(
            _text(10_000)
            | {
                "type": ["string", "number", "boolean", "null"],
                "description": "null, a boolean, a number or a string of at most 10,000 UTF-16 units",
            },
            maxProperties=100,
            propertyNames=_words(100) | {"not": {"enum": _UNSAFE_KEYS}},
        ),
    )
)

_COLOURS = _one_of("default", "gray", "brown", "orange", "yellow", "green", "blue", "purple", "pink", "red")
_FIELD = _record(
    {"options": _list(_words(2_000), uniqueItems=True), "optionColors": _map(_COLOURS), "formula": _text(4_000)},
    id=_LOCAL_ID,
    name=_NAME,
    type=_one_of("text", "url", "number", "checkbox", "date", "select", "multiselect", "attachment", "formula"),
)
_OPERATOR = _one_of("empty", "notEmpty", "contains", "eq", "ne", "gt", "lt")
_VIEW = _record(
    {"fieldWrap": _map(_BOOLEAN)},
    id=_LOCAL_ID,
    name=_NAME,
    type=_one_of("table", "cards", "board"),
    filters=_list(_record(id=_LOCAL_ID, field=_STRING, operator=_OPERATOR, value=_STRING), maxItems=100),
    sorts=_list(_record(field=_STRING, direction=_one_of("asc", "desc"))),
    groupBy=_STRING,
    hiddenFields=_list(_STRING),
    widths=_map({"type": "number", "minimum": 80, "maximum": 1_200}),
    aggregates=_map(_one_of("none", "sum", "average", "min", "max", "count", "filled")),
    wrap=_BOOLEAN,
    freeze=_BOOLEAN,
)
TABLE = Schema(
    _record(
        {"icon": _STRING, "cover": _STRING},
        version=_ONE,
        id=_SHORT_ID,
        name=_NAME,
        archived=_BOOLEAN,
        fields=_list(_FIELD, minItems=1, maxItems=200),
        rows=_list(_record(id=_LOCAL_ID, values={"type": "object"}), maxItems=50_000),
        views=_list(_VIEW, minItems=1, maxItems=100),
    )
)
