"""The notation of the tables. One row gives the help, the fix and the proof of a foreign form:

    fix("padStart padLeft", "width: int", "padLeft($r, $width)", js="$r.padStart($width)")

It has the foreign names (matched without regard to case or underscores), the arguments that it is for, and the Topaz
that replaces the call. `$r` is the receiver, and `real($n)` is an int as a float. A function of `spec/helpers` is added
to the program. `py`, `js` and `rs` say what the form means in Python, JavaScript or Rust: the tests run the fixed
program on edge values, and compare it with what that language gives. A name belongs in a row only if it means that.

Where languages disagree about a name, a `guess` offers a suggestion. A `tip` only shows the way. Of several rows for
one name, the first that fits the arguments and can be applied safely is used.

A kind is a type's name, or one of these. The receiver can have one too, as `r`. `key=` marks a named argument.

| Kind | Means |
|---|---|
| `T`, `V` | of the receiver's first or last type argument |
| `fn0`, `fn1`, `fn2` | a function of so many parameters; `test` has one and gives a bool, `compare` two and a number |
| `=0` | exactly that text |
| `natural` | an int that cannot be negative, by the way it is written |
| `verbatim` | a string, unless it is written with one of JavaScript's replacement patterns, such as `$&` |
| `quotient`, `division` | a receiver that a `/` on ints may have flowed into; one such `/`, and no other |
| `rounded` | a receiver that `Math.round`, `floor` or `ceil` has made |
| `scalar`, `fresh` | a value that holds no collection; one that is built on the spot |
| `flat`, `grid` | a collection or record of scalars; an array of such arrays |
| `ints`, `floats`, `texts`, `bools`, `options`, `arrays` | an array of those |
| `any`, `unknown` | whatever; a value whose type an earlier mistake hides |
"""

from typing import Literal, NamedTuple

from topaz.compiler.advice.survey import plain

Gives = Literal["value", "Option", "removed", "Result", "position", "whole", "view", "nothing"]
"""What the template gives, where the fix depends on how that is used.

An `Option` or `Result` is opened, or the run stopped, unless the code around it expects one. What is `removed` is an
Option that is opened even if nothing uses it, since elsewhere it is an error to remove what is not there. A `position`
is an Option that becomes -1. A `whole` number is an int, unless it is used as a float. A `view` is a copy here, where
a loop elsewhere sees the changes that its body makes. `nothing` is for a call whose value is not used.
"""


class Form(NamedTuple):
    names: list[str]
    parameters: dict[str, str]
    help: str
    """Its first snippet is the template, unless the row is a tip."""
    section: str = ""
    strength: Literal["fix", "guess", "tip"] = "tip"
    gives: Gives = "value"
    meanings: tuple[tuple[str, str], ...] = ()
    """Each a language, and code in it."""
    receiver: str = "any"


Table = dict[str, list[Form]]


def tip(names: str, takes: str, text: str, section: str = "") -> Form:
    kinds = dict(parameter.split(": ") for parameter in takes.split(", ") if parameter)
    receiver = kinds.pop("r", "any")
    return Form(names.split(), kinds, text, section, receiver=receiver)


def guess(names: str, takes: str, template: str, note: str = "", section: str = "", gives: Gives = "value") -> Form:
    text = "; ".join(filter(None, (f"write `{template}`", note)))
    return tip(names, takes, text, section)._replace(strength="guess", gives=gives)


def fix(
    names: str,
    takes: str,
    template: str,
    note: str = "",
    section: str = "",
    gives: Gives = "value",
    *,
    py: str = "",
    js: str = "",
    rs: str = "",
) -> Form:
    meanings = tuple((language, code) for language, code in (("py", py), ("js", js), ("rs", rs)) if code)
    return guess(names, takes, template, note, section, gives)._replace(strength="fix", meanings=meanings)


def table(section: str, *forms: Form) -> Table:
    """`section` is for the rows that name none."""
    found: Table = {}
    for form in forms:
        for name in dict.fromkeys(map(plain, form.names)):
            found.setdefault(name, []).append(form._replace(section=form.section or section))
    return found
