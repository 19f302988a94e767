from functools import reduce
from typing import NamedTuple


class Cart(NamedTuple):
    items: list
    total: int
    discount: int | None
    steps: int


def step(cart, action):
    after = Cart(cart.items, cart.total, cart.discount, cart.steps + 1)
    kind = action[0]
    if kind == "put":
        return Cart([*cart.items, action[1]], cart.total + action[2], after.discount, after.steps)
    if kind == "drop":
        return Cart([item for item in cart.items if item != action[1]], after.total, after.discount, after.steps)
    if kind == "coupon":
        return Cart(after.items, after.total, action[1], after.steps)
    saved = 0 if cart.discount is None else cart.total * cart.discount // 100
    return Cart([], (cart.total - saved) % 1000, None, after.steps)


def action_of(n):
    rest = n % 11
    if rest == 0:
        return ("checkout",)
    if rest in (1, 2):
        return ("drop", f"item{n % 7}")
    if rest == 3:
        return ("coupon", n % 30)
    return ("put", f"item{n % 7}", n % 90)


last = reduce(step, [action_of(n) for n in range(300000)], Cart([], 0, None, 0))
print(len(last.items), last.total, last.steps)
