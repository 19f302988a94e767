log = []


def note(text):
    log.append(text + "\n")


def word_at(text, at):
    word = ""
    while at < len(text) and text[at] != " ":
        word = word + text[at]
        at += 1
    return word


def main():
    text = " ".join(f"word{n * n}" for n in range(300))
    body, lines, index = [], 0, []
    for turn in range(200):
        at = 0
        while at < len(text):
            word = word_at(text, at)
            body.append("<li>" + word + "</li>")
            lines += 1
            index.append(f"{turn}:{at},")
            note(word)
            at += len(word) + 1
    print(lines, len("".join(body)), len("".join(index)), len("".join(log)))


main()
