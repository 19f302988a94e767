"""The resolver against the rules as they are stated, on random import graphs."""

from hypothesis import given, settings
from hypothesis import strategies as st

from topaz.compiler.resolve import MemoryLoader, resolve

MODULES = ["a", "b", "c", "main", "x", "y"]
GRAPHS = st.fixed_dictionaries({name: st.lists(st.sampled_from(MODULES), unique=True, max_size=2) for name in MODULES})


def reachable(graph, start):
    found = set(graph[start])
    for _ in graph:
        found |= {imported for module in found for imported in graph[module]}
    return found


@settings(derandomize=True, max_examples=300, deadline=None)
@given(GRAPHS)
def test_each_cyclic_group_is_reported_once_or_else_the_smallest_ready_module_goes_next(graph):
    files = {f"{name}.tpz": "".join(f"import {m}\n" for m in graph[name]) + "export let n = 1\n" for name in graph}
    unit = resolve(MemoryLoader(files))
    loaded = reachable(graph, "main") | {"main"}
    groups = [{other for other in reachable(graph, name) if name in reachable(graph, other)} for name in loaded]
    starts = sorted({min(group) for group in groups if group})
    assert [(found.code, found.source.name) for found in unit.diagnostics] == [("TPZ3006", f"{s}.tpz") for s in starts]
    if not starts:
        order = []
        while len(order) < len(loaded):
            order.append(min(name for name in loaded - {*order} if {*graph[name]} <= {*order}))
        assert [module.identity for module in unit.modules] == order
