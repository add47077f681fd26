//! Ranks a position by its shape and its colouring.
//!
//! Slides leave pieces in few shapes, and shuffle their colours thoroughly. So on most boards nearly
//! every colouring of every shape is reached, and a move is only a shuffle of a colouring's bits.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::colourings::{Colourings, Palette};
use super::moved::Moved;
use super::shapes::{GONE, MOST_PIECES, Shapes, allowed};
use crate::round::first;
use tiltwise_core::level::Move;
use tiltwise_core::model::Model;
use tiltwise_core::runtime::{Context, Stop, prefetch};
use tiltwise_kernel::{Picker, Picks};

/// With no larger blocks, a multiplication divides every rank exactly.
const LARGEST_BLOCK: u64 = 1 << 12;

/// With so many positions of a shape in a row, on average, they are moved together.
const SHORTEST_RUN: usize = 24;

/// One piece of a colouring must have one of some colour ids.
#[derive(Clone, Copy)]
struct Demand {
    shift: u32,
    /// A bit for each colour id.
    allowed: u32,
}

struct Shuffle {
    picks: Picks,
    /// The pieces after the move.
    pieces: u32,
    /// In `demands`: what the colouring before the move must meet, or else the move loses.
    exits: Range<u32>,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    /// The first block of the shape that it leads to.
    to: u32,
    /// The number of its shuffle, times 8, plus [`Edge::HAS_DEMANDS`] and its direction.
    how: u32,
}

impl Edge {
    /// Some colourings lose by it, or win.
    const HAS_DEMANDS: u32 = 4;
}

struct Shape {
    first_block: u32,
    /// Its *still* edges, which keep the colouring and cannot win, come before the others.
    first_edge: u32,
    still_edges: u8,
    other_edges: u8,
    pieces: u8,
}

pub(crate) struct ColouredShapes {
    /// The ranks in a *block*. Each shape has whole blocks, so a table finds a rank's shape.
    block: u64,
    /// Times this, a rank has its block in the high word.
    reciprocal: u64,
    shape_of_block: Vec<u32>,
    shapes: Vec<Shape>,
    edges: Vec<Edge>,
    shuffles: Vec<Shuffle>,
    /// By the first block of a shape, in `demands`: what a won colouring meets.
    goals: FxHashMap<u32, Range<u32>>,
    demands: Vec<Demand>,
    /// By the number of pieces.
    colourings: Vec<Colourings>,
    colour_bits: u32,
    picker: Picker,
    pub(super) size: u64,
    pub(super) start: u64,
}

