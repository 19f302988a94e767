import math
from collections import defaultdict
from dataclasses import dataclass

PEOPLE = 1200
DAYS = 240
SIDE = 200.0
REACH = 4.0


@dataclass
class Person:
    x: float
    y: float
    heading: float
    health: str
    days_left: int


seed = 404


def chance():
    global seed
    seed = seed * 48271 % 2147483647
    return seed / 2147483647.0


def wrap(position):
    if position < 0.0:
        return position + SIDE
    return position - SIDE if position >= SIDE else position


def walk(person):
    person.heading = person.heading + chance() - 0.5
    person.x = wrap(person.x + 2.0 * math.cos(person.heading))
    person.y = wrap(person.y + 2.0 * math.sin(person.heading))


def cell_of(person):
    return math.floor(person.x / REACH), math.floor(person.y / REACH)


def contacts(person, sick):
    column, row = cell_of(person)
    count = 0
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            for other in sick.get((column + dx, row + dy), ()):
                gap = (other.x - person.x) * (other.x - person.x) + (other.y - person.y) * (other.y - person.y)
                if gap < REACH * REACH:
                    count += 1
    return count


people = [
    Person(chance() * SIDE, chance() * SIDE, chance() * 6.28, "infected" if n < 10 else "susceptible", 8)
    for n in range(PEOPLE)
]
for day in range(1, DAYS + 1):
    for person in people:
        walk(person)
    sick = defaultdict(list)
    for person in people:
        if person.health == "infected":
            sick[cell_of(person)].append(person)
    for person in people:
        if person.health == "susceptible":
            if chance() < 0.2 * contacts(person, sick):
                person.health, person.days_left = "infected", 8
        elif person.days_left > 1:
            person.days_left -= 1
        elif person.health == "infected":
            person.health, person.days_left = "immune", 20
        else:
            person.health = "susceptible"
    ill = sum(person.health == "infected" for person in people)
    print(f"day {day}: {ill} ill {'*' * (ill // 10)}")
