//! Which groups of pieces to look up, and what their distances say about a position.

use std::collections::BTreeMap;

use super::demands::{Demands, Standing, left, targets};
use super::pattern_database::{DEAD, PatternDatabase};
use super::rating::{Ratings, Source, Term};
use super::relaxed::Relaxed;
use tiltwise_core::level::{Colour, Tile};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::ColumnCodec;

/// With more groups than this, looking them all up costs more than it saves.
const MOST_GROUPS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// Each group must meet the goal's demands, so the greatest distance is a bound.
    Demands,
    /// Of a colour with pieces to spare, some group must end on targets: the least is a bound.
    Cover,
    /// A pair loses a piece. This only guides.
    Shrink,
}

/// Groups with one purpose, each as its members, listed under their colours.
struct Family {
    purpose: Purpose,
    groups: BTreeMap<Vec<Colour>, Vec<Vec<usize>>>,
}

pub(super) struct Plan(Vec<Family>);

pub(super) struct Groups {
    families: Vec<(Family, Vec<PatternDatabase>)>,
    side: u32,
    /// Pieces have to leave or merge, so the group that is nearest to that shows the way.
    follows_nearest: bool,
}

/// Every choice of `size` from `pool`, unless they are too many.
fn every_choice(pool: &[usize], size: usize) -> Option<Vec<Vec<usize>>> {
    let choose =
        |ways: usize, taken| ways.saturating_mul(pool.len().saturating_sub(taken)) / (taken + 1);
    if size > 1 && (0..size).fold(1, choose) > MOST_GROUPS {
        return None;
    }
    let mut choices = vec![Vec::new()];
    for _ in 0..size {
        let longer = |choice: &Vec<usize>| {
            let later = pool.iter().filter(|&member| choice.last() < Some(member));
            later.map(|&member| [&choice[..], &[member]].concat()).collect::<Vec<_>>()
        };
        choices = choices.iter().flat_map(longer).collect();
    }
    Some(choices)
}

/// As [`every_choice`], but of too many pairs it takes those that are closest in `pool`.
fn enough_choices(pool: &[usize], size: usize) -> Option<Vec<Vec<usize>>> {
    let apart = |gap| pool.iter().zip(&pool[gap..]).map(|(&one, &other)| vec![one, other]);
    let close_pairs =
        || (1..pool.len()).flat_map(apart).take(MOST_GROUPS.max(2 * pool.len())).collect();
    every_choice(pool, size).or_else(|| (size == 2).then(close_pairs))
}

impl Plan {
    /// The tables for groups of `size`, if the level has any use for them.
    pub(super) fn new(
        codec: &ColumnCodec,
        relaxed: &Relaxed,
        demands: &Demands,
        size: usize,
    ) -> Option<Self> {
        let (level, colours) = (relaxed.level(), codec.colours());
        let mut families = Vec::new();
        let mut add = |purpose, choices: Vec<Vec<usize>>| {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for mut group in choices {
                group.sort_unstable();
                groups
                    .entry(group.iter().map(|&member| colours[member]).collect())
                    .or_default()
                    .push(group);
            }
            families.extend((!groups.is_empty()).then_some(Family { purpose, groups }));
        };

        let palette = level.piece_colours();
        let (mut bound, mut free) = (Vec::new(), Vec::new());
        for &colour in &palette {
            if demands.binds(colour, size) { &mut bound } else { &mut free }
                .extend(codec.members_of(colour));
        }
        if bound.len() >= size {
            add(Purpose::Demands, enough_choices(&bound, size)?);
        } else if !bound.is_empty() {
            let others = enough_choices(&free, size - bound.len())?;
            add(
                Purpose::Demands,
                others.iter().map(|others| [&bound[..], others].concat()).collect(),
            );
        }

        for &colour in &palette {
            let members: Vec<_> = codec.members_of(colour).collect();
            let only_this =
                |wanted: Option<Colour>| wanted.map_or(palette.len() == 1, |own| own == colour);
            let needed = targets(level).filter(|&(_, wanted)| only_this(wanted)).count();
            if needed.min(size) > 1 && needed < members.len() {
                let choices =
                    (2..=needed.min(size)).rev().find_map(|size| every_choice(&members, size));
                add(Purpose::Cover, choices.unwrap_or_default());
            }
        }

        if size > 1 && left(level).is_some_and(|left| left > 1 && left < colours.len()) {
            add(Purpose::Shrink, enough_choices(&Vec::from_iter(0..colours.len()), 2)?);
        }
        let is_full_size =
            |family: &Family| family.groups.keys().any(|colours| colours.len() == size);
        families.iter().any(is_full_size).then_some(Plan(families))
    }

    /// The bytes and the work that the tables take, about.
    pub(super) fn cost(&self, relaxed: &Relaxed) -> (u64, u64) {
        let tables = self.0.iter().flat_map(|family| family.groups.keys());
        let costs = tables.map(|colours| PatternDatabase::cost(relaxed, colours));
        costs.fold((0, 0), |sum, cost| (sum.0.saturating_add(cost.0), sum.1.saturating_add(cost.1)))
    }

