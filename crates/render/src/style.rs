//! How a picture looks, and its type of file.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::error::RenderError;
use super::theme::Theme;

/// The allowed scales and speeds.
pub const FACTORS: RangeInclusive<f32> = 0.1..=20.0;

/// A type of picture file. It parses from `svg`, `png` or `gif`, in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileType {
    /// SVG as UTF-8. An animation uses SMIL, and needs no script.
    Svg,
    /// PNG, which cannot move: an animation is drawn as its steps, side by side.
    Png,
    /// GIF. An animation loops.
    Gif,
}

#[doc(hidden)]
impl FileType {
    pub const NAMES: [&str; 3] = ["svg", "png", "gif"];
}

impl FromStr for FileType {
    type Err = RenderError;

    fn from_str(name: &str) -> Result<Self, RenderError> {
        named(name, FileType::NAMES, [FileType::Svg, FileType::Png, FileType::Gif])
    }
}

#[doc(hidden)]
impl Theme {
    pub const NAMES: [&str; 2] = ["light", "dark"];
}

impl FromStr for Theme {
    type Err = RenderError;

    fn from_str(name: &str) -> Result<Self, RenderError> {
        named(name, Theme::NAMES, [Theme::Light, Theme::Dark])
    }
}

fn named<T: Copy, const N: usize>(
    name: &str,
    names: [&str; N],
    values: [T; N],
) -> Result<T, RenderError> {
    let index = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    let unknown = || RenderError::Invalid(format!("{name:?} is not one of {}", names.join(", ")));
    index.map(|index| values[index]).ok_or_else(unknown)
}

/// The type of file, the colours, the size and the speed of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Style {
    #[doc(hidden)]
    pub file_type: FileType,
    pub(crate) theme: Theme,
    pub(crate) scale: f32,
    pub(crate) speed: f32,
}

impl Style {
    /// The light theme, at the usual size and speed.
    pub fn new(file_type: FileType) -> Self {
        Style { file_type, theme: Theme::Light, scale: 1.0, speed: 1.0 }
    }

    /// The colours.
    pub fn theme(self, theme: Theme) -> Self {
        Style { theme, ..self }
    }

    /// How many times larger than usual the picture is, from 0.1 to 20. At 1, a cell of a small
    /// board is 50 pixels wide, and a large board is about 760 pixels wide.
    pub fn scale(self, scale: f32) -> Self {
        Style { scale, ..self }
    }

    /// How many times faster than usual an animation runs, from 0.1 to 20.
    pub fn speed(self, speed: f32) -> Self {
        Style { speed, ..self }
    }

    pub(crate) fn check(self) -> Result<(), RenderError> {
        for (name, factor) in [("scale", self.scale), ("speed", self.speed)] {
            if !FACTORS.contains(&factor) {
                let cause = format!("the {name} is {factor}, but must be from 0.1 to 20");
                return Err(RenderError::Invalid(cause));
            }
        }
        Ok(())
    }
}
