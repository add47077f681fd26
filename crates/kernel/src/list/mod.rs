//! Boards of any size with a short list of pieces, moved by the tables of [`Tracks`].

mod advance;
mod columns;
mod ground;
mod key;
mod kinds;
mod sorting;
mod steps;

use std::ops::Range;

use super::lanes::{self, LANES, Lanes, bits_for};
use super::lookup::Lookup;
use super::successors::{Mark, Successors, Traits};
use super::tracks::{ANY_COLOUR, CODE_SHIFT, NUMBER_MASK, ONE_COLOUR, Tracks};
use ground::{Doors, Way, run_across};
use kinds::Kinds;
use sorting::SortingNetwork;
use steps::Steps;
use tiltwise_core::level::{Cell, Move, Tile};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::Kernel;

/// The rules that `advance` and `land` carry out, by the argument of [`Tracks`]. A level is still
/// declined if one of its rings is not like a path. With any other rule, it needs [`Kinds`].
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
const MOST_PIECES: usize = 128;
const MOST_SPENDABLE: usize = 256;
/// A token must stay below 2^31, and a rank within [`NUMBER_MASK`].
const MOST_CELLS: usize = 1 << 23;

type Numbers = Lanes<u32>;

pub(crate) struct List {
    tracks: Tracks,
    traits: Traits,
    lookup: Lookup,
    pieces: usize,
    colour_bits: usize,
    token_bits: usize,
    network: SortingNetwork,
    spendable_cells: Vec<Cell>,
    /// For each 32 of those, the pickups that the goal asks for.
    wanted: Vec<u32>,
    doors: Doors,
    /// By direction.
    ways: Vec<Way>,
    has_jumps: bool,
    /// If the level has it, it takes the place of the ranks.
    steps: Option<Steps>,
    kinds: Option<Kinds>,
    /// For each direction, by rank: the slot, and the code of [`run_across`].
    landings: [Vec<u32>; 4],
}

/// Sixteen positions.
#[derive(Clone)]
struct Batch {
    tokens: Vec<Numbers>,
    /// 32 cells that can be used up to a number.
    spent: Vec<Numbers>,
}

impl Batch {
    #[inline(always)]
    fn copy_from(&mut self, other: &Batch) {
        self.tokens.copy_from_slice(&other.tokens);
        self.spent.copy_from_slice(&other.spent);
    }
}

/// All ones where a hole, pit, edge or target with this code takes the colour id.
#[inline(always)]
fn takes(code: Numbers, colour_id: Numbers) -> Numbers {
    code.equals(ANY_COLOUR) | (code - colour_id).equals(ONE_COLOUR)
}

impl List {
    pub(crate) fn new(model: &Model, kernel: Kernel) -> Option<Self> {
        let (level, traits) = (model.level, Traits::of(model.features));
        let (pieces, spendable_cells) =
            (level.pieces().len(), level.cells_where(Tile::can_be_spent));
        let has_kinds = !COVERS.covers(model.features);
        if has_kinds && !Kinds::covers(model)
            || !(1..=MOST_PIECES).contains(&pieces)
            || spendable_cells.len() > MOST_SPENDABLE
            || level.width() * level.height() > MOST_CELLS >> u32::from(level.has_jumps())
        {
            return None;
        }
        let mut tracks = Tracks::default();
        tracks.set(model);
        let doors = Doors::new(level, &tracks, &spendable_cells)?;
        let way = |way| Way::new(level, &tracks, (&spendable_cells, &doors), traits.crosses, way);
        let ways = Move::ALL.into_iter().map(way).collect::<Option<_>>()?;
        let landings = Move::ALL.map(|direction| {
            let codes = run_across(level, &tracks, direction);
            let slots = std::mem::take(&mut tracks.tracks[direction.index()].slot);
            slots.into_iter().map(|slot| slot | codes[slot as usize] << CODE_SHIFT).collect()
        });
        let colour_bits = tracks.goal.colour_bits();
        // Where no piece can go, the slot for "gone" needs no room.
        let token_bits =
            bits_for(tracks.gone() as usize - usize::from(!traits.eventful)).max(1) + colour_bits;
        let network = SortingNetwork::new(pieces);
        let wanted = |cells| model.wanted_pickups(cells) as u32;
        Some(List {
            steps: Steps::new(model, &tracks, &spendable_cells),
            kinds: has_kinds.then(|| Kinds::new(model, &tracks, kernel)),
            wanted: spendable_cells.chunks(32).map(wanted).collect(),
            tracks,
            traits,
            lookup: Lookup::for_kernel(kernel),
            pieces,
            colour_bits,
            token_bits,
            network,
            spendable_cells,
            doors,
            ways,
            has_jumps: level.has_jumps(),
            landings,
        })
    }

