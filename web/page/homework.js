// The pupil's side of homework: a name, and one file or link with every win.

/** @import { Saved } from "./saved.js" */
/** @import { Game } from "./game.js" */
import { choose } from "./choice.js";
import { attempt, download, find, onClick, part, say } from "./dom.js";
import { encode } from "./handin.js";
import { words } from "./messages.js";
import { games, isWon, winOn, wins } from "./progress.js";
import { isHomework } from "./saved.js";
import { copyLink } from "./sharing.js";
import { Table, newId } from "./store.js";
import { gameOf } from "./texts.js";

/** Its one record is who uses this browser. @type {Table<{ name: string, id: string }>} */
const pupils = new Table(isHomework ? "pupil" : null);
const CURRENT = "current";

/**
 * @param {Saved} homework
 * @param {Game} game
 */
export function connectHomework({ name, levels }, game) {
  const field = find("pupil", HTMLInputElement);
  const counts = () => ({ solved: levels.filter(isWon).length, levels: levels.length });
  const showName = () => (field.value = pupils.get(CURRENT)?.name ?? "");
  showName();
  pupils.onChange((_, isOwn) => isOwn || showName());
  field.addEventListener("input", () => {
    const [typed, id] = [field.value, newId()];
    pupils.update(CURRENT, (old) => ({ id: old?.id ?? id, name: typed }));
  });
  // What was said of the last file or link no longer holds.
  wins.onChange(() => say("handing-in", ""));

  async function handIn() {
    const [pupil, id] = [field.value.trim(), pupils.get(CURRENT)?.id ?? newId()];
    if (!pupil) field.focus();
    if (!pupil) throw new Error(words("homework.no-name"));
    // A tilt that is still on its way may win.
    await game.seek((at) => at);
    if (!levels.some(isWon)) throw new Error(words("homework.no-wins"));
    const moves = levels.map((text) => winOn(text) ?? null);
    const data = await encode({ homework: name, pupil, id, time: Date.now(), levels, wins: moves });
    return { pupil, fragment: `#${data}` };
  }

  onClick("download-answers", () =>
    attempt("handing-in", async () => {
      const { pupil, fragment } = await handIn();
      const text = `${words("homework.file", { name, pupil, ...counts() })}\n\n${fragment}\n`;
      const file = download(new Blob([text]), `${name} - ${pupil}.txt`);
      return words("homework.downloaded", { file, ...counts() });
    }),
  );
  onClick("copy-answers", () =>
    attempt("handing-in", async () =>
      copyLink((await handIn()).fragment, words("homework.copied", counts())),
    ),
  );
  for (const id of ["go-hand-in", "finish"]) {
    onClick(id, () => {
      part("hand-in").scrollIntoView({ block: "nearest" });
      (field.value.trim() ? part("download-answers") : field).focus();
    });
  }
  onClick("next-pupil", async () => {
    if (!(await choose(words("homework.clear-question"), ["homework.clear"]))) return;
    await game.forget();
    for (const text of levels)
      for (const table of [games, wins]) table.set(gameOf(text), undefined);
    pupils.set(CURRENT, undefined);
    showName();
  });
}
