"""The notation of the tables.

    fix("contains includes", "x: T", "write `$x in $r`")

A row gives foreign names (matched without regard to case or underscores), the arguments that it is for, and the help.
In the help `$r` is the receiver and `$x` an argument. The first such snippet of a `fix` row replaces the call, so it
must mean the same; a `tip` row only shows the way. Of several rows for one name, the first whose arguments fit is used.

An argument's kind is a type's name; `T` or `V`, the receiver's first or last type argument; `fn1`, a function of one
parameter; `=0`, exactly that text; `natural`, an int that is not written with a sign; or `any`.
"""

from typing import NamedTuple

from topaz.compiler.advice.survey import plain


class Form(NamedTuple):
    names: list[str]
    parameters: dict[str, str]
    help: str
    section: str
    is_certain: bool
    as_statement: bool = False
    """The row is only for a call whose value is not used."""


Table = dict[str, list[Form]]


def tip(names: str, takes: str, text: str, section: str = "") -> Form:
    pairs = [parameter.split(": ") for parameter in takes.split(", ") if parameter]
    return Form(names.split(), {pair[0]: pair[1] for pair in pairs}, text, section, is_certain=False)


def fix(names: str, takes: str, text: str, section: str = "") -> Form:
    return tip(names, takes, text, section)._replace(is_certain=True)


def statement(names: str, takes: str, text: str, section: str = "") -> Form:
    return fix(names, takes, text, section)._replace(as_statement=True)


def table(section: str, *forms: Form) -> Table:
    """`section` is for the rows that name none."""
    found: Table = {}
    for form in forms:
        for name in dict.fromkeys(map(plain, form.names)):
            found.setdefault(name, []).append(form._replace(section=form.section or section))
    return found
