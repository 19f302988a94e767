"""Programs that are deep, long or huge in one respect. Each must give its result or a coded diagnostic, quickly."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

_REPOSITORY = Path(__file__).resolve().parents[1]
_COMMANDS = (("check",), ("run",), ("run", "--compiler", "reference"))
_PATIENCE_SECONDS = 60

DEPTH = 200
"""The language asks for 150 levels of nesting."""
LENGTH = 3000


class Extreme(NamedTuple):
    """`expected` is all that the program prints, or else the code of its first diagnostic or its fault."""

    source: str
    expected: str


def _nest(opening: str, middle: str, closing: str, levels: int = DEPTH) -> str:
    """`#` stands for the level's number."""
    return _many(opening, levels) + middle + closing * levels


def _many(part: str, count: int = LENGTH, separator: str = "") -> str:
    """`#` stands for the part's number, and `@` for the next one."""
    return separator.join(part.replace("#", str(n)).replace("@", str(n + 1)) for n in range(count))


def _shows(expression: str, expected: object, before: str = "") -> Extreme:
    return Extreme(f'{before}\nlet result = {expression}\nprint("{{result}}")\n', str(expected))


_ID = "function f(x: int) -> int { x }\nlet mut n = 1\n"
_METHOD = "newtype N = int\nimpl N { function next(self) -> N { N(self.value() + 1) } }\n"
_LIST = "enum List<T> { Nil, Cons(T, List<T>) }\nlet mut list: List<int> = List.Nil\n"
_LONG_LIST = _LIST + "for i in 0..<30000 { list = List.Cons(i, list) }\n"
_DOUBLED = "let a0 = { l: 1, r: 1 }\n" + _many("let a@ = { l: a#, r: a# }\n", 100)
_DOUBLED_ALIAS = "type A0 = int\n" + _many("type A@ = { l: A#, r: A# }\n", 100)
_DOUBLED_UNION = "type A0 = int\n" + _many("type A@ = Array<A#> | Array<A# | null>\n", 60)


def _deep() -> dict[str, Extreme]:
    half = DEPTH // 2
    return {
        "parentheses": _shows(_nest("(", "1", ")"), 1),
        "too-many-parentheses": _shows(_nest("(", "1", ")", 100_000), "TPZ2001"),
        "unclosed-brackets": Extreme("[({" * 30_000, "TPZ2001"),
        "arrays": _shows(_nest("[", "1", "]") + "[0]" * DEPTH, 1),
        "records": _shows(_nest("{ a: ", "1", " }") + ".a" * DEPTH, 1),
        "blocks": _shows(_nest("{ let v# = #; ", "v0 + v199", " }"), 199),
        "ifs": _shows(_nest("if n > 0 { ", "1", " } else { 0 }"), 1, _ID),
        "else-blocks": _shows(_nest("if n < 0 { 0 } else { ", "1", " }"), 1, _ID),
        "matches": _shows(_nest("match n { case 0 => 0; case m if m > 0 => ", "1", "; case _ => 2 }"), 1, _ID),
        "scrutinees": _shows(_nest("match (", "n", ") { case 0 => 0; case m => m }"), 1, _ID),
        "calls": _shows(_nest("f(", "1", ")"), 1, _ID),
        "generic-calls": _shows(_nest("same(", "1", ")"), 1, "function same<T>(x: T) -> T { x }"),
        "options": _shows(_nest("Some(", "1", ")") + " == None", "false"),
        "interpolations": _shows(_nest('"{', "1", '}"', half), 1),
        "lambdas": _shows(_nest("(() => ", "n", ")()"), 1, _ID),
        "curried-lambdas": _shows(f"({_many('(x#: int) => ', DEPTH)}x0)" + "(1)" * DEPTH, 1),
        "callbacks": _shows(_nest("[1].map(x# => ", "x0", ")[0]"), 1),
        "functions": Extreme(_nest("function f() { ", 'print("1")', " }; f()"), "1"),
        "fors": _shows("n", 2, _ID + _nest("for i# in 0..0 { ", "n += 1", " };")),
        "whiles": _shows("n", 0, _ID + _nest("while n > 0 { ", "n -= 1", " }")),
        "labels": _shows(_nest("loop 'l# { ", "break 'l0 7", " }"), 7),
        "comprehensions": _shows(_nest("[for i# in 0..0 => ", "1", "][0]"), 1),
        "defers": Extreme(_nest("{ defer ", '{ print("1") }', " }"), "1"),
        "jumps-through-defers": _shows(
            "g()", 0, _ID + f"function g() -> int {{ {_nest('{ defer f(1); if n < 0 { return 1 }; ', '0', ' }')} }}"
        ),
        "concurrents": _shows(_nest("concurrent { a: ", "1", " }.a"), 1),
        "indexed-writes": _shows("n", 1, _ID + "let mut a = [0]\n" + _nest("a[0] = { ", "a[0] = 0", "; 0 }")),
        "types": _shows("xs.length", 0, f"let xs: {_nest('Array<', 'int', '>')} = []"),
        "function-types": _shows("1", 1, f"function g(f: {'(int) -> ' * DEPTH}int) {{ }}"),
        "patterns": _shows(f"match {_nest('[', '1', ']')} {{ case {_nest('[', 'x', ']')} => x }}", 1),
        "or-patterns": _shows(f"match {_nest('[', '1', ']')} {{ case {_nest('[', '1', '] | []')} => 1 }}", 1),
        "option-patterns": _shows(
            f"match {_nest('Some(', '1', ')')} {{ case {_nest('Some(', 'x', ')')} => x }}", "TPZ5021"
        ),
    }


