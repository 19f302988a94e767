"""When a `for` may walk the collection itself, where the language has it walk a snapshot.

A snapshot costs little beside a whole walk. But a loop that leaves early may have looked at one element in a million,
and a short one may run a million times. For those, this looks at all the code that the body can run, for a change to
any collection that may be the same one.
"""

from collections.abc import Iterator

from topaz.compiler.checker.facts import DynamicMember, Facts, LibraryMember
from topaz.compiler.checker.value_flow import changed_by, evaluated_parts
from topaz.compiler.codegen.aliases import Aliases
from topaz.compiler.codegen.call_graph import ANY_VALUE, CallGraph
from topaz.compiler.codegen.stand_ins import listed_collection
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

_EXITS = (tree.Return, tree.Break, tree.Propagate)
_MOST_FUNCTIONS = 200


class Snapshots:
    def __init__(self, facts: Facts, calls: CallGraph, aliases: Aliases) -> None:
        self._aliases = aliases
        self._facts = facts
        self._calls = calls
        self._changed_in: dict[tree.Node, list[tree.Expr]] = {}

    def can_be_spared(self, loop: tree.For) -> bool:
        facts = self._facts
        walked = listed_collection(facts, loop.iterable) or loop.iterable
        is_typed = facts.types[walked].kind in ("Array", "Map", "Set") and walked not in facts.guards
        if not is_typed or not any(isinstance(node, _EXITS) for node in self._calls.own_nodes(loop.body)):
            return False
        return self._is_left_alone_by(walked, list(self._before_another_round(loop.body, loop)))

    def is_left_alone(self, array: tree.Expr, code: tree.Node) -> bool:
        """In a program so small that following every loop's calls is quick."""
        if array in self._facts.guards or len(self._facts.functions) > _MOST_FUNCTIONS:
            return False
        return self._is_left_alone_by(array, list(self._calls.own_nodes(code)))

    def _is_left_alone_by(self, walked: tree.Expr, nodes: list[tree.Node]) -> bool:
        changed = [collection for node in nodes if (collection := changed_by(self._facts, node))]
        for callee in self._calls.reached_from(nodes):
            changed += self._changed_by_callee(callee)
        return not any(self._aliases.may_be_one(walked, other) for other in changed)

    def _before_another_round(self, node: tree.Node, loop: tree.For) -> Iterator[tree.Node]:
        """The nodes that may run in a round that is not the last. So `{ xs.clear(); break }` changes nothing."""
        pending = [node]
        for part in pending:
            if isinstance(part, tree.Lambda | tree.FunctionDecl):
                yield from self._calls.own_nodes(part)
            elif not self._surely_leaves(part, loop):
                yield part
                pending += evaluated_parts(self._facts, part)

    def _surely_leaves(self, node: tree.Node, loop: tree.For) -> bool:
        last = node.statements[-1] if isinstance(node, tree.Block) and node.statements else None
        leaves = isinstance(last, tree.Return) or (isinstance(last, tree.Break) and self._facts.jumps[last] is loop)
        if not leaves or last in self._facts.escapes:
            return False
        return not any(isinstance(part, tree.Break | tree.Continue) and part is not last for part in descendants(node))

    def _changed_by_callee(self, callee: tree.Node) -> list[tree.Expr]:
        if callee not in self._changed_in:
            found = [changed_by(self._facts, node) for node in self._calls.own_nodes(callee)]
            if callee is ANY_VALUE:
                found = [access.receiver for access in self._facts.members if self._may_bind_a_mutator(access)]
            self._changed_in[callee] = [collection for collection in found if collection]
        return self._changed_in[callee]

    def _may_bind_a_mutator(self, access: tree.Member) -> bool:
        plan = self._facts.members[access]
        return isinstance(plan, DynamicMember) or (isinstance(plan, LibraryMember) and plan.member.mutates)
