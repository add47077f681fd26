//! Large zeroed arrays.

#[cfg(target_family = "wasm")]
mod heap;
#[cfg(not(target_family = "wasm"))]
mod mapped;

#[cfg(target_family = "wasm")]
pub use heap::{AtomicPages, Pages};
#[cfg(not(target_family = "wasm"))]
pub use mapped::{AtomicPages, Pages};

/// Whether [`Pages::grow`] copies nothing. Elsewhere the old and the new array exist side by side.
pub const GROWS_IN_PLACE: bool = cfg!(target_os = "linux");
/// Whether the untouched parts of an array cost no memory.
pub const UNTOUCHED_IS_FREE: bool = !cfg!(target_family = "wasm");