    pub(super) fn build(
        self,
        relaxed: &Relaxed,
        demands: &Demands,
        context: &Context,
    ) -> Result<Groups, Stop> {
        let level = relaxed.level();
        let covers = |group: &[Standing]| {
            group.iter().enumerate().all(|(number, &(colour, cell))| {
                let tile = cell.map(|cell| level.tile(cell));
                matches!(tile, Some(Tile::Target(wanted)) if colour.fits(wanted))
                    && group[..number].iter().all(|other| other.1 != cell)
            })
        };
        let build = |(): &mut (), (purpose, colours): (Purpose, &Vec<Colour>)| {
            let goal = |group: &[Standing]| match purpose {
                Purpose::Demands => demands.are_met_by(group),
                Purpose::Cover => covers(group),
                Purpose::Shrink => {
                    !matches!(group, [(_, Some(one)), (_, Some(other))] if one != other)
                }
            };
            PatternDatabase::new(relaxed, colours, &goal, context)
        };
        let jobs =
            self.0.iter().flat_map(|family| family.groups.keys().map(|it| (family.purpose, it)));
        let mut tables = context.try_map(Vec::from_iter(jobs), &mut Vec::new(), build)?.into_iter();
        let with_tables = |family: Family| {
            let own = tables.by_ref().take(family.groups.len()).collect();
            (family, own)
        };
        Ok(Groups {
            families: self.0.into_iter().map(with_tables).collect(),
            side: relaxed.gone() + 1,
            follows_nearest: left(level).is_some()
                || level.pieces().iter().any(|piece| demands.is_cleared(piece.colour)),
        })
    }
}

impl Groups {
    pub(super) fn bytes(&self) -> u64 {
        self.families.iter().flat_map(|(_, tables)| tables).map(PatternDatabase::bytes).sum()
    }

    /// About the work of one look-up. Large tables miss the cache.
    fn work_each(&self) -> u64 {
        if self.bytes() < 1 << 23 { 2 } else { 3 }
    }

    /// About the work for one position.
    pub(super) fn work(&self) -> u64 {
        let groups =
            self.families.iter().flat_map(|(family, _)| family.groups.values()).map(Vec::len);
        groups.sum::<usize>() as u64 * self.work_each()
    }

    /// `slots` lists the positions' slots, member by member.
    #[inline(always)]
    pub(super) fn rate(&self, slots: &[u32], ratings: &mut Ratings) {
        let count = ratings.len();
        let (mut indices, mut distances) = (vec![0; count], vec![0; count]);
        let (mut numbers, each) = (0.., self.work_each());
        for (number, (family, tables)) in self.families.iter().enumerate() {
            let (mut least, mut sums) = (vec![DEAD; count], vec![0; count]);
            // A group that has arrived is no nearer than any other.
            let arrived = u16::from(family.purpose != Purpose::Cover);
            for (groups, table) in family.groups.values().zip(tables) {
                for (group, own) in groups.iter().zip(numbers.by_ref()) {
                    let source = if family.purpose == Purpose::Demands {
                        Source::Group(own)
                    } else {
                        Source::Family(number)
                    };
                    if !ratings.wants(source) {
                        continue;
                    }
                    indices.copy_from_slice(&slots[group[0] * count..][..count]);
                    for &member in &group[1..] {
                        for (index, slot) in indices.iter_mut().zip(&slots[member * count..]) {
                            *index = *index * self.side + slot;
                        }
                    }
                    table.look_up(&indices, &mut distances);
                    if family.purpose == Purpose::Demands {
                        ratings.bound_by(source, each, &distances);
                    }
                    for ((least, sum), &distance) in least.iter_mut().zip(&mut sums).zip(&distances)
                    {
                        *least = distance.wrapping_sub(arrived).min(*least);
                        *sum = u32::wrapping_add(*sum, distance.into());
                    }
                }
            }
            let groups: usize = family.groups.values().map(Vec::len).sum();
            match family.purpose {
                Purpose::Demands => {
                    ratings.add(
                        Term::Groups,
                        1.0 / groups as f32,
                        sums.iter().map(|&sum| sum as f32),
                    );
                }
                Purpose::Cover if ratings.wants(Source::Family(number)) => {
                    ratings.bound_by(Source::Family(number), each * groups as u64, &least);
                    ratings.add(Term::Groups, 1.0, least.iter().map(|&least| least.into()));
                }
                Purpose::Cover | Purpose::Shrink => {}
            }
            if self.follows_nearest && family.purpose != Purpose::Cover {
                let nearest =
                    least.iter().map(|&least| if least < DEAD - 1 { least.into() } else { 0.0 });
                ratings.add(Term::Nearest, 1.0, nearest);
            }
        }
    }
}