def _long() -> dict[str, Extreme]:
    last = LENGTH - 1
    return {
        "sums": _shows(_many("n", separator=" + "), LENGTH, _ID),
        "nearly-too-many-sums": _shows(_many("n", 9990, " + "), 9990, _ID),
        "constant-sums": _shows("C", LENGTH, f"const C = {_many('1', separator=' + ')}"),
        "too-many-sums": _shows(_many("1", 200_000, " + "), "TPZ2001"),
        "quotients": _shows(_many("n", separator=" / "), 1, _ID),
        "powers": _shows(_many("n", separator=" ** "), 1, _ID),
        "negations": _shows("- " * LENGTH + "n", 1, _ID),
        "nots": _shows("!" * LENGTH + "true", "true"),
        "concatenations": _shows("(" + _many('"a"', separator=" + ") + ").byteLength()", LENGTH),
        "conjunctions": _shows(_many("n < @ + 1", separator=" && "), "true", _ID),
        "conjunctions-of-blocks": _shows(_many("{ n += 1; true }", separator=" && "), "true", _ID),
        "compositions": _shows(f"({_many('f', separator=' >> ')})(1)", 1, _ID),
        "method-calls": _shows("N(0)" + ".next()" * LENGTH, f"N({LENGTH})", _METHOD),
        "library-calls": _shows('"a"' + ".trim()" * LENGTH, "a"),
        "mapped": _shows("[0]" + ".map(x => x + 1)" * LENGTH, f"[{LENGTH}]"),
        "optional-calls": _shows('Some("a")' + "?.trim()" * LENGTH, "Some(a)"),
        "indexes": _shows("(x => x)([0])" + "[0]" * LENGTH, "TPZ5001"),
        "fallbacks": _shows("(x => x)(1)" + " ?? 2" * LENGTH, 1),
        "equalities": _shows("true" + " == true" * LENGTH, "true"),
        "updates": _shows("{ a: 0 }" + _many(" { a: # }"), f"{{ a: {last} }}"),
        "pipes": _shows("1" + " |> f" * LENGTH, 1, _ID),
        "placeholders": _shows("1" + " |> f(_)" * LENGTH, 1, _ID),
        "arrows": _shows(_many("x# => ") + "1", "TPZ5022"),
        "piped-lambdas": _shows("1" + _many(" |> x# => x#"), "TPZ5009"),
        "unknown-calls": _shows("(x => x)" + "(x => x)" * LENGTH + "(1)", 1),
        "unknown-fields": _shows("(x => x)(1)" + ".a" * LENGTH, "TPZ5006"),
        "field-assignment": _shows("1", "TPZ5001", "let mut r = (x => x)(1)\nr" + ".a" * LENGTH + " = 1"),
        "else-ifs": _shows(_many(f"if n + {last - 1} == # {{ # }} else ") + "{ 0 }", last, _ID),
        "else-if-lets": _shows(_many(f"if let # = n + {last - 1} {{ # }} else ") + "{ 0 }", last, _ID),
        "unknown-else-ifs": _shows(
            "{ let v: int = " + _many("if n == 0 { u(#) } else ") + "{ 1 }; v }", 1, _ID + "let u = x => x"
        ),
        "arms": _shows(f"match n + {last - 1} {{\n{_many('case # => #', separator='; ')} }}", last, _ID),
        "guarded-arms": _shows(f"match n {{\n{_many(f'case m if m + # == {LENGTH} => #; ')} }}", last, _ID),
        "alternatives": _shows(f"match n {{ case {_many('#', separator=' | ')} => 1 }}", 1, _ID),
        "for-clauses": _shows(f"[{_many('for i# in 0..0 ')}=> 1]", "[1]"),
        "if-clauses": _shows(f"[for i in 0..0 {_many('if i <= # ')}=> 1]", "[1]"),
        "statements": _shows("n", 1 + 3 * LENGTH, _ID + _many("n += 1\n", 3 * LENGTH)),
        "early-returns": _shows("g(-1)", -1, f"function g(n: int) -> int {{ {_many('if n == # { return # }; ')}n }}"),
        "lets": _shows(f"v{LENGTH}", LENGTH, "let v0 = 0\n" + _many("let v@ = v# + 1\n")),
        "captured-lets": _shows(f"{{ {_many('let mut v# = #; let f# = () => v#; ')}f{last}() }}", last),
        "constants": _shows(f"C{LENGTH}", LENGTH, "const C0 = 0\n" + _many("const C@ = C# + 1\n")),
        "functions": _shows(
            "f0(1)",
            "TPZ5009",
            _many("function f#(x: int) -> int { f@(x + 1) }\n") + "function f3000(x: int) -> int { x }",
        ),
        "defers": _shows(f"{{ {_many('defer f(#); ')}1 }}", 1, _ID),
        "aliases": _shows("x", 1, _many("type A# = A@\n") + f"type A{LENGTH} = int\nlet x: A0 = 1"),
        "growing-aliases": _shows("1", "TPZ5022", "type A0 = int\n" + _many("type A@ = Array<A#>\n")),
        "alias-cycle": _shows("1", "TPZ5023", _many("type A# = A@\n") + f"type A{LENGTH} = A0"),
        "growing-values": _shows("1", "TPZ5022", "let a0 = 1\n" + _many("let a@ = [a#]\n")),
        "record-chain": _shows(
            'JSON.parseAs<R0>("null") == Ok(R0 {}) || R0 {} == R0 {}',
            "true",
            _many("record R# { next: Option<R@> = None }\n") + f"record R{LENGTH} {{}}",
        ),
        "fields": _shows(f"{{ {_many('f#: #', separator=', ')} }}.f{last}", last),
        "field-writes": _shows(
            "r.f0", 299, f"let mut r = {{ {_many('f#: #', separator=', ')} }}\n" + _many("r = r { f0: # }\n", 300)
        ),
        "variants": _shows(
            f"match E.V{last} {{ {_many('case V# => #; ')} }}", last, f"enum E {{ {_many('V#', separator=', ')} }}"
        ),
        "union-members": _shows("x", 1, f"let x: {_many('#', separator=' | ')} = 1"),
        "mixed-elements": _shows(f"[{_many('{ f#: 1 }', separator=', ')}].length", LENGTH),
        "parameters": _shows(
            f"g({_many('#', separator=', ')})", last, f"function g({_many('p#: int, ')}) -> int {{ p{last} }}"
        ),
        "named-arguments": _shows(
            f"g({_many('p#: #', separator=', ')})", last, f"function g({_many('p#: int = 0, ')}) -> int {{ p{last} }}"
        ),
        "blocks-as-operands": _shows(f"[{_many('{ n += 1; n }, ')}].length", LENGTH, _ID),
        "concurrent-arms": _shows(f"concurrent {{ {_many('a#: #; ')} }}.a{last}", last),
        "unbound-names": _shows("1", "TPZ5002", _many("let name# = nome@\n")),
        "syntax-errors": Extreme(_many("let = #\n"), "TPZ2001"),
    }


