def execute(program):
    stack = []
    slots = [0, 1]
    at = 0
    while at < len(program):
        op = program[at]
        at += 1
        kind = op[0]
        if kind == "push":
            stack.append(op[1])
        elif kind == "load":
            stack.append(slots[op[1]])
        elif kind == "store":
            slots[op[1]] = stack.pop()
        elif kind == "add":
            stack.append(stack.pop() + stack.pop())
        elif kind == "multiply":
            stack.append(stack.pop() * stack.pop())
        elif kind == "modulo":
            divisor = stack.pop()
            stack.append(stack.pop() % divisor)
        elif stack.pop() < op[1]:
            at = op[2]
    return slots[1]


def hailstones(limit):
    longest = 0
    for start in range(1, limit + 1):
        n = start
        steps = 0
        while n != 1:
            n = n // 2 if n % 2 == 0 else 3 * n + 1
            steps += 1
        longest = max(longest, steps)
    return longest


seed = 42


def random():
    global seed
    seed = (seed * 1103515245 + 12345) % 2147483648
    return seed // 65536


def main():
    rolls = 0
    for _ in range(500000):
        rolls += random() % 6
    scramble = [("load", 1), ("push", 48271), ("multiply",), ("push", 65537), ("modulo",), ("store", 1)]
    count = [("load", 0), ("push", 1), ("add",), ("store", 0), ("load", 0), ("jump if below", 100000, 0)]
    print(execute(scramble + count), hailstones(20000), rolls)


main()
