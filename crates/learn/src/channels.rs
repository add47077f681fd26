//! What each plane of an observation marks. Such a plane is a *channel*.

use std::collections::BTreeSet;

use super::levels::Levels;
use tiltwise_core::format::{Named, detail, printable, settings};
use tiltwise_core::level::{Colour, Condition, Edge, Level, Move, PieceKind, Preset, Symbol, Tile};

/// The first words of the channels that mark the whole board of a level with some rule.
const RULE_WORDS: [&str; 4] = ["motion", "edge", "collision", "goal"];

/// Why some levels cannot be observed as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Misfit(String);

/// A channel's name: its first word, and the rest.
pub(crate) type Channel<'a> = (&'a str, &'a str);

/// The channels and the size of the observations of some levels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Channels {
    names: Vec<(String, String)>,
    pub height: usize,
    pub width: usize,
}

/// The preset that a level follows, if it has that goal and those collisions.
fn preset(level: &Level) -> Option<Preset> {
    let own = level.rules();
    Preset::ALL.into_iter().find(|preset| {
        let base = preset.rules();
        base.collision == own.collision
            && base.goal.iter().all(|&part| own.wants(part))
            && own.goal.iter().all(|&part| base.wants(part))
    })
}

/// The colours of a preset's pieces, in alphabetical order.
fn preset_colours(preset: Preset) -> Vec<Colour> {
    let cleared = preset.rules().goal.into_iter().find_map(|condition| match condition {
        Condition::Clear(colour) => Some(colour),
        _ => None,
    });
    cleared.map_or(vec![Colour::PLAIN], |colour| vec![Colour::BLUE, colour])
}

fn preset_channels<'a>(preset: Preset) -> Vec<Channel<'a>> {
    let colours = preset_colours(preset);
    let pieces = colours.iter().map(|colour| ("piece", Colour::STANDARD_NAMES[colour.index()]));
    let hole = (colours.len() > 1).then_some("hole");
    let outside = (preset.rules().edge != Edge::Wall).then_some("outside");
    pieces.chain(hole.into_iter().chain(["wall"]).chain(outside).map(|word| (word, ""))).collect()
}

/// The colours that the numbers in a frame stand for: those of the level's preset, whether it has such
/// pieces or not, and then the others in alphabetical order.
pub fn frame_colours(level: &Level) -> Vec<Colour> {
    let (mut colours, mut others) =
        (preset(level).map(preset_colours).unwrap_or_default(), level.piece_colours());
    others.retain(|colour| !colours.contains(colour));
    others.sort_by_key(|&colour| level.colour_name(colour));
    colours.append(&mut others);
    colours
}

pub(crate) fn of_tile(level: &Level, tile: Tile) -> Channel<'_> {
    (tile.word(), detail(level, tile).map_or("", |detail| detail.1))
}

pub(crate) fn of_thin_wall<'a>(side: Move) -> Channel<'a> {
    ("thin-wall", side.word())
}

/// Those in which a piece shows: that of its colour, and one for each of its kinds.
pub(crate) fn of_piece(level: &Level, colour: Colour) -> impl Iterator<Item = Channel<'_>> {
    let kinds = level.rules().kinds.iter().filter(move |entry| entry.1 == colour);
    [("piece", level.colour_name(colour))].into_iter().chain(kinds.map(|it| ("kind", it.0.key())))
}

/// What a level may be padded with, and play as before.
pub(crate) fn padding(level: &Level) -> Tile {
    if level.rules().edge == Edge::Wall { Tile::Wall } else { Tile::Outside }
}

/// The channels of a level's rules.
pub(crate) fn of_rules(level: &Level) -> BTreeSet<(&'static str, String)> {
    let rules = settings(level).into_iter().filter(|(key, _)| RULE_WORDS.contains(key));
    let parts =
        |(key, text): (_, String)| Vec::from_iter(text.split(", ").map(|it| (key, it.to_owned())));
    rules.flat_map(parts).collect()
}

/// Every channel in which a level shows something, if it also has `symbols` and is padded to `size`.
fn needed<'a>(level: &'a Level, symbols: &[Symbol], size: (usize, usize)) -> BTreeSet<Channel<'a>> {
    let is_padded = (level.height(), level.width()) != size;
    let tiles = level.tiles().map(|it| it.1).chain(symbols.iter().map(|symbol| symbol.tile));
    let (mut distinct, mut last) = (BTreeSet::new(), None);
    distinct.extend(tiles.filter(|&tile| tile != Tile::Floor && last.replace(tile) != Some(tile)));
    distinct.extend(distinct.contains(&Tile::Gate).then_some(Tile::ShutGate));
    distinct.extend(is_padded.then(|| padding(level)));
    let colours = level.piece_colours().into_iter().chain(symbols.iter().filter_map(|it| it.piece));
    let sides = level.draft().has_thin_walls().then_some(Move::ALL).into_iter().flatten();
    (distinct.into_iter().map(|tile| of_tile(level, tile)))
        .chain(colours.flat_map(|colour| of_piece(level, colour)))
        .chain(sides.map(of_thin_wall))
        .collect()
}

fn name((word, rest): Channel) -> String {
    if rest.is_empty() { word.to_owned() } else { format!("{word} {rest}") }
}

