// Choices that are no work and are needed before the store is open: the colours, the language, and
// the level that was last open. If the browser refuses to keep one, it lasts until a reload.

/** @typedef {"localStorage" | "sessionStorage"} Scope For the whole browser, or for this tab. */

/**
 * @param {string} name
 * @param {Scope} scope
 */
export function preference(name, scope = "localStorage") {
  try {
    return window[scope].getItem(`tiltwise-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 * @param {Scope} scope
 */
export function prefer(name, value, scope = "localStorage") {
  try {
    window[scope].setItem(`tiltwise-${name}`, value);
  } catch {
    // See above.
  }
}
