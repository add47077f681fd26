//! Sorts the pixels of a picture into free and walled.

use image::{DynamicImage, GenericImageView, Pixel, Primitive};

use crate::format::ReadError;

const WHITE: u32 = u16::MAX as u32;
/// A photograph has more shades than this, and over a quarter of it is far from black and white.
const FEW_SHADES: usize = 16;
/// In a JPEG, compression pushes up to one pixel in so many far from its shade.
const PIXELS_PER_STRAY: usize = 50;

/// Each pixel's brightness, row by row. What is transparent is the opposite of what is drawn on it.
pub(super) fn brightness(picture: &DynamicImage) -> Vec<u16> {
    match picture {
        DynamicImage::ImageLuma16(picture) => flatten(picture),
        DynamicImage::ImageLumaA16(picture) => flatten(picture),
        DynamicImage::ImageRgb16(picture) => flatten(picture),
        DynamicImage::ImageRgba16(picture) => flatten(picture),
        eight_bits => flatten(eight_bits),
    }
}

fn flatten<P: Pixel<Subpixel: Into<u32>>>(picture: &impl GenericImageView<Pixel = P>) -> Vec<u16> {
    let scale = WHITE / P::Subpixel::DEFAULT_MAX_VALUE.into();
    let shades = || {
        picture.pixels().map(|(.., pixel)| {
            let [red, green, blue, opacity] = pixel.to_rgba().0.map(|part| part.into() * scale);
            ((299 * red + 587 * green + 114 * blue) / 1000, opacity)
        })
    };
    let is_dark_ink = |(value, opacity)| value <= WHITE / 2 && opacity > WHITE / 2;
    let paper = if shades().any(is_dark_ink) { WHITE } else { 0 };
    let seen = |(value, opacity)| ((value * opacity + paper * (WHITE - opacity)) / WHITE) as u16;
    let mut pixels = Vec::with_capacity(picture.width() as usize * picture.height() as usize);
    pixels.extend(shades().map(seen));
    pixels
}

/// The least brightness that is free, and a warning if there are more than two shades.
///
/// Of two shades, the lighter is free. A third is free only if it is very near the lightest, so that
/// the grey "unknown" of a robot's map is a wall.
pub(super) fn threshold(
    pixels: &[u16],
    is_lossy: bool,
) -> Result<(u16, Option<String>), ReadError> {
    let mut counts = vec![0_u32; WHITE as usize + 1];
    pixels.iter().for_each(|&value| counts[usize::from(value)] += 1);
    let shades = Vec::from_iter((0..=u16::MAX).filter(|&value| counts[usize::from(value)] > 0));
    let (darkest, lightest) = match shades[..] {
        [] | [_] => return Ok((u16::MAX / 2 + 1, None)),
        [_, lighter] if !is_lossy => return Ok((lighter, None)),
        [darkest, .., lightest] => (darkest, lightest),
    };
    let range = u32::from(lightest - darkest);
    if is_lossy && range < WHITE / 4 {
        return Ok((u16::MAX / 2 + 1, None));
    }
    let eighths = |count: u32| darkest + (range * count).div_ceil(8) as u16;
    let between = |from: u16, to: u16| -> usize {
        counts[from.into()..to.into()].iter().map(|&count| count as usize).sum()
    };
    let grey = between(eighths(2), eighths(6));
    if shades.len() > FEW_SHADES && grey > pixels.len() / 4 {
        let percent = 100 * grey / pixels.len();
        return Err(ReadError::at_start(format!(
            "the picture is not black and white: {percent}% of it is grey or coloured"
        )));
    }
    let is_noise = is_lossy && between(eighths(4), eighths(7)) <= pixels.len() / PIXELS_PER_STRAY;
    let least = eighths(if is_noise { 4 } else { 7 });
    let (walls, free) = (between(darkest + 1, least), between(least, lightest));
    let warning = format!(
        "the picture has {} shades; of its pixels in between, {walls} are read as walls and {free} \
         as free; save it in black and white to be sure",
        shades.len()
    );
    Ok((least, (shades.len() > 2).then_some(warning)))
}
