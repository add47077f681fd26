//! An SVG document under construction, with the shapes that it uses more than once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{FileType, Style, Theme};
use crate::runtime::Stop;

pub(super) type Point = (f32, f32);

/// A number as SVG needs it: to two decimals, without trailing zeros.
pub(super) fn short(number: f32) -> f32 {
    (number * 100.0).round() / 100.0 + 0.0
}

/// Someone's text as XML text or an attribute's value, without the characters that XML forbids.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            '"' => safe += "&quot;",
            '\u{fffe}' | '\u{ffff}' => safe.push(' '),
            _ => safe.push(if character.is_control() { ' ' } else { character }),
        }
    }
    safe
}

/// `markup`, scaled and then moved to `(x, y)`.
pub(super) fn placed((x, y): Point, scale: f32, markup: impl Display) -> String {
    format!(r#"<g transform="translate({} {}) scale({scale})">{markup}</g>"#, short(x), short(y))
}

/// A defined shape. It displays as one use of it. Its name is a hash of its markup, so that
/// pictures which are pasted into one page cannot spoil each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape(u64);

impl Shape {
    pub(super) fn at(self, (x, y): Point) -> String {
        let (name, x, y) = (self.0, short(x), short(y));
        format!(r##"<use xlink:href="#t{name:x}" transform="translate({x} {y})"/>"##)
    }
}

impl Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, r##"<use xlink:href="#t{:x}"/>"##, self.0)
    }
}

/// Markup with its size in pixels.
pub(super) struct Drawing {
    pub(super) size: Point,
    /// What a screen reader says.
    pub(super) title: String,
    pub(super) markup: String,
}

pub(crate) struct Canvas {
    pub(super) theme: &'static Theme,
    /// Whether a viewer with fonts of its own will draw it, rather than we.
    pub(super) has_viewer: bool,
    /// The bytes that drawing may still use.
    memory: Cell<usize>,
    shapes: RefCell<BTreeMap<Shape, String>>,
}

impl Canvas {
    pub(crate) fn new(theme: &'static Theme) -> Self {
        Canvas { theme, has_viewer: true, memory: usize::MAX.into(), shapes: RefCell::default() }
    }

    pub(super) fn for_file(style: Style, memory: u64) -> Self {
        let (has_viewer, memory) =
            (style.file_type == FileType::Svg, Cell::new(memory.try_into().unwrap_or(usize::MAX)));
        Canvas { has_viewer, memory, ..Canvas::new(style.theme) }
    }

    /// How many things there is room for, if each takes about `bytes` on its way to the file.
    pub(super) fn room(&self, most: usize, bytes: usize) -> usize {
        most.min(self.memory.get() / bytes)
    }

    pub(super) fn afford(&self, bytes: usize) -> Result<(), Stop> {
        if bytes <= self.memory.get() { Ok(()) } else { Err(Stop::Memory) }
    }

    /// Sets memory aside until the picture is done.
    pub(super) fn spend(&self, bytes: usize) -> Result<(), Stop> {
        self.afford(bytes).map(|()| self.memory.set(self.memory.get() - bytes))
    }

    pub(super) fn define(&self, markup: String) -> Shape {
        let mut hasher = DefaultHasher::new();
        markup.hash(&mut hasher);
        let shape = Shape(hasher.finish() >> 20);
        self.shapes.borrow_mut().insert(shape, markup);
        shape
    }

    /// The `defs` element with every shape defined so far.
    pub(crate) fn definitions(&self) -> String {
        let named =
            |(shape, markup): (&Shape, &String)| format!("<g id=\"t{:x}\">{markup}</g>\n", shape.0);
        format!("<defs>\n{}</defs>\n", self.shapes.borrow().iter().map(named).collect::<String>())
    }

    pub(super) fn paper(&self, (width, height): Point) -> String {
        format!(r#"<rect width="{width}" height="{height}" fill="{}"/>"#, self.theme.paper)
    }

    pub(super) fn document(&self, drawing: &Drawing, scale: f32) -> String {
        let (width, height) = drawing.size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" role=\"img\">\n\
             <title>{}</title>\n{}{}\n</svg>\n",
            short(width * scale),
            short(height * scale),
            escaped(&drawing.title),
            self.definitions(),
            drawing.markup,
        )
    }
}
