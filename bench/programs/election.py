VOTERS = 30000
candidates = ["Abara", "Brandt", "Castillo", "Dubois", "Eriksen", "Fujita", "Gupta", "Haddad", "Ivanov"]

seed = 99


def random(limit):
    global seed
    seed = seed * 16807 % 2147483647
    return seed % limit


def cast_ballot():
    leaning = random(90)
    scored = [(name, (i * 10 - leaning) ** 2 + random(900)) for i, name in enumerate(candidates)]
    return [name for name, _ in sorted(scored, key=lambda entry: entry[1])][: 3 + random(6)]


def first_choice(ballot, running):
    for name in ballot:
        if name in running:
            return name
    return None


def instant_runoff(ballots):
    running = set(candidates)
    while True:
        tally = {}
        exhausted = 0
        for ballot in ballots:
            name = first_choice(ballot, running)
            if name is None:
                exhausted += 1
            else:
                tally[name] = tally.get(name, 0) + 1
        ranked = sorted(tally.items(), key=lambda entry: -entry[1])
        print(f"  {', '.join(f'{name} {votes}' for name, votes in ranked)}; exhausted {exhausted}")
        if ranked[0][1] * 2 > len(ballots) - exhausted:
            return ranked[0][0]
        running.remove(ranked[-1][0])


def borda(ballots):
    points = {}
    for ballot in ballots:
        for place, name in enumerate(ballot):
            points[name] = points.get(name, 0) + len(candidates) - place
    return points


def prefers(ballot, a, b):
    return (ballot.index(a) if a in ballot else 99) < (ballot.index(b) if b in ballot else 99)


ballots = [cast_ballot() for _ in range(VOTERS)]
print("Instant runoff")
print(f"winner: {instant_runoff(ballots)}")
print("Borda")
for name, points in sorted(borda(ballots).items(), key=lambda entry: -entry[1]):
    print(f"  {name}: {points}")
print("Head to head")
for a in candidates:
    row = [sum(prefers(ballot, a, b) for ballot in ballots) for b in candidates if b != a]
    print(f"  {a}: {' '.join(map(str, row))}")
