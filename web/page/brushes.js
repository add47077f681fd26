// The editor's palette: which tool is selected, and its colour, name or direction.

/** @import { Brush } from "./api.js" */
/** @import { Workbench } from "./workbench.js" */
import { html, icon, part, say, svg } from "./dom.js";

/** Each tool's key, kind, name and help. */
const TOOLS = [
  ["1", "wall", "Wall", "Click or drag to paint. Paint it again, or right-click, to erase."],
  ["2", "fence", "Thin wall", "Click between two cells, or drag along the line."],
  ["3", "piece", "Piece", "Every tilt shifts them all."],
  ["4", "hole", "Hole", "Takes pieces off the board."],
  ["5", "pit", "Pit", "Takes one piece, then is floor."],
  ["6", "target", "Target", "For the goal “cover”."],
  ["7", "stop", "Stop", "A piece halts on it until the next move."],
  ["8", "pickup", "Pickup", "Taken in passing, for the goal “collect”."],
  ["9", "carry", "Move", "Drag a piece or a tile to another cell."],
  ["0", "floor", "Erase", "Click or drag to leave bare floor."],
  ["o", "outside", "Outside", "Cuts cells out of the board. The rule for the edge applies there."],
  ["t", "portal", "Portal", "Click two cells for a pair, or drag from one to the other."],
  ["w", "oneway", "One-way", "Is entered only the way it points."],
  ["s", "spike", "Spike", "Takes a piece head-on, and blocks any other."],
  ["g", "gate", "Gate", "Lets one piece through, then shuts."],
  ["d", "door", "Door", "Opens to a button or key of its name."],
  ["b", "button", "Button", "A piece on it holds its doors open."],
  ["k", "key", "Key", "Opens the doors of its name for good."],
].map(([key, kind, name, help]) => ({ key, kind, name, help }));
const PARTNER_HELP = "Click a cell for the missing partner, or a ringed portal to erase it.";

/** @param {Brush} brush */
function picture(brush) {
  const element = svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": true });
  element.innerHTML = brush.icon;
  return element;
}

export class Brushes {
  kind = TOOLS[0].kind;
  #bench;
  /** The variant last chosen in each family of brushes. @type {Map<string, string | null>} */
  #chosen = new Map([["target", "red"]]);

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    const buttons = TOOLS.map(({ key, kind, name }) => {
      const button = html("button", { title: `${name} (${key.toUpperCase()})` }, icon(kind), name);
      button.addEventListener("click", () => this.#choose(kind));
      return button;
    });
    part("tools").append(...buttons);
    bench.on("scene", () => this.#draw());
  }

  get variant() {
    return this.#brush(this.kind)?.variant ?? null;
  }

  /** Returns whether the key means anything. @param {string} key */
  press(key) {
    const variants = this.#variants(this.kind);
    const tool = TOOLS.find((other) => other.key === key);
    if (tool) {
      this.#choose(tool.kind);
    } else if (key === "c" && variants.length > 1) {
      const index = variants.findIndex((brush) => brush.variant === this.variant);
      this.#choose(this.kind, variants[(index + 1) % variants.length]);
    } else {
      return false;
    }
    say("spoken", `${this.variant ?? ""} ${TOOLS.find(({ kind }) => kind === this.kind)?.name}`);
    return true;
  }

  /**
   * @param {string} kind
   * @param {Brush} [brush]
   */
  #choose(kind, brush) {
    this.kind = kind;
    if (brush) this.#chosen.set(brush.family, brush.variant);
    this.#draw();
  }

  /** @param {string} kind */
  #variants(kind) {
    return this.#bench.scene?.brushes.filter((brush) => brush.kind === kind) ?? [];
  }

  /** @param {string} kind */
  #brush(kind) {
    const variants = this.#variants(kind);
    return (
      variants.find((brush) => brush.variant === this.#chosen.get(brush.family)) ?? variants.at(0)
    );
  }

  #draw() {
    TOOLS.forEach(({ kind, help }, index) => {
      const [button, brush] = [part("tools").children[index], this.#brush(kind)];
      button.setAttribute("aria-pressed", String(kind === this.kind));
      if (brush && kind !== "floor") button.firstChild?.replaceWith(picture(brush));
      const lacksPartner = kind === "portal" && this.#bench.scene?.sketch;
      if (kind === this.kind) say("tool-help", lacksPartner ? PARTNER_HELP : help, "muted");
    });
    const [variants, row] = [this.#variants(this.kind), part("variants")];
    const hadFocus = row.contains(document.activeElement);
    const buttons = (variants.length > 1 ? variants : []).map((brush) => {
      const attributes = {
        title: brush.title,
        "aria-label": brush.title,
        "aria-pressed": brush.variant === this.variant,
      };
      const button = html("button", attributes, picture(brush));
      button.addEventListener("click", () => this.#choose(brush.kind, brush));
      return button;
    });
    row.replaceChildren(...buttons);
    if (hadFocus) buttons.find((button) => button.getAttribute("aria-pressed") === "true")?.focus();
  }
}
