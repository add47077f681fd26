//! Retrograde analysis under any rules, on the graph of positions.

use super::{Engine, Filter, Histogram, Job, Visit};
use crate::graph::{Distance, Explorer};
use crate::template::{Layout, PieceSet, Template, arrangements};
use tiltwise_core::level::{Piece, Position, Tile};
use tiltwise_core::model::{Feature, Features};
use tiltwise_core::runtime::Stop;

/// Searches from all starts with the same pieces at once, then backwards from the wins.
pub(super) struct General<'a> {
    template: &'a Template,
    /// The distance of every start, in the order in which they are listed.
    distances: Vec<Distance>,
}

/// The starts that place these pieces, each with the layout's fixed pieces.
fn starts(layout: &Layout, piece_set: &PieceSet) -> impl Iterator<Item = Vec<Piece>> {
    arrangements(piece_set, &layout.free).map(|mut pieces| {
        pieces.extend(layout.level.pieces());
        pieces.sort_unstable();
        pieces
    })
}

impl<'a> General<'a> {
    pub(super) fn new(template: &'a Template) -> Self {
        General { template, distances: Vec::new() }
    }
}

impl Engine for General<'_> {
    fn solve(&mut self, job: Job, histogram: &mut Histogram) -> Result<bool, Stop> {
        let Job { layout, context } = job;
        self.distances.clear();
        let all = self.template.starts(layout.free.len()).and_then(|all| usize::try_from(all).ok());
        let held = all.unwrap_or(usize::MAX).saturating_mul(size_of::<Distance>());
        let context = &context.reserve(held as u64)?;
        self.distances.try_reserve_exact(held / size_of::<Distance>()).map_err(|_| Stop::Memory)?;
        for piece_set in self.template.piece_sets(layout.free.len()) {
            let first = arrangements(&piece_set, &layout.free).next().expect("the pieces fit");
            let level = layout.with_start(&first);
            let positions = starts(layout, &piece_set).map(|pieces| Position::new(pieces, vec![]));
            let mut explorer = Explorer::new(&level, positions, context)?;
            while explorer.advance()? {}
            let graph = explorer.into_graph();
            self.distances.extend(&graph.distances(context)?[graph.layer(0)]);
        }
        self.distances.iter().for_each(|&distance| histogram.add(distance, 1));
        Ok(true)
    }

    fn each(&self, job: Job, wanted: &Filter, visit: Visit) -> Result<(), Stop> {
        let Job { layout, context } = job;
        let mut distances = self.distances.iter().enumerate();
        for piece_set in self.template.piece_sets(layout.free.len()) {
            for (pieces, (number, &distance)) in starts(layout, &piece_set).zip(&mut distances) {
                if number % (1 << 16) == 0 {
                    context.check()?;
                }
                if let Some(length) = distance.length().filter(|_| wanted.accepts(distance)) {
                    visit(length, &|| pieces.clone());
                }
            }
        }
        Ok(())
    }
}

/// For layouts with too many starts. It searches from one board, and solves those positions that
/// the template and the kit could have made too.
pub(super) struct Nearby<'a> {
    template: &'a Template,
    most_positions: usize,
    /// No longer start is wanted.
    most_moves: usize,
    starts: Vec<(Distance, Vec<Piece>)>,
}

impl<'a> Nearby<'a> {
    /// Under these, a position in which nothing is spent plays just as a start with its pieces does.
    const COVERS: Features = {
        use Feature::*;
        Features::CLASSIC
            .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
            .with(&[Cancel, Swap, Match, Stick, Boxes, Mirror, Reverse, Join])
    };

    pub(super) fn new(template: &'a Template, most_positions: usize, most_moves: usize) -> Self {
        Nearby { template, most_positions, most_moves, starts: Vec::new() }
    }
}

impl Engine for Nearby<'_> {
    fn solve(&mut self, job: Job, histogram: &mut Histogram) -> Result<bool, Stop> {
        let Job { layout, context } = job;
        const MOST_STARTS: usize = 4096;
        self.starts.clear();
        let level = &layout.level;
        let mut explorer = Explorer::new(level, [level.start()], context)?;
        let mut is_whole = false;
        while !is_whole && explorer.graph.len() <= self.most_positions {
            let graph = &explorer.graph;
            // Only the other starts repay going on, and they need the whole graph. One that is large
            // and still doubles at each depth will not end in time.
            let is_settled = graph.first_win.is_some() || graph.depth() >= self.most_moves;
            let is_doubling = 2 * graph.layer(graph.depth()).len() > graph.len();
            if is_settled && is_doubling && graph.len() > MOST_STARTS {
                break;
            }
            is_whole = !explorer.advance()?;
        }
        if explorer.graph.first_win.is_none() {
            return Ok(true);
        }
        // A search that was cut short still holds every shortest solution of its own start.
        let mut distances = explorer.graph.distances(context)?;
        let takes_others = is_whole && Self::COVERS.covers(self.template.features);
        distances.truncate(if takes_others { MOST_STARTS } else { 1 });
        let is_from_kit = |piece: &&Piece| {
            level.tile(piece.cell) == Tile::Floor
                && self.template.floor.binary_search(&piece.cell).is_ok()
        };
        let fixed = |pieces: &[Piece]| -> Vec<Piece> {
            pieces.iter().filter(|piece| !is_from_kit(piece)).copied().collect()
        };
        let own_fixed = fixed(level.pieces());
        for (number, &distance) in
            distances.iter().enumerate().filter(|it| *it.1 != Distance::NO_WIN)
        {
            let Position { pieces, spent, .. } = explorer.position(number);
            let is_complete = spent.is_empty() && pieces.len() == level.pieces().len();
            if is_complete && fixed(&pieces) == own_fixed {
                histogram.add(distance, 1);
                self.starts.push((distance, pieces));
            }
        }
        Ok(true)
    }

    fn each(&self, _: Job, wanted: &Filter, visit: Visit) -> Result<(), Stop> {
        for (distance, pieces) in self.starts.iter().filter(|start| wanted.accepts(start.0)) {
            visit(distance.length().expect("an accepted start wins"), &|| pieces.clone());
        }
        Ok(())
    }
}
