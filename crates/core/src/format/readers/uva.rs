//! UVa 10274, Fans and Gems: a size line, and then a board within walls, whose floor is spaces.

use super::headerless::Board;
use crate::format::ReadError;
use crate::format::error::quoted;
use crate::format::lines::characters;
use crate::format::options::prototype;
use crate::level::{Colour, Condition, Draft, PieceKind, Rules, Symbol, Tile, counted};

const GEMS: [(char, Colour); 3] = [('1', Colour::RED), ('2', Colour::GREEN), ('3', Colour::BLUE)];

/// Whether it has a gem, and nothing that the other boards under a size line are made of.
pub(super) fn is_recognised(board: &Board) -> bool {
    board.size.as_ref().is_some_and(|size| !size.is_square)
        && !".RBOo".chars().any(|sign| board.has(sign))
        && board.rows[0].trimmed().starts_with('#')
        && GEMS.iter().any(|gem| board.has(gem.0))
}

pub(super) fn read(board: &Board) -> Result<Draft, ReadError> {
    let gems = Vec::from_iter(GEMS.iter().filter(|gem| board.has(gem.0)).map(|gem| gem.1));
    if gems.is_empty() {
        return Err(board.rows[0].error("the board has no gem (`1`, `2` or `3`)"));
    }
    let rules = Rules::default().with_goal(gems.iter().copied().map(Condition::Clear));
    let rules = rules.with_kind(PieceKind::Match, gems);
    let (top, height) = (&board.rows[0], board.rows.len());
    let width = top.trimmed().chars().count();
    let draft = board.options.board(&prototype(rules), width, height);
    let mut draft = draft.map_err(|error| error.on_line(top.number))?;
    for (row, line) in board.rows.iter().enumerate() {
        let found = line.trimmed().chars().count();
        if found != width {
            let cause =
                format!("this row has {}, but the first has {width}", counted(found, "cell"));
            return Err(line.error(cause).noting("in UVa's format, each space is a cell of floor"));
        }
        for (column, text) in characters(line.trimmed()).enumerate() {
            let (cell, gem) =
                (draft.cell(row, column), GEMS.iter().find(|it| text.starts_with(it.0)));
            let refuse =
                |cause: &str| Err(line.error_at(text, format!("{} {cause}", quoted(text))));
            let symbol = match (text, gem) {
                ("#", _) => Symbol::tile(Tile::Wall),
                // The walls show that no space has been lost at the end of a row.
                _ if draft.is_outer(cell) => {
                    return refuse("is in the outer ring, which must be `#`");
                }
                (" ", _) => Symbol::tile(Tile::Floor),
                ("@", _) => Symbol::piece(Colour::PLAIN),
                (_, Some(gem)) => Symbol::piece(gem.1),
                _ => {
                    return refuse(
                        "is not in UVa's format, which has `#`, `1`, `2`, `3`, `@` and space",
                    );
                }
            };
            draft.put(cell, symbol);
        }
    }
    board.check_size(draft)
}
