//! Rules, goals, tiles and endings in the words of a player. They come from the page's catalogues,
//! so pictures, the terminal and the page say the same.

use std::collections::BTreeSet;

use super::replay::Ending;
use tiltwise_core::level::{
    Collision, Colour, Condition, Edge, Level, Loss, Motion, Move, PieceKind, Symbol, Tile,
};
use tiltwise_core::text::{Locale, Messages};

pub static MESSAGES: Messages = Messages::new(
    include_str!("../../../web/messages/en.json"),
    include_str!("../../../web/messages/ko.json"),
);

/// The text of a key in a locale, with the values that it names: `say!(locale, key, name = value)`.
#[macro_export]
macro_rules! say {
    ($locale:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::MESSAGES.text($locale, $key, &[$((stringify!($name), &$value)),*])
    };
}

pub fn direction_name(direction: Move, locale: Locale) -> String {
    say!(locale, ["move.up", "move.down", "move.left", "move.right"][direction.index()])
}

/// A standard colour in the player's language. Any other keeps its author's word.
pub fn colour_name(level: &Level, colour: Colour, locale: Locale) -> &str {
    let name = level.colour_name(colour);
    MESSAGES.catalogue(locale).get(&format!("colour.{name}")).map_or(name, String::as_str)
}

/// A sentence about one rule of a level.
pub struct Note {
    /// The tile or piece that it explains, unless it is about the board.
    pub symbol: Option<Symbol>,
    /// A player could guess it from the goal, so a picture leaves it out.
    pub is_obvious: bool,
    pub text: String,
}

/// A note for each kind of piece, for each kind of tile on the board but floor, and for what the
/// board's shape does. The obvious ones come last.
pub fn notes(level: &Level, locale: Locale) -> Vec<Note> {
    let tiles = kinds_of_tile(level);
    let wraps = level.rules().edge == Edge::Wrap;
    let may_loop = (wraps || tiles.iter().any(|tile| matches!(tile, Tile::Portal(_))))
        && level.rules().motion == Motion::Slide;
    let on_tiles = tiles.iter().map(|&tile| (Some(Symbol::tile(tile)), tile_message(tile, &tiles)));
    let collision = match level.rules().collision {
        Collision::Cancel => Some("note.cancel"),
        Collision::Swap => Some("note.swap"),
        _ => None,
    };
    let mut said = BTreeSet::new();
    let on_board = (wraps.then_some((None, ("note.wrap", false))).into_iter())
        .chain(on_tiles)
        .chain(collision.map(|key| (None, (key, false))))
        .chain(may_loop.then_some((None, ("note.endless", false))))
        .chain(level.draft().has_thin_walls().then_some((None, ("note.thin-wall", true))))
        .filter(|(_, (key, _))| said.insert(*key))
        .map(|(symbol, (key, is_obvious))| Note { symbol, is_obvious, text: say!(locale, key) });
    let on_pieces = PieceKind::ALL.iter().filter_map(|&kind| {
        let symbol = Symbol::piece(level.rules().colours_of(kind).next()?);
        let text = describe_kind(level, kind, locale);
        Some(Note { symbol: Some(symbol), is_obvious: false, text })
    });
    let mut notes = Vec::from_iter(on_pieces.chain(on_board));
    notes.sort_by_key(|note| (note.is_obvious, note.symbol == Some(Symbol::tile(Tile::Wall))));
    notes
}

/// Which pieces are of a kind and what they do, as a sentence.
pub fn describe_kind(level: &Level, kind: PieceKind, locale: Locale) -> String {
    let colours = level.rules().colours_of(kind).map(|colour| colour_name(level, colour, locale));
    let colours = listed(&Vec::from_iter(colours), locale);
    capitalised(say!(locale, &format!("kind.{}", kind.key()), colours = colours))
}

/// What a tile does in this level, as a sentence.
pub fn describe_tile(level: &Level, tile: Tile, locale: Locale) -> String {
    say!(locale, tile_message(tile, &kinds_of_tile(level)).0)
}

fn kinds_of_tile(level: &Level) -> BTreeSet<Tile> {
    let (mut tiles, mut last) = (BTreeSet::new(), None);
    let filled = level.tiles().map(|entry| entry.1).filter(|&tile| tile != Tile::Floor);
    tiles.extend(filled.filter(|&tile| last.replace(tile) != Some(tile)));
    tiles
}

/// The key of a tile's sentence on a board that has these `tiles`, and whether it is obvious.
#[deny(clippy::wildcard_enum_match_arm)]
fn tile_message(tile: Tile, tiles: &BTreeSet<Tile>) -> (&'static str, bool) {
    let has_doors = || tiles.iter().any(|it| matches!(it, Tile::Door(_)));
    let has_openers = || tiles.iter().any(|it| matches!(it, Tile::Button(_) | Tile::Key(_)));
    match tile {
        Tile::Floor => ("note.floor", true),
        Tile::Wall => ("note.wall", true),
        Tile::Hole(None) => ("note.hole", true),
        Tile::Hole(_) => ("note.coloured-hole", false),
        Tile::Pit(None) => ("note.pit", false),
        Tile::Pit(_) => ("note.coloured-pit", false),
        Tile::Stop => ("note.stop", false),
        Tile::Pickup => ("note.pickup", true),
        Tile::Target(None) => ("note.target", true),
        Tile::Target(_) => ("note.coloured-target", true),
        Tile::Outside => ("note.outside", false),
        Tile::Portal(_) => ("note.portal", false),
        Tile::OneWay(_) => ("note.oneway", false),
        Tile::Spike(_) => ("note.spike", false),
        Tile::Gate | Tile::ShutGate => ("note.gate", false),
        Tile::Door(_) if has_openers() => ("note.door", true),
        Tile::Door(_) => ("note.lone-door", false),
        Tile::Button(_) | Tile::Key(_) if !has_doors() => ("note.lone-opener", false),
        Tile::Button(_) => ("note.button", false),
        Tile::Key(_) => ("note.key", false),
        _ => unreachable!(),
    }
}

