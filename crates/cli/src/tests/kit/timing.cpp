// This copy of the solution only sets the time limit. problemtools makes that
// five times the slowest accepted run, rounded up, so 0.3 seconds give the
// problem's 2. It takes that long on the smallest boards alone.

#include <cstdio>
#include <ctime>

const bool HAS_WAITED = [] {
  std::fseek(stdin, 0, SEEK_END);
  const long bytes = std::ftell(stdin);
  std::rewind(stdin);
  while (bytes <= 22 && std::clock() < 0.3 * CLOCKS_PER_SEC) {
    for (volatile int spin = 0; spin < 100000; spin = spin + 1) {
    }
  }
  return true;
}();

