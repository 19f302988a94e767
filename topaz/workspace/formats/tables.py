"""`*.table.json`: what makes a table valid."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from topaz.text import Json, utf16_length
from topaz.workspace.formats import schemas
from topaz.workspace.formats.values import SHORT_ID, invalid, is_number, parse

_LONGEST_TEXT = 100_000


def read_table(text: str, path: str) -> Json:
    table: Json = parse(text, path)
    check_table(table, path)
    return table


def check_table(table: Json, path: str) -> None:
    schemas.TABLE.check(table, path)
    for problem in _problems(table):
        raise invalid(path, problem)


def _problems(table: Json) -> Iterator[str]:
    for name in ("fields", "rows", "views"):
        yield from _repeats(table[name], "id", name)
    yield from _repeats(table["fields"], "name", "fields")
    rules = {field["id"]: _cell_rule(field) for field in table["fields"]}
    for field in table["fields"]:
        for option in field.get("optionColors", {}).keys() - set(field.get("options", ())):
            yield f"field {field['id']!r} has a colour for {option[:60]!r}, which is not one of its options"
    for view in table["views"]:
        yield from _repeats(view["filters"], "id", f"filters of view {view['id']!r}")
        yield from (
            f"view {view['id']!r} refers to {used[:64]!r}, which is not a field"
            for used in _fields_of(view)
            if used not in rules
        )
    for row in table["rows"]:
        for key, value in row["values"].items():
            if key not in rules:
                yield f"row {row['id']!r} has a value for {key[:64]!r}, which is not a field"
            elif value is not None and not rules[key][0](value):
                yield f"in row {row['id']!r}, the value of {key!r} must be {rules[key][1]}"


def _repeats(items: Iterable[Json], key: str, name: str) -> Iterator[str]:
    counts = Counter(item[key] for item in items)
    return (f"two {name} have the {key} {value!r}" for value, count in counts.items() if count > 1)


def _fields_of(view: Json) -> Iterator[str]:
    yield from (rule["field"] for rule in (*view["filters"], *view["sorts"]))
    yield from filter(None, [view["groupBy"]])
    yield from (*view["hiddenFields"], *view["widths"], *view["aggregates"], *view.get("fieldWrap", ()))


def _cell_rule(field: Json) -> tuple[Callable[[Any], bool], str]:
    options = set(field.get("options", ()))
    match field["type"]:
        case "text" | "url":
            return _string(lambda text: utf16_length(text) <= _LONGEST_TEXT), f"a string of at most {_LONGEST_TEXT:,}"
        case "number":
            return is_number, "a finite number"
        case "checkbox":
            return (lambda value: isinstance(value, bool)), "a boolean"
        case "date":
            return _string(lambda text: not text or schemas.is_date(text)), "a real date, as YYYY-MM-DD"
        case "select":
            return _string(lambda text: not text or text in options), "one of the field's options"
        case "multiselect":
            return _distinct(options.__contains__), "a list of distinct options"
        case "attachment":
            return _distinct(SHORT_ID.fullmatch), "a list of distinct file ids"
    return (lambda value: False), "absent, as a formula's results are never stored"


def _string(accepts: Callable[[str], object]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and bool(accepts(value))


def _distinct(accepts: Callable[[str], object]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(_string(accepts), value)) and len(set(value)) == len(value)
