//! What each problem asks for.

use std::fmt::{self, Write};

use tiltwise_core::level::{Move, Preset, letters};

/// A contest problem. It displays as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// 13459: can red get out in 10 tilts?
    MarbleEscape1,
    /// 13460: the fewest tilts, up to 10.
    MarbleEscape2,
    /// 15644: the fewest tilts, up to 10, and the tilts.
    MarbleEscape3,
    /// 15653: the fewest tilts.
    MarbleEscape4,
    /// 16197: the fewest presses, up to 10.
    TwoCoins,
}

impl Problem {
    /// The problem with this number, if it is 13459, 13460, 15644, 15653 or 16197.
    pub fn from_number(number: u32) -> Option<Problem> {
        Problem::ALL.into_iter().find(|problem| problem.number() == number)
    }

    /// The number on Baekjoon Online Judge.
    pub fn number(self) -> u32 {
        [13459, 13460, 15644, 15653, 16197][self as usize]
    }
}

#[doc(hidden)]
impl Problem {
    pub const ALL: [Problem; 5] = [
        Problem::MarbleEscape1,
        Problem::MarbleEscape2,
        Problem::MarbleEscape3,
        Problem::MarbleEscape4,
        Problem::TwoCoins,
    ];

    pub fn preset(self) -> Preset {
        if self == Problem::TwoCoins { Preset::TwoCoins } else { Preset::MarbleEscape }
    }

    pub fn limit(self) -> Option<usize> {
        (self != Problem::MarbleEscape4).then_some(10)
    }

    /// Appends what an accepted entry prints, where `moves` is a shortest solution within the limit.
    pub fn write_answer(self, moves: Option<&[Move]>, out: &mut String) {
        match (self, moves) {
            (Problem::MarbleEscape1, Some(_)) => out.write_str("1\n"),
            (Problem::MarbleEscape1, None) => out.write_str("0\n"),
            (_, None) => out.write_str("-1\n"),
            (Problem::MarbleEscape3, Some(moves)) => {
                writeln!(out, "{}\n{}", moves.len(), letters(moves))
            }
            // Formatting a number takes as long as solving a board.
            (_, Some(moves)) if moves.len() < 10 => {
                out.push(char::from(b'0' + moves.len() as u8));
                out.write_char('\n')
            }
            (_, Some(moves)) => writeln!(out, "{}", moves.len()),
        }
        .expect("a string takes any text");
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(formatter)
    }
}
