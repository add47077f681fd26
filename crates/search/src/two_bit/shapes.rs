//! The graph of a level's shapes. A *shape* is a position without its colours: the cells that hold
//! a piece, and what is used up.
//!
//! Unless pieces merge, colours never decide where a piece goes. They only decide whether it may
//! leave there, and whether the result is won. So one plain move of a shape tells what becomes of
//! every position of that shape:
//!
//! ```text
//! 0.1            ...
//! .#.   D gives  .#1   so the colours of pieces 0, 1, 2 now stand in the order 1, 0, 2
//! ..2            0.2
//! ```

use crate::plain_graph::PlainGraph;
use tiltwise_core::level::{Cell, Colour, Condition, Fate, Level, Move, Piece, Position, Tile};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::{Context, Stop};

/// The rules under which [`colourless`] moves pieces as the level does, if that move does not lose.
pub(super) const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Merge])
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// As many as a colouring can have.
const MOST_PIECES: usize = 32;
/// The place of a piece that has left.
pub(super) const GONE: u8 = u8::MAX;
/// The shapes that are moved side by side.
const BATCH: usize = 1024;

/// The level with one colour. Its goal is never met, but loses with too few pieces as before.
pub(super) fn colourless(level: &Level) -> Level {
    let mut draft = level.draft().clone();
    draft.pieces.iter_mut().for_each(|piece| piece.colour = Colour::PLAIN);
    for tile in &mut draft.tiles {
        if let Tile::Hole(wanted) | Tile::Pit(wanted) = tile {
            *wanted = None;
        }
    }
    draft.rules.goal.retain(|condition| matches!(condition, Condition::Left(_)));
    draft.rules.goal.push(Condition::Never);
    draft.finish().expect("colours are no part of what makes a level valid")
}

/// One move of a shape that does not lose for every colouring.
pub(super) struct Edge {
    /// The number of the shape that it leads to.
    pub(super) to: u32,
    /// By piece: its number after the move, or [`GONE`]. Pieces are numbered in the order of their cells.
    pub(super) places: [u8; MOST_PIECES],
    /// The pieces that leave, each with the colour that its exit is for.
    pub(super) exits: Box<[(u8, Option<Colour>)]>,
}

/// Every shape that follows from the start, which is the first.
pub(super) struct Shapes {
    /// Positions of the colourless level.
    pub(super) positions: Vec<Position>,
    /// By shape and direction.
    pub(super) edges: Vec<[Option<Edge>; 4]>,
}

/// The result of a move, and its edge without the number of that result.
#[deny(clippy::wildcard_enum_match_arm)]
fn follow(
    (level, colourless): (&Level, &Level),
    shape: &Position,
    direction: Move,
) -> Option<(Position, Edge)> {
    let number_in = |pieces: &[Piece], cell| pieces.partition_point(|it| it.cell < cell);
    let (mut ends, mut exits) = ([None::<Cell>; MOST_PIECES], Vec::new());
    let after = colourless.travel(shape, direction, |travel| {
        let piece = number_in(&shape.pieces, travel.from);
        match travel.fate {
            Fate::Halted | Fate::Crashed => ends[piece] = Some(travel.to),
            Fate::Sank => exits.push((piece as u8, level.tile(travel.to).colour())),
            Fate::FellOff | Fate::Endless => exits.push((piece as u8, None)),
            Fate::Merged | Fate::WrongHole => unreachable!("the level has neither"),
            _ => unreachable!(),
        }
    });
    let places = ends.map(|end| end.map_or(GONE, |cell| number_in(&after.pieces, cell) as u8));
    colourless.loss(&after).is_none().then(|| (after, Edge { to: 0, places, exits: exits.into() }))
}

impl Shapes {
    /// About the most memory that a shape takes while the graph is made.
    pub(super) fn bytes_each(&Model { level, .. }: &Model) -> u64 {
        let spendable = level.cells_where(Tile::can_be_spent).len();
        (size_of::<[Option<Edge>; 4]>() + 320 + 16 * level.pieces().len() + 8 * spendable) as u64
    }

    /// The level has no more pieces than a colouring takes.
    pub(super) fn new(level: &Level, context: &Context) -> Result<Self, Stop> {
        let colourless = colourless(level);
        let (mut graph, mut edges) = (PlainGraph::new(colourless.start()), Vec::new());
        let follow = |shape: &Position, way| follow((level, &colourless), shape, way);
        while let Some(batch) = graph.expand(BATCH, context, follow)? {
            let numbered = |(to, edge)| Edge { to, ..edge };
            edges.extend(batch.into_iter().map(|row| row.map(|edge| edge.map(numbered))));
        }
        Ok(Shapes { positions: graph.positions, edges })
    }

    /// By shape and direction: whether that move may find a new position.
    ///
    /// It cannot if it changes nothing. Nor can it if, for every edge that leads to its shape, the
    /// same direction does at once what both moves do together: the result was then reached no
    /// later than the position itself. A slide back along the same axis is mostly of that kind.
    /// No edge need lead to the start, and colours may bar a move by which a piece leaves.
    pub(super) fn useful_moves(&self) -> Vec<[bool; 4]> {
        let mut useful = vec![[false; 4]; self.edges.len()];
        useful[0] = [true; 4];
        let is_idle = |shape: usize, edge: &Edge| {
            let is_in_place = |(place, piece): (&u8, u8)| *place == piece || *place == GONE;
            edge.to as usize == shape && edge.places.iter().zip(0..).all(is_in_place)
        };
        for (shape, direct) in self.edges.iter().enumerate() {
            for first in direct.iter().flatten().filter(|first| !is_idle(shape, first)) {
                let between = first.to as usize;
                for (way, second) in self.edges[between].iter().enumerate() {
                    let Some(second) = second.as_ref().filter(|it| !is_idle(between, it)) else {
                        continue;
                    };
                    let then = |place: u8| *second.places.get(usize::from(place)).unwrap_or(&GONE);
                    let does_both = |direct: &Edge| {
                        (direct.to, direct.places) == (second.to, first.places.map(then))
                            && direct.exits.is_empty()
                    };
                    useful[between][way] =
                        useful[between][way] || !direct[way].as_ref().is_some_and(does_both);
                }
            }
        }
        useful
    }
}
