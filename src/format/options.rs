//! What a caller may say about its input, and the limits that reading keeps to.

use std::num::NonZeroU32;

use encoding_rs::Encoding;

use super::ReadError;
use crate::level::{Draft, Preset, Rules, Tile, check_size};

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    Tilt,
    Contest,
    Rit,
    Atcoder,
    Icpc,
    #[cfg_attr(feature = "cli", value(alias = "lm-solve"))]
    Lmsolve,
    Matrix,
    Npy,
    #[cfg_attr(feature = "cli", value(aliases = ["png", "pgm", "bmp", "jpeg", "jpg"]))]
    Picture,
    #[cfg_attr(feature = "cli", value(alias = "map"))]
    Movingai,
}

/// What a level is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    #[default]
    Play,
    /// A grid without pieces stays empty, where the rules `gather` would fill it.
    Template,
    /// The level becomes its [`swarm`](super::swarm).
    Swarm,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadOptions {
    /// Without one, each level's content decides.
    pub(crate) format: Option<Format>,
    /// Without one, text is UTF-8. A byte order mark outranks both.
    pub(crate) encoding: Option<&'static Encoding>,
    /// The rules of a grid that has none.
    pub(crate) rules: Option<Preset>,
    /// In a matrix or a picture, 0 and black are free.
    pub(crate) invert: bool,
    /// The side of a picture's cell, in pixels.
    pub(crate) cell_pixels: Option<NonZeroU32>,
    /// Only the largest connected part of a swarm's maze is kept.
    pub(crate) largest: bool,
    pub(crate) purpose: Purpose,
    /// A lower board size limit, for a caller that cannot use larger boards.
    pub(crate) most_cells: Option<usize>,
    /// The most memory for one level, and as much again for its text.
    pub(crate) memory: Option<usize>,
}

impl ReadOptions {
    pub(super) fn afford(self, bytes: usize) -> Result<(), ReadError> {
        if self.memory.is_some_and(|most| bytes > most) {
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
        self.afford(width * height * size_of::<Tile>())
    }

    /// An empty board with the texts and rules of `model`. Every reader gets its board here, so
    /// that nothing is allocated for one that is too large.
    pub(super) fn board(
        self,
        model: &Draft,
        width: usize,
        height: usize,
    ) -> Result<Draft, ReadError> {
        self.check_size(width, height)?;
        model.blank(width, height).map_err(ReadError::at_start)
    }
}

/// Holds rules, and later texts and colours, until the size of the board is known.
pub(super) fn model(rules: Rules) -> Draft {
    Draft::new(1, 1, rules).expect("one cell is within the limits")
}
