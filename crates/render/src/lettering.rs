//! Text as outlines of the built-in Noto Sans, so that it looks the same on every machine.

use std::fmt::Write;
use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId, OutlineBuilder};
use unicode_width::UnicodeWidthChar;

use super::canvas::{Canvas, Point, escaped, short};
use super::theme::Rgb;

static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
    [notosans::REGULAR_TTF, notosans::BOLD_TTF]
        .map(|bytes| Face::parse(bytes, 0).expect("the built-in fonts are sound"))
});

pub(crate) fn is_built_in(character: char) -> bool {
    character.is_control() || FACES[0].glyph_index(character).is_some()
}

#[derive(Clone, Copy)]
pub(crate) struct TextStyle {
    pub(crate) size: f32,
    pub(crate) bold: bool,
    pub(crate) colour: Rgb,
}

impl TextStyle {
    pub(crate) fn regular(size: f32, colour: Rgb) -> TextStyle {
        TextStyle { size, bold: false, colour }
    }

    pub(crate) fn bold(size: f32, colour: Rgb) -> TextStyle {
        TextStyle { size, bold: true, colour }
    }

    fn face(self) -> &'static Face<'static> {
        &FACES[usize::from(self.bold)]
    }

    fn scale(self) -> f32 {
        self.size / f32::from(self.face().units_per_em())
    }

    fn glyph(self, character: char) -> Option<GlyphId> {
        self.face().glyph_index(if character.is_control() { ' ' } else { character })
    }

    fn advance(self, character: char) -> f32 {
        match self.glyph(character).and_then(|glyph| self.face().glyph_hor_advance(glyph)) {
            Some(units) => f32::from(units) * self.scale(),
            None => character.width().unwrap_or(0) as f32 * self.size * 0.55,
        }
    }

    pub(crate) fn width(self, text: &str) -> f32 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// `text`, cut short with an ellipsis if it is wider than `room`.
    pub(crate) fn fitted(self, text: &str, room: f32) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let mut left = room - self.advance('…');
        let fits = |character: &char| {
            left -= self.advance(*character);
            left >= 0.0
        };
        text.chars().take_while(fits).collect::<String>().trim_end().to_owned() + "…"
    }

    /// `text`, broken at spaces into at most `most` lines that fit `room`.
    pub(crate) fn wrapped(self, text: &str, room: f32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= room => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fitted(line, room)).collect()
    }
}

impl Canvas {
    /// One line of text that starts at `(x, y)` on its baseline.
    pub(crate) fn text(&self, text: &str, (x, y): Point, style: TextStyle) -> String {
        let (x, y, colour, label) = (short(x), short(y), style.colour, escaped(text));
        // Other scripts stay text, for the fonts of an SVG's viewer or of this machine.
        let has_fonts = self.is_svg || cfg!(not(target_family = "wasm"));
        if has_fonts && !text.chars().all(is_built_in) {
            #[cfg(not(target_family = "wasm"))]
            let label = if self.is_svg { label } else { escaped(&super::fonts::drawable(text)) };
            let (size, weight) = (style.size, if style.bold { "bold" } else { "normal" });
            return format!(
                r#"<text x="{x}" y="{y}" fill="{colour}" font-family="sans-serif" font-size="{size}" font-weight="{weight}">{label}</text>"#
            );
        }
        let scale = style.scale();
        let mut markup = format!(
            r#"<g aria-label="{label}" fill="{colour}" transform="translate({x} {y}) scale({scale})">"#
        );
        let mut along = 0.0_f32;
        for character in text.chars() {
            let mut outline = Outline::default();
            // A font's first glyph is the box for what it lacks.
            let glyph = style.glyph(character).unwrap_or_default();
            if style.face().outline_glyph(glyph, &mut outline).is_some() {
                let shape = self.define(format!(r#"<path d="{}"/>"#, outline.0));
                markup += &shape.at(((along / scale).round(), 0.0));
            }
            along += style.advance(character);
        }
        markup + "</g>"
    }

    pub(crate) fn centred_text(&self, text: &str, (x, y): Point, style: TextStyle) -> String {
        self.text(text, (x - style.width(text) / 2.0, y), style)
    }
}

/// Path data. A font's y axis points up, and SVG's down.
#[derive(Default)]
struct Outline(String);

impl Outline {
    fn command(&mut self, letter: char, points: &[Point]) {
        self.0.push(letter);
        for (x, y) in points {
            let _ = write!(self.0, "{x} {} ", 0.0 - y);
        }
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.command('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.command('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.command('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.command('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.command('Z', &[]);
    }
}

#[cfg(test)]
mod tests {
    use ttf_parser::name_id::{COPYRIGHT_NOTICE, LICENSE, TRADEMARK};

    #[test]
    fn the_notices_state_what_the_font_files_state() {
        for face in &*super::FACES {
            for id in [COPYRIGHT_NOTICE, TRADEMARK, LICENSE] {
                let names = face.names().into_iter().filter(|name| name.name_id == id);
                let statement = names.filter_map(|name| name.to_string()).next().unwrap();
                assert!(include_str!("../../../NOTICES.txt").contains(&statement), "{statement}");
            }
        }
    }
}
