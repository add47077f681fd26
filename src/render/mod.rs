//! Pictures of levels and animations of moves, as SVG, PNG or GIF. Needs the feature `render`.
//!
//! Choose what a [`Picture`] shows, and render it in a [`Style`]:
//!
//! ```
//! use tiltwise::render::{FileType, Picture, Style, Theme};
//! use tiltwise::{Level, Move, Options};
//!
//! let level: Level = "goal: cover\nR..\n..r".parse()?;
//! let (position, _) = level.play(&level.start(), Move::Right);
//!
//! let style = Style::new(FileType::Png).theme(Theme::Dark).scale(2.0);
//! let png = Picture::position(&level, &position).render(style, &Options::new())?;
//! assert!(png.starts_with(b"\x89PNG"));
//!
//! let game = Picture::animation(&level, &[Move::Right, Move::Down]);
//! let svg = game.render(Style::new(FileType::Svg), &Options::new())?;
//! assert!(String::from_utf8(svg)?.contains("Solved in 2 moves"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Everything is drawn as SVG, from which PNG and GIF are made. No rules are written here: `replay`
// asks the level how each piece travelled.

mod board;
mod canvas;
mod card;
mod edges;
mod error;
mod fittings;
#[cfg(not(target_family = "wasm"))]
mod fonts;
mod gif;
mod glyphs;
mod ground;
mod items;
mod lettering;
mod motion;
mod names;
mod outline;
mod picture;
mod raster;
mod replay;
#[cfg(feature = "cli")]
mod sheet;
mod smil;
mod sprites;
mod strip;
mod style;
#[cfg(test)]
mod tests;
mod theme;
mod timeline;
mod words;

pub use error::RenderError;
pub use picture::Picture;
pub use style::{FileType, Style};
pub use theme::Theme;
#[cfg(feature = "workbench")]
pub(crate) use {
    board::Board,
    canvas::Canvas,
    edges::{Brink, brink},
    ground::{CELL, MARGIN, centre},
    motion::{Motion, Pace},
    names::NameLook,
    replay::{AnimatedTurn, Ending, turns},
    sprites::{Looks, icon},
    words::{describe_ending, describe_goal, describe_rules, direction_name},
};
#[cfg(feature = "cli")]
pub(crate) use {
    board::MOST_CELLS,
    items::shown as shown_items,
    picture::font_warning,
    replay::{GridPoint, grid_point},
    sheet::{Exercise, SheetLayout, render_sheet},
    style::FACTORS,
    theme::{ColourLook, Emblem, GEM, Palette, Rgb},
};
