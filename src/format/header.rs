//! The `key: value` and `X = meaning` lines of a `.tilt` level.

use std::collections::HashSet;

use super::error::{is_unprintable, nearest_word, quoted, unknown_word};
use super::grid::Alphabet;
use super::line::{Line, SEPARATORS, UNDECODABLE, first_word, is_padding, legend_parts, words};
use super::{ReadError, model};
use crate::level::{
    Collision, Colour, Condition, Draft, Edge, Motion, Preset, Rules, Symbol, Tile,
};

pub(super) const KEYS: [&str; 9] =
    ["title", "author", "rules", "motion", "edge", "collision", "goal", "limit", "par"];
pub(super) const MOTIONS: [(&str, Motion); 2] = [("slide", Motion::Slide), ("step", Motion::Step)];
pub(super) const EDGES: [(&str, Edge); 2] = [("wall", Edge::Wall), ("fall", Edge::Fall)];
pub(super) const COLLISIONS: [(&str, Collision); 3] =
    [("block", Collision::Block), ("merge", Collision::Merge), ("crash", Collision::Crash)];
const CONDITIONS: [&str; 6] = ["clear", "keep", "left", "cover", "collect", "none"];
const MEANINGS: [&str; 8] = ["floor", "wall", "hole", "pit", "stop", "pickup", "target", "piece"];
const MAX_CONDITIONS: usize = 1024;
const MAX_LEGEND: usize = 4096;

/// Whether a setting is meant for a `.tilt` header, as `ans : 1` and `Note: ...` are not.
pub(super) fn is_own(setting: &Line) -> bool {
    let key = first_word(setting.bare()).0;
    let is_legend = legend_parts(setting.trimmed()).or(legend_parts(setting.bare())).is_some();
    is_legend || position(key, &KEYS).is_some() || nearest_word(key, &KEYS).is_some()
}

/// What the lines above a grid have said so far.
pub(super) struct Header {
    /// Holds the texts, colours and legend. Its grid is a stand-in.
    draft: Draft,
    preset: Option<Preset>,
    motion: Option<Motion>,
    edge: Option<Edge>,
    collision: Option<Collision>,
    /// For each of [`KEYS`], the line that gave it.
    given: [Option<usize>; KEYS.len()],
    defined: HashSet<char>,
}

impl Header {
    pub(super) fn new() -> Self {
        Header {
            draft: model(Rules::default()),
            preset: None,
            motion: None,
            edge: None,
            collision: None,
            given: [None; KEYS.len()],
            defined: HashSet::new(),
        }
    }

    pub(super) fn defines(&self, character: char) -> bool {
        self.defined.contains(&character)
    }

    pub(super) fn alphabet(&self) -> Alphabet {
        Alphabet::standard(&self.draft.legend)
    }

    /// Whether a line that looks like a setting is made of the legend's own `=` or `:`.
    pub(super) fn takes_as_row(&self, line: &Line) -> bool {
        let is_among = |text, known: &[&str]| position(first_word(text).0, known).is_some();
        match legend_parts(line.trimmed()) {
            Some((_, meaning)) => self.defines('=') && !is_among(meaning, &MEANINGS),
            None => {
                let (word, rest) = first_word(line.bare());
                let is_cell = |c| self.draft.symbol(c).is_some();
                match rest.chars().next() {
                    Some(':') => self.defines(':') && !is_among(word, &KEYS),
                    Some('=') => self.defines('='),
                    _ => word.chars().all(is_cell),
                }
            }
        }
    }

    pub(super) fn read(&mut self, line: &Line) -> Result<(), ReadError> {
        match legend_parts(line.trimmed()).or(legend_parts(line.bare())) {
            Some((character, meaning)) => self.define(line, character, meaning),
            None => self.set(line),
        }
    }

