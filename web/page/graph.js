// The graph of a small level's positions, with one column for each depth.

/** @import { Analysis, GraphNode, Move, Pair } from "./api.js" */
/** @import { Game } from "./game.js" */
import { MOVES } from "./api.js";
import { counted, find, part, say, svg } from "./dom.js";

const SIGNS = ["↑", "↓", "←", "→"];
const [SIDE, TOP, RADIUS] = [26, 34, 5];

/** @type {(from: Pair, to: Pair) => string} */
function curve([x1, y1], [x2, y2]) {
  if (x2 > x1) return `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
  // An edge that leads no deeper is curved, so that it hides no other edge.
  const [x, y] = x1 === x2 ? [x1 + 18, (y1 + y2) / 2] : [(x1 + x2) / 2, (y1 + y2) / 2 + 18];
  return `M${x1} ${y1}Q${x} ${y} ${x2} ${y2}`;
}

/** The moves out of a position that lead to another. @param {GraphNode} node */
const exits = (node) =>
  node.next.flatMap((to, move) => (typeof to === "number" ? [{ to, move }] : []));

export class Graph {
  #game;
  #visit;
  #element = find("graph", SVGSVGElement);
  #here = svg("g", { class: "here" });
  /** @type {GraphNode[]} */
  #nodes = [];
  /** @type {Pair[]} */
  #places = [];

  /**
   * @param {Game} game
   * @param {(moves: string) => void} visit
   */
  constructor(game, visit) {
    this.#game = game;
    this.#visit = visit;
    game.onChange(() => this.#markPlayer());
    addEventListener("resize", () => this.#nodes.length && this.#draw());
  }

  /** Leaves the old drawing visible, but ignores clicks on it. */
  forget() {
    this.#nodes = [];
  }

  /** @param {Analysis | undefined} analysis */
  show(analysis) {
    this.#nodes = analysis?.nodes ?? [];
    const isShown = this.#nodes.length > 0;
    part("graph-row").hidden = !isShown;
    part("graph-box").querySelector(".legend")?.toggleAttribute("hidden", !isShown);
    const caption = isShown
      ? "Each dot is a position, under the fewest moves that reach it, and each line is a move. The ring follows your play. Click a dot to go there."
      : "A level of up to 400 positions is drawn here as a graph.";
    say("graph-caption", caption, "muted");
    if (isShown) this.#draw();
  }

  /** Nodes are placed in breadth-first order, which follows their parents', so few edges cross. */
  #layOut() {
    /** @type {number[]} */
    const sizes = [];
    const ranks = this.#nodes.map(({ depth }) => (sizes[depth] = (sizes[depth] ?? 0) + 1));
    const [tallest, gaps] = [Math.max(...sizes), Math.max(1, sizes.length - 1)];
    const across = Math.max(
      34,
      Math.min(130, (part("graph-scroll").clientWidth - 2 * SIDE) / gaps),
    );
    const down = Math.max(14, Math.min(36, 360 / tallest));
    this.#places = this.#nodes.map(({ depth }, index) => [
      SIDE + depth * across,
      TOP + (ranks[index] - 0.5 + (tallest - sizes[depth]) / 2) * down,
    ]);
    this.#element.setAttribute("width", String(Math.floor(2 * SIDE + gaps * across)));
    this.#element.setAttribute("height", String(TOP + tallest * down + 12));
    return sizes.map((_, depth) =>
      svg("text", { x: SIDE + depth * across, y: 14 }, depth ? String(depth) : "start"),
    );
  }

  #draw() {
    const [nodes, scale] = [this.#nodes, this.#layOut()];
    /** @param {GraphNode} node */
    const isBest = (node) => node.toWin !== null && node.depth + node.toWin === nodes[0].toWin;
    const [ways, lines] = [[""], { back: "", on: "", best: "" }];
    /** @type {SVGElement[]} */
    const signs = [];
    nodes.forEach((node, from) => {
      for (const { to, move } of exits(node)) {
        ways[to] ??= ways[from] + MOVES[move];
        const kind = nodes[to].depth <= node.depth ? "back" : isBest(nodes[to]) ? "best" : "on";
        lines[kind] += curve(this.#places[from], this.#places[to]);
        if (kind === "best" && signs.length < 60) {
          const [x, y] = this.#places[from].map(
            (value, axis) => (value + this.#places[to][axis]) / 2,
          );
          signs.push(svg("text", { class: "move", x, y: y + 4 }, SIGNS[move]));
        }
      }
    });
    const dots = nodes.map((node, index) => {
      const [[x, y], { toWin }, size] = [this.#places[index], node, 2 * RADIUS];
      const kind = toWin === null ? "dead" : toWin === 0 ? "won" : isBest(node) ? "best" : "alive";
      const fate =
        toWin === null ? "no win follows" : toWin ? `${counted(toWin, "move")} from a win` : "won";
      const shape = {
        x: x - RADIUS,
        y: y - RADIUS,
        width: size,
        height: size,
        rx: toWin === 0 ? 1 : RADIUS,
      };
      const dot = svg(
        "rect",
        { class: kind, ...shape },
        svg("title", {}, `${ways[index] || "The start"}: ${fate}`),
      );
      dot.addEventListener("click", () => nodes === this.#nodes && this.#visit(ways[index]));
      return dot;
    });
    const paths = Object.entries(lines).map(([kind, d]) => svg("path", { class: kind, d }));
    this.#element.replaceChildren(...scale, ...paths, this.#here, ...signs, ...dots);
    this.#markPlayer();
  }

  #markPlayer() {
    this.#here.replaceChildren();
    let at = 0;
    for (const move of this.#game.played) {
      const next = this.#nodes[at]?.next[MOVES.indexOf(/** @type {Move} */ (move))] ?? "loses";
      if (next === "loses") return;
      if (next !== "stays") at = next;
    }
    if (!this.#nodes[at]) return;
    const place = this.#places[at];
    const d = exits(this.#nodes[at]).map(({ to }) => curve(place, this.#places[to]));
    this.#here.append(
      svg("path", { d: d.join("") }),
      svg("circle", { cx: place[0], cy: place[1], r: RADIUS + 5 }),
    );
  }
}
