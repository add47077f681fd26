//! A layer on disk. Each record is a key and its tag, and stands for its twin too.

use super::seen::Storage;
use super::store::Extent;
use crate::expansion::{MoveSet, Tag};
use crate::memory::{self, Link};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{Mover, Successors};

pub(super) struct Page {
    pub(super) extent: Extent,
    /// For a chunk that was found in memory, its link into `Parents`.
    pub(super) link: Option<Link>,
}

pub(super) fn write_out(layer: memory::Layer, storage: Storage) -> Result<Vec<Page>, Stop> {
    let page = |(move_set, chunk): (MoveSet, memory::Chunk)| {
        storage.context.check()?;
        let record = |key: &[u64]| [key, &[Tag::of(move_set).0.into()]].concat();
        let records: Vec<u64> = chunk.keys.chunks(storage.words).flat_map(record).collect();
        Ok(Page {
            extent: storage.store.write(&records, storage.words + 1)?,
            link: Some(chunk.link),
        })
    };
    layer.into_chunks().map(page).collect()
}

/// The positions of one page.
#[derive(Default)]
pub(super) struct Unpacked {
    /// By set of moves, in the order of the records, and then their twins.
    pub(super) keys: [Vec<u64>; 3],
    records: Vec<u64>,
    with_twins: Vec<u64>,
    twins: Successors,
}

impl Unpacked {
    pub(super) fn read(
        &mut self,
        page: &Page,
        mover: &Mover,
        storage: Storage,
    ) -> Result<(), Stop> {
        let words = storage.words;
        self.records.clear();
        storage.store.read(&page.extent, words + 1, &mut self.records)?;
        for (move_set, keys) in MoveSet::ALL.into_iter().zip(&mut self.keys) {
            keys.clear();
            self.with_twins.clear();
            for record in self.records.chunks_exact(words + 1) {
                let tag = Tag(record[words] as u8);
                if tag.is(move_set) {
                    keys.extend(&record[..words]);
                    self.with_twins.extend(&record[..if tag.has_twin() { words } else { 0 }]);
                }
            }
            if !self.with_twins.is_empty() {
                mover.expand(&self.with_twins, &[move_set.to_twin()], &mut self.twins);
                keys.extend(&self.twins.keys);
            }
        }
        Ok(())
    }
}
