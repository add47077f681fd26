// The editor's palette: which tool is selected, and its colour, name or direction.

/** @import { Brush } from "./api.js" */
/** @import { Key } from "./messages.js" */
/** @import { Workbench } from "./workbench.js" */
import { html, icon, part, say, sprite } from "./dom.js";
import { words } from "./messages.js";

/** Each tool's key, kind, name and help. @type {[string, string, Key, Key][]} */
const ROWS = [
  ["1", "wall", "tool.wall", "use.wall"],
  ["2", "fence", "tool.fence", "use.fence"],
  ["3", "piece", "tool.piece", "use.piece"],
  ["4", "hole", "tool.hole", "use.hole"],
  ["5", "pit", "tool.pit", "use.pit"],
  ["6", "target", "tool.target", "use.target"],
  ["7", "stop", "tool.stop", "use.stop"],
  ["8", "pickup", "tool.pickup", "use.pickup"],
  ["9", "carry", "tool.carry", "use.carry"],
  ["0", "floor", "tool.floor", "use.floor"],
  ["o", "outside", "tool.outside", "use.outside"],
  ["t", "portal", "tool.portal", "use.portal"],
  ["w", "oneway", "tool.oneway", "use.oneway"],
  ["s", "spike", "tool.spike", "use.spike"],
  ["g", "gate", "tool.gate", "use.gate"],
  ["d", "door", "tool.door", "use.door"],
  ["b", "button", "tool.button", "use.button"],
  ["k", "key", "tool.key", "use.key"],
];
const TOOLS = ROWS.map(([key, kind, name, help]) => ({ key, kind, name, help }));

export class Brushes {
  kind = TOOLS[0].kind;
  #bench;
  /** The variant last chosen in each family of brushes. @type {Map<string, string | null>} */
  #chosen = new Map([["target", "red"]]);

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    const buttons = TOOLS.map(({ kind }) => {
      const button = html("button", {}, icon(kind), html("span", {}));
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
    const { name } = TOOLS.find(({ kind }) => kind === this.kind) ?? TOOLS[0];
    say("spoken", `${this.#brush(this.kind)?.title ?? ""} ${words(name)}`);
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
    TOOLS.forEach(({ key, kind, name, help }, index) => {
      const [button, brush] = [part("tools").children[index], this.#brush(kind)];
      button.setAttribute("aria-pressed", String(kind === this.kind));
      button.setAttribute("title", `${words(name)} (${key.toUpperCase()})`);
      button.children[1].textContent = words(name);
      if (brush && kind !== "floor") button.firstChild?.replaceWith(sprite(brush.icon));
      const lacksPartner = kind === "portal" && this.#bench.scene?.sketch;
      if (kind === this.kind) say("tool-help", words(lacksPartner ? "use.partner" : help), "muted");
    });
    const [variants, row] = [this.#variants(this.kind), part("variants")];
    const hadFocus = row.contains(document.activeElement);
    const buttons = (variants.length > 1 ? variants : []).map((brush) => {
      const attributes = {
        title: brush.title,
        "aria-label": brush.title,
        "aria-pressed": brush.variant === this.variant,
      };
      const button = html("button", attributes, sprite(brush.icon));
      button.addEventListener("click", () => this.#choose(brush.kind, brush));
      return button;
    });
    row.replaceChildren(...buttons);
    if (hadFocus) buttons.find((button) => button.getAttribute("aria-pressed") === "true")?.focus();
  }
}
