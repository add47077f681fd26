//! The inputs of Marble Escape and Two Coins, with or without their size line.

use super::grid::Alphabet;
use super::headerless::Board;
use crate::format::{Purpose, ReadError};
use crate::level::{Cell, Draft, Preset, STANDARD_SYMBOLS, Symbol, Tile};

/// The most presses in Two Coins, which is the limit of an input with a size line.
const COIN_LIMIT: usize = 10;

pub(crate) struct Game {
    pub(crate) preset: Preset,
    pub(crate) name: &'static str,
    /// Besides floor and walls: each character, how many a board has, and what it is.
    pub(crate) contents: &'static [(char, usize, &'static str)],
    advice: fn(char) -> String,
}

pub(crate) const MARBLE_ESCAPE: Game = Game {
    preset: Preset::MarbleEscape,
    name: "Marble Escape",
    contents: &[('R', 1, "red marble"), ('B', 1, "blue marble"), ('O', 1, "hole")],
    advice: |character| match character {
        '0' => "this is a zero; did you mean the hole, a capital `O`?".to_owned(),
        'o' => "this is a coin of Two Coins; did you mean the hole, a capital `O`?".to_owned(),
        'r' | 'b' => format!("did you mean a capital `{}`?", character.to_ascii_uppercase()),
        _ => "a Marble Escape board holds only `.`, `#`, `O`, `R` and `B`".to_owned(),
    },
};

pub(crate) const TWO_COINS: Game = Game {
    preset: Preset::TwoCoins,
    name: "Two Coins",
    contents: &[('o', 2, "coin")],
    advice: |character| match character {
        '0' => "this is a zero; did you mean a coin, a small `o`?".to_owned(),
        'O' => "did you mean a coin, a small `o`?".to_owned(),
        _ => "a Two Coins board holds only `.`, `#` and `o`".to_owned(),
    },
};

impl Game {
    pub(crate) fn symbols(&self) -> impl Iterator<Item = (char, Symbol)> {
        let is_used = |c: char| ".#".contains(c) || self.contents.iter().any(|part| part.0 == c);
        STANDARD_SYMBOLS.into_iter().filter(move |entry| is_used(entry.0))
    }

    fn read(&self, board: &Board) -> Result<Draft, ReadError> {
        if let Some(size) = board.size.as_ref().filter(|size| size.is_square) {
            return Err(size.line.error("the size line needs two numbers: rows, then columns"));
        }
        let mut draft = board.read(&Alphabet::new(self.symbols(), self.advice), self.preset)?;
        self.contents.iter().try_for_each(|&part| board.require(part, self.name))?;
        if self.preset == Preset::TwoCoins && board.size.is_some() {
            draft.rules.limit = Some(COIN_LIMIT);
        }
        Ok(draft)
    }
}

/// Reads a board of a known game: Two Coins, or else Marble Escape.
pub(crate) fn read_as(board: &Board, game: Preset) -> Result<Draft, ReadError> {
    if game == Preset::TwoCoins { TWO_COINS.read(board) } else { MARBLE_ESCAPE.read(board) }
}

/// Reads a board of the game that its characters point to. Where rules are given, any grid will do.
pub(super) fn read(board: &Board) -> Result<Draft, ReadError> {
    const OTHER_GRID: &str = "for another kind of grid, give `--rules PRESET` or a `goal:` line";
    // `gather` lends its rules to a bare grid, but an input of Two Coins has its own.
    let is_coins = board.options.purpose == Purpose::Swarm
        && board.options.rules == Some(Preset::Gather)
        && board.size.as_ref().is_some_and(|size| !size.is_square)
        && board.places('o').count() == 2;
    if let Some(rules) = board.options.rules.filter(|_| !is_coins) {
        let mut draft = board.read(&Alphabet::standard(&[]), rules)?;
        if rules == Preset::MarbleEscape
            && !(board.has('O') || board.has('U'))
            && let Some((row, coin)) = board.places('o').next()
        {
            return Err(row.error_at(
                coin,
                "`o` is a piece, and the board has no hole: did you mean a capital `O`?",
            ));
        }
        if rules == Preset::TwoCoins && board.size.is_some() {
            draft.rules.limit = Some(COIN_LIMIT);
        }
        return Ok(draft);
    }
    let rounds = || board.places('O').count() + board.places('0').count();
    let game = match () {
        () if board.has('R') || board.has('B') => MARBLE_ESCAPE,
        () if board.has('o') || rounds() == 2 => TWO_COINS,
        () if rounds() > 0 => MARBLE_ESCAPE,
        () => {
            board.read(&Alphabet::standard(&[]), Preset::Gather)?;
            let cause = "the grid has no rules, and neither marbles nor coins to tell them by";
            return Err(board.rows[0]
                .error(cause)
                .noting("give `--rules PRESET` or a `goal:` line"));
        }
    };
    if board.size.is_some() {
        return game.read(board);
    }
    let draft = game.read(board).map_err(|error| error.noting(OTHER_GRID))?;
    // Without a size line, only the ring shows that no row was lost.
    match gap_in_ring(&draft).filter(|_| game.preset == Preset::MarbleEscape) {
        Some(gap) => Err(board.rows[draft.row_column(gap).0]
            .error("the outer ring of a Marble Escape board is all `#`, and this one is open")
            .noting(OTHER_GRID)),
        None => Ok(draft),
    }
}

pub(crate) fn gap_in_ring(draft: &Draft) -> Option<Cell> {
    let mut cells = (0..draft.tiles.len()).map(Cell::new);
    cells.find(|&cell| draft.tiles[cell.index()] != Tile::Wall && draft.is_outer(cell))
}
