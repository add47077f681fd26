//! Writes a level as `.tilt` text. Reading that text and writing it again changes nothing.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::iter::once;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::lines::clean_text;
use crate::format::names::{Named, detail};
use crate::level::{
    Cell, Condition, Level, Move, PieceKind, Preset, Rules, STANDARD_SYMBOLS, Symbol, Tile,
};

/// Characters that could make a row look like another kind of line.
const RESERVED: &str = ",;\"=:+-|`~";

/// What stands on each cell at the start, row by row.
pub(super) fn symbols(level: &Level) -> impl Iterator<Item = Symbol> {
    let mut pieces = level.pieces().iter().peekable();
    level.tiles().map(move |(cell, tile)| Symbol {
        tile,
        piece: pieces.next_if(|piece| piece.cell == cell).map(|piece| piece.colour),
    })
}

/// Characters that suggest a tile which has no standard one, the best first.
pub fn suggestive_characters(tile: Tile) -> &'static str {
    match tile {
        Tile::Outside => "*",
        Tile::Portal(_) => "123456789",
        Tile::OneWay(direction) => ["^", "v", "<", ">"][direction.index()],
        Tile::Spike(direction) => ["n", "s", "w", "z"][direction.index()],
        Tile::Gate => "%",
        Tile::ShutGate => "&",
        Tile::Door(_) => "DEFH",
        Tile::Button(_) => "defh",
        Tile::Key(_) => "klmp",
        _ => "",
    }
}

/// The character of each symbol, and the legend lines that those need.
struct Legend {
    lines: Vec<(char, Symbol)>,
    /// Of those lines.
    characters: FxHashMap<Symbol, char>,
    taken: FxHashSet<char>,
}

impl Legend {
    /// Keeps the author's characters, and finds new ones for symbols that have none.
    fn of(level: &Level) -> Self {
        let (lines, characters, taken) = Default::default();
        let mut legend = Legend { lines, characters, taken };
        let own = level.draft().legend.iter().filter(|entry| !RESERVED.contains(entry.0));
        own.for_each(|&(character, symbol)| legend.add(character, symbol));

        let latin = ('A'..='Z').chain('a'..='z').chain('1'..='9');
        let mut spare = latin.chain('α'..='ω').chain('а'..='я').chain('一'..='龥').chain('𠀀'..);
        let mut last = None;
        for symbol in symbols(level).filter(|&symbol| last.replace(symbol) != Some(symbol)) {
            if legend.character(symbol).is_none() {
                let apt = suggestive_characters(symbol.tile).chars();
                let mut choices = apt.filter(|_| symbol.piece.is_none()).chain(spare.by_ref());
                let is_standard = |character| STANDARD_SYMBOLS.iter().any(|it| it.0 == character);
                let free = choices.find(|&it| !is_standard(it) && !legend.taken.contains(&it));
                legend.add(free.expect("there are more characters than symbols"), symbol);
            }
        }
        legend
    }

    fn add(&mut self, character: char, symbol: Symbol) {
        self.lines.push((character, symbol));
        if self.taken.insert(character) {
            self.characters.entry(symbol).or_insert(character);
        }
    }

    #[inline]
    fn character(&self, symbol: Symbol) -> Option<char> {
        self.characters.get(&symbol).copied().or_else(|| {
            let standard = STANDARD_SYMBOLS.iter().find(|entry| entry.1 == symbol)?.0;
            (!self.taken.contains(&standard)).then_some(standard)
        })
    }

    fn write_grid(&self, level: &Level, out: &mut impl Write) -> fmt::Result {
        let mut cells = symbols(level).filter_map(|symbol| self.character(symbol));
        let mut lines = grid_lines(level, |_, line| line.extend(cells.next()));
        lines.try_for_each(|line| writeln!(out, "{}", line.trim_ascii_end()))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (key, text) in [("title", self.title()), ("author", self.author())] {
            if let Some(text) = text.and_then(clean_text) {
                writeln!(out, "{key}: {text}")?;
            }
        }
        write_rules(self, out)?;
        for (key, number) in [("limit", self.limit()), ("par", self.par())] {
            if let Some(number) = number {
                writeln!(out, "{key}: {number}")?;
            }
        }
        let legend = Legend::of(self);
        for &(character, symbol) in &legend.lines {
            writeln!(out, "{character} = {}", meaning(self, symbol))?;
        }
        out.write_char('\n')?;
        legend.write_grid(self, out)
    }
}

/// The grid of a level's text, and what each of its characters stands for.
pub fn grid_with_legend(level: &Level) -> (String, Vec<(char, Symbol)>) {
    let (legend, mut grid) = (Legend::of(level), String::new());
    legend.write_grid(level, &mut grid).expect("a string takes any text");
    let used = BTreeSet::from_iter(symbols(level));
    (
        grid,
        used.into_iter().filter_map(|symbol| Some((legend.character(symbol)?, symbol))).collect(),
    )
}

