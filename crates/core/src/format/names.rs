//! The words for rules and tiles, which `.tilt` and JSON share.

use crate::level::{
    Collision, Colour, Condition, Detail, Edge, Level, Motion, Move, Name, PieceKind, Tile,
};

/// The value of `"tiltwise"` in a JSON level.
pub(super) const JSON_VERSION: usize = 1;
/// The keys of a `.tilt` header, besides those of the kinds of piece.
pub(super) const KEYS: [&str; 9] =
    ["title", "author", "rules", "motion", "edge", "collision", "goal", "limit", "par"];
/// In the order of [`Move::ALL`](crate::level::Move::ALL).
pub(super) const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];

/// Every key of a `.tilt` header.
pub fn keys() -> impl Iterator<Item = &'static str> {
    KEYS.into_iter().chain(PieceKind::ALL.iter().map(|kind| kind.key()))
}

pub(super) fn is_key(word: &str) -> bool {
    keys().any(|key| key.eq_ignore_ascii_case(word))
}

/// A type whose variants are each written as one word.
pub trait Named: Copy + 'static {
    /// One value of each variant. Any detail in it is an example, for a reader to replace.
    const VARIANTS: &[Self];

    fn word(self) -> &'static str;

    fn words() -> Vec<&'static str> {
        Self::VARIANTS.iter().map(|variant| variant.word()).collect()
    }
}

/// Lists each variant once. The match is exhaustive, so a new variant does not compile without a word.
macro_rules! named {
    ($type:ident: $($word:literal => $variant:ident $(($example:expr))?),+) => {
        impl Named for $type {
            const VARIANTS: &[Self] = &[$($type::$variant $(($example))?),+];

            fn word(self) -> &'static str {
                match self {
                    $($type::$variant { .. } => $word),+
                }
            }
        }
    };
}

named!(Motion: "slide" => Slide, "step" => Step);
named!(Edge: "wall" => Wall, "fall" => Fall, "wrap" => Wrap);
named!(Collision: "block" => Block, "merge" => Merge, "crash" => Crash, "cancel" => Cancel,
    "swap" => Swap);
named!(Condition: "clear" => Clear(Colour::RED), "keep" => Keep(Colour::BLUE), "left" => Left(1),
    "cover" => Cover, "collect" => Collect, "join" => Join(Colour::RED), "none" => Never);
named!(Tile: "floor" => Floor, "wall" => Wall, "hole" => Hole(None), "pit" => Pit(None),
    "stop" => Stop, "pickup" => Pickup, "target" => Target(None), "outside" => Outside,
    "portal" => Portal(Name::NONE), "oneway" => OneWay(Move::Up), "spike" => Spike(Move::Up),
    "gate" => Gate, "shut-gate" => ShutGate, "door" => Door(Name::NONE),
    "button" => Button(Name::NONE), "key" => Key(Name::NONE));
named!(Move: "up" => Up, "down" => Down, "left" => Left, "right" => Right);

/// What a tile has besides its kind: its key in JSON, and its word.
pub fn detail(level: &Level, mut tile: Tile) -> Option<(&'static str, &str)> {
    match tile.detail() {
        Detail::None | Detail::Name(&mut Name::NONE) => None,
        Detail::Colour(colour) => colour.map(|colour| ("colour", level.colour_name(colour))),
        Detail::Name(name) => Some(("name", level.name_text(*name))),
        Detail::Direction(direction) => Some(("direction", direction.word())),
    }
}
