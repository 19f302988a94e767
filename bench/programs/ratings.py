import math
from dataclasses import dataclass, replace
from enum import Enum

PLAYERS = 300
ROUNDS = 700


class Outcome(Enum):
    WIN = 1
    DRAW = 2
    LOSS = 3


OPPOSITE = {Outcome.WIN: Outcome.LOSS, Outcome.DRAW: Outcome.DRAW, Outcome.LOSS: Outcome.WIN}


@dataclass
class Player:
    id: int
    name: str
    skill: float
    rating: float = 1500.0
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def points(self):
        return self.wins * 2 + self.draws

    def after(self, outcome, expected):
        if outcome is Outcome.WIN:
            return replace(self, wins=self.wins + 1, rating=self.rating + 16.0 * (1.0 - expected))
        if outcome is Outcome.DRAW:
            return replace(self, draws=self.draws + 1, rating=self.rating + 16.0 * (0.5 - expected))
        return replace(self, losses=self.losses + 1, rating=self.rating - 16.0 * expected)


def make_random(state):
    def random():
        nonlocal state
        state = (state * 1103515245 + 12345) % 2147483648
        return state / 2147483648.0

    return random


def expectation(mine, theirs):
    return 1.0 / (1.0 + 10.0 ** ((theirs - mine) / 400.0))


def standings(players):
    return sorted(players, key=lambda p: (-p.points(), -p.rating, p.id))


random = make_random(7)
players = [Player(n, f"player-{n}", 1100.0 + 800.0 * random()) for n in range(PLAYERS)]
for _ in range(ROUNDS):
    order = standings(players)
    for board in range(0, len(order), 2):
        white, black = order[board], order[board + 1]
        chance = expectation(white.skill, black.skill)
        roll = random()
        outcome = Outcome.WIN if roll < chance - 0.1 else Outcome.DRAW if roll < chance + 0.1 else Outcome.LOSS
        expected = expectation(white.rating, black.rating)
        players[white.id] = white.after(outcome, expected)
        players[black.id] = black.after(OPPOSITE[outcome], 1.0 - expected)
for place, p in enumerate(standings(players), 1):
    print(f"{place:3}. {p.name:>12} {math.floor(p.rating):7.1f} +{p.wins} ={p.draws} -{p.losses}")