impl ColouredShapes {
    pub(super) fn new(
        model: &Model,
        palette: &Palette,
        graph: &Shapes,
        context: &Context,
    ) -> Result<Self, Stop> {
        let (level, bits, any_colour) = (model.level, palette.bits, allowed(model, None, 0..0));
        // An edge has 29 bits for its shuffle, and a shape has up to four.
        if graph.pieces.len() > 1 << 27 {
            return Err(Stop::Memory);
        }
        let mut demands = Vec::new();
        let mut demand = |pieces: &mut dyn Iterator<Item = (u32, u32)>| {
            let (start, choosy) = (demands.len(), pieces.filter(|it| it.1 != any_colour));
            demands.extend(choosy.map(|(piece, allowed)| Demand { shift: piece * bits, allowed }));
            start as u32..demands.len() as u32
        };
        let shuffles = Vec::from_iter(graph.shuffles.iter().map(|shuffle| {
            let (mut sources, mut pieces) = ([0; MOST_PIECES], 0);
            for (piece, &place) in (0..).zip(&shuffle.places).filter(|it| *it.1 != GONE) {
                (sources[usize::from(place)], pieces) = (piece * bits as u8, pieces + 1);
            }
            let exit = |&(piece, wanted): &(u8, _)| {
                (piece.into(), allowed(model, wanted, 0..model.goal.kept))
            };
            let exits = demand(&mut shuffle.exits.iter().map(exit));
            let picks =
                sources[..pieces as usize].iter().flat_map(|&first| first..first + bits as u8);
            Shuffle { picks: Picks::new(picks), pieces, exits }
        }));
        let fewest = graph.pieces.iter().min().map_or(0, |&it| it.into());
        let colourings =
            |pieces| Colourings::new(palette, if pieces < fewest { 0 } else { pieces });
        let colourings = Vec::from_iter((0..=level.pieces().len() as u32).map(colourings));
        // Shapes with fewer pieces have fewer colourings, and small blocks waste less on them.
        let (most, is_even) = (palette.most_colourings(), fewest as usize == level.pieces().len());
        let block = most
            .div_ceil(if is_even { most.div_ceil(LARGEST_BLOCK) } else { most.div_ceil(64).max(6) })
            .max(2);
        let (mut shape_of_block, mut first_blocks) = (Vec::new(), Vec::new());
        for (shape, &pieces) in (0..).zip(&graph.pieces) {
            first_blocks.push(u32::try_from(shape_of_block.len()).map_err(|_| Stop::Memory)?);
            let blocks = colourings[usize::from(pieces)].words.len().div_ceil(block as usize);
            shape_of_block.extend(std::iter::repeat_n(shape, blocks.max(1)));
        }
        let goal = |(shape, sets): &(usize, Vec<u32>)| {
            (first_blocks[*shape], demand(&mut (0..).zip(sets.iter().copied())))
        };
        let goals = FxHashMap::from_iter(graph.goals.iter().map(goal));
        let (is_still, useful) = graph.useful_moves(context)?;
        let (mut shapes, mut edges) = (Vec::with_capacity(first_blocks.len()), Vec::new());
        for (shape, (ends, numbers)) in graph.graph.edges().iter().zip(&graph.edges).enumerate() {
            if shape % (1 << 16) == 0 {
                context.check()?;
            }
            let (first_edge, mut still_edges) = (edges.len(), 0);
            for way in tiltwise_kernel::bits(useful[shape].into()) {
                let (to, number) = (first_blocks[ends[way] as usize], numbers[way] as usize);
                let has_demands = goals.contains_key(&to) || !shuffles[number].exits.is_empty();
                edges.push(Edge {
                    to,
                    how: (8 * number + way) as u32 | (u32::from(has_demands) * Edge::HAS_DEMANDS),
                });
                if is_still[number] && !has_demands {
                    let last = edges.len() - 1;
                    edges.swap(first_edge + still_edges, last);
                    still_edges += 1;
                }
            }
            shapes.push(Shape {
                first_block: first_blocks[shape],
                first_edge: first_edge as u32,
                still_edges: still_edges as u8,
                other_edges: (edges.len() - first_edge - still_edges) as u8,
                pieces: graph.pieces[shape],
            });
        }
        // Four edges are read from any shape.
        edges.extend([Edge::default(); 4]);
        let id = |colour| model.goal.colour_id(colour).expect("each piece has a colour id");
        let start = level.pieces().iter().rev().fold(0, |word, it| word << bits | id(it.colour));
        Ok(ColouredShapes {
            size: shape_of_block.len() as u64 * block,
            start: colourings[level.pieces().len()].rank(start).into(),
            colour_bits: bits,
            picker: Picker::for_kernel(context.kernel()),
            block,
            reciprocal: u64::MAX / block + 1,
            shape_of_block,
            shapes,
            edges,
            shuffles,
            goals,
            demands,
            colourings,
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        let lists = size_of_val(&self.shape_of_block[..])
            + size_of_val(&self.shapes[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.shuffles[..])
            + 16 * self.goals.capacity()
            + size_of_val(&self.demands[..]);
        lists as u64 + self.colourings.iter().map(Colourings::bytes).sum::<u64>()
    }

    #[inline(always)]
    fn shape_of(&self, rank: u64) -> usize {
        self.shape_of_block[((u128::from(rank) * u128::from(self.reciprocal)) >> 64) as usize]
            as usize
    }

    pub(super) fn may_lead(&self, from: Range<u64>, to: u64) -> bool {
        let (first, last) = (self.shape_of(from.start), self.shape_of(from.end.min(self.size) - 1));
        let end =
            self.shapes.get(last + 1).map_or(self.edges.len(), |next| next.first_edge as usize);
        let block = self.shapes[self.shape_of(to)].first_block;
        self.edges[self.shapes[first].first_edge as usize..end].iter().any(|edge| edge.to == block)
    }

    fn meets(&self, word: u32, demands: &Range<u32>) -> bool {
        let id = |demand: &Demand| word >> demand.shift & ((1 << self.colour_bits) - 1);
        self.demands[demands.start as usize..demands.end as usize]
            .iter()
            .all(|it| it.allowed >> id(it) & 1 == 1)
    }

    /// Makes every move that may find a new position, or only the one in `direction`. The ranks rise,
    /// and there is at least one.
    #[inline(always)]
    pub(super) fn expand(&self, ranks: &[u64], direction: Option<Move>, moved: &mut Moved) {
        let (lowest, highest) = (self.shape_of(ranks[0]), self.shape_of(ranks[ranks.len() - 1]));
        first(&mut moved.playing, 4 * ranks.len() + 4);
        let count = if direction.is_some() || (highest - lowest) * SHORTEST_RUN <= ranks.len() {
            self.expand_by_shape(ranks, direction, moved)
        } else {
            self.expand_by_position(ranks, moved)
        };
        moved.playing.truncate(count);
    }

    /// Makes each move with all positions of a shape at once, and returns how many go on playing.
    #[inline(always)]
    fn expand_by_shape(
        &self,
        mut ranks: &[u64],
        direction: Option<Move>,
        moved: &mut Moved,
    ) -> usize {
        let (Moved { playing, won, words, .. }, mut count) = (moved, 0);
        while let Some(&rank) = ranks.first() {
            let shape = &self.shapes[self.shape_of(rank)];
            let (first_rank, before) = (
                u64::from(shape.first_block) * self.block,
                &self.colourings[usize::from(shape.pieces)].words[..],
            );
            let run;
            (run, ranks) =
                ranks.split_at(ranks.partition_point(|&it| it < first_rank + before.len() as u64));
            let edges = &self.edges[shape.first_edge as usize..]
                [..usize::from(shape.still_edges + shape.other_edges)];
            for (number, &edge) in edges.iter().enumerate() {
                let (next_rank, shuffle) =
                    (u64::from(edge.to) * self.block, &self.shuffles[edge.how as usize / 8]);
                let (out, words) = (&mut playing[count..][..run.len()], first(words, run.len()));
                if direction.is_some_and(|it| it.index() != edge.how as usize % 4) {
                    continue;
                } else if number < shape.still_edges.into() {
                    out.iter_mut()
                        .zip(run)
                        .for_each(|(out, rank)| *out = rank - first_rank + next_rank);
                    count += run.len();
                    continue;
                }
                words
                    .iter_mut()
                    .zip(run)
                    .for_each(|(word, rank)| *word = before[(rank - first_rank) as usize]);
                if edge.how & Edge::HAS_DEMANDS != 0 {
                    for &word in &*words {
                        count += self.follow_with_demands(edge, word, &mut playing[count], won);
                    }
                    continue;
                }
                self.picker.pick_all(words, &shuffle.picks);
                let after = &self.colourings[shuffle.pieces as usize];
                for (out, &word) in out.iter_mut().zip(&*words) {
                    *out = next_rank + u64::from(after.rank(word));
                }
                count += run.len();
            }
        }
        count
    }

    /// The same for shapes with few positions at one depth, where each branch on a shape's edges would
    /// often be mispredicted. It writes four edges of each kind, and keeps as many as there are.
    #[inline(always)]
    fn expand_by_position(&self, ranks: &[u64], moved: &mut Moved) -> usize {
        let Moved { playing, won, waiting, shapes: numbers, .. } = moved;
        // As slices of its own, these stay in registers.
        let (shapes, edges, shuffles, colourings) =
            (&self.shapes[..], &self.edges[..], &self.shuffles[..], &self.colourings[..]);
        let (block, picker, playing) = (self.block, self.picker, &mut playing[..]);
        // Each of the first two passes asks for what the next one reads.
        let numbers = first(numbers, ranks.len());
        for (number, &rank) in numbers.iter_mut().zip(ranks) {
            *number = self.shape_of(rank);
            prefetch(shapes, *number);
        }
        numbers.iter().for_each(|&number| prefetch(edges, shapes[number].first_edge as usize));
        let (waiting, mut count, mut waits) = (first(waiting, 4 * ranks.len() + 4), 0, 0);
        for (&rank, &number) in ranks.iter().zip(&*numbers) {
            let shape = &shapes[number];
            let own = rank - u64::from(shape.first_block) * block;
            for (out, edge) in
                playing[count..][..4].iter_mut().zip(&edges[shape.first_edge as usize..][..4])
            {
                *out = u64::from(edge.to) * block + own;
            }
            let word = colourings[usize::from(shape.pieces)].words[own as usize];
            for (out, edge) in waiting[waits..][..4]
                .iter_mut()
                .zip(shape.first_edge + u32::from(shape.still_edges)..)
            {
                *out = (edge, word);
            }
            count += usize::from(shape.still_edges);
            waits += usize::from(shape.other_edges);
        }
        for &(edge, word) in &waiting[..waits] {
            let edge = edges[edge as usize];
            if edge.how & Edge::HAS_DEMANDS != 0 {
                count += self.follow_with_demands(edge, word, &mut playing[count], won);
                continue;
            }
            let shuffle = &shuffles[edge.how as usize / 8];
            let own = colourings[shuffle.pieces as usize].rank(picker.pick(word, &shuffle.picks));
            playing[count] = u64::from(edge.to) * block + u64::from(own);
            count += 1;
        }
        count
    }

    /// Moves one colouring, and returns 1 if the result goes on playing.
    #[inline(always)]
    fn follow_with_demands(
        &self,
        edge: Edge,
        word: u32,
        playing: &mut u64,
        won: &mut Vec<u64>,
    ) -> usize {
        let shuffle = &self.shuffles[edge.how as usize / 8];
        if !self.meets(word, &shuffle.exits) {
            return 0;
        }
        let word = self.picker.pick(word, &shuffle.picks);
        *playing = u64::from(edge.to) * self.block
            + u64::from(self.colourings[shuffle.pieces as usize].rank(word));
        let wins = self.goals.get(&edge.to).is_some_and(|goal| self.meets(word, goal));
        won.extend(wins.then_some(*playing));
        usize::from(!wins)
    }
}
