// Exits 42 if standard input is a legal board, and 43 if it is not.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <string>

constexpr int PROBLEM = 13460;
constexpr bool COINS = PROBLEM == 16197;

void require(bool holds, const char *rule) {
  if (!holds) {
    std::cerr << rule << '\n';
    std::exit(43);
  }
}

int main() {
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  int height = 0, width = 0;
  std::sscanf(text.c_str(), "%3d %3d", &height, &width);
  const std::string size =
      std::to_string(height) + ' ' + std::to_string(width) + '\n';
  require(text.rfind(size, 0) == 0, "the first line must be N, a space and M");
  require(std::min(height, width) >= (COINS ? 1 : 3), "a side is too short");
  require(std::max(height, width) <= (COINS ? 20 : 10), "a side is too long");

  const std::string grid = text.substr(size.size());
  const char *shape = "N lines of M characters must follow";
  require(grid.size() == std::size_t(height * (width + 1)), shape);
  std::string things;
  for (int row = 0; row < height; row++) {
    require(grid[row * (width + 1) + width] == '\n', shape);
    for (int column = 0; column < width; column++) {
      const char cell = grid[row * (width + 1) + column];
      const bool inside =
          row > 0 && column > 0 && row < height - 1 && column < width - 1;
      require(COINS || inside || cell == '#', "the outer ring must be wall");
      if (cell != '#' && cell != '.') {
        things += cell;
      }
    }
  }
  std::sort(things.begin(), things.end());
  require(things == (COINS ? "oo" : "BOR"),
          COINS ? "besides . and #, there must be just two of o"
                : "besides . and #, there must be just one each of R, B and O");
  return 42;
}
