// A question that must be answered before the page goes on, as when work is about to be dropped.

/** @import { Key } from "./messages.js" */
import { button, find, part, say } from "./dom.js";
import { words } from "./messages.js";

/**
 * Gives the answer that is chosen, or nothing for Cancel.
 * @param {string} question
 * @param {Key[]} answers
 * @param {string} [copyable] A text to show in a field.
 * @returns {Promise<string>}
 */
export function choose(question, answers, copyable = "") {
  const dialog = find("choice", HTMLDialogElement);
  const offer = (/** @type {Key} */ key, answer = "") =>
    button(words(key), {}, () => dialog.close(answer));
  say("question", question);
  Object.assign(find("copyable", HTMLInputElement), {
    value: copyable,
    hidden: !copyable,
  }).select();
  const leave = offer(answers.length > 0 ? "dialog.cancel" : "dialog.close");
  part("answers").replaceChildren(leave, ...answers.map((key) => offer(key, key)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
