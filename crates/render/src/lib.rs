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
mod glide;
mod ground;
mod items;
mod lettering;
mod looks;
mod motion;
mod names;
mod outline;
mod picture;
mod pieces;
mod raster;
mod replay;
mod screen;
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

pub use board::{Board, MOST_CELLS};
pub use canvas::Canvas;
pub use edges::{Brink, brink};
pub use error::RenderError;
pub use ground::{CELL, MARGIN, centre};
pub use items::shown as shown_items;
pub use looks::Looks;
pub use motion::{Motion, Pace};
pub use names::NameLook;
pub use picture::{Picture, font_warning};
pub use pieces::Bonds;
pub use replay::{AnimatedTurn, Ending, GridPoint, grid_point, turns};
pub use screen::screen;
pub use sheet::{Exercise, SheetLayout, render_sheet};
pub use sprites::icon;
pub use style::{FACTORS, FileType, Style};
pub use theme::{ColourLook, Emblem, GEM, Palette, Rgb, Theme};
pub use words::{
    MESSAGES, Note, colour_name, describe_ending, describe_goal, describe_kind, describe_rules,
    describe_tile, direction_name, goal_sentence, notes,
};
