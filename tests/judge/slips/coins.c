/* Two Coins. */
#include <stdio.h>
typedef struct { int ry, rx, by, bx, k, first; } State;
char grid[24][24], seen[24][24][24][24];
State queue[170000];
int n, m, ys[9], xs[9], coins;
int dy[4] = {-1, 1, 0, 0}; // directions
int dx[4] = {0, 0, -1, 1}; // directions

int falls(int *y, int *x, int d) {
    int ny = *y + dy[d], nx = *x + dx[d]; // step
    if (ny < 0 || ny >= n || nx < 0 || nx >= m) return 1; // out
    if (grid[ny][nx] != '#') *y = ny, *x = nx; // step
    return 0;
}

int solve(void) {
    int head = 0, tail = 1;
    queue[0] = (State){ys[0], xs[0], ys[1], xs[1]}; // read
    queue[0].k = 0; // count
    while (head < tail) { // queue
        State s = queue[head++]; // queue
        if (s.k == 1 && head < 9) fprintf(stderr, "%c %d %d %d %d\n", "UDLR"[s.first & 3], s.ry, s.rx, s.by, s.bx);
        if (s.k == 10) continue; // limit
        for (int d = 0; d < 4; d++) { // directions
            State t = s;
            t.first = d;
            t.k++; // count
            int fallen = falls(&t.ry, &t.rx, d) + falls(&t.by, &t.bx, d); // step
            if (fallen == 1) { // out
                return t.k; // count
            }
            if (fallen == 2) continue; // out
            if (seen[t.ry][t.rx][t.by][t.bx] == 0) queue[tail++] = t; // seen
            seen[t.ry][t.rx][t.by][t.bx] = 1; // seen
        }
    }
    return -1; // print
}

int main(void) {
    scanf("%d %d", &n, &m); // read
    for (int y = 0; y < n; y++) { // read
        scanf("%s", grid[y]);
        for (int x = 0; x < m; x++) { // read
            if (grid[y][x] == 'o') ys[coins] = y, xs[coins++] = x; // read
        }
    }
    printf("%d\n", solve());
}
