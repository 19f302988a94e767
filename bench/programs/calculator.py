def tokenize(text):
    tokens, digits = [], ""
    for letter in text + " ":
        if letter in "0123456789":
            digits += letter
            continue
        if digits:
            tokens.append(("number", int(digits)))
            digits = ""
        if letter == "(":
            tokens.append(("open", None))
        elif letter == ")":
            tokens.append(("close", None))
        elif letter in "+-*":
            tokens.append(("operator", letter))
    return tokens


def atom(tokens, at):
    kind, value = tokens[at]
    if kind == "number":
        return value, at + 1
    if kind == "open":
        value, at = total_of(tokens, at + 1)
        return value, at + 1
    raise ValueError(f"expected a number at {at}")


def product(tokens, at):
    left, at = atom(tokens, at)
    while at < len(tokens) and tokens[at] == ("operator", "*"):
        right, at = atom(tokens, at + 1)
        left *= right
    return left, at


def total_of(tokens, at):
    left, at = product(tokens, at)
    while at < len(tokens) and tokens[at][0] == "operator":
        sign = tokens[at][1]
        right, at = product(tokens, at + 1)
        left = left + right if sign == "+" else left - right
    return left, at


print(sum(total_of(tokenize(f"({n} + 3) * (12 - {n % 7} * (4 + 1)) - 250"), 0)[0] for n in range(25000)))
