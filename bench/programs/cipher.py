def shifted(text, key):
    out = ""
    key_length = len(key)
    for i in range(len(text)):
        code = ord(text[i])
        if 97 <= code <= 122:
            shift = ord(key[i % key_length]) - 97
            out += chr(97 + (code - 97 + shift) % 26)
        else:
            out += text[i]
    return out


def upper(text):
    return "".join([chr(ord(c) - 32) if "a" <= c <= "z" else c for c in text])


def padded(text, width):
    while len(text) < width:
        text = " " + text
    return text


def main():
    size = 0
    last = ""
    for n in range(15000):
        secret = shifted(f"the café opens at {n} and closes late", "lemon")
        last = "|".join([padded(upper(word), 8) for word in secret.split(" ")])
        if "Q" in last and not last.endswith("X"):
            size += len(last.encode())
    print(size, last)


main()
