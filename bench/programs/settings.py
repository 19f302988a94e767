def value_of(text):
    if text.isdigit():
        return int(text)
    if text in ("yes", "true"):
        return True
    if text in ("no", "false"):
        return False
    return text


def parse(source):
    found = {}
    section = ""
    for number, raw in enumerate(source.split("\n"), 1):
        line = raw.strip()
        if not line or line.startswith("#"):
            continue
        if line.startswith("["):
            section = line[1 : line.rfind("]")]
            continue
        at = line.find("=")
        if at < 0:
            raise ValueError(number)
        key = line[:at].rstrip()
        if not key:
            raise ValueError(number)
        found[f"{section}.{key}"] = value_of(line[at + 1 :].lstrip())
    return found


def main():
    score = 0
    for n in range(40000):
        last = "" if n % 9 == 0 else " = 3"
        try:
            found = parse(f"# file {n}\n[server]\nport = {n}\nname = host{n}\n\n[flags]\n  debug = yes\nlevel{last}")
        except ValueError:
            score -= 1
            continue
        for value in found.values():
            if isinstance(value, bool):
                score += 1 if value else 0
            elif isinstance(value, int):
                score += value % 7
            else:
                score += len(value)
    print(score)


main()
