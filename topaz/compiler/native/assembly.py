"""The intermediate form as a WebAssembly module, in text."""

import re

from topaz.compiler.native import form, layout, linking, templates
from topaz.compiler.native.form import BOOL, FLOAT, INT, OBJECT, RAW, WORD, Local, Operand
from topaz.compiler.native.roots import roots_of
from topaz.runtime.faults import MAX_CALL_DEPTH
from topaz.runtime.render import render

_TYPES = {INT: "i64", WORD: "i64", FLOAT: "f64", BOOL: "i32", OBJECT: "i32", RAW: "i32"}
_NUMBER_BY_NAME = re.compile(r"(?<=[ =])[A-Z][A-Z0-9_]+\b")
_LEAST_BYTES_BETWEEN_COLLECTIONS = 4 << 20
# Built-ins such as `f >> g` can nest with no limit. This much of the shadow stack is theirs.
_UNCOUNTED_STACK_BYTES = 1 << 15


def module_text(program: form.Program, memory_bytes: int, *, is_stressed: bool = False) -> str:
    """A stressed module collects at every chance after an allocation, and spoils what it frees."""
    writers = [_FunctionWriter(function) for function in program.functions]
    roots = [_as_object(f"(global.get ${root.name})", root) for root in program.globals if root.rep in (OBJECT, WORD)]
    exports = {"run": "$run", "claim": "$claim"} | ({"map": "$try.map_literal"} if program.receives_maps else {})
    code = "\n".join(
        [
            f"(table funcref (elem {' '.join(f'${name}' for name in program.closures)}))",
            *(f"(global ${name} (mut {_TYPES[rep]}) ({_TYPES[rep]}.const 0))" for rep, name in program.globals),
            f"(func $mark_globals {' '.join(f'(call $mark {root})' for root in roots)})",
            *(
                f'(func (export "{name}") (param i32) (result i32) (call {exports[name]} (local.get 0)))'
                for name in exports
            ),
            *(writer.text() for writer in writers),
        ]
    )
    code += "\n" + linking.needed_by(code)
    numbers = vars(layout) | _runtime_constants(program, code)
    numbers |= _regions(program, writers, memory_bytes, is_stressed)
    code = _NUMBER_BY_NAME.sub(lambda name: str(numbers[name[0]]), code)
    pages = memory_bytes // layout.PAGE_BYTES
    data = "\\" + program.constants.content.hex("\\")
    return (
        f'(module\n(import "host" "answer" (func $host))\n(memory (export "memory") {pages} {pages})\n'
        f'{code}\n(data (i32.const {layout.CONSTANTS}) "{data}"))\n'
    )


def _runtime_constants(program: form.Program, code: str) -> dict[str, int]:
    """Adds those that the code names to the program's own."""
    found = {name: program.constants.string(text) for name, text in linking.texts_in(code).items()}
    for name, write in (("RENDER_TEMPLATES", render), ("JSON_TEMPLATES", templates.as_json)):
        if name in code:
            found[name] = templates.table_of(program, write)
    return found


def _regions(
    program: form.Program, writers: list["_FunctionWriter"], memory_bytes: int, is_stressed: bool
) -> dict[str, int]:
    top_level, *others = (writer.frame_bytes for writer in writers)
    deepest = (MAX_CALL_DEPTH + 2) * max(others, default=0)
    stack = layout.CONSTANTS + len(program.constants.content)
    # A built-in checks that there is still room for the deepest run of counted calls.
    stack_end = stack + top_level + 2 * deepest + _UNCOUNTED_STACK_BYTES
    line_count = memory_bytes // layout.LINE_BYTES
    # The table has room for a search that runs past the last line, and is then refused.
    first_line = (stack_end + 2 * line_count) // layout.LINE_BYTES + 2
    return {
        "STACK": stack,
        "LAST_UNCOUNTED_FRAME": stack_end - deepest,
        "STACK_END": stack_end,
        "LINE_TABLE": stack_end,
        "LINE_COUNT": line_count,
        "FIRST_LINE": first_line,
        "HEAP": first_line * layout.LINE_BYTES,
        "MEMORY_BYTES": memory_bytes,
        "IS_STRESSED": int(is_stressed),
        "LARGEST_SMALL_OBJECT": 0 if is_stressed else layout.LINE_BYTES,
        "LEAST_LINES_BETWEEN_COLLECTIONS": 0 if is_stressed else _LEAST_BYTES_BETWEEN_COLLECTIONS // layout.LINE_BYTES,
    }


def _as_object(text: str, local: Local) -> str:
    """The collector reads only the low half of a word, which says whether it is an address."""
    return f"(i32.wrap_i64 {text})" if local.rep is WORD else text


