//! A matrix of 0 and 1 as `numpy.save` writes it: a header in Python's syntax, then raw elements.

use super::{blank, tile};
use crate::format::error::quoted;
use crate::format::{ReadError, ReadOptions};
use crate::level::Draft;

pub(super) const SIGNATURE: &[u8] = b"\x93NUMPY";
const DAMAGED: &str = "the .npy file is damaged or cut short";

/// The header's text, and the elements after it.
fn split(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = match bytes.strip_prefix(SIGNATURE)? {
        [1, _, a, b, rest @ ..] => (u32::from(u16::from_le_bytes([*a, *b])), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (header, elements) = rest.split_at_checked(length as usize)?;
    Some((str::from_utf8(header).ok()?, elements))
}

/// What follows a key of the header, up to the mark that `ends` its value.
fn value<'a>(header: &'a str, key: &str, ends: &[char]) -> Option<&'a str> {
    let after = header.split_once(key)?.1.split_once(':')?.1;
    after.trim_start_matches([' ', '\'', '"', '(']).split(ends).next()
}

/// The little-endian bytes of 1 in an element type, such as `f8`.
fn one(kind: &str) -> Option<Vec<u8>> {
    let integer = |size: usize| 1_u64.to_le_bytes()[..size].to_vec();
    match kind {
        "b1" | "i1" | "u1" => Some(integer(1)),
        "i2" | "u2" => Some(integer(2)),
        "i4" | "u4" => Some(integer(4)),
        "i8" | "u8" => Some(integer(8)),
        "f2" => Some(vec![0, 0x3c]),
        "f4" => Some(1_f32.to_le_bytes().to_vec()),
        "f8" => Some(1_f64.to_le_bytes().to_vec()),
        _ => None,
    }
}

/// The elements of an array of two dimensions.
struct Array<'a> {
    height: usize,
    width: usize,
    by_columns: bool,
    /// The elements' type, such as `<f8`.
    kind: &'a str,
    elements: &'a [u8],
}

impl<'a> Array<'a> {
    fn find(bytes: &'a [u8]) -> Result<Self, String> {
        let (header, elements) = split(bytes).ok_or(DAMAGED)?;
        let shape = value(header, "shape", &[')']).ok_or(DAMAGED)?;
        let sides = shape.split([',', ' ', 'L']).filter(|side| !side.is_empty());
        let [Ok(height), Ok(width)] = *sides.take(3).map(str::parse).collect::<Vec<_>>() else {
            return Err(format!(
                "a maze has two dimensions, but this array's are {}",
                quoted(shape)
            ));
        };
        let by_columns = value(header, "fortran_order", &[',', ' ', '}']).ok_or(DAMAGED)? == "True";
        let kind = value(header, "descr", &['\'', '"']).ok_or(DAMAGED)?;
        Ok(Array { height, width, by_columns, kind, elements })
    }

    fn fill(&self, draft: &mut Draft, options: ReadOptions) -> Result<(), String> {
        let Array { height, width, by_columns, kind, elements } = *self;
        let mut one = one(kind.trim_start_matches(['<', '>', '|', '='])).ok_or_else(|| {
            format!("the elements must be truth values, integers or floats, not {}", quoted(kind))
        })?;
        let (zero, mut negative_zero) = (vec![0; one.len()], vec![0; one.len()]);
        negative_zero[one.len() - 1] = if kind.contains('f') { 0x80 } else { 0 };
        if kind.starts_with('>') {
            one.reverse();
            negative_zero.reverse();
        }
        if kind.ends_with("u1") {
            // A picture's bytes are 0 and 255. A third value is refused, as it may mean "unknown".
            one[0] = elements.iter().copied().max().unwrap_or(0).max(1);
        }
        if elements.len() != draft.tiles.len() * one.len() {
            return Err(DAMAGED.to_owned());
        }
        for (index, element) in elements.chunks(one.len()).enumerate() {
            let (row, column) = if by_columns {
                (index % height, index / height)
            } else {
                (index / width, index % width)
            };
            let is_zero = element == zero || element == negative_zero;
            // NumPy takes any byte but 0 for true, and Pillow writes 255.
            if !is_zero && element != one && !kind.ends_with("b1") {
                return Err(format!(
                    "the array has more values than 0 and 1, as at row {row}, column {column} (from \
                     0): save the truth values of what is free, such as `array == 1`"
                ));
            }
            draft.tiles[row * width + column] = tile(!is_zero, options);
        }
        Ok(())
    }
}

pub(crate) fn read(bytes: &[u8], options: ReadOptions) -> Result<Draft, ReadError> {
    let array = Array::find(bytes).map_err(ReadError::at_start)?;
    let mut draft = blank(array.width, array.height, options)?;
    array.fill(&mut draft, options).map_err(ReadError::at_start).map(|()| draft)
}
