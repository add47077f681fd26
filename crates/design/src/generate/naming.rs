//! Seeds and titles that differ from run to run, but are the same on every machine.

use super::request::Request;
use crate::template::Template;
use crate::variety::Board;
use tiltwise_core::level::Level;

/// FNV-1a, with a last step that mixes the high bits into the low ones.
fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325, step);
    hash ^ hash >> 32
}

/// Mixes the request into its seed, so that requests for other lengths start from other mazes. The
/// count is left out: a longer pack begins as a shorter one does, unless it is a curve.
pub(super) fn seed(template: &Template, request: &Request) -> u64 {
    let Request { lengths, unique, tight, curve, seed, .. } = request;
    let (least, kit) = (lengths.start(), template.kit_text());
    // `usize::MAX` is another number in a browser.
    let most = Some(lengths.end()).filter(|&&most| most < usize::MAX);
    hash(&format!("{seed} {least} {} {unique} {tight} {curve} {kit}", most.unwrap_or(&0)))
}

/// Titles such as `thinkfun 3 (Lokerat)`. The made-up word comes from the board and the seed, so
/// packs from separate runs can be joined.
pub(super) fn titled(level: Level, number: usize, seed: u64) -> Level {
    // With m, n or s, rude English words would turn up on pupils' sheets.
    const CONSONANTS: &[u8] = b"bdklrtvz";
    const VOWELS: &[u8] = b"aeo";
    let (mut digits, mut word) = (Board::new(&level).digest() ^ seed, String::new());
    for letters in [CONSONANTS, VOWELS].repeat(3).into_iter().chain([CONSONANTS]) {
        word.push(letters[(digits % letters.len() as u64) as usize].into());
        digits /= letters.len() as u64;
    }
    word[..1].make_ascii_uppercase();
    let title = format!("{} {number} ({word})", level.title().unwrap_or("Level"));
    level.with_title(title)
}
