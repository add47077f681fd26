//! The flags that say how to read the input, and where in it to start.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{Input, Wanted};
use crate::Failure;
use tiltwise_core::format::{Encoding, FORMAT_NAMES, Format, ReadOptions};
use tiltwise_core::level::{Move, Preset};
use tiltwise_core::runtime::Options;

// A doc comment here would become the help of the commands that include these flags. The same
// holds for the other groups below.
#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct InputArgs {
    /// The input's format [default: recognised from the content]
    #[arg(long, help_heading = "Input", value_parser = formats(), ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    encoding: EncodingArgs,
    /// Rules for a grid that has none
    #[arg(long, help_heading = "Input", value_name = "PRESET", value_parser = presets(), ignore_case = true)]
    rules: Option<Preset>,
    /// In a picture or a matrix, black and 0 are free, not white and 1
    #[arg(long, help_heading = "Input")]
    invert: bool,
    /// In a picture, each cell is N by N pixels [default: 1]
    #[arg(long, help_heading = "Input", value_name = "N")]
    cell_pixels: Option<NonZeroU32>,
    /// In a picture, a brightness of N or more is white, from 0 to 255 [default: between its two shades]
    #[arg(long, help_heading = "Input", value_name = "N", value_parser = parse_brightness)]
    threshold: Option<f32>,
    /// Levels of a pack: a number (from 1), a title, or a list such as 1,4..7,9..
    #[arg(long, help_heading = "Input", value_name = "LEVELS")]
    level: Option<String>,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let values = FORMAT_NAMES.map(|(_, names)| PossibleValue::new(names[0]).aliases(&names[1..]));
    PossibleValuesParser::new(values)
        .map(|name| Format::named(&name).expect("only the formats' names pass"))
}

fn parse_brightness(text: &str) -> Result<f32, &'static str> {
    let brightness = text.trim().parse().ok().filter(|it| (0.0..=255.0).contains(it));
    brightness.ok_or("expected a brightness from 0, for black, to 255, for white")
}

fn presets() -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(Preset::ALL.map(Preset::name))
        .map(|name| Preset::named(&name).expect("only the presets' names pass"))
}

#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct EncodingArgs {
    /// The encoding of text, such as euc-kr [default: UTF-8, or what a byte order mark says]
    #[arg(long, help_heading = "Input", value_name = "LABEL", value_parser = parse_encoding)]
    pub(crate) encoding: Option<&'static encoding_rs::Encoding>,
}

fn parse_encoding(label: &str) -> Result<&'static encoding_rs::Encoding, &'static str> {
    Encoding::named(label)
        .map(|encoding| encoding.0)
        .ok_or("expected a label such as euc-kr, shift_jis, gbk, windows-1252 or utf-16le")
}

impl InputArgs {
    /// Reads as the flags say, and no level that is too large for the budget.
    pub(crate) fn within(&self, budget: &Options) -> Input {
        let options = ReadOptions {
            format: self.format,
            encoding: self.encoding.encoding,
            rules: self.rules,
            invert: self.invert,
            cell_pixels: self.cell_pixels,
            memory: Some(budget.allowance()),
            ..ReadOptions::default()
        };
        let options = self.threshold.into_iter().fold(options, ReadOptions::threshold);
        Input { options, wanted: self.level.as_deref().map(Wanted::new) }
    }
}

#[derive(clap::Args)]
pub(crate) struct AfterArgs {
    /// Start from the position that these moves reach: LDR, `left, down` or @PATH
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
}

impl AfterArgs {
    /// No moves, if the flag is not given.
    pub(crate) fn moves(&self, input: &Input, files: &[PathBuf]) -> Result<Vec<Move>, Failure> {
        self.after.as_ref().map_or(Ok(Vec::new()), |moves| input.moves_for(files, moves))
    }
}
