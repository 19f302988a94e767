"""Which locals need a place on the shadow stack: those that hold a value while there may be a collection.

The statements are numbered in order, and a local is taken to be in use from its first mention to its last:

    1  a = $Some(43)        `a` is in use over 1..4, which has a call strictly inside, so it is a root
    2  b = $Some(45)        `b` is not: the callee looks after its own arguments
    3  call f(b)
    4  return a

A local from before a loop is needed again in the next round, so a mention in the loop counts as one at its end too.
"""

from bisect import bisect_right

from topaz.compiler.native import form
from topaz.compiler.native.form import OBJECT, WORD, Local, Operand


def roots_of(function: form.Function) -> list[Local]:
    uses = _Uses()
    uses.mention(*function.parameters)
    uses.walk(function.body)
    collections = [*uses.collections, uses.position + 1]
    return [
        local for local, first in uses.first.items() if collections[bisect_right(collections, first)] < uses.last[local]
    ]


class _Uses:
    def __init__(self) -> None:
        self.position = 0
        self.first: dict[Local, int] = {}
        self.last: dict[Local, int] = {}
        self.collections: list[int] = []
        self._in_this_loop: set[Local] = set()

    def mention(self, *operands: Operand | str | None) -> None:
        for operand in operands:
            if isinstance(operand, form.Operation):
                self.mention(*operand.operands)
            elif isinstance(operand, Local) and operand.rep in (OBJECT, WORD):
                self.first.setdefault(operand, self.position)
                self.last[operand] = self.position
                self._in_this_loop.add(operand)

    def walk(self, body: list[form.Statement]) -> None:
        for statement in body:
            self.position += 1
            match statement:
                case form.Assign(target, value):
                    self.mention(target, value)
                case form.Do(_, operands):
                    self.mention(*operands)
                case form.Check(fails, _, left, right):
                    self.mention(fails, left, right)
                case form.Call(target, callee, arguments, _):
                    self.mention(target, callee, *arguments)
                    self.collections.append(self.position)
                case form.Pause():
                    self.collections.append(self.position)
                case form.If(condition, then, otherwise):
                    self.mention(condition)
                    self.walk(then)
                    self.walk(otherwise)
                case form.Block(_, is_loop, inside):
                    self.walk_loop(inside) if is_loop else self.walk(inside)
                case form.Jump(_, operand) | form.Return(operand):
                    self.mention(operand)

    def walk_loop(self, body: list[form.Statement]) -> None:
        start, outer, self._in_this_loop = self.position, self._in_this_loop, set()
        self.walk(body)
        self.position += 1
        inner, self._in_this_loop = self._in_this_loop, outer
        self.mention(*(local for local in inner if self.first[local] < start))
