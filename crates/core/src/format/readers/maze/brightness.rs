//! The brightness of a picture's pixels, whatever its colours, depth and transparency.

use image::{DynamicImage, GenericImageView, Pixel, Primitive};

const WHITE: u32 = u16::MAX as u32;

/// Each pixel's brightness, row by row, and whether it is in doubt what the transparent ones are.
/// They are black beside white alone, and otherwise white, which is clear only beside dark shades.
pub(super) fn brightness(picture: &DynamicImage) -> (Vec<u16>, bool) {
    match picture {
        DynamicImage::ImageLuma16(picture) => flatten(picture),
        DynamicImage::ImageLumaA16(picture) => flatten(picture),
        DynamicImage::ImageRgb16(picture) => flatten(picture),
        DynamicImage::ImageRgba16(picture) => flatten(picture),
        // Pixels read through `DynamicImage` itself would take the unoptimised code of `image`.
        DynamicImage::ImageLuma8(picture) => flatten(picture),
        DynamicImage::ImageLumaA8(picture) => flatten(picture),
        DynamicImage::ImageRgb8(picture) => flatten(picture),
        DynamicImage::ImageRgba8(picture) => flatten(picture),
        other => flatten(other),
    }
}

fn flatten<P: Pixel<Subpixel: Into<u32>>>(
    picture: &impl GenericImageView<Pixel = P>,
) -> (Vec<u16>, bool) {
    let scale = WHITE / P::Subpixel::DEFAULT_MAX_VALUE.into();
    let shades = || {
        picture.pixels().map(|(.., pixel)| {
            let [red, green, blue, opacity] = pixel.to_rgba().0.map(|part| part.into() * scale);
            ((299 * red + 587 * green + 114 * blue) / 1000, opacity)
        })
    };
    let ink = || shades().filter(|&(_, opacity)| opacity > WHITE / 2).map(|(value, _)| value);
    let paper = if ink().any(|value| value < WHITE / 8 * 7) { WHITE } else { 0 };
    let mut pixels = Vec::with_capacity(picture.width() as usize * picture.height() as usize);
    let mut least_opacity = WHITE;
    for (value, opacity) in shades() {
        least_opacity = least_opacity.min(opacity);
        pixels.push(((value * opacity + paper * (WHITE - opacity)) / WHITE) as u16);
    }
    let is_doubtful =
        paper == WHITE && least_opacity <= WHITE / 2 && ink().any(|value| value > WHITE / 2);
    (pixels, is_doubtful)
}