    fn set(&mut self, line: &Line) -> Result<(), ReadError> {
        let (key, rest) = first_word(line.bare());
        let index = choice(line, "key", key, &KEYS)?;
        let Some(value) = rest.strip_prefix(':') else {
            return Err(line.error_at(rest, format!("expected a colon: write `{key}: ...`")));
        };
        if let Some(first) = self.given[index].replace(line.number) {
            let cause = format!("`{key}` is already given on line {first}");
            return Err(line.error(cause).noting("a line `---` separates two levels"));
        }
        let value = value.trim_matches(is_padding);
        match KEYS[index] {
            "title" => self.draft.title = free_text(line),
            "author" => self.draft.author = free_text(line),
            _ if value.is_empty() => return Err(line.error_at_end(format!("`{key}` has no value"))),
            "rules" => {
                let presets = Preset::ALL.map(|preset| (preset.name(), preset));
                self.preset = Some(named(line, "preset", value, presets)?);
            }
            "motion" => self.motion = Some(named(line, "motion", value, MOTIONS)?),
            "edge" => self.edge = Some(named(line, "edge", value, EDGES)?),
            "collision" => self.collision = Some(named(line, "collision", value, COLLISIONS)?),
            "goal" => self.set_goal(line, value)?,
            "limit" => self.draft.rules.limit = number_or_none(line, value)?,
            _ => self.draft.par = number_or_none(line, value)?,
        }
        Ok(())
    }

    fn set_goal(&mut self, line: &Line, value: &str) -> Result<(), ReadError> {
        for (count, part) in value.split(',').filter(|part| words(part).count() > 0).enumerate() {
            if count == MAX_CONDITIONS {
                let cause = format!("the goal passes the condition limit of {MAX_CONDITIONS}");
                return Err(line.error_at(part, cause));
            }
            let condition = self.condition(line, part)?;
            if !self.draft.rules.wants(condition) {
                self.draft.rules.goal.push(condition);
            }
        }
        Ok(())
    }

    fn condition(&mut self, line: &Line, part: &str) -> Result<Condition, ReadError> {
        let mut words = words(part);
        let word = words.next().unwrap_or(part);
        let name = CONDITIONS[choice(line, "condition", word, &CONDITIONS)?];
        let mut argument = |example: &str| {
            let cause = || format!("`{name}` needs more, as in `{name} {example}`");
            words.next().ok_or_else(|| line.error_at(word, cause()))
        };
        let condition = match name {
            "clear" => Condition::Clear(self.colour(line, argument("red")?)?),
            "keep" => Condition::Keep(self.colour(line, argument("blue")?)?),
            "left" => Condition::Left(line.whole_number(argument("1")?)?),
            "cover" => Condition::Cover,
            "collect" => Condition::Collect,
            _ => Condition::Never,
        };
        no_more(line, words.next(), "a comma separates conditions").map(|()| condition)
    }

    fn colour(&mut self, line: &Line, word: &str) -> Result<Colour, ReadError> {
        if word.contains(|c| is_unprintable(c) || c == '+' || c == UNDECODABLE) {
            return Err(line.error_at(word, format!("{} is not a colour's name", quoted(word))));
        }
        self.draft.colour(word).map_err(|error| line.error_at(word, error))
    }

    fn define(&mut self, line: &Line, character: char, meaning: &str) -> Result<(), ReadError> {
        if is_unprintable(character) || character == UNDECODABLE {
            return Err(line.error("a legend needs a printable character"));
        }
        if self.defined.len() == MAX_LEGEND {
            return Err(
                line.error(format!("the legend passes the legend limit of {MAX_LEGEND} lines"))
            );
        }
        if !self.defined.insert(character) {
            return Err(line.error(format!("the legend already gives `{character}` a meaning")));
        }
        let symbol = match meaning.split_once('+') {
            None => self.meaning(line, meaning)?,
            Some((left, right)) => {
                let pair = (self.meaning(line, left)?, self.meaning(line, right)?);
                let ((Symbol { piece: piece @ Some(_), .. }, ground)
                | (ground, Symbol { piece, .. })) = pair;
                if piece.is_none() || ground.piece.is_some() || !ground.tile.holds_a_piece() {
                    let cause = "`+` puts one piece on a `target` or a `stop`";
                    return Err(line.error_at(meaning, cause));
                }
                Symbol { piece, ..ground }
            }
        };
        self.draft.legend.push((character, symbol));
        Ok(())
    }

