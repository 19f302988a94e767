"""Operators, and the library's members."""

from fuzz.generator.composites import callback, clauses, iterable
from fuzz.generator.statements import index_into
from fuzz.generator.types import BOOL, FLOAT, INT, NULL, STRING, Type, array, function, option, result
from fuzz.generator.writer import Loop, Writer, constructed, gives, integer


@gives("", weight=2)
def _constructed(w: Writer, wanted: Type) -> str:
    return constructed(w, wanted, has_hint=False)


@gives("int", weight=12)
def _arithmetic(w: Writer, wanted: Type) -> str:
    operator = w.pick("+++--**//%%")
    if operator in "/%" and w.chance(0.7):
        divisors = (1, 2, 3, 7, 1000000007, *((-1, -2) if "negatives" in w.features else ()))
        return f"{w.operand(INT)} {operator} {w.pick(divisors)}"
    return f"{w.operand(INT)} {operator} {w.operand(INT)}"


@gives("int", weight=3)
def _int_function(w: Writer, wanted: Type) -> str:
    forms = ("-{}", "+{}", "{}.atLeast({})", "{}.atMost({})", "{} ** ({} % 4).atLeast(0)", "{} ** 2")
    form = w.pick((*forms, "{} ** {}") if "edges" in w.features else forms)
    return form.format(*(w.operand(INT) for _ in range(form.count("{}"))))


@gives("float", weight=6)
def _float(w: Writer, wanted: Type) -> str:
    if w.chance(0.2):
        return f"toFloat({w.exact(INT)})"
    forms = ("{} + {}", "{} - {}", "{} * {}", "{} / {}", "{} / 2.0", "{} ** {}", "-{}")
    form = w.pick((*forms, "Math.abs({})", "Math.min({}, {})", "Math.max({}, {})", "Math.floor({})"))
    return form.format(*(w.operand(FLOAT) for _ in range(form.count("{}"))))


@gives("string", weight=4)
def _interpolation(w: Writer, wanted: Type) -> str:
    text = '"' + "|".join(f"{{{w.exact(w.any_type())}}}" for _ in range(w.random.randint(1, 3))) + '"'
    return f'"{{p{text}}}"' if w.chance(0.1) else text


@gives("string", weight=3)
def _string(w: Writer, wanted: Type) -> str:
    match w.random.randrange(7):
        case 4:
            return f"fromCodePoint({w.operand(INT)} + {w.pick((0, 97, 55294, 57341, 1114110))}) ?? {w.operand(STRING)}"
        case 0:
            return f"{w.operand(STRING)}.slice({w.exact(INT)}, {w.exact(INT)})"
        case 1:
            return f"{w.operand(STRING)}.trim()"
        case 2:
            return f'{w.operand(STRING)}.replace({w.exact(STRING)}, "-")'
        case 3:
            return f"{w.operand(array(w.any_type()))}.join({w.exact(STRING)})"
    return f"{w.operand(STRING)} + {w.operand(STRING)}"


@gives("int", "strings", 3)
def _measure_text(w: Writer, wanted: Type) -> str:
    text = w.operand(STRING)
    match w.random.randrange(4):
        case 0:
            return f"{text}.codePointAt({w.exact(INT)}) ?? {w.operand(INT)}"
        case 1:
            return f"{text}.indexOf({w.exact(STRING)}) ?? {w.operand(INT)}"
        case 2:
            return f"toInt({text}) ?? {w.operand(INT)}"
    return text + w.pick((".byteLength()", ".scalars().length", '.split(",").length'))


@gives("int", "arrays", 2)
def _position(w: Writer, wanted: Type) -> str | None:
    element = w.any_type()
    search = f"{w.operand(array(element))}.indexOf({w.hinted(element)})"
    return f"{search} ?? {w.operand(INT)}" if element.is_comparable else None


@gives("bool", "strings", 2)
def _search_text(w: Writer, wanted: Type) -> str:
    return f"{w.operand(STRING)}.{w.pick(('contains', 'startsWith', 'endsWith'))}({w.exact(STRING)})"


@gives("bool", weight=12)
def _comparison(w: Writer, wanted: Type) -> str | None:
    compared = w.any_type()
    if not compared.is_comparable:
        return None
    operator = w.pick(("==", "!=", "<", "<=", ">", ">=") if compared.is_orderable else ("==", "!="))
    if compared.kind == "Option" and w.chance(0.3):
        return w.ascribed(BOOL, f"{w.operand(compared)} {operator} None")  # the language calls it Unknown
    other = w.pick(compared.parts) if compared.kind == "union" and w.chance(0.5) else compared
    return f"{w.operand(compared)} {operator} {w.operand(other)}"


