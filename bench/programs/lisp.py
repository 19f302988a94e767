def lookup(scope, name):
    if scope is None:
        raise NameError(name)
    known, value, outer = scope
    return value if known == name else lookup(outer, name)


def number(expr, scope):
    value = evaluate(expr, scope)
    if not isinstance(value, int):
        raise TypeError("not a number")
    return value


def evaluate(expr, scope):
    kind = expr[0]
    if kind == "number":
        return expr[1]
    if kind == "name":
        return lookup(scope, expr[1])
    if kind == "add":
        return number(expr[1], scope) + number(expr[2], scope)
    if kind == "less":
        return 1 if number(expr[1], scope) < number(expr[2], scope) else 0
    if kind == "if":
        return evaluate(expr[2] if number(expr[1], scope) else expr[3], scope)
    if kind == "fun":
        return expr[1], expr[2], scope
    name, body, home = evaluate(expr[1], scope)
    return evaluate(body, (name, evaluate(expr[2], scope), home))


def again(offset):
    return ("call", ("call", ("name", "f"), ("name", "f")), ("add", ("name", "n"), ("number", offset)))


choice = ("if", ("less", ("name", "n"), ("number", 2)), ("name", "n"), ("add", again(-1), again(-2)))
fib = ("fun", "f", ("fun", "n", choice))
print(f"Ok({number(('call', ('call', fib, fib), ('number', 23)), None)})")
