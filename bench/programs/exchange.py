from dataclasses import dataclass
from enum import Enum

PERIODS = 180


class Side(Enum):
    BUY = 1
    SELL = 2


@dataclass
class Offer:
    id: int
    price: int
    quantity: int


@dataclass
class Limit:
    side: Side
    price: int
    quantity: int


@dataclass
class Market:
    side: Side
    quantity: int


@dataclass
class Cancel:
    before: int


bids, asks, trades = [], [], []
seed = 77


def random(limit):
    global seed
    seed = seed * 16807 % 2147483647
    return seed % limit


def position(book, worse):
    low, high = 0, len(book)
    while low < high:
        middle = (low + high) // 2
        if worse(book[middle]):
            low = middle + 1
        else:
            high = middle
    return low


def fill(side, limit, left):
    book = asks if side is Side.BUY else bids
    while left > 0 and book:
        best = book[-1]
        if limit is not None and (best.price > limit if side is Side.BUY else best.price < limit):
            break
        traded = min(left, best.quantity)
        trades.append((best.price, traded))
        left -= traded
        if traded == best.quantity:
            book.pop()
        else:
            best.quantity -= traded
    return left


def execute(number, command):
    match command:
        case Market(side, quantity):
            fill(side, None, quantity)
        case Cancel(before):
            bids[:] = [offer for offer in bids if offer.id >= before]
            asks[:] = [offer for offer in asks if offer.id >= before]
        case Limit(side, price, quantity):
            left = fill(side, price, quantity)
            if left == 0:
                return
            offer = Offer(number, price, left)
            if side is Side.BUY:
                bids.insert(position(bids, lambda other: other.price < price), offer)
            else:
                asks.insert(position(asks, lambda other: other.price > price), offer)


number = 0
centre = 10000
for period in range(1, PERIODS + 1):
    trades.clear()
    for _ in range(800):
        number += 1
        side = Side.BUY if random(2) == 0 else Side.SELL
        roll = random(100)
        if roll == 0:
            command = Cancel(number - 2000)
        elif roll <= 12:
            command = Market(side, 1 + random(80))
        else:
            command = Limit(side, centre + random(41) - (28 if side is Side.BUY else 12), 1 + random(50))
        execute(number, command)
    prices = [price for price, _ in trades]
    volume = sum(quantity for _, quantity in trades)
    print(f"{period}: open {prices[0]} high {max(prices)} low {min(prices)} close {prices[-1]} volume {volume}")
    centre += random(21) - 10