@gives("bool", "conditions", 30)
def _bound(w: Writer, wanted: Type) -> str | None:
    """What the analysis of ranges learns from."""
    names = [variable.name for variable in w.variables if variable.type == INT]
    if not names:
        return None
    if w.chance(0.15):
        return f"{w.pick(names)} % {w.pick(('2', '3', w.pick(names)))} {w.pick(('==', '!='))} 0"
    sides = [w.pick(names), w.pick((w.pick(names), integer(w), w.operand(INT)))]
    return f" {w.pick(('<', '<=', '>', '>=', '==', '!='))} ".join(w.random.sample(sides, 2))


@gives("bool", weight=4)
def _logic(w: Writer, wanted: Type) -> str:
    return f"!{w.operand(BOOL)}" if w.chance(0.2) else f"{w.operand(BOOL)} {w.pick(('&&', '||'))} {w.operand(BOOL)}"


@gives("bool", weight=3)
def _membership(w: Writer, wanted: Type) -> str | None:
    collection = w.any_type("Array", "Set", "Map")
    if collection.kind == "Map":
        form = w.pick(("{1}.containsKey({0})", "{0} in {1}.keys", "{1}.isEmpty()"))
    elif collection.kind == "Set":
        form = w.pick(("{1}.contains({0})", "{0} in {1}", "{1}.isEmpty()"))
    else:
        element = w.any_type()
        return f"{w.operand(element)} in ({iterable(w, element)})" if element.is_comparable else None
    return form.format(w.operand(collection.parts[0]), w.operand(collection))


@gives("int", weight=2)
def _length(w: Writer, wanted: Type) -> str | None:
    collection = w.any_type("Array", "Set", "Map")
    if collection.kind not in ("Array", "Set", "Map"):
        return None
    return w.operand(collection) + (w.pick(("", ".keys", ".values")) if collection.kind == "Map" else "") + ".length"


@gives("", "arrays", 5)
def _element(w: Writer, wanted: Type) -> str | None:
    if array(wanted) not in w.types:
        return None
    items = w.operand(array(wanted))
    return f"{items}[{index_into(w, items)}]"


def _map_of(w: Writer, value: Type) -> Type | None:
    found = [candidate for candidate in w.types if candidate.kind == "Map" and candidate.parts[1] == value]
    return w.pick(found) if found else None


def _mutable(w: Writer, type_: Type) -> str | None:
    names = [path.name for path in w.paths(mutable_only=True) if path.type == type_]
    return w.pick(names) if names else None


@gives("", "maps", 2)
def _get_or(w: Writer, wanted: Type) -> str | None:
    entries = _map_of(w, wanted)
    return entries and f"{w.operand(entries)}.getOr({w.hinted(entries.parts[0])}, {w.hinted(wanted)})"


@gives("Option", weight=14)
def _look_up(w: Writer, wanted: Type) -> str | None:
    (payload,) = wanted.parts
    if (entries := _map_of(w, payload)) and w.chance(0.6):
        owned = _mutable(w, entries) if w.chance(0.3) else None
        key = w.hinted(entries.parts[0])
        return f"{owned}.remove({key})" if owned else f"{w.operand(entries)}.get({key})"
    if (items := _mutable(w, array(payload))) and w.chance(0.4):
        return f"{items}.pop()" if w.chance(0.7) else f"{items}.removeAt({w.exact(INT)})"
    return f"{w.operand(array(payload))}.get({w.exact(INT)})"


@gives("", "options", 4)
def _fallback(w: Writer, wanted: Type) -> str:
    nullable = Type("union", (wanted, NULL))
    return f"{w.operand(nullable if nullable in w.types else option(wanted))} ?? {w.operand(wanted)}"


@gives("Option union", "options", 6)
def _through_option(w: Writer, wanted: Type) -> str | None:
    payload = wanted.parts[0]
    if wanted.kind == "union" and wanted.parts[1:] != (NULL,):
        return None
    accesses = [(array(w.any_type()), "length"), (INT, "atMost({})")] if payload == INT else []
    if wanted.kind == "Option":
        accesses.append((array(payload), "get({})"))
    if payload.kind != "Option":
        accesses.append((Type("structural", (payload,), ("f",)), "f"))
    holder, access = w.pick(accesses)
    subject = option(holder) if wanted.kind == "Option" else Type("union", (holder, NULL))
    return f"{w.operand(subject)}?.{access.format(w.exact(INT))}"


@gives("Option Result", "callbacks", 5)
def _map_payload(w: Writer, wanted: Type) -> str:
    source = w.any_type()
    subject = w.operand(option(source) if wanted.kind == "Option" else result(source))
    if w.chance(0.3):
        return f"{subject}.flatMap({callback(w, function(source, wanted))})"
    return f"{subject}.map({callback(w, function(source, wanted.parts[0]))})"


