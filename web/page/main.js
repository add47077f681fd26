// Joins the parts of the workbench.

/** @import { Opening } from "./api.js" */
// First, since it copies the page before any other module changes it.
import { isHomework, saved } from "./saved.js";
import { Address } from "./address.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { connectDetails } from "./details.js";
import { find, onClick, part, say, sentence } from "./dom.js";
import { Game } from "./game.js";
import { connectGenerator } from "./generator.js";
import { connectHomework } from "./homework.js";
import { connectKeys } from "./keys.js";
import { Legend } from "./legend.js";
import { List } from "./list.js";
import { Loader } from "./loading.js";
import { Marks } from "./marks.js";
import { Menu } from "./menu.js";
import { watchLanguage, words } from "./messages.js";
import { step } from "./packs.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { Report } from "./report.js";
import { connectSettings } from "./settings.js";
import { connectPageSaving, connectSharing } from "./sharing.js";
import { connectSource } from "./source.js";
import { openStore, showState } from "./store.js";
import { titleOf } from "./texts.js";
import { watchTheme } from "./theme.js";
import { watchErrors } from "./toast.js";
import { Workbench } from "./workbench.js";
import { hasEngine } from "./workers.js";

watchErrors();
document.body.classList.toggle("has-engine", hasEngine);
document.body.classList.toggle("is-homework", isHomework);
const bench = new Workbench();
watchLanguage(() => bench.translate());
watchTheme((theme) => bench.setTheme(theme));
/** @type {[Opening, void]} */
const [opening] = await Promise.all([ask("opening", {}), openStore()]).catch((error) => {
  say("goal", sentence(error), "bad");
  throw error;
});
const given = isHomework ? [] : opening.packs;
if (saved) {
  const { id, name, heading, levels } = saved;
  given.unshift({ id, name, heading, levels, source: "built-in" });
}
bench.open(given);

const board = new Board();
const game = new Game(bench, board);
const report = new Report(bench, board, game);
const player = new Player(bench, board, game, report);
const painter = new Painter(bench, board);
const address = new Address(bench, new Loader(bench, game, new Marks(bench)));
new Menu(bench);
new Legend(bench, board, game);
if (saved?.isHomework) connectHomework(saved, game);
else new List(bench, report);
connectDetails(bench);
connectSource(bench);
connectSettings(bench, opening.presets);
connectGenerator(bench, opening.templates);
connectSharing(bench, game, report);
connectPageSaving(bench);

// The header wraps as its words require, and on a phone the board takes what it leaves.
new ResizeObserver(([{ borderBoxSize }]) =>
  document.body.style.setProperty("--header", `${borderBoxSize[0].blockSize}px`),
).observe(part("header"));
bench.on("language", showState);
bench.on("scene", () => {
  const { scene, isStale, isLeft, text } = bench;
  const title = isStale ? titleOf(text) : scene?.settings.title;
  say("title", title || words("level.untitled"));
  document.title = title ? `${title} · tiltwise` : "tiltwise";
  document.body.classList.toggle("is-stale", isStale);
  document.body.classList.toggle("is-blank", isLeft);
});
bench.on("mode", () => {
  document.body.dataset.mode = bench.mode;
  for (const mode of ["play", "edit"]) {
    part(`mode-${mode}`).setAttribute("aria-pressed", String(mode === bench.mode));
  }
});
onClick("mode-play", () => bench.setMode("play"));
onClick("mode-edit", () => bench.setMode("edit"));
onClick("open-help", () => find("help", HTMLDialogElement).showModal());
onClick("open-licences", () => find("licences", HTMLDialogElement).showModal());
for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}
connectKeys(
  (key, isShifted) => {
    if (key === "e") bench.setMode(bench.mode === "play" ? "edit" : "play");
    else if (key === "n" || key === "p") bench.change(step(key === "n" ? 1 : -1));
    else if (key === "?") part("open-help").click();
    else return bench.mode === "play" ? player.press(key) : painter.press(key, isShifted);
    return true;
  },
  (way) => {
    const isEditing = bench.mode === "edit" || document.activeElement?.closest("#pack, #source");
    if (!isEditing && player.isMoveLast) player.press(way === "undo" ? "u" : "y");
    else bench.travel(way);
  },
);

await address.open(opening.first);
