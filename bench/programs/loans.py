from decimal import Decimal

CENT = Decimal("0.01")


def interest_paid(balance, rate, payment):
    zero = Decimal(0)
    paid = zero
    while balance > zero:
        interest = (balance * rate).quantize(CENT)
        paid = paid + interest
        balance = balance + interest - payment
    return paid


def main():
    total = Decimal(0)
    for n in range(1500):
        total += interest_paid(Decimal(f"{100000 + n * 13}.50"), Decimal("0.0041"), Decimal("850.25"))
    a, b = 0, 1
    for _ in range(20000):
        a, b = b, a + b
    print(round(total), str(a)[:20])


main()
