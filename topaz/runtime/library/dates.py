"""`Date`. Python's calendar has no year 0, but the calendar repeats every 400 years, so one cycle of it serves."""

from __future__ import annotations

from datetime import date

from topaz.runtime.faults import INTEGER_OVERFLOW, Fault
from topaz.runtime.library.common import utf8
from topaz.runtime.library.declare import Table
from topaz.runtime.library.keyed import Keyed
from topaz.runtime.values import ERR, OK, Value

DATE = Table("Date")

_YEARS = range(10_000)
_CYCLE_YEARS = 400
_CYCLE_DAYS = 146_097
_SHORTEST_MONTH = 28


class Date(Keyed):
    """`key` is the year, month and day."""

    __slots__ = ()
    type_name = "Date"

    def text(self) -> str:
        return _iso(*self.key)


def _iso(year: int, month: int, day: int) -> str:
    return f"{year:04}-{month:02}-{day:02}"


def _in_one_cycle(year: int, month: int, day: int) -> date:
    return date(year % _CYCLE_YEARS + _CYCLE_YEARS, month, day)


def _exists(year: int, month: int, day: int) -> bool:
    if 1 <= month <= 12 and 1 <= day <= _SHORTEST_MONTH:
        return year in _YEARS
    try:
        _in_one_cycle(year, month, day)
    except (ValueError, OverflowError):
        return False
    return year in _YEARS


@DATE.function("fromYmd(year: int, month: int, day: int) -> Result<Date, string>")
def from_ymd(year: int, month: int, day: int) -> Value:
    """A Gregorian day in the years 0 to 9999. Month and day count from 1; a day that does not exist is an `Err`."""
    if not _exists(year, month, day):
        return (ERR, f"Date.fromYmd: invalid date {_iso(year, month, day)}")
    return (OK, Date((year, month, day)))


@DATE.function("parseIso(text: string) -> Result<Date, string>")
def parse_iso(text: str) -> Value:
    """Reads exactly `YYYY-MM-DD`, with nothing around it."""
    data = utf8(text)
    if len(data) != 10 or data[4:8:3] != b"--":
        return (ERR, "Date.parseIso: expected YYYY-MM-DD")
    if not (data[:4] + data[5:7] + data[8:]).isdigit():
        return (ERR, "Date.parseIso: expected ASCII digits in YYYY-MM-DD")
    parts = int(data[:4]), int(data[5:7]), int(data[8:])
    return (OK, Date(parts)) if _exists(*parts) else (ERR, f"Date.parseIso: invalid date `{text}`")


@DATE.method("toIso() -> string")
def to_iso(value: Date) -> str:
    """The date as `YYYY-MM-DD`."""
    return value.text()


@DATE.method("addDays(days: int) -> Date")
def add_days(value: Date, days: int) -> Date:
    """The date that many days later, or earlier if negative. Leaving the years 0 to 9999 is fault TPZ4004."""
    year, month, day = value.key
    if 1 <= day + days <= _SHORTEST_MONTH:
        return Date((year, month, day + days))
    cycles, rest = divmod(days, _CYCLE_DAYS)
    start = _in_one_cycle(year, month, day)
    end = date.fromordinal(start.toordinal() + rest)
    year += cycles * _CYCLE_YEARS + end.year - start.year
    if year not in _YEARS:
        raise Fault(INTEGER_OVERFLOW, f"adding {days} day(s) to {value.text()} leaves the years 0000 to 9999")
    return Date((year, end.month, end.day))


@DATE.method("year() -> int")
def year_of(value: Date) -> Value:
    """The year, from 0 to 9999."""
    return value.key[0]


@DATE.method("month() -> int")
def month_of(value: Date) -> Value:
    """The month, from 1 to 12."""
    return value.key[1]


@DATE.method("day() -> int")
def day_of(value: Date) -> Value:
    """The day of the month, from 1."""
    return value.key[2]
