//! Rates positions by every bound. It starts with the cheap ones, and makes larger tables as the
//! search goes on, so that tables never take more than their share of the work.

use super::demands::{Demands, left};
use super::formation::Formation;
use super::groups::{Groups, Plan};
use super::matching::{Grid, Matching};
use super::pattern_database::LARGEST_GROUP;
use super::rating::{Ratings, Term, Weights};
use super::relaxed::{self, Relaxed};
use super::space::Space;
use super::target_distances::TargetDistances;
use tiltwise_core::level::{Collision, Condition, Tile};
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
    /// The numbers of the pickups that must be taken.
    pickups: Vec<usize>,
    /// The size of group that comes next, and the work that it is known to wait for.
    next: (usize, u64),
}

/// The memory that rating needs, kept from one batch to the next.
#[derive(Default)]
pub(super) struct Rater {
    columns: PieceColumns,
    slots: Vec<u32>,
    ratings: Ratings,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        let (level, codec) = (space.level(), &space.codec);
        let demands = Demands::new(level);
        let leaves =
            |&member: &usize| left(level).is_some() || demands.is_cleared(codec.colours()[member]);
        let is_wanted = |&number: &usize| {
            level.rules().wants(Condition::Collect)
                && level.tile(codec.spendable()[number]) == Tile::Pickup
        };
        let formation = Formation::new(level, codec);
        Bounds {
            space,
            matching: Matching::new(&space.task.model, codec).filter(|_| formation.is_none()),
            formation,
            relaxed: None,
            objectives: None,
            groups: None,
            leavers: (0..codec.colours().len()).filter(leaves).collect(),
            pickups: (0..codec.spendable().len()).filter(is_wanted).collect(),
            next: (if relaxed::applies(&space.task.model) { 0 } else { LARGEST_GROUP + 1 }, 0),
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
    }

    /// About the work of rating one position.
    pub(super) fn work(&self) -> u64 {
        let members = self.space.codec.colours().len();
        let objectives = self.objectives.as_ref().map_or(0, TargetDistances::count);
        let groups = self.groups.as_ref().map_or(0, Groups::count);
        (10 + 3 * members + self.pickups.len() + objectives * (members + 16) / 16 + 3 * groups / 2)
            as u64
            + self.matching.as_ref().map_or(0, Matching::work)
            + self.formation.as_ref().map_or(0, Formation::work)
    }

    /// Makes the next tables if they take at most `work`, and tells what they took. Tables that do
    /// not fit in `budget` are never made.
    pub(super) fn strengthen(&mut self, work: u64, budget: u64) -> Result<Option<u64>, Stop> {
        let (level, codec, context) = (self.space.level(), &self.space.codec, self.space.context);
        while self.next.0 <= LARGEST_GROUP && self.next.1 <= work {
            let Some(relaxed) = &self.relaxed else {
                let legs = Relaxed::most_legs(level);
                let Some(budget) = budget.checked_sub(legs * LEG_COST.0) else { break };
                let (objectives, bytes, each) = TargetDistances::cost(level);
                let objectives = objectives.min((budget / bytes / 16 * 16) as usize);
                let cost = legs * LEG_COST.1 + objectives as u64 * each;
                if cost > work {
                    self.next.1 = cost;
                    return Ok(None);
                }
                let relaxed = self.relaxed.insert(Relaxed::new(level));
                self.objectives = (objectives > 0)
                    .then(|| TargetDistances::new(codec, relaxed, objectives, context))
                    .transpose()?;
                self.next = (1, 0);
                return Ok(Some(cost));
            };
            let plan = Plan::new(codec, relaxed, &self.demands, self.next.0);
            match plan
                .map(|plan| (plan.cost(relaxed), plan))
                .filter(|((bytes, _), _)| *bytes <= budget)
            {
                None => self.next = (self.next.0 + 1, 0),
                Some(((_, cost), _)) if cost > work => self.next.1 = cost,
                Some(((_, cost), plan)) => {
                    self.next = (self.next.0 + 1, 0);
                    match plan.build(relaxed, &self.demands, context) {
                        Err(Stop::Memory) => {}
                        groups => self.groups = Some(groups?),
                    }
                    return Ok(Some(cost));
                }
            }
        }
        Ok(None)
    }

    /// Rates a batch of at least one position.
    pub(super) fn rate<'r>(
        &self,
        keys: &[u64],
        weights: Weights,
        rater: &'r mut Rater,
    ) -> &'r Ratings {
        let Rater { columns, slots, ratings } = rater;
        self.space.codec.list(keys, columns);
        ratings.reset(columns.len(), weights);
        self.space.mover.kernel().dispatch(
            #[inline(always)]
            || {
                if let Some(relaxed) = &self.relaxed {
                    slots.clear();
                    for member in 0..self.space.codec.colours().len() {
                        slots.extend(
                            columns
                                .member(member)
                                .iter()
                                .map(|&cell| relaxed.slots()[cell as usize]),
                        );
                    }
                }
                if let Some(groups) = &self.groups {
                    groups.rate(slots, ratings);
                }
                if let Some(objectives) = &self.objectives {
                    objectives.rate(columns, slots, ratings);
                }
                if let Some(matching) = &self.matching {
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
            for &number in &self.pickups {
                let waiting = (0..columns.len())
                    .map(|position| f32::from(!columns.is_spent(position, number)));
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
