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
      this.#isTyped = false;
      this.#pending += 1;
      try {
        await send(element.value).finally(() => (this.#pending -= 1));
        this.show(this.#value);
      } catch (error) {
        element.setAttribute("aria-invalid", "true");
        onRefusal(error);
      }
    };
    element.addEventListener("input", () => (this.#isTyped = true));
    element.addEventListener("change", commit);
    element.addEventListener("blur", commit);
    // A text area only lets a long line wrap.
    if (element instanceof HTMLTextAreaElement) {
      element.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        commit();
      });
    }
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
