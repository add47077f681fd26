// What goes out: links, files, pictures and pages.

/** @import { Reading } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @import { Report } from "./report.js" */
/** @import { Session } from "./session.js" */
/** @import { Workbench } from "./workbench.js" */
import { encode, fitsInLink } from "./address.js";
import { Latest, ask, drawPicture } from "./api.js";
import { copy, counted, find, html, isAbort, onClick, part, progress } from "./dom.js";
import { say, sentence, toast } from "./dom.js";
import { joined, titleOf } from "./packs.js";
import { isHomework, pageWith } from "./saved.js";

/**
 * @param {Blob} contents
 * @param {string} title
 * @param {string} ending
 * @returns {string} The file's name.
 */
function save(contents, title, ending) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["level"];
  const [href, name] = [URL.createObjectURL(contents), words.join("-").slice(0, 60) + ending];
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return name;
}

/** A pack's name, without the ending of the file that it came from. @param {Workbench} bench */
const stemOf = ({ pack }) => pack.name.replace(/\.[a-z]{2,4}\b/i, "");

/** A level of any format as `.tilt`, or null if it has a fault. @param {string} text */
async function rewritten(text) {
  /** @type {Reading} */
  const plain = await ask("read", { text });
  return plain.fault ? null : (await ask("read", { text, edit: "rewrite" })).text;
}

/**
 * Saves levels as the user wrote them. That needs no engine, so it works whatever has gone wrong.
 * Only a level of another format is rewritten, if the engine can do that.
 * @param {string[]} levels
 * @param {string} title
 */
async function saveLevels(levels, title) {
  const texts = [];
  for (const text of levels) {
    const isTilt = /^\s*(rules|goal|title)\s*:|^\s*---\s*$/im.test(text);
    texts.push(isTilt ? text : ((await rewritten(text).catch(() => null)) ?? text));
  }
  const name = save(new Blob([joined(texts)]), title, ".tilt");
  return `Downloaded ${name}, with ${counted(levels.length, "level")}.`;
}

/** @param {() => Promise<string>} work It gives the words for its result. */
async function attempt(work) {
  try {
    say("downloading", await work(), "muted");
  } catch (error) {
    if (!isAbort(error)) say("downloading", sentence(error), "bad");
  }
}

/** @param {Workbench} bench */
export function connectSaving(bench) {
  const [dialog, scope] = [find("saver", HTMLDialogElement), find("scope", HTMLSelectElement)];
  const heading = find("pack-name", HTMLInputElement);
  onClick("open-saver", () => {
    const { length } = bench.pack.levels;
    const whole = new Option(`this pack of ${counted(length, "level")}`, "pack");
    scope.replaceChildren(...(length > 1 ? [whole] : []), new Option("this level alone", "level"));
    heading.value ||= stemOf(bench);
    dialog.showModal();
  });
  part("saving").addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    attempt(async () => {
      const { checked } = find("homework", HTMLInputElement);
      const levels = [];
      for (const text of scope.value === "pack" ? bench.pack.levels : [bench.text]) {
        const number = bench.pack.levels.indexOf(text) + 1;
        levels.push(await rewritten(text));
        if (!levels.at(-1)) throw new Error(`level ${number} has a fault: mend or delete it first`);
      }
      const page = pageWith({ name: heading.value, levels, isHomework: checked });
      const name = save(page, heading.value, ".html");
      return `Downloaded ${name}, with ${counted(levels.length, "level")}.`;
    });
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
 * @param {Session} session
 */
export function connectSharing(bench, game, report, session) {
  const [dialog, searches] = [find("downloads", HTMLDialogElement), new Latest()];
  /** @param {string} text */
  const note = (text) => say("downloading", text, "muted");
  const savePack = () => bench.settled().then(() => saveLevels(bench.pack.levels, stemOf(bench)));

  /** @param {boolean} withPack */
  async function copyLink(withPack) {
    const place = session.place(withPack);
    if (!fitsInLink(place)) throw new Error("that is too large for a link: download it");
    const link = new URL(await encode({ ...place, mode: "play" }), location.href).href;
    if (await copy(link)) return `Copied. ${reach()}`;
    return "The browser refused. The page's address is a link too.";
  }

  /** @param {DOMStringMap} choice */
  async function savePicture({ type, shows }) {
    const signal = searches.renew();
    await bench.settled();
    if (bench.reading?.fault) throw new Error("this level has a fault: mend its text first");
    if (bench.isStale) throw new Error("the server does not answer, and it draws the pictures");
    const { level: text, theme } = bench;
    const title = titleOf(text) + (shows === "steps" ? " steps" : "");
    const own = type === "txt" ? game.moves : game.played;
    const moves = shows ? own || (await report.solve(signal, (line) => note(progress(line)))) : "";
    note("Drawing…");
    const request = { text, theme, moves, type, steps: shows === "steps" };
    const contents = type === "txt" ? new Blob([`${moves}\n`]) : await drawPicture(request, signal);
    const lacking = type === "png" || type === "gif" ? (bench.scene?.pixelWarnings ?? []) : [];
    return [`Downloaded ${save(contents, title, `.${type}`)}.`, ...lacking.map(sentence)].join(" ");
  }

  onClick("open-downloads", () => {
    const { length } = bench.pack.levels;
    const whose = game.help.isHelped ? "The" : "Your";
    say("pack-label", `The pack of ${length}`);
    for (const id of ["pack-label", "pack-files"]) part(id).hidden = isHomework || length === 1;
    say("film-label", game.played ? `${whose} ${counted(game.at, "move")}` : "A solution");
    for (const id of ["film-label", "films"]) part(id).hidden = isHomework && !game.played;
    note("");
    dialog.showModal();
  });
  dialog.addEventListener("close", () => searches.renew());
  onClick("save-pack", async () => toast(await savePack()));
  onClick("download-pack", () => attempt(savePack));
  onClick("download-level", () => attempt(() => saveLevels([bench.text], titleOf(bench.text))));
  onClick("copy-pack-link", () => attempt(() => copyLink(true)));
  onClick("copy-link", () => attempt(() => copyLink(false)));
  for (const button of dialog.querySelectorAll("button")) {
    if (!button.dataset.type) continue;
    button.addEventListener("click", () => attempt(() => savePicture(button.dataset)));
  }
}
