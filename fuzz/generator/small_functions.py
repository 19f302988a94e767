"""Small functions that are called in loops, and so are inlined, and Options and Results that are opened at once."""

from fuzz.generator.types import INT
from fuzz.generator.writer import Writer, states

_HELPERS = {
    "half": 'function half(n: int) -> Result<int, string> { if n % 2 == 0 { Ok(n / 2) } else { Err("odd {n}") } }',
    "quarter": "function quarter(n: int) -> Result<int, string> { half(half(n)?) }",
    "noisy": 'function noisy(n: int) -> Result<int, string> { defer { half(7); }; print("{n}"); Ok(half(n)? + 1) }',
    "sign": "function sign(n: int, zero: int = 0) -> int { if n < 0 { return -1 }; if n == 0 { return zero }; 1 }",
    "unit": "function unit(n: int) -> Option<Option<()>> { if n > 1 { return None }; Some([()].get(n)) }",
    "pick": "function pick(n: int) -> Option<int> { let all = [Some(4), None, Some(-1)]; all[n] }",
    "down": "function down(n: int) -> Result<int, string> { if n <= 0 { return half(n) }; Ok(down(n - 1)? + sign(n)) }",
    "bump": "function bump(n: int) -> int { let mut own = n; own += 1; own * 2 }",
    "Coin": "enum Coin { Heads, Tails }",
    "flip": "function flip(n: int) -> Coin { if n % 2 == 0 { Coin.Heads } else { Coin.Tails } }",
}

_RESULTS = (
    "half(#)",
    "quarter(#)",
    "noisy(#)",
    "half(#).map(v => v + #)",
    "half(#).flatMap(v => half(v))",
    "down(# % 4)",
    'pick(# % 3).okOr("none")',
    'pick(# % 3).okOrElse(() => "{half(1)}")',
)
_INTS = ("sign(#)", "sign(zero: #, n: #)", "bump(#)", "(pick(# % 3) ?? #)", "(pick(#)?.atLeast(#) ?? 0)", "step(#)")
_USES = (
    'print("{@} {@} {[@, @]}")',
    'match @ { case Ok(v) if half(v) == Ok(1) => print("two"); case Ok(v) => print("{v}"); case Err(e) => print(e) }',
    'match @ { case Err(e) if half(3) != Ok(1) => print(e); case other => print("{other}") }',
    'match @ { case Err("odd 1") => print("one"); case Ok(0) => {}; case _ => print("{@}") }',
    'if let Err(e) = @ { print("{half(5)} {e}") } else if let Ok(v) = @ { print("{v}") }',
    'match unit(#) { case Some(Some(u)) => print("{u}"); case Some(None) => print("inner"); case None => {} }',
    'print("{# + #} {flip(#) == flip(#)} {flip(#) != Coin.Heads} {unit(#)}")',
    "count += #",
    "cells[#] = #",
    'print("{down(997 + # % 4)}")',
    'print("{[1, 2].map(v => down(996 + v))}")',
)


def _filled(w: Writer, text: str, depth: int = 0) -> str:
    def result() -> str:
        return _filled(w, w.pick(_RESULTS), depth + 1)

    def integer() -> str:
        if depth < 3 and w.chance(0.4):
            return _filled(w, w.pick(_INTS), depth + 1)
        return w.pick(("turn", "count", "1", "2", "4", "({ count += 1; count })", f"({w.operand(INT)} + 0)"))

    return "".join(result() if letter == "@" else integer() if letter == "#" else letter for letter in text)


@states("inlining", 12)
def _small_calls(w: Writer) -> str:
    for name, declaration in _HELPERS.items():
        w.helper(name, declaration)
    step = w.pick(("n + 1", "{ count += n; count }", "{ if count > n { return n }; cells[0] }"))
    uses = "; ".join(_filled(w, w.pick(_USES)) for _ in range(w.random.randint(1, 3)))
    start = f"let mut count = 0; let mut cells = [1, 2, 3]; let step = (n: int) => {step}"
    return f'{{ {start}; for turn in 0..2 {{ {uses}; }}; print("{{count}} {{cells}}") }}'
