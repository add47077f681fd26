//! What one call may use, and how it may fail.

use std::fmt::Display;

use serde::Serialize;

use tiltwise_core::format::{self, ReadError, ReadOptions};
use tiltwise_core::level::{Level, Move, Preset};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_core::text::Locale;
use tiltwise_render::{RenderError, Theme, say};

/// The longest request that a host should pass on. Replies are sized to match.
pub const MOST_REQUEST_BYTES: usize = 1 << 20;
const MOST_MOVES: usize = 500_000;

pub(crate) struct Job<'a> {
    pub(crate) context: Context,
    /// The largest board that the call may read or make.
    pub(crate) most_cells: usize,
    /// The language of the reply. What the readers say of a text is always English.
    pub(crate) locale: Locale,
    /// Sends a line of JSON to the page ahead of the reply.
    pub(crate) notify: &'a dyn Fn(Vec<u8>),
}

/// Why a call has no reply, in words for the page's user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CallError(String);

pub(crate) fn refuse(reason: impl Display) -> CallError {
    CallError(reason.to_string())
}

impl From<Stop> for CallError {
    fn from(stop: Stop) -> Self {
        refuse(stop)
    }
}

impl From<RenderError> for CallError {
    fn from(error: RenderError) -> Self {
        refuse(error)
    }
}

impl Job<'_> {
    pub(crate) fn reading(&self) -> ReadOptions {
        let memory = self.context.options().memory_budget() / 2;
        ReadOptions { most_cells: Some(self.most_cells), ..ReadOptions::new().memory(memory) }
    }

    /// The first level, even if its portals are not yet in pairs. It may be drawn and edited, but
    /// not played.
    pub(crate) fn sketch(&self, text: &str, rules: Option<Preset>) -> Result<Level, ReadError> {
        self.first(text, ReadOptions { rules, is_sketch: true, ..self.reading() })
    }

    pub(crate) fn level(&self, text: &str) -> Result<Level, CallError> {
        self.first(text, self.reading()).map_err(refuse)
    }

    /// A refusal in the words of the catalogue.
    pub(crate) fn refusal(&self, key: &str) -> CallError {
        refuse(say!(self.locale, key))
    }

    fn first(&self, text: &str, options: ReadOptions) -> Result<Level, ReadError> {
        let level = format::read_levels_with(text.as_bytes(), options).next();
        let level = level.expect("every input gives a level or an error");
        if level.as_ref().is_err_and(ReadError::is_over_budget) {
            // The readers count their own memory, so a first try has not heard of this.
            let _ = self.context.require_whole_budget();
        }
        level
    }
}

/// Which budget ran out, as a clause.
pub(crate) fn describe_stop(stop: Stop, locale: Locale) -> String {
    match stop {
        Stop::Timeout => say!(locale, "stop.time"),
        Stop::Memory => say!(locale, "stop.memory"),
        _ => stop.to_string(),
    }
}

pub(crate) fn parse_moves(letters: &str) -> Result<Vec<Move>, CallError> {
    let direction = |letter| Move::ALL.into_iter().find(|direction| direction.letter() == letter);
    let moves = letters.chars().map(direction).collect::<Option<Vec<_>>>();
    let refusal = || refuse(format_args!("moves are up to {MOST_MOVES} of U, D, L and R"));
    moves.filter(|moves| moves.len() <= MOST_MOVES).ok_or_else(refusal)
}

pub(crate) fn parse_theme(name: Option<&str>) -> Result<Theme, RenderError> {
    name.map_or(Ok(Theme::default()), str::parse)
}

pub(crate) fn json_line(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string(value).expect("replies have text keys") + "\n").into_bytes()
}
