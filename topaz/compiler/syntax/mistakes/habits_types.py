"""Types, signatures and the bodies of type declarations, as other languages write them. See `shapes`."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.shapes import Habit, under

_FUNCTION_TYPE = "a function type is written `(int, string) -> int`"
_METHODS = "write them in `impl T { function area(self) -> int { ... } }`, after the declaration"

TYPES = under(
    sections.BINDINGS,
    Habit(
        "• [ ] TYPE",
        "this is not how an array type is written",
        "write `Array<$2>`",
        {"0-2": "Array<$2>"},
        "wants-type",
    ),
    Habit(
        "• [ TYPE ]",
        "this is not how an array type is written",
        "write `Array<$1>`",
        {"0": "Array<", "2": ">"},
        "wants-type",
    ),
    Habit(
        "• [ TYPE : TYPE ]",
        "this is not how a map type is written",
        "write `Map<$1, $3>`",
        {"0": "Map<", "2": ",", "4": ">"},
        "wants-type",
    ),
    Habit("• [ TYPE ; ANY ]", "an array's type has no length", "write `Array<$1>`", {"0-4": "Array<$1>"}, "wants-type"),
    Habit("• [ TYPE ,", "Topaz has no tuples", "use a record type: `{ name: string, age: int }`", when="wants-type"),
    Habit("• [", "this is not how an array type is written", "write `Array<int>`", when="wants-type"),
    Habit(
        "TYPE • [ ]",
        "this is not how an array type is written",
        "write `Array<$0>`",
        {"0-2": "Array<$0>"},
        "after-type",
    ),
    Habit(
        "map • [ TYPE ] TYPE",
        "this is not how a map type is written",
        "write `Map<$2, $4>`",
        {"0-4": "Map<$2, $4>"},
        "after-type",
    ),
    Habit(
        "tuple/Tuple • [", "Topaz has no tuples", "use a record type: `{ name: string, age: int }`", when="after-type"
    ),
    Habit("Callable • [", "there is no `Callable`", _FUNCTION_TYPE, when="after-type"),
    Habit(
        "Union/Literal • [",
        "there is no `$0`",
        'write the members with bars: `int | string`, `"on" | "off"`',
        when="after-type",
    ),
    Habit("TYPE • ?", "there is no `?` after a type", "write `Option<$0>`", {"0-1": "Option<$0>"}, "after-type"),
    Habit(
        "NAME • ? : TYPE ,/)/}/SEP",
        "nothing is optional by `?`",
        "write `$0: Option<$3> = None`",
        {"1-3": ": Option<$3> = None"},
        "parameters record",
    ),
    Habit(
        "NAME • ? :",
        "nothing is optional by `?`",
        "write `$0: Option<T>`; a parameter, or a field of a `record`, can also have the default `= None`",
    ),
    Habit("• function/fn/func (", "a function type has no keyword", _FUNCTION_TYPE, {"0": ""}, "wants-type"),
    Habit("fn/Fn/FnMut/func • (", "a function type has no keyword", _FUNCTION_TYPE, {"0": ""}, "after-type", at=0),
    Habit("dyn • Error/std", "there is no `dyn` type", "an error is any value: `Result<int, string>`", at=0),
    Habit(
        "impl/dyn/some/any • NAME",
        "there is no `$0` type",
        f"use a bound, `function f<T: $1>(x: T)`; {_FUNCTION_TYPE}",
        when="after-type",
        at=0,
    ),
    Habit("readonly/inout • NAME/[", "there is no `$0`", "write the type alone", {"0": ""}, "after-type", at=0),
    Habit(
        "keyof/typeof • NAME",
        "there is no `$0` type",
        'spell the type out, such as `"a" | "b"`',
        when="after-type",
        at=0,
    ),
    Habit(
        "• *",
        "Topaz has no pointers",
        "write the type itself; for a value that may be absent, `Option<T>`",
        {"0": ""},
        "wants-type",
    ),
    Habit("NAME : • ...", "`...` comes before the parameter's name", "write `...$0: int`", {"0-2": "...$0: "}),
    Habit("• >=", "`>=` is one token", "put a space between the type's `>` and the `=`", {"0": "> ="}, "after-type"),
    Habit("• - INT/FLOAT", "a literal type has no sign", "use `int` or `float`", when="wants-type"),
    Habit("• _", "`_` is not a type", "write the type out, or leave out the whole annotation", when="wants-type"),
    Habit("{ • [ NAME :", "there are no index signatures", "write `Map<string, int>`"),
    Habit("• =>", "this is not how a function type is written", _FUNCTION_TYPE, when="after-type"),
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
        "write `function f(x: int) -> int`",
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

DATA_BODIES = under(
    sections.DATA,
    Habit("• let/mut/const NAME :", "a field takes no `$0`", "write `$1: T`", {"0": ""}, "record"),
    Habit(
        "var/val/pub/public/private/readonly • NAME/let",
        "a field takes no `$0`",
        "write `name: T`",
        {"0": ""},
        "record fields",
        at=0,
    ),
    Habit("• function", "methods do not stand inside the declaration", _METHODS, when="record enum"),
    Habit(
        "fn/func/fun/def/mutating • NAME", "methods do not stand inside the declaration", _METHODS, when="record enum"
    ),
    Habit("NAME • (", "methods do not stand inside the declaration", _METHODS, when="record"),
    Habit("NAME • =/,/}", "a field needs a type", "write `$0: int`, or with a default, `$0: int = 0`", when="record"),
    Habit("• case NAME", "a variant takes no `case`", "write `enum E { A, B(int) }`", {"0": ""}, "enum"),
    Habit(
        "NAME • =/:",
        "a variant has no value",
        "write `enum E { A, B }`, and map variants to values with `match`",
        when="enum",
    ),
    Habit(
        "NAME • {",
        "a variant's payloads are positional",
        "write `$0(float, float)`, or give it a record: `$0({ w: float })`",
        when="enum",
    ),
    Habit("• |", "variants are separated by commas", "write `enum E { A, B }`", {"0": ","}, "enum"),
)
