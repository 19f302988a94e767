from hashlib import sha256


def adler(data):
    a, b = 1, 0
    for i in range(len(data)):
        a = (a + data[i]) % 65521
        b = (b + a) % 65521
    return b * 65536 + a


def histogram(data):
    counts = bytearray(256)
    for byte in data:
        counts[byte] = (counts[byte] + 1) % 256
    return counts[101]


def main():
    total = zeros = 0
    for n in range(30000):
        data = f"message number {n} of the series, sealed".encode()
        total = (total + adler(data) + histogram(data)) % 1000003
        if sha256(data).hexdigest().startswith("00"):
            zeros += 1
    print(total, zeros)


main()
