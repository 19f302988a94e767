"""Profiles: valid forms that a project has chosen not to allow."""

from collections.abc import Iterator

from topaz.compiler import helpers
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.symbols import Namespace
from topaz.compiler.resolve.unit import Module, Unit, path_span
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Code, Diagnostic, Edit, Fix

_TEST_MEMBERS = frozenset(
    f"assert{suffix}" for suffix in ("", "Eq", "Ne", "Contains", "Ok", "Err", "Some", "None", "Golden")
)
_INSTEAD = {
    "no-composition": "write a lambda, `x => g(f(x))`, or a pipeline, `x |> f |> g`",
    "no-assert": "return a `Result` for what can fail, or move the check into a test file",
    "no-test-framework": "return a `Result` for what can fail; in a test file, use the plain `assert`",
}


def forbids_assert(profile: str | None) -> bool:
    return profile not in (None, "test-profile")


def profile_findings(unit: Unit, facts: Facts, profile: str) -> tuple[Diagnostic, ...]:
    findings = []
    for module in sorted(unit.modules, key=lambda module: module.source.name):
        for lo, hi, rule, form in sorted(_restricted_forms(module, facts)) if not module.is_std else ():
            if rule != "no-assert" or forbids_assert(profile):
                findings.append(
                    Diagnostic(
                        Code.PROFILE_DISALLOWED_FORM,
                        f"{form} is not allowed by the `{profile}` profile",
                        module.source,
                        lo,
                        hi,
                        notes=(f"profile rule: {profile}/{rule}", _INSTEAD[rule]),
                        help=_INSTEAD[rule],
                        rule=f"{profile}/{rule}",
                        fixes=_fixes_in_a_helper(module, lo) if rule == "no-assert" else (),
                    )
                )
    return tuple(findings)


def _fixes_in_a_helper(module: Module, at: int) -> tuple[Fix, ...]:
    """A fix that was made without the profile may have added this `assert`. The author's own is theirs to replace."""
    holder = next((item for item in module.program.items if item.lo <= at < item.hi), None)
    name = holder.signature.name.text.rstrip("0123456789") if isinstance(holder, tree.FunctionDecl) else ""
    call = module.source.text[at : holder.hi if holder else at].partition("\n")[0].rstrip()
    helper = helpers.sources().get(name)
    if helper is None or f"{call}\n" not in helper.text:
        return ()
    return (Fix("stop with a `match`", (Edit(at, at + len(call), helpers.without_assert(call)),)),)


def _restricted_forms(module: Module, facts: Facts) -> Iterator[tuple[int, int, str, str]]:
    for node in descendants(module.program):
        if isinstance(node, tree.Binary) and node.operator == ">>":
            yield node.operator_lo, node.operator_lo + 2, "no-composition", "composition with `>>`"
        elif isinstance(node, tree.Name) and node.text == "assert" and node in facts.built_ins:
            yield node.lo, node.hi, "no-assert", "`assert`"
        elif isinstance(node, tree.Import) and module.imports.get(node) == "std.test":
            yield *path_span(node), "no-test-framework", "`import std.test`"
        elif isinstance(node, tree.Member) and node.name.text in _TEST_MEMBERS and not node.piped:
            head = node.receiver
            if isinstance(head, tree.Name) and _is_test_framework(module, facts, head):
                yield node.lo, node.name.hi, "no-test-framework", f"`{head.text}.{node.name.text}`"


def _is_test_framework(module: Module, facts: Facts, head: tree.Name) -> bool:
    if head in facts.names or module.program not in facts.scopes:
        return False
    imported = facts.scopes[module.program].values.get(head.text)
    if isinstance(imported, Namespace):
        return imported.module.identity == "std.test"
    return head.text == "Test" and head not in facts.mentions and "Test" not in facts.namespaces[module].types
