//! Lines as people type and paste them: their normal form, their kinds, and the text of one level.

pub(super) mod label;
mod line;
mod text;

pub(super) use line::{
    Kind, Line, SEPARATORS, UNDECODABLE, characters, clean_text, first_word, is_normal,
    is_number_row, is_padding, legend_parts, number, words,
};
pub(super) use text::{Findings, Text, is_binary};
