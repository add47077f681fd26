//! Ranks keys among all ways to place a level's pieces. Steps reach a good part of those.
//!
//! The cells on which a piece can rest are numbered. Pieces on the numbers `c1 < c2 < ...` have the
//! rank `C(c1, 1) + C(c2, 2) + ...` of the combinatorial number system. That is multiplied by the
//! number of orders in which their colours can stand, and the rank of their own order is added.
//!
//! A key is the union of one *part* for each piece and one for the colours, on either fast kernel.

use super::mover::{Engine, Mover};
use super::successors::KeyForm;
use tiltwise_core::model::{Feature, Features};

/// The rules under which no piece can go and nothing can be used up, so that a placing is the whole
/// position. Slides would do too, but reach too few placings.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Slide, OpenEdge, Merge, Hole, ColouredHole, Pit, Pickup])
        .with(&[Wrap, Outside, Portal, OneWay, ShutGate, Door, Button])
};
/// The most bits that the colour ids of all pieces may take.
const ORDER_BITS: usize = 18;
const MOST_RANKS: u64 = 1 << (63 - ORDER_BITS);
/// How many of the first ranks have their keys in a table.
const MOST_LISTED: u64 = 1 << 15;

/// What the number of ranks depends on. It is cheap to find.
pub struct PlacingCount {
    form: KeyForm,
    words: usize,
    cells: usize,
    pieces: usize,
    colour_bits: usize,
    /// By colour id.
    counts: Vec<usize>,
    pub size: u64,
}

pub struct Placings {
    count: PlacingCount,
    /// By piece and cell: its term of the rank. The terms of a piece never fall.
    terms: Vec<Vec<u64>>,
    /// By piece, and its cell or token: the term, shifted past the bits that it adds to the order.
    addends: Vec<u64>,
    /// By order.
    order_ranks: Vec<u32>,
    /// By rank: the part of the key for the colours and the first `listed_pieces` pieces.
    listed: Vec<u128>,
    listed_pieces: usize,
}

/// It saturates far above [`MOST_RANKS`].
fn binomial(of: usize, chosen: usize) -> u64 {
    let Some(others) = of.checked_sub(chosen) else { return 0 };
    let next = |product: u64, turn: usize| {
        u64::try_from(u128::from(product) * (of - turn) as u128 / (turn + 1) as u128).ok()
    };
    (0..chosen.min(others)).try_fold(1, next).unwrap_or(u64::MAX)
}

impl PlacingCount {
    /// `None` if the level is declined.
    pub fn new(mover: &Mover) -> Option<Self> {
        let (form, cells, goal) = match &mover.engine {
            Engine::Bitboard(engine) => engine.key_form(),
            Engine::List(engine) => engine.key_form(),
            Engine::Plain(_) => return None,
        };
        let (all, words, colour_bits) = (mover.level().pieces(), mover.words(), goal.colour_bits());
        let count_of = |&colour| all.iter().filter(|piece| piece.colour == colour).count();
        let counts = Vec::from_iter(goal.colours.iter().map(count_of));
        let place = |(size, free): (u64, usize), &count: &usize| {
            (size.saturating_mul(binomial(free, count)), free - count)
        };
        let (size, pieces) = (counts.iter().fold((1, cells), place).0, all.len());
        let fits = words <= 2 && pieces * colour_bits <= ORDER_BITS && size <= MOST_RANKS;
        (COVERS.covers(mover.features()) && fits).then_some(PlacingCount {
            form,
            words,
            cells,
            pieces,
            colour_bits,
            counts,
            size,
        })
    }

    /// The most that the tables of [`Placings`] take.
    pub fn bytes(&self) -> u64 {
        let orders = 1 << (self.pieces * self.colour_bits);
        let entries = (self.pieces * (self.cells + (1 << self.index_bits()))) as u64;
        8 * entries + 4 * orders + 16 * MOST_LISTED.max(orders).min(self.size)
    }

    fn index_bits(&self) -> usize {
        if let KeyForm::Tokens(bits) = self.form { bits } else { 6 }
    }

    fn colour_id(&self, order: usize, piece: usize) -> usize {
        (0..self.colour_bits).map(|bit| (order >> (bit * self.pieces + piece) & 1) << bit).sum()
    }

    fn order_part(&self, order: usize) -> u128 {
        let KeyForm::Tokens(bits) = self.form else { return order as u128 };
        (0..self.pieces).map(|piece| (self.colour_id(order, piece) as u128) << (piece * bits)).sum()
    }

    fn cell_part(&self, piece: usize, cell: usize) -> u128 {
        match self.form {
            KeyForm::Set => 1 << (self.pieces * self.colour_bits + cell),
            KeyForm::Tokens(bits) => (cell as u128) << (piece * bits + self.colour_bits),
        }
    }
}

