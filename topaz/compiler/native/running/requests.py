"""What native code can ask of the host. Each request is served by the code that the Python tier uses too."""

from __future__ import annotations

from topaz.runtime import faults, library, operators
from topaz.runtime.calling import guard
from topaz.runtime.compare import compare, equal
from topaz.runtime.keys import freeze
from topaz.runtime.render import render
from topaz.runtime.values import INT_MAX, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from topaz.runtime.descriptions import Descriptions
    from topaz.runtime.host import Host

    Server = tuple[int, Callable[..., Value]]
    """How many operands a request has, and the function that takes them."""


def _stop(fault: faults.Fault) -> NoReturn:
    raise fault


_PLAIN: dict[str, Server] = {
    "too deep": (0, lambda: _stop(faults.too_deep())),
    "index": (2, lambda index, length: _stop(operators.out_of_bounds(index, length))),
    "power": (2, operators.power_of_floats),
    "no arm": (1, operators.no_arm),
    "no fit": (1, operators.no_fit),
    "map": (1, operators.new_map),
    "render": (1, render),
    "equal": (2, equal),
    "order": (2, compare),
    "hash": (1, lambda value: hash(freeze(value)) & INT_MAX >> 1),
    "range": (4, lambda low, high, step, inclusive: operators.new_range(low, high, inclusive, step)),
    "bounds": (1, lambda range_: [range_.low, range_.high, range_.step, range_.inclusive]),
}


def server_of(request: tuple[Value, ...], host: Host, known: Descriptions) -> Server:
    match request:
        case ("member", is_static, table, name, type_argument, count):
            member = library.static(table, name) if is_static else library.member(table, name)
            assert member
            call = member.call
            leading = ([host] if member.uses_host else []) + (
                [] if type_argument is None else [known.type(type_argument)]
            )
            return count, (lambda *operands: call(*leading, *operands)) if leading else call
        case ("arithmetic", *operation):  # on ints, so that a fault names its operands
            return server_of(tuple(operation), host, known)
        case ("unary", operator):
            return 1, operators.UNARY[operator]
        case ("binary", operator):
            return 2, operators.BINARY[operator]
        case ("guard", wanted):
            return 1, lambda value: guard(value, known.type(wanted))
        case ("template", tag, parts):
            return 1, lambda rendered: operators.new_template(tag, parts, rendered)
        case ("deferred error",):
            return 1, lambda error: host.deferred_error(render(error))
        case ("arguments",):
            return 0, lambda: list(host.args)
    return _PLAIN[request[0]]
