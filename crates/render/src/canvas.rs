//! An SVG document under construction, with the shapes that it uses more than once.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::error::RenderError;
use super::style::{FileType, Style};
use super::theme::{Palette, Theme};
use tiltwise_core::runtime::{Options, Stop};

pub(crate) type Point = (f32, f32);

/// A number as SVG needs it: to two decimals, without trailing zeros.
pub(crate) fn short(number: f32) -> f32 {
    (number * 100.0).round() / 100.0 + 0.0
}

/// A user's text as XML text or an attribute's value, without the characters that XML forbids.
pub(crate) fn escaped(text: &str) -> String {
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
pub(crate) fn placed((x, y): Point, scale: f32, markup: impl Display) -> String {
    format!(r#"<g transform="translate({} {}) scale({scale})">{markup}</g>"#, short(x), short(y))
}

/// A shape in the document's `defs`, which displays as a `use` element. Its id is a hash of its
/// markup, so that the ids of several pictures in one page cannot clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Shape(u64);

impl Shape {
    pub(crate) fn at(self, (x, y): Point) -> String {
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
pub(crate) struct Drawing {
    pub(crate) size: Point,
    /// What a screen reader says.
    pub(crate) title: String,
    pub(crate) markup: String,
}

pub struct Canvas {
    pub(crate) palette: &'static Palette,
    /// Whether the result stays SVG, and is drawn by a viewer that has fonts of its own.
    pub(crate) is_svg: bool,
    /// How many times larger than usual the document is.
    pub(crate) scale: f32,
    /// The bytes that drawing may still use.
    memory: Cell<usize>,
    shapes: RefCell<BTreeMap<Shape, String>>,
}

impl Canvas {
    /// A canvas for SVG, with no memory budget.
    pub fn new(theme: Theme) -> Self {
        let (palette, memory) = (theme.palette(), usize::MAX.into());
        Canvas { palette, is_svg: true, scale: 1.0, memory, shapes: RefCell::default() }
    }

    pub(crate) fn for_file(style: Style, options: &Options) -> Result<Self, RenderError> {
        style.check()?;
        let memory = Cell::new(options.memory_budget().try_into().unwrap_or(usize::MAX));
        let is_svg = style.file_type == FileType::Svg;
        Ok(Canvas { is_svg, scale: style.scale, memory, ..Canvas::new(style.theme) })
    }

    /// How many things of about `bytes` each fit in the memory that is left, up to `most`.
    pub(crate) fn capacity(&self, most: usize, bytes: usize) -> usize {
        most.min(self.memory.get() / bytes)
    }

    pub(crate) fn check_memory(&self, bytes: usize) -> Result<(), Stop> {
        if bytes <= self.memory.get() { Ok(()) } else { Err(Stop::Memory) }
    }

    /// Sets memory aside until the picture is done.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<(), Stop> {
        self.check_memory(bytes).map(|()| self.memory.set(self.memory.get() - bytes))
    }

    pub(crate) fn define(&self, markup: String) -> Shape {
        let mut hasher = DefaultHasher::new();
        markup.hash(&mut hasher);
        let shape = Shape(hasher.finish() >> 20);
        self.shapes.borrow_mut().insert(shape, markup);
        shape
    }

    /// The `defs` element with every shape defined so far.
    pub fn definitions(&self) -> String {
        let named =
            |(shape, markup): (&Shape, &String)| format!("<g id=\"t{:x}\">{markup}</g>\n", shape.0);
        format!("<defs>\n{}</defs>\n", self.shapes.borrow().iter().map(named).collect::<String>())
    }

    pub(crate) fn paper(&self, (width, height): Point) -> String {
        format!(r#"<rect width="{width}" height="{height}" fill="{}"/>"#, self.palette.paper)
    }

    pub(crate) fn document(&self, drawing: &Drawing) -> String {
        let (width, height) = drawing.size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" role=\"img\">\n\
             <title>{}</title>\n{}{}\n</svg>\n",
            short(width * self.scale),
            short(height * self.scale),
            escaped(&drawing.title),
            self.definitions(),
            drawing.markup,
        )
    }
}
