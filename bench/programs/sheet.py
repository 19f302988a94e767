from dataclasses import dataclass

ROWS = 120
EDITS = 300


@dataclass
class Number:
    value: int


@dataclass
class Label:
    text: str


@dataclass
class Sum:
    first: tuple
    last: tuple


@dataclass
class Ratio:
    top: tuple
    bottom: tuple


@dataclass
class Scaled:
    source: tuple
    percent: int


class CellError(Exception):
    pass


cells = {}
cache = {}
active = set()


def value_of(address):
    if address not in cache:
        if address in active:
            raise CellError("#CYCLE")
        active.add(address)
        try:
            cache[address] = compute(cells.get(address, Number(0)))
        except CellError as problem:
            cache[address] = str(problem)
        active.remove(address)
    result = cache[address]
    if isinstance(result, str):
        raise CellError(result)
    return result


def compute(cell):
    match cell:
        case Number(n):
            return n
        case Label(text):
            raise CellError(f"#VALUE({text})")
        case Scaled(source, percent):
            return value_of(source) * percent // 100
        case Ratio(top, bottom):
            divisor = value_of(bottom)
            if divisor == 0:
                raise CellError("#DIV/0")
            return value_of(top) * 100 // divisor
        case Sum((left, top), (right, bottom)):
            total = 0
            for row in range(top, bottom + 1):
                for column in range(left, right + 1):
                    total += value_of((column, row))
            return total


def display(address):
    try:
        return str(value_of(address))
    except CellError as problem:
        return str(problem)


for row in range(ROWS):
    for column in range(4):
        cells[column, row] = Number((row * 37 + column * 11) % 50)
    cells[4, row] = Sum((0, row), (3, row))
    cells[5, row] = Scaled((4, row), 120)
    cells[6, row] = Sum((4, max(row - 9, 0)), (5, row))
    cells[7, row] = Ratio((6, row), (0, row))
for edit in range(1, EDITS + 1):
    row = edit * 53 % ROWS
    if edit % 40 == 0:
        cell = Label("n/a")
    elif edit % 40 == 25:
        cell = Scaled((5, row), 50)
    else:
        cell = Number(edit * 17 % 90)
    cells[edit % 4, row] = cell
    cache.clear()
    errors = 0
    for address in cells:
        try:
            value_of(address)
        except CellError:
            errors += 1
    print(f"edit {edit}: {errors} errors, row {row}: {' | '.join(display((column, row)) for column in range(8))}")
