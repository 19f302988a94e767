"""Each input is made from its seed alone, so `--seed N --count 1` repeats one. The exit status is 1 after a failure."""

import argparse
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count, islice

from fuzz import twins
from fuzz.extremes import extremes, outcomes
from fuzz.generator import generate
from fuzz.generator.programs import FEATURES
from fuzz.mutation import mutant
from fuzz.native import MOSTLY_INELIGIBLE
from fuzz.shrink import shrink
from fuzz.trial import FAILURES, Files, Verdict, expose_our_own_bugs, lower_the_thresholds, try_natively, try_program

_MEMORY_BYTES = 2**30
_SHOWN_OF_A_KIND = 3
_COMMONEST_SHOWN = 15


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    commands = parser.add_subparsers(dest="target", required=True)
    for name, purpose in (
        ("engines", "compare the engines on generated, well-typed programs"),
        ("native", "compare the native tier with the reference engine; under odd seeds it collects at every chance"),
        ("twins", "the same, on programs that give edge values to the library members that have native twins"),
        ("source", "give damaged programs to every phase, and to both engines if they pass the checker"),
    ):
        command = commands.add_parser(name, help=purpose)
        command.add_argument("--seed", type=int, default=0, help="the first seed")
        command.add_argument("--count", type=int, help="how many inputs to try")
        command.add_argument("--minutes", type=float, help="how long to go on (default: 1, unless --count is given)")
        command.add_argument("--show", action="store_true", help="print every input")
        command.add_argument("--no-shrink", action="store_true", help="print a failing input as it is")
        if name in ("engines", "native"):
            command.add_argument("--features", nargs="+", default=(), choices=FEATURES, help="give every program these")
    command = commands.add_parser("extremes", help="time the real commands on deep, long and huge programs")
    command.add_argument("names", nargs="*", help="only those whose name holds one of these")
    command.add_argument("--python", default=sys.executable, help="the interpreter to run the commands with")
    return parser.parse_args()


def _listing(files: Files) -> str:
    return "".join(f"--- {name}\n{text.rstrip()}\n" for name, text in files.items())


def _input(options: argparse.Namespace, seed: int) -> Files:
    if options.target in ("source", "twins"):
        return mutant(seed) if options.target == "source" else twins.generate(seed)
    return generate(seed, options.features, MOSTLY_INELIGIBLE if options.target == "native" and seed % 5 else ())


def _trial(target: str, seed: int) -> Callable[[Files], Verdict]:
    if target in ("native", "twins"):
        return partial(try_natively, is_stressed=seed % 2 == 1)
    return partial(try_program, may_race=target == "source")


def _report(seed: int, files: Files, verdict: Verdict, shrinks: bool, trial: Callable[[Files], Verdict]) -> None:
    if shrinks and verdict.kind in ("crashed", "differed"):
        files = shrink(files, lambda smaller: trial(smaller)[:2] == verdict[:2])
        verdict = trial(files)
    print(f"=== seed {seed}: {verdict.kind} {verdict.topic}\n{_listing(files)}{verdict.details[-3000:]}", flush=True)


def _try_extremes(names: list[str], python: str) -> int:
    print(f"{'seconds for':34}check   self  reference")
    status = 0
    for name, extreme in extremes().items():
        if not names or any(part in name for part in names):
            found, seconds = zip(*outcomes(extreme, python), strict=True)
            is_right = set(found) == {extreme.expected}
            status |= not is_right
            remark = "" if is_right else f"  expected {extreme.expected}, found {found}"
            print(f"{name:32}{''.join(f'{taken:7.2f}' for taken in seconds)}{remark}", flush=True)
    return status


def main() -> int:
    options = _options()
    expose_our_own_bugs()
    # A program may double a string in a loop.
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_AS)[1]))
    return _try_extremes(options.names, options.python) if options.target == "extremes" else _try_seeds(options)


def _try_seeds(options: argparse.Namespace) -> int:
    lower_the_thresholds()
    failures = FAILURES if options.target == "source" else (*FAILURES, "rejected")
    started, minutes = time.monotonic(), options.minutes or (float("inf") if options.count else 1)
    kinds: Counter[str] = Counter()
    topics: Counter[tuple[str, str]] = Counter()
    for seed in islice(count(options.seed), options.count):
        if time.monotonic() - started > minutes * 60:
            break
        files = _input(options, seed)
        if options.show:
            print(f"=== seed {seed}\n{_listing(files)}")
        trial = _trial(options.target, seed)
        verdict = trial(files)
        kinds[verdict.kind] += 1
        topics[verdict.kind, verdict.topic] += 1
        if verdict.kind in failures and topics[verdict.kind, verdict.topic] <= _SHOWN_OF_A_KIND:
            _report(seed, files, verdict, not options.no_shrink, trial)
    for (kind, topic), number in topics.most_common(_COMMONEST_SHOWN):
        if kind == "left to Python":
            print(f"{number} left to Python: {topic}")
    tally = ", ".join(f"{number} {kind}" for kind, number in kinds.most_common())
    print(f"{kinds.total()} inputs in {time.monotonic() - started:.0f} s ({time.process_time():.0f} s busy): {tally}")
    return int(any(kinds[kind] for kind in failures))


if __name__ == "__main__":
    sys.exit(main())