@gives("Result", weight=3)
def _ok_or(w: Writer, wanted: Type) -> str:
    subject = w.operand(option(wanted.parts[0]))
    return f"{subject}.okOr({w.exact(STRING)})" if w.chance(0.7) else f"{subject}.okOrElse(() => {w.operand(STRING)})"


@gives("Array", weight=5)
def _rearranged(w: Writer, wanted: Type) -> str | None:
    (element,) = wanted.parts
    match w.random.randrange(6):
        case 0:
            return f"{w.operand(wanted)}.slice({w.exact(INT)}, {w.exact(INT)})"
        case 1 if element.is_orderable:
            return f"{w.operand(wanted)}.sorted()"
        case 2:
            return f"[...{w.operand(wanted)}, {w.exact(element)}, ...{w.operand(wanted)}.slice(0, 2)]"
        case 3 if entries := _map_of(w, element):
            return f"{w.operand(entries)}.values"
        case 4 if element == STRING:
            return w.operand(STRING) + w.pick(('.split(",")', ".scalars()"))
        case 5:
            return f"Array.of({w.exact(element)}, ...{w.operand(wanted)})"
    return None


@gives("Array", "callbacks", 9)
def _through_callback(w: Writer, wanted: Type) -> str:
    (element,), source = wanted.parts, w.any_type()
    match w.random.randrange(6):
        case 0:
            return f"{w.operand(wanted)}.filter({callback(w, function(element, BOOL))})"
        case 1:
            return f"({iterable(w, element)}) |> filter({callback(w, function(element, BOOL))})"
        case 2:
            return f"{w.operand(wanted)}.sortedBy({callback(w, function(element, w.pick((INT, STRING))))})"
        case 3:
            return f"map({iterable(w, source)}, {callback(w, function(source, element))})"
    return f"{w.operand(array(source))}.map({callback(w, function(source, element))})"


@gives("", "callbacks", 2)
def _reduce(w: Writer, wanted: Type) -> str:
    source = w.any_type()
    items = f"reduce({iterable(w, source)}, " if w.chance(0.5) else f"{w.operand(array(source))}.reduce("
    return f"{items}{w.ascribed(wanted, w.exact(wanted)) if wanted.parts else w.exact(wanted)}, " + (
        f"{callback(w, function(wanted, source, wanted))})"
    )


@gives("Array Set Map", "loops", 5)
def _comprehension(w: Writer, wanted: Type) -> str:
    with w.scope(Loop(takes_jumps=False)):
        head = clauses(w)
        body = ": ".join(w.operand(part) for part in wanted.parts)
    return f"[{head} => {body}]" if wanted.kind == "Array" else f"{wanted.kind.lower()} {{ {head} => {body} }}"


@gives("Set", weight=2)
def _set_algebra(w: Writer, wanted: Type) -> str:
    return f"{w.operand(wanted)}.{w.pick(('union', 'intersection', 'difference'))}({w.exact(wanted)})"


@gives("Map", "callbacks", 2)
def _map_callback(w: Writer, wanted: Type) -> str:
    key, value = wanted.parts
    if w.chance(0.5):
        return f"{w.operand(wanted)}.mapValues({callback(w, function(value, value))})"
    return f"{w.operand(wanted)}.filter({callback(w, function(key, value, BOOL))})"


@gives("", "records", 2)
def _field(w: Writer, wanted: Type) -> str | None:
    holder = w.any_type("structural", "record", "Box", "newtype")
    if holder.kind == "newtype":
        return f"{w.operand(holder)}.value()" if holder.parts[0] == wanted else None
    names = [name for name, part in holder.fields if part == wanted] if holder.names else []
    return f"{w.operand(holder)}{w.pick(('.', '.', ' |> .'))}{w.pick(names)}" if names else None


@gives("structural record", weight=4)
def _update(w: Writer, wanted: Type) -> str:
    base = w.operand(wanted)
    changed = w.random.sample(wanted.fields, w.random.randint(1, len(wanted.parts)))
    fields = ", ".join(f"{name}: {w.hinted(part)}" for name, part in changed)
    return f"{wanted} {{ ...{base}, {fields} }}" if wanted.declared else f"{base} {{ {fields} }}"


@gives("function", weight=3)
def _function_value(w: Writer, wanted: Type) -> str | None:
    if wanted == function(INT, INT) and w.chance(0.3):
        return f"{w.operand(INT)}.atLeast"
    if len(wanted.parts) != 2:
        return None
    between = w.any_type()
    return f"{w.operand(function(wanted.parts[0], between))} >> {w.operand(function(between, wanted.parts[1]))}"
