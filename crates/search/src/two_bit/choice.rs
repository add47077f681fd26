//! When two-bit search pays, and by which ranking.
//!
//! A ranking costs its whole size at once, however few positions the search then needs. So the hash
//! table begins, and after each depth the positions that it has found tell what is to come. Nothing
//! here depends on the threads or the kernel, so neither do the moves that are found.

use super::coloured_shapes::ColouredShapes;
use super::colourings::Palette;
use super::ranking::Ranking;
use super::shapes::{self, Shapes};
use super::states::{PAGE, States};
use crate::memory;
use crate::task::{Aim, Task};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{Mover, PlacingCount, Placings, Tracks};

/// Below this, the hash table is done too soon for a ranking to matter.
const FEWEST_POSITIONS: usize = 1 << 15;
/// How many more depths as wide as the last are expected. Solving may end at any of them.
const DEPTHS_TO_COUNT: u64 = 10;
const DEPTHS_TO_SOLVE: u64 = 4;
/// With more ranks than this for each position that is still to come, a new start gains nothing.
const MOST_RANKS_EACH: u64 = 32;
/// A shape costs about as much time as this many positions in the hash table.
const POSITIONS_PER_SHAPE: usize = 100;
/// With fewer ranks than this, the graph of shapes and a new start take longer than they save.
const FEWEST_SHAPE_RANKS: usize = 1 << 21;
/// About the most that the hash table takes for each word of a position.
const TABLE_BYTES: u64 = 16;
const MOST_COLOURINGS: u64 = 1 << 24;

enum ByShapes {
    Declined,
    /// There are more shapes than this.
    MoreThan(u64, Palette),
    Ranked(Box<ColouredShapes>),
}

pub(crate) struct Choice<'a> {
    task: &'a Task<'a>,
    mover: &'a Mover<'a>,
    /// What is known of the placings and the shapes. Made at the first need.
    rankings: Option<(Option<PlacingCount>, ByShapes)>,
}

impl<'a> Choice<'a> {
    pub(crate) fn new(task: &'a Task<'a>, mover: &'a Mover<'a>) -> Self {
        Choice { task, mover, rankings: None }
    }

    /// The positions that the hash table should have before [`Choice::ranking`] is asked again.
    pub(crate) fn next_occasion(&self, positions: u64) -> u64 {
        match self.rankings {
            None => self.task.context.threshold(FEWEST_POSITIONS) as u64,
            Some((None, ByShapes::Declined)) => u64::MAX,
            Some(_) => positions + positions / 16 + 1,
        }
    }

    /// The ranking by which a search should start again, if that is better than going on.
    pub(crate) fn ranking(&mut self, search: &memory::Search) -> Result<Option<Ranking<'a>>, Stop> {
        let (task, mover, context) = (self.task, self.mover, self.task.context);
        let per_shape = context.threshold(POSITIONS_PER_SHAPE) as u64;
        let (placings, by_shapes) = self.rankings.get_or_insert_with(|| {
            let palette = Palette::new(&task.model).filter(|palette| {
                shapes::COVERS.covers(task.model.features)
                    && (per_shape..=MOST_COLOURINGS).contains(&palette.most_colourings())
            });
            let by_shapes = palette.map_or(ByShapes::Declined, |it| ByShapes::MoreThan(0, it));
            (PlacingCount::new(mover), by_shapes)
        });
        let depths = if task.aim == Aim::Count { DEPTHS_TO_COUNT } else { DEPTHS_TO_SOLVE };
        let to_come = depths * search.width();
        let pays = |size: u64, tables: u64| {
            // A depth that is narrower than the ranking has pages would spend its time scanning them.
            let is_dense = size / MOST_RANKS_EACH <= to_come && size / PAGE <= search.width() / 4;
            let bytes = States::bytes_for(size).saturating_add(tables + mover.bytes());
            // Even a sparse ranking is better than the disk, which the next depths may need.
            Ok((is_dense || !context.affords(4 * search.bytes())?)
                && super::affords(context, bytes)?)
        };
        if let Some(count) = placings.take() {
            if pays(count.size, count.bytes())? {
                return Ok(Some(Ranking::Placings(Box::new(Placings::new(count)), mover)));
            }
            *placings = Some(count);
        }
        if let ByShapes::MoreThan(least, palette) = by_shapes
            && let most = (search.positions() + to_come) / per_shape
            && most > 2 * *least
        {
            let spare = context.memory().saturating_sub(search.bytes());
            // Each number of pieces has its own list of colourings.
            let lists = 4 * palette.most_colourings() * task.level.pieces().len() as u64;
            let each = Shapes::bytes_each(&task.model);
            let is_left_to_table = |count: u64| {
                let ranks = count * palette.most_colourings();
                Ok(ranks < context.threshold(FEWEST_SHAPE_RANKS) as u64
                    && context.affords(2 * TABLE_BYTES * mover.words() as u64 * ranks)?)
            };
            match count_shapes(task, most, spare)? {
                None => *least = most,
                Some(count) if is_left_to_table(count)? => *by_shapes = ByShapes::Declined,
                Some(count) if context.affords(search.bytes() + lists + count * each)? => {
                    let graph = context.on_pool(|| Shapes::new(task.level, context))?;
                    let ranked = ColouredShapes::new(&task.model, palette, &graph);
                    *by_shapes = ByShapes::Ranked(Box::new(ranked));
                }
                Some(_) => *by_shapes = ByShapes::Declined,
            }
        }
        match std::mem::replace(by_shapes, ByShapes::Declined) {
            ByShapes::Ranked(ranked) if pays(ranked.size, ranked.bytes())? => {
                return Ok(Some(Ranking::Shapes(ranked)));
            }
            other => *by_shapes = other,
        }
        Ok(None)
    }

    /// The memory of a ranking that waits for its turn.
    pub(crate) fn bytes(&self) -> u64 {
        if let Some((_, ByShapes::Ranked(ranked))) = &self.rankings { ranked.bytes() } else { 0 }
    }
}

/// The number of shapes, unless it is well above `most`. The fast kernels count them in a small part
/// of the time that making their graph takes.
fn count_shapes(task: &Task, most: u64, memory: u64) -> Result<Option<u64>, Stop> {
    let (level, context) =
        (shapes::colourless(task.level), task.context.silent().with_memory(memory));
    let task = Task::new(&level, &context, Aim::Count);
    if !context.affords(2 * Tracks::bytes(&level))? {
        return Ok(None);
    }
    let mover = Mover::fastest(&task.model, context.kernel());
    let halt = memory::Search::new(&task, &mover).and_then(|mut search| search.run(most));
    Ok(halt.map_err(|end| end.cause)?.ending().map(|it| it.into_count().positions()))
}