    /// Each pair of constants is compiled by itself, so a level pays only for the rules that it has.
    pub(crate) fn expand(
        &self,
        kernel: Kernel,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        if let Some(kinds) = &self.kinds {
            return kinds.expand(self, keys, directions, out);
        } else if let Some(steps) = &self.steps {
            return kernel.dispatch(
                #[inline(always)]
                || self.step_batches(steps, keys, directions, out),
            );
        }
        match (self.traits.eventful, self.has_barriers()) {
            (false, false) => self.expand_with::<false, false>(kernel, keys, directions, out),
            (true, false) => self.expand_with::<true, false>(kernel, keys, directions, out),
            (_, true) => self.expand_with::<true, true>(kernel, keys, directions, out),
        }
    }

    pub(crate) fn may_leave_moves_undone(&self) -> bool {
        self.has_jumps && self.kinds.as_ref().is_some_and(|kinds| !kinds.boxes.is_empty())
    }

    /// Whether it has a gate or a door, or must mark where pieces cross a tile.
    #[inline(always)]
    fn has_barriers(&self) -> bool {
        !self.ways[0].barriers.is_empty() || !self.ways[0].sections.is_empty()
    }

    fn expand_with<const EVENTS: bool, const BARRIERS: bool>(
        &self,
        kernel: Kernel,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        kernel.dispatch(
            #[inline(always)]
            || self.expand_batches::<EVENTS, BARRIERS>(keys, directions, out),
        )
    }

    /// Without `EVENTS` no piece goes and nothing is used up. Without `BARRIERS` there is no gate, door
    /// or crossing.
    #[inline(always)]
    fn expand_batches<const EVENTS: bool, const BARRIERS: bool>(
        &self,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        let (mut before, mut words) = self.blank();
        let (mut after, mut entries) = (before.clone(), before.tokens.clone());
        let (width, count) = (words.len(), keys.len() / words.len());
        for first in (0..count).step_by(LANES) {
            let used = LANES.min(count - first);
            self.read(&keys[first * width..][..used * width], &mut words, &mut before);
            let open_doors = if BARRIERS {
                self.doors.open(&before, self.lookup, self.colour_bits)
            } else {
                Lanes::zero()
            };
            for (turn, &direction) in directions.iter().enumerate() {
                let at = turn * count + first;
                if EVENTS {
                    after.spent.copy_from_slice(&before.spent);
                }
                self.rank(&before.tokens, direction, &mut after.tokens);
                self.reach(&after.tokens, direction, &mut entries);
                let mut marks = self.advance::<EVENTS, BARRIERS, false>(
                    &mut after,
                    &mut entries,
                    open_doors,
                    direction,
                );
                marks |= self.land::<EVENTS>(&mut after, &mut entries, direction);
                if BARRIERS && self.traits.crosses {
                    marks |= self.mark_swung_doors(open_doors, &after);
                }
                if self.reorders(direction) || EVENTS && (marks & u32::from(Mark::EVENT)).any() {
                    self.network.sort(&mut after.tokens);
                }
                self.put((&after, marks), &mut words, at..at + used, out);
            }
        }
    }

    #[inline(always)]
    fn mark_swung_doors(&self, were_open: Numbers, after: &Batch) -> Numbers {
        let swung = were_open ^ self.doors.open(after, self.lookup, self.colour_bits);
        swung.nonzero() & u32::from(Mark::CROSSING)
    }

    /// Writes the results with these numbers.
    #[inline(always)]
    fn put(
        &self,
        (batch, marks): (&Batch, Numbers),
        words: &mut [Lanes<u64>],
        numbers: Range<usize>,
        out: &mut Successors,
    ) {
        let keys = &mut out.keys[numbers.start * words.len()..numbers.end * words.len()];
        self.write(batch, words, keys);
        lanes::store_marks(marks.map(|mark| Mark(mark as u8)), &mut out.marks[numbers]);
    }

    #[inline(always)]
    fn colour_id(&self, token: Numbers) -> Numbers {
        token & ((1 << self.colour_bits) - 1)
    }

