// Marble Escape, by breadth-first search over the cells of both marbles.

#include <iostream>
#include <map>
#include <queue>
#include <string>
#include <utility>

constexpr int PROBLEM = 13460;
constexpr int LIMIT = 10;

// The cells of red and of blue, counted row by row.
using Position = std::pair<int, int>;

// Where a marble ends. One that has dropped is in nobody's way.
int roll(const std::string &cells, int at, int step, int other) {
  while (cells[at] != 'O' && cells[at + step] != '#' &&
         (at + step != other || cells[other] == 'O')) {
    at += step;
  }
  return at;
}

// The marble that is further along rolls first.
Position tilt(const std::string &cells, Position from, int step) {
  auto [red, blue] = from;
  if ((red - blue) * step > 0) {
    red = roll(cells, red, step, blue);
    return {red, roll(cells, blue, step, red)};
  }
  blue = roll(cells, blue, step, red);
  return {roll(cells, red, step, blue), blue};
}

// Empty if there is no way to win.
std::string shortest(const std::string &cells, int width) {
  const int steps[] = {-width, width, -1, 1};
  const Position start(cells.find('R'), cells.find('B'));
  std::map<Position, std::string> ways = {{start, ""}};
  std::queue<Position> queue;
  for (queue.push(start); !queue.empty(); queue.pop()) {
    for (int move = 0; move < 4; move++) {
      const Position next = tilt(cells, queue.front(), steps[move]);
      const std::string way = ways[queue.front()] + "UDLR"[move];
      if (cells[next.second] == 'O') {
        continue;
      }
      if (cells[next.first] == 'O') {
        return way;
      }
      if (ways.emplace(next, way).second) {
        queue.push(next);
      }
    }
  }
  return "";
}

int main() {
  int height, width;
  std::cin >> height >> width;
  std::string cells;
  for (std::string row; height-- > 0 && std::cin >> row;) {
    cells += row;
  }
  const std::string way = shortest(cells, width);
  const bool wins = !way.empty() && int(way.size()) <= LIMIT;
  if (PROBLEM == 13459) {
    std::cout << wins << '\n';
  } else if (!wins) {
    std::cout << "-1\n";
  } else {
    std::cout << way.size() << '\n' << (PROBLEM == 15644 ? way + '\n' : "");
  }
}
