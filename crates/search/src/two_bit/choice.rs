//! When two-bit search pays, and by which ranking.
//!
//! A ranking costs its whole size at once, however few positions the search then needs. So the hash
//! table begins, and after each depth the positions that it has found tell what is to come. Nothing
//! here depends on the threads or the kernel, so neither do the moves that are found.

use super::coloured_shapes::ColouredShapes;
use super::colourings::Palette;
use super::ranking::Ranking;
use super::shapes::Shapes;
use super::states::{PAGE, States};
use crate::graph::Explorer;
use crate::task::{Aim, Task};
use crate::{memory, projection};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{Mover, PlacingCount, Placings};

/// Below this, the hash table is done too soon for a ranking to matter.
const FEWEST_POSITIONS: usize = 1 << 15;
/// How many more depths as wide as the last are expected. Solving may end at any of them.
const DEPTHS_TO_COUNT: u64 = 10;
const DEPTHS_TO_SOLVE: u64 = 4;
/// With more ranks than this for each position that is still to come, a new start gains nothing.
const MOST_RANKS_EACH: u64 = 32;
/// Where the search may end before it has use for the shapes, they are explored one for so many positions.
const POSITIONS_PER_SHAPE: usize = 100;
/// Ranking a shape takes about as long as it saves on this many positions.
const FEWEST_COLOURINGS: usize = 16;
/// With fewer ranks than this, the graph of shapes and a new start take longer than they save.
const FEWEST_SHAPE_RANKS: usize = 1 << 19;
/// About the most that the hash table takes for each word of a position.
const TABLE_BYTES: u64 = 16;
const MOST_COLOURINGS: u64 = 1 << 24;

enum ByShapes<'a> {
    Declined,
    /// The graph of the shapes grows with the search, until it is whole.
    Exploring(Palette, Option<Box<Explorer<'a>>>),
    Ranked(Box<ColouredShapes>),
}

impl<'a> ByShapes<'a> {
    /// Goes on to about `most` shapes, beside a search that holds `held` bytes, and ranks them if that
    /// is all.
    fn explore(
        self,
        task: &'a Task<'a>,
        mover: &Mover,
        most: u64,
        held: u64,
    ) -> Result<Self, Stop> {
        let ByShapes::Exploring(palette, explorer) = self else { return Ok(self) };
        let context = task.context;
        let start = || Explorer::past_wins(task.colourless(), context.reserve(held)?).map(Box::new);
        let mut explorer = explorer.map_or_else(start, Ok)?;
        // Each number of pieces has its own list of colourings.
        let lists = 4 * palette.most_colourings() * task.level.pieces().len() as u64;
        loop {
            let shapes = explorer.graph.len() as u64;
            if shapes >= most {
                return Ok(ByShapes::Exploring(palette, Some(explorer)));
            } else if !task.affords(held + lists + shapes * Shapes::BYTES_EACH)? {
                return Ok(ByShapes::Declined);
            } else if !explorer.advance()? {
                break;
            }
        }
        if task.aim == Aim::Solve && explorer.wins().is_empty() {
            task.known.settle();
            return Ok(ByShapes::Declined);
        }
        let ranks = explorer.graph.len() as u64 * palette.most_colourings();
        if ranks < context.threshold(FEWEST_SHAPE_RANKS) as u64
            && task.affords(2 * TABLE_BYTES * mover.words() as u64 * ranks)?
        {
            return Ok(ByShapes::Declined);
        }
        let context = &context.reserve(held + lists)?;
        let shapes = context.on_pool(|| Shapes::new(&task.model, *explorer, context))?;
        Ok(ByShapes::Ranked(Box::new(ColouredShapes::new(
            &task.model,
            &palette,
            &shapes,
            context,
        )?)))
    }
}

pub(crate) struct Choice<'a> {
    task: &'a Task<'a>,
    mover: &'a Mover<'a>,
    /// What is known of the placings and the shapes. Made at the first need.
    rankings: Option<(Option<PlacingCount>, ByShapes<'a>)>,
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
        let fewest = context.threshold(if task.is_sliding() {
            FEWEST_COLOURINGS
        } else {
            POSITIONS_PER_SHAPE
        }) as u64;
        let (placings, by_shapes) = self.rankings.get_or_insert_with(|| {
            let palette = Palette::new(&task.model).filter(|palette| {
                projection::COLOURS_COVERS.covers(task.model.features)
                    && (fewest..=MOST_COLOURINGS).contains(&palette.most_colourings())
            });
            let by_shapes = palette.map_or(ByShapes::Declined, |it| ByShapes::Exploring(it, None));
            (PlacingCount::new(mover), by_shapes)
        });
        let depths = if task.aim == Aim::Count { DEPTHS_TO_COUNT } else { DEPTHS_TO_SOLVE };
        let to_come = depths * search.width();
        let pays = |size: u64, tables: u64| {
            // A depth that is narrower than the ranking has pages would spend its time scanning them.
            let is_dense = size / MOST_RANKS_EACH <= to_come && size / PAGE <= search.width() / 4;
            let bytes = States::bytes_for(size).saturating_add(tables + mover.bytes());
            // Even a sparse ranking is better than the disk, which the next depths may need.
            Ok((is_dense || !task.affords(4 * search.bytes())?) && super::affords(task, bytes)?)
        };
        if let Some(count) = placings.take() {
            if pays(count.size, count.bytes())? {
                return Ok(Some(Ranking::Placings(Box::new(Placings::new(count)), mover)));
            }
            *placings = Some(count);
        }
        let most = match task.aim {
            // A count must visit every shape anyway.
            Aim::Count if task.is_sliding() => (search.positions() + to_come) / 2,
            _ => (search.positions() + to_come) / context.threshold(POSITIONS_PER_SHAPE) as u64,
        };
        *by_shapes = match std::mem::replace(by_shapes, ByShapes::Declined).explore(
            task,
            mover,
            most,
            search.bytes(),
        ) {
            Err(Stop::Memory) => context.require_whole_budget().map(|()| ByShapes::Declined)?,
            explored => explored?,
        };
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
        match &self.rankings {
            Some((_, ByShapes::Ranked(ranked))) => ranked.bytes(),
            Some((_, ByShapes::Exploring(_, Some(explorer)))) => explorer.held_bytes(),
            _ => 0,
        }
    }
}
