// Choices that are no work and are needed before the store is open: the colours, the language, and
// the level that was last open. If the browser refuses to keep one, it lasts until a reload.

/** @param {string} name */
export function preference(name) {
  try {
    return localStorage.getItem(`tiltwise-${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function prefer(name, value) {
  try {
    localStorage.setItem(`tiltwise-${name}`, value);
  } catch {
    // See above.
  }
}
