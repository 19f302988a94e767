import csv
from typing import NamedTuple


class Line(NamedTuple):
    customer: str
    amount: int
    note: str | None


def line(row):
    return Line(row["customer"], int(row["amount"].strip()), row.get("note") or None)


def main():
    body = [f"c{n % 500},{'x' if n % 97 == 0 else n % 1000},{'late' if n % 3 == 0 else ''}" for n in range(80000)]
    by_customer = {}
    refused = noted = 0
    for row in csv.DictReader(("customer,amount,note\n" + "\n".join(body)).splitlines()):
        try:
            found = line(row)
        except ValueError:
            refused += 1
            continue
        by_customer.setdefault(found.customer, []).append(found)
        noted += len(found.note or "")
    totals = {name: sum(found.amount for found in lines) for name, lines in by_customer.items()}
    large = {name: total for name, total in totals.items() if total > 80000}
    print(refused, noted, len(large), sorted(large.items(), key=lambda entry: -entry[1])[0][0])


main()
