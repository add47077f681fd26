//! The positions of one depth, and the links that lead back from them to the start.

use std::collections::VecDeque;

use crate::expansion::MoveSet;
use tiltwise_core::level::Move;

/// What the allocator and the lists take for each chunk.
const CHUNK_BYTES: u64 = 96;

/// New positions with one set of moves, from one block.
pub(crate) struct Chunk {
    pub(crate) keys: Vec<u64>,
    pub(crate) link: Link,
}

/// Where the positions of a chunk came from. It is empty when counting, and for the start.
#[derive(Default)]
pub(crate) struct Link {
    pub(super) block: usize,
    /// Each position's number among the successors of the block.
    pub(super) numbers: Box<[u16]>,
}

#[derive(Default)]
pub(crate) struct Layer {
    chunks: [VecDeque<Chunk>; 3],
    /// The words of all keys, times the moves to be tried from each.
    successor_words: usize,
    bytes: u64,
}

impl Chunk {
    fn bytes(&self) -> u64 {
        CHUNK_BYTES + 8 * self.keys.len() as u64 + 2 * self.link.numbers.len() as u64
    }
}

impl Layer {
    pub(super) fn is_empty(&self) -> bool {
        self.successor_words == 0
    }

    pub(super) fn successor_words(&self) -> usize {
        self.successor_words
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn push(&mut self, move_set: MoveSet, chunk: Chunk) {
        self.successor_words += chunk.keys.len() * move_set.moves().len();
        self.bytes += chunk.bytes();
        self.chunks[move_set as usize].push_back(chunk);
    }

    /// Takes the first chunks with one set of moves, until they have `words` words.
    pub(super) fn take(&mut self, words: usize, chunks: &mut Vec<Chunk>) -> Option<MoveSet> {
        let move_set = MoveSet::ALL
            .into_iter()
            .find(|&move_set| !self.chunks[move_set as usize].is_empty())?;
        let mut taken = 0;
        while taken < words
            && let Some(chunk) = self.chunks[move_set as usize].pop_front()
        {
            taken += chunk.keys.len();
            self.bytes -= chunk.bytes();
            chunks.push(chunk);
        }
        self.successor_words -= taken * move_set.moves().len();
        Some(move_set)
    }

    pub(crate) fn into_chunks(self) -> impl Iterator<Item = (MoveSet, Chunk)> {
        let of_kind = |(move_set, chunks): (MoveSet, VecDeque<_>)| {
            chunks.into_iter().map(move |chunk| (move_set, chunk))
        };
        MoveSet::ALL.into_iter().zip(self.chunks).flat_map(of_kind)
    }
}

/// The links of every block that has been moved: two bytes a position, and no keys.
#[derive(Default)]
pub(crate) struct Parents {
    /// For each block: its set of moves, and the place of its first link.
    blocks: Vec<(MoveSet, usize)>,
    links: Vec<Link>,
    bytes: u64,
}

impl Parents {
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Keeps the links of a block's chunks, and returns the block's number.
    pub(super) fn record(&mut self, move_set: MoveSet, chunks: &mut [Chunk]) -> usize {
        self.blocks.push((move_set, self.links.len()));
        for chunk in chunks {
            self.bytes += CHUNK_BYTES + 2 * chunk.link.numbers.len() as u64;
            self.links.push(std::mem::take(&mut chunk.link));
        }
        self.blocks.len() - 1
    }

    /// The moves to the position at `place` in the chunk that has this link.
    pub(crate) fn path_to(&self, link: &Link, place: usize) -> Vec<Move> {
        link.numbers
            .get(place)
            .map_or_else(Vec::new, |&number| self.path(link.block, number.into()))
    }

    /// The moves to a successor of a block.
    pub(super) fn path(&self, mut block: usize, mut number: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while block > 0 {
            let (move_set, first) = self.blocks[block];
            let end = self.blocks.get(block + 1).map_or(self.links.len(), |next| next.1);
            let mut origins = (self.links[first..end].iter())
                .flat_map(|link| link.numbers.iter().map(|&number| (link.block, number.into())));
            let count = origins.clone().count();
            moves.push(move_set.moves()[number / count]);
            (block, number) = origins.nth(number % count).expect("a remainder is below the count");
        }
        // The first block holds the start alone.
        moves.push(Move::ALL[number]);
        moves.reverse();
        moves
    }
}
