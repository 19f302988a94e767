from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

EMPLOYEES = 400
CENT = Decimal("0.01")
OVERTIME_FACTOR = Decimal("1.5")
BANDS = [(Decimal(4000), Decimal("0.4")), (Decimal(2500), Decimal("0.25")), (Decimal(900), Decimal("0.1"))]


@dataclass
class Shift:
    employee: int
    day: date
    minutes: int


def parse_shift(line):
    employee, day, minutes = line.split(";")
    return Shift(int(employee), date.fromisoformat(day), int(minutes))


def pay_for(shift, hourly):
    normal = Decimal(min(shift.minutes, 480))
    extra = Decimal(max(shift.minutes - 480, 0))
    return ((normal + extra * OVERTIME_FACTOR) * hourly / 60).quantize(CENT)


def tax_on(gross):
    rest = gross
    tax = Decimal(0)
    for above, rate in BANDS:
        if rest > above:
            tax += (rest - above) * rate
            rest = above
    return tax.quantize(CENT, ROUND_HALF_UP)


def run():
    start = date(2024, 1, 1)
    lines = []
    for offset in range(731):
        if offset % 7 >= 5:
            continue
        day = (start + timedelta(offset)).isoformat()
        for employee in range(EMPLOYEES):
            lines.append(f"{employee};{day};{360 + (employee * 31 + offset * 17) % 240}")
    rates = [Decimal(f"{14 + n % 23}.{25 + n % 70}") for n in range(EMPLOYEES)]
    months = [{} for _ in range(EMPLOYEES)]
    for line in lines:
        shift = parse_shift(line)
        pay = pay_for(shift, rates[shift.employee])
        totals = months[shift.employee]
        month = shift.day.year * 12 + shift.day.month
        totals[month] = totals.get(month, 0) + pay
    for employee, totals in enumerate(months):
        gross = sum(totals.values())
        tax = sum(map(tax_on, totals.values()))
        print(f"employee {employee}: gross {gross:.2f}, tax {tax:.2f}, net {gross - tax:.2f}")


run()
