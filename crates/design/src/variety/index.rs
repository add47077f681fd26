//! Finds the boards that may be near another, without a look at all of them.
//!
//! The cells are dealt into as many *blocks* as the difference that counts as far. Two boards that
//! differ in fewer cells than there are blocks have a block in which they do not differ at all. So
//! each board is filed under the contents of each of its blocks.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::{Board, Difference, Images};

/// A board's parities, and its place in the list.
type Filed = (u64, usize);

pub(crate) struct Index {
    cells: Vec<usize>,
    blocks: usize,
    /// The part of a code that is compared.
    mask: u32,
    boards: Vec<Board>,
    all: Vec<Filed>,
    by_block: FxHashMap<u64, Vec<Filed>>,
}

impl Index {
    /// For boards of one size, which are near if their codes differ within `mask` in under `far`
    /// cells. It is quickest if `cells` are those in which they vary.
    pub(crate) fn new(cells: Vec<usize>, far: usize, mask: u32) -> Self {
        let (boards, all, by_block) = Default::default();
        Index { cells, blocks: far, mask, boards, all, by_block }
    }

    /// Files the boards anew, by another part of their codes.
    pub(crate) fn compare(&mut self, mask: u32) {
        if mask != self.mask {
            let empty = Index::new(self.cells.clone(), self.blocks, mask);
            std::mem::replace(self, empty).boards.into_iter().for_each(|board| self.push(board));
        }
    }

    pub(crate) fn push(&mut self, board: Board) {
        let filed = (board.parities, self.boards.len());
        for block in 0..self.blocks {
            self.by_block.entry(self.key(&board, block)).or_default().push(filed);
        }
        self.all.push(filed);
        self.boards.push(board);
    }

    fn key(&self, board: &Board, block: usize) -> u64 {
        let mut hasher = FxHasher::with_seed(block);
        let cells = self.cells.iter().skip(block).step_by(self.blocks);
        cells.for_each(|&cell| hasher.write_u32(board.cells[cell] & self.mask));
        hasher.finish()
    }

    /// Each image with every board that is near it, and that board's place in the list. Some that are
    /// not near come too, and some come twice.
    pub(super) fn near<'a>(
        &'a self,
        images: &'a Images,
    ) -> impl Iterator<Item = (&'a Board, usize, &'a Board)> {
        let fitting = self.boards.first().into_iter().flat_map(|board| images.fitting(board));
        fitting.flat_map(move |image| {
            let keys = (0..self.blocks).map(|block| self.key(image, block));
            let mut lists = Vec::from_iter(keys.filter_map(|key| self.by_block.get(&key)));
            // Boards that are nearly bare share most of their blocks.
            if lists.iter().map(|list| list.len()).sum::<usize>() > self.all.len() {
                lists = vec![&self.all];
            }
            let may_be_near =
                move |it: &&Filed| ((it.0 ^ image.parities).count_ones() as usize) < self.blocks;
            let filed = lists.into_iter().flatten().filter(may_be_near);
            filed.map(move |&(_, place)| (image, place, &self.boards[place]))
        })
    }

    /// Lowers each count of `least` to that between an image and the nearest of the boards that are near.
    pub(crate) fn lower(&self, least: Difference, images: &Images) -> Difference {
        self.near(images).fold(least, |least, (image, _, board)| image.lower(least, board))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::plain_difference;
    use super::super::{ALL, WITHOUT_PIECE};
    use super::*;
    use crate::{Request, Template, sample};

    #[test]
    fn the_index_finds_what_a_comparison_of_all_pairs_does() {
        let template = Template::built_in("thinkfun").unwrap().with_kit("#=6..9,G=1,B=1").unwrap();
        let drawn = sample(&template, &Request::new().count(150), &Default::default());
        let levels = Vec::from_iter(drawn.levels());
        let (far, mut near) = (Difference { cells: 5, tiles: 5 }, 0);
        let mut indices = [WITHOUT_PIECE, ALL].map(|mask| Index::new((0..25).collect(), 5, mask));
        for (number, level) in levels.iter().enumerate() {
            let all = Vec::from_iter(levels[..number].iter().map(|it| plain_difference(level, it)));
            let least = |count: fn(&Difference) -> usize| all.iter().map(count).fold(5, usize::min);
            let [by_tiles, by_all] =
                indices.each_ref().map(|it| it.lower(far, &Images::new(level)));
            assert_eq!(
                (by_tiles.cells, by_all.cells),
                (least(|it| it.cells), least(|it| it.cells))
            );
            assert!(by_tiles.cells < 5 || by_tiles.tiles == least(|it| it.tiles), "{level}");
            near += usize::from(by_tiles != far);
            indices.iter_mut().for_each(|index| index.push(Board::new(level)));
        }
        assert!((20..140).contains(&near), "{near}");
    }
}
