//! An exact solver for puzzles in which one move shifts every piece.
//!
//! Read a [`Level`] from text, or make one with [`Level::builder`]. [`Level::play`] and
//! [`Level::turn`] make a move by the plain rules. [`solve`] finds a shortest solution or proves that
//! there is none, and [`count`] visits every position, both within the budgets of their [`Options`].
//!
//! [`format`](mod@format) reads and writes files, [`design`] analyzes and generates levels and gives
//! hints, [`gather`] plans for swarms, and [`contest`] answers contest inputs. With the feature
//! `render`, the module of that name draws pictures.
//!
//! ```
//! use tiltwise::{Level, Options, Outcome};
//!
//! let level: Level = "rules: two-coins\n#.#\n#o.\n#.o\n###".parse()?;
//! match tiltwise::solve(&level, &Options::new().memory(1 << 30)) {
//!     Outcome::Solved(solution) => assert!(level.verify(solution.moves()).wins()),
//!     Outcome::Unsolvable => println!("proved: no moves win"),
//!     Outcome::Unknown(unfinished) => println!("{unfinished}"),
//! }
//! # Ok::<(), tiltwise::ReadError>(())
//! ```

pub mod contest;
pub mod design;
pub mod format;
pub mod gather;
#[cfg(feature = "render")]
pub mod render;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use tiltwise_cli as cli;
#[cfg(feature = "workbench")]
#[doc(hidden)]
pub use tiltwise_workbench as workbench;

pub use format::{ReadError, parse_moves, read_levels};
pub use tiltwise_core::level::{
    AfterError, Collision, Colour, Condition, Edge, Fate, Level, LevelBuilder, LevelError, Loss,
    Motion, Move, Name, PieceKind, PiecePath, Position, Preset, Rules, Status, Tile, Turn, Verdict,
};
pub use tiltwise_core::runtime::{Kernel, Options, Progress, Stop};
pub use tiltwise_search::{
    Count, Outcome, Solution, Unfinished, count, solve, solve_from, solve_quick,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
