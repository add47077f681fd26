/** What wasm-bindgen's loader defines for `bindings/wasm`. */
declare const wasm_bindgen: {
  initSync(options: { module: WebAssembly.Module }): unknown;
  call(name: string, request: Uint8Array, queue: string, memory: number): Uint8Array | undefined;
};
