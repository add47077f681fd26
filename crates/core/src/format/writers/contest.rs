//! Writes a level as an input of Marble Escape or Two Coins.

use super::tilt::symbols;
use crate::format::WriteError;
use crate::format::readers::contest::{Game, MARBLE_ESCAPE, TWO_COINS, gap_in_ring};
use crate::level::{Level, Preset, counted};
use crate::model::Features;

/// A level as a legal input of its contest problem, size line included.
///
/// # Errors
///
/// Fails if the level has other rules, or a board that its problem does not allow.
pub fn contest_text(level: &Level) -> Result<String, WriteError> {
    if let Some(feature) = Features::CLASSIC.first_uncovered(level.features()) {
        return Err(WriteError(format!("a contest input cannot hold {}", feature.name())));
    }
    let plays_like = |game: &Game| {
        let (ours, theirs) = (level.rules(), game.preset.rules());
        (ours.motion, ours.edge, ours.collision) == (theirs.motion, theirs.edge, theirs.collision)
            && ours.goal.iter().all(|&part| theirs.wants(part))
            && theirs.goal.iter().all(|&part| ours.wants(part))
    };
    let game = [MARBLE_ESCAPE, TWO_COINS].into_iter().find(plays_like).ok_or_else(|| {
        WriteError("a contest input needs the rules `marble-escape` or `two-coins`".to_owned())
    })?;
    let refuse = |fault: &str| WriteError(format!("a {} input {fault}", game.name));
    let is_marbles = game.preset == Preset::MarbleEscape;
    let sides = if is_marbles { 3..=10 } else { 1..=20 };
    if !sides.contains(&level.width()) || !sides.contains(&level.height()) {
        return Err(refuse(&format!("has {} to {} rows and columns", sides.start(), sides.end())));
    }
    if level.draft().has_thin_walls() {
        return Err(refuse("has no thin walls"));
    }
    if is_marbles && gap_in_ring(level.draft()).is_some() {
        return Err(refuse("has an outer ring of walls"));
    }
    let character = |symbol| game.symbols().find(|entry| entry.1 == symbol).map(|entry| entry.0);
    let cells: Option<Vec<char>> = symbols(level).map(character).collect();
    let cells = cells.ok_or_else(|| refuse("cannot hold all of this level's tiles and pieces"))?;
    for &(character, count, noun) in game.contents {
        if cells.iter().filter(|&&cell| cell == character).count() != count {
            return Err(refuse(&format!("has exactly {}", counted(count, noun))));
        }
    }
    let mut text = format!("{} {}\n", level.height(), level.width());
    cells.chunks(level.width()).for_each(|row| text.extend(row.iter().chain(&['\n'])));
    Ok(text)
}
