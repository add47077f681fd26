// The way out of QuickJS, which is taken from the globals before the program can see it.

/** @type {Host} */
export const host = Reflect.get(globalThis, "host");
Reflect.deleteProperty(globalThis, "host");

/** Node's own `format` and `inspect`, which few runs need. @returns {typeof import("node-inspect-extracted")} */
export function util() {
  if (!("nodeUtil" in globalThis)) {
    // The library names these two, which QuickJS lacks.
    Object.assign(globalThis, { Atomics: {}, URL: class {} });
    host.loadInspect();
  }
  return Reflect.get(globalThis, "nodeUtil");
}
