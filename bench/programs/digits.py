memo = {1: True, 89: False}


def gcd(a, b):
    return a if b == 0 else gcd(b, a % b)


def digits_of(n):
    return [int(d) for d in str(n)]


def is_palindrome(n):
    return str(n)[::-1] == str(n)


def is_happy(n):
    if n not in memo:
        memo[n] = is_happy(sum([d**2 for d in digits_of(n)]))
    return memo[n]


def is_narcissistic(n):
    digits = digits_of(n)
    return sum([d ** len(digits) for d in digits]) == n


numbers = range(1, 100001)
print(
    len([n for n in numbers if is_narcissistic(n)]),
    len([n for n in numbers if is_happy(n)]),
    len([n for n in numbers if is_palindrome(n) or gcd(n, 5040) == 1]),
)
