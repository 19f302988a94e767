"""`Date`. A value is Python's own `date`, except in the year 0, which Python's calendar lacks.

The calendar repeats every 400 years, so the year 400 stands in for that one wherever days are counted.
"""

from __future__ import annotations

from datetime import date, timedelta

from topaz.runtime.faults import INTEGER_OVERFLOW, Fault
from topaz.runtime.library.common import utf8
from topaz.runtime.library.declare import Table
from topaz.runtime.values import ERR, OK, Opaque, Value, adopt

DATE = Table("Date")

_CYCLE_YEARS = 400
_CYCLE_DAYS = 146_097
_FIRST_ORDINAL = -365
"""That of 0000-01-01, where `date.toordinal` gives 1 for 0001-01-01."""
_LAST_ORDINAL = date.max.toordinal()
_date_at = date.fromordinal
_read_iso = date.fromisoformat

_SHORT_SPANS = {days: timedelta(days) for days in range(-31, 32)}
"""Adding one of these costs a quarter of what making it does."""


class DayOfYearZero(Opaque):
    """Answers to all that is asked of a `date`."""

    __slots__ = ("day", "month")
    type_name = "Date"
    comparable = True
    keyable = True
    year = 0

    def __init__(self, stand_in: date) -> None:
        self.month = stand_in.month
        self.day = stand_in.day

    def toordinal(self) -> int:
        return date(_CYCLE_YEARS, self.month, self.day).toordinal() - _CYCLE_DAYS

    def isoformat(self) -> str:
        return _iso(0, self.month, self.day)

    def render(self) -> str:
        return f"Date({self.isoformat()})"

    def __hash__(self) -> int:
        return self.toordinal()

    def __eq__(self, other: object) -> bool:
        return type(other) is DayOfYearZero and self.toordinal() == other.toordinal()

    def __lt__(self, other: Date) -> bool:
        return self.toordinal() < other.toordinal()

    def __le__(self, other: Date) -> bool:
        return self.toordinal() <= other.toordinal()

    def __gt__(self, other: Date) -> bool:
        return self.toordinal() > other.toordinal()

    def __ge__(self, other: Date) -> bool:
        return self.toordinal() >= other.toordinal()


Date = date | DayOfYearZero

adopt(date, "Date", date.isoformat, is_own_key=True)


def _iso(year: int, month: int, day: int) -> str:
    return f"{year:04}-{month:02}-{day:02}"


@DATE.function("fromYmd(year: int, month: int, day: int) -> Result<Date, string>")
def from_ymd(year: int, month: int, day: int) -> Value:
    """A Gregorian day in the years 0 to 9999. Month and day count from 1; a day that does not exist is an `Err`."""
    try:
        return (OK, date(year, month, day) if year else DayOfYearZero(date(_CYCLE_YEARS, month, day)))
    except (ValueError, OverflowError):
        return (ERR, f"Date.fromYmd: invalid date {_iso(year, month, day)}")


@DATE.function("parseIso(text: string) -> Result<Date, string>")
def parse_iso(text: str) -> Value:
    """Reads exactly `YYYY-MM-DD`, with nothing around it."""
    # Python reads other forms too, such as `2024-W01-1`, but none with both of these dashes.
    if len(text) == 10 and text[4] == "-" and text[7] == "-":
        try:
            return (OK, _read_iso(text))
        except ValueError:
            pass
    data = utf8(text)
    if len(data) != 10 or data[4:8:3] != b"--":
        return (ERR, "Date.parseIso: expected YYYY-MM-DD")
    if not (data[:4] + data[5:7] + data[8:]).isdigit():
        return (ERR, "Date.parseIso: expected ASCII digits in YYYY-MM-DD")
    result = from_ymd(int(data[:4]), int(data[5:7]), int(data[8:]))
    return result if result[0] is OK else (ERR, f"Date.parseIso: invalid date `{text}`")


@DATE.method("toIso() -> string")
def to_iso(value: Date) -> str:
    """The date as `YYYY-MM-DD`."""
    return value.isoformat()


@DATE.method("addDays(days: int) -> Date")
def add_days(value: Value, days: int) -> Value:
    """The date that many days later, or earlier if negative. Leaving the years 0 to 9999 is fault TPZ4004."""
    try:
        return value + _SHORT_SPANS[days] if days in _SHORT_SPANS else _date_at(value.toordinal() + days)
    except (TypeError, ValueError, OverflowError):
        ordinal = value.toordinal() + days
    if not _FIRST_ORDINAL <= ordinal <= _LAST_ORDINAL:
        raise Fault(INTEGER_OVERFLOW, f"adding {days} day(s) to {value.isoformat()} leaves the years 0000 to 9999")
    return _date_at(ordinal) if ordinal > 0 else DayOfYearZero(_date_at(ordinal + _CYCLE_DAYS))


@DATE.method("year() -> int")
def year_of(value: Date) -> int:
    """The year, from 0 to 9999."""
    return value.year


@DATE.method("month() -> int")
def month_of(value: Date) -> int:
    """The month, from 1 to 12."""
    return value.month


@DATE.method("day() -> int")
def day_of(value: Date) -> int:
    """The day of the month, from 1."""
    return value.day