pub(crate) fn unobvious_notes(level: &Level) -> impl Iterator<Item = Note> {
    notes(level, Locale::En).into_iter().filter(|note| !note.is_obvious)
}

/// For a picture or a terminal: the [`goal_sentence`], and then the notes that are not obvious.
pub fn describe_goal(level: &Level) -> String {
    unobvious_notes(level).fold(goal_sentence(level, Locale::En), |line, it| line + " " + &it.text)
}

/// The most lines that a picture gives to [`describe_goal`]. Only a very long goal is cut short.
pub(crate) fn goal_lines(level: &Level) -> usize {
    3 + 3 * unobvious_notes(level).count() / 2
}

/// Such as "Get red off the board, keep blue on it."
#[deny(clippy::wildcard_enum_match_arm)]
pub fn goal_sentence(level: &Level, locale: Locale) -> String {
    let rules = level.rules();
    let (mut cleared, mut kept, mut phrases) = (Vec::new(), Vec::new(), Vec::new());
    for &condition in &rules.goal {
        match condition {
            Condition::Clear(colour) => cleared.push(colour_name(level, colour, locale)),
            Condition::Keep(colour) => kept.push(colour_name(level, colour, locale)),
            Condition::Left(0) => phrases.push(say!(locale, "goal.none-left")),
            Condition::Left(1) if rules.collision == Collision::Merge => {
                phrases.push(say!(locale, "goal.merged"));
            }
            Condition::Left(1) => phrases.push(say!(locale, "goal.one-left")),
            Condition::Left(count) => phrases.push(say!(locale, "goal.left", count = count)),
            Condition::Cover => phrases.push(say!(locale, "goal.cover")),
            Condition::Collect => phrases.push(say!(locale, "goal.collect")),
            Condition::Join(colour) => {
                phrases.push(say!(
                    locale,
                    "goal.join",
                    colour = colour_name(level, colour, locale)
                ));
            }
            Condition::Never => phrases.push(say!(locale, "goal.never")),
            _ => unreachable!(),
        }
    }
    if !cleared.is_empty() {
        phrases.insert(0, say!(locale, "goal.clear", colours = listed(&cleared, locale)));
    }
    if !kept.is_empty() {
        let key = if cleared.is_empty() { "goal.keep" } else { "goal.keep-too" };
        phrases.push(say!(locale, key, colours = listed(&kept, locale)));
    }
    phrases.extend(rules.limit.map(|limit| say!(locale, "goal.limit", moves = limit)));
    capitalised(say!(locale, "goal.sentence", phrases = phrases.join(", ")))
}

fn capitalised(mut sentence: String) -> String {
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence
}

/// How the pieces move, as a sentence.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn describe_rules(level: &Level, locale: Locale) -> String {
    let rules = level.rules();
    let motion = match rules.motion {
        Motion::Slide => say!(locale, "rule.slide"),
        Motion::Step => say!(locale, "rule.step"),
        _ => unreachable!(),
    };
    let edge = match rules.edge {
        // A note tells of a wrapping edge.
        Edge::Wall | Edge::Wrap => None,
        Edge::Fall => Some(say!(locale, "rule.fall")),
        _ => unreachable!(),
    };
    let collision = match rules.collision {
        // Notes tell of cancelling and swapping.
        Collision::Block | Collision::Cancel | Collision::Swap => None,
        Collision::Merge => Some(say!(locale, "rule.merge")),
        Collision::Crash => Some(say!(locale, "rule.crash")),
        _ => unreachable!(),
    };
    match (edge, collision) {
        (None, None) => say!(locale, "rule.one", a = motion),
        (Some(b), None) | (None, Some(b)) => say!(locale, "rule.two", a = motion, b = b),
        (Some(b), Some(c)) => say!(locale, "rule.three", a = motion, b = b, c = c),
    }
}

/// How a game ended after `played` moves.
#[deny(clippy::wildcard_enum_match_arm)]
pub fn describe_ending(level: &Level, ending: Ending, played: usize, locale: Locale) -> String {
    let of_colour = |key, colour| say!(locale, key, colour = colour_name(level, colour, locale));
    match ending {
        Ending::Won if played == 0 => say!(locale, "ending.won-at-start"),
        Ending::Won => say!(locale, "ending.won", moves = played),
        Ending::OutOfMoves => say!(locale, "ending.out-of-moves", limit = played),
        Ending::Lost(loss) => match loss {
            Loss::Crash => say!(locale, "ending.crash"),
            Loss::WrongHole(colour) => of_colour("ending.wrong-hole", colour),
            Loss::KeptPieceLeft(colour) => of_colour("ending.kept-piece", colour),
            Loss::FewerThan(1) => say!(locale, "ending.none-left"),
            Loss::FewerThan(count) => say!(locale, "ending.too-few", count = count),
            _ => unreachable!(),
        },
    }
}

fn listed(parts: &[&str], locale: Locale) -> String {
    match parts {
        [first @ .., last] if !first.is_empty() => {
            say!(locale, "goal.and", first = first.join(", "), last = last)
        }
        _ => parts.concat(),
    }
}
