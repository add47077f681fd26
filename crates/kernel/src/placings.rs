//! Ranks keys among all ways to place a level's pieces. Steps reach a good part of those.
//!
//! The cells on which a piece can rest are numbered. Pieces on the numbers `c1 < c2 < ...` have the
//! rank `C(c1, 1) + C(c2, 2) + ...` of the combinatorial number system: each term counts the ways to
//! place the pieces so far on lower cells. That is multiplied by the number of orders in which their
//! colours can stand, and the rank of their own order is added.
//!
//! Walls may cut the board into *regions*, which no piece can leave. A term then counts only the ways
//! with the same *tally*, which says how many of the pieces so far are in each region.
//!
//! A key is the union of one *part* for each piece and one for the colours, on either fast kernel.

use std::ops::Range;

use super::mover::{Engine, Mover};
use super::successors::KeyForm;
use tiltwise_core::level::{Ahead, Cell, Level, Move};
use tiltwise_core::model::{Feature, Features};

/// The rules under which no piece can go and nothing can be used up, so that a placing is the whole
/// position. Slides would do too, but reach too few placings.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Slide, OpenEdge, Merge, Hole, ColouredHole, Pit, Pickup])
        .with(&[Wrap, Outside, Portal, OneWay, ShutGate, Door, Button])
        .with(&[Swap, Stick, Boxes, Mirror, Reverse, Join])
};
/// The most bits that the colour ids of all pieces may take.
const ORDER_BITS: usize = 18;
const MOST_RANKS: u64 = 1 << (63 - ORDER_BITS - TALLY_BITS);
/// How many of the first ranks have their keys in a table.
const MOST_LISTED: u64 = 1 << 15;

/// The most bits that a tally may take.
const TALLY_BITS: usize = 6;

/// What the number of ranks depends on. It is cheap to find.
pub struct PlacingCount {
    form: KeyForm,
    words: usize,
    pieces: usize,
    colour_bits: usize,
    /// By colour id.
    counts: Vec<usize>,
    /// By cell, unless its region has no piece.
    regions: Vec<Option<usize>>,
    /// By region: its pieces. A tally is a number with a digit for each region, from 0 to this.
    residents: Vec<usize>,
    pub size: u64,
}

pub struct Placings {
    count: PlacingCount,
    /// By tally and cell: the term of the last piece. The terms of a tally never fall.
    terms: Vec<Vec<u64>>,
    /// By cell: what a piece there adds to the tally.
    tallied: Vec<usize>,
    /// By the tally before a piece, and its cell or token: the term, shifted past what it adds to the
    /// tally and to the order.
    addends: Vec<u64>,
    /// By order.
    order_ranks: Vec<u32>,
    /// By tally of up to `listed_pieces` pieces, and rank: the part of the key for them and the colours.
    listed: Vec<Vec<u128>>,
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

/// By cell of a key: the number of its region among those that have a piece. And each one's pieces.
/// With more than `most_tallies`, they all count as one.
fn regions(level: &Level, cells: &[Cell], most_tallies: usize) -> (Vec<Option<usize>>, Vec<usize>) {
    let (mut regions, mut residents) = (vec![None; cells.len()], Vec::new());
    let number = |cell: Cell| cells.binary_search(&cell).ok();
    for first in level.pieces().iter().filter_map(|piece| number(piece.cell)) {
        let mut waiting = vec![first];
        while let Some(at) = waiting.pop() {
            if regions[at].is_none() {
                regions[at] = Some(residents.len());
                let ahead = Move::ALL.map(|way| match level.ahead(cells[at], way) {
                    Ahead::Cell(next) => Some(next),
                    Ahead::Blocked | Ahead::Off => None,
                });
                // A piece may come from where none can go.
                let behind = Move::ALL.map(|way| level.behind(cells[at], way));
                waiting.extend(ahead.into_iter().chain(behind).flatten().filter_map(number));
            }
        }
        let region = regions[first].expect("it has been flooded");
        residents.resize(residents.len().max(region + 1), 0);
        residents[region] += 1;
    }
    if residents.iter().fold(1usize, |all, count| all.saturating_mul(count + 1)) > most_tallies {
        return (regions.iter().map(|it| it.and(Some(0))).collect(), vec![level.pieces().len()]);
    }
    (regions, residents)
}

impl PlacingCount {
    /// `None` if the level is declined.
    pub fn new(mover: &Mover) -> Option<Self> {
        let (level, words) = (mover.level(), mover.words());
        let (form, cells, goal) = match &mover.engine {
            _ if !COVERS.covers(mover.features()) => return None,
            Engine::Bitboard(engine) => engine.key_form()?,
            Engine::List(engine) => engine.key_form(),
            Engine::Plain(_) => return None,
        };
        let (pieces, colour_bits, counts) =
            (level.pieces().len(), goal.colour_bits(), goal.counts(level));
        if words > 2 || pieces * colour_bits > ORDER_BITS || pieces >= 1 << TALLY_BITS {
            return None;
        }
        // On a bitboard, regions would cost more time than their few cells save.
        let (regions, residents) =
            regions(level, &cells, if let KeyForm::Set = form { 0 } else { 1 << TALLY_BITS });
        let order = |(orders, free): (u64, usize), &count: &usize| {
            (orders * binomial(free, count), free - count)
        };
        let place = |size: u64, (region, &count): (usize, &usize)| {
            size.saturating_mul(binomial(
                regions.iter().filter(|&&it| it == Some(region)).count(),
                count,
            ))
        };
        let size =
            residents.iter().enumerate().fold(counts.iter().fold((1, pieces), order).0, place);
        (size <= MOST_RANKS).then_some(PlacingCount {
            form,
            words,
            pieces,
            colour_bits,
            counts,
            regions,
            residents,
            size,
        })
    }

