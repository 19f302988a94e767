"""Members of `int`."""

from topaz.runtime.library.declare import Table

INT = Table("int")


@INT.method("atLeast(min: int) -> int")
def at_least(n: int, least: int) -> int:
    """The larger of this number and `min`."""
    return n if n > least else least


@INT.method("atMost(max: int) -> int")
def at_most(n: int, most: int) -> int:
    """The smaller of this number and `max`."""
    return n if n < most else most
