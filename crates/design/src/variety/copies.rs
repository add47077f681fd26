//! Finds the levels of a pack that are copies of earlier ones, or nearly so.

use std::collections::HashMap;

use super::{ALL, Board, Images, Index, THIN_WALL_SHIFT, colour_codes, tenth};
use crate::analyze::is_frame;
use tiltwise_core::format::Named;
use tiltwise_core::level::{Condition, Level, Tile};

/// A level that is too like an earlier one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NearCopy {
    /// Its index in the pack.
    pub level: usize,
    /// The index of the earlier level.
    pub original: usize,
    /// The number of cells in which they differ.
    pub cells: usize,
}

/// The levels of a pack that are copies of earlier ones or nearly so, even when turned or mirrored.
///
/// Levels of the same rules and size are near copies if they differ in under a tenth of their open
/// cells, and in no more cells than they have parts in common. The second condition spares boards
/// that are too bare to differ much.
///
/// A pack does not say what its kit was, so a cell counts as open unless the same part is on it in
/// every such level. The kit could fill each open cell, so a varied pack from `generate` passes.
pub fn near_copies(levels: &[Level]) -> Vec<NearCopy> {
    let mut groups = HashMap::<_, Vec<usize>>::new();
    for (index, level) in levels.iter().enumerate() {
        let sizes = level.symmetries().map(|it| it.size((level.height(), level.width())));
        let rules = level.rules();
        let kind = (sizes.min(), rules.motion, rules.edge, rules.collision, goal_and_kinds(level));
        groups.entry(kind).or_default().push(index);
    }
    let groups = groups.values().filter(|group| group.len() > 1);
    let mut copies = Vec::from_iter(groups.flat_map(|group| within(group, levels)));
    copies.sort_by_key(|copy| copy.level);
    copies
}

/// The goal and the kinds of piece, whatever their order and that of the legend.
#[deny(clippy::wildcard_enum_match_arm)]
fn goal_and_kinds(level: &Level) -> Vec<(&'static str, usize)> {
    let colours = colour_codes(level);
    let detail = |condition| match condition {
        Condition::Clear(it) | Condition::Keep(it) | Condition::Join(it) => {
            colours[it.index()] as usize
        }
        Condition::Left(count) => count,
        Condition::Cover | Condition::Collect | Condition::Never => 0,
        _ => unreachable!(),
    };
    let mut goal = Vec::from_iter(level.rules().goal.iter().map(|&it| (it.word(), detail(it))));
    let kinds = level.rules().kinds.iter();
    goal.extend(kinds.map(|&(kind, colour)| (kind.key(), colours[colour.index()] as usize)));
    goal.sort_unstable();
    goal
}

fn within(group: &[usize], levels: &[Level]) -> Vec<NearCopy> {
    let width = levels[group[0]].width();
    let upright = |&index: &usize| {
        let mut images = Images::new(&levels[index]).0.into_iter();
        images.find(|image| image.width == width).expect("the sizes are the same")
    };
    let boards = Vec::from_iter(group.iter().map(upright));
    let is_bare = |code: u32| code & !(ALL << THIN_WALL_SHIFT) == 0;
    let is_open = |&(cell, &code): &(usize, &u32)| {
        is_bare(code) || boards.iter().any(|board| board.cells[cell] != code)
    };
    let open = Vec::from_iter(boards[0].cells.iter().enumerate().filter(is_open).map(|it| it.0));
    let wanted = tenth(open.len());
    let mut earlier = Index::new(open, wanted, ALL);
    let copy = |(board, &index): (Board, &usize)| {
        let level = &levels[index];
        let (images, is_frame) = (Images::new(level), is_frame(level));
        let border = level.tiles().filter(|&(cell, tile)| tile == Tile::Outside || is_frame(cell));
        let border = border.count();
        let difference = |image: &Board, board: &Board| {
            let cells = Some(image.differing(board, ALL, wanted)).filter(|&it| it < wanted)?;
            let shared = image.cells.iter().zip(&board.cells).filter(|(a, b)| a == b && **a != 0);
            (cells <= shared.count().saturating_sub(border)).then_some(cells)
        };
        let rivals = earlier.near(&images).filter_map(|(image, place, board)| {
            Some(NearCopy {
                level: index,
                original: group[place],
                cells: difference(image, board)?,
            })
        });
        let nearest = rivals.min_by_key(|copy| (copy.cells, copy.original));
        earlier.push(board);
        nearest
    };
    boards.into_iter().zip(group).filter_map(copy).collect()
}
