"""The arms of a `match`. A habit shows in every arm, so one report mends them all."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.site import Advice, Site
from topaz.compiler.syntax.tokens import ASSIGNMENTS
from topaz.diagnostics import Edit

_ARROWS = ("=>", "->")


def _arms(site: Site, opener: int) -> list[tuple[int, int | None, int]]:
    """Each arm's first token, its arrow, and the token that ends it."""
    found = []
    first = opener + 1
    arrow: int | None = None
    for place in site.onward(opener + 1):
        text = site.text(place)
        if text == "else" and site.text(place + 1) in _ARROWS and place > first and site.kind(place - 1) != "case":
            found.append((first, arrow, place))
            first, arrow = place, None
        elif site.kind(place) == "SEP" or (text == "," and arrow is not None):
            found.append((first, arrow, place))
            first, arrow = place + 1, None
        elif text in _ARROWS and arrow is None:
            arrow = place
    return [arm for arm in [*found, (first, arrow, site.last[opener])] if arm[0] < arm[2]]


def _end(site: Site, opener: int) -> int:
    return site[site.last[opener]].hi


def arm_shape(site: Site) -> Advice | None:
    """A missing `case`, `default`, a thin arrow, and commas between arms or alternatives."""
    opener = site.opener
    if not site.within("arms"):
        return None
    if site.at == opener + 1 and site.token.kind == "}":
        return Advice(
            "a `match` needs at least one arm",
            "write `case _ => ...`",
            sections.CONTROL,
            span=site.span(opener, site.at),
        )
    edits = []
    problem = None
    for first, arrow, end in _arms(site, opener):
        if arrow is None:
            continue
        arm_problem = {}
        if site.text(first) in ("default", "else", "otherwise") and arrow == first + 1:
            is_separated = site.kind(first - 1) in ("SEP", ",", "{") or site.starts_line(first)
            start = site[first].lo if is_separated else site[first - 1].hi
            edits.append(Edit(start, site[first].hi, "case _" if is_separated else "; case _"))
            arm_problem[first] = (f"there is no `{site.text(first)}` arm", "the catch-all is `case _ => ...`")
        elif site.kind(first) != "case":
            edits.append(site.before(first, "case "))
            arm_problem[first] = (
                "an arm starts with `case`",
                f"write `case {site.shown(first, arrow - 1, '_')} => ...`",
            )
        for place in site.onward(first):
            if place >= arrow:
                break
            if site.text(place) == ",":
                edits.append(site.replace(place, place, " |"))
                arm_problem[place] = ("alternatives are joined by `|`", "write `case 1 | 2 => ...`")
        if site.text(arrow) == "->":
            edits.append(site.replace(arrow, arrow, "=>"))
            arm_problem[arrow] = ("an arm has a fat arrow", "write `case pattern => value`")
        if site.text(end) == ",":
            edits.append(site.replace(end, end, "" if site.ends_statement(end + 1) else ";"))
            arm_problem[end] = (
                "arms are not separated by commas",
                "remove the commas, and put each arm on its own line",
            )
        problem = problem or arm_problem.get(site.at)
    if problem:
        return Advice(*problem, sections.CONTROL, "rewrite the arms", tuple(edits), covers=_end(site, opener))
    if site.at != site.start:
        return None
    if site.text(site.at) == "default":
        edit = site.replace(site.at, site.at, "case _")
        return Advice(
            "there is no `default` arm", "the catch-all is `case _ => ...`", sections.CONTROL, "write `case _`", (edit,)
        )
    advice = "write `case pattern => value`; an arm of several statements needs braces: `case 1 => { ...; ... }`"
    return Advice("an arm starts with `case`", advice, sections.CONTROL, covers=_end(site, opener))


def qualified_pattern(site: Site) -> Advice | None:
    """`case Color.Red` and `case Color::Red`."""
    at = site.at - (site.kind(site.at - 1) == ":")
    if not site[at].in_pattern or not _qualifier_end(site, at - 1):
        return None
    block = site.parent[site.start]
    first, last = (block, site.last[block]) if site.role_of(block) == "arms" else (site.start, site.end)
    edits = []
    for place in range(max(first, at - 1), min(last, at + 2000)):
        name = site[place + 1].in_pattern and _qualifier_end(site, place)
        if name:
            edits.append(Edit(site[place].lo, site[name].lo, ""))
    variant = site.text(_qualifier_end(site, at - 1) or at)
    advice = f"write the variant alone, `case {variant}`: the matched value's type says which enum it belongs to"
    return Advice(
        "a variant in a pattern is never qualified",
        advice,
        sections.CONTROL,
        "remove the enum's name",
        tuple(edits),
        covers=edits[-1].hi,
    )


def _qualifier_end(site: Site, index: int) -> int | None:
    """The name after `Name.` or `Name::`."""
    width = 2 if site.kind(index + 1) == "." else 3 if site.kind(index + 1) == site.kind(index + 2) == ":" else 0
    return index + width if width and site.kind(index) == site.kind(index + width) == "NAME" else None


def not_a_pattern(site: Site) -> Advice | None:
    """What could only have been the start of a range pattern: `-1`, `(x)`, `a + 1`."""
    if not site[site.at - 1].in_pattern or "+" not in site.expected or not site.expected.isdisjoint(("|", "INT")):
        return None
    first = site.at
    for place in site.backward(site.at):
        if site.text(place) in ("case", "let", "for", "|", ",", ":"):
            break
        first = place
    last, span = site.at - 1, site.span(first, site.at - 1)
    text = site.shown(first, last)
    message = "expected a pattern, found an expression"
    if site.kind(first) == "-" and site.kind(last) == "INT" and last == first + 1:
        advice = (
            f"a negative number is no literal pattern: write the range `{text}..{text}`, or `case n if n == {text}`"
        )
        return Advice(
            message,
            advice,
            sections.CONTROL,
            "use a range",
            (site.after(last, f"..{site.written(first, last)}"),),
            span,
        )
    if site.kind(first) == "(" and site.last[first] == last:
        edits = (site.replace(first, first, "" if not site.touches(first) else " "), site.replace(last, last, ""))
        return Advice(
            message, "a pattern takes no parentheses", sections.CONTROL, "remove the parentheses", edits, span
        )
    return Advice(message, f"compare in a guard: `case n if n == {text} => ...`", sections.CONTROL, span=span)


def statement_after_arrow(site: Site) -> Advice | None:
    """An assignment, `break`, `let` and so on as the body of an arm or a lambda."""
    kind = site.token.kind
    if kind in ASSIGNMENTS:
        first = site.operand_start(site.at - 1)
        if site.text(site.at + 1) == "=":
            return None
    elif kind in ("break", "continue", "return", "while", "let", "defer"):
        first = site.at
    else:
        return None
    if first is None or site.text(first - 1) != "=>":
        return None
    end = site.expression_end(first)
    what = "an assignment" if kind in ASSIGNMENTS else f"`{kind}`"
    edits = () if kind == "let" else (site.before(first, "{ "), site.after(end, " }"))
    advice = f"put it in braces: `=> {{ {site.shown(first, end)} }}`"
    return Advice(f"{what} is a statement, and `=>` takes an expression", advice, sections.CONTROL, "add braces", edits)
