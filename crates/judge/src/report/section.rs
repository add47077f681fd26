//! The parts of a report, before a terminal or a page lays them out.

use tiltwise_core::level::Move;

pub struct Section {
    pub title: Option<String>,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Words(String),
    /// A sentence that names a flag or a command, and so is for a terminal alone.
    Advice(String),
    /// Lines that a program reads or prints.
    Verbatim(String),
    /// These moves in turn, from the failing board.
    Steps(Vec<Move>),
    /// Each of these moves on its own from the failing board, with a sentence on what it does.
    FirstMoves(Vec<(Move, String)>),
}

impl Section {
    pub fn new(title: String, blocks: impl IntoIterator<Item = Block>) -> Section {
        Section { title: Some(title), ..Section::untitled(blocks) }
    }

    pub fn untitled(blocks: impl IntoIterator<Item = Block>) -> Section {
        Section { title: None, blocks: blocks.into_iter().collect() }
    }
}
