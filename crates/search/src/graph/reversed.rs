//! The graph with its edges turned round, and breadth-first search on that from the wins.
//!
//! Both wait for memory most of the time. So they ask for it some steps ahead, and use every thread.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Distance, Edges, Graph, Growing, is_won};
use tiltwise_core::runtime::{Context, Stop, prefetch};

/// The least positions for each part of the reversed graph.
const LEAST_PART: usize = 1 << 17;
/// Every part reads all edges, so more parts would gain little.
const MOST_PARTS: usize = 8;
/// The positions that one thread expands at a time.
const CHUNK: usize = 1 << 11;
/// How many positions ahead their data is asked for.
const AHEAD: usize = 8;

/// The edges into a range of positions. Those into its `n`th are `sources[firsts[n]..firsts[n + 1]]`.
struct Part {
    firsts: Growing<u32>,
    sources: Growing<u32>,
}

impl Part {
    fn new(edges: &[Edges], targets: Range<usize>, context: &Context) -> Result<Part, Stop> {
        let mut firsts = Growing::zeroed(targets.len() + 1)?;
        each_edge(edges, &targets, &mut firsts, context, |_, count| *count += 1)?;
        let mut total = 0;
        for first in firsts.iter_mut() {
            total += *first;
            *first = total;
        }
        let mut sources = Growing::zeroed(total as usize)?;
        let places = &mut *sources;
        each_edge(edges, &targets, &mut firsts, context, |from, first| {
            *first -= 1;
            places[*first as usize] = from as u32;
        })?;
        Ok(Part { firsts, sources })
    }
}

/// Visits the moves that lead from a position to another among `targets`, with that one's entry.
fn each_edge(
    edges: &[Edges],
    targets: &Range<usize>,
    entries: &mut [u32],
    context: &Context,
    mut visit: impl FnMut(usize, &mut u32),
) -> Result<(), Stop> {
    let entry = |to: u32| (to as usize).wrapping_sub(targets.start).min(targets.len());
    for (from, moves) in edges.iter().enumerate() {
        if from % (1 << 16) == 0 {
            context.check()?;
        }
        let later = edges.get(from + 4 * AHEAD).into_iter().flatten();
        later.for_each(|&to| prefetch(entries, entry(to)));
        for &to in moves {
            if entry(to) < targets.len() && to as usize != from {
                visit(from, &mut entries[entry(to)]);
            }
        }
    }
    Ok(())
}

struct Reversed {
    parts: Vec<Part>,
    part_length: u32,
}

impl Reversed {
    fn new(graph: &Graph, context: &Context) -> Result<Reversed, Stop> {
        let length = graph.len();
        // The edges, at most as many sources, and an entry in each of three arrays.
        context.require((length * (2 * size_of::<Edges>() + 3 * size_of::<u32>())) as u64)?;
        u32::try_from(length).ok().and_then(|it| it.checked_mul(4)).ok_or(Stop::Memory)?;
        let parts = match length / context.threshold(LEAST_PART) {
            0 | 1 => 1,
            most => most.min(context.threads()).min(MOST_PARTS),
        };
        let (part_length, edges) = (length.div_ceil(parts), &graph.edges[..graph.expanded]);
        let part = |(): &mut (), first: usize| {
            Part::new(edges, first..length.min(first + part_length), context)
        };
        let parts = context.try_map((0..length).step_by(part_length), &mut Vec::new(), part)?;
        Ok(Reversed { parts, part_length: part_length as u32 })
    }

    #[inline(always)]
    fn find(&self, position: u32) -> (&Part, usize) {
        let part = &self.parts[(position / self.part_length) as usize];
        (part, (position % self.part_length) as usize)
    }

    /// The positions with a move to this one.
    #[inline(always)]
    fn sources(&self, position: u32) -> &[u32] {
        let (Part { firsts, sources }, index) = self.find(position);
        &sources[firsts[index] as usize..firsts[index + 1] as usize]
    }

    /// Offers a distance to the sources of `positions`, and adds those that had none to `found`.
    /// All offers of one layer have the same length, so their order changes no distance.
    fn expand(&self, positions: &[u32], distances: &[AtomicU32], found: &mut Vec<u32>) {
        for (index, &position) in positions.iter().enumerate() {
            if let Some(&later) = positions.get(index + 3 * AHEAD) {
                let (part, place) = self.find(later);
                prefetch(&part.firsts, place);
                prefetch(distances, later as usize);
                prefetch(self.sources(positions[index + 2 * AHEAD]), 0);
                let soon = self.sources(positions[index + AHEAD]);
                soon.iter().for_each(|&source| prefetch(distances, source as usize));
            }
            let offer = Distance(distances[position as usize].load(Relaxed)).before();
            let take = |bits| Some(Distance(bits).or(offer).0).filter(|&it| it != bits);
            for &source in self.sources(position) {
                let before = distances[source as usize].fetch_update(Relaxed, Relaxed, take);
                found.extend((before == Ok(Distance::NO_WIN.0)).then_some(source));
            }
        }
    }
}

impl Graph {
    /// The distance of each position.
    pub fn distances(&self, context: &Context) -> Result<Vec<Distance>, Stop> {
        let start = |edges| if is_won(edges) { Distance::WON } else { Distance::NO_WIN };
        if self.first_win.is_none() {
            context.require((self.len() * (size_of::<Edges>() + size_of::<Distance>())) as u64)?;
            return Ok(self.edges.iter().map(start).collect());
        }
        let reversed = Reversed::new(self, context)?;
        let distances = Vec::from_iter(self.edges.iter().map(|it| AtomicU32::new(start(it).0)));
        let wins = (0..).zip(self.edges.iter()).filter(|(_, edges)| is_won(edges));
        let (mut layer, mut next) = (Vec::from_iter(wins.map(|win| win.0)), Vec::new());
        let (chunk, mut unchecked) = (context.threshold(CHUNK), 0);
        while !layer.is_empty() {
            if layer.len() <= chunk {
                reversed.expand(&layer, &distances, &mut next);
            } else {
                let expand = |(): &mut (), positions| {
                    let mut found = Vec::new();
                    reversed.expand(positions, &distances, &mut found);
                    found
                };
                context.in_order(layer.chunks(chunk), &mut Vec::new(), expand, |found| {
                    next.extend(found);
                    context.check().map_or(ControlFlow::Break(()), ControlFlow::Continue)
                });
            }
            unchecked += layer.len();
            if unchecked > chunk {
                context.check()?;
                unchecked = 0;
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Ok(distances.into_iter().map(|bits| Distance(bits.into_inner())).collect())
    }
}
