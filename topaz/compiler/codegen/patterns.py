"""A pattern becomes tests on its subject, and then assignments of the subject's parts."""

from topaz.compiler.checker import types
from topaz.compiler.checker.constants import range_bound
from topaz.compiler.checker.relations import surely_conforms
from topaz.compiler.checker.retesting import is_told_by_its_outline
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import UNKNOWN, Nominal, Type, primitive_of
from topaz.compiler.codegen import py, variables
from topaz.compiler.codegen.data import literal
from topaz.compiler.codegen.emitter import SCRATCH, Emitter, runs
from topaz.compiler.codegen.kinds import may_be
from topaz.compiler.codegen.probes import operands_site
from topaz.compiler.syntax import tree

_SHAPES = {"Some": "SOME", "Ok": "OK", "Err": "ERR"}
_PYTHON_TYPES = {"int": "int", "float": "float", "bool": "bool", "string": "str"}


class Matching:
    """The tests are to be made in order, and the bindings only if all hold. The subject must be cheap to read again."""

    def __init__(
        self, g: Emitter, pattern: tree.Pattern | None, subject: py.Expr, shape: py.Expr | None = None
    ) -> None:
        """`shape` is the subject's own, if that has been read already. With no pattern it tests nothing."""
        self.g = g
        self._shapes = {subject: shape}
        self.tests: list[py.Expr] = []
        self.bindings: list[tuple[str, py.Expr]] = []
        self.is_as_checked = True
        """False if the tests also bind or fault, or may fail where the checker took them to hold."""
        self.unpacked: list[str] = []
        """If one unpacking of the subject makes all the bindings, its targets."""
        self._subject = subject
        self._binds_parts_as_they_are = True
        if pattern:
            self._visit(pattern, subject)
        if isinstance(pattern, tree.ConstructorPattern):
            self._unpack_at_once(pattern.arguments, SCRATCH)
        elif isinstance(pattern, tree.ListPattern) and not pattern.rest:
            self._unpack_at_once(pattern.before)

    def _unpack_at_once(self, parts: list[tree.Pattern], *skipped: str) -> None:
        are_all_names = self._binds_parts_as_they_are and all(isinstance(part, tree.NamePattern) for part in parts)
        if are_all_names and len(self.bindings) == len(parts) > 1:
            self.unpacked = [*skipped, *(name for name, _ in self.bindings)]

    def assignments(self) -> py.Block:
        if self.unpacked:
            return [py.unpack(self.unpacked, self._subject)]
        return [py.assign(name, value) for name, value in self.bindings]

    def _bind(self, name: tree.Ident, subject: py.Expr) -> None:
        binding = self.g.facts.definitions[name]
        self._binds_parts_as_they_are &= not self.g.wrappers.holds_the_inside(binding)
        self.bindings.append((variables.target(self.g, binding), self.g.wrappers.to_hold(binding, subject)))

    def _visit(self, node: tree.Pattern, subject: py.Expr) -> None:
        g = self.g
        found = g.facts.types[node]
        if node in g.facts.faults:
            self.is_as_checked = False
            self.tests.append(g.fail(node, *g.facts.faults[node]))
        elif isinstance(node, tree.NamePattern):
            self._name(node, subject, found)
        elif isinstance(node, tree.TypedPattern):
            self._typed(subject, found, g.facts.types[node.type])
            self._bind(node.name, subject)
        elif isinstance(node, tree.ConstructorPattern):
            self._constructor(node, subject, found)
            for position, argument in enumerate(node.arguments, 1):
                self._visit(argument, py.item(subject, position))
        elif isinstance(node, tree.LiteralPattern):
            assert isinstance(node.literal, tree.Literal)
            self._literal(node.literal, subject, found)
        elif isinstance(node, tree.RangePattern):
            self._require_kind(subject, found, "int")
            self.tests.append(py.compare(subject, ">=", py.constant(range_bound(node.low))))
            self.tests.append(py.compare(subject, "<=" if node.inclusive else "<", py.constant(range_bound(node.high))))
        elif isinstance(node, tree.RecordPattern):
            self._record(node, subject, found)
        elif isinstance(node, tree.ListPattern):
            self._list(node, subject, found)
        elif isinstance(node, tree.OrPattern):
            self._alternatives(node, subject)

    def _require_kind(self, subject: py.Expr, found: Type, kind: str) -> None:
        if primitive_of(found).kind != kind:
            self.tests.append(py.has_type(subject, _PYTHON_TYPES[kind]))

    def _has_shape(self, subject: py.Expr, found: Type, shape: py.Expr) -> None:
        if not all(member.kind in ("nominal", "structural", "Option", "Result") for member in found.members):
            self.tests.append(py.has_type(subject, "tuple"))
        self.tests.append(py.compare(self._shapes.get(subject) or py.item(subject, 0), "is", shape))

    def _is_variant(self, subject: py.Expr, found: Type, nominal: Nominal, name: str) -> None:
        if nominal.kind == "enum" and not nominal.variants[name] and len(nominal.variants) > 1:
            self.tests.append(py.compare(subject, "is", self.g.linkage.bare_variant(nominal, name)))
        elif nominal_of(found) is not nominal or len(nominal.variants) > 1:
            self._has_shape(
                subject, found, self.g.linkage.shape(nominal, name if nominal.kind == "enum" else nominal.name)
            )

    def _name(self, node: tree.NamePattern, subject: py.Expr, found: Type) -> None:
        if enum := self.g.facts.nominals.get(node):
            if nominal_of(found) is enum:
                self._is_variant(subject, found, enum, node.name.text)
            else:
                self.tests.append(py.call("fits_name", subject, py.constant(node.name.text)))
            return
        if node.name.text in self.g.variant_names and found.kind != "nominal" and may_be(found, "nominal"):
            self.is_as_checked = False
            self.tests.append(py.call("fits_name", subject, py.constant(node.name.text)))
        self._bind(node.name, subject)

    def _typed(self, subject: py.Expr, found: Type, tested: Type) -> None:
        nominal = nominal_of(tested)
        if not found.loose and tested.kind != "function" and surely_conforms(found, tested):
            return
        if tested.kind in _PYTHON_TYPES:
            self.tests.append(py.has_type(subject, _PYTHON_TYPES[tested.kind]))
        elif nominal and nominal.kind != "enum" and not nominal.variables:
            self._is_variant(subject, found, nominal, nominal.name)
        elif not is_told_by_its_outline(found, tested):
            self.tests.append(py.call("conforms", subject, self.g.linkage.type(tested)))
        elif tested.kind == "Array":
            self.tests.append(py.has_type(subject, "list"))
        else:
            outline = types.make(tested.kind, (UNKNOWN,) * len(tested.arguments), tested.detail)
            self.tests.append(py.call("has_outline", subject, self.g.linkage.type(outline)))

    def _constructor(self, node: tree.ConstructorPattern, subject: py.Expr, found: Type) -> None:
        name, nominal = node.name.text, self.g.facts.nominals.get(node)
        if name == "None" or (name == "Some" and found.kind == "Option"):
            self.tests.append(py.compare(subject, "is" if name == "None" else "is not", py.name("NONE")))
        elif name in _SHAPES:
            self._has_shape(subject, found, py.name(_SHAPES[name]))
        elif nominal and (nominal.kind == "enum" or len(node.arguments) == 1):
            self._is_variant(subject, found, nominal, name)
        else:
            self.tests.append(py.call("is_constructed", subject, py.constant(name), py.constant(len(node.arguments))))

    def _literal(self, node: tree.Literal, subject: py.Expr, found: Type) -> None:
        is_number = isinstance(node, tree.IntLiteral | tree.FloatLiteral)
        if is_number:
            self._require_kind(subject, found, "int" if isinstance(node, tree.IntLiteral) else "float")
        operator = "==" if is_number or isinstance(node, tree.StringLiteral) else "is"
        self.tests.append(py.compare(subject, operator, literal(self.g, node)))

    def _record(self, node: tree.RecordPattern, subject: py.Expr, found: Type) -> None:
        names = tuple(field.name.text for field in node.fields)
        positions: list[py.Expr | int]
        if record := self.g.facts.nominals.get(node):
            self._is_variant(subject, found, record, record.name)
            positions = [record.positions[name] for name in names]
        elif found.kind == "structural":
            positions = [found.field_names.index(name) + 1 for name in names]
        else:
            self.tests.append(py.call("has_fields", subject, py.constant(names)))
            positions = [py.item(py.attribute(py.item(subject, 0), "positions"), py.constant(name)) for name in names]
        for field, position in zip(node.fields, positions, strict=True):
            self._visit(field.pattern, py.item(subject, position))

    def _list(self, node: tree.ListPattern, subject: py.Expr, found: Type) -> None:
        if found.kind != "Array":
            self.tests.append(py.has_type(subject, "list"))
        fixed = len(node.before) + len(node.after)
        if fixed or not node.rest:
            self.tests.append(py.compare(py.call("len", subject), ">=" if node.rest else "==", fixed))
        for position, part in enumerate(node.before):
            self._visit(part, py.item(subject, position))
        if node.rest:
            self._visit(
                node.rest, py.sliced(subject, py.constant(len(node.before)), py.constant(-len(node.after) or None))
            )
        for position, part in enumerate(node.after, -len(node.after)):
            self._visit(part, py.item(subject, position))

    def _alternatives(self, node: tree.OrPattern, subject: py.Expr) -> None:
        options = []
        for alternative in node.alternatives:
            matching = Matching(self.g, alternative, subject)
            self.is_as_checked &= matching.is_as_checked and not matching.bindings
            # Which parts to bind depends on the alternative, so it binds them itself, in a list that is always true.
            bound = [py.list_of(py.walrus(name, value) for name, value in matching.bindings)]
            options.append(py.all_of(*matching.tests, *(bound if matching.bindings else [])))
        self.tests.append(py.any_of(*options))


def destructure(g: Emitter, pattern: tree.Pattern, subject: py.Expr) -> None:
    """For `let` and `for`, where a pattern that does not fit is a fault."""
    matching = Matching(g, pattern, subject)
    if isinstance(pattern, tree.ListPattern) and matching.unpacked and len(matching.tests) == 1:
        # The one test is of the length, which Python makes too.
        g.emit(py.unpack(matching.unpacked, subject, operands_site(g, pattern, "pattern", subject)))
        return
    if matching.tests:
        g.emit(py.when(py.negation(py.all_of(*matching.tests)), [py.evaluate(g.helper("no_fit", pattern, subject))]))
    g.out += matching.assignments()


@runs(tree.Let)
def _let(g: Emitter, node: tree.Let) -> None:
    if isinstance(node.pattern, tree.NamePattern):
        variables.initialise(g, g.facts.definitions[node.pattern.name], node.value)
        if node in g.facts.faults:
            g.emit(py.evaluate(g.fail(node, *g.facts.faults[node])))
    else:
        destructure(g, node.pattern, g.keep(g.value(node.value)))