    fn meaning(&mut self, line: &Line, part: &str) -> Result<Symbol, ReadError> {
        let mut words = words(part);
        let word = words.next().unwrap_or(part);
        let name = MEANINGS[choice(line, "meaning", word, &MEANINGS)?];
        let mut colour = || words.next().map(|word| self.colour(line, word)).transpose();
        let symbol = match name {
            "floor" => Symbol::tile(Tile::Floor),
            "wall" => Symbol::tile(Tile::Wall),
            "stop" => Symbol::tile(Tile::Stop),
            "pickup" => Symbol::tile(Tile::Pickup),
            "hole" => Symbol::tile(Tile::Hole(colour()?)),
            "pit" => Symbol::tile(Tile::Pit(colour()?)),
            "target" => Symbol::tile(Tile::Target(colour()?)),
            _ => Symbol::piece(colour()?.ok_or_else(|| {
                line.error_at(word, "a piece needs a colour, as in `piece red` or `piece plain`")
            })?),
        };
        let note = "a colour is one word, and only a piece, hole, pit or target has one";
        no_more(line, words.next(), note).map(|()| symbol)
    }

    /// Everything but the grid. `fallback` serves a level that has neither a preset nor a goal.
    pub(super) fn finish(self, fallback: Option<Preset>, separator: Option<char>) -> Draft {
        let mut draft = self.draft;
        let preset = self.preset.or(fallback.filter(|_| draft.rules.goal.is_empty()));
        let base = preset.map(Preset::rules).unwrap_or_default();
        draft.rules.motion = self.motion.unwrap_or(base.motion);
        draft.rules.edge = self.edge.unwrap_or(base.edge);
        draft.rules.collision = self.collision.unwrap_or(base.collision);
        if draft.rules.goal.is_empty() {
            draft.rules.goal = base.goal;
        }
        // A spreadsheet pads the header's lines to the width of the grid.
        let is_pad = |character: char| Some(character) == separator || character.is_whitespace();
        for text in [&mut draft.title, &mut draft.author] {
            let unpadded = text.as_deref().map(|text| text.trim_matches(is_pad));
            *text = unpadded.filter(|text| !text.is_empty()).map(str::to_owned);
        }
        draft
    }
}

/// The value of a `title` or `author` line, as it was typed.
pub(super) fn free_text(line: &Line) -> Option<String> {
    let mut text = line.typed_from(line.text().split_once(':')?.1);
    if line.trimmed().starts_with('"') {
        let quoted = text.trim_end_matches(SEPARATORS);
        text = quoted.strip_suffix('"').unwrap_or(quoted).replace("\"\"", "\"");
    }
    Some(text).filter(|text| !text.is_empty())
}

fn position(word: &str, choices: &[&str]) -> Option<usize> {
    choices.iter().position(|choice| choice.eq_ignore_ascii_case(word))
}

/// The place of `word`, a slice of `line`, among the choices.
pub(super) fn choice(
    line: &Line,
    what: &str,
    word: &str,
    choices: &[&str],
) -> Result<usize, ReadError> {
    position(word, choices).ok_or_else(|| line.error_at(word, unknown_word(what, word, choices)))
}

fn named<T: Copy, const N: usize>(
    line: &Line,
    what: &str,
    word: &str,
    table: [(&str, T); N],
) -> Result<T, ReadError> {
    choice(line, what, word, &table.map(|entry| entry.0)).map(|index| table[index].1)
}

fn number_or_none(line: &Line, word: &str) -> Result<Option<usize>, ReadError> {
    if word.eq_ignore_ascii_case("none") { Ok(None) } else { line.whole_number(word).map(Some) }
}

fn no_more(line: &Line, extra: Option<&str>, note: &str) -> Result<(), ReadError> {
    extra.map_or(Ok(()), |word| {
        Err(line.error_at(word, format!("unexpected {}: {note}", quoted(word))))
    })
}
