class Node:
    __slots__ = ("children", "ends")

    def __init__(self):
        self.children = {}
        self.ends = []


def store(node, word, number):
    for letter in word:
        if letter not in node.children:
            node.children[letter] = Node()
        node = node.children[letter]
    node.ends.append(number)


def below(node, prefix):
    for letter in prefix:
        node = node and node.children.get(letter)
    return node


def count(node):
    return len(node.ends) + sum([count(child) for child in node.children.values()])


def main():
    top = Node()
    for number in range(80000):
        store(top, str(number * 7919 % 1000003), number)
    total = 0
    for prefix in range(100, 60000):
        node = below(top, str(prefix))
        total += count(node) if node else 0
    print(total)


main()
