// A right program for 15653.

/** @param {string[]} lines */
function solve(lines) {
  const width = Number(lines[0].split(" ")[1]);
  const cells = lines.slice(1).join("");
  /** @type {(at: number, step: number) => number} */
  const roll = (at, step) => {
    while (cells[at] !== "O" && cells[at + step] !== "#") at += step;
    return at;
  };
  const queue = [[cells.indexOf("R"), cells.indexOf("B"), 0]];
  const seen = new Set();
  for (const [red, blue, tilts] of queue) {
    for (const step of [-width, width, -1, 1]) {
      let [newRed, newBlue] = [roll(red, step), roll(blue, step)];
      if (cells[newBlue] === "O") continue;
      if (cells[newRed] === "O") return tilts + 1;
      if (newRed === newBlue && (red - blue) * step < 0) newRed -= step;
      if (newRed === newBlue) newBlue -= step;
      if (seen.has(`${newRed} ${newBlue}`)) continue;
      seen.add(`${newRed} ${newBlue}`);
      queue.push([newRed, newBlue, tilts + 1]);
    }
  }
  return -1;
}

console.log(solve(require("fs").readFileSync("/dev/stdin").toString().trim().split("\n")));
