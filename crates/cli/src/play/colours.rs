//! The pictures' colours, as far as the terminal can show them.

use std::env;

use ratatui::style::{Color, Style};

use tiltwise_render::Rgb;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColourDepth {
    None,
    Indexed,
    Full,
}

impl ColourDepth {
    pub(super) fn for_this_terminal() -> Self {
        if !crate::output::paint().enabled {
            ColourDepth::None
        } else if env::var("COLORTERM").is_ok_and(|kind| kind == "truecolor" || kind == "24bit") {
            ColourDepth::Full
        } else {
            ColourDepth::Indexed
        }
    }

    pub(super) fn colour(self, colour: Rgb) -> Color {
        let [red, green, blue] = colour.0;
        match self {
            ColourDepth::None => Color::Reset,
            ColourDepth::Indexed => Color::Indexed(nearest_index(colour)),
            ColourDepth::Full => Color::Rgb(red, green, blue),
        }
    }

    pub(super) fn on(self, front: Rgb, back: Rgb) -> Style {
        Style::new().fg(self.colour(front)).bg(self.colour(back))
    }

    /// Text in one of the terminal's own colours, which suit its background.
    pub(super) fn text(self, colour: Color) -> Style {
        if self == ColourDepth::None { Style::new() } else { Style::new().fg(colour) }
    }
}

/// Among xterm's 256 colours: a cube of 6 by 6 by 6 from 16 on, and 24 greys from 232 on.
fn nearest_index(Rgb(wanted): Rgb) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let step = |value: u8| (0..6).min_by_key(|&step| LEVELS[step].abs_diff(value)).unwrap_or(0);
    let steps = wanted.map(step);
    let mean = wanted.iter().map(|&value| usize::from(value)).sum::<usize>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    let miss = |found: [u8; 3]| -> u32 {
        found
            .iter()
            .zip(wanted)
            .map(|(found, wanted)| u32::from(found.abs_diff(wanted)).pow(2))
            .sum()
    };
    if miss([8 + 10 * grey; 3]) < miss(steps.map(|step| LEVELS[step])) {
        232 + grey
    } else {
        (16 + 36 * steps[0] + 6 * steps[1] + steps[2]) as u8
    }
}
