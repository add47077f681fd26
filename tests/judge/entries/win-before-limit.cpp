#include <cstdio>
#include <queue>
#include <cstdlib>
using namespace std;
struct S { int ry, rx, by, bx, cnt; };
int n, m;
char b[10][11];
bool vis[10][10][10][10];
const int dy[] = {-1, 1, 0, 0}, dx[] = {0, 0, -1, 1};
void mv(int &y, int &x, int d) {
    while (b[y + dy[d]][x + dx[d]] != '#' && b[y][x] != 'O') { y += dy[d]; x += dx[d]; }
}
int main() {
    scanf("%d %d", &n, &m);
    S s; s.cnt = 0;
    for (int i = 0; i < n; i++) scanf("%s", b[i]);
    for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) {
        if (b[i][j] == 'R') { s.ry = i; s.rx = j; }
        if (b[i][j] == 'B') { s.by = i; s.bx = j; }
    }
    queue<S> q; q.push(s);
    int ret = 0;
    while (!q.empty()) {
        S c = q.front(); q.pop();
        if (b[c.ry][c.rx] == 'O') { ret = 1; break; }
        if (c.cnt > 10) break;
        for (int d = 0; d < 4; d++) {
            S t = c; t.cnt++;
            mv(t.ry, t.rx, d); mv(t.by, t.bx, d);
            if (b[t.by][t.bx] == 'O') continue;
            if (t.ry == t.by && t.rx == t.bx) {
                int rd = abs(t.ry - c.ry) + abs(t.rx - c.rx);
                int bd = abs(t.by - c.by) + abs(t.bx - c.bx);
                if (rd > bd) { t.ry -= dy[d]; t.rx -= dx[d]; }
                else { t.by -= dy[d]; t.bx -= dx[d]; }
            }
            if (vis[t.ry][t.rx][t.by][t.bx]) continue;
            vis[t.ry][t.rx][t.by][t.bx] = true;
            q.push(t);
        }
    }
    printf("%d\n", ret);
}
