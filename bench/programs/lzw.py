def compress(text):
    table = {chr(code): code for code in range(128)}
    codes = []
    word = ""
    for c in text:
        longer = word + c
        if longer in table:
            word = longer
        else:
            codes.append(table[word])
            table[longer] = len(table)
            word = c
    if word:
        codes.append(table[word])
    return codes


def expand(codes):
    table = [chr(code) for code in range(128)]
    previous = table[codes[0]]
    out = previous
    for code in codes[1:]:
        entry = table[code] if code < len(table) else previous + previous[:1]
        out += entry
        table.append(previous + entry[:1])
        previous = entry
    return out


def main():
    words = ["the", "rain", "in", "spain", "stays", "mainly", "on", "plain", "and", "again"]
    text = " ".join([words[(n * n + n // 7) % 1009 % 10] for n in range(400000)])
    codes = compress(text)
    print(len(codes), str(expand(codes) == text).lower())


main()
