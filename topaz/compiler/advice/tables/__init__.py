"""What other languages call things, and how Topaz says them. `rows` explains the notation."""

from topaz.compiler.advice.tables import arrays, keyed, scalars, strings, wrappers
from topaz.compiler.advice.tables.functions import FUNCTIONS, VALUES
from topaz.compiler.advice.tables.miscalled import MISCALLED
from topaz.compiler.advice.tables.rows import Table

MEMBERS: dict[str, Table] = arrays.TABLES | strings.TABLES | keyed.TABLES | scalars.TABLES | wrappers.TABLES
"""By the kind of the receiver. They also answer for `len(xs)` and `Math.abs(n)`, by the first argument."""

__all__ = ["FUNCTIONS", "MEMBERS", "MISCALLED", "VALUES"]
