//! Each target must be reached by some piece that fits it, and each pickup passed by some piece. So
//! the distance of the nearest such piece, in relaxed moves, is a bound. It covers the rules that
//! [`Relaxed`] does. An *objective* is one such target or pickup.

use super::demands::targets;
use super::pattern_database::DEAD;
use super::rating::{Ratings, Term};
use super::relaxed::Relaxed;
use tiltwise_core::level::{Cell, Colour, Condition, Level, Motion, Move, Tile};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::{ColumnCodec, PieceColumns};

const MOST_OBJECTIVES: usize = 1024;
const LANES: usize = 16;

pub(super) struct TargetDistances {
    targets: usize,
    /// The number of each pickup among the cells that can be used up.
    pickups: Vec<usize>,
    /// For each [`LANES`] objectives, targets first: by slot, the distances to them.
    rows: Vec<Vec<[u16; LANES]>>,
    /// For each [`LANES`] objectives: by colour, [`DEAD`] for each target that it does not fit.
    misfits: Vec<Vec<[u16; LANES]>>,
    colours: Vec<Colour>,
}

/// By slot, the relaxed moves to the nearest of `layer`, plus `distance`.
fn flood(relaxed: &Relaxed, mut layer: Vec<u32>, mut distance: u16) -> Vec<u16> {
    let mut distances = vec![DEAD; relaxed.gone() as usize + 1];
    while !layer.is_empty() {
        let mut is_new = |slot: &u32| {
            let known = &mut distances[*slot as usize];
            *known == DEAD && std::mem::replace(known, distance) == DEAD
        };
        layer.retain(&mut is_new);
        let arrivals =
            |&slot| Move::ALL.into_iter().flat_map(move |way| relaxed.arrivals(slot, way));
        let earlier = layer.iter().flat_map(arrivals).map(|leg| leg.from_slot);
        layer = earlier.filter(|&slot| distances[slot as usize] == DEAD).collect();
        distance = (distance + 1).min(DEAD - 1);
    }
    distances
}

/// The cells from which one move can take a pickup.
fn approaches(level: &Level, pickup: Cell) -> impl Iterator<Item = Cell> {
    Move::ALL.into_iter().flat_map(move |direction| {
        let further = move |&cell: &Cell| {
            let passes = level.rules().motion == Motion::Slide && level.tile(cell) != Tile::Stop;
            let before = level.behind(cell, direction).filter(|_| passes || cell == pickup)?;
            (before != pickup && !level.tile(before).is_bottomless()).then_some(before)
        };
        std::iter::successors(Some(pickup), further).skip(1)
    })
}

impl TargetDistances {
    /// How many objectives the level has, and about the bytes and the work that each takes.
    pub(super) fn cost(level: &Level) -> (usize, u64, u64) {
        let collects = level.rules().wants(Condition::Collect);
        let pickups = level.tiles().filter(|&(_, tile)| collects && tile == Tile::Pickup).count();
        let cells = (level.width() * level.height()) as u64;
        (
            (targets(level).count() + pickups).min(MOST_OBJECTIVES),
            4 * cells,
            4 * Relaxed::most_legs(level),
        )
    }

    /// Takes the first `most` objectives.
    pub(super) fn new(
        codec: &ColumnCodec,
        relaxed: &Relaxed,
        most: usize,
        context: &Context,
    ) -> Result<Self, Stop> {
        let level = relaxed.level();
        let targets: Vec<_> = targets(level).take(most).collect();
        let is_wanted = |&number: &usize| {
            level.rules().wants(Condition::Collect)
                && level.tile(codec.spendable()[number]) == Tile::Pickup
        };
        let pickups: Vec<_> =
            (0..codec.spendable().len()).filter(is_wanted).take(most - targets.len()).collect();
        let distances = |(): &mut (), objective: usize| {
            context.check()?;
            Ok(match targets.get(objective) {
                Some(&(cell, _)) => flood(relaxed, vec![relaxed.slot(cell)], 0),
                None => {
                    let cells =
                        approaches(level, codec.spendable()[pickups[objective - targets.len()]]);
                    flood(relaxed, cells.map(|cell| relaxed.slot(cell)).collect(), 1)
                }
            })
        };
        let (count, mut rows, mut misfits) =
            (targets.len() + pickups.len(), Vec::new(), Vec::new());
        for first in (0..count).step_by(LANES) {
            let columns =
                context.try_map(first..count.min(first + LANES), &mut Vec::new(), distances)?;
            let row = |slot: usize| {
                std::array::from_fn(|lane| columns.get(lane).map_or(0, |all| all[slot]))
            };
            rows.push((0..=relaxed.gone() as usize).map(row).collect());
            let misfit = |colour| {
                let fits = |lane| {
                    targets
                        .get(first + lane)
                        .is_none_or(|&(_, wanted)| Colour::new(colour).fits(wanted))
                };
                std::array::from_fn(|lane| if fits(lane) { 0 } else { DEAD })
            };
            misfits.push((0..level.draft().colours.len()).map(misfit).collect());
        }
        Ok(TargetDistances {
            targets: targets.len(),
            pickups,
            rows,
            misfits,
            colours: codec.colours().to_vec(),
        })
    }

    pub(super) fn count(&self) -> usize {
        self.targets + self.pickups.len()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.rows.iter().map(|rows| size_of_val(&rows[..]) as u64).sum()
    }

    /// `slots` lists the positions' slots, member by member.
    #[inline(always)]
    pub(super) fn rate(&self, piece_columns: &PieceColumns, slots: &[u32], ratings: &mut Ratings) {
        let count = piece_columns.len();
        let (mut most, mut nearest) = (vec![0; count], vec![DEAD; count]);
        let (mut sums, mut bare) = (vec![0u32; count], vec![0u16; count]);
        let mut closest = vec![[DEAD; LANES]; count];
        for (first, (rows, misfits)) in
            (0..).step_by(LANES).zip(self.rows.iter().zip(&self.misfits))
        {
            closest.fill([DEAD; LANES]);
            for (colour, slots) in self.colours.iter().zip(slots.chunks_exact(count)) {
                let misfit = misfits[colour.index()];
                for (closest, &slot) in closest.iter_mut().zip(slots) {
                    let row = &rows[slot as usize];
                    *closest =
                        std::array::from_fn(|lane| closest[lane].min(row[lane] | misfit[lane]));
                }
            }
            for objective in first..self.count().min(first + LANES) {
                let pickup = objective.checked_sub(self.targets).map(|pickup| self.pickups[pickup]);
                for position in 0..count {
                    let mut distance = closest[position][objective - first];
                    match pickup {
                        Some(number) if piece_columns.is_spent(position, number) => distance = 0,
                        Some(_) => nearest[position] = nearest[position].min(distance),
                        None => bare[position] += u16::from(distance > 0),
                    }
                    most[position] = most[position].max(distance);
                    sums[position] += u32::from(distance);
                }
            }
        }
        ratings.bound_by(&most);
        ratings.add(
            Term::Objectives,
            1.0 / self.count() as f32,
            sums.iter().map(|&sum| sum as f32),
        );
        ratings.add(Term::Bare, 1.0, bare.iter().map(|&bare| bare.into()));
        ratings.add(
            Term::Nearest,
            1.0,
            nearest.iter().map(|&near| if near < DEAD { near.into() } else { 0.0 }),
        );
    }
}
