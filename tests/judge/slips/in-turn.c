/* Marble Escape 4, on cells that are numbered in one line: the marble in front rolls first. */
#include <stdio.h>
char cells[200], seen[20000];
int reds[5000], blues[5000], counts[5000], firsts[5000], n, m;

int roll(int at, int step, int other) {
    while (cells[at + step] != '#') { // step
        if (at + step == other) break; // meet
        at += step; // step
        if (cells[at] == 'O') return 0; // out
    }
    return at;
}

int solve(void) {
    int steps[4] = {-m, m, -1, 1}; // directions
    int tail = 1;
    for (int head = 0; head < tail; head++) { // queue
        if (counts[head] == 1 && head < 9) fprintf(stderr, "%c %d %d\n", "UDLR"[firsts[head] & 3], reds[head], blues[head]);
        for (int d = 0; d < 4; d++) { // directions
            int red = reds[head], blue = blues[head], step = steps[d];
            if ((red - blue) * step > 0) { // meet
                red = roll(red, step, 0); // step
                blue = roll(blue, step, red); // meet
            } else {
                blue = roll(blue, step, 0); // step
                red = roll(red, step, blue); // meet
            }
            if (blue == 0) continue; // out
            if (red == 0) { // out
                return counts[head] + 1; // count
            }
            int code = red * 100 + blue; // seen
            if (seen[code] == 1) continue; // seen
            seen[code] = 1; // seen
            firsts[tail] = d;
            reds[tail] = red, blues[tail] = blue; // queue
            counts[tail] = counts[head] + 1; // count
            tail++; // queue
        }
    }
    return -1; // print
}

int main(void) {
    scanf("%d %d", &n, &m); // read
    for (int y = 0; y < n; y++) scanf("%s", cells + y * m); // read
    for (int at = 0; at < n * m; at++) { // read
        if (cells[at] == 'R') reds[0] = at; // read
        if (cells[at] == 'B') blues[0] = at; // read
    }
    printf("%d\n", solve());
}
