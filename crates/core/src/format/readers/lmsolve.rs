//! The tilt mazes of LM-Solve: `key = value` lines, and a block that draws the walls.

use super::{add_wall, choice};
use crate::format::error::quoted;
use crate::format::lines::{Line, Text, characters, is_padding};
use crate::format::options::prototype;
use crate::format::{ReadError, ReadOptions};
use crate::level::{Cell, Collision, Colour, Condition, Draft, Piece, Rules, Tile, counted};

const KEYS: [&str; 9] = [
    "dims",
    "layout",
    "start",
    "goal",
    "goals",
    "red_start",
    "red_goal",
    "blue_start",
    "blue_goal",
];
/// The keys, besides `dims` and `layout`, of each kind of maze.
const KINDS: [&[&str]; 3] = [
    &["start", "goal"],
    &["start", "goals"],
    &["red_start", "red_goal", "blue_start", "blue_goal"],
];

/// Splits `key = value`.
fn assignment<'a>(line: &'a Line) -> Option<(&'a str, &'a str)> {
    let (key, value) = line.trimmed().split_once('=')?;
    let key = key.trim_ascii();
    let is_word = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_word.then(|| (key, value.trim_ascii()))
}

/// Whether a line has a key that marks this format.
pub(crate) fn is_marker(line: &Line) -> bool {
    assignment(line).is_some_and(|(key, _)| KEYS[..2].iter().any(|k| k.eq_ignore_ascii_case(key)))
}

/// The word that will close the block which this line opens.
pub(crate) fn closing_word(line: &Line) -> Option<String> {
    let word = assignment(line)?.1.strip_prefix("<<")?;
    Some(word.trim_matches(|character| is_padding(character) || character == '\'').to_owned())
}

/// The lines that give each key, and the layout's block with its closing line.
struct Settings<'a> {
    lines: Vec<(&'static str, Line<'a>)>,
    block: Vec<Line<'a>>,
}

impl<'a> Settings<'a> {
    fn read(text: &'a Text) -> Result<Self, ReadError> {
        let mut settings = Settings { lines: Vec::new(), block: Vec::new() };
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some((key, _)) = assignment(&line) else { continue };
            let key = KEYS[choice(&line, "key", key, &KEYS)?];
            if let Some(first) = settings.get(key) {
                return Err(
                    line.error(format!("`{key}` is already given on line {}", first.number))
                );
            }
            if key == "layout" {
                let word = closing_word(&line).filter(|word| !word.is_empty());
                let word = word.ok_or_else(|| line.error("expected `layout = <<EOF`"))?;
                while settings.block.last().is_none_or(|last| last.trimmed() != word) {
                    let unclosed =
                        || line.error(format!("no line {} ends the layout", quoted(&word)));
                    settings.block.push(lines.next().ok_or_else(unclosed)?);
                }
            }
            settings.lines.push((key, line));
        }
        Ok(settings)
    }

    fn get(&self, key: &str) -> Option<&Line<'a>> {
        self.lines.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// The keys of the kind of maze that fits best. Those must be all the keys given.
    fn kind(&self, text: &Text) -> Result<&'static [&'static str], ReadError> {
        let given = |keys: &&[&str]| keys.iter().filter(|key| self.get(key).is_some()).count();
        let kind = KINDS.into_iter().rev().max_by_key(given).expect("there are kinds");
        let wanted = || KEYS[..2].iter().chain(kind);
        if let Some((key, line)) = self.lines.iter().find(|entry| wanted().all(|k| *k != entry.0)) {
            return Err(line.error(format!("`{key}` does not go with `{}`", kind.join("` and `"))));
        }
        match wanted().find(|key| self.get(key).is_none()) {
            Some(key) => Err(text.error(format!("the key `{key}` is missing"))),
            None => Ok(kind),
        }
    }
}

/// The pairs `(x,y)` of a line's value: one, or if it `is_list`, any number in square brackets.
fn pairs(line: &Line, is_list: bool) -> Result<Vec<(usize, usize)>, ReadError> {
    let mut rest = assignment(line).map_or("", |(_, value)| value).trim_end_matches(';');
    if is_list {
        let inner = rest.strip_prefix('[').and_then(|inner| inner.strip_suffix(']'));
        rest = inner
            .ok_or_else(|| line.error_at(rest, "expected a list, as in `[ (0,0), (2,1) ]`"))?;
    }
    let mut pairs = Vec::new();
    loop {
        rest = rest.trim_start_matches(is_padding);
        match (rest.is_empty(), is_list, pairs.len()) {
            (true, true, _) | (true, false, 1) => return Ok(pairs),
            (false, false, 1) => return Err(line.error_at(rest, "expected one pair only")),
            _ => {}
        }
        let parts = rest.strip_prefix('(').and_then(|inner| inner.split_once(')'));
        let parts = parts.and_then(|(pair, after)| Some((pair.split_once(',')?, after)));
        let ((x, y), after) =
            parts.ok_or_else(|| line.error_at(rest, "expected a pair, `(x,y)`"))?;
        pairs.push((line.whole_number(x.trim_ascii())?, line.whole_number(y.trim_ascii())?));
        rest = after;
    }
}

