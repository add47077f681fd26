//! Makes one pack of several files, in which no title is repeated.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::RawEntry;
use tiltwise_core::format::Chunk;

/// Gives a level whose title an earlier one has that title with `(2)`, `(3)` and so on after it.
pub(super) fn without_repeated_titles(
    entries: impl Iterator<Item = RawEntry>,
) -> impl Iterator<Item = RawEntry> {
    // A long pack's titles would take too much memory, so only their hashes are kept.
    let (hasher, mut uses) = (RandomState::new(), HashMap::<u64, u32>::new());
    let mut count = move |title: &str| {
        let uses = uses.entry(hasher.hash_one(title)).or_default();
        *uses += 1;
        *uses
    };
    entries.map(move |mut entry| {
        let Some(title) = entry.chunk.as_ref().ok().and_then(Chunk::title) else { return entry };
        while let number @ 2.. = count(&title) {
            let numbered = format!("{title} ({number})");
            if count(&numbered) == 1 {
                entry.new_title = Some(numbered);
                break;
            }
        }
        entry
    })
}
