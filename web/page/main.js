// Joins the parts of the workbench.

/** @import { Opening } from "./api.js" */
import { ask } from "./api.js";
import { Board } from "./board.js";
import { complain, find, onClick, part, say, sentence } from "./dom.js";
import { Game } from "./game.js";
import { connectGenerator } from "./generator.js";
import { connectKeys } from "./keys.js";
import { List } from "./list.js";
import { connectLoading } from "./loading.js";
import { Menu, solved } from "./menu.js";
import { step, titleOf } from "./packs.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { Report } from "./report.js";
import { isHomework, saved } from "./saved.js";
import { Session } from "./session.js";
import { connectSettings } from "./settings.js";
import { connectSaving, connectSharing } from "./sharing.js";
import { connectSource } from "./source.js";
import { watchTheme } from "./theme.js";
import { Workbench } from "./workbench.js";
import { hasEngine } from "./workers.js";

// Shows the errors that no other part of the page has handled.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});

document.body.classList.toggle("has-engine", hasEngine);
document.body.classList.toggle("is-homework", isHomework);
const bench = new Workbench();
watchTheme((theme) => bench.setTheme(theme));
/** @type {Opening} */
const opening = await ask("opening", {}).catch((error) => {
  say("goal", sentence(error), "bad");
  throw error;
});
bench.state = { packs: isHomework ? [] : opening.packs, pack: 0, level: opening.first };
if (saved) {
  const unsolved = saved.levels.findIndex((text) => !solved.has(text));
  bench.state.packs.unshift({ name: saved.name, levels: saved.levels, source: "built-in" });
  bench.state.level = Math.max(0, unsolved);
}
const [board, menu] = [new Board(), new Menu(bench)];
const game = new Game(bench, board);
const report = new Report(bench, board, game);
const player = new Player(bench, game, report);
const painter = new Painter(bench, board);
const session = new Session(bench, game);
if (!isHomework) new List(bench, report);
game.onWin(() => menu.noteSolved());
connectSource(bench);
connectSettings(bench, opening.presets);
connectGenerator(bench, opening.templates);
connectLoading(bench, session);
connectSharing(bench, game, report, session);
connectSaving(bench);

bench.on("scene", () => {
  const { scene, isStale, isLeft, text } = bench;
  const title = isStale ? titleOf(text) : scene?.settings.title;
  say("title", title || "Untitled");
  say("goal", isLeft ? "" : (scene?.goal ?? ""), "muted");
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
    const isEditing = bench.mode === "edit" || part("pack").contains(document.activeElement);
    if (isEditing) bench[way]();
    else player.press(way === "undo" ? "u" : "y");
  },
);

await session.followAddress();
