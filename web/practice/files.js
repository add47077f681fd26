// Programs from files and to files, and the command for a language that the page cannot run.

/** @import { Practice } from "./practice.js" */
import { copy, download, find, onClick, part, say } from "../page/dom.js";
import { words } from "../page/messages.js";
import { toast } from "../page/toast.js";
import { opening } from "./engine.js";
import { LANGUAGES } from "./languages.js";

const MOST_MEBIBYTES = 1;

/** It follows a byte order mark, as `Blob.text` does not. @type {(file: File) => Promise<string>} */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

/** @param {Practice} practice */
export function connectFiles(practice) {
  const [{ editor }, { endings }] = [practice, opening()];
  const [picker, others] = [find("file", HTMLInputElement), find("ending", HTMLSelectElement)];
  /** @param {string} ending */
  const languageOf = (ending) =>
    Object.keys(LANGUAGES).find((it) => LANGUAGES[it].endings.includes(ending));
  others.append(
    ...endings.filter((it) => !languageOf(it)).map((it) => new Option(`main${it}`, it)),
  );

  const showCommand = () => say("command", `tiltwise judge ${editor.problem} main${others.value}`);
  const showOthers = () => {
    practice.showLanguage("other");
    showCommand();
  };

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    const [values, ending] = [
      { file: file.name, size: MOST_MEBIBYTES },
      file.name.toLowerCase().replace(/.*\./, "."),
    ];
    const language = languageOf(ending);
    if (!language && endings.includes(ending)) {
      others.value = ending;
      return showOthers();
    }
    if (file.size > MOST_MEBIBYTES << 20) return toast(words("practice.large-file", values));
    const text = await textOf(file);
    if (/[\0\ufffd]/.test(text)) return toast(words("practice.encoding", values));
    practice.useLanguage(language ?? editor.language);
    editor.replace(text);
    toast(words("practice.opened", values));
  }

  function save() {
    const name = `${editor.problem}${LANGUAGES[editor.language].endings[0]}`;
    toast(words("practice.saved", { file: download(new Blob([editor.source]), name) }));
  }

  for (const element of part("languages").querySelectorAll("button")) {
    element.onclick = () =>
      element.value in LANGUAGES ? practice.useLanguage(element.value) : showOthers();
  }
  others.onchange = showCommand;
  addEventListener("hashchange", showCommand);
  onClick("copy-command", async () => {
    const isCopied = await copy(part("command").textContent ?? "");
    toast(words(isCopied ? "practice.copied" : "practice.not-copied"));
  });
  onClick("open", () => picker.click());
  onClick("save", save);
  picker.onchange = () => open(picker.files?.[0]).finally(() => (picker.value = ""));
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.code !== "KeyS") return;
    event.preventDefault();
    save();
  });
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  // Before the editor, which would put the file's text into the program.
  addEventListener(
    "drop",
    (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      open(event.dataTransfer.files[0]);
    },
    true,
  );
}
