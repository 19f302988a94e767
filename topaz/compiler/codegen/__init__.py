"""The checked tree as Python code objects, specialised by the types that the checker found."""

import ast
import marshal
import warnings

from topaz.compiler.checker.distrust import facts_to_run_by
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.sharpening import sharpened
from topaz.compiler.codegen import (
    arithmetic,
    assignments,
    branches,
    calls,
    data,
    functions,
    loops,
    modules,
    optionals,
    patterns,
    texts,
    variables,
)
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.resolve.unit import Unit, initialisation_contexts
from topaz.runtime.values import Value

RULE_MODULES = (
    arithmetic,
    assignments,
    branches,
    calls,
    data,
    functions,
    loops,
    modules,
    optionals,
    patterns,
    texts,
    variables,
)
"""Every module that has `@gives`, `@delivers` or `@runs` rules. Importing one registers them."""


def generate(unit: Unit, facts: Facts) -> tuple[ast.Module, dict[str, Value]]:
    """The code, and the plain data that `runtime.program.CompiledProgram` needs with it."""
    facts = facts_to_run_by(unit, sharpened(unit, facts))
    g = Emitter(unit, facts)
    contexts = initialisation_contexts(unit)
    initialisers = [(modules.define_module(g, module), contexts[module.identity]) for module in unit.modules]
    image = g.linkage.image(
        modules=initialisers,
        main=g.identifier(facts.main) if facts.main else None,
        reports_stores=g.watched_stores is not None,
        has_cyclic_closures=g.usage.may_have_cyclic_closures(),
        entry_file=unit.entry.source.name,
    )
    return ast.Module(g.hoisted, []), image


def compile_unit(unit: Unit, facts: Facts) -> bytes:
    module, image = generate(unit, facts)
    with warnings.catch_warnings():
        # Python warns of what Topaz leaves to a fault at run time, such as a pattern tried on a literal.
        warnings.simplefilter("ignore", SyntaxWarning)
        code = compile(module, "<topaz>", "exec", dont_inherit=True)
    return marshal.dumps(("self", code, image))
