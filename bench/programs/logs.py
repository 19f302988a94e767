import re
from datetime import date, timedelta


def summary(lines):
    shape = re.compile(r"^(\d+-\d+-\d+) \[(\w+)\] (.*)$")
    number = re.compile(r"\d+")
    errors = {}
    messages = set()
    for line in lines:
        if found := shape.search(line):
            day = date.fromisoformat(found[1])
            if found[2] == "ERROR":
                after = (day + timedelta(1)).isoformat()
                errors[after] = errors.get(after, 0) + 1
            messages.add(number.sub("N", found[3]))
    return f"{len(errors)} {sorted(errors)[0]} {len(messages)}"


levels = ["INFO", "WARN", "ERROR", "INFO", "DEBUG"]
lines = [
    f"2024-1{n % 3}-{10 + n % 19} [{levels[n % 5]}] user {n} took {n % 977} ms on {levels[n % 4]}" for n in range(60000)
]
print(summary(lines))
