//! Short plans that bring a swarm of particles together.
//!
//! A shortest plan is NP-hard to find, so [`gather`] improves its plan for as long as it may, and
//! proves what it can.
//!
//! ```
//! use tiltwise::gather::{Request, gather, swarm};
//!
//! let maze: tiltwise::Level = "rules: gather\n....\n.##.\n..#.\n".parse()?;
//! let found = gather(&maze, &Request::new().effort(100), &tiltwise::Options::new())?;
//! let plan = found.outcome().solution().expect("the maze is connected");
//! assert!(plan.is_optimal());
//! assert!(swarm(&maze).verify(plan.moves()).wins());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use tiltwise_core::format::swarm;
pub use tiltwise_gather::{Gathering, Obstacle, Request, RequestError, gather};
