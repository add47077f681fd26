// The editor's palette: which tool and which colour are selected.

/** @import { Brush } from "./api.js" */
/** @import { Workbench } from "./workbench.js" */
import { html, icon, part, say, svg } from "./dom.js";

/** In the order of the keys 1 to 0. */
const TOOLS = [
  {
    kind: "wall",
    name: "Wall",
    help: "Click or drag to paint. Paint it again, or right-click, to erase.",
  },
  { kind: "fence", name: "Thin wall", help: "Click between two cells, or drag along the line." },
  { kind: "piece", name: "Piece", help: "Every tilt shifts them all." },
  { kind: "hole", name: "Hole", help: "Takes pieces off the board." },
  { kind: "pit", name: "Pit", help: "Takes one piece, then is floor." },
  { kind: "target", name: "Target", help: "For the goal “cover”." },
  { kind: "stop", name: "Stop", help: "A piece halts on it until the next move." },
  { kind: "pickup", name: "Pickup", help: "Taken in passing, for the goal “collect”." },
  { kind: "carry", name: "Move", help: "Drag a piece, a wall or a hole to another cell." },
  { kind: "floor", name: "Erase", help: "Click or drag to leave bare floor." },
];

/** @param {Brush} brush */
function picture(brush) {
  const element = svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": true });
  element.innerHTML = brush.icon;
  return element;
}

export class Brushes {
  kind = TOOLS[0].kind;
  #bench;
  /** The colour last chosen for each tool. @type {Map<string, string | null>} */
  #colours = new Map([["target", "red"]]);

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    const buttons = TOOLS.map(({ kind, name }, index) => {
      const button = html("button", { title: `${name} (${(index + 1) % 10})` }, icon(kind), name);
      button.addEventListener("click", () => this.#choose(kind));
      return button;
    });
    part("tools").append(...buttons);
    bench.on("scene", () => this.#draw());
  }

  get colour() {
    return this.#brush(this.kind)?.colour ?? null;
  }

  /** Returns whether the key means anything. @param {string} key */
  press(key) {
    const variants = this.#variants(this.kind);
    if (/^\d$/.test(key)) {
      this.#choose(TOOLS[(Number(key) + 9) % 10].kind);
    } else if (key === "c" && variants.length > 1) {
      const index = variants.findIndex((brush) => brush.colour === this.colour);
      this.#choose(this.kind, variants[(index + 1) % variants.length]);
    } else {
      return false;
    }
    say("spoken", `${this.colour ?? ""} ${TOOLS.find((tool) => tool.kind === this.kind)?.name}`);
    return true;
  }

  /**
   * @param {string} kind
   * @param {Brush} [variant]
   */
  #choose(kind, variant) {
    this.kind = kind;
    if (variant) this.#colours.set(kind, variant.colour);
    this.#draw();
  }

  /** @param {string} kind */
  #variants(kind) {
    return this.#bench.scene?.brushes.filter((brush) => brush.kind === kind) ?? [];
  }

  /** @param {string} kind */
  #brush(kind) {
    const variants = this.#variants(kind);
    return variants.find((brush) => brush.colour === this.#colours.get(kind)) ?? variants.at(0);
  }

  #draw() {
    TOOLS.forEach(({ kind, help }, index) => {
      const [button, brush] = [part("tools").children[index], this.#brush(kind)];
      button.setAttribute("aria-pressed", String(kind === this.kind));
      if (brush && kind !== "floor") button.firstChild?.replaceWith(picture(brush));
      if (kind === this.kind) say("tool-help", help, "muted");
    });
    const [variants, row] = [this.#variants(this.kind), part("colours")];
    const hadFocus = row.contains(document.activeElement);
    const buttons = (variants.length > 1 ? variants : []).map((brush) => {
      const name = brush.colour ?? "any colour";
      const attributes = {
        title: name,
        "aria-label": name,
        "aria-pressed": brush.colour === this.colour,
      };
      const button = html("button", attributes, picture(brush));
      button.addEventListener("click", () => this.#choose(brush.kind, brush));
      return button;
    });
    row.replaceChildren(...buttons);
    if (hadFocus) buttons.find((button) => button.getAttribute("aria-pressed") === "true")?.focus();
  }
}
