PEOPLE = 4000


def main():
    friends = {f"p{p}": {f"p{(p * 31 + k * k * 7) % PEOPLE}" for k in range(1, 21)} for p in range(PEOPLE)}

    def friends_of(name):
        return friends.get(name, set())

    common = suggested = 0
    for key, value in friends.items():
        near = set()
        for friend in value:
            common += len(value & friends_of(friend))
            near = near | friends_of(friend)
        suggested += len(near - value - {key})

    pairs = {}
    for group in list(friends.values())[:800]:
        for a in group:
            for b in group:
                if a < b:
                    pairs[a, b] = pairs.get((a, b), 0) + 1
    print(common, suggested, len(pairs))


main()
