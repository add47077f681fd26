// Starts the practice page, and gives each control its action.

import { find, onClick, part, say, sentence } from "../page/dom.js";
import { watchLanguage } from "../page/messages.js";
import { openStore, showState } from "../page/store.js";
import { watchTheme } from "../page/theme.js";
import { watchErrors } from "../page/toast.js";
import { contentsOf } from "./blocks.js";
import { connectFiles } from "./files.js";
import { Practice } from "./practice.js";
import { ownBoards } from "./work.js";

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
    part("notices").textContent = new TextDecoder().decode(await contentsOf("notices.txt"));
    find("licences", HTMLDialogElement).showModal();
  });
}

async function start() {
  const practice = new Practice();
  watchLanguage(() => {
    showState();
    return practice.translate();
  });
  watchTheme(() => practice.play.redraw());
  await openStore();
  connectControls(practice);
  connectFiles(practice);
  await practice.open();
}

watchErrors();
start().catch((error) => say("notice", sentence(error), "bad"));
