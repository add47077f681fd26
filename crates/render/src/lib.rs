//! Pictures. Everything is drawn as SVG, from which PNG and GIF are made. No rules are written here:
//! `replay` asks the level how each piece travelled.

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
pub use {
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
pub use {
    board::MOST_CELLS,
    items::shown as shown_items,
    picture::font_warning,
    replay::{GridPoint, grid_point},
    sheet::{Exercise, SheetLayout, render_sheet},
    style::FACTORS,
    theme::{ColourLook, Emblem, GEM, Palette, Rgb},
};
