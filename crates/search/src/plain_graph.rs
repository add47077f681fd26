//! The graph that the plain move makes of a few positions, for the engines that search on top of it.

use rustc_hash::FxHashMap;
use tiltwise_core::level::{Move, Position};
use tiltwise_core::runtime::{Context, Stop};

/// The positions that one job moves.
const JOB: usize = 64;

/// By direction: the number of the position that a move leads to, and the caller's label for it.
pub(crate) type Edges<Label> = [Option<(u32, Label)>; 4];

/// Positions are numbered breadth-first, from the start.
pub(crate) struct PlainGraph {
    pub(crate) positions: Vec<Position>,
    numbers: FxHashMap<Position, u32>,
    expanded: usize,
}

impl PlainGraph {
    pub(crate) fn new(start: Position) -> Self {
        PlainGraph {
            positions: vec![start.clone()],
            numbers: FxHashMap::from_iter([(start, 0)]),
            expanded: 0,
        }
    }

    /// The edges of up to `most` more positions, in order, or `None` once the graph is whole.
    /// `follow` gives the result of a move that is an edge, and its label.
    pub(crate) fn expand<Label: Send>(
        &mut self,
        most: usize,
        context: &Context,
        follow: impl Fn(&Position, Move) -> Option<(Position, Label)> + Sync,
    ) -> Result<Option<Vec<Edges<Label>>>, Stop> {
        let next = &self.positions[self.expanded..self.positions.len().min(self.expanded + most)];
        self.expanded += next.len();
        let results = context.try_map(next.chunks(JOB), &mut Vec::new(), |(): &mut (), job| {
            let of = |position| Move::ALL.map(|direction| follow(position, direction));
            context.check().map(|()| Vec::from_iter(job.iter().map(of)))
        })?;
        let mut number = |(after, label): (Position, Label)| {
            let to = self.numbers.entry(after).or_insert_with_key(|after| {
                self.positions.push(after.clone());
                self.positions.len() as u32 - 1
            });
            (*to, label)
        };
        let edges = results.into_iter().flatten().map(|row| row.map(|edge| edge.map(&mut number)));
        Ok(Some(Vec::from_iter(edges)).filter(|edges| !edges.is_empty()))
    }
}
