//! Draws *observations*: a plane of 0 and 1 for each channel, with the level at its top left.
//!
//! An observation is all that a position is. It is that of a level which starts there: what is used
//! up is gone, and so are the doors of a key that is taken.

use std::sync::Arc;

use super::channels::{self, Channel, Channels};
use tiltwise_core::level::{Cell, Colour, Edge, Level, Move, Position, Tile};

/// Observes one level, which the channels must fit.
pub struct Observer {
    pub level: Arc<Level>,
    width: usize,
    /// By colour, where each channel begins in which its pieces show.
    pieces: Vec<(Colour, usize)>,
    /// What changes when a cell is used up, in the order of those cells: a byte, and its new value.
    changes: Vec<(Cell, usize, u8)>,
    /// By the byte of a door, the tile of its key.
    doors: Vec<(Tile, usize)>,
}

fn start(channels: &Channels, channel: Channel) -> usize {
    channels.find(channel).expect("the channels fit the level")
}

impl Observer {
    /// It draws the level's start without the pieces into `ground`, which is one observation long.
    pub fn new(level: Arc<Level>, channels: &Channels, ground: &mut [u8]) -> Self {
        let (pieces, changes, doors) = Default::default();
        let mut observer =
            Observer { level: level.clone(), width: channels.width, pieces, changes, doors };
        ground.fill(0);
        observer.draw_ground(&level, channels, ground);
        for colour in level.piece_colours() {
            let planes = channels::of_piece(&level, colour);
            observer.pieces.extend(planes.map(|channel| (colour, start(channels, channel))));
        }
        observer
    }

    fn draw_ground(&mut self, level: &Level, channels: &Channels, ground: &mut [u8]) {
        let (mut last, draft) = (None, level.draft());
        let mut plane = |tile: Tile| match last {
            Some((known, plane)) if known == tile => plane,
            _ => last.insert((tile, start(channels, channels::of_tile(level, tile)))).1,
        };
        let rules =
            if channels.has_rules() { channels::of_rules(level) } else { Default::default() };
        let rules =
            Vec::from_iter(rules.iter().filter_map(|(word, rest)| channels.find((word, rest))));
        let has_thin_walls = draft.has_thin_walls();
        for row in 0..channels.height {
            for (column, at) in (0..channels.width).zip(row * channels.width..) {
                rules.iter().for_each(|rule| ground[rule + at] = 1);
                let Some(cell) = draft.cell_at(row, column) else {
                    ground[plane(channels::padding(level)) + at] = 1;
                    continue;
                };
                for side in
                    Move::ALL.into_iter().filter(|&it| has_thin_walls && is_walled(level, cell, it))
                {
                    ground[start(channels, channels::of_thin_wall(side)) + at] = 1;
                }
                let tile = level.tile(cell);
                if tile == Tile::Floor {
                    continue;
                }
                let byte = plane(tile) + at;
                ground[byte] = 1;
                self.changes.extend(tile.can_be_spent().then_some((cell, byte, 0)));
                match tile {
                    Tile::Gate => self.changes.push((cell, plane(Tile::ShutGate) + at, 1)),
                    Tile::Door(name) => self.doors.push((Tile::Key(name), byte)),
                    _ => {}
                }
            }
        }
    }

    /// Turns a copy of the ground into the observation of a position.
    pub fn draw(&self, position: &Position, observation: &mut [u8]) {
        for &cell in &position.spent {
            let changes = &self.changes[self.changes.partition_point(|it| it.0 < cell)..];
            for &(_, byte, value) in changes.iter().take_while(|it| it.0 == cell) {
                observation[byte] = value;
            }
            if let key @ Tile::Key(_) = self.level.tile(cell) {
                self.doors.iter().filter(|it| it.0 == key).for_each(|it| observation[it.1] = 0);
            }
        }
        for piece in &position.pieces {
            let (row, column) = self.level.row_column(piece.cell);
            for (_, plane) in self.pieces.iter().filter(|it| it.0 == piece.colour) {
                observation[plane + row * self.width + column] = 1;
            }
        }
    }
}

/// Where the board wraps, a wall on its outline lies beside the cells at both ends.
fn is_walled(level: &Level, cell: Cell, side: Move) -> bool {
    let wraps =
        || level.rules().edge == Edge::Wrap && level.draft().neighbour(cell, side).is_none();
    level.draft().has_thin_wall(cell, side) || wraps() && level.far_end(cell, side).is_none()
}
