handlers = {}
depth = 0


def counter():
    count = 0

    def add(amount):
        nonlocal count
        count += amount

    return add, lambda: count


def subscribe(topic, handler):
    handlers[topic] = [*handlers.get(topic, []), handler]


def publish(topic, amount):
    global depth
    depth += 1
    try:
        for handler in handlers.get(topic, []):
            handler(amount)
    finally:
        depth -= 1


def main():
    add_sale, sales = counter()
    add_alarm, alarms = counter()
    subscribe("sale", add_sale)
    subscribe("sale", lambda amount: amount % 10 == 0 and publish("alarm", depth))
    subscribe("alarm", add_alarm)
    for n in range(500000):
        publish("sale", n % 100)
    print(sales(), alarms())


main()
