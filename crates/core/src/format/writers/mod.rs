//! One writer for each format that levels can be written in.

pub(super) mod contest;
pub(super) mod json;
pub(super) mod pddl;
pub(super) mod tilt;
