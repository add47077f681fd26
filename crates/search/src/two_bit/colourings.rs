//! The orders in which the colours of some of a level's pieces can stand.
//!
//! A *colouring* is a word with a colour id for each piece, the first piece in the lowest bits. Its
//! rank comes from a small table for each half of the word. Halves with the same number of each
//! colour form a *class*, and the colourings are listed by their two classes, then by their halves.

use std::collections::BTreeMap;

use tiltwise_core::model::Model;

/// A table by whole words of up to so many bits stays in the cache.
const MOST_LISTED_BITS: u32 = 14;

/// The pieces of each colour id, and how a colouring holds a colour id.
pub(super) struct Palette {
    counts: Vec<u32>,
    /// The colour ids below this lose no piece.
    kept: usize,
    pub(super) bits: u32,
}

impl Palette {
    /// `None` if the start has no colouring, or one that does not fit a word.
    pub(super) fn new(Model { level, goal, .. }: &Model) -> Option<Self> {
        let bits = goal.colour_bits().max(1);
        (1..=u32::BITS as usize).contains(&(level.pieces().len() * bits)).then(|| Palette {
            counts: goal.counts(level).into_iter().map(|count| count as u32).collect(),
            kept: goal.kept as usize,
            bits: bits as u32,
        })
    }

    /// The colourings of all pieces. Fewer pieces have no more.
    pub(super) fn most_colourings(&self) -> u64 {
        let turns = self.counts.iter().flat_map(|&count| 1..=u64::from(count));
        turns.zip(1..).fold(1, |product, (own, placed)| product * placed / own)
    }

    /// The words of `length` pieces, by the number that they have of each colour id.
    fn classes(&self, length: u32) -> Vec<(Vec<u32>, Vec<u32>)> {
        let mut classes = BTreeMap::from([(vec![0; self.counts.len()], vec![0])]);
        for piece in 0..length {
            for (used, words) in std::mem::take(&mut classes) {
                for id in (0..used.len()).filter(|&id| used[id] < self.counts[id]) {
                    let mut more = used.clone();
                    more[id] += 1;
                    let longer = words.iter().map(|word| word | (id as u32) << (piece * self.bits));
                    classes.entry(more).or_default().extend(longer);
                }
            }
        }
        classes.into_iter().collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Half {
    class: u16,
    /// Its number in its class.
    number: u16,
}

/// The colourings of one number of pieces.
pub(super) struct Colourings {
    /// By rank.
    pub(super) words: Vec<u32>,
    /// By word, if words are short: the rank itself.
    ranks: Vec<u16>,
    low_bits: u32,
    low: Vec<Half>,
    high: Vec<Half>,
    low_classes: usize,
    /// By high and low class: the first rank, and the size of the low class.
    blocks: Vec<(u32, u32)>,
}

impl Colourings {
    pub(super) fn new(palette: &Palette, pieces: u32) -> Self {
        let lengths = [pieces / 2, pieces - pieces / 2];
        let classes = lengths.map(|length| palette.classes(length));
        let [low, high] = [0, 1].map(|side| {
            let mut table = vec![Half::default(); 1 << (lengths[side] * palette.bits)];
            for (class, (_, words)) in classes[side].iter().enumerate() {
                for (number, &word) in words.iter().enumerate() {
                    table[word as usize] = Half { class: class as u16, number: number as u16 };
                }
            }
            table
        });
        let (low_bits, mut words, mut blocks) = (lengths[0] * palette.bits, Vec::new(), Vec::new());
        for (in_high, highs) in &classes[1] {
            for (in_low, lows) in &classes[0] {
                blocks.push((words.len() as u32, lows.len() as u32));
                let is_possible = palette.counts.iter().enumerate().all(|(id, &count)| {
                    let least = if id < palette.kept { count } else { 0 };
                    (least..=count).contains(&(in_high[id] + in_low[id]))
                });
                for high in highs.iter().filter(|_| is_possible) {
                    words.extend(lows.iter().map(|low| high << low_bits | low));
                }
            }
        }
        words.shrink_to_fit();
        let mut ranks = vec![
            0;
            if pieces * palette.bits <= MOST_LISTED_BITS {
                1 << (pieces * palette.bits)
            } else {
                0
            }
        ];
        if !ranks.is_empty() {
            words.iter().zip(0..).for_each(|(&word, rank)| ranks[word as usize] = rank);
        }
        Colourings { words, ranks, low_bits, low, high, low_classes: classes[0].len(), blocks }
    }

    pub(super) fn bytes(&self) -> u64 {
        4 * (self.words.len()
            + self.low.len()
            + self.high.len()
            + self.ranks.len() / 2
            + 2 * self.blocks.len()) as u64
    }

    /// The word must be among [`Colourings::words`].
    #[inline(always)]
    pub(super) fn rank(&self, word: u32) -> u32 {
        if let Some(&rank) = self.ranks.get(word as usize) {
            return rank.into();
        }
        let low = self.low[word as usize & (self.low.len() - 1)];
        let high = self.high[(word >> self.low_bits) as usize];
        let (first, lows) =
            self.blocks[usize::from(high.class) * self.low_classes + usize::from(low.class)];
        first + u32::from(high.number) * lows + u32::from(low.number)
    }
}
