import json


def collect(node, path, counts):
    if isinstance(node, dict):
        for key in sorted(node):
            collect(node[key], f"{path}.{key}", counts)
    elif isinstance(node, list):
        for child in node:
            collect(child, path + "[]", counts)
    elif isinstance(node, int):
        counts[path] = counts.get(path, 0) + node
    else:
        words = [word for word in node.split(" ") if word.startswith("t")]
        counts[path] = counts.get(path, 0) + len(words)


def main():
    items = [
        f'{{"id": {n}, "title": "the thing number {n}", "sizes": [1, {n % 9}, 3], "owner": {{"age": {n % 80}}}}}'
        for n in range(2000)
    ]
    counts = {}
    tree = json.loads(f"[{','.join(items)}]")
    for _ in range(25):
        collect(tree, "", counts)
    for key, value in counts.items():
        print(key, value)


main()
