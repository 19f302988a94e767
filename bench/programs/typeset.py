PARAGRAPHS = 2000

SAMPLE = (
    "a an the of harbour lantern quietly évidence ships and merchants waited under northern skies "
    "while distant bells rang through extraordinary fog on café terraces"
)
vocabulary = SAMPLE.split(" ")


def paragraph(n):
    return [vocabulary[(i * i * 7 + i * n + n * 13) % 211 % len(vocabulary)] for i in range(120 + n % 60)]


def break_lines(words, measure):
    count = len(words)
    cost = [0] * (count + 1)
    following = [count] * (count + 1)
    for start in reversed(range(count)):
        used = -1
        best = 1000000000
        for end in range(start, count):
            used += len(words[end]) + 1
            if used > measure:
                break
            slack = 0 if end == count - 1 else measure - used
            total = slack * slack * slack + cost[end + 1]
            if total < best:
                best = total
                following[start] = end + 1
        cost[start] = best
    lines = []
    at = 0
    while at < count:
        lines.append(words[at : following[at]])
        at = following[at]
    return lines, cost[0]


def justify(words, measure):
    gaps = len(words) - 1
    if gaps == 0:
        return words[0]
    free = measure - sum(len(word) for word in words)
    line = ""
    for i in range(gaps):
        line += words[i] + " " * (free // gaps + (1 if i < free % gaps else 0))
    return line + words[gaps]


total_badness = 0
page = []
for n in range(1, PARAGRAPHS + 1):
    measure = 50 + n % 4 * 10
    lines, badness = break_lines(paragraph(n), measure)
    total_badness += badness
    for i, words in enumerate(lines):
        page.append(" ".join(words) if i == len(lines) - 1 else justify(words, measure))
    page.append("")
for line in page[:200]:
    print(line)
print(f"{len(page)} lines, badness {total_badness}")
