"""Declarations of functions, and their signatures."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.shapes import Habit, under

_FUNCTION_WORDS = "fn/def/func/fun/proc/sub/fnc/funct/Function/defn"
DECLARATION_WORDS = "NAME/function/let/const/type"
_C_TYPES = "int/float/double/long/bool/boolean/string/String/char/void"
CONCURRENT_FORM = "calls simply return their value; to run several at once, `concurrent { a: f(); b: g() }`"


DECLARATIONS = under(
    sections.FUNCTIONS,
    Habit(
        "async/suspend NAME/function",
        "Topaz has no `$0` functions",
        f"remove the `$0`: {CONCURRENT_FORM}",
        guess={"0": ""},
        section=sections.CONCURRENCY,
    ),
    Habit("const enum NAME", "an enum is not `const`", "write `enum $2 { A, B }`", {"0": ""}),
    Habit("enum class NAME", "there is no `enum class`", "write `enum $2 { A, B }`", {"1": ""}),
    Habit(
        "static/final NAME :/=",
        "there is no `$0`",
        "write `let $1 = ...`, or `const` for a literal",
        {"0": "let"},
        "file",
    ),
    Habit(
        f"static {DECLARATION_WORDS}",
        "Topaz has no `static` variables",
        "to keep a value between calls, declare it with `let mut` at the top level",
        when="body block",
        guess={"0": ""},
    ),
    Habit(
        f"lazy/mutating {DECLARATION_WORDS}",
        "Topaz has no `$0` modifier",
        "remove the `$0`: a value is worked out where it is declared, and a method returns a changed copy",
        guess={"0": ""},
    ),
    Habit(
        "private/protected/internal/fileprivate/static/final/override/inline/readonly/declare/lateinit/"
        f"tailrec/indirect/unsafe/pub/public {DECLARATION_WORDS}",
        "Topaz has no `$0` modifier",
        "remove the `$0`: a declaration is private to its module unless it has `export`",
        {"0": ""},
    ),
    Habit(
        f"{_FUNCTION_WORDS} NAME (/<",
        "a function is not declared with `$0`",
        "write `function $1(name: Type) -> Type { ... }`",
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
        "write `function $1(...) -> $0 { ... }`",
        {"0": "function", "2": "$2 -> $0"},
    ),
    Habit(f"{_C_TYPES} NAME (", "the result type does not come first", "write `function $1(...) -> $0 { ... }`"),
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


SIGNATURES = under(
    sections.FUNCTIONS,
    Habit(
        "(…) • : void/None/Unit {/:", "`:` does not give a result type", "write `-> ()`", {"1-2": " -> ()"}, "signature"
    ),
    Habit(
        "(…) • : NAME/(/{/[/STR_OPEN/LAMBDA_OPEN",
        "`:` does not give a result type",
        "write `->` before the result type",
        {"1": " ->"},
        "signature",
    ),
    Habit(
        "(…) • => TYPE {",
        "`=>` does not give a result type",
        "write `->` before the result type",
        {"1": "->"},
        "signature",
    ),
    Habit(
        "• where",
        "there is no `where` clause",
        "put bounds on the type parameters: `function f<T: Eq + Order>(x: T)`",
        when="signature",
    ),
    Habit(
        "(…) • NAME/(/[/*",
        "a result type needs `->` before it",
        "write `-> $1`",
        {"1": "-> $1"},
        "signature",
    ),
    Habit(
        "NAME • extends NAME",
        "a bound follows a colon",
        "write `<$0: Order>`; a bound is a protocol such as `Eq`, `Order` or `Show`",
    ),
    Habit("</, NAME • = TYPE >/,", "a type parameter has no default", "write `<$1>`", when="signature"),
    Habit("function NAME • [", "type parameters stand in angle brackets", "write `function $1<T>(x: T)`"),
    Habit(
        "function NAME • {/->",
        "a function needs its parameter list, even if empty",
        "write `function $1()`",
        {"1": "$1()"},
    ),
    Habit(
        "• mut/var/val/let NAME",
        "a parameter cannot be `$0`",
        "to change it, copy it in the body: `let mut $1 = $1`",
        {"0": ""},
        "parameters",
    ),
    Habit("var/val • NAME :", "a parameter takes no `$0`", "write `$1: T`", {"0": ""}, "parameters", at=0),
    Habit("vararg • NAME", "there is no `vararg`", "write `...$1: int`", {"0-1": "...$1"}, "parameters"),
    Habit(
        "• _ NAME :",
        "there are no argument labels",
        "write `$1: T`; any argument may be passed by name",
        {"0": ""},
        "parameters",
    ),
    Habit(
        "(/, NAME • NAME :", "there are no argument labels", "give the parameter one name: `$2: T`", when="parameters"
    ),
    Habit("• * NAME", "there is no `*` parameter", "write `...$1: int`", {"0": "..."}, "parameters"),
    Habit(
        "• **/*",
        "there are no keyword-only parameters",
        "list them with defaults, `size: int = 1`, and call `f(size: 2)`",
        when="parameters",
    ),
    Habit(
        "int/float/double/long/bool/boolean/string/String/char • NAME",
        "the type comes after the name",
        "write `$1: $0`",
        {"0-1": "$1: $0"},
        "parameters record",
    ),
    Habit(
        "(/,/{/SEP NAME • NAME/[/*/...", "a type follows a colon", "write `$1: T`", {"1": "$1:"}, "parameters record"
    ),
    Habit(
        "• {/[/(",
        "a parameter is a plain name",
        "take one value and destructure it in the body: `let { a, b } = value`",
        when="parameters",
    ),
    Habit(
        "• _",
        "`_` is not a parameter name",
        "name it, with a leading `_` if it is unused: `_x`",
        {"0": "_unused"},
        "parameters",
    ),
    Habit(
        "• {", "a protocol's methods have no bodies", "write the body in `impl Protocol<Type> { ... }`", when="protocol"
    ),
    Habit(
        "• NAME/let/type/const",
        "a protocol holds only function signatures",
        "write `function name(value: Self) -> string`",
        when="protocol",
    ),
    Habit(
        "START • NAME/let/type/const",
        "an `impl` holds only functions",
        "declare fields in the `record`, and constants at the top level",
        when="impl",
    ),
)
