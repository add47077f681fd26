// The dialog for what goes out: links, files, pictures and pages. Each says what it holds.

/** @import { Game } from "./game.js" */
/** @import { Link } from "./links.js" */
/** @import { Key } from "./messages.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { Latest, drawPicture, rewritten } from "./api.js";
import { choose } from "./choice.js";
import { attempt, copy, download, find, onClick, part, say, sentence } from "./dom.js";
import { faultsIn, saveLevels, savePack, slugOf, stemOf } from "./files.js";
import { encode, fitsInLink } from "./links.js";
import { progress, words } from "./messages.js";
import { nameOf } from "./packs.js";
import { isHomework, pageWith } from "./saved.js";
import { newId } from "./store.js";
import { fileOf, titleOf } from "./texts.js";

/**
 * Copies a link to this page. If the browser refuses, it shows the link to be copied by hand.
 * @param {string} fragment
 * @param {string} done The words for success.
 */
export async function copyLink(fragment, done) {
  const link = new URL(fragment, location.href).href;
  if (await copy(link)) return done;
  await choose(words("share.copy-by-hand"), [], link);
  return "";
}

/** @param {Workbench} bench */
export function connectPageSaving(bench) {
  const [dialog, scope] = [find("saver", HTMLDialogElement), find("scope", HTMLSelectElement)];
  const field = find("page-name", HTMLInputElement);
  let namedPack = "";
  onClick("open-saver", () => {
    const { id, levels } = bench.pack;
    const whole = new Option(words("page.whole", { levels: levels.length }), "pack");
    const lone = new Option(words("page.lone"), "level");
    scope.replaceChildren(...(levels.length > 1 ? [whole] : []), lone);
    if (namedPack !== (namedPack = id)) field.value = stemOf(bench.pack);
    dialog.showModal();
  });
  part("saving").addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    attempt("downloading", async () => {
      const [{ heading, levels: all }, name] = [bench.pack, field.value.trim()];
      const checked = await rewritten(scope.value === "pack" ? all : [bench.text]);
      const levels = checked.filter((text) => text !== null);
      if (levels.length < checked.length) {
        const isLone = checked.length === 1;
        throw new Error(isLone ? words("share.faulty") : words("page.faults", faultsIn(checked)));
      }
      const { checked: isForPupils } = find("homework", HTMLInputElement);
      const page = pageWith({
        id: `page-${newId()}`,
        name,
        heading,
        levels,
        isHomework: isForPupils,
      });
      return words("share.saved", { file: download(page, `${name}.html`), levels: levels.length });
    });
  });
}

/**
 * @param {Workbench} bench
 * @param {Game} game
 * @param {Report} report
 */
export function connectSharing(bench, game, report) {
  const [dialog, searches] = [find("downloads", HTMLDialogElement), new Latest()];
  const subject = find("film-moves", HTMLSelectElement);
  /** @param {string} text */
  const note = (text) => say("downloading", text, "muted");

  /**
   * @param {Link} link
   * @param {Key} done
   */
  async function share(link, done) {
    if (!fitsInLink(link.text)) throw new Error(words("share.too-large"));
    const isLocal = /^(|localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname);
    const reach = isHomework ? "homework.not-a-hand-in" : isLocal ? "share.local" : "share.public";
    const moves = link.moves?.length ?? 0;
    return copyLink(await encode(link), `${words(done, { moves })} ${words(reach)}`);
  }

  /** @param {DOMStringMap} choice */
  async function savePicture({ type, shows }) {
    const signal = searches.renew();
    if (bench.reading?.fault) throw new Error(words("share.faulty"));
    if (bench.isStale) throw new Error(words("share.no-server"));
    const { level: text, theme } = bench;
    let moves = shows && subject.value === "played" ? game.played : "";
    if (shows && !moves) moves = await report.solve(signal, (line) => note(progress(line)));
    note(words("share.drawing"));
    const request = { text, theme, moves, type, steps: shows === "steps" };
    const contents = type === "txt" ? new Blob([`${moves}\n`]) : await drawPicture(request, signal);
    const name = `${slugOf(titleOf(text))}${shows === "steps" ? "-steps" : ""}.${type}`;
    const lacking = type === "png" || type === "gif" ? (bench.scene?.pixelWarnings ?? []) : [];
    const done = words("share.downloaded", { file: download(contents, name) });
    return [done, ...lacking.map(sentence)].join(" ");
  }

  onClick("open-downloads", async () => {
    game.pause();
    await game.seek((at) => at);
    const [{ length }, moves] = [bench.pack.levels, bench.isStale ? 0 : game.at];
    say("pack-label", words("share.pack", { levels: length }));
    for (const id of ["pack-label", "pack-files"]) part(id).hidden = isHomework || length === 1;
    const played = words(game.origin ? "share.shown-moves" : "share.own-moves", { moves });
    subject.replaceChildren(
      ...(moves > 0 ? [new Option(played, "played")] : []),
      ...(isHomework ? [] : [new Option(words("share.solution"), "solution")]),
    );
    for (const id of ["film-moves", "films"]) part(id).hidden = subject.length === 0;
    part("copy-moves-link").hidden = moves === 0;
    note("");
    dialog.showModal();
  });
  dialog.addEventListener("close", () => searches.renew());
  for (const [id, work] of Object.entries({
    "download-pack": () => savePack(bench),
    "download-level": () =>
      bench.pack.levels.length === 1
        ? savePack(bench)
        : saveLevels({ heading: "", levels: [bench.text] }, `${slugOf(titleOf(bench.text))}.tilt`),
    "copy-pack-link": () => {
      const { pack, state } = bench;
      const link = { text: fileOf(pack), name: nameOf(pack), level: state.level };
      return share(link, "share.copied-pack");
    },
    "copy-link": () => share({ text: bench.text }, "share.copied-puzzle"),
    "copy-moves-link": () => share({ text: bench.text, moves: game.played }, "share.copied-moves"),
  })) {
    onClick(id, () => attempt("downloading", work));
  }
  for (const button of dialog.querySelectorAll("button")) {
    const choice = button.dataset;
    if (choice.type) button.onclick = () => attempt("downloading", () => savePicture(choice));
  }
}