fn rule_words(rules: &Rules) -> [(&'static str, &'static str); 3] {
    [
        ("motion", rules.motion.word()),
        ("edge", rules.edge.word()),
        ("collision", rules.collision.word()),
    ]
}

/// The preset that has all of these rules, but perhaps for the motion.
fn nearest_preset(rules: &Rules) -> Option<Preset> {
    Preset::ALL.into_iter().find(|preset| {
        let base = preset.rules();
        (&base.goal, base.edge, base.collision) == (&rules.goal, rules.edge, rules.collision)
    })
}

/// The `.tilt` words for `rules` (empty unless a preset matches exactly), `motion`, `edge`,
/// `collision`, `goal` and each kind of piece.
pub fn settings(level: &Level) -> Vec<(&'static str, String)> {
    let rules = level.rules();
    let preset = nearest_preset(rules).filter(|preset| preset.rules().motion == rules.motion);
    let words = [("rules", preset.map_or("", Preset::name))].into_iter().chain(rule_words(rules));
    let words = words.map(|(key, word)| (key, word.to_owned()));
    words.chain([("goal", goal(level))]).chain(kinds(level)).collect()
}

/// Each kind's key, with the list of its colours.
fn kinds(level: &Level) -> impl Iterator<Item = (&'static str, String)> {
    PieceKind::ALL.iter().map(|&kind| {
        let names = level.rules().colours_of(kind).map(|colour| level.colour_name(colour));
        (kind.key(), Vec::from_iter(names).join(", "))
    })
}

/// Names the nearest preset, if there is one, and then what differs from it.
fn write_rules(level: &Level, out: &mut impl Write) -> fmt::Result {
    let preset = nearest_preset(level.rules());
    if let Some(preset) = preset {
        writeln!(out, "rules: {}", preset.name())?;
    }
    let implied = rule_words(&preset.map(Preset::rules).unwrap_or_default());
    for (key, word) in rule_words(level.rules()).iter().filter(|pair| !implied.contains(pair)) {
        writeln!(out, "{key}: {word}")?;
    }
    for (key, colours) in kinds(level).filter(|entry| !entry.1.is_empty()) {
        writeln!(out, "{key}: {colours}")?;
    }
    if preset.is_none() {
        writeln!(out, "goal: {}", goal(level))?;
    }
    Ok(())
}

fn goal(level: &Level) -> String {
    let mut said = FxHashSet::default();
    let parts = level.rules().goal.iter().filter(|&&part| said.insert(part));
    parts.map(|&part| condition(level, part)).collect::<Vec<_>>().join(", ")
}

fn condition(level: &Level, condition: Condition) -> String {
    let word = condition.word();
    match condition {
        Condition::Clear(it) | Condition::Keep(it) | Condition::Join(it) => {
            format!("{word} {}", level.colour_name(it))
        }
        Condition::Left(count) => format!("{word} {count}"),
        Condition::Cover | Condition::Collect | Condition::Never => word.to_owned(),
    }
}

fn meaning(level: &Level, symbol: Symbol) -> String {
    let ground = match detail(level, symbol.tile) {
        Some((_, word)) => format!("{} {word}", symbol.tile.word()),
        None => symbol.tile.word().to_owned(),
    };
    match (symbol.piece.map(|colour| level.colour_name(colour)), symbol.tile) {
        (None, _) => ground,
        (Some(colour), Tile::Floor) => format!("piece {colour}"),
        (Some(colour), _) => format!("piece {colour} + {ground}"),
    }
}

/// The lines of a grid, with its thin walls if it has any. `draw` adds each cell, row by row.
pub(crate) fn grid_lines(
    level: &Level,
    mut draw: impl FnMut(Cell, &mut String),
) -> impl Iterator<Item = String> {
    let (draft, is_thin) = (level.draft(), level.draft().has_thin_walls());
    let cells = move |row| (0..draft.width).map(move |column| draft.cell(row, column));
    let wall = move |cell, side, mark| if draft.has_thin_wall(cell, side) { mark } else { ' ' };
    let walls = move |row, side| {
        let marks = cells(row).flat_map(|cell| [wall(cell, side, '-'), '+']);
        is_thin.then(|| String::from_iter(once('+').chain(marks)))
    };
    let rows = (0..draft.height).flat_map(move |row| {
        let mut line =
            String::from_iter(is_thin.then(|| wall(draft.cell(row, 0), Move::Left, '|')));
        for cell in cells(row) {
            draw(cell, &mut line);
            line.extend(is_thin.then(|| wall(cell, Move::Right, '|')));
        }
        once(line).chain(walls(row, Move::Down))
    });
    walls(0, Move::Up).into_iter().chain(rows)
}
