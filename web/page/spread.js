// A bar chart of the positions at each depth: breadth-first search, layer by layer.

/** @import { Analysis, Study } from "./api.js" */
import { counted, find, grouped, html, part, say, svg } from "./dom.js";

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
    return first === last ? counted(first, "move") : `${first} to ${last} moves`;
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
      svg("title", {}, `${counted(count, "position")} first met after ${depths(index)}`),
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
  chart.setAttribute("aria-label", `Positions at each depth: ${bars.slice(0, 40).join(", ")}`);
  chart.replaceChildren(
    svg("line", { x1: 0, x2: WIDTH, y1: TOP, y2: TOP }),
    svg("text", { x: 0, y: TOP - 5 }, counted(most, "position")),
    ...columns,
    ...ends.map((index) => label(index, grouped(index && depth))),
    ...(parBar < 0 ? [] : [label(parBar, `par ${par}`, "is-par")]),
  );
  // The same figures in words, for those who cannot point at a bar.
  part("counts").replaceChildren(
    ...bars.map((count, index) =>
      html("div", {}, html("dt", {}, `After ${depths(index)}`), html("dd", {}, grouped(count))),
    ),
  );
  const outcome =
    par === undefined
      ? "It runs out of new ones without a win, which proves that there is none."
      : "The first win that it meets is therefore a shortest one.";
  say(
    "spread-caption",
    `Breadth-first search visits all positions one move away, then two, and so on. ${outcome}`,
    "muted",
  );
}
