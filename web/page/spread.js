// A bar chart of the positions at each depth: breadth-first search, layer by layer.

/** @import { Analysis, Study } from "./api.js" */
import { find, html, part, say, svg } from "./dom.js";
import { grouped, words } from "./messages.js";

const [WIDTH, HEIGHT, TOP, BASE] = [260, 150, 18, 130];

/** @type {Analysis | undefined} */
let drawn;

/**
 * @param {Study} study
 * @param {number | undefined} par
 */
export function drawSpread({ analysis, depthsPerBar = 1 }, par) {
  part("spread-box").hidden = !analysis;
  if (!analysis || analysis === drawn) return;
  drawn = analysis;
  const { by_depth: bars, depth } = analysis;
  const [most, pitch] = [Math.max(...bars), Math.min(40, WIDTH / bars.length)];
  const parBar = par === undefined ? -1 : Math.floor(par / depthsPerBar);
  /** @param {number} index */
  const depths = (index) => {
    const [first, last] = [index * depthsPerBar, Math.min(depth, (index + 1) * depthsPerBar - 1)];
    return words(first === last ? "spread.depth" : "spread.depths", { first, last });
  };
  const columns = bars.map((count, index) => {
    const [x, height] = [index * pitch, Math.max(1.5, ((BASE - TOP) * count) / most)];
    const [width, tone] = [
      pitch > 4 ? pitch * 0.82 : pitch,
      index === parBar ? "bar is-par" : "bar",
    ];
    return svg(
      "g",
      {},
      svg("title", {}, words("spread.bar", { count, depths: depths(index) })),
      svg("rect", { class: "reach", x, y: 0, width: pitch, height: BASE }),
      svg("rect", { class: tone, x, y: BASE - height, width, height, rx: Math.min(2, width / 4) }),
    );
  });
  /** @param {number} index */
  const middle = (index) => (index + 0.41) * pitch;
  /** @type {(index: number, text: string, tone?: string) => SVGElement} */
  const label = (index, text, tone = "") => {
    const x = Math.max(3.3 * text.length, Math.min(WIDTH - 3.3 * text.length, middle(index)));
    return svg("text", { x, y: HEIGHT - 5, "text-anchor": "middle", class: tone }, text);
  };
  const ends = [...new Set([0, bars.length - 1])].filter(
    (index) => parBar < 0 || Math.abs(middle(index) - middle(parBar)) > 42,
  );
  const chart = find("spread", SVGSVGElement);
  chart.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  chart.setAttribute("aria-label", words("spread.label", { counts: bars.slice(0, 40).join(", ") }));
  chart.replaceChildren(
    svg("line", { x1: 0, x2: WIDTH, y1: TOP, y2: TOP }),
    svg("text", { x: 0, y: TOP - 5 }, words("spread.positions", { count: most })),
    ...columns,
    ...ends.map((index) => label(index, grouped(index && depth))),
    ...(parBar < 0 ? [] : [label(parBar, words("par.value", { par: par ?? 0 }), "is-par")]),
  );
  // The same figures in words, for those who cannot point at a bar.
  part("counts").replaceChildren(
    ...bars.map((count, index) =>
      html(
        "div",
        {},
        html("dt", {}, words("spread.after", { depths: depths(index) })),
        html("dd", {}, grouped(count)),
      ),
    ),
  );
  say("spread-caption", words(par === undefined ? "spread.no-win" : "spread.win"), "muted");
}
