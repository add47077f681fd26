//! A batch of positions on its way through a round: moved, looked up, and its new successors kept.

use super::layer::{Chunk, Link};
use crate::expansion::{Expansion, MoveSet};
use crate::round::{MOST_SHARDS, ShardedKeys, first, with_width};
use tiltwise_kernel::{Mover, scramble};

/// Buffers that a block needs only for a moment. Sharing them keeps more of a round in the cache.
#[derive(Default)]
pub(super) struct Scratch {
    keys: Vec<u64>,
    /// The scrambled keys of the last block's candidates.
    scrambled: Vec<u64>,
    sorted: Vec<u64>,
    fresh: Vec<bool>,
    chosen: Vec<u16>,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) move_set: MoveSet,
    /// The most positions in a chunk that it makes.
    pub(super) batch: usize,
    pub(super) chunks: Vec<Chunk>,
    /// Its number in `Parents`, when solving.
    pub(super) number: Option<usize>,
    /// The new positions that are not won.
    pub(super) found: Vec<(MoveSet, Chunk)>,
    /// All new positions.
    pub(super) found_count: u64,
    pub(super) win: Option<usize>,
    pub(super) count: usize,
    expansion: Expansion,
    /// The numbers of the successors to look up, and later of the fresh ones.
    candidates: Vec<u16>,
    candidate_count: usize,
    /// Where several blocks share a round: the candidates' keys, and each one's number among them.
    pub(super) sharded: ShardedKeys,
    places: Vec<u16>,
}

impl Block {
    /// Moves the chunks, and returns the scrambled keys to look up.
    pub(super) fn expand<'a>(
        &mut self,
        mover: &Mover,
        is_start: bool,
        scratch: &'a mut Scratch,
    ) -> &'a [u64] {
        scratch.keys.clear();
        self.chunks.drain(..).for_each(|chunk| scratch.keys.extend_from_slice(&chunk.keys));
        self.count = scratch.keys.len() / mover.words();
        self.expansion.expand(mover, &scratch.keys, self.move_set, is_start);
        self.win = self.number.and_then(|_| self.expansion.first_win());
        let scrambled = first(&mut scratch.scrambled, self.expansion.successors.keys.len());
        with_width!(mover, |words| self.list_candidates(words, scrambled));
        &scrambled[..self.candidate_count * mover.words()]
    }

    #[inline(always)]
    fn list_candidates(&mut self, words: usize, scrambled: &mut [u64]) {
        let (tags, keys) = (&self.expansion.tags[..], &self.expansion.successors.keys[..]);
        let (candidates, mut count) = (first(&mut self.candidates, tags.len()), 0);
        for (number, (tag, key)) in tags.iter().zip(keys.chunks_exact(words)).enumerate() {
            candidates[count] = number as u16;
            scrambled[count * words..][..words].copy_from_slice(key);
            count += usize::from(tag.is_candidate());
        }
        self.candidate_count = count;
        for key in scrambled[..count * words].chunks_exact_mut(words) {
            key[0] = scramble(key);
        }
    }

    /// Sorts the keys from [`Block::expand`] by shard, and keeps equal ones in their order.
    pub(super) fn sort(&mut self, mover: &Mover, scratch: &mut Scratch) {
        let scrambled = &scratch.scrambled[..self.candidate_count * mover.words()];
        let places = first(&mut self.places, self.candidate_count);
        let placed = |number: usize, place| places[number] = place as u16;
        self.sharded.fill(mover, (scrambled, MOST_SHARDS), &mut scratch.sorted, placed);
    }

    /// Keeps the candidates that are fresh, by the flags for the keys from [`Block::expand`].
    pub(super) fn collect(&mut self, mover: &Mover, fresh: &[bool], scratch: &mut Scratch) {
        self.candidate_count = keep(&mut self.candidates[..fresh.len()], fresh.iter().copied());
        with_width!(mover, |words| self.make_chunks(words, scratch));
    }

    /// The same, by the flags for the sorted keys.
    pub(super) fn collect_sorted<'a>(
        &mut self,
        mover: &Mover,
        flags: impl Iterator<Item = &'a [bool]>,
        scratch: &mut Scratch,
    ) {
        scratch.fresh.clear();
        flags.for_each(|flags| scratch.fresh.extend_from_slice(flags));
        let (flags, count) = (&scratch.fresh[..], self.candidate_count);
        let fresh = self.places[..count].iter().map(|&place| flags[usize::from(place)]);
        self.candidate_count = keep(&mut self.candidates[..count], fresh);
        with_width!(mover, |words| self.make_chunks(words, scratch));
    }

    /// Makes chunks of the fresh candidates and their twins.
    #[inline(always)]
    fn make_chunks(&mut self, words: usize, scratch: &mut Scratch) {
        let (tags, keys) = (&self.expansion.tags[..], &self.expansion.successors.keys[..]);
        let (fresh, twin) = (&self.candidates[..self.candidate_count], self.count as u16);
        let (chosen, mut placed) = (first(&mut scratch.chosen, 2 * fresh.len() + 2), 0);
        self.found_count = 0;
        for move_set in MoveSet::ALL {
            if !tags.iter().fold(false, |any, tag| any | tag.is(move_set)) {
                continue;
            }
            let mut count = 0;
            for &number in fresh {
                let tag = tags[usize::from(number)];
                chosen[count..][..2].copy_from_slice(&[number, number + twin]);
                count += usize::from(tag.is(move_set)) << u8::from(tag.has_twin());
                placed += usize::from(tag.is(move_set));
            }
            self.found_count += count as u64;
            for numbers in chosen[..count].chunks(self.batch) {
                let mut chunk =
                    Chunk { keys: vec![0; numbers.len() * words], link: Link::default() };
                for (key, &number) in chunk.keys.chunks_exact_mut(words).zip(numbers) {
                    key.copy_from_slice(&keys[usize::from(number) * words..][..words]);
                }
                if let Some(block) = self.number {
                    chunk.link = Link { block, numbers: numbers.into() };
                }
                self.found.push((move_set, chunk));
            }
        }
        // The others are won.
        self.found_count += (fresh.len() - placed) as u64;
    }
}

/// Moves the fresh candidates to the front, and returns their count.
fn keep(candidates: &mut [u16], fresh: impl Iterator<Item = bool>) -> usize {
    let mut kept = 0;
    for (turn, is_fresh) in (0..candidates.len()).zip(fresh) {
        candidates[kept] = candidates[turn];
        kept += usize::from(is_fresh);
    }
    kept
}
