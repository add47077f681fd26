// The graph of a small level's positions, with one column for each depth.

/** @import { GraphNode, Move, Pair, Study } from "./api.js" */
/** @import { Game } from "./game.js" */
import { MOVES } from "./api.js";
import { find, part, say, svg } from "./dom.js";
import { onKeys } from "./keys.js";
import { words } from "./messages.js";

const SIGNS = ["↑", "↓", "←", "→"];
const [SIDE, TOP, RADIUS] = [26, 34, 5];
/** The room that is kept in view around a dot. */
const MARGIN = 40;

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
  /** The moves of a shortest way to each node. */
  #ways = [""];
  #limit = Infinity;
  /** The node that the game was last seen at. */
  #current = 0;
  /** The node that the keyboard points at. */
  #chosen = 0;
  #cursor = svg("circle", { class: "chosen", r: RADIUS + 8 });

  /**
   * @param {Game} game
   * @param {(moves: string) => void} visit
   */
  constructor(game, visit) {
    this.#game = game;
    this.#visit = visit;
    game.onChange(() => this.#markPlayer());
    addEventListener("resize", () => this.#nodes.length && this.#draw());
    /** @param {(index: number) => number} choose */
    const go = (choose) => () => this.#nodes.length && this.#choose(choose(this.#chosen));
    const visitChosen = () => this.#nodes.length && visit(this.#ways[this.#chosen]);
    onKeys(part("graph-scroll"), {
      ArrowUp: go((index) => this.#inColumn(index, -1)),
      ArrowDown: go((index) => this.#inColumn(index, 1)),
      ArrowLeft: go((index) => this.#besideColumn(index, -1)),
      ArrowRight: go((index) => this.#besideColumn(index, 1)),
      Home: go(() => 0),
      End: go(() => this.#nodes.length - 1),
      Enter: visitChosen,
      " ": visitChosen,
    });
  }

  /**
   * @param {number} index
   * @param {number} by
   */
  #inColumn(index, by) {
    return this.#nodes[index + by]?.depth === this.#nodes[index].depth ? index + by : index;
  }

  /**
   * The nearest node in the next column, or in the one before.
   * @param {number} index
   * @param {number} by
   */
  #besideColumn(index, by) {
    const depth = this.#nodes[index].depth + by;
    const gap = (/** @type {number} */ it) =>
      Math.abs(this.#places[it][1] - this.#places[index][1]);
    const column = [...this.#nodes.keys()].filter((other) => this.#nodes[other].depth === depth);
    return column.sort((one, other) => gap(one) - gap(other))[0] ?? index;
  }

  /** Points at a node, describes it, and scrolls the graph to it, but not the page. @param {number} index */
  #choose(index) {
    const [[x, y], box] = [this.#places[(this.#chosen = index)], part("graph-scroll")];
    this.#cursor.setAttribute("cx", String(x));
    this.#cursor.setAttribute("cy", String(y));
    say("graph-chosen", this.#describe(index));
    /** @type {(now: number, place: number, room: number) => number} */
    const near = (now, place, room) =>
      Math.max(place + MARGIN - room, Math.min(place - MARGIN, now));
    box.scrollTo(
      near(box.scrollLeft, x, box.clientWidth),
      near(box.scrollTop, y, box.clientHeight),
    );
  }

  /** @param {GraphNode} node */
  #kindOf({ depth, toWin }) {
    if (toWin === null) return "dead";
    if (depth + toWin > this.#limit) return "late";
    if (toWin === 0) return "won";
    return depth + toWin === this.#nodes[0].toWin ? "best" : "alive";
  }

  /** @param {number} index */
  #describe(index) {
    const { toWin } = this.#nodes[index];
    const fate =
      toWin === null
        ? words("graph.no-win")
        : words(toWin ? "graph.to-win" : "graph.goal", { moves: toWin });
    const isLate = this.#kindOf(this.#nodes[index]) === "late";
    const way = this.#ways[index] || words("graph.the-start");
    return `${way}: ${isLate ? words("graph.past-limit", { fate }) : fate}`;
  }

  /** Leaves the old drawing visible, but ignores clicks on it. */
  forget() {
    this.#nodes = [];
  }

  /**
   * @param {Study} study
   * @param {number} limit
   */
  show({ nodes }, limit) {
    if (nodes === this.#nodes && limit === this.#limit) return;
    [this.#nodes, this.#limit] = [nodes ?? [], limit];
    const isShown = this.#nodes.length > 0;
    part("graph-row").hidden = !isShown;
    part("graph-chosen").hidden = !isShown;
    const kinds = new Set(this.#nodes.map((node) => this.#kindOf(node)));
    for (const entry of part("legend").querySelectorAll("li")) {
      entry.hidden = !(/** @type {Set<string>} */ (kinds).has(entry.className));
    }
    say("graph-caption", words(isShown ? "graph.caption" : "graph.too-large"), "muted");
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
      svg(
        "text",
        { x: SIDE + depth * across, y: 14 },
        depth ? String(depth) : words("graph.start"),
      ),
    );
  }

  #draw() {
    const [nodes, scale] = [this.#nodes, this.#layOut()];
    /** @param {GraphNode} node */
    const isBest = (node) =>
      node.toWin !== null &&
      node.depth + node.toWin === nodes[0].toWin &&
      this.#kindOf(node) !== "late";
    const [ways, lines] = [(this.#ways = [""]), { back: "", on: "", best: "" }];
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
      const shape = {
        x: x - RADIUS,
        y: y - RADIUS,
        width: size,
        height: size,
        rx: toWin === 0 ? 1 : RADIUS,
      };
      const dot = svg(
        "rect",
        { class: this.#kindOf(node), ...shape },
        svg("title", {}, this.#describe(index)),
      );
      dot.addEventListener("click", () => nodes === this.#nodes && this.#visit(ways[index]));
      return dot;
    });
    const paths = Object.entries(lines).map(([kind, d]) => svg("path", { class: kind, d }));
    this.#element.replaceChildren(...scale, ...paths, this.#here, this.#cursor, ...signs, ...dots);
    this.#current = -1;
    this.#markPlayer();
  }

  #markPlayer() {
    this.#here.replaceChildren();
    let at = 0;
    for (const move of this.#game.onBoard) {
      const next = this.#nodes[at]?.next[MOVES.indexOf(/** @type {Move} */ (move))] ?? "loses";
      if (next === "loses") return;
      if (next !== "stays") at = next;
    }
    if (!this.#nodes[at]) return;
    if (at !== this.#current) this.#choose((this.#current = at));
    const place = this.#places[at];
    const d = exits(this.#nodes[at]).map(({ to }) => curve(place, this.#places[to]));
    this.#here.append(
      svg("path", { d: d.join("") }),
      svg("circle", { cx: place[0], cy: place[1], r: RADIUS + 5 }),
    );
  }
}
