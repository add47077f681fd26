//! The `key: value` and `X = meaning` lines of a `.tilt` level.

use std::collections::{HashMap, HashSet};

use crate::format::ReadError;
use crate::format::error::{nearest_word, quoted};
use crate::format::lines::{Line, UNDECODABLE, first_word, is_padding, legend_parts, words};
use crate::format::names::{KEYS, Named, is_key, keys};
use crate::format::options::prototype;
use crate::format::readers::grid::Alphabet;
use crate::format::readers::{MAX_LEGEND, choice, colour, name, position};
use crate::level::{
    Collision, Colour, Condition, Detail, Draft, Edge, MAX_CONDITIONS, Motion, PieceKind, Preset,
    Rules, Symbol, Tile, is_unprintable,
};

/// Whether a setting is meant for a `.tilt` header, as `ans : 1` and `Note: ...` are not.
pub(crate) fn is_own(setting: &Line) -> bool {
    let key = first_word(setting.bare()).0;
    let is_legend = legend_parts(setting.trimmed()).or(legend_parts(setting.bare())).is_some();
    // Too many words are near to the kinds' keys, as `Batch` is to `match`.
    is_legend || is_key(key) || nearest_word(key, &KEYS).is_some()
}

/// What the lines above a grid have said so far.
pub(super) struct Header {
    /// Holds the texts, colours and legend. Its grid is a stand-in.
    draft: Draft,
    preset: Option<Preset>,
    motion: Option<Motion>,
    edge: Option<Edge>,
    collision: Option<Collision>,
    /// By key, the line that gave it.
    pub(super) given: HashMap<&'static str, usize>,
    defined: HashSet<char>,
}

impl Header {
    pub(super) fn new() -> Self {
        Header {
            draft: prototype(Rules::default()),
            preset: None,
            motion: None,
            edge: None,
            collision: None,
            given: HashMap::new(),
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
            Some((_, meaning)) => self.defines('=') && !is_among(meaning, &meanings()),
            None => {
                let (word, rest) = first_word(line.bare());
                let is_cell = |c| self.draft.symbol(c).is_some();
                match rest.chars().next() {
                    Some(':') => self.defines(':') && !is_key(word),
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
        let keys = Vec::from_iter(keys());
        let known = keys[choice(line, "key", key, &keys)?];
        let Some(value) = rest.strip_prefix(':') else {
            return Err(line.error_at(rest, format!("expected a colon: write `{key}: ...`")));
        };
        if let Some(first) = self.given.insert(known, line.number) {
            let cause = format!("`{key}` is already given on line {first}");
            return Err(line.error(cause).noting("a line `---` separates two levels"));
        }
        let value = value.trim_matches(is_padding);
        match known {
            "title" => self.draft.title = line.free_text(),
            "author" => self.draft.author = line.free_text(),
            _ if value.is_empty() => return Err(line.error_at_end(format!("`{key}` has no value"))),
            "rules" => {
                let names = Vec::from_iter(Preset::ALL.iter().map(|preset| preset.name()));
                self.preset = Some(Preset::ALL[choice(line, "preset", value, &names)?]);
            }
            "motion" => self.motion = Some(named(line, "motion", value)?),
            "edge" => self.edge = Some(named(line, "edge", value)?),
            "collision" => self.collision = Some(named(line, "collision", value)?),
            "goal" => self.set_goal(line, value)?,
            "limit" => self.draft.rules.limit = number_or_none(line, value)?,
            "par" => self.draft.par = number_or_none(line, value)?,
            _ => {
                let kind = PieceKind::ALL.iter().find(|kind| kind.key() == known);
                self.set_kind(line, *kind.expect("every other key is a kind's"), value)?;
            }
        }
        Ok(())
    }

    fn set_kind(&mut self, line: &Line, kind: PieceKind, value: &str) -> Result<(), ReadError> {
        for mut part in value.split(',').map(words) {
            if let Some(word) = part.next() {
                let colour = self.colour(line, word)?;
                self.draft.rules.add_kind(kind, colour);
            }
            no_more(line, part.next(), "a comma separates colours")?;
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
        let kind: Condition = named(line, "condition", word)?;
        let name = kind.word();
        let mut argument = |example: &str| {
            let cause = || format!("`{name}` needs more, as in `{name} {example}`");
            words.next().ok_or_else(|| line.error_at(word, cause()))
        };
        let condition = match kind {
            Condition::Clear(_) => Condition::Clear(self.colour(line, argument("red")?)?),
            Condition::Keep(_) => Condition::Keep(self.colour(line, argument("blue")?)?),
            Condition::Join(_) => Condition::Join(self.colour(line, argument("red")?)?),
            Condition::Left(_) => Condition::Left(line.whole_number(argument("1")?)?),
            Condition::Cover | Condition::Collect | Condition::Never => kind,
        };
        no_more(line, words.next(), "a comma separates conditions").map(|()| condition)
    }

    fn colour(&mut self, line: &Line, word: &str) -> Result<Colour, ReadError> {
        colour(&mut self.draft, word).map_err(|cause| line.error_at(word, cause))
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
                    let cause =
                        "`+` puts one piece on a `target`, `stop`, `oneway`, `door` or `button`";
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
        let kind = Tile::VARIANTS.get(choice(line, "meaning", word, &meanings())?).copied();
        let Some(mut tile) = kind else {
            let colour = words.next().ok_or_else(|| {
                line.error_at(word, "a piece needs a colour, as in `piece red` or `piece plain`")
            })?;
            let symbol = Symbol::piece(self.colour(line, colour)?);
            return no_more(line, words.next(), "a colour is one word").map(|()| symbol);
        };
        let kind = tile.word();
        let note = match (tile.detail(), words.next()) {
            (Detail::None, extra) => {
                return no_more(
                    line,
                    extra,
                    &format!("`{kind}` takes no colour, name or direction"),
                )
                .map(|()| Symbol::tile(tile));
            }
            (Detail::Colour(slot), given) => {
                *slot = given.map(|word| self.colour(line, word)).transpose()?;
                "a colour is one word"
            }
            (Detail::Name(slot), given) => {
                if let Some(word) = given {
                    *slot = name(&mut self.draft, word).map_err(|it| line.error_at(word, it))?;
                }
                "a name is one word"
            }
            (Detail::Direction(slot), given) => {
                let cause = || format!("`{kind}` needs a direction, as in `{kind} up`");
                let given = given.ok_or_else(|| line.error_at(word, cause()))?;
                *slot = named(line, "direction", given)?;
                "a direction is one word"
            }
        };
        no_more(line, words.next(), note).map(|()| Symbol::tile(tile))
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

/// The words that a legend's meaning may start with: the tiles, and then `piece`.
fn meanings() -> Vec<&'static str> {
    [Tile::words(), vec!["piece"]].concat()
}

fn named<T: Named>(line: &Line, what: &str, word: &str) -> Result<T, ReadError> {
    choice(line, what, word, &T::words()).map(|index| T::VARIANTS[index])
}

fn number_or_none(line: &Line, word: &str) -> Result<Option<usize>, ReadError> {
    if word.eq_ignore_ascii_case("none") { Ok(None) } else { line.whole_number(word).map(Some) }
}

fn no_more(line: &Line, extra: Option<&str>, note: &str) -> Result<(), ReadError> {
    extra.map_or(Ok(()), |word| {
        Err(line.error_at(word, format!("unexpected {}: {note}", quoted(word))))
    })
}
