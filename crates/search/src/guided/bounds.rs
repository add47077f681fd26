//! Rates positions by every bound. It starts with the cheap ones, and makes larger tables as the
//! search goes on, so that tables never take more than their share of the work.

use super::demands::{Demands, left};
use super::formation::Formation;
use super::groups::{Groups, Plan};
use super::matching::{Grid, Matching};
use super::pattern_database::LARGEST_GROUP;
use super::projected::{Nodes, Projected};
use super::rating::{Ratings, Source, Term, Wanted};
use super::relaxed::{self, Relaxed};
use super::space::Space;
use super::target_distances::TargetDistances;
use tiltwise_core::level::Collision;
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::PieceColumns;

/// The bytes of a leg while the legs are laid, and the work of laying it.
const LEG_COST: (u64, u64) = (36, 30);

pub(super) struct Bounds<'a> {
    space: &'a Space<'a>,
    demands: Demands<'a>,
    matching: Option<Matching>,
    formation: Option<Formation>,
    relaxed: Option<Relaxed<'a>>,
    objectives: Option<TargetDistances>,
    groups: Option<Groups>,
    /// The members that must go, or all if only their number is fixed.
    leavers: Vec<usize>,
    /// A bit for each pickup that must be taken, among the cells that can be used up.
    pickups: Vec<u64>,
    projected: Option<Projected<'a>>,
    next: NextGroups,
}

/// The size of group that comes next, and what it is known to wait for. Size 0 is the relaxed moves.
#[derive(Default)]
struct NextGroups {
    size: usize,
    work: u64,
    bytes: u64,
}

impl NextGroups {
    /// Goes on to the next size, and returns the work of this one.
    fn pass_on(&mut self) -> u64 {
        std::mem::replace(self, NextGroups { size: self.size + 1, ..NextGroups::default() }).work
    }
}

