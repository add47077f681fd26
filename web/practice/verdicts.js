// The verdict on a submission, and the list of the earlier ones.

/** @import { Attempt } from "./work.js" */
import { button, html, part } from "../page/dom.js";
import { language, words } from "../page/messages.js";
import { LANGUAGES } from "./languages.js";
import { sectionsOf, toneOf } from "./prose.js";
import { attemptsAt } from "./work.js";

/**
 * @param {Attempt | undefined} attempt
 * @param {(moves: string) => unknown} watch Plays moves on its failing board.
 */
export function showVerdict(attempt, watch) {
  const verdict = attempt?.verdict;
  const absent = html(
    "p",
    { class: "muted" },
    words(attempt ? "practice.replaced" : "practice.no-verdict"),
  );
  const [first, ...rest] = verdict ? sectionsOf(verdict, watch) : [absent];
  // The buttons stand between these two, so that they show above a long report.
  const at = verdict?.failure ? 0 : rest.length;
  part("headline").replaceChildren(first, ...rest.slice(0, at));
  part("details").replaceChildren(...rest.slice(at));
  part("verdict").dataset.kind = verdict?.kind ?? "";
  part("run-failure").hidden = part("play-failure").hidden = !verdict?.failure;
  part("run-every-test").hidden = !verdict?.hasLeftOut;
}

/**
 * @param {number} problem
 * @param {string | undefined} shown The id of the attempt whose verdict is shown.
 * @param {(id: string) => unknown} choose
 */
export function listAttempts(problem, shown, choose) {
  const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  const hadFocus = part("attempts").contains(document.activeElement);
  const items = attemptsAt(problem).map(([id, { time, verdict, language: key }]) => {
    const name = verdict?.[language].name ?? words("practice.not-submitted");
    const element = button("", { class: "quiet", "aria-pressed": String(id === shown) }, () =>
      choose(id),
    );
    element.append(
      html("span", { class: verdict ? toneOf(verdict) : "" }, name),
      html("span", { class: "muted" }, `${LANGUAGES[key].name} · ${when.format(time)}`),
    );
    return html("li", {}, element);
  });
  part("attempts").replaceChildren(...items);
  part("attempts-box").hidden = items.length === 0;
  if (hadFocus)
    part("attempts")
      .querySelector(/** @type {"button"} */ ("[aria-pressed=true]"))
      ?.focus();
}
