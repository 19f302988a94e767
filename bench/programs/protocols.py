class Book:
    def __init__(self, pages):
        self.pages = pages

    def cost(self, quantity):
        return self.pages * quantity // 10


class Apple:
    def cost(self, quantity):
        return quantity


class Melon:
    def __init__(self, weight):
        self.weight = weight

    def cost(self, quantity):
        return self.weight * quantity


def bill(items, quantity):
    total = 0
    for item in items:
        total += item.cost(quantity)
    return total


def compare(a, b):
    return (a > b) - (a < b)


def newest(items):
    best = items[0]
    for item in items:
        if compare(item, best) > 0:
            best = item
    return best


def main():
    books = [Book(n) for n in range(1000)]
    fruit = [Apple() if n % 3 == 0 else Melon(n) for n in range(1000)]
    versions = [(n * 31 % 17, n) for n in range(500)]
    total = 0
    for quantity in range(1, 601):
        total += bill(books, quantity) + bill(fruit, quantity) + newest(versions)[1]
    print(total)


main()
