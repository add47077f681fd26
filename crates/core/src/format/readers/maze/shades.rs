//! Sorts the pixels of a picture into black and white, where that takes no guess.

use std::ops::Range;

use crate::format::ReadError;
use crate::format::options::SHADE_STEP;
use crate::level::counted;

/// A map of the Robot Operating System has just these shades: occupied, unknown and free.
const ROBOT_MAP: [u16; 3] = [0, 205 * SHADE_STEP, 254 * SHADE_STEP];
/// With no more shades than this, a picture is drawn in flat colours, and none of them is blur.
const FEW_SHADES: usize = 8;
/// A pixel has one of the two main shades if it is within this part of the way to the other.
const TOLERANCE: u16 = 16;
const FLAT_TOLERANCE: u16 = 64;
/// How many pixels the blur of an edge reaches.
const BLUR: usize = 2;
/// An edge makes the whole of its block in a JPEG noisier.
const JPEG_BLOCK: usize = 8;
/// A shade that has fewer than one pixel in so many is specks, beside a picture in other shades.
const PIXELS_PER_SPECK: usize = 200;

/// How a picture is made black and white.
pub(super) struct Split {
    /// The least brightness that counts as white.
    pub(super) threshold: u16,
    /// What is neither clearly black nor clearly white.
    pub(super) greys: Range<u16>,
    pub(super) warning: Option<String>,
}

impl Split {
    pub(super) fn at(threshold: u16) -> Self {
        Split { threshold, greys: 0..0, warning: None }
    }

    /// Splits a picture that has two shades, perhaps blurred where they meet. A third shade could
    /// belong with either, so it is refused, unless it is the "unknown" of a robot's map.
    pub(super) fn find(
        pixels: &[u16],
        width: usize,
        is_lossy: bool,
        invert: bool,
    ) -> Result<Self, ReadError> {
        let mut counts = vec![0; usize::from(u16::MAX) + 1];
        pixels.iter().for_each(|&value| counts[usize::from(value)] += 1);
        let shades = Vec::from_iter((0..=u16::MAX).filter(|&value| counts[usize::from(value)] > 0));
        let (darkest, lightest) = (shades[0], shades[shades.len() - 1]);
        // A mask of 0 and 1, or 12 bits in a file of 16, is exact however dark it looks.
        let is_exact = !is_lossy && darkest < u16::MAX / 4 && darkest < lightest;
        match shades[..] {
            _ if !is_exact && lightest - darkest < u16::MAX / TOLERANCE => {
                let warning =
                    "the picture's shades are so alike in brightness that they count as one";
                let warning = (darkest < lightest).then(|| warning.to_owned());
                Ok(Split {
                    warning,
                    ..Split::at(if darkest > u16::MAX / 2 { 0 } else { u16::MAX })
                })
            }
            [_, lighter] if is_exact => Ok(Split::at(lighter)),
            [_, unknown, free] if shades == ROBOT_MAP => {
                let count = counted(counts[usize::from(unknown)], "pixel");
                let warning = format!(
                    "the picture has the 3 shades of a robot's map, whose grey means unknown and \
                     is read as wall, in {count}"
                );
                Ok(Split {
                    warning: Some(warning),
                    ..Split::at(if invert { unknown } else { free })
                })
            }
            _ => {
                let is_flat = !is_lossy && shades.len() <= FEW_SHADES;
                Split::of_two_shades(pixels, width, &counts, is_flat, is_lossy)
                    .ok_or_else(|| refusal(&shades))
            }
        }
    }

    /// `None` unless every pixel has one of two shades, but for noise and the blur of their edges.
    fn of_two_shades(
        pixels: &[u16],
        width: usize,
        counts: &[usize],
        is_flat: bool,
        is_lossy: bool,
    ) -> Option<Self> {
        let below = |end: u16| counts[..end.into()].iter().sum::<usize>();
        let ranked = |rank: usize| {
            let mut passed = 0;
            (0..=u16::MAX).find(|&value| {
                passed += counts[usize::from(value)];
                passed > rank
            })
        };
        let all = pixels.len();
        let darker = below(ranked(0)?.midpoint(ranked(all - 1)?) + 1);
        let (dark, light) = (ranked(darker / 2)?, ranked(darker.midpoint(all))?);
        let (threshold, quarter) = (dark.midpoint(light) + 1, (light - dark) / 4);
        let is_photograph = below(light - quarter) - below(dark + quarter + 1) > all / 4;
        let rarer = darker.min(all - darker);
        if is_photograph || rarer < all / PIXELS_PER_SPECK {
            return None;
        }
        let tolerance = if is_flat { FLAT_TOLERANCE } else { TOLERANCE };
        let (margin, mut blurred) = ((light - dark) / tolerance, 0);
        let deviation = |value: u16| value.abs_diff(if value < threshold { dark } else { light });
        let around = |index: usize, reach: usize| {
            let near = |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
            let columns = near(index % width, width);
            near(index / width, all / width)
                .flat_map(move |row| &pixels[row * width..][columns.clone()])
        };
        for (index, &value) in pixels.iter().enumerate().filter(|it| deviation(*it.1) > margin) {
            let is_opposite = |&other: &u16| (other < threshold) != (value < threshold);
            let has_edge_within = |reach| around(index, reach).any(is_opposite);
            if is_flat {
                return None;
            } else if has_edge_within(BLUR) {
                blurred += 1;
                continue;
            }
            // Noise averages out among a pixel's neighbours, and a third shade does not.
            let patch = around(index, 1).map(|&other| usize::from(other));
            let mean = (patch.clone().sum::<usize>() / patch.count()) as u16;
            let noise = if is_lossy && has_edge_within(JPEG_BLOCK) { 2 * margin } else { margin };
            if deviation(value) > 4 * noise || deviation(mean) > noise {
                return None;
            }
        }
        // Blur lies along a shape. So much of it is a shape of its own, round a few specks.
        if blurred > 2 * rarer {
            return None;
        }
        let warning = format!(
            "the picture is blurred in {}, and is split halfway between its shades of {} and {}",
            counted(blurred, "pixel"),
            dark / SHADE_STEP,
            light / SHADE_STEP
        );
        let greys = dark + margin + 1..light - margin;
        Some(Split { threshold, greys, warning: (blurred > 0).then_some(warning) })
    }
}

fn refusal(shades: &[u16]) -> ReadError {
    let named = |shade: &u16| {
        ((f32::from(*shade) / f32::from(SHADE_STEP) * 100.0).floor() / 100.0).to_string()
    };
    let which = match shades {
        [darkest, _, _, _, _, .., lightest] => format!("{} to {}", named(darkest), named(lightest)),
        _ => Vec::from_iter(shades.iter().map(named)).join(", "),
    };
    ReadError::at_start(format!(
        "the picture is not black and white: it has {} shades ({which}, where white is 255)",
        shades.len()
    ))
    .noting("give the least brightness that counts as white with `--threshold N`")
}
