"""What each type parameter of a generic function stands for, over all the calls in the program."""

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.types import HAS_PROJECTION, HAS_VARIABLE, Type
from topaz.compiler.syntax import tree


def known_instances(facts: Facts, used_as_values: set[tree.Node]) -> dict[Type, set[Type]]:
    """The types that each type parameter may be. One is left out if it may be some type that no call shows.

    For `function top<T>(xs: Array<T>) -> T { largest(xs) }` and the one call `top([1])`, both `T` and the parameter of
    `largest` can only be `int`.
    """
    declared = [(node, function) for node, function in facts.functions.items() if function.variables]
    if not declared or any(type_.flags & HAS_PROJECTION for type_ in facts.types.values()):
        return {}  # code that looks inside a type parameter is not checked, and may change what it finds there
    found: dict[Type, set[Type]] = {variable: set() for _, function in declared for variable in function.variables}
    # A run-time test takes any value for one of a type parameter.
    patterns = [facts.types[node.type] for node in facts.types if isinstance(node, tree.TypedPattern)]
    untested = {part for wanted in (*patterns, *facts.guards.values()) for part in types.parts_of(wanted)}
    untested.update(
        variable for node, function in declared if node in used_as_values for variable in function.variables
    )
    passed_to: dict[Type, list[Type]] = {}
    pending = [(variable, types.UNKNOWN) for variable in found if variable in untested]
    for variable in found:
        for argument in facts.type_arguments.get(variable, ()):
            if argument in found:
                passed_to.setdefault(argument, []).append(variable)
            else:
                is_vague = argument.loose or argument.flags & HAS_VARIABLE
                pending.append((variable, types.UNKNOWN if is_vague else argument))
    for variable, instance in pending:
        if instance not in found[variable]:
            found[variable].add(instance)
            pending += [(onward, instance) for onward in passed_to.get(variable, ())]
    return {variable: instances for variable, instances in found.items() if types.UNKNOWN not in instances}