fn cell(draft: &Draft, line: &Line, (x, y): (usize, usize)) -> Result<Cell, ReadError> {
    if x < draft.width && y < draft.height {
        return Ok(draft.cell(y, x));
    }
    Err(line.error(format!(
        "({x},{y}) is off the board: the column comes first, and both count from 0"
    )))
}

pub(crate) fn read(text: &Text, options: ReadOptions) -> Result<Draft, ReadError> {
    let settings = Settings::read(text)?;
    let kind = settings.kind(text)?;
    let line = |key| settings.get(key).expect("no key of the kind is missing");
    let (width, height) = pairs(line("dims"), false)?[0];
    let rules = Rules {
        collision: if kind.contains(&"red_start") { Collision::Crash } else { Collision::Block },
        goal: vec![if kind.contains(&"goals") { Condition::Collect } else { Condition::Cover }],
        ..Rules::default()
    };
    let board = options.board(&prototype(rules), width, height);
    let mut draft = board.map_err(|error| error.on_line(line("dims").number))?;
    for &key in kind {
        let standard = |(name, _)| draft.colour(name).expect("red and blue are standard");
        let colour = key.split_once('_').map(standard);
        for pair in pairs(line(key), key == "goals")? {
            let cell = cell(&draft, line(key), pair)?;
            let tile = &mut draft.tiles[cell.index()];
            let is_start = draft.pieces.iter().any(|piece| piece.cell == cell);
            if is_start && key == "goals" {
                return Err(line(key).error("one of the `goals` is on the cell of `start`"));
            } else if is_start && key == "blue_start" {
                return Err(line(key).error("red and blue start on the same cell"));
            } else if key.ends_with("start") {
                draft.pieces.push(Piece { cell, colour: colour.unwrap_or(Colour::PLAIN) });
            } else if matches!(tile, Tile::Target(_)) {
                return Err(line(key).error("red and blue have the same goal"));
            } else {
                *tile = if key == "goals" { Tile::Pickup } else { Tile::Target(colour) };
            }
        }
    }
    read_layout(&mut draft, &settings.block).map(|()| draft)
}

fn indent(line: &Line) -> usize {
    line.text().len() - line.text().trim_start_matches([' ', '\t']).len()
}

fn read_layout(draft: &mut Draft, block: &[Line]) -> Result<(), ReadError> {
    let (closing, block) = block.split_last().expect("a block has its closing line");
    let expected = 2 * draft.height + 1;
    // A line of spaces is a row without walls. So is an empty one, unless there are too many.
    let is_row = |line: &&Line| block.len() == expected || !line.text().is_empty();
    let rows: Vec<&Line> = block.iter().filter(is_row).collect();
    if rows.len() != expected {
        let found = counted(block.len(), "line");
        let cause = format!("the layout has {found}, but `dims` calls for {expected}");
        return Err(closing.error(cause).noting("a line of spaces counts"));
    }
    let filled = || rows.iter().filter(|row| !row.trimmed().is_empty());
    let margin = filled().map(|row| indent(row)).fold(indent(closing), usize::min);
    // Lost trailing spaces do no harm, but lost leading ones would move walls.
    let keeps_leading_spaces = filled().any(|row| indent(row) > margin);
    for (y, row) in rows.iter().enumerate().filter(|(_, row)| !row.trimmed().is_empty()) {
        let (marks, width) = (&row.text()[margin..], draft.width + y % 2);
        for (x, mark) in characters(marks.trim_ascii_end()).enumerate() {
            match (mark, y % 2) {
                _ if x >= width => return Err(row.error_at(mark, wrong_width(width))),
                ("-" | "_", 0) | ("|", 1) => add_wall(draft, y, 2 * x + 1 - y % 2),
                (" ", _) => {}
                (_, 0) => return Err(row.error_at(mark, "expected `-`, `_` or a space")),
                _ => return Err(row.error_at(mark, "expected `|` or a space")),
            }
        }
        if marks.len() < width && (y % 2 == 1 || !keeps_leading_spaces) {
            return Err(row.error_at_end(wrong_width(width)).noting("were its spaces trimmed?"));
        }
    }
    Ok(())
}

fn wrong_width(width: usize) -> String {
    format!("by `dims`, this line of the layout has {}", counted(width, "character"))
}