def _huge() -> dict[str, Extreme]:
    bools = _many("f#: true", 40, ", ")
    return {
        "int": _shows("9" * 1_000_000, "TPZ5022"),
        "zeros": _shows("0" * 1_000_000 + "7", 7),
        "float": _shows("9" * 100_000 + "." + "9" * 100_000, "inf"),
        "duration": _shows("concurrent(timeout: " + "9" * 10_000 + "s) { a: 1 } else { { a: 2 } }", "TPZ5001"),
        "string": _shows('"' + "a\\n" * 500_000 + '".byteLength()', 1_000_000),
        "interpolation": _shows('"' + "{n}" * 20_000 + '".byteLength()', 20_000, _ID),
        "name": _shows("x" * 1_000_000, "TPZ5002"),
        "comment": _shows("1", 1, "/*" + "/* " * 500_000 + "*/"),
        "array": _shows(f"[{_many('#, ', 50_000)}].length", 50_000),
        "map": _shows(f"map {{ {_many('#: #, ', 20_000)} }}.length", 20_000),
        "folded-power": _shows("C", "TPZ5001", "const C = 9 ** 9 ** 9 ** 9"),
        "comparisons": _shows(_many("a#", separator=" < "), "TPZ5002"),
        "doubling-values": _shows("a100 == a100", "TPZ5007", _DOUBLED),
        "doubling-mismatch": _shows("1", "TPZ5001", _DOUBLED + "let n: int = a100"),
        "doubling-key": _shows("set { a100 }", "TPZ5007", _DOUBLED),
        "doubling-aliases": _shows("g(None)", "None", _DOUBLED_ALIAS + "function g(x: Option<A100>) { x }"),
        "doubling-decoder": _shows('match JSON.parseAs<A100>("1") { case Ok(_) => 1; case _ => 0 }', 0, _DOUBLED_ALIAS),
        "doubling-unions": _shows(
            f"match (x => x)({_nest('[', 'true', ']', 60)}) {{ case x: A60 => 1; case _ => 0 }}", 0, _DOUBLED_UNION
        ),
        "doubling-guard": _shows("1", 1, _DOUBLED + _DOUBLED_ALIAS + "let b: A100 = (x => x)(a99)"),
        "doubling-generics": _shows(
            "1",
            "TPZ5022",
            "function f0<T>(x: T) { { l: x, r: [x] } }\n" + _many("function f@<T>(x: T) { f#(f#(x)) }\n", 40),
        ),
        "doubling-generic-aliases": _shows(
            "1", "TPZ5022", "type A0<T> = { l: T, r: T }\n" + _many("type A@<T> = A#<A#<T>>\n", 40)
        ),
        "growing-generic": _shows(
            "x == x", "true", "enum G<T> { End, More(G<{ l: T, r: T }>, G<Array<T>>) }\nlet x: G<int> = G.End"
        ),
        "doubling-alternatives": _shows(
            f"match {{ {bools} }} {{ case {{ {_many('f#: true | false', 40, ', ')} }} => 1 }}", 1
        ),
        "endless-default": _shows("R {}", "TPZ5009", "record R { next: Option<R> = Some(R {}) }"),
        "list-compared": _shows("list == list", "TPZ5007", _LONG_LIST),
        "list-tested": _shows("match (x => x)(list) { case x: List<int> => 1; case _ => 0 }", 1, _LONG_LIST),
        "closure-chain": _shows("g(1)", 1, _ID + "let mut g = f\nfor i in 0..<40000 { g = g >> f }"),
        "closure-chain-to-the-right": _shows("g(1)", 1, _ID + "let mut g = f\nfor i in 0..<40000 { g = f >> g }"),
        "closure-chain-in-an-arm": _shows(
            "concurrent { a: g(1) }.a", 1, _ID + "let mut g = f\nfor i in 0..<40000 { g = g >> f }"
        ),
        "lambda-chain": _shows(
            "g(1)", "TPZ5009", _ID + "let mut g = f\nfor i in 0..<40000 { let h = g; g = x => h(x) }"
        ),
        "doubling-tree": _shows(
            "match (x => x)(t) { case x: Tree<int> => 1; case _ => 0 }",
            1,
            "enum Tree<T> { Leaf(T), Fork(Tree<T>, Tree<T>) }\nlet mut t: Tree<int> = Tree.Leaf(1)\n"
            "for i in 0..<100 { t = Tree.Fork(t, t) }",
        ),
        "endless-default-in-an-arm": _shows(
            "concurrent { a: R {} }", "TPZ5009", "record R { next: Option<R> = Some(R {}) }"
        ),
        "recursion-in-callbacks": _shows(
            "g(499)", 0, "function g(n: int) -> int { if n == 0 { 0 } else { (x => x)([n]).map(m => g(m - 1))[0] } }"
        ),
        "recursion-in-arms": _shows(
            "g(300)", 0, "function g(n: int) -> int { if n == 0 { 0 } else { concurrent { a: g(n - 1) }.a } }"
        ),
        "recursion-in-one-arm": _shows(
            "concurrent { a: g(999) }.a", 0, "function g(n: int) -> int { if n == 0 { 0 } else { g(n - 1) } }"
        ),
        "recursion-with-spreads": _shows(
            "g(999)", 0, "function g(n: int, ...xs: int) -> int { if n == 0 { 0 } else { g(n - 1, ...xs) } }"
        ),
        "recursion-through-guards": _shows(
            "g(499, 0, 0)",
            0,
            "function g(n: int, a: int, b: int) -> int {\n let h: (int) -> int = (x => x)(m => g(m - 1, 0, 0))\n"
            "if n == 0 { 0 } else { h(n) } }",
        ),
        "recursion-unchecked": _shows(
            "g(998, 0, 0)",
            0,
            "function g(n: int, a: int, b: int) -> int { if n == 0 { 0 } else { (x => x)(g)(n - 1, a, b) } }",
        ),
        "recursion-composed": _shows(
            "g(998)", 0, _ID + "function g(n: int) -> int { if n == 0 { 0 } else { (f >> g)(n - 1) } }"
        ),
        "recursion-in-defers": _shows("g(999)", "()", "function g(n: int) -> () { if n > 0 { defer g(n - 1) } }"),
    }


