//! Reading levels from any format, and writing them as `.tilt`, JSON, PDDL or contest inputs.
//!
//! [`read_levels`] and [`str::parse`] tell the format by the content. [`read_levels_with`] and
//! [`parse_level`] also take [`ReadOptions`]. A level displays as `.tilt`, and the other writers are
//! [`json_text`], [`pddl_problem`] and [`contest_text`].
//!
//! ```
//! use tiltwise::format::{self, Encoding, Format, ReadOptions};
//!
//! // A full-width `o`, as Korean Windows saves it.
//! let bytes = b"1 3\n\xa3\xef.o\n";
//! let korean = Encoding::named("euc-kr").unwrap();
//! let options = ReadOptions::new().format(Format::Contest).encoding(korean);
//! let level = format::read_levels_with(&bytes[..], options).next().unwrap()?;
//! assert_eq!(level.to_string(), "rules: two-coins\nlimit: 10\n\no.o\n");
//! # Ok::<(), tiltwise::ReadError>(())
//! ```

pub use tiltwise_core::format::{
    Encoding, Format, PDDL_DOMAIN, ReadError, ReadOptions, WriteError, contest_text, json_text,
    largest_swarm, parse_level, parse_moves, pddl_problem, read_levels, read_levels_with, swarm,
};
