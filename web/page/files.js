// Files in and out. The browser reads and writes them; the server sees only their contents.

/** @import { Game } from "./game.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { encode } from "./address.js";
import { Latest, ask, post } from "./api.js";
import { counted, find, html, isAbort, onClick, part, progress, say, sentence } from "./dom.js";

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
    return (await post("picture", request, signal)).blob();
  }

  onClick("open-downloads", () => {
    say("film-label", game.played ? `Your ${counted(game.at, "move")}` : "A solution");
    note("");
    dialog.showModal();
  });
  dialog.addEventListener("close", () => searches.renew());
  onClick("copy-link", async () => {
    const fragment = await encode({ text: bench.text, moves: game.played, mode: "play" });
    await navigator.clipboard.writeText(new URL(fragment, location.href).href).then(
      () => note("Copied. It opens wherever tiltwise serves, or is pasted into the page."),
      () => note("The browser refused. The page's address is the same link."),
    );
  });
  for (const button of part("downloads").querySelectorAll("button")) {
    const { type, shows } = button.dataset;
    if (!type) continue;
    button.addEventListener("click", async () => {
      const words = bench.scene?.settings.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["level"];
      const name = `${words.join("-").slice(0, 60)}${shows === "steps" ? "-steps" : ""}.${type}`;
      try {
        save(await contents(button.dataset), name);
        note(`Downloaded ${name}.`);
      } catch (error) {
        if (!isAbort(error)) say("downloading", sentence(error), "bad");
      }
    });
  }
}