    /// The most that the tables of [`Placings`] take.
    pub fn bytes(&self) -> u64 {
        let orders = 1 << (self.pieces * self.colour_bits);
        let entries =
            ((self.tallies() + 1) * (self.regions.len() + (1 << self.index_bits()))) as u64;
        8 * entries + 4 * orders + 16 * (2 * MOST_LISTED).max(orders).min(2 * self.size)
    }

    fn tallies(&self) -> usize {
        self.residents.iter().map(|count| count + 1).product()
    }

    /// By region, the pieces of a tally.
    fn digits(&self, mut tally: usize) -> Vec<usize> {
        let digit = |count: &usize| {
            let rest = tally / (count + 1);
            std::mem::replace(&mut tally, rest) % (count + 1)
        };
        self.residents.iter().map(digit).collect()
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
        let PlacingCount { form, pieces, colour_bits, .. } = count;
        let (mut order_ranks, mut listed) = (vec![0; 1 << (pieces * colour_bits)], Vec::new());
        for (order, rank) in order_ranks.iter_mut().enumerate() {
            let has = |id| (0..pieces).filter(|&piece| count.colour_id(order, piece) == id).count();
            if count.counts.iter().enumerate().all(|(id, &wanted)| has(id) == wanted) {
                *rank = listed.len() as u32;
                listed.push(count.order_part(order));
            }
        }
        let (orders, cells) = (listed.len() as u64, count.regions.len());
        let unit = |region: usize| count.residents[..region].iter().map(|it| it + 1).product();
        let tallied = Vec::from_iter(count.regions.iter().map(|region| region.map_or(0, unit)));
        let terms_of = |tally| {
            let (digits, mut lower) = (count.digits(tally), vec![0; count.residents.len()]);
            let term = |region: &Option<usize>| {
                let ways =
                    lower.iter().zip(&digits).map(|(&cells, &pieces)| binomial(cells, pieces));
                let term = ways.fold(orders, u64::saturating_mul);
                region.iter().for_each(|&region| lower[region] += 1);
                term
            };
            Vec::from_iter(count.regions.iter().chain([&None]).map(term))
        };
        let terms = Vec::from_iter((0..count.tallies()).map(terms_of));
        let pieces_of =
            Vec::from_iter((0..terms.len()).map(|it| count.digits(it).iter().sum::<usize>()));
        let ranks_of = |wanted| {
            (0..terms.len())
                .filter(|&it| pieces_of[it] == wanted)
                .fold(0, |sum: u64, it| sum.saturating_add(terms[it][cells]))
        };
        let listed_pieces =
            (1..=pieces).take_while(|&count| ranks_of(count) <= MOST_LISTED).count();
        let mut listed = vec![listed];
        for (tally, terms) in terms.iter().enumerate().skip(1) {
            let mut parts = Vec::new();
            for cell in (0..cells)
                .filter(|&it| pieces_of[tally] <= listed_pieces && terms[it + 1] > terms[it])
            {
                let below =
                    &listed[tally - tallied[cell]][..(terms[cell + 1] - terms[cell]) as usize];
                parts.extend(
                    below.iter().map(|part| part | count.cell_part(pieces_of[tally] - 1, cell)),
                );
            }
            listed.push(parts);
        }
        let mut addends = Vec::new();
        for (tally, &piece) in pieces_of.iter().enumerate() {
            addends.extend((0..1 << count.index_bits()).map(|index: usize| {
                let id_bits = if let KeyForm::Tokens(_) = form { colour_bits } else { 0 };
                let order = (0..id_bits).map(|bit| (index >> bit & 1) << (bit * pieces + piece));
                let added =
                    tallied.get(index >> id_bits).filter(|&added| tally + added < terms.len());
                added.map_or(0, |&added| {
                    let term = terms[tally + added][index >> id_bits] << TALLY_BITS | added as u64;
                    term << ORDER_BITS | (order.sum::<usize>() as u64 % (1 << ORDER_BITS))
                })
            }));
        }
        Placings { count, terms, tallied, addends, order_ranks, listed, listed_pieces }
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
        // By piece: the ranks that agree with the last one from that piece on, the parts of those pieces,
        // and the tally of the earlier ones.
        let mut known = vec![(0..0, 0, 0); self.count.pieces];
        known.push((0..self.count.size, 0, self.terms.len() - 1));
        let mut listed = &self.listed[self.terms.len() - 1][..];
        for (&rank, key) in ranks.iter().zip(keys.chunks_exact_mut(words)) {
            let stale =
                known[self.listed_pieces..].iter().take_while(|it| it.0.end <= rank).count();
            for piece in (self.listed_pieces..self.listed_pieces + stale).rev() {
                let (Range { start: first, .. }, later, tally) = known[piece + 1];
                let terms = &self.terms[tally];
                let cell = terms.partition_point(|&term| term <= rank - first) - 1;
                known[piece] = (
                    first + terms[cell]..first + terms[cell + 1],
                    later | self.count.cell_part(piece, cell),
                    tally - self.tallied[cell],
                );
                listed = &self.listed[known[piece].2];
            }
            let (agreeing, later, _) = &known[self.listed_pieces];
            let whole = later | listed[(rank - agreeing.start) as usize];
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
    fn rank_of_width<const WORDS: usize>(&self, keys: &[[u64; WORDS]], sums: &mut [u64]) {
        match self.count.form {
            KeyForm::Set => self.rank_sets(keys, sums),
            KeyForm::Tokens(bits) => self.rank_tokens(keys, bits, sums),
        }
    }

    /// The rank for the sum of a key's addends.
    #[inline(always)]
    fn rank_of(&self, sum: u64) -> u64 {
        let order = sum as usize & (self.order_ranks.len() - 1);
        (sum >> (ORDER_BITS + TALLY_BITS)) + u64::from(self.order_ranks[order])
    }

    /// The board is one region, so the tally before a piece is that piece's number.
    #[inline(always)]
    fn rank_sets<const WORDS: usize>(&self, keys: &[[u64; WORDS]], sums: &mut [u64]) {
        const SIDE_BY_SIDE: usize = 4;
        let order_bits = self.count.pieces * self.count.colour_bits;
        for (keys, out) in keys.chunks(SIDE_BY_SIDE).zip(sums.chunks_mut(SIDE_BY_SIDE)) {
            let keys: [_; SIDE_BY_SIDE] = std::array::from_fn(|at| &keys[at.min(keys.len() - 1)]);
            let mut sets = keys.map(|key| bits_from(key, order_bits));
            let mut sums = keys.map(|key| key[0] & ((1 << order_bits) - 1));
            for addends in &self.addends.as_chunks::<64>().0[..self.count.pieces] {
                for (sum, set) in sums.iter_mut().zip(&mut sets) {
                    *sum = sum.wrapping_add(addends[set.trailing_zeros() as usize % 64]);
                    *set &= set.wrapping_sub(1);
                }
            }
            for (out, sum) in out.iter_mut().zip(sums) {
                *out = self.rank_of(sum);
            }
        }
    }

    /// It takes one piece of many keys at a time, so that no look-up waits for the one before.
    #[inline(always)]
    fn rank_tokens<const WORDS: usize>(
        &self,
        keys: &[[u64; WORDS]],
        bits: usize,
        sums: &mut [u64],
    ) {
        const SIDE_BY_SIDE: usize = 64;
        let (addends, mut indices) = (&self.addends[..], [0; SIDE_BY_SIDE]);
        assert!(!addends.is_empty());
        sums.fill(0);
        for (keys, sums) in keys.chunks(SIDE_BY_SIDE).zip(sums.chunks_mut(SIDE_BY_SIDE)) {
            for piece in 0..self.count.pieces {
                for ((index, &sum), key) in indices.iter_mut().zip(&*sums).zip(keys) {
                    let (tally, token) = (
                        (sum >> ORDER_BITS) % (1 << TALLY_BITS),
                        bits_from(key, piece * bits) & ((1 << bits) - 1),
                    );
                    *index = ((tally << bits | token) as usize).min(addends.len() - 1);
                }
                for (sum, &index) in sums.iter_mut().zip(&indices) {
                    *sum = sum.wrapping_add(addends[index]);
                }
            }
            for sum in sums {
                *sum = self.rank_of(*sum);
            }
        }
    }
}

#[inline(always)]
fn bits_from<const WORDS: usize>(key: &[u64; WORDS], first: usize) -> u64 {
    match WORDS {
        1 => key[0] >> first,
        _ => ((u128::from(key[WORDS - 1]) << 64 | u128::from(key[0])) >> first) as u64,
    }
}
