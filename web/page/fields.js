// A field that edits the level and also follows it. No reply overwrites what is being typed.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} FieldElement */

export class Field {
  #element;
  /** What the level has. */
  #value = "";
  /** Whether the field holds something that has not been sent. */
  #isTyped = false;
  /** The edits that are sent, but not yet answered. */
  #pending = 0;

  /**
   * @param {FieldElement} element
   * @param {(value: string) => Promise<unknown>} send
   * @param {(error: unknown) => void} onRefusal
   */
  constructor(element, send, onRefusal) {
    this.#element = element;
    const commit = async () => {
      if (!this.#isTyped) return;
      this.#setTyped(false);
      this.#pending += 1;
      try {
        await send(element.value).finally(() => (this.#pending -= 1));
        this.show(this.#value);
      } catch (error) {
        element.setAttribute("aria-invalid", "true");
        onRefusal(error);
      }
    };
    element.addEventListener("input", () => this.#setTyped(true));
    element.addEventListener("change", commit);
    element.addEventListener("blur", commit);
    // What is typed is not in the store until it is sent.
    addEventListener("beforeunload", (event) => this.#isTyped && event.preventDefault());
    element.dataset.typed = "false";
    // Most text areas only let a long line wrap.
    if (element instanceof HTMLTextAreaElement && !element.hasAttribute("data-lines")) {
      element.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        commit();
      });
    }
  }

  /** With nothing typed, Ctrl-Z undoes the last edit, and not the field. @param {boolean} isTyped */
  #setTyped(isTyped) {
    this.#isTyped = isTyped;
    this.#element.dataset.typed = String(isTyped);
  }

  /** @param {string} value */
  show(value) {
    const element = this.#element;
    this.#value = value;
    if (this.#isTyped || this.#pending > 0) return;
    element.removeAttribute("aria-invalid");
    // Even the same value would undo the selection that Tab has made.
    if (element.value === value) return;
    element.value = value;
    if (element === document.activeElement && "select" in element) element.select();
  }
}
