//! What every other crate of tiltwise stands on. A module uses only those above it.

pub mod level;

pub mod model;

pub mod runtime;

pub mod format;

pub mod text;

pub mod testing;
