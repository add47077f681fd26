//! Finds the moves of a win that was found on disk, by looking through each layer for a parent.

use super::Disk;
use super::layer::{Page, Unpacked};
use super::seen::Storage;
use crate::memory::Parents;
use tiltwise_core::level::Move;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Successors;

/// The least parent is taken, because the order of the pages depends on the threads.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Parent {
    key: Vec<u64>,
    direction: Move,
    page: usize,
    place: usize,
}

impl Disk<'_> {
    /// `layers` are all that are on disk. The last has a position from which a move wins.
    pub(super) fn backtrack(
        &self,
        layers: &[Vec<Page>],
        parents: &Parents,
    ) -> Result<Vec<Move>, Stop> {
        let (mut child, mut last_moves) = (None, Vec::new());
        for pages in layers.iter().rev() {
            let parent = self.find_parent(pages, child.as_deref())?;
            last_moves.push(parent.direction);
            if let Some(link) = &pages[parent.page].link {
                let mut moves = parents.path_to(link, parent.place);
                moves.extend(last_moves.iter().rev());
                return Ok(moves);
            }
            child = Some(parent.key);
        }
        unreachable!("every page of the first layer came from memory")
    }

    /// A position that leads to `child`, or without one, to a win.
    fn find_parent(&self, pages: &[Page], child: Option<&[u64]>) -> Result<Parent, Stop> {
        let Storage { context, words, .. } = self.storage;
        let batch = self.task.batch_size(self.mover);
        let search = |(unpacked, moved): &mut (Unpacked, Successors), (page, extent)| {
            unpacked.read(extent, self.mover, self.storage)?;
            let mut best = None;
            // A page from memory has one set of moves, so `place` is the place in its chunk.
            for (turn, keys) in
                unpacked.keys.iter().flat_map(|keys| keys.chunks(batch * words).enumerate())
            {
                context.check()?;
                self.mover.expand(keys, &Move::ALL, moved);
                let count = keys.len() / words;
                for (at, (key, mark)) in
                    moved.keys.chunks_exact(words).zip(&moved.marks).enumerate()
                {
                    let leads_to =
                        |child: &[u64]| key[0] == child[0] && key == child && !mark.is_lost();
                    if child.map_or(mark.is_won(), leads_to) {
                        let key = keys[at % count * words..][..words].to_vec();
                        let (direction, place) = (Move::ALL[at / count], turn * batch + at % count);
                        best =
                            best.into_iter().chain([Parent { key, direction, page, place }]).min();
                    }
                }
            }
            Ok(best)
        };
        let found = context.try_map(pages.iter().enumerate(), &mut Vec::new(), search)?;
        Ok(found
            .into_iter()
            .flatten()
            .min()
            .expect("each position has a parent in the layer before"))
    }
}
