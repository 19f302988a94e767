def queens(size, columns):
    row = len(columns)
    if row == size:
        return 1
    found = 0
    for column in range(size):
        for earlier in range(row):
            gap = columns[earlier] - column
            if gap == 0 or gap == row - earlier or gap == earlier - row:
                break
        else:
            columns.append(column)
            found += queens(size, columns)
            columns.pop()
    return found


def merge_sort(items):
    if len(items) < 2:
        return items
    left = merge_sort(items[: len(items) // 2])
    right = merge_sort(items[len(items) // 2 :])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def grown(tree, key):
    if tree is None:
        return (None, key, None)
    left, here, right = tree
    return (grown(left, key), here, right) if key < here else (left, here, grown(right, key))


def height(tree):
    return 0 if tree is None else 1 + max(height(tree[0]), height(tree[2]))


def main():
    keys = [n * 7919 % 100003 for n in range(80000)]
    tree = None
    for key in keys[:30000]:
        tree = grown(tree, key)
    print(queens(9, []), merge_sort(keys)[500], height(tree))


main()
