//! Cuts one tidy board out of contest text. Any other text is left to the reader in `format`, which
//! also reports the errors.

/// A size line and that many rows of that length, each ended as the size line is.
pub(super) struct BoardText<'a> {
    pub(super) height: usize,
    pub(super) width: usize,
    /// The lines taken, with the empty ones after the board.
    pub(super) lines: usize,
    /// Empty, or the next size line and on.
    pub(super) rest: &'a [u8],
    /// From the first row to the end of the text.
    grid: &'a [u8],
    stride: usize,
}

#[inline(always)]
fn number(text: &[u8]) -> Option<(usize, &[u8])> {
    match *text {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', ref rest @ ..] => {
            Some((usize::from((tens - b'0') * 10 + (ones - b'0')), rest))
        }
        [ones @ b'1'..=b'9', ref rest @ ..] => Some((usize::from(ones - b'0'), rest)),
        _ => None,
    }
}

#[inline(always)]
fn after_line_end(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(b"\n").or_else(|| text.strip_prefix(b"\r\n"))
}

impl<'a> BoardText<'a> {
    #[inline(always)]
    pub(super) fn cut(text: &'a [u8]) -> Option<Self> {
        let (height, text) = number(text)?;
        let (width, text) = number(text.strip_prefix(b" ")?)?;
        let grid = after_line_end(text)?;
        let stride = width + text.len() - grid.len();
        let mut rest = grid.get((height - 1) * stride + width..)?;
        let mut is_tidy = true;
        for row in 0..height - 1 {
            is_tidy &=
                (grid[row * stride + width] == text[0]) & (grid[(row + 1) * stride - 1] == b'\n');
        }
        let mut lines = height;
        while let Some(after) = after_line_end(rest) {
            (rest, lines) = (after, lines + 1);
        }
        let is_whole = rest.first().is_none_or(|next| lines > height && next.is_ascii_digit());
        (is_tidy && is_whole).then_some(BoardText {
            height,
            width,
            lines: lines.max(height + 1),
            rest,
            grid,
            stride,
        })
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &'a [u8] {
        &self.grid[row * self.stride..][..self.width]
    }

    /// Eight bytes from a cell on, the first the lowest. Those past the row's end mean nothing.
    #[inline(always)]
    pub(super) fn word(&self, row: usize, column: usize) -> u64 {
        let text = &self.grid[row * self.stride + column..];
        let short = || text.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        text.first_chunk().map_or_else(short, |&bytes| u64::from_le_bytes(bytes))
    }
}