_GROUPS: dict[str, Callable[[], dict[str, Extreme]]] = {"deep": _deep, "long": _long, "huge": _huge}


def extremes() -> dict[str, Extreme]:
    return {f"{group}/{name}": extreme for group, make in _GROUPS.items() for name, extreme in make().items()}


def outcomes(extreme: Extreme, python: str) -> Iterator[tuple[str, float]]:
    """What `check` and each engine give, in the form of `expected`, and the seconds that each took."""
    environment = os.environ | {"PYTHONPATH": str(_REPOSITORY), "TOPAZ_TRACEBACK": "1", "PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.tpz").write_text(extreme.source, encoding="utf-8")
        for words in _COMMANDS:
            started, command = time.monotonic(), [python, "-m", "topaz", *words, "main.tpz"]
            try:
                done = subprocess.run(
                    command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=_PATIENCE_SECONDS
                )
            except subprocess.TimeoutExpired:
                yield "no answer", _PATIENCE_SECONDS
                continue
            told = (done.stdout + done.stderr).decode()
            code = re.search(r"error\[(TPZ\d+)\]", told)
            if done.returncode:
                found = code[1] if code and done.returncode == 1 else f"status {done.returncode}: {told[-200:]}"
            else:
                found = extreme.expected if words == ("check",) else done.stdout.decode().strip()
            yield found, time.monotonic() - started
