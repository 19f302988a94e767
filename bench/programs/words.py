def shifted(text, offset):
    out = ""
    for letter in text:
        code = ord(letter)
        if 97 <= code <= 122:
            out += chr((code - 97 + offset) % 26 + 97)
        else:
            out += letter
    return out


def main():
    stems = ["amber", "beryl", "coral", "jade", "onyx", "opal", "pearl", "ruby"]
    lines = [" ".join([f"{stems[(n * k + n // 7) % 8]}{(n + k) % 50}" for k in range(6)]) for n in range(30000)]
    counts = {}
    starts = 0
    for line in lines:
        for word in shifted(line, 3).split(" "):
            counts[word] = counts.get(word, 0) + 1
            if word.startswith("r") or "hu" in word:
                starts += len(word[1:4])
    top = sorted(counts.items(), key=lambda entry: -entry[1])[:3]
    print(starts, ",".join(f"{key}={value}" for key, value in top))


main()
