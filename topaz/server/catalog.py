"""What the server tells a model about itself. Many never ask for the manual, so the essentials stand here.

Clients cut the instructions at 2,048 bytes, and a description at 1,024 characters. Codex shows some models only the
first paragraph of the instructions, up to 250 characters.
"""

from topaz.installation import LANGUAGE_LINE, VERSION
from topaz.sandbox.limits import Limits
from topaz.server import arguments, results
from topaz.server.tool import Tool

_TRAPS = """\
- The library is small and closed: do not guess names (no len, append, unwrap, toString, s.length).
- No tuples: use records, { a: 1, b: 2 }. No m[k]: use m.get(k), an Option, or m.getOr(k, default).
- `..` includes its end; write 0..<n.
- Every { in a string interpolates: "n = {n}"; write \\{ and \\} for braces. print takes one string.
- Parameters and `let` are immutable; use `let mut`. Declare before use.
- Patterns name variants bare: `case Circle(r) => ...`, not Shape.Circle.
- `for` is a value: put `;` after a block's last `for`.
- int and float never mix. No exceptions, classes or async: use Result and `?`."""

_SAMPLE = """\
record Item { name: string, price: int }
function total(items: Array<Item>) -> int {
    let mut sum = 0
    for item in items { sum += item.price }
    sum
}
let items = [Item { name: "tea", price: 3 }]
print("total {total(items)}")"""


def instructions(limits: Limits, run_slots: int, engine: str) -> str:
    return f"""\
Checks and runs programs in the Topaz language. Topaz is not Python, TypeScript or Rust: first read topaz_spec with \
section "agents.md". The quickest way from a draft to an answer is topaz_run with fix: true.

topaz_spec also finds library names and TPZ codes; topaz_examples has working programs; topaz_check runs nothing.

{_TRAPS}

{_SAMPLE}

Topaz {LANGUAGE_LINE}, toolchain {VERSION}, compiler {engine}. A run has {limits.seconds:g} s, \
{limits.memory_mib} MiB of memory and {limits.output_bytes:,} bytes of output, and no files, network or environment. \
Runs at a time: {run_slots}. Calls share no state."""


SPEC = Tool(
    "topaz_spec",
    "Topaz manual",
    'Returns one section of the Topaz manual. Start with section "agents.md": all that is needed to write correct '
    "Topaz, with the library at a glance. Also finds a heading, a library name, a diagnostic code, or a topic in "
    'your own words ("dictionary", "try catch"). Without `section`, returns the index.',
    arguments.SpecArguments,
    results.SpecResult,
)

EXAMPLES = Tool(
    "topaz_examples",
    "Topaz examples",
    "Returns complete Topaz programs that show a concept or use a library member, best match first. Each runs as it "
    "is under topaz_run, and comes with what it prints.",
    arguments.ExamplesArguments,
    results.ExamplesResult,
)

CHECK = Tool(
    "topaz_check",
    "Check a Topaz program",
    "Checks a Topaz program's syntax, imports and types without running it. `status` is `clean` or `diagnostics`. "
    "Each diagnostic's `data` shows the line, what to write instead (`help`) and a topaz_spec query (`section`). "
    "`warnings` mark accepted code that probably does not mean what it says. With `fix: true`, the mistakes that "
    "have a fix are mended: `fixed_source` is the new program, and the diagnostics are those left in it. To get an "
    "answer from a draft, go straight to topaz_run with `fix: true`, which checks too.",
    arguments.CheckArguments,
    results.CheckResult,
)


def run_tool(limits: Limits) -> Tool:
    return Tool(
        "topaz_run",
        "Run a Topaz program",
        f"Checks a Topaz program and runs it in a sandbox ({limits.seconds:g} s, no files or network). `fix: true` is "
        "the quickest way from a draft to an answer: it first mends what it can, and gives `fixed_source`. `stdout` "
        "has each print, and `value` the final value. Each diagnostic's `data.help` says what to write instead.\n\n"
        f'Topaz is not Python, TypeScript or Rust (topaz_spec "agents.md" teaches it):\n{_TRAPS}',
        arguments.RunArguments,
        results.RunResult,
    )
