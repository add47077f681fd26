// Node's events and timers. A timer does not wait: it only keeps its turn.

/** @typedef {(...values: any[]) => any} Listener */

/** In the order in which they are due. @type {{ due: number, action: () => unknown }[]} */
let timers = [];
let now = 0;

/** @type {(action: Listener, delay?: number, ...values: unknown[]) => object} */
export function setTimeout(action, delay = 0, ...values) {
  const timer = { due: now + delay, action: () => action(...values) };
  timers.splice(timers.findLastIndex((other) => other.due <= timer.due) + 1, 0, timer);
  return timer;
}

/** @type {typeof setTimeout} */
export function setInterval(action, delay = 0, ...values) {
  const interval = { timer: {} };
  const wait = () =>
    (interval.timer = setTimeout(() => (wait(), action(...values)), Math.max(delay, 1)));
  wait();
  return interval;
}

/** @param {any} [interval] */
export const clearInterval = (interval) => clearTimeout(interval?.timer);

/** @param {object} timer */
export function clearTimeout(timer) {
  timers = timers.filter((other) => other !== timer);
}

/** Returns whether there was a timer to run. */
export function runTimer() {
  const timer = timers.shift();
  now = timer?.due ?? now;
  timer?.action();
  return timer !== undefined;
}

export class EventEmitter {
  /** @type {Record<string, Listener[]>} */
  #listeners = {};

  /** @type {(name: string, listener: Listener) => this} */
  on(name, listener) {
    this.#listeners[name] = [...(this.#listeners[name] ?? []), listener];
    return this;
  }

  /** @type {(name: string, listener: Listener) => this} */
  addListener(name, listener) {
    return this.on(name, listener);
  }

  /** @type {(name: string, listener: Listener) => this} */
  off(name, listener) {
    this.#listeners[name] = this.#listeners[name]?.filter((other) => other !== listener);
    return this;
  }

  /** @type {(name: string, listener: Listener) => this} */
  removeListener(name, listener) {
    return this.off(name, listener);
  }

  /** @type {(name: string, listener: Listener) => this} */
  once(name, listener) {
    /** @type {Listener} */
    const first = (...values) => (this.off(name, first), listener.apply(this, values));
    return this.on(name, first);
  }

  /** @type {(name: string, ...values: unknown[]) => void} */
  emit(name, ...values) {
    for (const listener of this.#listeners[name] ?? []) listener.apply(this, values);
  }

  /** @type {(emitter: EventEmitter, name: string) => Promise<unknown[]>} */
  static once = (emitter, name) =>
    new Promise((resolve) => emitter.once(name, (...values) => resolve(values)));
}
