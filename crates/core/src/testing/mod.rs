//! What the tests of every crate share. Nothing else calls it.

pub mod catalogues;
pub mod random;
pub mod reference;
