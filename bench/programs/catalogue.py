import math
from collections import Counter, defaultdict

DOCUMENTS = 5000
QUERIES = 400

stop_words = {"the", "of", "and", "a", "in"}
roots = ["garden", "river", "paint", "cook", "travel", "build", "farm", "sail", "hunt", "print", "mark", "light"]
prefixes = ["", "re", "over", "under", "out", "pre", "mis", "sea", "sun", "night", "wood", "stone"]
endings = ["", "s", "ing", "ed", "er"]

seed = 5


def random(limit):
    global seed
    seed = seed * 48271 % 2147483647
    return seed % limit


def sentence(words):
    fillers = ["the", "of", "and", "a", "in"]
    chosen = []
    for _ in range(words):
        if random(4) == 0:
            chosen.append(fillers[random(5)])
        else:
            chosen.append(prefixes[random(1 + random(12))] + roots[random(12)] + endings[random(5)])
    return " ".join(chosen) + "."


def stem(word):
    for ending in ("ing", "ed", "s"):
        if word.endswith(ending):
            return word[: -len(ending)]
    return word


def terms(text):
    return [stem(word) for word in text.replace(".", "").split(" ") if word and word not in stop_words]


documents = [terms(sentence(15 + random(30))) for _ in range(DOCUMENTS)]
index = defaultdict(list)
for number, words in enumerate(documents):
    for term, count in Counter(words).items():
        index[term].append((number, count))
mean_length = sum(map(len, documents)) / DOCUMENTS


def search(query):
    scores = {}
    for term in terms(query):
        postings = index.get(term, [])
        rarity = DOCUMENTS / (len(postings) + 50)
        for document, count in postings:
            norm = 0.25 + 0.75 * len(documents[document]) / mean_length
            gain = rarity * count * 2.2 / (count + 1.2 * norm)
            scores[document] = scores.get(document, 0.0) + gain
    return sorted(scores.items(), key=lambda hit: -hit[1])[:3]


print(f"{len(index)} terms")
for _ in range(QUERIES):
    query = sentence(3)
    hits = ", ".join(f"#{document} ({math.floor(score * 100.0) / 100.0})" for document, score in search(query))
    print(f"{query} {hits}")
