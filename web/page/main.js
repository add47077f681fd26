// Joins the parts of the workbench, and follows the address, the keyboard and the clipboard.

/** @import { Opening } from "./api.js" */
/** @import { Place } from "./address.js" */
import { Address, decode, fragmentOf } from "./address.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { find, isAbort, onClick, part, say, sentence, toast } from "./dom.js";
import { connectOpening, connectSaving, connectSharing } from "./files.js";
import { Game } from "./game.js";
import { connectGenerator } from "./generator.js";
import { Library } from "./library.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { Report } from "./report.js";
import { isHomework } from "./saved.js";
import { connectSettings } from "./settings.js";
import { connectSource } from "./source.js";
import { watchTheme } from "./theme.js";
import { Workbench } from "./workbench.js";
import { hasEngine } from "./workers.js";

/** @param {unknown} error */
const complain = (error) => isAbort(error) || toast(sentence(error));
// Shows the errors that no other part of the page has handled.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});

document.body.classList.toggle("has-engine", hasEngine);
document.body.classList.toggle("is-homework", isHomework);
const [bench, board, address] = [new Workbench(), new Board(), new Address()];
watchTheme((theme) => bench.setTheme(theme));
/** @type {Opening} */
const opening = await ask("opening", {}).catch((error) => {
  say("goal", sentence(error), "bad");
  throw error;
});
const library = new Library(bench, opening);
const game = new Game(bench, board);
const report = new Report(bench, board, game);
const player = new Player(bench, game, report, library);
const painter = new Painter(bench, board);
connectSource(bench);
connectSettings(bench, opening.presets);
connectGenerator(bench, opening.templates);
connectOpening(bench);
connectSharing(bench, game, report);
connectSaving(bench, library);

bench.on("scene", () => {
  const title = bench.scene?.settings.title;
  say("title", title || "Untitled");
  say("goal", bench.scene?.goal ?? "", "muted");
  document.title = title ? `${title} · tiltwise` : "tiltwise";
  document.body.classList.toggle("is-stale", bench.isStale);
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

/** The address is not written while the page is being restored from it. */
let restoring = 0;

/** @param {boolean} isStep */
function remember(isStep) {
  if (!restoring) address.write({ text: bench.text, moves: game.played, mode: bench.mode }, isStep);
}

/**
 * @param {Place} place
 * @param {boolean} isStep
 */
async function restore({ text, moves, mode }, isStep) {
  restoring += 1;
  try {
    bench.setMode(mode);
    await bench.setText(text, bench.text !== "");
    await game.load(moves, mode === "play" && !bench.isStale ? moves.length : 0);
  } finally {
    restoring -= 1;
  }
  remember(isStep);
}

async function followAddress() {
  address.abandon();
  /** @type {Place} */
  const usual = { text: bench.text || library.text, moves: "", mode: bench.mode };
  const place =
    location.hash && (await decode(location.hash.slice(1)).catch((error) => void complain(error)));
  // A link that cannot be read stays in the browser's history, so that it is not lost.
  await restore(place || usual, place === undefined);
}

bench.on("text", remember);
bench.on("mode", () => remember(false));
game.onChange(() => remember(false));
addEventListener("popstate", followAddress);

/** @param {EventTarget | null} target */
const isField = (target) => target instanceof Element && target.matches("input, select, textarea");

addEventListener("paste", async (event) => {
  const text = event.clipboardData?.getData("text") ?? "";
  const fragment = fragmentOf(text);
  const isOwn = !isField(event.target) || (fragment && event.target === part("text"));
  if (!isOwn || !text.trim() || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (fragment) await restore(await decode(fragment), true);
  else await bench.setText(text.replace(/\r\n?/g, "\n"));
});

/** The key as the parts of the page know it, if it is theirs. @param {KeyboardEvent} event */
function keyOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey || document.querySelector("dialog[open]")) return null;
  if (event.ctrlKey || event.metaKey) {
    if (isField(event.target) || (key !== "z" && key !== "y")) return null;
    return event.shiftKey ? "y" : key;
  }
  if (isField(event.target)) return key === "Escape" ? key : null;
  if (event.target instanceof HTMLButtonElement && (key === " " || key === "Enter")) return null;
  return key;
}

addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (key === null) return;
  if (key === "Escape") part("board-area").focus();
  else if (key === "e") bench.setMode(bench.mode === "play" ? "edit" : "play");
  else if (key === "n" || key === "p") library.step(key === "n" ? 1 : -1);
  else if (key === "?") part("open-help").click();
  else if (!(bench.mode === "play" ? player.press(key) : painter.press(key, event.shiftKey)))
    return;
  event.preventDefault();
});

await followAddress();
