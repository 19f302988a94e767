from dataclasses import dataclass

CUSTOMERS = 36000


@dataclass
class Field:
    name: str
    filters: list


@dataclass
class When:
    name: str
    body: list


@dataclass
class Each:
    name: str
    body: list


@dataclass
class Context:
    fields: dict
    lists: dict


class TemplateError(Exception):
    pass


def parse(template):
    opened = []
    first, *pieces = template.split("<%")
    parts = [first]
    for piece in pieces:
        tag, closed, rest = piece.partition("%>")
        if not closed:
            raise TemplateError("a tag is not closed")
        tag = tag.strip()
        if tag.startswith(("if ", "each ")):
            opened.append((tag, parts))
            parts = []
        elif tag == "end":
            if not opened:
                raise TemplateError("an end has no start")
            start, before = opened.pop()
            kind, name = start.split(" ")
            parts = [*before, When(name, parts) if kind == "if" else Each(name, parts)]
        else:
            name, *filters = [word.strip() for word in tag.split("|")]
            parts.append(Field(name, filters))
        parts.append(rest)
    return parts


def apply_filter(name, text):
    if name == "escape":
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if name == "first":
        return text.split(" ")[0]
    if name == "money":
        try:
            cents = int(text)
        except ValueError:
            raise TemplateError(f"not an amount: {text}") from None
        return f"${cents // 100}.{cents % 100:02}"
    raise TemplateError(f"no filter {name}")


def render(parts, context, item):
    out = ""
    for part in parts:
        match part:
            case str():
                out += part
            case Field(name, filters):
                text = item[name] if name in item else context.fields.get(name)
                if text is None:
                    raise TemplateError(f"no field {name}")
                for each in filters:
                    text = apply_filter(each, text)
                out += text
            case When(name, body):
                if context.fields.get(name):
                    out += render(body, context, item)
            case Each(name, body):
                for row in context.lists.get(name, []):
                    out += render(body, context, row)
    return out


def customer(n):
    names = ["Ada King", "Lin & Sons", "Omar <Sales>", "Zoe Park", "Ravi Shah"]
    goods = ["tea", "nuts & bolts", "lamp", "cable <2m>"]
    items = [{"title": goods[(n + k) % 4], "price": str((n * 37 + k * 911) % 20000)} for k in range(n % 5 + 1)]
    fields = {"name": names[n % 5], "coupon": f"SAVE{n % 50}" if n % 3 == 0 else ""}
    if n % 997 != 0:
        fields["balance"] = "unknown" if n % 1499 == 0 else str(n * 13 % 100000)
    return Context(fields, {"items": items})


def run():
    template = parse(
        "Dear <% name | first | escape %>, you ordered: "
        "<% each items %>[<% title | escape %> at <% price | money %>] <% end %>"
        "<% if coupon %>Use <% coupon %> next time. <% end %>"
        "The balance of <% name | escape %> is <% balance | money %>."
    )
    size = 0
    for n in range(1, CUSTOMERS + 1):
        try:
            letter = render(template, customer(n), {})
        except TemplateError as problem:
            print(f"customer {n}: {problem}")
            continue
        size += len(letter.encode())
        if n % 211 == 0:
            print(letter)
    return size


print(f"{run()} bytes")
