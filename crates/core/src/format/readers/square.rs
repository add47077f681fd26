//! The two formats that give one number and then a square of cells: RIT's Tilt and AtCoder ABC339 D.

use super::grid::Alphabet;
use super::headerless::Board;
use crate::format::ReadError;
use crate::level::{Colour, Draft, Preset, Symbol, Tile};

pub(super) fn read_rit(board: &Board) -> Result<Draft, ReadError> {
    let symbols = [
        ('.', Symbol::tile(Tile::Floor)),
        ('*', Symbol::tile(Tile::Wall)),
        ('O', Symbol::tile(Tile::Hole(None))),
        ('G', Symbol::piece(Colour::GREEN)),
        ('B', Symbol::piece(Colour::BLUE)),
    ];
    let advice = |character| match character {
        '0' | 'o' => "did you mean the hole, a capital `O`?".to_owned(),
        _ => "a board in RIT's format holds only `.`, `*`, `O`, `G` and `B`".to_owned(),
    };
    board.read(&Alphabet::new(symbols, advice), Preset::ThinkFun)
}

pub(super) fn read_atcoder(board: &Board) -> Result<Draft, ReadError> {
    let symbols = [
        ('.', Symbol::tile(Tile::Floor)),
        ('#', Symbol::tile(Tile::Wall)),
        ('P', Symbol::piece(Colour::PLAIN)),
    ];
    let advice = |_| "a board in AtCoder's format holds only `.`, `#` and `P`".to_owned();
    let draft = board.read(&Alphabet::new(symbols, advice), Preset::Gather)?;
    board.require(('P', 2, "player"), "AtCoder's problem").map(|()| draft)
}
