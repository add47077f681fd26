//! The graph of a level's shapes. A *shape* is a position [without its colours](crate::projection): the
//! cells that hold a piece, and what is used up.
//!
//! One move of a shape, with a colour for each piece, tells what becomes of every position of that shape:
//!
//! ```text
//! 0.1            ...
//! .#.   D gives  .#1   so the colours of pieces 0, 1, 2 now stand in the order 1, 0, 2
//! ..2            0.2
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::graph::{Explorer, Graph, LOST};
use crate::projection::{self, Replayed};
use tiltwise_core::level::{Colour, Condition, Fate, Level, Move, Position, Tile};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::{ColumnCodec, PieceColumns, bits};

/// As many as a colouring can have.
pub(super) const MOST_PIECES: usize = 32;
/// Under these rules no piece goes, jumps or passes another. So `L` and `R` keep the pieces in order.
const KEEP_ROWS: Features = {
    use Feature::*;
    (Features::CLASSIC.without(&[OpenEdge, Merge, Hole, ColouredHole, Pit]))
        .with(&[Outside, OneWay, Gate, ShutGate, Door, Button, Key])
};
/// About the most memory that a shuffle takes while the ranking is made.
const SHUFFLE_BYTES: u64 = 320;
/// The place of a piece that has left.
pub(super) const GONE: u8 = u8::MAX;

/// By piece: its number after a move, or [`GONE`]. Pieces are numbered in the order of their cells.
type Places = [u8; MOST_PIECES];

/// What a move does to the colours. Many moves do the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shuffle {
    pub(super) places: Places,
    /// The pieces that leave, each with the colour that its exit is for.
    pub(super) exits: Vec<(u8, Option<Colour>)>,
}

/// Every shape that follows from the start, which is the first.
pub(super) struct Shapes {
    pub(super) graph: Graph,
    /// By shape and direction, the number of its shuffle.
    pub(super) edges: Vec<[u32; 4]>,
    pub(super) shuffles: Vec<Shuffle>,
    /// By shape.
    pub(super) pieces: Vec<u8>,
    /// The shapes that some colours win, each with the colour ids for each piece.
    pub(super) goals: Vec<(usize, Vec<u32>)>,
}

/// The level with a colour for each piece.
fn numbered(colourless: &Level) -> Level {
    let mut draft = colourless.draft().clone();
    draft.colours = (0..MOST_PIECES).map(|number| number.to_string().into()).collect();
    draft.pieces.iter_mut().enumerate().for_each(|(number, it)| it.colour = Colour::new(number));
    draft.finish().expect("colours are no part of what makes a level valid")
}

/// A bit for each colour id that fits `wanted` and is not `barred`.
pub(super) fn allowed(model: &Model, wanted: Option<Colour>, barred: Range<u32>) -> u32 {
    let fits = |(id, colour): (u32, &Colour)| {
        u32::from(colour.fits(wanted) && !barred.contains(&id)) << id
    };
    (0..).zip(&model.goal.colours).map(fits).sum()
}

/// For each piece of a shape that is won without colours, the colour ids with which it is won.
fn winning_colours(model: &Model, shape: &Position) -> Vec<u32> {
    let wanted = |cell| match model.level.tile(cell) {
        Tile::Target(wanted) if model.goal.cover.is_some() => wanted,
        _ => None,
    };
    shape
        .pieces
        .iter()
        .map(|it| allowed(model, wanted(it.cell), model.goal.cleared.clone()))
        .collect()
}

/// For each move of a batch, where its pieces end up.
#[inline(always)]
fn places(after: &PieceColumns, members: usize, gone: u32) -> Vec<Places> {
    let (mut all, mut lower) = (vec![[GONE; MOST_PIECES]; after.len()], vec![0u32; after.len()]);
    for member in 0..members {
        lower.fill(0);
        for other in 0..members {
            for ((lower, own), other) in
                lower.iter_mut().zip(after.member(member)).zip(after.member(other))
            {
                *lower += u32::from(other < own);
            }
        }
        for ((places, &lower), &cell) in all.iter_mut().zip(&lower).zip(after.member(member)) {
            places[member] = if cell == gone { GONE } else { lower as u8 };
        }
    }
    all
}

/// Only the plain move tells where a piece leaves.
#[deny(clippy::wildcard_enum_match_arm)]
fn exits(
    level: &Level,
    explorer: &Explorer,
    shape: usize,
    direction: Move,
) -> Vec<(u8, Option<Colour>)> {
    let (position, mut exits) = (explorer.position(shape), Vec::new());
    explorer.mover.level().travel(&position, direction, |travel| {
        let piece = position.pieces.partition_point(|it| it.cell < travel.from) as u8;
        match travel.fate {
            Fate::Halted | Fate::Crashed => {}
            Fate::Sank => exits.push((piece, level.tile(travel.to).colour())),
            Fate::FellOff | Fate::Endless => exits.push((piece, None)),
            Fate::Merged | Fate::WrongHole | Fate::Cancelled | Fate::Matched => {
                unreachable!("the level has none of these")
            }
            _ => unreachable!(),
        }
    });
    exits
}

impl Shapes {
    /// About the most memory that a shape takes while the ranking is made.
    pub(super) const BYTES_EACH: u64 = 160;

