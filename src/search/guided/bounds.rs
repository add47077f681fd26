//! All that rates positions. It starts cheap, and gains larger tables as the search earns them.

use super::demands::{Demands, left};
use super::distances::LARGEST_GROUP;
use super::errands::Errands;
use super::groups::{Groups, Plan};
use super::matching::{Grid, Matching};
use super::rating::{Ratings, Style, Term};
use super::relaxed::Relaxed;
use super::space::Space;
use crate::kernel::Roster;
use crate::level::{Collision, Condition, Tile};
use crate::runtime::Stop;

/// The bytes of a leg while the legs are laid, and the work of laying it.
const LEG_COST: (u64, u64) = (36, 30);

pub(super) struct Bounds<'a> {
    space: &'a Space<'a>,
    demands: Demands<'a>,
    matching: Option<Matching>,
    relaxed: Option<Relaxed<'a>>,
    errands: Option<Errands>,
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
    roster: Roster,
    slots: Vec<u32>,
    ratings: Ratings,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        let (level, lister) = (space.level(), &space.lister);
        let demands = Demands::new(level);
        let leaves =
            |&member: &usize| left(level).is_some() || demands.is_cleared(lister.colours()[member]);
        let is_wanted = |&number: &usize| {
            level.rules().wants(Condition::Collect)
                && level.tile(lister.spendable()[number]) == Tile::Pickup
        };
        Bounds {
            space,
            matching: Matching::new(level, lister),
            relaxed: None,
            errands: None,
            groups: None,
            leavers: (0..lister.colours().len()).filter(leaves).collect(),
            pickups: (0..lister.spendable().len()).filter(is_wanted).collect(),
            next: (0, 0),
            demands,
        }
    }

    pub(super) fn demands(&self) -> &Demands<'a> {
        &self.demands
    }

    pub(super) fn bytes(&self) -> u64 {
        self.relaxed.as_ref().map_or(0, Relaxed::bytes)
            + self.errands.as_ref().map_or(0, Errands::bytes)
            + self.groups.as_ref().map_or(0, Groups::bytes)
    }

    /// About the work of rating one position.
    pub(super) fn work(&self) -> u64 {
        let members = self.space.lister.colours().len();
        let errands = self.errands.as_ref().map_or(0, Errands::count);
        let groups = self.groups.as_ref().map_or(0, Groups::count);
        (10 + 3 * members + self.pickups.len() + errands * (members + 16) / 16 + 3 * groups / 2)
            as u64
            + self.matching.as_ref().map_or(0, Matching::work)
    }

    /// Makes the next tables if `work` pays for them, and tells what they took. Tables that do not fit
    /// in `room` are never made.
    pub(super) fn sharpen(&mut self, work: u64, room: u64) -> Result<Option<u64>, Stop> {
        let (level, lister, deadline) =
            (self.space.level(), &self.space.lister, self.space.deadline);
        while self.next.0 <= LARGEST_GROUP && self.next.1 <= work {
            let Some(relaxed) = &self.relaxed else {
                let legs = Relaxed::most_legs(level);
                let Some(room) = room.checked_sub(legs * LEG_COST.0) else { break };
                let (errands, bytes, each) = Errands::cost(level);
                let errands = errands.min((room / bytes / 16 * 16) as usize);
                let cost = legs * LEG_COST.1 + errands as u64 * each;
                if cost > work {
                    self.next.1 = cost;
                    return Ok(None);
                }
                let relaxed = self.relaxed.insert(Relaxed::new(level));
                self.errands = (errands > 0)
                    .then(|| Errands::new(lister, relaxed, errands, deadline))
                    .transpose()?;
                self.next = (1, 0);
                return Ok(Some(cost));
            };
            let plan = Plan::new(lister, relaxed, &self.demands, self.next.0);
            match plan
                .map(|plan| (plan.cost(relaxed), plan))
                .filter(|((bytes, _), _)| *bytes <= room)
            {
                None => self.next = (self.next.0 + 1, 0),
                Some(((_, cost), _)) if cost > work => self.next.1 = cost,
                Some(((_, cost), plan)) => {
                    self.next = (self.next.0 + 1, 0);
                    match plan.build(relaxed, &self.demands, deadline) {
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
    pub(super) fn rate<'r>(&self, keys: &[u64], style: Style, rater: &'r mut Rater) -> &'r Ratings {
        let Rater { roster, slots, ratings } = rater;
        self.space.lister.list(keys, roster);
        ratings.reset(roster.len(), style);
        self.space.mover.kernel().dispatch(
            #[inline(always)]
            || {
                if let Some(relaxed) = &self.relaxed {
                    slots.clear();
                    for member in 0..self.space.lister.colours().len() {
                        slots.extend(
                            roster
                                .member(member)
                                .iter()
                                .map(|&cell| relaxed.slots()[cell as usize]),
                        );
                    }
                }
                if let Some(groups) = &self.groups {
                    groups.rate(slots, ratings);
                }
                if let Some(errands) = &self.errands {
                    errands.rate(roster, slots, ratings);
                }
                if let Some(matching) = &self.matching {
                    matching.rate(roster, ratings);
                }
                self.tally(roster, ratings);
            },
        );
        ratings
    }

    /// The terms that need no table.
    #[inline(always)]
    fn tally(&self, roster: &Roster, ratings: &mut Ratings) {
        let (level, colours) = (self.space.level(), self.space.lister.colours());
        let grid = Grid::new(level);
        if ratings.heeds(Term::Outstanding) {
            for &member in &self.leavers {
                let present =
                    roster.member(member).iter().map(|&cell| f32::from(cell != grid.gone));
                ratings.add(Term::Outstanding, 1.0, present);
            }
            for &number in &self.pickups {
                let waiting =
                    (0..roster.len()).map(|position| f32::from(!roster.is_spent(position, number)));
                ratings.add(Term::Outstanding, 1.0, waiting);
            }
        }
        if ratings.heeds(Term::Spread)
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
                    roster.member(member - 1).iter().zip(roster.member(member)).map(gap),
                );
            }
        }
    }
}
