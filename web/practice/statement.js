// A problem's statement and samples.

/** @import { Problem } from "./engine.js" */
import { button, html, part, say } from "../page/dom.js";
import { words } from "../page/messages.js";
import { opening } from "./engine.js";
import { paragraph, verbatim } from "./prose.js";

/** @param {string} text */
const paragraphs = (text) => text.split("\n\n").map(paragraph);

/**
 * @param {Problem} problem
 * @param {(index: number) => unknown} playSample
 */
export function showStatement({ number, title, rules, sections, samples }, playSample) {
  const examples = samples.map(({ titles, input, output }, index) => {
    const label = words("practice.play-sample", { number: index + 1 });
    return html(
      "div",
      { class: "sample" },
      ...[input, output].map((text, at) =>
        html("div", {}, html("h2", {}, titles[at]), verbatim(text)),
      ),
      button(words("level.play"), { "aria-label": label }, () => playSample(index)),
    );
  });
  say("title", title);
  say("origin", words("practice.origin", { number: String(number) }), "muted");
  const { milliseconds, memory } = opening().limits;
  say(
    "limits",
    words("practice.limits", { seconds: milliseconds / 1000, memory: memory >> 20 }),
    "muted",
  );
  document.title = `${title} · tiltwise`;
  part("rules").replaceChildren(
    ...paragraphs(rules),
    ...sections.flatMap(([heading, text]) => [html("h2", {}, heading), ...paragraphs(text)]),
    ...examples,
  );
}
