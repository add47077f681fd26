from collections import deque

n, m = map(int, input().split())
cells = "".join(input() for _ in range(n))


def roll(at: int, step: int) -> int:
    while cells[at] != "O" and cells[at + step] != "#":
        at += step
    return at


def solve() -> int:
    queue = deque([(cells.index("R"), cells.index("B"), 0)])
    seen = set()
    while queue:
        red, blue, tilts = queue.popleft()
        for step in (-m, m, -1, 1):
            new_red, new_blue = roll(red, step), roll(blue, step)
            if cells[new_blue] == "O":
                continue
            if cells[new_red] == "O":
                return tilts + 1
            if new_red == new_blue:
                # The marble that was behind stops one cell short.
                if (red - blue) * step < 0:
                    new_red -= step
                else:
                    new_blue -= step
            if new_red not in seen:
                seen.add(new_red)
                queue.append((new_red, new_blue, tilts + 1))
    return -1


print(solve())
