//! GIF. One colour table serves all frames, and each frame holds only the pixels that changed.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use resvg::tiny_skia::Pixmap;
use rustc_hash::FxHashMap;

use super::error::{RenderError, encoding, within};
use super::raster;
use super::timeline::{CLOSING, OPENING, Timeline};
use tiltwise_core::runtime::Context;

type Pixel = [u8; 4];

/// The colour index that leaves a pixel as it was.
const UNCHANGED: u8 = 255;
/// Browsers slow down a frame that asks for less than this many hundredths of a second.
const SHORTEST_DELAY: u32 = 2;
/// A longer timeline takes half as many frames a second.
const MOST_SMOOTH_TURNS: usize = 20;

pub(crate) fn still(pixmap: &Pixmap) -> Result<Vec<u8>, RenderError> {
    let mut writer = Writer::new(&[pixmap])?;
    writer.add(pixmap.clone(), 0.0)?;
    writer.encoder.into_inner().map_err(encoding)
}

pub(crate) fn animation(
    timeline: &Timeline,
    speed: f32,
    context: &Context,
) -> Result<Vec<u8>, RenderError> {
    let (card, canvas) = (&timeline.card, timeline.card.board.canvas);
    let backdrop =
        raster::pixels(canvas, &card.drawing(card.backdrop()), raster::ANIMATION_COPIES)?;
    let rasterise = |markup: String| -> Result<Pixmap, RenderError> {
        context.check()?;
        let mut frame = backdrop.clone();
        raster::paint(canvas, &card.drawing(markup), &mut frame)?;
        Ok(frame)
    };
    let first = rasterise(timeline.opening())?;
    let last = timeline
        .segments
        .last()
        .map_or_else(|| timeline.opening(), |segment| timeline.at_rest(&segment.turn));
    let last = rasterise(last)?;
    let mut writer = Writer::new(&[&first, &last])?;
    writer.add(first, OPENING / speed)?;
    let step = speed * if timeline.segments.len() <= MOST_SMOOTH_TURNS { 0.02 } else { 0.04 };
    for segment in &timeline.segments {
        let turn = &segment.turn;
        if let Some(motion) = &segment.motion {
            for time in (1..=(motion.seconds / step) as usize).map(|frame| frame as f32 * step) {
                let board = card.board.during(&turn.before, motion, time);
                let markup = card.on_board(&board) + &card.footer(Some(turn));
                writer.add(rasterise(markup)?, (segment.start + time) / speed)?;
            }
        }
        writer.add(rasterise(timeline.at_rest(turn))?, segment.end / speed)?;
        canvas.check_memory(4 * writer.encoder.get_ref().len())?;
    }
    writer.add(last, (timeline.end() + CLOSING) / speed)?;
    writer.encoder.into_inner().map_err(encoding)
}

fn pixels_of(pixmap: &Pixmap) -> &[Pixel] {
    pixmap.data().as_chunks().0
}

struct Writer {
    encoder: Encoder<Vec<u8>>,
    table: ColourTable,
    shown: Option<Pixmap>,
    /// The hundredths of a second written so far.
    clock: u32,
}

impl Writer {
    /// `samples` are frames that between them have the colours that matter.
    fn new(samples: &[&Pixmap]) -> Result<Self, RenderError> {
        let (width, height) = (samples[0].width(), samples[0].height());
        within(width.max(height) as usize, u16::MAX.into(), "pixels a side in a GIF")?;
        let table = ColourTable::new(samples);
        let mut entries: Vec<u8> =
            table.colours.iter().flat_map(|pixel| &pixel[..3]).copied().collect();
        entries.resize(3 * 256, 0);
        let mut encoder =
            Encoder::new(Vec::new(), width as u16, height as u16, &entries).map_err(encoding)?;
        encoder.set_repeat(Repeat::Infinite).map_err(encoding)?;
        Ok(Writer { encoder, table, shown: None, clock: 0 })
    }

    /// Adds a frame that stays until `until` seconds from the start.
    fn add(&mut self, pixmap: Pixmap, until: f32) -> Result<(), RenderError> {
        let (width, new) = (pixmap.width() as usize, pixels_of(&pixmap));
        let old = self.shown.as_ref().map(pixels_of);
        let changed = |index: usize| old.is_none_or(|old| old[index] != new[index]);
        let (columns, rows) = bounds((0..new.len()).filter(|&index| changed(index)), width);
        let indices =
            rows.clone().flat_map(|row| columns.clone().map(move |column| row * width + column));
        let buffer = indices
            .map(|index| if changed(index) { self.table.nearest(new[index]) } else { UNCHANGED })
            .collect();
        let delay = ((until * 100.0).round() as u32).saturating_sub(self.clock).max(SHORTEST_DELAY);
        self.clock += delay;
        let frame = Frame {
            delay: delay as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer,
            ..Frame::default()
        };
        self.shown = Some(pixmap);
        self.encoder.write_frame(&frame).map_err(encoding)
    }
}

type Span = std::ops::Range<usize>;

/// The columns and rows around some pixels, or around the first pixel if there are none.
fn bounds(pixels: impl Iterator<Item = usize>, width: usize) -> (Span, Span) {
    let join = |one: Span, other: Span| one.start.min(other.start)..one.end.max(other.end);
    pixels
        .map(|index| (index % width..index % width + 1, index / width..index / width + 1))
        .reduce(|all, one| (join(all.0, one.0), join(all.1, one.1)))
        .unwrap_or((0..1, 0..1))
}

struct ColourTable {
    colours: Vec<Pixel>,
    known: FxHashMap<Pixel, u8>,
}

fn difference(one: Pixel, other: Pixel) -> u64 {
    one.iter().zip(other).map(|(one, other)| u64::from(one.abs_diff(other)).pow(2)).sum()
}

impl ColourTable {
    /// Greedily adds the colour whose pixels have the greatest total error so far. Unlike a
    /// quantiser for photographs, this keeps flat colours exact, so white stays pure white.
    fn new(samples: &[&Pixmap]) -> ColourTable {
        let mut counts: FxHashMap<Pixel, u64> = FxHashMap::default();
        for run in samples.iter().flat_map(|sample| pixels_of(sample).chunk_by(Pixel::eq)) {
            *counts.entry(run[0]).or_default() += run.len() as u64;
        }
        let mut wanted: Vec<_> =
            counts.into_iter().map(|(pixel, count)| (pixel, count, 1 << 20)).collect();
        let mut colours = Vec::new();
        while colours.len() < usize::from(UNCHANGED) {
            let worst = wanted.iter().map(|&(pixel, count, gap)| (count * gap, pixel)).max();
            let Some((1.., colour)) = worst else { break };
            colours.push(colour);
            for (pixel, _, gap) in &mut wanted {
                *gap = difference(*pixel, colour).min(*gap);
            }
        }
        ColourTable { colours, known: FxHashMap::default() }
    }

    fn nearest(&mut self, pixel: Pixel) -> u8 {
        *self.known.entry(pixel).or_insert_with(|| {
            let best = (0..).zip(&self.colours).min_by_key(|entry| difference(*entry.1, pixel));
            best.map_or(0, |entry| entry.0)
        })
    }
}
