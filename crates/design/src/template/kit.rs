//! Kits: how many of which grid characters go on a template's floor.

use std::fmt;
use std::ops::RangeInclusive;

use tiltwise_core::format::printable;
use tiltwise_core::level::{Feature, Level, Symbol, Tile};

const MOST_KINDS: usize = 64;

/// Why a template and a kit make no boards, or none that a request could accept.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct KitError(pub(crate) String);

/// One entry of a kit, such as `#=0..6`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) character: char,
    pub(crate) symbol: Symbol,
    pub(crate) least: usize,
    pub(crate) most: usize,
}

impl Entry {
    /// Whether it is a piece on floor, which a start places. All else belongs to the layout.
    pub(crate) fn is_piece(&self) -> bool {
        self.symbol.tile == Tile::Floor
    }

    /// How many come and go together: portals do so in pairs.
    pub(crate) fn step(&self) -> usize {
        if matches!(self.symbol.tile, Tile::Portal(_)) { 2 } else { 1 }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.character, self.least)?;
        if self.most > self.least { write!(formatter, "..{}", self.most) } else { Ok(()) }
    }
}

/// Reads `N`, `A..B`, `A..` or `..B`. Both ends are included.
pub fn parse_range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let number = |text: &str, open: Option<usize>| match (text.trim(), open) {
        ("", Some(end)) => Ok(end),
        (digits, _) => digits.parse().map_err(|_| "expected a number or a range, as in 3 or 0..6"),
    };
    let (least, most) = match text.split_once("..") {
        Some((least, most)) => (number(least, Some(0))?, number(most, Some(usize::MAX))?),
        None => (number(text, None)?, number(text, None)?),
    };
    if least > most {
        return Err(format!("the range is empty; did you mean {most}..{least}?"));
    }
    Ok(least..=most)
}

/// The entries in a fixed order, the layout's first, with ranges cut to what `floor` cells hold.
pub(super) fn parse(text: &str, level: &Level, floor: usize) -> Result<Vec<Entry>, KitError> {
    if text.trim().is_empty() {
        return Err(KitError("the kit is empty: write one such as `#=0..6,G=1..2`".to_owned()));
    }
    let mut kit: Vec<Entry> = Vec::new();
    for (number, text) in (1..).zip(text.split(',').map(str::trim)) {
        let fault = |cause| KitError(format!("kit entry {number}, `{}`: {cause}", printable(text)));
        let entry = parse_entry(text, level).map_err(fault)?;
        if let Some(earlier) = kit.iter().find(|earlier| earlier.symbol == entry.symbol) {
            return Err(fault(format!("the kit has `{}` already", earlier.character)));
        }
        if kit.len() == MOST_KINDS {
            return Err(fault(format!("a kit has at most {MOST_KINDS} entries")));
        }
        kit.push(entry);
    }
    let needed = kit.iter().fold(0usize, |sum, entry| sum.saturating_add(entry.least));
    let Some(spare) = floor.checked_sub(needed) else {
        return Err(KitError(format!(
            "the kit does not fit: it needs {needed} floor cells, and the template has {floor}"
        )));
    };
    for entry in &mut kit {
        entry.most = entry.most.min(entry.least + spare - spare % entry.step());
    }
    kit.sort_by_key(|entry| (entry.is_piece(), entry.symbol));
    Ok(kit)
}

fn parse_entry(entry: &str, level: &Level) -> Result<Entry, String> {
    let mut characters = entry.chars();
    let (Some(character), Some(counts)) =
        (characters.next(), characters.as_str().trim_start().strip_prefix('='))
    else {
        return Err("expected a grid character and a count, as in `G=2` or `#=0..6`".to_owned());
    };
    let symbol = (level.draft().symbol(character))
        .ok_or("this is neither a grid character nor in the template's legend")?;
    if symbol == Symbol::tile(Tile::Floor) {
        return Err("floor is what the kit leaves over".to_owned());
    }
    let (least, most) = parse_range(counts)?.into_inner();
    let lays = |feature| most > 0 && feature == Feature::of_tile(symbol.tile);
    level.rules().check_bodies(lays).map_err(|error| error.to_string())?;
    if matches!(symbol.tile, Tile::Portal(_)) && most > 0 {
        if level.tiles().any(|(_, tile)| tile == symbol.tile) {
            return Err("the template has both portals of this name already".to_owned());
        }
        if !matches!((least, most), (0 | 2, 2)) {
            return Err(format!(
                "a portal has exactly one partner: write `{character}=2`, or `{character}=0..2` \
                for a pair or none"
            ));
        }
    }
    Ok(Entry { character, symbol, least, most })
}
