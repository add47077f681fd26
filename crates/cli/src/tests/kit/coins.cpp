// Two Coins, by breadth-first search over the cells of both coins.

#include <iostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

constexpr int LIMIT = 10;

// `cells` is the board row by row, within a ring of spaces for fallen coins.
int fewest_presses(const std::string &cells, int width) {
  std::vector<std::pair<int, int>> layer = {
      {cells.find('o'), cells.rfind('o')}};
  std::set<std::pair<int, int>> seen = {layer[0]};
  for (int presses = 1; presses <= LIMIT && !layer.empty(); presses++) {
    for (auto [first, second] : std::exchange(layer, {})) {
      for (int step : {-width, width, -1, 1}) {
        const int one = cells[first + step] == '#' ? first : first + step;
        const int other = cells[second + step] == '#' ? second : second + step;
        const int fallen = (cells[one] == ' ') + (cells[other] == ' ');
        if (fallen == 1) {
          return presses;
        }
        if (fallen == 0 && seen.emplace(one, other).second) {
          layer.emplace_back(one, other);
        }
      }
    }
  }
  return -1;
}

int main() {
  int height, width;
  std::cin >> height >> width;
  const std::string margin(width + 2, ' ');
  std::string cells = margin;
  for (std::string row; height-- > 0 && std::cin >> row;) {
    cells += ' ' + row + ' ';
  }
  std::cout << fewest_presses(cells + margin, width + 2) << '\n';
}
