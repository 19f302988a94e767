from dataclasses import dataclass

LIMIT = 1000
DAYS = 20


@dataclass
class Crate:
    width: int
    depth: int
    height: int

    def kilos(self):
        return 5 + self.width * self.depth * self.height // 2000

    def fee(self):
        return 300 + (self.width + self.depth + self.height) * 2


@dataclass
class Drum:
    litres: int
    hazardous: bool

    def kilos(self):
        return 18 + self.litres * 9 // 10

    def fee(self):
        return self.litres * (9 if self.hazardous else 4)


class Letter:
    def kilos(self):
        return 1

    def fee(self):
        return 2


@dataclass
class Sack:
    count: int

    def kilos(self):
        return 2 + self.count // 4

    def fee(self):
        return self.count


@dataclass
class Van:
    items: list
    load: int


def first_fit(vans, kilos):
    for i, van in enumerate(vans):
        if van.load + kilos <= LIMIT:
            return i
    return None


def best_fit(vans, kilos):
    best = None
    fullest = -1
    for i, van in enumerate(vans):
        if van.load + kilos <= LIMIT and van.load > fullest:
            best = i
            fullest = van.load
    return best


def pack(items, choose):
    vans = []
    for item in items:
        kilos = item.kilos()
        i = choose(vans, kilos)
        if i is None:
            vans.append(Van([item], kilos))
        else:
            vans[i] = Van([*vans[i].items, item], vans[i].load + kilos)
    return vans


def report(title, items):
    first = pack(items, first_fit)
    best = pack(sorted(items, key=lambda item: -item.kilos()), best_fit)
    takings = sorted(sum(item.fee() for item in van.items) for van in best)
    print(f"  {title}: {len(first)} vans as they come, {len(best)} sorted, takings {takings[0]} to {takings[-1]}")


for day in range(1, DAYS + 1):
    print(f"day {day}")
    report("crates", [Crate(40 + n * day % 70, 30 + n * 7 % 80, 20 + n * 13 % 110) for n in range(1000)])
    report("drums", [Drum(20 + (n * 37 + day * 11) % 400, n % 6 == 0) for n in range(1000)])
    report("mail", [Letter() if n % 3 == 0 else Sack((n * 53 + day) % 700) for n in range(1500)])
