from datetime import date, timedelta
from typing import NamedTuple


class Stay(NamedTuple):
    room: int
    first: date
    last: date


def merged(stays):
    out = []
    for stay in sorted(stays):
        if out and out[-1].room == stay.room and stay.first <= out[-1].last:
            if stay.last > out[-1].last:
                out[-1] = out[-1]._replace(last=stay.last)
        else:
            out.append(stay)
    return out


def report(start):
    stays = []
    for n in range(50000):
        first = start + timedelta(n * 7919 % 1461)
        stays.append(Stay(n % 211, first, first + timedelta(n % 5)))
    nights = {}
    every = merged(stays)
    for stay in every:
        day = stay.first
        while day <= stay.last:
            month = day.year * 100 + day.month
            nights[month] = nights.get(month, 0) + 1
            day += timedelta(1)
    return f"{len(every)} {len(nights)} {nights.get(202402, 0)}"


print(report(date(2023, 1, 1)))
