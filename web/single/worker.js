// A worker of the one-file page. It follows the loader that wasm-bindgen makes for `bindings/wasm`,
// and answers the messages of `page/workers.js`.

/* global wasm_bindgen */

Object.assign(self, {
  /** @param {Uint8Array} line */
  notifyPage: (line) => postMessage({ line }),
});

onmessage = ({ data: { module, name, bytes, queue, memory } }) => {
  wasm_bindgen.initSync({ module });
  try {
    postMessage({ reply: wasm_bindgen.call(name, new Uint8Array(bytes), queue, memory) });
  } catch (error) {
    // After a trap or an overflow of the stack the engine is unsound, so the page must end it.
    if (!(error instanceof Error) || error.name !== "Error") throw error;
    postMessage({ refusal: error.message });
  }
};
