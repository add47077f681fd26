//! Records of a few words each: how they are sorted, and how they are compressed.
//!
//! A word is stored as its difference from the record before, as long as the earlier words of both
//! are equal. Half a byte then gives its length in bytes, or stands for a value below 8 by itself.

const SMALL_BASE: u8 = 8;

/// Sorts records, and keeps the first of those that agree in their first `words` words.
pub(super) fn sort_distinct(records: &mut Vec<u64>, width: usize, words: usize) {
    match width {
        1 => records.sort_unstable(),
        2 => records
            .as_chunks_mut()
            .0
            .sort_unstable_by_key(|&[high, low]| u128::from(high) << 64 | u128::from(low)),
        3 => records.as_chunks_mut::<3>().0.sort_unstable(),
        _ => {
            let mut order: Vec<&[u64]> = records.chunks_exact(width).collect();
            order.sort_unstable();
            *records = order.concat();
        }
    }
    let mut kept = 0;
    for at in (0..records.len()).step_by(width) {
        if kept == 0 || !records[at..][..words].iter().eq(&records[kept - width..][..words]) {
            (0..width).for_each(|word| records[kept + word] = records[at + word]);
            kept += width;
        }
    }
    records.truncate(kept);
}

pub(super) fn encode(records: &[u64], width: usize) -> Vec<u8> {
    let mut end = records.len().div_ceil(2);
    let mut bytes = vec![0; end + 8 * records.len()];
    for first in (0..records.len()).step_by(width) {
        let mut is_relative = first > 0;
        for at in first..first + width {
            let value = records[at].wrapping_sub(if is_relative { records[at - width] } else { 0 });
            is_relative &= value == 0;
            let length = if value < 8 { 0 } else { 8 - value.leading_zeros() as u8 / 8 };
            let code = if (1..8).contains(&value) { SMALL_BASE + value as u8 } else { length };
            bytes[at / 2] |= code << (at % 2 * 4);
            bytes[end..][..8].copy_from_slice(&value.to_le_bytes());
            end += usize::from(length);
        }
    }
    bytes.truncate(end);
    bytes
}

/// For each code: the length, the mask of that many bytes, and the small value.
const CODES: [(usize, u64, u64); 16] = {
    let mut codes = [(0, 0, 0); 16];
    let mut code = 1;
    while code < 16 {
        let small = code as u64 % SMALL_BASE as u64;
        codes[code] =
            if code <= 8 { (code, u64::MAX >> (64 - 8 * code), 0) } else { (0, 0, small) };
        code += 1;
    }
    codes
};

/// Fills `records`. `bytes` must have eight spare ones at its end.
pub(super) fn decode(bytes: &[u8], width: usize, records: &mut [u64]) {
    let mut end = records.len().div_ceil(2);
    let mut value_at = |at: usize| {
        let (length, mask, small) = CODES[usize::from(bytes[at / 2] >> (at % 2 * 4) & 15)];
        let word = u64::from_le_bytes(*bytes[end..].first_chunk().expect("there are spare bytes"));
        end += length;
        word & mask | small
    };
    if width == 1 {
        let mut sum = 0u64;
        for (at, record) in records.iter_mut().enumerate() {
            sum = sum.wrapping_add(value_at(at));
            *record = sum;
        }
        return;
    }
    for first in (0..records.len()).step_by(width) {
        let mut is_relative = first > 0;
        for at in first..first + width {
            let value = value_at(at);
            records[at] = value.wrapping_add(if is_relative { records[at - width] } else { 0 });
            is_relative &= value == 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{decode, encode, sort_distinct};

    #[test]
    fn records_come_back_in_any_order_and_are_smaller_when_sorted() {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        for width in 1..=5 {
            let word = |_| rng.random::<u64>() >> rng.random_range(0..64);
            let mut records: Vec<u64> = (0..width * 999).map(word).collect();
            let size_of_round_trip = |records: &[u64]| {
                let (bytes, mut back) = (encode(records, width), vec![0; records.len()]);
                decode(&[&bytes[..], &[0xFF; 8]].concat(), width, &mut back);
                assert_eq!(back, records);
                bytes.len()
            };
            let unsorted = size_of_round_trip(&records);
            sort_distinct(&mut records, width, 1);
            assert!(records.chunks(width).is_sorted_by(|a, b| a[0] < b[0]));
            assert!(size_of_round_trip(&records) < unsorted);
        }
    }
}
