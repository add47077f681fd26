//! The graph of a small level, spelled out for drawing.

use crate::design::context_for;
use crate::design::graph::Explorer;
use crate::design::table::Table;
use crate::level::{Level, Position};
use crate::runtime::{Context, Options, Stop};
use crate::search::Unfinished;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) position: Position,
    pub(crate) depth: usize,
    /// The fewest moves to a win: 0 in a won position, `None` in a dead one.
    pub(crate) to_win: Option<usize>,
    /// In the order of `Move::ALL`. In a won position, every move stays.
    pub(crate) next: [Step; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Stays,
    Loses,
    To(usize),
}

/// The reachable positions in breadth-first order, or `None` if there are more than `most`.
pub(crate) fn graph(
    level: &Level,
    most: usize,
    options: &Options,
) -> Result<Option<Vec<Node>>, Unfinished> {
    nodes(level, most, &context_for(options)).map_err(|cause| Unfinished { cause, lower_bound: 0 })
}

fn nodes(level: &Level, most: usize, context: &Context) -> Result<Option<Vec<Node>>, Stop> {
    let mut explorer = Explorer::new(level, [level.start()], context)?;
    while explorer.graph().len() <= most && explorer.advance()? {}
    if explorer.graph().len() > most {
        return Ok(None);
    }
    let table = Table::new(level, explorer, context)?;
    let node = |row: usize| {
        let distance = table.distances()[row];
        Some(Node {
            position: table.position(row)?,
            depth: table.depth(row)?,
            to_win: (distance != Table::NONE).then_some(distance as usize),
            next: table.successors()[row].map(|next| match next {
                _ if distance == 0 || next as usize == row => Step::Stays,
                Table::NONE => Step::Loses,
                _ => Step::To(next as usize),
            }),
        })
    };
    Ok((0..table.rows()).map(node).collect())
}