fn parsed(text: &str) -> Result<(String, String), Misfit> {
    let lower = text.to_lowercase();
    let mut words = lower.split_whitespace();
    let (word, rest) = (words.next().unwrap_or_default(), Vec::from_iter(words).join(" "));
    let is_known = match word {
        "piece" => !rest.is_empty(),
        "kind" => PieceKind::ALL.iter().any(|kind| kind.key() == rest),
        "thin-wall" => Move::words().contains(&&*rest),
        _ => RULE_WORDS.contains(&word) || word != "floor" && Tile::words().contains(&word),
    };
    let examples = r#""piece red", "kind boxes", "wall", "door a" or "thin-wall up""#;
    let unknown = || Misfit(format!("{:?} is no channel, such as {examples}", printable(text)));
    if is_known { Ok((word.to_owned(), rest)) } else { Err(unknown()) }
}

impl Channels {
    /// By default, the channels of the levels' preset and then any others that they need, at the least
    /// size that holds them all. Where their rules differ, each rule that not all have gets one too.
    pub fn new(
        levels: &Levels,
        pinned: Option<&[String]>,
        size: Option<(usize, usize)>,
    ) -> Result<Self, Misfit> {
        let largest = |side: fn(&Level) -> usize| levels.models().map(side).max().unwrap_or(0);
        let (height, width) = size.unwrap_or((largest(Level::height), largest(Level::width)));
        let names = match pinned {
            Some(names) => names.iter().map(|name| parsed(name)).collect::<Result<_, _>>()?,
            None => usual_names(levels, (height, width)),
        };
        let (channels, symbols) = (Channels { names, height, width }, levels.symbols());
        for (index, (word, rest)) in channels.names.iter().enumerate() {
            if channels.find((word, rest)) != Some(index * height.saturating_mul(width)) {
                return Err(Misfit(format!(
                    "the channel {:?} is listed twice",
                    name((word, rest))
                )));
            }
        }
        for (index, level) in levels.models().enumerate() {
            let missing = needed(level, &symbols, (height, width)).into_iter();
            let missing =
                Vec::from_iter(missing.filter(|&it| channels.find(it).is_none()).map(name));
            let cause = if level.height() > height || level.width() > width {
                format!(
                    "is {}x{}, which is more than {height}x{width}",
                    level.height(),
                    level.width()
                )
            } else if !missing.is_empty() {
                format!("needs channels that are not given: {missing:?}")
            } else {
                continue;
            };
            let title = level.title().map(|it| format!(" ({})", printable(it))).unwrap_or_default();
            return Err(Misfit(match levels {
                Levels::Sample(_) => format!("the sample's template or kit {cause}"),
                Levels::List(_) if levels.len() == 1 => format!("the level{title} {cause}"),
                Levels::List(_) => format!("the level at index {index}{title} {cause}"),
            }));
        }
        Ok(channels)
    }

    pub fn names(&self) -> Vec<String> {
        self.names.iter().map(|(word, rest)| name((word, rest))).collect()
    }

    /// The bytes of one observation.
    pub fn len(&self) -> usize {
        self.names.len().saturating_mul(self.height).saturating_mul(self.width)
    }

    /// Where a channel begins in an observation.
    pub(crate) fn find(&self, (word, rest): Channel) -> Option<usize> {
        let index = self.names.iter().position(|name| name.0 == word && name.1 == rest)?;
        Some(index * self.height.saturating_mul(self.width))
    }

    pub(crate) fn has_rules(&self) -> bool {
        self.names.iter().any(|name| RULE_WORDS.contains(&&*name.0))
    }
}

fn usual_names(levels: &Levels, size: (usize, usize)) -> Vec<(String, String)> {
    let (symbols, mut all) = (levels.symbols(), BTreeSet::new());
    // One level for each set of rules.
    let mut rulings = Vec::<&Level>::new();
    for level in levels.models() {
        all.append(&mut needed(level, &symbols, size));
        let is_same = |it: &&Level| {
            it.rules() == level.rules() && it.draft().colours == level.draft().colours
        };
        if !rulings.last().is_some_and(is_same) {
            rulings.push(level);
        }
    }
    let presets = Vec::from_iter(rulings.iter().map(|level| preset(level)));
    let shared =
        presets.first().copied().flatten().filter(|&it| presets.iter().all(|&one| one == Some(it)));
    let mut first = shared.map(preset_channels).unwrap_or_default();
    all.extend(presets.into_iter().flatten().flat_map(preset_channels));
    let mut others = Vec::from_iter(all.into_iter().filter(|channel| !first.contains(channel)));
    others.sort_by_key(|channel| (channel.0 != "piece", channel.0 != "kind"));
    first.append(&mut others);
    // An observation with no channel at all would be no space for Gymnasium.
    first.extend(first.is_empty().then_some(("wall", "")));
    let rules = Vec::from_iter(rulings.into_iter().map(of_rules));
    let mut differing = BTreeSet::from_iter(rules.iter().flatten());
    differing.retain(|rule| rules.iter().any(|own| !own.contains(rule)));
    let differing = differing.into_iter().map(|(word, rest)| (*word, rest.as_str()));
    first.into_iter().chain(differing).map(|(word, rest)| (word.into(), rest.into())).collect()
}
