/* Marble Escape 2: each marble rolls as if it were alone, and the later one steps back. */
#include <stdio.h>
typedef struct { int ry, rx, by, bx, k, first; } State;
char grid[12][12], seen[12][12][12][12];
State queue[5000], start;
int n, m, head, tail, best = -1;
int dy[4] = {-1, 1, 0, 0}; // directions
int dx[4] = {0, 0, -1, 1}; // directions

int roll(int *y, int *x, int d) {
    int cells = 0;
    while (grid[*y][*x] != 'O' && grid[*y + dy[d]][*x + dx[d]] != '#') { // step
        *y += dy[d]; // step
        *x += dx[d]; // step
        cells++; // meet
    }
    return cells;
}

int main(void) {
    scanf("%d %d", &n, &m); // read
    for (int y = 0; y < n; y++) { // read
        scanf("%s", grid[y]);
        for (int x = 0; x < m; x++) { // read
            if (grid[y][x] == 'R') start.ry = y, start.rx = x; // read
            if (grid[y][x] == 'B') start.by = y, start.bx = x; // read
        }
    }
    queue[tail++] = start;
    seen[start.ry][start.rx][start.by][start.bx] = 1; // seen
    while (head < tail && best < 0) { // queue
        State s = queue[head++]; // queue
        if (s.k == 1 && head < 9) fprintf(stderr, "%c %d %d %d %d\n", "UDLR"[s.first & 3], s.ry, s.rx, s.by, s.bx);
        if (s.k >= 10) break; // limit
        for (int d = 0; d < 4; d++) { // directions
            State t = s;
            t.first = d;
            t.k = s.k + 1; // count
            int red = roll(&t.ry, &t.rx, d); // step
            int blue = roll(&t.by, &t.bx, d); // step
            if (grid[t.by][t.bx] == 'O') continue; // out
            if (grid[t.ry][t.rx] == 'O') best = t.k; // out
            if (t.ry == t.by && t.rx == t.bx) { // meet
                if (red > blue) t.ry -= dy[d], t.rx -= dx[d]; // meet
                else t.by -= dy[d], t.bx -= dx[d]; // meet
            }
            if (seen[t.ry][t.rx][t.by][t.bx]) continue; // seen
            seen[t.ry][t.rx][t.by][t.bx] = 1; // seen
            queue[tail++] = t;
        }
    }
    printf("%d\n", best);
}
