from dataclasses import dataclass, replace

FLOORS = 24
CAPACITY = 8
TICKS = 45000


@dataclass
class Idle:
    pass


@dataclass
class Moving:
    goal: int


@dataclass
class DoorsOpen:
    left: int


@dataclass
class Rider:
    origin: int
    target: int
    called_at: int


@dataclass
class Car:
    floor: int
    motion: Idle | Moving | DoorsOpen
    riders: list
    travelled: int = 0


seed = 2024


def random(limit):
    global seed
    seed = seed * 48271 % 2147483647
    return seed % limit


waiting = [[] for _ in range(FLOORS)]
journeys = []


def next_stop(car):
    if car.riders:
        return car.riders[0].target
    best = None
    for floor in range(FLOORS):
        if waiting[floor] and (best is None or abs(best - car.floor) > abs(floor - car.floor)):
            best = floor
    return best


def exchange(car, now):
    for rider in car.riders:
        if rider.target == car.floor:
            journeys.append(now - rider.called_at)
    aboard = [rider for rider in car.riders if rider.target != car.floor]
    while len(aboard) < CAPACITY and waiting[car.floor]:
        aboard.append(waiting[car.floor].pop(0))
    return replace(car, riders=aboard, motion=DoorsOpen(2))


def advance(car, now):
    match car.motion:
        case DoorsOpen(left):
            return replace(car, motion=DoorsOpen(left - 1) if left > 1 else Idle())
        case Idle():
            floor = next_stop(car)
            return car if floor is None else replace(car, motion=Moving(floor))
        case Moving(goal):
            if goal == car.floor:
                return exchange(car, now)
            floor = car.floor + (1 if goal > car.floor else -1)
            moved = replace(car, floor=floor, travelled=car.travelled + 1)
            leaving = any(rider.target == floor for rider in car.riders)
            joining = waiting[floor] and len(car.riders) < CAPACITY
            return exchange(moved, now) if leaving or joining else moved


cars = [Car(n * 4, Idle(), []) for n in range(6)]
for now in range(TICKS):
    if random(100) < 45:
        origin = random(FLOORS)
        target = (origin + 1 + random(FLOORS - 1)) % FLOORS
        waiting[origin].append(Rider(origin, target, now))
    cars = [advance(car, now) for car in cars]

times = sorted(journeys)
print(f"journeys: {len(times)}")
print(f"median: {times[len(times) // 2]}, 95th: {times[len(times) * 95 // 100]}, worst: {times[-1]}")
for i, car in enumerate(cars, 1):
    print(f"car {i}: {car.travelled} floors, {len(car.riders)} aboard")
