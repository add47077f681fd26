//! A black-and-white picture: PNG, PGM, BMP or JPEG.

use std::io::Cursor;
use std::num::NonZeroU32;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::brightness::brightness;
use super::shades::Split;
use super::{blank, tile};
use crate::format::options::SHADE_STEP;
use crate::format::{ReadError, ReadOptions};
use crate::level::{Draft, MAX_CELLS, Tile, counted};

/// A picture may have more pixels than a board has cells, where a cell takes several.
const MOST_PIXELS: usize = 4 * MAX_CELLS;
/// A JPEG's decoder may hold two bytes for each byte of the picture, beside the picture.
const JPEG_COPIES: usize = 3;

/// Whether a file starts as a picture does, of any type.
pub(super) fn starts(start: &[u8]) -> bool {
    // Text may start with the two letters that mark these types.
    match image::guess_format(start) {
        Ok(ImageFormat::Bmp) => start.contains(&0),
        Ok(ImageFormat::Pnm) => start.get(2).is_some_and(u8::is_ascii_whitespace),
        other => other.is_ok(),
    }
}

fn unreadable(error: ImageError) -> ReadError {
    ReadError::at_start(match error {
        ImageError::Unsupported(_) => format!("save the picture as PNG, PGM, BMP or JPEG: {error}"),
        _ => format!("the picture is damaged or cut short: {error}"),
    })
}

/// Whether the end of the image follows its first scan. The segments before that may hold a whole
/// thumbnail, and phones put more pictures or a film after the end.
fn is_whole_jpeg(mut bytes: &[u8]) -> bool {
    const START: u8 = 0xd8;
    const END: u8 = 0xd9;
    const SCAN: u8 = 0xda;
    loop {
        bytes = match bytes {
            [0xff, SCAN, rest @ ..] => return rest.windows(2).any(|mark| mark == [0xff, END]),
            [0xff, marker, high, low, ..] if !matches!(*marker, START | 0xff | 0) => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return false,
        };
    }
}

pub(crate) fn read(bytes: &[u8], options: ReadOptions) -> Result<Draft, ReadError> {
    let format = image::guess_format(bytes).map_err(unreadable)?;
    let is_lossy = format == ImageFormat::Jpeg;
    // The decoder would paint the missing part grey.
    if is_lossy && !is_whole_jpeg(bytes) {
        return Err(ReadError::at_start("the picture is damaged or cut short"));
    }
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let side = options.cell_pixels.map_or(1, NonZeroU32::get) as usize;
    check_size(&decoder, side, is_lossy, options)?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    let (width, (pixels, is_doubtful)) = (picture.width() as usize, brightness(&picture));
    drop(picture);
    let mut draft = blank(width / side, pixels.len() / width / side, options)?;
    if is_doubtful && options.threshold.is_none() {
        let cause =
            "the picture is partly transparent, which beside its shades may be wall or free";
        return Err(
            ReadError::at_start(cause).noting("fill it, or read it as white with `--threshold N`")
        );
    }
    let found = || Split::find(&pixels, width, is_lossy, options.invert);
    let split = options.threshold.map(Split::at).map_or_else(found, Ok)?;
    let mixed = fill(&mut draft, &pixels, &split, options);
    if mixed > 0 && options.threshold.is_none() {
        let cells = counted(mixed, "cell");
        return Err(ReadError::at_start(format!(
            "black and white are mixed in {cells}: is `--cell-pixels {side}` right? With \
             `--threshold {}`, a cell is what most of its pixels are",
            split.threshold.div_ceil(SHADE_STEP)
        )));
    }
    draft.doubts.0.extend(split.warning);
    if options.cell_pixels.is_none() {
        hint_at_cell_pixels(&mut draft);
    }
    Ok(draft)
}

fn check_size(
    decoder: &impl ImageDecoder,
    side: usize,
    is_lossy: bool,
    options: ReadOptions,
) -> Result<(), ReadError> {
    let (width, height) = (decoder.dimensions().0 as usize, decoder.dimensions().1 as usize);
    if !width.is_multiple_of(side) || !height.is_multiple_of(side) {
        return Err(ReadError::at_start(format!(
            "the picture's {width} by {height} pixels do not divide into cells of {side}: crop it \
             to the maze"
        )));
    }
    options.check_size(width / side, height / side).map_err(|error| {
        if side > 1 {
            error
        } else {
            error.noting("if a cell takes N pixels, add `--cell-pixels N`")
        }
    })?;
    if width * height > MOST_PIXELS {
        return Err(ReadError::at_start(format!(
            "the picture passes the pixel limit of {MOST_PIXELS}"
        )));
    }
    let decoded = decoder.total_bytes() as usize * if is_lossy { JPEG_COPIES } else { 1 };
    // The pixels are freed before the level is copied, so they may take twice its budget.
    options.check_memory((decoded + width * height * size_of::<u16>()) / 2)
}

/// Makes each cell what most of its pixels are. Counts the cells in which others clearly differ.
fn fill(draft: &mut Draft, pixels: &[u16], split: &Split, options: ReadOptions) -> usize {
    let side = options.cell_pixels.map_or(1, NonZeroU32::get) as usize;
    let (is_white, mut mixed) = (|value: &&u16| **value >= split.threshold, 0);
    for (index, place) in draft.tiles.iter_mut().enumerate() {
        let (top, left) = (index / draft.width * side, index % draft.width * side);
        let square =
            (top..top + side).flat_map(|row| &pixels[row * draft.width * side + left..][..side]);
        let is_light = 2 * square.clone().filter(is_white).count() > side * side;
        let differs = |value: &u16| is_white(&value) != is_light && !split.greys.contains(value);
        mixed += usize::from(square.into_iter().any(differs));
        *place = tile(is_light, options);
    }
    mixed
}

/// Warns if the board has walls and is made of equal squares of several cells each.
fn hint_at_cell_pixels(draft: &mut Draft) {
    fn gcd(a: usize, b: usize) -> usize {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let (tiles, width) = (&draft.tiles, draft.width);
    let mut side = gcd(width, draft.height);
    for index in 0..tiles.len() {
        let (row, column) = (index / width, index % width);
        if column > 0 && tiles[index] != tiles[index - 1] {
            side = gcd(side, column);
        }
        if row > 0 && tiles[index] != tiles[index - width] {
            side = gcd(side, row);
        }
        if side == 1 {
            return;
        }
    }
    if tiles.contains(&Tile::Wall) {
        draft.doubts.0.push(format!(
            "each pixel is read as a cell, but the picture is made of squares of {side} by {side}: \
             `--cell-pixels {side}` reads each square as one"
        ));
    }
}
