//! Finds the moves of a win that was found on disk, by looking through each layer for a parent.

use super::layer::{Page, Unpacked};
use super::{Disk, share_out};
use crate::kernel::Successors;
use crate::level::Move;
use crate::runtime::Stop;
use crate::search::expansion::batch_size;
use crate::search::memory::Trail;

/// The least of these is taken, so the order of the pages, which the threads decide, plays no part.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Parent {
    key: Vec<u64>,
    direction: Move,
    page: usize,
    place: usize,
}

impl Disk<'_> {
    /// `layers` are all that are on disk. The last has a position from which a move wins.
    pub(super) fn backtrack(&self, layers: &[Vec<Page>], trail: &Trail) -> Result<Vec<Move>, Stop> {
        let (mut child, mut last_moves) = (None, Vec::new());
        for pages in layers.iter().rev() {
            let parent = self.find_parent(pages, child.as_deref())?;
            last_moves.push(parent.direction);
            if let Some(link) = &pages[parent.page].link {
                let mut moves = trail.path_to(link, parent.place);
                moves.extend(last_moves.iter().rev());
                return Ok(moves);
            }
            child = Some(parent.key);
        }
        unreachable!("every page of the first layer came from memory")
    }

    /// A position that leads to `child`, or without one, to a win.
    fn find_parent(&self, pages: &[Page], child: Option<&[u64]>) -> Result<Parent, Stop> {
        let (words, batch) = (self.context.words, batch_size(self.mover));
        let searched = share_out(self.workers, pages.iter().enumerate(), |pages| {
            let (mut unpacked, mut successors, mut best) =
                (Unpacked::default(), Successors::default(), None);
            for (number, page) in pages {
                unpacked.read(page, self.mover, self.context)?;
                // A page from memory has one kind, so `place` is the place in its parcel.
                for (turn, keys) in
                    unpacked.keys.iter().flat_map(|keys| keys.chunks(batch * words).enumerate())
                {
                    self.context.deadline.check()?;
                    self.mover.expand(keys, &Move::ALL, &mut successors);
                    let count = keys.len() / words;
                    for (at, (key, mark)) in
                        successors.keys.chunks_exact(words).zip(&successors.marks).enumerate()
                    {
                        if child.map_or(mark.is_won(), |child| {
                            key[0] == child[0] && key == child && !mark.is_lost()
                        }) {
                            let (key, place) = (
                                keys[at % count * words..][..words].to_vec(),
                                turn * batch + at % count,
                            );
                            let parent = Parent {
                                key,
                                direction: Move::ALL[at / count],
                                page: number,
                                place,
                            };
                            best = best.into_iter().chain([parent]).min();
                        }
                    }
                }
            }
            Ok(best)
        })?;
        Ok(searched
            .into_iter()
            .flatten()
            .min()
            .expect("each position has a parent in the layer before"))
    }
}