impl Placings {
    pub fn new(count: PlacingCount) -> Self {
        let PlacingCount { form, cells, pieces, colour_bits, .. } = count;
        let (mut order_ranks, mut listed) = (vec![0; 1 << (pieces * colour_bits)], Vec::new());
        for (order, rank) in order_ranks.iter_mut().enumerate() {
            let has = |id| (0..pieces).filter(|&piece| count.colour_id(order, piece) == id).count();
            if count.counts.iter().enumerate().all(|(id, &wanted)| has(id) == wanted) {
                *rank = listed.len() as u32;
                listed.push(count.order_part(order));
            }
        }
        let orders = listed.len() as u64;
        let term = |piece, cell| binomial(cell, piece + 1).saturating_mul(orders);
        let terms_of = |piece| Vec::from_iter((0..=cells).map(|cell| term(piece, cell)));
        let terms = Vec::from_iter((0..pieces).map(terms_of));
        let listed_pieces = terms.iter().take_while(|terms| terms[cells] <= MOST_LISTED).count();
        for (piece, terms) in terms[..listed_pieces].iter().enumerate() {
            let earlier = std::mem::take(&mut listed);
            for cell in 0..cells {
                let below = &earlier[..(terms[cell + 1] - terms[cell]) as usize];
                listed.extend(below.iter().map(|part| part | count.cell_part(piece, cell)));
            }
        }
        let mut addends = Vec::new();
        for (piece, terms) in terms.iter().enumerate() {
            addends.extend((0..1 << count.index_bits()).map(|index: usize| {
                let id_bits = if let KeyForm::Tokens(_) = form { colour_bits } else { 0 };
                let order = (0..id_bits).map(|bit| (index >> bit & 1) << (bit * pieces + piece));
                terms[cells.min(index >> id_bits)] << ORDER_BITS | order.sum::<usize>() as u64
            }));
        }
        Placings { count, terms, addends, order_ranks, listed, listed_pieces }
    }

    pub fn count(&self) -> &PlacingCount {
        &self.count
    }

    /// The keys of some rising ranks. Each piece, from the last, takes the greatest term that is left
    /// to take. Close ranks differ only in their first pieces, which are looked up.
    #[inline(always)]
    pub fn unrank(&self, ranks: &[u64], keys: &mut Vec<u64>) {
        let words = self.count.words;
        keys.resize(ranks.len() * words, 0);
        // By piece: the ranks that agree with the last one from that piece on, and the parts of those pieces.
        let mut known = vec![(0..0, 0); self.count.pieces];
        known.push((0..self.count.size, 0));
        for (&rank, key) in ranks.iter().zip(keys.chunks_exact_mut(words)) {
            let stale =
                known[self.listed_pieces..].iter().take_while(|it| it.0.end <= rank).count();
            for piece in (self.listed_pieces..self.listed_pieces + stale).rev() {
                let (terms, (first, later)) =
                    (&self.terms[piece], (known[piece + 1].0.start, known[piece + 1].1));
                let cell = terms.partition_point(|&term| term <= rank - first) - 1;
                known[piece] = (
                    first + terms[cell]..first + terms[cell + 1],
                    later | self.count.cell_part(piece, cell),
                );
            }
            let (agreeing, later) = &known[self.listed_pieces];
            let whole = later | self.listed[(rank - agreeing.start) as usize];
            key[words - 1] = (whole >> 64) as u64;
            key[0] = whole as u64;
        }
    }

    /// The key of a move that loses gives any number.
    #[inline(always)]
    pub fn rank(&self, keys: &[u64], ranks: &mut Vec<u64>) {
        ranks.resize(keys.len() / self.count.words, 0);
        match self.count.words {
            1 => self.rank_of_width::<1>(keys.as_chunks().0, ranks),
            _ => self.rank_of_width::<2>(keys.as_chunks().0, ranks),
        }
    }

    #[inline(always)]
    fn rank_of_width<const WORDS: usize>(&self, keys: &[[u64; WORDS]], ranks: &mut [u64]) {
        const SIDE_BY_SIDE: usize = 4;
        let order_bits = self.count.pieces * self.count.colour_bits;
        let from = |key: &[u64; WORDS], at: usize| match WORDS {
            1 => key[0] >> at,
            _ => ((u128::from(key[WORDS - 1]) << 64 | u128::from(key[0])) >> at) as u64,
        };
        for (keys, ranks) in keys.chunks(SIDE_BY_SIDE).zip(ranks.chunks_mut(SIDE_BY_SIDE)) {
            let keys: [_; SIDE_BY_SIDE] = std::array::from_fn(|at| &keys[at.min(keys.len() - 1)]);
            let mut sums = [0u64; SIDE_BY_SIDE];
            match self.count.form {
                KeyForm::Set => {
                    let mut sets = keys.map(|key| from(key, order_bits));
                    sums = keys.map(|key| key[0] & ((1 << order_bits) - 1));
                    for addends in self.addends.as_chunks::<64>().0 {
                        for (sum, set) in sums.iter_mut().zip(&mut sets) {
                            *sum = sum.wrapping_add(addends[set.trailing_zeros() as usize % 64]);
                            *set &= set.wrapping_sub(1);
                        }
                    }
                }
                KeyForm::Tokens(bits) => {
                    for piece in 0..self.count.pieces {
                        let addends = &self.addends[piece << bits..][..1 << bits];
                        for (sum, key) in sums.iter_mut().zip(keys) {
                            let token = from(key, piece * bits) as usize & (addends.len() - 1);
                            *sum = sum.wrapping_add(addends[token]);
                        }
                    }
                }
            }
            for (rank, sum) in ranks.iter_mut().zip(sums) {
                let order = sum as usize & (self.order_ranks.len() - 1);
                *rank = (sum >> ORDER_BITS) + u64::from(self.order_ranks[order]);
            }
        }
    }
}
