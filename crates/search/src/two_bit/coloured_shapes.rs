//! Ranks a position by its shape and its colouring.
//!
//! Slides leave pieces in few shapes, and shuffle their colours thoroughly. So on most boards nearly
//! every colouring of every shape is reached, and a move is only a shuffle of a colouring's bits.

use std::ops::Range;

use super::colourings::{Colourings, Palette};
use super::moved::Moved;
use super::shapes::{self, GONE, Shapes};
use tiltwise_core::level::{Colour, Condition, Move, Position, Tile};
use tiltwise_core::model::Model;

/// How many colourings are shuffled at once, in vectors.
const LANES: usize = 8;

/// One piece of a colouring must have one of some colour ids.
#[derive(Clone, Copy)]
struct Demand {
    shift: u32,
    /// A bit for each colour id.
    allowed: u32,
}

struct Edge {
    direction: Move,
    to: u32,
    /// In `rotations`. It is empty if the colouring stays as it is.
    rotations: Range<u32>,
    /// In `demands`: what the colouring before the move must meet, or else the move loses.
    exits: Range<u32>,
}

struct Shape {
    first_rank: u64,
    pieces: u32,
    edges: Range<u32>,
    /// In `demands`: what a won colouring meets. `None` if there is no such colouring.
    goal: Option<Range<u32>>,
}

pub(crate) struct ColouredShapes {
    shapes: Vec<Shape>,
    edges: Vec<Edge>,
    /// Some bits of a colouring, and how far a move rotates them to the left.
    rotations: Vec<(u32, u32)>,
    demands: Vec<Demand>,
    /// By the number of pieces.
    colourings: Vec<Option<Colourings>>,
    colour_mask: u32,
    pub(super) size: u64,
    pub(super) start: u64,
}

/// Appends to a list, and tells where.
fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = list.len() as u32;
    list.extend(items);
    start..list.len() as u32
}

#[inline(always)]
fn part<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

/// A bit for each colour id that fits `wanted` and is not `barred`.
fn allowed(model: &Model, wanted: Option<Colour>, barred: Range<u32>) -> u32 {
    let fits = |(id, colour): (u32, &Colour)| {
        u32::from(colour.fits(wanted) && !barred.contains(&id)) << id
    };
    (0..).zip(&model.goal.colours).map(fits).sum()
}

/// For each piece of a shape, the colour ids with which it is won.
fn winning_colours(model: &Model, shape: &Position) -> Option<Vec<u32>> {
    let (level, goal) = (model.level, &model.goal);
    let target = |cell| match level.tile(cell) {
        Tile::Target(wanted) if goal.cover.is_some() => Some(wanted),
        _ => None,
    };
    let targets = shape.pieces.iter().map(|piece| target(piece.cell));
    #[deny(clippy::wildcard_enum_match_arm)]
    let may_hold = |&condition: &Condition| match condition {
        Condition::Cover => goal.cover == Some(targets.clone().flatten().count() as u32),
        Condition::Clear(colour) => {
            shape.pieces.len() <= level.pieces().iter().filter(|it| it.colour != colour).count()
        }
        Condition::Keep(_) | Condition::Left(_) | Condition::Collect | Condition::Never => {
            level.holds(condition, shape)
        }
        _ => unreachable!(),
    };
    let colours = |target: Option<_>| allowed(model, target.flatten(), goal.cleared.clone());
    level.rules().goal.iter().all(may_hold).then(|| targets.map(colours).collect())
}

/// The rotations that take each piece's colour id to its new place.
fn rotations(edge: &shapes::Edge, bits: u32) -> impl Iterator<Item = (u32, u32)> {
    let mut masks = [0; 32];
    for (piece, &place) in (0u32..).zip(&edge.places).filter(|&(_, &place)| place != GONE) {
        let distance = (u32::from(place) * bits).wrapping_sub(piece * bits) % 32;
        masks[distance as usize] |= ((1 << bits) - 1) << (piece * bits);
    }
    let is_shuffle = !edge.exits.is_empty() || masks[1..] != [0; 31];
    // The first stays even if it is empty, to tell that all pieces leave from that none moves.
    masks.into_iter().zip(0..).filter(move |&(mask, by)| is_shuffle && (mask != 0 || by == 0))
}

