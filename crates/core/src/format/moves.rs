//! Moves as people type them: letters, words or arrows, with or without counts.

use std::io::Read;

use super::bytes::LineReader;
use super::error::unknown_word;
use super::lines::{Kind, Line, is_padding};
use super::names::DIRECTIONS;
use super::{ReadError, ReadOptions};
use crate::level::Move;

pub const MAX_MOVES: usize = 10_000_000;
/// In the order of [`Move::ALL`].
const ARROWS: [&str; 4] = ["↑⬆⇧▲￪^", "↓⬇⇩▼￬v", "←⬅⇦◀￩<", "→➡⇨▶￫>"];

/// Reads moves typed as `LDR`, `l d r`, `left, down, right` or `←↓→`. A count after a move repeats
/// it: `R3` is `RRR`.
///
/// ```
/// use tiltwise::{Move, parse_moves};
///
/// assert_eq!(parse_moves("left, D2")?, [Move::Left, Move::Down, Move::Down]);
/// # Ok::<(), tiltwise::ReadError>(())
/// ```
///
/// # Errors
///
/// Fails on anything else, and on more than ten million moves.
pub fn parse_moves(text: &str) -> Result<Vec<Move>, ReadError> {
    read_moves(text.as_bytes(), ReadOptions::default())
}

pub fn read_moves(input: impl Read, options: ReadOptions) -> Result<Vec<Move>, ReadError> {
    let mut source = LineReader::new(input, options, 0).with_long_lines();
    let mut moves = Vec::new();
    while source.advance().map_err(|stop| source.error(&stop.of_moves()))? {
        let line = Line::new(source.number, source.line());
        if line.kind() != Kind::Fence {
            line.undecodable().map_or(Ok(()), Err)?;
            read_line(&line, options, &mut moves)?;
        }
    }
    Ok(moves)
}

fn read_line(line: &Line, options: ReadOptions, moves: &mut Vec<Move>) -> Result<(), ReadError> {
    let is_gap = |character| is_padding(character) || "'[].`".contains(character);
    let mut rest = line.text().trim_start_matches(is_gap);
    // In `L → D → R` the arrows are more likely to mean "then" than "right".
    let (mut read, mut arrows_join) = (0, true);
    while !rest.is_empty() {
        let (direction, after) = split_move(rest).ok_or_else(|| not_a_move(line, rest))?;
        let is_arrow = !rest.starts_with(|first: char| first.is_ascii_alphabetic() && first != 'v');
        arrows_join &= if read % 2 == 0 { !is_arrow } else { is_arrow && direction == Move::Right };
        read += 1;
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let count = if digits == 0 { 1 } else { after[..digits].parse().unwrap_or(usize::MAX) };
        if count > MAX_MOVES - moves.len() {
            let cause = format!("the moves pass the move list limit of {MAX_MOVES}");
            return Err(line.error_at(rest, cause));
        }
        options.check_memory(moves.len() + count).map_err(|error| error.on_line(line.number))?;
        moves.resize(moves.len() + count, direction);
        rest = after[digits..].trim_start_matches(is_gap);
    }
    if arrows_join && read >= 3 && read % 2 == 1 {
        return Err(line.error(
            "the arrows between the letters may mean \"then\" or \"right\": write letters alone",
        ));
    }
    Ok(())
}

/// The move that a text starts with, and what follows it.
fn split_move(text: &str) -> Option<(Move, &str)> {
    let first = text.chars().next()?;
    if let Some(index) = ARROWS.iter().position(|arrows| arrows.contains(first)) {
        return Some((Move::ALL[index], &text[first.len_utf8()..]));
    }
    let direction = Move::ALL.into_iter().find(|m| m.letter() == first.to_ascii_uppercase())?;
    let word = DIRECTIONS[direction.index()];
    let is_spelled = text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    Some((direction, &text[if is_spelled { word.len() } else { 1 }..]))
}

fn not_a_move(line: &Line, rest: &str) -> ReadError {
    if rest.starts_with(|character: char| character.is_ascii_digit()) {
        return line.error_at(rest, "a count comes right after its move, as in `R3`");
    }
    let before = &line.text()[..line.text().len() - rest.len()];
    let from_start = &line.text()[before.trim_end_matches(char::is_alphabetic).len()..];
    let word = from_start.split(is_padding).next().unwrap_or(rest);
    line.error_at(rest, unknown_word("move", word, &DIRECTIONS)).noting("or write U, D, L, R")
}
