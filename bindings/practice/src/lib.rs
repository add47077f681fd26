//! The practice page's calls for a web worker. `web/single/worker.js` is the other side.

use std::cell::RefCell;

use tiltwise_practice::Practice;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

thread_local! {
    static PRACTICE: RefCell<Practice> = RefCell::default();
}

#[wasm_bindgen]
pub fn call(name: &str, request: &[u8]) -> Result<Vec<u8>, JsError> {
    let reply = PRACTICE.with_borrow_mut(|practice| practice.call(name, request));
    Ok(reply.map_err(|error| JsError::new(&error.to_string()))?.to_string().into_bytes())
}