    /// Whether the order of the ranks is neither that of the slots nor its reverse.
    #[inline(always)]
    fn reorders(&self, direction: Move) -> bool {
        self.has_jumps || direction.is_vertical()
    }

    /// The rank of a slot, or the slot of a rank, under a move that does not reorder.
    #[inline(always)]
    fn along_row(&self, number: Numbers, direction: Move) -> Numbers {
        let gone = Lanes::splat(self.tracks.gone());
        if direction == Move::Left {
            number
        } else {
            number.below(gone).select(gone - 1 - number, gone)
        }
    }

    /// Puts ranks in the place of slots. The tokens then rise, or under `Right` without jumps they fall.
    #[inline(always)]
    fn rank(&self, tokens: &[Numbers], direction: Move, ranked: &mut [Numbers]) {
        for (ranked, &token) in ranked.iter_mut().zip(tokens) {
            let slot = token >> self.colour_bits;
            let rank = match self.reorders(direction) {
                false => self.along_row(slot, direction),
                true => self.lookup.of(&self.tracks.tracks[direction.index()].rank, slot),
            };
            *ranked = rank << self.colour_bits | self.colour_id(token);
        }
        if self.reorders(direction) {
            self.network.sort(ranked);
        }
    }

    /// Puts slots back in the place of ranks, and judges the position.
    #[inline(always)]
    fn land<const EVENTS: bool>(
        &self,
        batch: &mut Batch,
        entries: &mut [Numbers],
        direction: Move,
    ) -> Numbers {
        // A slot and its rank are then each other's image, and only a loose position needs more.
        let is_mirrored = !self.reorders(direction) && !self.traits.settles;
        for (entry, &token) in entries.iter_mut().zip(&batch.tokens) {
            let rank = token >> self.colour_bits;
            *entry = match is_mirrored {
                true => self.along_row(rank, direction),
                false => self.lookup.of(&self.landings[direction.index()], rank),
            };
        }
        self.judge::<EVENTS>(batch, entries)
    }

    /// Puts the pieces on the slots of these entries of `landings`, and marks the position.
    #[inline(always)]
    fn judge<const EVENTS: bool>(&self, batch: &mut Batch, entries: &[Numbers]) -> Numbers {
        let goal = &self.tracks.goal;
        let (first_cleared, past_cleared) =
            (Lanes::splat(goal.cleared.start), Lanes::splat(goal.cleared.end));
        let [mut count, mut covered, mut runs, mut firsts, mut lasts] = [Numbers::zero(); 5];
        let mut lacking = Lanes::splat(u32::from(goal.never));
        for (token, &entry) in batch.tokens.iter_mut().zip(entries) {
            let (slot, colour_id) = (entry & NUMBER_MASK, self.colour_id(*token));
            *token = slot << self.colour_bits | colour_id;
            let present = if EVENTS {
                slot.below(Lanes::splat(self.tracks.gone()))
            } else {
                !Numbers::zero()
            };
            count = count - present;
            if !goal.cleared.is_empty() {
                lacking |=
                    present & !colour_id.below(first_cleared) & colour_id.below(past_cleared);
            }
            if goal.cover.is_some() {
                covered = covered - takes(self.lookup.of(&self.tracks.targets, slot), colour_id);
            }
            if self.traits.settles {
                let run = (entry >> (CODE_SHIFT + 2)).map(|run| 1 << (run % 32));
                runs |= run;
                firsts |= run & (entry & (1 << CODE_SHIFT)).nonzero();
                lasts |= run & (entry & (2 << CODE_SHIFT)).nonzero();
            }
        }
        let mut changed = count ^ self.pieces as u32;
        for (&spent, &wanted) in batch.spent.iter().zip(&self.wanted) {
            changed |= spent;
            lacking |= !spent & wanted;
            lanes::keep_loop();
        }
        lacking |= covered ^ goal.cover.unwrap_or(0);
        let mut lost = Lanes::zero();
        if let Some(left) = goal.left {
            lost = count.below(Lanes::splat(left));
            lacking |= count ^ left;
        }
        // A run that holds a piece, but none at one end, is not at rest towards that end.
        let loose = (runs & !firsts).nonzero() & (runs & !lasts).nonzero() & changed.equals(0);
        lost & u32::from(Mark::LOST)
            | lacking.equals(0) & u32::from(Mark::WON)
            | loose & u32::from(Mark::LOOSE)
    }
}
