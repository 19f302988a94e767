"""A table's rows as one of its views filters and sorts them."""

import re
from typing import Any

from topaz.text import Json
from topaz.workspace.formats.formulas import Fields, Row
from topaz.workspace.formats.ordering import sort_by_value
from topaz.workspace.formats.values import is_empty, is_number, text_of

_NUMERAL = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)


def rows_in_view(table: Json, view: Json) -> list[Row]:
    fields = Fields(table["fields"])
    rows = [Row(fields, stored) for stored in table["rows"]]
    for rule in view["filters"]:
        is_date = fields.by_id[rule["field"]]["type"] == "date"
        rows = [row for row in rows if _passes(row.cell(rule["field"]), rule["operator"], rule["value"], is_date)]
    for rule in reversed(view["sorts"]):
        cells = [(row, row.cell(rule["field"])["value"]) for row in rows]
        filled = [(row, value) for row, value in cells if not is_empty(value)]
        values, descending = [value for _, value in filled], rule["direction"] == "desc"
        rows = sort_by_value([row for row, _ in filled], values, _cell_text, descending=descending)
        rows += [row for row, value in cells if is_empty(value)]
    return rows


def _cell_text(value: Any) -> str:
    if isinstance(value, bool):
        return "是" if value else "否"
    return "、".join(value) if isinstance(value, list) else text_of(value)


def _passes(cell: Json, operator: str, operand: str, is_date: bool) -> bool:
    if "error" in cell:
        return False
    value = cell["value"]
    if operator in ("empty", "notEmpty"):
        return is_empty(value) == (operator == "empty")
    if operator == "contains":
        return operand.lower() in _cell_text(value).lower()
    if operator in ("eq", "ne"):
        return _equals(value, operand) == (operator == "eq")
    bound = operand if is_date else _numeral(operand)
    if is_empty(value) or bound is None or not (is_date or is_number(value)):
        return False
    return bool(value > bound if operator == "gt" else value < bound)


def _equals(value: Any, operand: str) -> bool:
    if isinstance(value, list):
        return operand in value
    if isinstance(value, bool):
        return operand in (text_of(value), _cell_text(value))
    return float(value) == _numeral(operand) if is_number(value) else _cell_text(value) == operand


def _numeral(text: str) -> float | None:
    return float(text) if _NUMERAL.fullmatch(text) else None
