def build(counts):
    forest = [(weight, letter) for letter, weight in counts.items()]
    while len(forest) > 1:
        forest.sort(key=lambda t: t[0])
        forest = [*forest[2:], (forest[0][0] + forest[1][0], (forest[0][1], forest[1][1]))]
    return forest[0][1]


def codes_of(tree, prefix):
    if isinstance(tree, str):
        return [(tree, prefix)]
    return codes_of(tree[0], prefix + "0") + codes_of(tree[1], prefix + "1")


def decode(top, bits):
    letters = []
    at = top
    for bit in bits:
        at = at[0] if bit == "0" else at[1]
        if isinstance(at, str):
            letters.append(at)
            at = top
    return "".join(letters)


def main():
    text = " ".join([f"line {n * n % 9973};" for n in range(60000)])
    counts = {}
    for letter in text:
        counts[letter] = counts.get(letter, 0) + 1
    tree = build(counts)
    codes = dict(codes_of(tree, ""))
    bits = "".join([codes.get(letter, "") for letter in text])
    print(len(bits), str(decode(tree, bits) == text).lower())


main()
