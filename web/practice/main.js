// Starts the practice page, and gives each control its action.

/** @import { Opening } from "./engine.js" */
import { find, onClick, part, say, sentence } from "../page/dom.js";
import { watchLanguage, words } from "../page/messages.js";
import { openStore, showState } from "../page/store.js";
import { watchTheme } from "../page/theme.js";
import { complain } from "../page/toast.js";
import { unpack } from "../page/workers.js";
import { ask } from "./engine.js";
import { connectFiles } from "./files.js";
import { Practice } from "./practice.js";
import { parsed } from "./sandbox.js";
import { ownBoards } from "./work.js";

// Shows the errors that no other part of the page has handled.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});

/** @param {Practice} practice */
function connectControls(practice) {
  const [problems, own] = [find("problems", HTMLSelectElement), find("own", HTMLTextAreaElement)];
  problems.onchange = () => (location.hash = problems.value);
  addEventListener("hashchange", () => practice.open());
  own.oninput = () => ownBoards.set(String(practice.problem.number), own.value);
  onClick("submit", () => practice.submit(false));
  onClick("run-every-test", () => practice.submit(true));
  onClick("run-samples", () => practice.run());
  onClick("stop", () => practice.jobs.stop());
  onClick("run-own", () => practice.ownBoard().then((board) => board && practice.run([board])));
  onClick("play-own", () =>
    practice.ownBoard().then((board) => board && practice.playBoard(board)),
  );
  onClick("run-failure", () => practice.runOnFailure());
  onClick("play-failure", () => practice.playFailure());
  onClick("go-to-line", () => practice.pointAtLine(true));
  onClick("restore", () => practice.restore());
  part("editor").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    part(event.shiftKey ? "submit" : "run-samples").click();
  });
  onClick("open-licences", async () => {
    await parsed;
    part("notices").textContent = await unpack("notices.txt").text();
    find("licences", HTMLDialogElement).showModal();
  });
}

async function start() {
  /** @type {Practice | undefined} */
  let practice = undefined;
  /** @type {Opening | undefined} */
  let opening = undefined;
  const showLimits = () => {
    const { milliseconds = 0, memory = 0 } = opening?.limits ?? {};
    say(
      "limits",
      words("practice.limits", { seconds: milliseconds / 1000, memory: memory >> 20 }),
      "muted",
    );
  };
  watchLanguage(() => {
    showState();
    showLimits();
    return practice?.translate();
  });
  watchTheme(() => practice?.play.redraw());
  [opening] = /** @type {[Opening, void]} */ (await Promise.all([ask("opening", {}), openStore()]));
  practice = new Practice(opening);
  showLimits();
  connectControls(practice);
  connectFiles(practice, opening.endings);
  await practice.open();
}

start().catch((error) => say("origin", sentence(error), "bad"));
