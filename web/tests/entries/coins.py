"""A right program for 16197."""

n, m = map(int, input().split())
rows = [input() for _ in range(n)]


def press(row, column, down, right):
    if not (0 <= row + down < n and 0 <= column + right < m):
        return None
    if rows[row + down][column + right] == "#":
        return row, column
    return row + down, column + right


def solve():
    start = tuple((r, c) for r in range(n) for c in range(m) if rows[r][c] == "o")
    layer, seen = [start], {start}
    for presses in range(1, 11):
        later = []
        for coins in layer:
            for step in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                after = tuple(press(*coin, *step) for coin in coins)
                if after.count(None) == 1:
                    return presses
                if None not in after and after not in seen:
                    seen.add(after)
                    later.append(after)
        layer = later
    return -1


print(solve())
