//! SVG to pixels, and pixels to PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use super::canvas::{Canvas, Drawing};
use super::error::{RenderError, encoding, within};

const MOST_PIXELS: usize = 100_000_000;
/// About what resvg needs for a document's text, and for each shape, of which it makes a copy.
const BYTES_PER_BYTE: usize = 20;
const BYTES_PER_USE: usize = 6000;

/// A still needs memory for its pixels, the encoder's copy, and a file that does not compress.
pub(crate) const STILL_COPIES: usize = 3;
/// An animation holds five frames at once, and the encoder wants as much as one.
pub(crate) const ANIMATION_COPIES: usize = 6;

/// Rasterises a drawing, and reserves memory for so many `copies` of its pixels.
pub(crate) fn pixels(
    canvas: &Canvas,
    drawing: &Drawing,
    copies: usize,
) -> Result<Pixmap, RenderError> {
    let side = |length: f32| (length * canvas.scale).ceil() as u32;
    let (width, height) = (side(drawing.size.0), side(drawing.size.1));
    within(width as usize * height as usize, MOST_PIXELS, "pixels")?;
    canvas.reserve(width as usize * height as usize * 4 * copies)?;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| encoding("it has no pixels"))?;
    // Every pixel is opaque, even where a scaled drawing ends between two.
    let [red, green, blue] = canvas.palette.paper.0;
    pixmap.fill(resvg::tiny_skia::Color::from_rgba8(red, green, blue, 255));
    paint(canvas, drawing, &mut pixmap)?;
    Ok(pixmap)
}

/// Draws over what is there.
pub(crate) fn paint(
    canvas: &Canvas,
    drawing: &Drawing,
    pixmap: &mut Pixmap,
) -> Result<(), RenderError> {
    let document = canvas.document(drawing);
    canvas.check_memory(
        document.len() * BYTES_PER_BYTE + document.matches("<use").count() * BYTES_PER_USE,
    )?;
    let options = Options::default();
    #[cfg(not(target_family = "wasm"))]
    let options = match document.contains("<text") {
        true => Options { fontdb: super::fonts::DATABASE.clone(), ..options },
        false => options,
    };
    let tree = Tree::from_str(&document, &options);
    resvg::render(&tree.map_err(encoding)?, Transform::identity(), &mut pixmap.as_mut());
    Ok(())
}
