// Accepts any shortest sequence of tilts for Marble Escape 3, by replaying it.
// Usage: check INPUT ANSWER FEEDBACK_FOLDER < OUTPUT. Exits 42 or 43.

#include <fstream>
#include <iostream>
#include <string>

// Why the tilts do not win with their last one, or nothing if they do.
std::string replay(std::string cells, int width, const std::string &tilts) {
  const int steps[] = {-width, width, -1, 1};
  const auto has = [&](char marble) {
    return cells.find(marble) != cells.npos;
  };
  for (char letter : tilts) {
    const std::size_t move = std::string("UDLR").find(letter);
    if (move == std::string::npos) {
      return "the tilts must be the letters U, D, L and R";
    }
    // No marble has further to roll than the board has cells.
    for (std::size_t turn = 0; turn < 2 * cells.size(); turn++) {
      const char marble = "RB"[turn % 2];
      if (has(marble)) {
        const int at = cells.find(marble);
        char &ahead = cells[at + steps[move]];
        cells[at] = ahead == '.' || ahead == 'O' ? '.' : marble;
        ahead = ahead == '.' ? marble : ahead;
      }
    }
    if (!has('B')) {
      return "blue drops";
    }
  }
  return has('R') ? "red has not dropped after the last tilt" : "";
}

std::string fault(std::istream &input, std::istream &answer) {
  int height, width;
  std::string cells, fewest, count, tilts, extra;
  input >> height >> width;
  for (std::string row; input >> row;) {
    cells += row;
  }
  answer >> fewest;
  std::cin >> count >> tilts >> extra;
  if (count != fewest) {
    return "the first line must be " + fewest;
  }
  if (!(fewest == "-1" ? tilts : extra).empty()) {
    return "the output goes on after the answer";
  }
  if (fewest == "-1") {
    return "";
  }
  if (std::to_string(tilts.size()) != fewest) {
    return "the second line must have " + fewest + " letters";
  }
  return replay(cells, width, tilts);
}

int main(int count, char **arguments) {
  if (count < 4) {
    return 1;
  }
  std::ifstream input(arguments[1]), answer(arguments[2]);
  const std::string found = fault(input, answer);
  std::ofstream(std::string(arguments[3]) + "/judgemessage.txt") << found;
  return found.empty() ? 42 : 43;
}