    /// The explorer has the whole graph of the colourless level, which has no more pieces than a
    /// colouring takes.
    pub(super) fn new(model: &Model, explorer: Explorer, context: &Context) -> Result<Self, Stop> {
        let (level, members) = (model.level, model.level.pieces().len());
        let gone = ColumnCodec::new(&explorer.mover).gone();
        let read = |Replayed { numbers, before, after, .. }: &Replayed| {
            let present =
                |at| (0..members).take_while(|&it| before.member(it)[at] != gone).count() as u8;
            let places = context.kernel().dispatch(
                #[inline(always)]
                || places(after, members, gone),
            );
            (numbers.clone(), places, Vec::from_iter((0..before.len()).map(present)))
        };
        let count = explorer.graph.len();
        let (mut edges, mut pieces) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let still = Shuffle {
            places: std::array::from_fn(|it| if it < members { it as u8 } else { GONE }),
            exits: Vec::new(),
        };
        let (mut shuffles, mut known) = (vec![still.clone()], FxHashMap::from_iter([(still, 0)]));
        let directions =
            if KEEP_ROWS.covers(model.features) { &Move::ALL[..2] } else { &Move::ALL };
        projection::replay(
            &explorer,
            &numbered(explorer.mover.level()),
            directions,
            context,
            read,
            |(shapes, places, present)| {
                for (at, shape) in shapes.clone().enumerate() {
                    edges.push(Move::ALL.map(|direction| {
                        let Some(&places) = places.get(direction.index() * shapes.len() + at)
                        else {
                            return 0;
                        };
                        let leaves = places[..present[at].into()].contains(&GONE);
                        let exits = if leaves {
                            exits(level, &explorer, shape, direction)
                        } else {
                            Vec::new()
                        };
                        *known.entry(Shuffle { places, exits }).or_insert_with_key(|shuffle| {
                            shuffles.push(shuffle.clone());
                            shuffles.len() as u32 - 1
                        })
                    }));
                }
                pieces.extend(present);
                context.require(
                    count as u64 * Self::BYTES_EACH + shuffles.len() as u64 * SHUFFLE_BYTES,
                )
            },
        )?;
        let may_stay = level
            .pieces()
            .iter()
            .filter(|it| !level.rules().wants(Condition::Clear(it.colour)))
            .count();
        let wins = explorer
            .wins()
            .iter()
            .map(|&it| it as usize)
            .filter(|&it| usize::from(pieces[it]) <= may_stay);
        let goals =
            wins.map(|shape| (shape, winning_colours(model, &explorer.position(shape)))).collect();
        Ok(Shapes { graph: explorer.into_graph(), edges, shuffles, pieces, goals })
    }

    /// By shuffle, whether it keeps the colouring. And by shape, a bit for each direction whose move
    /// may find a new position.
    ///
    /// It cannot if it changes nothing. Nor can it if, for every edge that leads to its shape, the
    /// same direction does at once what both moves do together: the result was then reached no
    /// later than the position itself. A slide back along the same axis is mostly of that kind.
    /// No edge need lead to the start, and colours may bar a move by which a piece leaves.
    pub(super) fn useful_moves(&self, context: &Context) -> Result<(Vec<bool>, Vec<u8>), Stop> {
        let (ends, members) = (self.graph.edges(), usize::from(self.pieces[0]));
        let is_still = Vec::from_iter(self.shuffles.iter().map(|it| {
            it.exits.is_empty()
                && it.places.iter().zip(0..).all(|(&place, piece)| place == piece || place == GONE)
        }));
        let changes = |shape: usize, way: usize| {
            let to = ends[shape][way];
            (to != LOST) & ((to as usize != shape) | !is_still[self.edges[shape][way] as usize])
        };
        let does_both = |direct: u32, first: u32, second: u32| {
            let shuffle = |number: u32| &self.shuffles[number as usize];
            let then =
                |place: &u8| shuffle(second).places.get(usize::from(*place)).unwrap_or(&GONE);
            shuffle(direct).exits.is_empty()
                && (direct == second && is_still[first as usize]
                    || shuffle(first).places[..members]
                        .iter()
                        .map(then)
                        .eq(&shuffle(direct).places[..members]))
        };
        let changing = Vec::from_iter(
            (0..ends.len())
                .map(|shape| (0..4).map(|way| u8::from(changes(shape, way)) << way).sum::<u8>()),
        );
        let mut useful = vec![0; ends.len()];
        useful[0] = changing[0];
        for (shape, (direct_ends, direct)) in ends.iter().zip(&self.edges).enumerate() {
            if shape % (1 << 16) == 0 {
                context.check()?;
            }
            for first in bits(changing[shape].into()) {
                let between = direct_ends[first] as usize;
                let same_end = (0..4)
                    .map(|way| u8::from(direct_ends[way] == ends[between][way]) << way)
                    .sum::<u8>();
                useful[between] |= changing[between] & !same_end;
                for way in bits((changing[between] & !useful[between]).into()) {
                    useful[between] |=
                        u8::from(!does_both(direct[way], direct[first], self.edges[between][way]))
                            << way;
                }
            }
        }
        Ok((is_still, useful))
    }
}
