from dataclasses import dataclass

HIGH, PAIR, TWO_PAIRS, THREE, FLUSH, FULL_HOUSE, FOUR = range(7)


@dataclass(slots=True)
class Card:
    value: int
    suit: str


def rank(hand):
    counts = {}
    for card in hand:
        counts[card.value] = counts.get(card.value, 0) + 1
    groups = sorted(counts.items(), key=lambda e: -(e[1] * 100 + e[0]))
    flush = len([card for card in hand if card.suit == hand[0].suit]) == 5
    match [e[1] for e in groups]:
        case [4, *_]:
            return (FOUR, groups[0][0])
        case [3, 2]:
            return (FULL_HOUSE, groups[0][0])
        case _ if flush:
            return (FLUSH,)
        case [3, *_]:
            return (THREE, groups[0][0])
        case [2, 2, *_]:
            return (TWO_PAIRS, groups[0][0], groups[1][0])
        case [2, *_]:
            return (PAIR, groups[0][0])
    return (HIGH, groups[0][0])


def main():
    deck = [Card(value, suit) for suit in "CDHS" for value in range(2, 15)]
    seed = 1
    ranks = []
    wins = 0
    for _ in range(20000):
        for i in range(10):
            seed = seed * 48271 % 2147483647
            j = i + seed % (52 - i)
            deck[i], deck[j] = deck[j], deck[i]
        mine = rank(deck[:5])
        if mine > rank(deck[5:10]):
            wins += 1
        ranks.append(mine)
    print(wins, len(set(ranks)), sorted(ranks).index((FLUSH,)))


main()
