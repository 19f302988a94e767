import re

MESSAGES = 80000


def luhn(text):
    digits = [int(c) for c in text if c != " "]
    total = 0
    for i, digit in enumerate(reversed(digits)):
        value = digit * 2 if i % 2 == 1 else digit
        total += value - 9 if value > 9 else value
    return len(digits) == 16 and total % 10 == 0


def valid_address(text):
    return all(int(part) <= 255 for part in text.split("."))


def message(n):
    match n % 5:
        case 0:
            return f"Hi, please write to user{n % 400}@example.org or to help@shop{n % 7}.example about order {n}."
        case 1:
            return f"My card is 4539 {1000 + n % 9000} 0343 {1000 + n * 7 % 9000} and it was declined twice today."
        case 2:
            return f"The login came from 10.{n % 300}.{n % 17}.4 at night, which was not me."
        case 3:
            return f"Call me on +44-20-{7000 + n % 500} after lunch, or mail user{n % 400}@example.org instead."
        case _:
            return f"Thanks, that fixed it. The parcel {n} arrived in good condition."


def run():
    detectors = [
        ("EMAIL", re.compile(r"[a-z0-9.]+@[a-z0-9]+\.[a-z]+"), lambda _text: True),
        ("CARD", re.compile(r"\d+ \d+ \d+ \d+"), luhn),
        ("IP", re.compile(r"\d+\.\d+\.\d+\.\d+"), valid_address),
        ("PHONE", re.compile(r"\+\d+-\d+-\d+"), lambda _text: True),
    ]
    aliases = {}
    counts = {}
    for n in range(1, MESSAGES + 1):
        text = message(n)
        for label, pattern, confirm in detectors:
            out = ""
            position = 0
            for found in pattern.finditer(text):
                detail = found.group()
                if not confirm(detail):
                    continue
                if detail not in aliases:
                    aliases[detail] = f"<{label}-{len(aliases) + 1}>"
                counts[label] = counts.get(label, 0) + 1
                out += text[position : found.start()] + aliases[detail]
                position = found.end()
            text = out + text[position:]
        if n % 173 == 0:
            print(f"{n}: {text}")
    for label, count in counts.items():
        print(f"{label}: {count}")
    print(f"{len(aliases)} distinct details")


run()