/// The memory that rating needs, kept from one batch to the next.
#[derive(Default)]
pub(super) struct Rater {
    columns: PieceColumns,
    slots: Vec<u32>,
    nodes: Nodes,
    ratings: Ratings,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        let (level, codec) = (space.level(), &space.codec);
        let demands = Demands::new(level);
        let leaves =
            |&member: &usize| left(level).is_some() || demands.is_cleared(codec.colours()[member]);
        let wanted = |cells| space.task.model.wanted_pickups(cells);
        let formation = Formation::new(level, codec);
        Bounds {
            space,
            matching: Matching::new(&space.task.model, codec).filter(|_| formation.is_none()),
            formation,
            relaxed: None,
            objectives: None,
            groups: None,
            leavers: (0..codec.colours().len()).filter(leaves).collect(),
            pickups: codec.spendable().chunks(64).map(wanted).collect(),
            next: NextGroups {
                size: if relaxed::applies(&space.task.model) { 0 } else { LARGEST_GROUP + 1 },
                ..NextGroups::default()
            },
            projected: Projected::new(space),
            demands,
        }
    }

    pub(super) fn demands(&self) -> &Demands<'a> {
        &self.demands
    }

    pub(super) fn bytes(&self) -> u64 {
        self.relaxed.as_ref().map_or(0, Relaxed::bytes)
            + self.objectives.as_ref().map_or(0, TargetDistances::bytes)
            + self.groups.as_ref().map_or(0, Groups::bytes)
            + self.formation.as_ref().map_or(0, Formation::bytes)
            + self.projected.as_ref().map_or(0, Projected::bytes)
    }

    /// About the work of rating one position by no source.
    pub(super) fn least_work(&self) -> u64 {
        (10 + 3 * self.space.codec.colours().len() + self.pickups.len()) as u64
    }

    /// About the work of rating one position by all.
    pub(super) fn work(&self) -> u64 {
        self.least_work()
            + self.objectives.as_ref().map_or(0, TargetDistances::work)
            + self.groups.as_ref().map_or(0, Groups::work)
            + self.matching.as_ref().map_or(0, Matching::work)
            + self.formation.as_ref().map_or(0, Formation::work)
            + self.projected.as_ref().map_or(0, Projected::work)
    }

    /// Makes the next table that takes at most `work` and `budget` bytes, and raises the lower bound by
    /// it. False if there is none.
    pub(super) fn strengthen(&mut self, work: u64, budget: u64) -> Result<bool, Stop> {
        let space = self.space;
        let mut grow_projection =
            || self.projected.as_mut().map_or(Ok(false), |it| it.grow(work, budget));
        let has_grown = grow_projection()? || self.add_relaxed_tables(work, budget)?;
        if has_grown {
            let start = space.mover.pack(&space.level().start());
            let bound = self.rate(&start, Wanted::Survey, &mut Rater::default()).bounds().max();
            space.task.known.raise(bound.unwrap_or(0));
        }
        Ok(has_grown)
    }

    fn add_relaxed_tables(&mut self, work: u64, budget: u64) -> Result<bool, Stop> {
        let (level, codec, context) = (self.space.level(), &self.space.codec, self.space.context);
        while self.next.size <= LARGEST_GROUP && self.next.work <= work && self.next.bytes <= budget
        {
            let Some(relaxed) = &self.relaxed else {
                let legs = Relaxed::most_legs(level);
                let (objectives, bytes, each) = TargetDistances::cost(level);
                let fitting = budget.saturating_sub(legs * LEG_COST.0) / bytes / 16 * 16;
                let objectives = objectives.min(fitting as usize);
                (self.next.bytes, self.next.work) =
                    (legs * LEG_COST.0, legs * LEG_COST.1 + objectives as u64 * each);
                if self.next.work > work || self.next.bytes > budget {
                    break;
                }
                let relaxed = self.relaxed.insert(Relaxed::new(level));
                self.objectives = (objectives > 0)
                    .then(|| TargetDistances::new(codec, relaxed, objectives, context))
                    .transpose()?;
                self.space.charge(self.next.pass_on());
                return Ok(true);
            };
            let Some(plan) = Plan::new(codec, relaxed, &self.demands, self.next.size) else {
                self.next.pass_on();
                continue;
            };
            (self.next.bytes, self.next.work) = plan.cost(relaxed);
            if self.next.work <= work && self.next.bytes <= budget {
                self.space.charge(self.next.pass_on());
                match plan.build(relaxed, &self.demands, context) {
                    Err(Stop::Memory) => {}
                    groups => self.groups = Some(groups?),
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Rates a batch of at least one position.
    pub(super) fn rate<'r>(
        &self,
        keys: &[u64],
        wanted: Wanted,
        rater: &'r mut Rater,
    ) -> &'r Ratings {
        let Rater { columns, slots, nodes, ratings } = rater;
        self.space.codec.list(keys, columns);
        ratings.reset(columns.len(), wanted);
        if let Some(projected) = &self.projected
            && ratings.wants(Source::Projection)
        {
            projected.rate(columns, nodes, ratings);
        }
        self.space.mover.kernel().dispatch(
            #[inline(always)]
            || {
                if let Some(relaxed) = &self.relaxed {
                    let of_cell = relaxed.slots();
                    slots.resize(columns.cells().len(), 0);
                    for (slot, &cell) in slots.iter_mut().zip(columns.cells()) {
                        *slot = of_cell[cell as usize];
                    }
                }
                if let Some(groups) = &self.groups {
                    groups.rate(slots, ratings);
                }
                if let Some(objectives) = &self.objectives
                    && ratings.wants(Source::Objectives)
                {
                    objectives.rate(columns, slots, ratings);
                }
                if let Some(matching) = &self.matching
                    && ratings.wants(Source::Matching)
                {
                    matching.rate(columns, ratings);
                }
                if let Some(formation) =
                    self.formation.as_ref().filter(|_| ratings.uses(Term::Matching))
                {
                    formation.rate(columns, ratings);
                }
                self.tally(columns, ratings);
            },
        );
        ratings
    }

    /// The terms that need no table.
    #[inline(always)]
    fn tally(&self, columns: &PieceColumns, ratings: &mut Ratings) {
        let (level, colours) = (self.space.level(), self.space.codec.colours());
        let grid = Grid::new(level);
        if ratings.uses(Term::Outstanding) {
            for &member in &self.leavers {
                let present =
                    columns.member(member).iter().map(|&cell| f32::from(cell != grid.gone));
                ratings.add(Term::Outstanding, 1.0, present);
            }
            for (word, wanted) in self.pickups.iter().enumerate() {
                let waiting = (0..columns.len())
                    .map(|at| (wanted & !columns.spent(at)[word]).count_ones() as f32);
                ratings.add(Term::Outstanding, 1.0, waiting);
            }
        }
        if ratings.uses(Term::Spread)
            && level.rules().collision == Collision::Merge
            && left(level).is_some()
        {
            let gap = |(&one, &other): (&u32, &u32)| {
                let (from, to) = (grid.row_column(one), grid.row_column(other));
                f32::from(other != grid.gone)
                    * f32::from(from.0.abs_diff(to.0) + from.1.abs_diff(to.1))
            };
            for member in
                (1..colours.len()).filter(|&member| colours[member - 1] == colours[member])
            {
                ratings.add(
                    Term::Spread,
                    1.0,
                    columns.member(member - 1).iter().zip(columns.member(member)).map(gap),
                );
            }
        }
    }
}
