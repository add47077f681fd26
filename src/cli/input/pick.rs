//! Finds the level that `--level` names.

use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use super::{Entries, RawEntry, split};
use crate::format::{Chunk, ReadOptions, printable};

/// The wanted level of each file that has it. If none has, an error for each.
pub(super) fn pick_from_each(files: Vec<PathBuf>, wanted: String, options: ReadOptions) -> Entries {
    let (mut files, mut misses, mut found) = (files.into_iter(), Vec::new().into_iter(), false);
    Box::new(std::iter::from_fn(move || {
        let mut missed = Vec::new();
        for path in files.by_ref() {
            match pick(split(&path, options), &wanted) {
                Picked::Found(entry) => {
                    found |= entry.chunk.is_ok();
                    return Some(entry);
                }
                Picked::Missing(entry) => missed.push(entry),
            }
        }
        if !found && !missed.is_empty() {
            misses = missed.into_iter();
        }
        misses.next()
    }))
}

pub(super) enum Picked {
    Found(RawEntry),
    Missing(RawEntry),
}

/// A number outranks a title that looks like one, and an exact title one in another letter case.
pub(super) fn pick(entries: impl Iterator<Item = RawEntry>, wanted: &str) -> Picked {
    let loosely = |title: &str| title.trim().nfkc().collect::<String>().to_lowercase();
    let (number, loose_title) = (wanted.parse::<usize>().ok(), loosely(&printable(wanted)));
    let (mut second_best, mut last) = (None, None);
    for entry in entries {
        let title = entry.chunk.as_ref().ok().and_then(Chunk::title);
        let is_exact = number.map_or(title.as_deref() == Some(wanted), |n| n == entry.number);
        if is_exact || entry.chunk.is_err() {
            return Picked::Found(entry);
        }
        if second_best.is_none() && title.is_some_and(|title| loosely(&title) == loose_title) {
            second_best = Some(entry);
        } else {
            last = Some(entry);
        }
    }
    second_best.map(Picked::Found).unwrap_or_else(|| {
        let last = last.expect("every input gives an entry");
        let cause = format!(
            "there is no level `{}`: give a title, or a number from 1 to {}",
            printable(wanted),
            last.number
        );
        Picked::Missing(RawEntry { chunk: Err(cause), number: number.unwrap_or(1), ..last })
    })
}
