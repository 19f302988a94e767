"""Statements and declarations that begin with a word of another language. `shapes` explains the notation."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.diagnostics import Code

_FUNCTION_WORDS = "fn/def/func/fun/proc/sub/fnc/funct/Function/defn"
_DECLARATION_WORDS = "NAME/function/let/const/type"
_C_TYPES = "int/float/double/long/bool/boolean/string/String/char/void"
_IMPORT_FORM = "write `import folder.module`, or `import folder.module { a, b }`; the built-in library needs no import"
_RESULT_FORM = (
    "a call that can fail returns a `Result`: pass the failure on with `f()?`, or handle it with "
    "`match f() { case Ok(v) => ...; case Err(e) => ... }`; clean up with `defer`"
)
_CONCURRENT_FORM = "calls simply return their value; to run several at once, `concurrent { a: f(); b: g() }`"
_MATCH_FORM = "`match value { case 1 => ...; case 2 | 3 => ...; case _ => ... }`"
_NO_EXCEPTIONS = "Topaz has no exceptions"

MODULES = under(
    sections.MODULES,
    Habit("• use NAME", "modules are not brought in with `use`", _IMPORT_FORM, when="file", code=Code.FOREIGN_IMPORT),
    Habit(
        "• FOREIGN_IMPORT", "a module is named by a dotted path, not a string", _IMPORT_FORM, code=Code.FOREIGN_IMPORT
    ),
    Habit(
        "• FOREIGN_EXPORT",
        "there are no export lists or re-exports",
        "put `export` before each declaration: `export function f() { ... }`, `export let n = 1`",
        code=Code.UNSUPPORTED_MODULE_FORM,
    ),
    Habit(
        "AS NAME • {",
        "an import has an alias or a list, not both",
        "write `import m as n`, or `import m { a, b as c }`",
        code=Code.UNSUPPORTED_MODULE_FORM,
    ),
    Habit("• *", "there is no wildcard import", "list the names: `import m { a, b }`", when="import"),
    Habit("NAME . • *", "there is no wildcard import", "list the names: `import $0 { a, b }`"),
    Habit(
        "import * as/from • ANY", "there is no wildcard import", "write `import m`, and use its names as `m.a`", at=1
    ),
    Habit("export * as/from • ANY", "there are no re-exports", "put `export` before each declaration", at=1),
    Habit("IMPORT NAME • from", "an import names the module first", _IMPORT_FORM),
    Habit("import (/{/type REST", "an import names the module first", _IMPORT_FORM),
    Habit("using • NAME ./SEP/EOF", "modules are not brought in with `using`", _IMPORT_FORM, when="file", at=0),
    Habit("from ./../NAME", "there is no `from ... import`", _IMPORT_FORM),
    Habit("export • default", "there is no default export", "export by name: `export function f() { ... }`", {"1": ""}),
    Habit(
        "export • impl/protocol", "an `$1` cannot be exported", "export the type, and the methods one by one", {"0": ""}
    ),
    Habit(
        "START export • function/let/const/type", "only a top-level item can be exported", "move it out of the block"
    ),
    Habit("START import • NAME", "an import must stand at the top of the file", "move it out of the block"),
    Habit(
        "package/module NAME END", "a file needs no `$0` line", "each file is a module, named by its path", {"0-1": ""}
    ),
    Habit("package/module/mod/namespace NAME", "there is no `$0`", "each file is a module: `import folder.module`"),
    Habit("pub (…) NAME/function", "there is no `pub`", "write `export`", {"0-1": "export"}, "file impl"),
    Habit(
        "public/private static NAME",
        "Topaz has no `$0 static`",
        "remove both words, and write `function f(x: int) -> int { ... }` or `let n = 1` at the top level",
        {"0-1": ""},
    ),
    Habit(f"pub/public {_DECLARATION_WORDS}", "there is no `$0`", "write `export`", {"0": "export"}, "file impl"),
)

DECLARATIONS = under(
    sections.FUNCTIONS,
    Habit(
        "async/suspend NAME/function",
        "Topaz has no `$0` functions",
        f"remove the `$0`: {_CONCURRENT_FORM}",
        {"0": ""},
        section=sections.CONCURRENCY,
    ),
    Habit("const enum NAME", "an enum is not `const`", "write `enum $2 { A, B }`", {"0": ""}),
    Habit("enum class NAME", "there is no `enum class`", "write `enum $2 { A, B }`", {"1": ""}),
    Habit("static/final NAME :/=", "there is no `$0`", "write `let $1 = ...`, or `const` for a literal", {"0": "let"}),
    Habit(
        "private/protected/internal/fileprivate/static/final/override/inline/mutating/readonly/declare/lateinit/"
        f"tailrec/indirect/unsafe/lazy/pub/public {_DECLARATION_WORDS}",
        "Topaz has no `$0` modifier",
        "remove the `$0`: a declaration is private to its module unless it has `export`",
        {"0": ""},
    ),
    Habit(
        f"{_FUNCTION_WORDS} NAME (/<",
        "a function is not declared with `$0`",
        "write `function $1`; the whole form is `function f(x: int) -> int { ... }`",
        {"0": "function"},
    ),
    Habit("func (…) NAME (", "a method has no receiver list", "write `impl T { function $2(self) -> int { ... } }`"),
    Habit(
        f"{_FUNCTION_WORDS} < NAME >/:/, REST", "type parameters follow the name", "write `function name<T>(x: T) -> T`"
    ),
    Habit(
        f"{_FUNCTION_WORDS}/function NAME . NAME (",
        "there are no extension functions",
        "write `function $3(value: $1)`, or for a type of your own, `impl $1 { function $3(self) { ... } }`",
    ),
    Habit(
        f"{_C_TYPES} NAME (…) {{",
        "the result type does not come first",
        "write `function $1(x: int) -> $0 { ... }`",
        {"0": "function", "2": "$2 -> $0"},
    ),
    Habit(f"{_C_TYPES} NAME (", "the result type does not come first", "write `function $1(x: int) -> $0 { ... }`"),
    Habit(
        "• NAME (", "a method is declared with `function`", "write `function $0(self)`", {"0": "function $0"}, "impl"
    ),
    Habit(
        "• NAME (",
        "a protocol's method is declared with `function`",
        "write `function $0(value: Self) -> string`",
        {"0": "function $0"},
        "protocol",
    ),
)

TYPE_DECLARATIONS = under(
    sections.DATA,
    Habit("struct NAME {/</derives", "there is no `struct`", "write `record $1 { x: int, y: int }`", {"0": "record"}),
    Habit(
        "struct NAME", "there is no `struct`", "write `record $1 { x: int }`, or `newtype $1 = int` to wrap one value"
    ),
    Habit("type NAME struct {", "there is no `struct`", "write `record $1 { x: int, y: int }`", {"0-2": "record $1"}),
    Habit("object NAME", "there are no objects", "write top-level functions, and keep data in `record $1 { x: int }`"),
    Habit(
        "interface NAME { NAME :/?",
        "there is no `interface`",
        "for data, write `type $1 = { x: int }` or `record $1 { x: int }`; for behaviour, `protocol $1 { ... }`",
        {"0-1": "type $1 ="},
    ),
    Habit(
        "trait NAME {",
        "there is no `trait`",
        "write `protocol $1 { function name(value: Self) -> string }`, and implement it with `impl $1<T> { ... }`",
        {"0": "protocol"},
        section=sections.PROTOCOLS,
    ),
    Habit(
        "interface/trait NAME",
        "there is no `$0`",
        "for behaviour, write `protocol $1 { function name(value: Self) -> string }`; for data, `record $1 { x: int }`",
        section=sections.PROTOCOLS,
    ),
    Habit(
        "type NAME interface", "there is no `interface`", "write `protocol $1 { function name(value: Self) -> int }`"
    ),
    Habit("impl NAME for NAME", "there is no `impl ... for`", "write `impl $1<$3> { ... }`", {"1-3": "$1<$3>"}, at=2),
    Habit(
        "impl VALUE :/< ANY ANY",
        "this is not the form of an `impl`",
        "write `impl Type { ... }` or `impl Protocol<Type> { ... }`",
    ),
    Habit("impl < REST", "an `impl` cannot be generic", "write generic functions: `function first<T>(s: Stack<T>)`"),
    Habit(
        "extension int/Int/float/Double/string/String/Array/bool/Bool",
        "there is no `extension`",
        "a built-in type takes no new methods: write a plain function, such as `function twice(n: int) -> int`",
    ),
    Habit("extension NAME", "there is no `extension`", "write `impl $1 { ... }`, or `impl Protocol<$1> { ... }`"),
    Habit("typealias/typedef/alias NAME =/<", "there is no `$0`", "write `type $1 = ...`", {"0": "type"}),
    Habit(
        "type NAME = NAME • (/{",
        "a type alias declares no variants",
        "write `enum $1 { Circle(float), Square(float) }`",
    ),
    Habit(
        "record/enum/protocol NAME :/extends/implements",
        "nothing inherits in Topaz",
        "write `$0 $1 { ... }`; conform with `derives Eq, Show` before the `{`, or with `impl Protocol<$1> { ... }`",
    ),
    Habit(
        "record/enum NAME derive/deriving/with", "the word is `derives`", "write `$0 $1 derives Eq`", {"2": "derives"}
    ),
    Habit("DERIVES • (…)", "`derives` takes no parentheses", "write `derives Eq, Show`"),
    Habit("record NAME =", "a record takes no `=`", "write `record $1 { x: int }`", {"2": ""}),
    Habit("enum NAME =", "an enum lists its variants in braces", "write `enum $1 { A, B(int) }`"),
    Habit("type NAME • {/UPDATE_OPEN", "a type alias needs `=`", "write `type $1 = { x: int }`", {"1": "$1 ="}),
    Habit(
        "type NAME • NAME END", "a type alias needs `=`", "write `type $1 = $2`, or `newtype $1 = $2`", {"1": "$1 ="}
    ),
)

BINDINGS = under(
    sections.BINDINGS,
    Habit("var/auto/local/my/mut NAME", "there is no `$0` declaration", "write `let mut $1 = ...`", {"0": "let mut"}),
    Habit("val NAME", "there is no `val`", "write `let $1 = ...`", {"0": "let"}),
    Habit("const val NAME", "there is no `val`", "write `const $2 = ...`", {"1": ""}),
    Habit("var/val {…} =", "there is no `$0`", "write `let { a, b } = value`", {"0": "let"}),
    Habit("mut let/var", "`mut` comes after `let`", "write `let mut name = ...`", {"0-1": "let mut"}),
    Habit("let NAME • mut", "`mut` comes before the name", "write `let mut $1 = ...`", {"1-2": "mut $1"}),
    Habit("let var/mutable • NAME", "the word is `mut`", "write `let mut $2 = ...`", {"1": "mut"}),
    Habit("const • mut", "a `const` cannot change", "write `let mut name = ...`", {"0": "let"}),
    Habit("const • [", "`const` takes a single name", "an array may not fit, so test it: `if let [a, b] = xs { ... }`"),
    Habit("const • (", "there are no `const` groups", "write a `const` for each name, or `enum E { A, B }`"),
    Habit("const • {", "`const` takes a single name", "destructure with `let`: `let { a, b } = value`", {"0": "let"}),
    Habit("let mut • {/[/(", "`let mut` takes a single name", "declare each name with its own `let mut`"),
    Habit("let mut • _", "`let mut` takes a name", "to discard a value, write `let _ = ...`", {"1": ""}),
    Habit(
        "START NAME • : ·=", "there is no `:=`", "write `let $0 = ...`, or `let mut $0 = ...`", {"0-2": "let mut $0 ="}
    ),
    Habit(
        "START NAME : • ·=", "there is no `:=`", "write `let $0 = ...`, or `let mut $0 = ...`", {"0-2": "let mut $0 ="}
    ),
    Habit("let/mut NAME : • ·=", "there is no `:=`", "write `=`", {"2-3": "="}),
    Habit("NAME • : ·=", "there is no `:=`", "declare the name in a statement of its own: `let $0 = ...`"),
    Habit(f"{_C_TYPES} NAME =", "the type does not come first", "write `let mut $1: $0 = ...`", {"0": "let mut"}),
    Habit(
        "global/nonlocal NAME END", "there is no `$0`", "a function can assign to any `let mut` in scope", {"0-1": ""}
    ),
    Habit(
        "del/delete NAME", "there is no `$0`", "call `m.remove(key)` on a map or set, or `xs.removeAt(i)` on an array"
    ),
)

CONTROL = under(
    sections.CONTROL,
    Habit("• elif/elsif/elseif", "there is no `$0`", "write `else if`", {"0": "else if"}, "after-value"),
    Habit("elif/elsif/elseif REST", "there is no `$0`", "write `else if`", {"0": "else if"}),
    Habit(
        "VALUE • switch {",
        "there is no `switch`",
        "write `match $0 { case 1 => ...; case _ => ... }`",
        {"0-1": "match $0"},
    ),
    Habit("switch REST", "there is no `$0`", f"write {_MATCH_FORM}; arms do not fall through, so they need no `break`"),
    Habit("when (…) • {", "there is no `when`", f"write {_MATCH_FORM}", {"0": "match"}, at=0),
    Habit("when • {", "there is no `when`", f"write `if a {{ ... }} else if b {{ ... }}`, or {_MATCH_FORM}", at=0),
    Habit("switch (…) • {", "there is no `switch`", f"write {_MATCH_FORM}", at=0),
    Habit("switch • NAME", "there is no `switch`", f"write {_MATCH_FORM}", at=0),
    Habit("repeat (…) {", "there is no `repeat`", "write `for _ in 0..<n { ... }`", {"0-1": "for _ in 0..<$1"}),
    Habit("require/check (…) • {", "there is no `$0`", 'write `assert(condition, "message")`', at=0),
    Habit("do {…} catch", _NO_EXCEPTIONS, _RESULT_FORM, section=sections.FAILURE),
    Habit("do/repeat {", "there is no `$0` loop", "write `while c { ... }`, or `loop { ...; if !c { break } }`"),
    Habit(
        "guard REST",
        "there is no `guard`",
        "write `if !c { return ... }`, or `let v = match o { case Some(v) => v; case None => return ... }`",
    ),
    Habit("unless/until REST", "there is no `$0`", "write `if !c { ... }` or `while !c { ... }`"),
    Habit("foreach/forEach REST", "there is no `$0`", "write `for x in xs { ... }`"),
    Habit("goto NAME", "there is no `goto`", "leave nested loops with `loop 'outer { ... break 'outer ... }`"),
    Habit("LABEL : loop", "a label comes after `loop`", "write `loop $0 { ... }`", {"0-2": "loop $0"}),
    Habit(
        "LABEL/NAME : for/while/loop",
        "only `loop` takes a label",
        "write `loop 'outer { ... break 'outer ... }`, or move the loops into a function and `return`",
    ),
    Habit("for/while • LABEL", "only `loop` takes a label", "write `loop $1 { ... break $1 ... }`"),
    Habit(
        "• LABEL",
        "a label stands only after `loop`, `break` or `continue`",
        'there are no lifetimes, and a string is written `"..."`',
    ),
    Habit("• then/do", "there is no `$0`", "put the body in braces: `if c { a } else { b }`", when="wants-body"),
    Habit(
        "• where",
        "a `for` takes no `where`",
        "test inside the body with `if`, or loop over `xs.filter(x => ...)`",
        when="after-value",
    ),
    Habit("• where", "a guard starts with `if`", "write `case n if n > 0 => ...`", {"0": "if"}, "pattern"),
)

FAILURE = under(
    sections.FAILURE,
    Habit("try {/:", _NO_EXCEPTIONS, _RESULT_FORM),
    Habit("catch/except/finally/rescue REST", _NO_EXCEPTIONS, _RESULT_FORM),
    Habit("try • {", _NO_EXCEPTIONS, _RESULT_FORM, at=0),
    Habit("try • VALUE", "there is no `try`", "pass a failure on with `?`: `$1?`", {"0-1": "$1?"}, at=0),
    Habit("try ? • NAME", "there is no `try?`", _RESULT_FORM, at=0),
    Habit("try • !", "there is no `try!`", _RESULT_FORM, at=0),
    Habit(
        "throw/raise • NAME/STR_OPEN/INT/.",
        _NO_EXCEPTIONS,
        'give the function a `Result<T, string>` and `return Err("...")`; or stop with `assert(false, "...")`',
        at=0,
    ),
    Habit("• throws/rethrows", _NO_EXCEPTIONS, "return a `Result`: `-> Result<int, string>`"),
    Habit("with NAME", "there is no `with`", "write `using file = open(path)? { ... }`, or clean up with `defer`"),
    Habit("await • NAME", "there is no `await`", f"remove the `await`: {_CONCURRENT_FORM}", {"0": ""}, at=0),
    Habit("async • NAME/LAMBDA_OPEN/function/{", "there is no `async`", _CONCURRENT_FORM, {"0": ""}, at=0),
    Habit("async (…) • =>/:", "there is no `async`", _CONCURRENT_FORM, {"0": ""}, at=0),
    Habit("go/spawn NAME/function", "there is no `$0` statement", _CONCURRENT_FORM, section=sections.CONCURRENCY),
    Habit(
        "yield • ANY",
        "Topaz has no generators",
        "collect the values in an array and return it: `[for x in xs => x * 2]`",
        at=0,
    ),
    Habit("function • *", "Topaz has no generators", "collect the values in an array and return it"),
)
