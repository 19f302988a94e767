"""Turns each row of the tables into trials: its foreign call on edge values, in Topaz and in its own language."""

import random
import re
from itertools import product
from pathlib import Path
from typing import NamedTuple

from edge_values import KINDS, literal

from topaz.compiler.advice.tables import FUNCTIONS, MEMBERS, MISCALLED, VALUES
from topaz.compiler.advice.tables.rows import Form
from topaz.runtime import library

RECORDINGS = Path(__file__).with_name("recorded_rows.json")
MOST_TRIALS = 16
KNOWN_BY_THEIR_TEXT = ("natural", "fresh", "division", "quotient", "rounded")

# Where an operand's kind allows more than makes sense for it: by its name, or by a name of the row and its own.
NARROWED = {
    "radix": "radix",
    "places": "places",
    **dict.fromkeys(("width", "n", "count", "i", "j", "start", "end", "step", "exponent", "at"), "small"),
    **dict.fromkeys(("fill", "sep", "part", "prefix", "suffix", "old", "new", "characters"), "piece"),
    **dict.fromkeys(("separator", "separatedBy"), "piece"),
    "ord r": "character",
    "strip_suffix r": "piece",
    "Array.repeat value": "piece",
    "remove r": "texts",
    "localeCompare r": "ascii",
    "localeCompare other": "ascii",
    "flatMap f": "to an Array",
    "filter_map f": "to an Option",
    "map_err f": "of an error",
    "okOr error": "piece",
    "chr n": "int",
    "toString r": "int",
}


class Row(NamedTuple):
    form: Form
    callee: str
    """The foreign function; `$r.name` for a member."""
    receiver: str = ""
    """Its kind, if it has one."""
    is_called: bool = True

    @property
    def title(self):
        return (
            f"{self.receiver}:{self.callee}({', '.join(map(': '.join, self.form.parameters.items()))}) {self.template}"
        )

    @property
    def template(self):
        return "".join(self.form.help.split("`")[1:2])

    def kinds(self):
        receiver = self.receiver
        if self.form.receiver != "any" and (receiver in ("Array", "any") or self.form.receiver != "flat"):
            receiver = self.form.receiver
        kinds = {"r": receiver} if receiver else {}
        for name, kind in self.form.parameters.items():
            if kind in ("T", "V") or (kind == "any" and receiver in ("BigInt", "Decimal")):
                kind = {"texts": "piece", "BigInt": "BigInt", "Decimal": "Decimal"}.get(receiver, "small")
            if self.form.names[0] == "and_then":
                kind = f"to {'an Option' if receiver == 'Option' else 'a Result'}"
            kinds[name] = kind
        for name, kind in kinds.items():
            is_fixed = self.form.strength != "fix" or kind.startswith("=")
            narrowed = None if is_fixed else NARROWED.get(f"{self.form.names[0]} {name}")
            by_name = NARROWED.get(name.rstrip("="))
            if by_name and not narrowed and kind in ("int", "string") and KINDS[by_name][0] == kind:
                narrowed = by_name
            kinds[name] = narrowed or ("radix" if name == "radix" and kind == "natural" else kind)
        return kinds

    def trials(self):
        """Each gives a value for every operand that is not fixed text."""
        kinds = {name: kind for name, kind in self.kinds().items() if not kind.startswith("=")}
        every = list(product(*(KINDS[kind][1] for kind in kinds.values())))
        chosen = every if len(every) <= MOST_TRIALS else random.Random(0).sample(every, MOST_TRIALS)
        return [dict(zip(kinds, values, strict=True)) for values in chosen]

    def draft(self, trials):
        """A program that runs the trial whose number is its input. It prints the result, and then the receiver."""
        lines = ["record Point { x: int }", "enum Kind { One }", "let chosen = toInt(input())"]
        lines += ["let mut calls = 0", "function counted<T>(value: T) -> T { calls += 1; [value][calls * 0] }"]
        for number, trial in enumerate(trials):
            lines.append(f"if chosen == Some({number}) {{")
            lines += [f"    {line}" for line in self._statements(trial)]
            lines.append("}")
        return "\n".join(lines) + "\n"

    def _statements(self, trial):
        written = {}
        for name, kind in self.kinds().items():
            slot = name.rstrip("=")
            if kind.startswith("="):
                written[name] = kind[1:]
            elif kind in KNOWN_BY_THEIR_TEXT or self.form.parameters.get(name) == "natural":
                written[name] = literal(trial[name], "topaz")
            else:
                annotation = f": {KINDS[kind][0]}" if KINDS[kind][0] else ""
                written[name] = f"counted({slot}_)" if self.is_second_choice else f"{slot}_"
                yield f"let {'' if '->' in annotation else 'mut '}{slot}_{annotation} = {literal(trial[name], 'topaz')}"
        labelled = [f"{name[:-1]}: {written[name]}" if "=" in name else written[name] for name in self.form.parameters]
        call = self.callee.replace("$r", written.get("r", "")) + (f"({', '.join(labelled)})" if self.is_called else "")
        yield from [f"{call};", 'print("")'] if self.form.gives == "nothing" else [f'print("{{{call}}}")']
        if self.may_change_its_receiver:
            yield 'print("{r_}")'

    @property
    def may_change_its_receiver(self):
        return self.receiver in ("Array", "Map", "Set") or (self.receiver == "string" and self.form.gives == "nothing")

    @property
    def is_second_choice(self):
        """An earlier row for the same call is used where its operands may be repeated or reordered."""
        earlier = ROWS[: ROWS.index(self)]
        same = [row.form for row in earlier if row[1:] == self[1:] and row.form.receiver == self.form.receiver]
        return any((form.parameters, form.gives) == (self.form.parameters, self.form.gives) for form in same)

    def key(self, language, code):
        kinds = ", ".join(f"{name}: {kind}" for name, kind in self.kinds().items())
        return f"{language}: {code} gives {self.form.gives} | {kinds}"


def slots_in(code):
    return re.sub(r"\$(\w+)", lambda slot: f"{slot[1].lower()}_", code)


def _forms(table):
    return {repr(form): form for forms in table.values() for form in forms}.values()


def _foreign_name(form, kind):
    return next(name for name in form.names if not library.member(kind, name))


_STATIC = ("", "JSON", "Math")
ROWS = [
    *(Row(form, f"$r.{_foreign_name(form, kind)}", kind) for kind, table in MEMBERS.items() for form in _forms(table)),
    *(Row(form, form.names[0]) for form in _forms(FUNCTIONS)),
    *(Row(form, form.names[0], is_called=False) for form in _forms(VALUES)),
    *(
        Row(form, f"{kind}.{form.names[0]}".lstrip(".")) if kind in _STATIC else Row(form, f"$r.{form.names[0]}", kind)
        for kind, table in MISCALLED.items()
        for form in _forms(table)
    ),
]
