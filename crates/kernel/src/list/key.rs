//! A key is the pieces as sorted *tokens*, each a slot and a colour id, then a bit for each cell
//! that can be used up.

use super::{Batch, List, Numbers};
use crate::lanes::{self, Field, Lanes};
use crate::successors::KeyForm;
use tiltwise_core::level::{Cell, Piece, Position};
use tiltwise_core::model::Goal;

impl List {
    pub(crate) fn words(&self) -> usize {
        (self.pieces * self.token_bits + self.spendable_cells.len()).div_ceil(64)
    }

    /// With the cells that a key can name.
    pub(crate) fn key_form(&self) -> (KeyForm, Vec<Cell>, &Goal) {
        (KeyForm::Tokens(self.token_bits), self.tracks.cells.clone(), &self.tracks.goal)
    }

    pub(super) fn blank(&self) -> (Batch, Vec<Lanes<u64>>) {
        let batch = Batch {
            tokens: vec![Lanes::splat(self.tracks.gone() << self.colour_bits); self.pieces],
            spent: vec![Lanes::zero(); self.spendable_cells.len().div_ceil(32)],
        };
        (batch, vec![Lanes::zero(); self.words()])
    }

    #[inline(always)]
    fn token_field(&self, number: usize) -> Field {
        Field { at: number * self.token_bits, bits: self.token_bits }
    }

    #[inline(always)]
    fn spent_field(&self, number: usize) -> Field {
        let bits = 32.min(self.spendable_cells.len() - 32 * number);
        Field { at: self.pieces * self.token_bits + 32 * number, bits }
    }

    #[inline(always)]
    pub(super) fn read(&self, keys: &[u64], words: &mut [Lanes<u64>], batch: &mut Batch) {
        lanes::load(keys, words);
        for (number, token) in batch.tokens.iter_mut().enumerate() {
            *token = self.token_field(number).read(words).map(|value| value as u32);
        }
        for (number, spent) in batch.spent.iter_mut().enumerate() {
            *spent = self.spent_field(number).read(words).map(|value| value as u32);
        }
    }

    #[inline(always)]
    pub(super) fn write(&self, batch: &Batch, words: &mut [Lanes<u64>], keys: &mut [u64]) {
        words.fill(Lanes::zero());
        for (number, token) in batch.tokens.iter().enumerate() {
            self.token_field(number).flip(words, token.map(u64::from));
        }
        for (number, spent) in batch.spent.iter().enumerate() {
            self.spent_field(number).flip(words, spent.map(u64::from));
        }
        lanes::store(words, keys);
    }

    pub(crate) fn pack(&self, position: &Position, key: &mut [u64]) {
        let (mut batch, mut words) = self.blank();
        for (token, piece) in batch.tokens.iter_mut().zip(&position.pieces) {
            let colour_id =
                self.tracks.goal.colour_id(piece.colour).expect("a colour of the level's pieces");
            *token = Lanes::splat(self.tracks.slot(piece.cell) << self.colour_bits | colour_id);
        }
        for cell in &position.spent {
            let number = self.spendable_cells.partition_point(|other| other < cell);
            batch.spent[number / 32] |= Lanes::splat(1 << (number % 32));
        }
        self.write(&batch, &mut words, key);
    }

    pub(crate) fn unpack(&self, key: &[u64]) -> Position {
        let (mut batch, mut words) = self.blank();
        self.read(key, &mut words, &mut batch);
        let piece = |token: &Numbers| {
            let cell = *self.tracks.cells.get(token.0[0] as usize >> self.colour_bits)?;
            Some(Piece {
                cell,
                colour: self.tracks.goal.colours[token.0[0] as usize % (1 << self.colour_bits)],
            })
        };
        let is_spent = |&number: &usize| batch.spent[number / 32].0[0] >> (number % 32) & 1 == 1;
        let spent = (0..self.spendable_cells.len()).filter(is_spent);
        Position::new(
            batch.tokens.iter().map_while(piece).collect(),
            spent.map(|number| self.spendable_cells[number]).collect(),
        )
    }
}
