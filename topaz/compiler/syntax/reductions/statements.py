"""Programs, imports, blocks and statements."""

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.reductions.base import BaseReductions, ident, idents, label
from topaz.compiler.syntax.reductions.patterns import one_of
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Edit, Fix

_Statements = list[tree.Statement]


class StatementReductions(BaseReductions):
    def program(self, lines: _Statements | None, last: tree.Statement | None) -> tree.Program:
        items = [*(lines or ()), last] if last else lines or []
        first_other = next((item for item in items if not isinstance(item, tree.Import)), None)
        for item in items:
            if first_other and item.lo > first_other.lo and isinstance(item, tree.Import):
                moved = (Edit(first_other.lo, first_other.lo, self.text_of(item) + "\n"), Edit(item.lo, item.hi, ""))
                message = "an import must come before everything else in the file"
                self.report(Code.LATE_IMPORT, item, message, "move it to the top", Fix("move the import up", moved))
        return tree.Program(0, len(self.source.text), items)

    def exported(self, word: Token, declaration: tree.Exportable) -> tree.Statement:
        declaration.lo, declaration.exported = word.lo, True
        if isinstance(declaration, tree.Let) and not isinstance(declaration.pattern, tree.NamePattern):
            advice = "export each name with its own `export let name = ...`"
            self.report(Code.EXPORTED_PATTERN, declaration.pattern, "`export let` binds exactly one name", advice)
        return declaration

    def import_namespace(
        self, word: Token, path: list[Token], _as: Token | None, alias: Token | None
    ) -> tree.Statement:
        return tree.Import(word.lo, (alias or path[-1]).hi, idents(path), ident(alias) if alias else None, None)

    def import_list(
        self, word: Token, path: list[Token], _opener: Token, names: list[tree.ImportName], closer: Token
    ) -> tree.Statement:
        selected, bound = set(), set()
        for entry in names:
            local = entry.alias or entry.name
            if entry.name.text in selected:
                self.report(Code.INVALID_IMPORT_LIST, entry.name, f"`{entry.name.text}` is imported twice", "keep one")
            elif local.text in bound:
                message = f"two entries of this import are called `{local.text}`"
                self.report(Code.INVALID_IMPORT_LIST, local, message, "rename one with `as`")
            selected.add(entry.name.text)
            bound.add(local.text)
        return tree.Import(word.lo, closer.hi, idents(path), None, names)

    def import_name(self, name: Token, _as: Token | None, alias: Token | None) -> tree.ImportName:
        return tree.ImportName(name.lo, (alias or name).hi, ident(name), ident(alias) if alias else None)

    def block(self, opener: Token, lines: _Statements | None, last: tree.Statement | None, closer: Token) -> tree.Block:
        statements = lines or []
        if isinstance(last, tree.ExprStatement):
            return tree.Block(opener.lo, closer.hi, statements, last.expr)
        if last:
            statements.append(last)
        return tree.Block(opener.lo, closer.hi, statements, None)

    def expr_stmt(self, expr: tree.Expr) -> tree.Statement:
        return tree.ExprStatement(expr.lo, expr.hi, expr)

    def assignment(self, target: tree.Expr, operator: Token, value: tree.Expr) -> tree.Statement:
        is_field = isinstance(target, tree.Member) and not target.optional and not target.piped
        if not is_field and not isinstance(target, tree.Name | tree.Index):
            from topaz.compiler.syntax.mistakes.targets import advise_on_target

            message = "only a name, a field `e.f` or an element `e[i]` can be assigned to"
            advice, fix = advise_on_target(self.source.text, target, operator, value)
            self.report(Code.INVALID_ASSIGNMENT_TARGET, target, message, advice, fix)
        return tree.Assign(target.lo, value.hi, target, operator.kind, value)

    def return_stmt(self, word: Token, value: tree.Expr | None) -> tree.Statement:
        return tree.Return(word.lo, (value or word).hi, value)

    def break_stmt(self, word: Token, name: Token | None, value: tree.Expr | None) -> tree.Statement:
        return tree.Break(word.lo, (value or name or word).hi, label(name), value)

    def continue_stmt(self, word: Token, name: Token | None) -> tree.Statement:
        return tree.Continue(word.lo, (name or word).hi, label(name))

    def defer_stmt(self, word: Token, action: tree.Expr) -> tree.Statement:
        if not isinstance(action, tree.Block | tree.Call):
            advice = "put it in braces: `defer { ... }`"
            self.report(Code.INVALID_DEFER, action, "`defer` takes a block or a call", advice)
        return tree.Defer(word.lo, action.hi, action)

    def while_stmt(self, word: Token, condition: tree.Expr, body: tree.Block) -> tree.Statement:
        return tree.While(word.lo, body.hi, condition, body)

    def while_let(
        self, word: Token, let: Token, pattern: tree.Pattern, _equals: Token, scrutinee: tree.Expr, body: tree.Block
    ) -> tree.Statement:
        end = body.hi
        leave = tree.Block(end, end, [tree.Break(end, end, None, None)], None)
        arms = [
            tree.Arm(pattern.lo, end, pattern, None, body),
            tree.Arm(end, end, tree.WildcardPattern(end, end), None, leave),
        ]
        step = tree.ExprStatement(let.lo, end, tree.Match(let.lo, end, scrutinee, arms, "while let"))
        return tree.While(word.lo, end, tree.BoolLiteral(word.lo, word.hi, True), tree.Block(let.lo, end, [step], None))

    def using_stmt(
        self, word: Token, name: Token, _equals: Token, value: tree.Expr, body: tree.Block
    ) -> tree.Statement:
        return tree.Using(word.lo, body.hi, self.bound(name), value, body)

    def let_stmt(
        self,
        word: Token,
        alternatives: list[tree.Pattern],
        _colon: Token | None,
        annotation: tree.TypeExpr | None,
        _equals: Token,
        value: tree.Expr,
    ) -> tree.Statement:
        last = alternatives[-1]
        if annotation and isinstance(last, tree.ConstructorPattern) and last.hi == last.name.hi:
            self.bound(Token("NAME", last.name.text, last.lo, last.hi))
        return tree.Let(word.lo, value.hi, False, False, one_of(alternatives), annotation, value)

    def let_mut(
        self,
        word: Token,
        _mut: Token,
        name: Token,
        _colon: Token | None,
        annotation: tree.TypeExpr | None,
        _equals: Token,
        value: tree.Expr,
    ) -> tree.Statement:
        pattern = tree.NamePattern(name.lo, name.hi, self.bound(name))
        return tree.Let(word.lo, value.hi, False, True, pattern, annotation, value)

    def const_stmt(
        self,
        word: Token,
        name: Token,
        _colon: Token | None,
        annotation: tree.TypeExpr | None,
        _equals: Token,
        value: tree.Expr,
    ) -> tree.Statement:
        return tree.Const(word.lo, value.hi, False, self.bound(name), annotation, value)
