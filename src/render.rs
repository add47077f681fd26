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

pub use tiltwise_render::{FileType, Picture, RenderError, Style, Theme};
