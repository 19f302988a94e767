"""Damaged programs: the test cases and generated programs, with tokens and whole nodes moved about."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random

from fuzz.generator import generate
from fuzz.trial import Files
from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import SourceFile

_CASES = Path(__file__).resolve().parents[1] / "tests" / "cases"
_TOKEN = re.compile(r"\w+|\s+|\?\?=?|\.\.[.<]?|[-=|]>|[-+*/%=!<>]=|&&|\|\||\*\*|\?\.|.", re.DOTALL)
_STRANGERS = (
    *'{ } ( ) [ ] " """ \' \\ /* // ; : , . ? _ | ... => -> < > # @ $ ` ~ & ^ 1e9 0x1 1. 5ms'.split(),  # noqa: SIM905
    *("\n", "\r", "\r\n", "\t", "\0", "\ufeff", "\u00a0", "\u201c", "\u2028", "\u0301", "🙂", "9" * 30),
    *("def ", "class ", "fn ", "var ", "try ", "elif ", "import ", "export ", "self", "new ", "::", "++", "${"),
)
_WRAPPERS = (
    *("({})", "[{}]", "Some({})", "Ok({})", "{{ {} }}", "{{ {}; }}", "{{ f: {} }}.f", '"{{{}}}"', "({})?", "-({})"),
    *("(x => x)({})", "(() => {})()", "({}) |> (x => x)", "({}) ?? 0", "({})[0]", "({}).length", "({})?.length"),
    *("[for _ in 0..1 => {}][0]", "loop {{ break {} }}", "{{ defer {}; 0 }}", "{{ return {} }}", "set {{ {} }}"),
    *("match {} {{ case x => x }}", "if true {{ {} }}", "[0].map(x => {})[0]", "concurrent {{ a: {} }}.a"),
)
_FAMILIES = (tree.Expr, tree.Statement, tree.Pattern, tree.TypeExpr, tree.Ident, tree.Arm, tree.Parameter)


@cache
def _cases() -> list[Files]:
    cases = [case for path in sorted(_CASES.glob("*.toml")) for case in tomllib.loads(path.read_text("utf-8"))["case"]]
    # Those that run count more, since only their mutants are likely to get past the checker.
    cases += [case for case in cases if "stdout" in case or "fault" in case] * 2
    programs = [case.get("files") or {"main.tpz": case["source"]} for case in cases]
    return [files for files in programs if sum(map(len, files.values())) < 4000 and "main.tpz" in files]


def mutant(seed: int) -> Files:
    random = Random(seed)
    files = generate(seed) if random.random() < 0.15 else random.choice(_cases())
    for _ in range(random.choice((1, 1, 1, 2, 2, 4))):
        name = random.choice([name for name in files if name.endswith(".tpz")])
        donor = files[name] if random.random() < 0.6 else random.choice(_cases())["main.tpz"]
        mutate = _move_tokens if random.random() < 0.3 else _move_nodes
        files = files | {name: mutate(random, files[name], donor)}
    return files


def _move_tokens(random: Random, text: str, donor: str) -> str:
    tokens, spare = _TOKEN.findall(text), _TOKEN.findall(donor) or [""]
    at, start = random.randint(0, len(tokens)), random.randrange(len(spare))
    inserted = random.choice(([], [random.choice(_STRANGERS)], spare[start : start + random.choice((1, 1, 3, 12))]))
    tokens[at : at + random.choice((0, 1, 1, 1, 3, len(tokens)))] = inserted
    return "".join(tokens)


def _nodes(text: str) -> list[tree.Node]:
    return [node for node in descendants(parse(SourceFile("", text)).program) if isinstance(node, _FAMILIES)]


def _move_nodes(random: Random, text: str, donor: str) -> str:
    nodes = _nodes(text)
    if not nodes:
        return text + donor
    node = random.choice(nodes)
    own, family = text[node.lo : node.hi], next(family for family in _FAMILIES if isinstance(node, family))
    kin = [donor[other.lo : other.hi] for other in _nodes(donor) if isinstance(other, family)] or [own]
    replacement = random.choice(kin)
    if family is tree.Expr and random.random() < 0.4:
        replacement = random.choice(_WRAPPERS).format(own)
    elif family in (tree.Statement, tree.Arm) and random.random() < 0.7:
        replacement = random.choice((f"{replacement}\n{own}", f"{own}\n{replacement}", ""))
    return text[: node.lo] + replacement + text[node.hi :]
