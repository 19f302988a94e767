REVISIONS = 40


def diff(old, new):
    furthest = {1: 0}
    trace = []
    for depth in range(len(old) + len(new) + 1):
        trace.append(dict(furthest))
        for k in range(-depth, depth + 1, 2):
            x = furthest.get(k + 1, 0) if goes_down(furthest, k, depth) else furthest.get(k - 1, 0) + 1
            y = x - k
            while x < len(old) and y < len(new) and old[x] == new[y]:
                x += 1
                y += 1
            furthest[k] = x
            if x >= len(old) and y >= len(new):
                return backtrack(old, new, trace)
    return []


def goes_down(furthest, k, depth):
    return k == -depth or (k != depth and furthest.get(k - 1, 0) < furthest.get(k + 1, 0))


def backtrack(old, new, trace):
    changes = []
    x, y = len(old), len(new)
    for depth in reversed(range(len(trace))):
        k = x - y
        before = k + 1 if goes_down(trace[depth], k, depth) else k - 1
        from_x = trace[depth].get(before, 0)
        from_y = from_x - before
        while x > from_x and y > from_y:
            x -= 1
            y -= 1
            changes.append(("keep", old[x]))
        if depth > 0:
            changes.append(("insert", new[from_y]) if x == from_x else ("delete", old[from_x]))
        x, y = from_x, from_y
    changes.reverse()
    return changes


def apply(old, changes):
    out = []
    at = 0
    for kind, line in changes:
        if kind == "insert":
            out.append(line)
        elif kind == "keep":
            if at >= len(old) or old[at] != line:
                raise ValueError(f"context differs at line {at + 1}")
            out.append(line)
            at += 1
        else:
            if at >= len(old) or old[at] != line:
                raise ValueError(f"cannot delete line {at + 1}")
            at += 1
    return out


def revise(lines, revision):
    out = []
    for i, line in enumerate(lines):
        roll = (i * 7919 + revision * 104729 + i * i) % 101
        if roll < 4:
            continue
        out.append(f"{line} // r{revision}" if roll < 8 else line)
        if roll > 96:
            out.append(f"log({revision}, {i})")
    return out


current = [f"let value{n % 97} = compute({n % 13})" for n in range(1500)]
for revision in range(1, REVISIONS + 1):
    following = revise(current, revision)
    changes = diff(current, following)
    added = sum(kind == "insert" for kind, _ in changes)
    removed = sum(kind == "delete" for kind, _ in changes)
    try:
        verdict = "applies" if apply(current, changes) == following else "differs"
    except ValueError as problem:
        verdict = str(problem)
    print(f"r{revision}: +{added} -{removed}, {len(following)} lines, {verdict}")
    current = following