class _FunctionWriter:
    def __init__(self, function: form.Function) -> None:
        self._function = function
        self._slots = {root: 8 * position for position, root in enumerate(roots_of(function))}
        self.frame_bytes = 8 * len(self._slots)
        self._frame_end = f"(i32.add (local.get $frame) (i32.const {self.frame_bytes}))"
        self._locals: dict[str, str] = {}
        self._can_fault = False

    def text(self) -> str:
        function = self._function
        body = "\n".join([*self._entry(), self._statements(function.body), "unreachable"])
        if self._can_fault:
            # All checks share one call, which leaves their own code short.
            body = f"(block $fault (result i64 i64 i32)\n{body})\n(call $fault (local.get $depth)) unreachable"
        parameters = {f"${local.name}": _TYPES[local.rep] for local in (form.FRAME, form.DEPTH, *function.parameters)}
        head = [f"(param {name} {wasm_type})" for name, wasm_type in parameters.items()]
        head.append(f"(result {_TYPES[function.result]})")
        head += [f"(local {name} {wasm_type})" for name, wasm_type in self._locals.items() if name not in parameters]
        return f"(func ${function.name} {' '.join(head)}\n{body})"

    def _entry(self) -> list[str]:
        if self._function.counted:
            too_deep = form.Operation(BOOL, "i32.gt_u", (form.DEPTH, form.Constant(RAW, MAX_CALL_DEPTH)))
            nothing = form.Constant(INT, 0)
            check = self._statement(form.Check(too_deep, layout.TOO_DEEP_SITE, nothing, nothing))
            lines = ["(local.set $depth (i32.add (local.get $depth) (i32.const 1)))", check]
        else:
            lines = ["(if (i32.gt_u (local.get $frame) (i32.const LAST_UNCOUNTED_FRAME)) (then unreachable))"]
        return lines + [self._rooted(parameter) for parameter in self._function.parameters]

    def _rooted(self, local: Local) -> str:
        if local not in self._slots:
            return ""
        return f"(i32.store offset={self._slots[local]} (local.get $frame) {_as_object(self._operand(local), local)})"

    def _set(self, local: Local, value: str) -> str:
        self._locals[f"${local.name}"] = _TYPES[local.rep]
        return f"(local.set ${local.name} {value}){self._rooted(local)}"

    def _operand(self, operand: Operand) -> str:
        if isinstance(operand, form.Operation):
            return self._operation(operand.name, operand.operands)
        if isinstance(operand, form.Constant):
            return f"({_TYPES[operand.rep]}.const {operand.value!r})"
        self._locals[f"${operand.name}"] = _TYPES[operand.rep]
        return f"(local.get ${operand.name})"

    def _operation(self, name: str, operands: tuple[Operand, ...]) -> str:
        texts = [self._operand(operand) for operand in operands]
        return linking.call(name, texts, self._locals) if name[0] == "$" else f"({name} {' '.join(texts)})"

    def _statements(self, body: list[form.Statement]) -> str:
        return "\n".join([self._statement(statement) for statement in body])

    def _statement(self, statement: form.Statement) -> str:
        match statement:
            case form.Assign(target, value):
                return self._set(target, self._operand(value))
            case form.Do(name, operands):
                return self._operation(name, operands)
            case form.Check(fails, site, left, right):
                self._can_fault = True
                return self._operation("br_if $fault", (left, right, form.Constant(RAW, site), fails)) + " drop" * 3
            case form.Call():
                return self._call(statement)
            case form.Pause(site):
                pause = f"(call $pause {self._frame_end} (i32.const {site}) (local.get $depth))"
                return f"(if {linking.call('$tick', [], self._locals)} (then {pause}))"
            case form.If(condition, then, otherwise):
                other = f"\n(else {self._statements(otherwise)})" if otherwise else ""
                return f"(if {self._operand(condition)} (then\n{self._statements(then)}){other})"
            case form.Block(label, is_loop, body):
                return f"({'loop' if is_loop else 'block'} ${label}\n{self._statements(body)})"
            case form.Jump(label, condition):
                return f"(br_if ${label} {self._operand(condition)})" if condition else f"(br ${label})"
            case form.Return(value):
                return f"(return {self._operand(value)})"

    def _call(self, call: form.Call) -> str:
        noted = "" if call.site is None else self._operation("$note_call", (form.DEPTH, form.Constant(RAW, call.site)))
        leading = f"{self._frame_end} (local.get $depth)"
        arguments = " ".join([self._operand(argument) for argument in call.arguments])
        if isinstance(call.callee, str):
            return noted + self._set(call.target, f"(call ${call.callee} {leading} {arguments})")
        closure, code = self._operand(call.callee), self._operation("$code_of", (call.callee,))
        signature = f"(param i32 i32 i32{' i64' * len(call.arguments)}) (result i64)"
        return noted + self._set(call.target, f"(call_indirect {signature} {leading} {closure} {arguments} {code})")
