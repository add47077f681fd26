//! What a caller may say about its input, and the limits that reading keeps to.

use std::num::NonZeroU32;

use super::ReadError;
use crate::level::{Draft, Preset, Rules, Tile, check_size};
use crate::runtime::Allowance;

/// One of the 255 steps from black to white, in a brightness of 16 bits.
pub(super) const SHADE_STEP: u16 = 257;

/// A format that levels can be read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// This crate's own text format: a header, a legend and a grid.
    Tilt,
    /// The objects that [`json_text`](super::json_text) writes. A JSON matrix is a [`Format::Matrix`].
    Json,
    /// An input of Marble Escape or Two Coins, or a grid without a header whose rules are given.
    Contest,
    /// The Tilt project of the Rochester Institute of Technology.
    Rit,
    /// AtCoder's problem ABC339 D.
    Atcoder,
    /// Marble Game, of the ICPC World Finals of 2007.
    Icpc,
    /// The tilt mazes of LM-Solve.
    Lmsolve,
    /// A maze of 0 and 1 as text, with or without brackets.
    Matrix,
    /// A maze as `numpy.save` writes it.
    Npy,
    /// A maze in black and white: PNG, PGM, BMP or JPEG.
    Picture,
    /// A map of the Moving AI Lab's benchmarks.
    Movingai,
    /// Problem 10274 of the UVa Online Judge, Fans and Gems.
    Uva,
}

/// Each format with its name, and then any other names for it.
pub const FORMAT_NAMES: [(Format, &[&str]); 12] = [
    (Format::Tilt, &["tilt"]),
    (Format::Json, &["json"]),
    (Format::Contest, &["contest"]),
    (Format::Rit, &["rit"]),
    (Format::Atcoder, &["atcoder"]),
    (Format::Icpc, &["icpc"]),
    (Format::Uva, &["uva"]),
    (Format::Lmsolve, &["lmsolve", "lm-solve"]),
    (Format::Matrix, &["matrix"]),
    (Format::Npy, &["npy"]),
    (Format::Picture, &["picture", "png", "pgm", "bmp", "jpeg", "jpg"]),
    (Format::Movingai, &["movingai", "map"]),
];

impl Format {
    /// The format that the command's `--format` takes this name for, in any letter case.
    pub fn named(name: &str) -> Option<Format> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        FORMAT_NAMES.iter().find(|entry| entry.1.iter().any(is_it)).map(|entry| entry.0)
    }
}

/// An encoding of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Encoding(#[doc(hidden)] pub &'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding with this label in the web's Encoding Standard, such as `euc-kr`, `shift_jis` or
    /// `utf-16le`. Windows's names `cp949` and `cp932` work too.
    pub fn named(label: &str) -> Option<Encoding> {
        let label = match &*label.to_ascii_lowercase() {
            "cp949" => "euc-kr",
            "cp932" => "shift_jis",
            _ => label,
        };
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding)
    }
}

/// What a level is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Play,
    /// A grid without pieces stays empty, where the rules `gather` would fill it.
    Template,
    /// A swarm without particles is filled. A level of other rules stays as it is.
    Swarm,
    /// Any level becomes its [`swarm`](super::swarm).
    Ground,
}

/// How to read levels. By default the content decides the format, and text is UTF-8.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    #[doc(hidden)]
    pub format: Option<Format>,
    #[doc(hidden)]
    pub encoding: Option<&'static encoding_rs::Encoding>,
    #[doc(hidden)]
    pub rules: Option<Preset>,
    #[doc(hidden)]
    pub invert: bool,
    #[doc(hidden)]
    pub cell_pixels: Option<NonZeroU32>,
    /// The least brightness that counts as white, out of `u16::MAX`.
    #[doc(hidden)]
    pub threshold: Option<u16>,
    #[doc(hidden)]
    pub memory: Option<Allowance>,
    /// Only the largest connected part of a swarm's maze is kept.
    #[doc(hidden)]
    pub largest: bool,
    #[doc(hidden)]
    pub purpose: Purpose,
    /// A lower board size limit, for a caller that cannot use larger boards.
    #[doc(hidden)]
    pub most_cells: Option<usize>,
    /// Comments with no level between two `---` go with the next level. After the last `---`, they
    /// give one more chunk, which is no level.
    #[doc(hidden)]
    pub keeps_lone_comments: bool,
    /// See [`Draft::is_sketch`].
    #[doc(hidden)]
    pub is_sketch: bool,
}

impl ReadOptions {
    /// The default options.
    pub fn new() -> Self {
        ReadOptions::default()
    }

    /// Reads every level as this format, whatever its content suggests.
    pub fn format(self, format: Format) -> Self {
        ReadOptions { format: Some(format), ..self }
    }

    /// Decodes text in this encoding, unless it starts with a byte order mark.
    pub fn encoding(self, encoding: Encoding) -> Self {
        ReadOptions { encoding: Some(encoding.0), ..self }
    }

    /// Gives these rules to a grid that has none.
    pub fn rules(self, preset: Preset) -> Self {
        ReadOptions { rules: Some(preset), ..self }
    }

    /// Whether 0 and black are the free cells of a matrix or a picture, in place of 1 and white.
    pub fn invert(self, invert: bool) -> Self {
        ReadOptions { invert, ..self }
    }

    /// Reads each square of `side` by `side` pixels in a picture as one cell.
    pub fn cell_pixels(self, side: NonZeroU32) -> Self {
        ReadOptions { cell_pixels: Some(side), ..self }
    }

    /// Reads a picture's pixels of this brightness or more as white, and all others as black. Black
    /// is 0 and white is 255, and fractions serve pictures of 16 bits. A cell of several pixels is
    /// then what most of them are. Without it, a picture that is not clearly of two shades is refused.
    pub fn threshold(self, brightness: f32) -> Self {
        ReadOptions { threshold: Some((brightness * f32::from(SHADE_STEP)).ceil() as u16), ..self }
    }

    /// Refuses a level that would take more than `bytes`, or whose text does, with an error that
    /// [is over budget](ReadError::is_over_budget). By default only the size limits hold.
    pub fn memory(self, bytes: u64) -> Self {
        ReadOptions {
            memory: Some(Allowance::Bytes(bytes.try_into().unwrap_or(usize::MAX))),
            ..self
        }
    }

    pub(super) fn check_memory(self, bytes: usize) -> Result<(), ReadError> {
        if self.memory.is_some_and(|most| !most.covers(bytes)) {
            return Err(ReadError::over_budget());
        }
        Ok(())
    }

    pub(super) fn check_size(self, width: usize, height: usize) -> Result<(), ReadError> {
        check_size(width, height).map_err(ReadError::at_start)?;
        if let Some(most) = self.most_cells.filter(|&most| width * height > most) {
            let cause = format!("the board passes the board size limit here, of {most} cells");
            return Err(ReadError::at_start(cause));
        }
        self.check_memory(width * height * size_of::<Tile>())
    }

    /// An empty board with the texts and rules of `prototype`. Every reader gets its board here, so
    /// that nothing is allocated for one that is too large.
    pub(super) fn board(
        self,
        prototype: &Draft,
        width: usize,
        height: usize,
    ) -> Result<Draft, ReadError> {
        self.check_size(width, height)?;
        let mut board = prototype.blank(width, height).map_err(ReadError::at_start)?;
        board.is_sketch = self.is_sketch;
        Ok(board)
    }
}

/// A one-cell draft that holds the rules, texts and colours until the size of the board is known.
pub(super) fn prototype(rules: Rules) -> Draft {
    Draft::new(1, 1, rules).expect("one cell is within the limits")
}
