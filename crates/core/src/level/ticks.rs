//! A move in *ticks*, in each of which every piece that has not halted advances by one cell. On a
//! ring no piece is the furthest along, so this is how the rules define a move.

use rustc_hash::FxHashMap;

use super::play::{Tilt, Travel};
use super::{Cell, Colour, Fate, Piece, Tile};

impl<IsOpen: Fn(Cell) -> bool, Observe: FnMut(Travel)> Tilt<'_, IsOpen, Observe> {
    pub(super) fn in_ticks(&mut self, pieces: &[Piece]) {
        let start =
            |travel: Travel| Runner { travel, next: Ok(travel.from), has_shut_a_gate: false };
        let mut moving = Vec::from_iter(pieces.iter().copied().map(Travel::of).map(start));
        let mut halted = FxHashMap::<Cell, Colour>::default();
        // The pieces that would advance, by the cell that they would enter.
        let (mut advancing, mut unsettled) = (FxHashMap::<Cell, usize>::default(), Vec::new());
        while !moving.is_empty() {
            // A piece that halts sends the one right behind it back to look again.
            unsettled.extend((0..moving.len()).rev());
            while let Some(number) = unsettled.pop() {
                let runner = &mut moving[number];
                runner.next = self.way_on(&mut runner.travel, |cell| halted.get(&cell).copied());
                match runner.next {
                    Ok(next) => drop(advancing.insert(next, number)),
                    Err(fate) => {
                        if let Some(piece) = self.end(runner.travel, fate) {
                            halted.insert(piece.cell, piece.colour);
                            unsettled.extend(advancing.remove(&piece.cell));
                        }
                    }
                }
            }
            advancing.clear();
            advancing.shrink_to(2 * moving.len());
            moving.retain_mut(|runner| {
                let Ok(next) = runner.next else { return false };
                runner.has_shut_a_gate |= self.level.tile(next) == Tile::Gate;
                let fate = match self.enter(&mut runner.travel, next) {
                    Err(fate) => fate,
                    // What has let it go round once will do so for ever.
                    Ok(()) if next == runner.travel.from && !runner.has_shut_a_gate => {
                        Fate::Endless
                    }
                    Ok(()) => return true,
                };
                halted.extend(self.end(runner.travel, fate).map(|it| (it.cell, it.colour)));
                false
            });
        }
    }
}

/// A piece that has not halted.
struct Runner {
    travel: Travel,
    /// What it does in this tick.
    next: Result<Cell, Fate>,
    has_shut_a_gate: bool,
}

#[cfg(test)]
mod tests {
    use super::Tilt;
    use crate::level::{Move, Status};
    use crate::testing::random;

    #[test]
    fn without_jumps_ticks_give_what_moving_one_piece_at_a_time_does() {
        let mut compared = 0;
        for seed in 0..1500 {
            let level = random::level(seed, 1..=7, 1..=14);
            let mut position = level.start();
            for turn in (0..12).filter(|_| !level.has_jumps()) {
                let direction = Move::ALL[((seed * 2_654_435_761) >> (2 * turn)) as usize % 4];
                let (mut ways, mut plain_ways) = (Vec::new(), Vec::new());
                let is_open = level.open_doors(&position);
                let mut tilt = Tilt::new(&level, &position, direction, is_open, |it| ways.push(it));
                tilt.in_ticks(&position.pieces);
                let after = tilt.finish();
                let plain = level.travel(&position, direction, |it| plain_ways.push(it));
                ways.sort_by_key(|way| way.from);
                plain_ways.sort_by_key(|way| way.from);
                assert_eq!((ways, &after.spent), (plain_ways, &plain.spent), "{level}");
                assert_eq!(level.status(&after), level.status(&plain), "{level}");
                compared += 1;
                if level.status(&plain) != Status::Lost {
                    position = plain;
                }
            }
        }
        assert!(compared > 5000, "{compared}");
    }
}
