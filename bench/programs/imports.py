PROJECTS = 62
MODULES = 600


def make_project(project):
    graph = {}
    for n in range(MODULES):
        needs = [f"mod{(n * n * k + project * 31 + k * 7) % 1009 % n}" for k in range(1, 4) if n > 0]
        if (n + project) % 23 == 0:
            needs.append(f"mod{min(n + 5, MODULES - 1)}")
        graph[f"mod{n}"] = needs
    return graph


def components(graph):
    order, low = {}, {}
    stack, on_stack = [], set()
    found = []

    def visit(name):
        low[name] = order[name] = len(order)
        stack.append(name)
        on_stack.add(name)
        for following in graph[name]:
            if following not in order:
                visit(following)
                low[name] = min(low[name], low[following])
            elif following in on_stack:
                low[name] = min(low[name], order[following])
        if low[name] == order[name]:
            group = []
            while stack:
                member = stack.pop()
                on_stack.remove(member)
                group.append(member)
                if member == name:
                    break
            found.append(group)

    for name in graph:
        if name not in order:
            visit(name)
    return found


def reverse(graph):
    users = {}
    for name, needs in graph.items():
        for need in needs:
            users.setdefault(need, []).append(name)
    return users


def affected(users, start):
    seen = {start}
    pending = [start]
    while pending:
        for user in users.get(pending.pop(), []):
            if user not in seen:
                seen.add(user)
                pending.append(user)
    return len(seen)


for project in range(1, PROJECTS + 1):
    graph = make_project(project)
    cycles = [group for group in components(graph) if len(group) > 1]
    users = reverse(graph)
    impact = [(name, affected(users, name)) for name in graph]
    total = sum(count for _, count in impact)
    worst = [f"{name} ({count})" for name, count in sorted(impact, key=lambda entry: -entry[1])[:3]]
    print(f"project {project}: {len(cycles)} cycles, mean rebuild {total // MODULES}, worst {', '.join(worst)}")
    for group in cycles:
        print(f"  cycle of {len(group)}: {' '.join(sorted(group)[:4])}")