impl ColouredShapes {
    pub(super) fn new(model: &Model, palette: &Palette, graph: &Shapes) -> Self {
        let (level, bits) = (model.level, palette.bits);
        let mut all = ColouredShapes {
            shapes: Vec::with_capacity(graph.positions.len()),
            edges: Vec::new(),
            rotations: Vec::new(),
            demands: Vec::new(),
            colourings: (0..=level.pieces().len()).map(|_| None).collect(),
            colour_mask: (1 << bits) - 1,
            size: 0,
            start: 0,
        };
        let any_colour = allowed(model, None, 0..0);
        let mut demand = |pieces: &mut dyn Iterator<Item = (u32, u32)>| {
            let choosy = pieces.filter(|&(_, allowed)| allowed != any_colour);
            let demands = choosy.map(|(piece, allowed)| Demand { shift: piece * bits, allowed });
            append(&mut all.demands, demands)
        };
        let shapes = graph.positions.iter().zip(&graph.edges).zip(graph.useful_moves());
        for ((position, edges), useful) in shapes {
            let edge = |direction: Move| {
                let edge =
                    edges[direction.index()].as_ref().filter(|_| useful[direction.index()])?;
                let exit = |&(piece, wanted): &(u8, _)| {
                    (piece.into(), allowed(model, wanted, 0..model.goal.kept))
                };
                let exits = demand(&mut edge.exits.iter().map(exit));
                let rotations = append(&mut all.rotations, rotations(edge, bits));
                Some(Edge { direction, to: edge.to, rotations, exits })
            };
            let edges = append(&mut all.edges, Move::ALL.into_iter().filter_map(edge));
            let goal = winning_colours(model, position).map(|sets| demand(&mut (0..).zip(sets)));
            let pieces = position.pieces.len() as u32;
            all.shapes.push(Shape { first_rank: all.size, pieces, edges, goal });
            let colourings = all.colourings[pieces as usize]
                .get_or_insert_with(|| Colourings::new(palette, pieces));
            all.size += colourings.words.len() as u64;
        }
        let id = |colour| model.goal.colour_id(colour).expect("each piece has a colour id");
        let start = level.pieces().iter().rev().fold(0, |word, it| word << bits | id(it.colour));
        all.start = all.colourings_of(&all.shapes[0]).rank(start).into();
        all
    }

    pub(super) fn bytes(&self) -> u64 {
        let lists = size_of_val(&self.shapes[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.rotations[..])
            + size_of_val(&self.demands[..]);
        lists as u64 + self.colourings.iter().flatten().map(Colourings::bytes).sum::<u64>()
    }

    #[inline(always)]
    fn colourings_of(&self, shape: &Shape) -> &Colourings {
        self.colourings[shape.pieces as usize].as_ref().expect("they are made with the shape")
    }

    fn shape_of(&self, rank: u64) -> usize {
        self.shapes.partition_point(|shape| shape.first_rank <= rank) - 1
    }

    pub(super) fn may_lead(&self, from: Range<u64>, to: u64) -> bool {
        let (shapes, to) =
            (self.shape_of(from.start)..=self.shape_of(from.end - 1), self.shape_of(to));
        let mut edges = self.shapes[shapes].iter().flat_map(|it| part(&self.edges, &it.edges));
        edges.any(|edge| edge.to as usize == to)
    }

    #[inline(always)]
    fn meets(&self, word: u32, demands: &[Demand]) -> bool {
        demands.iter().all(|it| it.allowed >> (word >> it.shift & self.colour_mask) & 1 == 1)
    }

    #[inline(always)]
    pub(super) fn expand(&self, mut ranks: &[u64], directions: &[Move], moved: &mut Moved) {
        let mut number = self.shape_of(ranks[0]);
        while let Some(&first) = ranks.first() {
            while self.shapes.get(number + 1).is_some_and(|next| next.first_rank <= first) {
                number += 1;
            }
            let shape = &self.shapes[number];
            let end = shape.first_rank + self.colourings_of(shape).words.len() as u64;
            let own;
            (own, ranks) = ranks.split_at(ranks.iter().take_while(|&&rank| rank < end).count());
            for edge in part(&self.edges, &shape.edges) {
                if directions.contains(&edge.direction) {
                    self.follow(shape, edge, own, moved);
                }
            }
        }
    }

    /// Makes one move with some positions of one shape.
    #[inline(always)]
    fn follow(&self, shape: &Shape, edge: &Edge, ranks: &[u64], moved: &mut Moved) {
        let (next, words) = (&self.shapes[edge.to as usize], &mut moved.colourings);
        if edge.rotations.is_empty() && next.goal.is_none() {
            let in_next = |&rank: &u64| rank - shape.first_rank + next.first_rank;
            return moved.playing.extend(ranks.iter().map(in_next));
        }
        let (before, after) = (self.colourings_of(shape), self.colourings_of(next));
        words.clear();
        words.extend(ranks.iter().map(|rank| before.words[(rank - shape.first_rank) as usize]));
        if !edge.exits.is_empty() {
            words.retain(|&word| self.meets(word, part(&self.demands, &edge.exits)));
        }
        if !edge.rotations.is_empty() {
            let count = words.len();
            words.extend([0; LANES - 1]);
            for lanes in words.as_chunks_mut::<LANES>().0 {
                let mut shuffled = [0; LANES];
                for &(mask, by) in part(&self.rotations, &edge.rotations) {
                    for lane in 0..LANES {
                        shuffled[lane] |= (lanes[lane] & mask).rotate_left(by);
                    }
                    // Otherwise the compiler puts the rotations into vectors, and not the lanes.
                    std::hint::black_box(());
                }
                *lanes = shuffled;
            }
            words.truncate(count);
        }
        let rank = |word: u32| next.first_rank + u64::from(after.rank(word));
        if let Some(goal) = &next.goal {
            let won = words.extract_if(.., |word| self.meets(*word, part(&self.demands, goal)));
            moved.won.extend(won.map(rank));
        }
        let end = moved.playing.len();
        // `extend` would not be inlined, and so not be compiled for the kernel.
        moved.playing.resize(end + words.len(), 0);
        for (out, &word) in moved.playing[end..].iter_mut().zip(&*words) {
            *out = rank(word);
        }
    }
}
