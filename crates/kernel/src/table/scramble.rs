//! A hash that can be undone, so that the table need not hold both a key and its hash.

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const INVERSE: u64 = 0xF1DE_83E1_9937_733D;
const _: () = assert!(MULTIPLIER.wrapping_mul(INVERSE) == 1);

#[inline(always)]
fn digest(rest: &[u64]) -> u64 {
    rest.iter().fold(0, |sum: u64, &word| (sum ^ word).wrapping_mul(MULTIPLIER).rotate_left(29))
}

/// A first word that depends on all of a key. With the other words, it still tells the key.
#[inline(always)]
pub fn scramble(key: &[u64]) -> u64 {
    let mut word = key[0] ^ digest(&key[1..]);
    for _ in 0..2 {
        word = (word ^ word >> 32).wrapping_mul(MULTIPLIER);
    }
    word ^ word >> 32
}

/// The first word that a scrambled key had before [`scramble`].
#[inline(always)]
pub fn unscramble(key: &[u64]) -> u64 {
    let mut word = key[0];
    for _ in 0..2 {
        word = (word ^ word >> 32).wrapping_mul(INVERSE);
    }
    word ^ word >> 32 ^ digest(&key[1..])
}
