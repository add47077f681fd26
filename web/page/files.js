// Files in and out. The browser reads and writes them; the engine sees only their contents.

/** @import { Game } from "./game.js" */
/** @import { Library } from "./library.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { encode } from "./address.js";
import { Latest, ask, drawPicture } from "./api.js";
import { counted, find, html, isAbort, onClick, part, progress, say, sentence } from "./dom.js";
import { isHomework, pageWith } from "./saved.js";

/** @param {Workbench} bench */
export function connectOpening(bench) {
  const chooser = find("file", HTMLInputElement);
  /** @param {File | undefined} file */
  const open = async (file) => file && bench.setText((await ask("open", file)).text);
  onClick("open", () => chooser.click());
  chooser.addEventListener("change", async () => {
    await open(chooser.files?.[0]).finally(() => (chooser.value = ""));
  });
  /** @param {DragEvent} event */
  const hasFile = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
}

/**
 * @param {Blob} contents
 * @param {string} name
 */
function save(contents, name) {
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A file's name, without its ending. @param {string} title */
function nameFor(title) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["level"];
  return words.join("-").slice(0, 60);
}

/**
 * @param {Workbench} bench
 * @param {Library} library
 */
export function connectSaving(bench, library) {
  const [dialog, scope] = [find("saver", HTMLDialogElement), find("scope", HTMLSelectElement)];
  const heading = find("pack-name", HTMLInputElement);
  onClick("open-saver", () => {
    if (bench.fault) return say("downloading", "Mend the text first.", "bad");
    const { ownPack } = library;
    scope.replaceChildren(
      ...(ownPack
        ? [new Option(`your pack of ${counted(ownPack.levels.length, "level")}`, "pack")]
        : []),
      new Option("this level alone", "level"),
    );
    heading.value ||= ownPack?.name || "Puzzles";
    dialog.showModal();
  });
  part("saving").addEventListener("submit", (event) => {
    event.preventDefault();
    const levels = (scope.value === "pack" && library.ownPack?.levels) || bench.pack.slice(0, 1);
    const { checked } = find("homework", HTMLInputElement);
    const name = `${nameFor(heading.value)}.html`;
    save(pageWith({ name: heading.value, levels, isHomework: checked }), name);
    dialog.close();
    say("downloading", `Downloaded ${name}, with ${counted(levels.length, "level")}.`, "muted");
  });
}

/** Who can open a link to this page. */
function reach() {
  const isLocal = /^(|localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname);
  return isLocal
    ? "It opens on this computer. Others can paste it into their own workbench."
    : "It opens for anyone who can reach this page.";
}

/**
 * @param {Workbench} bench
 * @param {Game} game
 * @param {Report} report
 */
export function connectSharing(bench, game, report) {
  const [dialog, searches] = [find("downloads", HTMLDialogElement), new Latest()];
  /** @param {string} text */
  const note = (text) => say("downloading", text, "muted");

  /** @param {DOMStringMap} choice */
  async function contents({ type, shows }) {
    const signal = searches.renew();
    if (type === "tilt") {
      if (bench.isStale) throw new Error("mend the text first");
      // The user's own text has their comments, but it may be in another format.
      const isOwn = bench.pack.length === 1 && /^\s*(rules|goal)\s*:/im.test(bench.text);
      return new Blob([isOwn ? bench.text : bench.level]);
    }
    const moves = shows
      ? game.played || (await report.solve(signal, (line) => note(progress(line))))
      : "";
    note("Drawing…");
    const request = {
      text: bench.level,
      theme: bench.theme,
      moves,
      type,
      steps: shows === "steps",
    };
    return drawPicture(request, signal);
  }

  onClick("open-downloads", () => {
    say("film-label", game.played ? `Your ${counted(game.at, "move")}` : "A solution");
    for (const id of ["film-label", "films"]) part(id).hidden = isHomework && !game.played;
    note("");
    dialog.showModal();
  });
  dialog.addEventListener("close", () => searches.renew());
  onClick("copy-link", async () => {
    const fragment = await encode({ text: bench.text, moves: game.played, mode: "play" });
    try {
      // A page that comes by plain HTTP has no `clipboard`.
      await navigator.clipboard.writeText(new URL(fragment, location.href).href);
      note(`Copied. ${reach()}`);
    } catch {
      note("The browser refused. The page's address is the same link.");
    }
  });
  for (const button of part("downloads").querySelectorAll("button")) {
    const { type, shows } = button.dataset;
    if (!type) continue;
    button.addEventListener("click", async () => {
      const stem = nameFor(bench.scene?.settings.title ?? "");
      const name = `${stem}${shows === "steps" ? "-steps" : ""}.${type}`;
      try {
        save(await contents(button.dataset), name);
        note(`Downloaded ${name}.`);
      } catch (error) {
        if (!isAbort(error)) say("downloading", sentence(error), "bad");
      }
    });
  }
}
