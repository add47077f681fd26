//! The workbench's calls for a web worker. `web/single/worker.js` is the other side.

use std::time::Duration;

use tiltwise::Options;
use tiltwise::workbench::{self, Host, Queue};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Shorter than the server's: here a first try only saves starting a worker, and cannot be cancelled.
const FIRST_TRY_TIME: Duration = Duration::from_millis(100);

#[wasm_bindgen]
extern "C" {
    /// Sends a line of JSON to the page ahead of the reply.
    #[wasm_bindgen(js_name = notifyPage)]
    fn notify_page(line: Vec<u8>);
}

/// Answers one request, in a page that has `memory` bytes for all its workers. There is no reply if
/// a first try did not suffice.
#[wasm_bindgen]
pub fn call(
    name: &str,
    request: &[u8],
    queue: &str,
    memory: f64,
) -> Result<Option<Vec<u8>>, JsError> {
    if name == "opening" {
        return Ok(Some(workbench::opening()));
    }
    let queue = match queue {
        "quick" => Queue::Quick,
        "first try" => Queue::FirstTry,
        "long" => Queue::Long,
        _ => return Err(JsError::new("there is no such queue")),
    };
    let host = Host::new(Options::new().threads(1).memory(memory as u64));
    let options = host.options(queue);
    let reply = match queue {
        Queue::FirstTry => host.first_try(name, request, &options.timeout(FIRST_TRY_TIME)),
        Queue::Quick | Queue::Long => Some(host.call(name, request, options, notify_page)),
    };
    Ok(reply.transpose()?.map(|reply| reply.bytes))
}
