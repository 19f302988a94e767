import json
from collections import Counter, defaultdict
from dataclasses import dataclass

TICKETS = 70000
ALLOWED_HOURS = {"free": 72, "team": 24, "business": 8}


@dataclass
class Customer:
    name: str
    plan: str


@dataclass
class Ticket:
    id: int
    subject: str
    customer: Customer
    tags: list
    age_hours: int


class Rejection(Exception):
    pass


def incoming(n):
    subjects = [
        "Cannot log in",
        "Invoice is wrong",
        "App crashes on start",
        "",
        "Refund please",
        "Slow export",
        "Hello",
    ]
    plans = ["free", "team", "business", "free", "team", "trial", "free", "business", "free"]
    tags = ["web", "ios", "android", "urgent", "api"]
    line = (
        f'{{"id":{n},"subject":"{subjects[n % 7]}","customer":{{"name":"c{n % 313}","plan":"{plans[n % 9]}"}},'
        f'"tags":["{tags[n % 5]}","{tags[n // 5 % 5]}"],"ageHours":{n * 7919 % 101}}}'
    )
    return line[:30] if n % 250 == 0 else line


def accept(line):
    try:
        data = json.loads(line)
        ticket = Ticket(data["id"], data["subject"], Customer(**data["customer"]), data["tags"], data["ageHours"])
    except (ValueError, KeyError):
        raise Rejection("malformed") from None
    if not ticket.subject.strip():
        raise Rejection("no subject")
    if ticket.customer.plan not in ALLOWED_HOURS:
        raise Rejection(f"unknown plan {ticket.customer.plan}")
    hours = ALLOWED_HOURS[ticket.customer.plan]
    limit = hours // 2 if "urgent" in ticket.tags else hours
    return ticket, ticket.age_hours > limit


def team_for(ticket):
    if "Invoice" in ticket.subject or "Refund" in ticket.subject:
        return "billing"
    if "ios" in ticket.tags or "android" in ticket.tags:
        return "mobile"
    return "platform" if "api" in ticket.tags else "general"


def compact(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


queues = defaultdict(list)
overdue = Counter()
rejected = Counter()
for n in range(1, TICKETS + 1):
    try:
        ticket, late = accept(incoming(n))
    except Rejection as why:
        rejected[str(why)] += 1
        continue
    team = team_for(ticket)
    queues[team].append(ticket)
    if late:
        overdue[team] += 1
for team, queue in sorted(queues.items()):
    oldest = [ticket.id for ticket in sorted(queue, key=lambda ticket: -ticket.age_hours)[:5]]
    print(compact({"team": team, "open": len(queue), "overdue": overdue[team], "oldest": oldest}))
print(compact(rejected))
