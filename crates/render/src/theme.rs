//! The colours of the pictures, and the colour and emblem of each kind of piece.

use std::fmt;

use tiltwise_core::level::{Colour, Level, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

pub(crate) const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb([red, green, blue])
}

pub(crate) const WHITE: Rgb = rgb(0xffffff);
pub(crate) const BLACK: Rgb = rgb(0x10131c);
pub const GEM: Rgb = rgb(0x17b6cf);

impl Rgb {
    /// This colour, with `share` of it replaced by `other`.
    pub(crate) fn mixed(self, other: Rgb, share: f32) -> Rgb {
        let blend = |own, other| (f32::from(own) * (1.0 - share) + f32::from(other) * share) as u8;
        Rgb(std::array::from_fn(|channel| blend(self.0[channel], other.0[channel])))
    }

    /// A colour for text on this background.
    pub fn contrast(self) -> Rgb {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1650 { self.mixed(BLACK, 0.72) } else { WHITE }
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The colours of a [`Theme`].
#[derive(Debug)]
pub struct Palette {
    pub(crate) paper: Rgb,
    pub(crate) text: Rgb,
    pub muted: Rgb,
    pub floor: Rgb,
    pub(crate) grid: Rgb,
    pub wall: Rgb,
    pub(crate) wall_side: Rgb,
    pub hole: Rgb,
    /// The marks of a wrapping edge, and one-way tiles.
    pub passage: Rgb,
    pub(crate) good: Rgb,
    pub bad: Rgb,
}

impl Palette {
    pub(crate) const LIGHT: Palette = Palette {
        paper: WHITE,
        text: rgb(0x1d2433),
        muted: rgb(0x667085),
        floor: rgb(0xf6f0e3),
        grid: rgb(0xe4dac4),
        wall: rgb(0x46536e),
        wall_side: rgb(0x2d374d),
        hole: rgb(0x151925),
        passage: rgb(0x2f7f9e),
        good: rgb(0x18794e),
        bad: rgb(0xc62a2f),
    };

    pub const DARK: Palette = Palette {
        paper: rgb(0x141821),
        text: rgb(0xe8ebf2),
        muted: rgb(0x9aa4b8),
        floor: rgb(0x262d3d),
        grid: rgb(0x333c50),
        wall: rgb(0x6d7c9c),
        wall_side: rgb(0x49556f),
        hole: rgb(0x06070b),
        passage: rgb(0x6cc4e0),
        good: rgb(0x5bd39a),
        bad: rgb(0xff8589),
    };
}

/// A colour scheme. It parses from `light` or `dark`, in either case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark text on white.
    #[default]
    Light,
    /// Light text on dark blue.
    Dark,
}

impl Theme {
    pub(crate) fn palette(self) -> &'static Palette {
        match self {
            Theme::Light => &Palette::LIGHT,
            Theme::Dark => &Palette::DARK,
        }
    }
}

/// A symbol for each colour of piece, for grey prints and colour-blind players.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Emblem {
    Triangle,
    Diamond,
    Square,
    Star,
    Ring,
    Label(String),
}

/// How the pieces, targets, holes and pits of one colour look.
#[derive(Clone, Debug)]
pub struct ColourLook {
    pub colour: Rgb,
    pub emblem: Emblem,
}

/// In the order of [`Colour::STANDARD_NAMES`].
const STANDARD: [(u32, Emblem); 5] = [
    (0xe5484d, Emblem::Triangle),
    (0x2fa866, Emblem::Diamond),
    (0x3b82f0, Emblem::Square),
    (0xf7c325, Emblem::Star),
    (0x9364e8, Emblem::Ring),
];

/// A colour whose name is not here takes one of the first seven in turn.
const NAMED: [(&str, u32); 14] = [
    ("orange", 0xf07a1a),
    ("teal", 0x12a594),
    ("pink", 0xe5559f),
    ("indigo", 0x5b5bd6),
    ("lime", 0x9bd12e),
    ("brown", 0xa5714b),
    ("cyan", 0x2cc3e6),
    ("purple", 0x9b45c4),
    ("violet", 0x8659e0),
    ("magenta", 0xd633c5),
    ("black", 0x3c4150),
    ("white", 0xf4f5f8),
    ("grey", 0x8b909c),
    ("gray", 0x8b909c),
];

/// The colour that a word such as `blue` stands for.
pub(crate) fn colour_named(word: &str) -> Option<Rgb> {
    let standard = Colour::STANDARD_NAMES.into_iter().zip(STANDARD.map(|look| look.0));
    standard.chain(NAMED).find(|entry| entry.0 == word).map(|entry| rgb(entry.1))
}

impl ColourLook {
    /// The look of each of the level's colours, by [`Colour::index`]. No two have the same emblem.
    pub(crate) fn all(level: &Level) -> Vec<ColourLook> {
        let mut looks =
            STANDARD.map(|(hex, emblem)| ColourLook { colour: rgb(hex), emblem }).to_vec();
        for index in STANDARD.len()..level.draft().colours.len() {
            let named = colour_named(level.colour_name(Colour::new(index)));
            let colour = named.unwrap_or(rgb(NAMED[(index - STANDARD.len()) % 7].1));
            let emblem = (labels(level, Colour::new(index)).map(Emblem::Label))
                .find(|emblem| looks.iter().all(|look| look.emblem != *emblem))
                .expect("the numbers never run out");
            looks.push(ColourLook { colour, emblem });
        }
        looks
    }
}

/// Labels for a colour, the best first: its short name, its grid character, its initial, a number.
fn labels(level: &Level, colour: Colour) -> impl Iterator<Item = String> {
    let name = level.colour_name(colour).to_uppercase();
    let in_grid = level.draft().legend.iter().find(|entry| entry.1 == Symbol::piece(colour));
    let initial = name.chars().next().map(String::from);
    [Some(name), in_grid.map(|entry| entry.0.to_string()), initial]
        .into_iter()
        .flatten()
        .filter(|label| label.len() <= 2 && label.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        .chain((1u32..).map(|number| number.to_string()))
}
