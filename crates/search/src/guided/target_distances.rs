//! Each target must be reached by some piece that fits it, and each pickup passed by some piece. So
//! the distance of the nearest such piece, in relaxed moves, is a bound. It covers the rules that
//! [`Relaxed`] does. An *objective* is one such target or pickup.

use super::demands::targets;
use super::pattern_database::DEAD;
use super::rating::{Ratings, Source, Term};
use super::relaxed::Relaxed;
use tiltwise_core::level::{Cell, Colour, Condition, Level, Motion, Move, Tile};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::{ColumnCodec, PieceColumns};

const MOST_OBJECTIVES: usize = 1024;
const LANES: usize = 16;

type Row = [u16; LANES];

/// Up to [`LANES`] objectives, which are rated at once. They are all targets or all pickups.
struct Block {
    /// By slot, the distances to them.
    rows: Vec<Row>,
    /// By member, [`DEAD`] for each target that it does not fit.
    misfits: Vec<Row>,
    /// A bit for each lane that has an objective.
    used: u16,
    /// For pickups: each lane stands for one of the cells that can be used up, from this number on.
    first_pickup: Option<usize>,
}

pub(super) struct TargetDistances {
    blocks: Vec<Block>,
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

    /// Takes about the first `most` objectives.
    pub(super) fn new(
        codec: &ColumnCodec,
        relaxed: &Relaxed,
        most: usize,
        context: &Context,
    ) -> Result<Self, Stop> {
        let (level, targets) =
            (relaxed.level(), Vec::from_iter(targets(relaxed.level()).map(|it| it.0)));
        let collects = level.rules().wants(Condition::Collect);
        let is_wanted = |cell: &Cell| collects && level.tile(*cell) == Tile::Pickup;
        let spendable = (0..).step_by(LANES).map(Some).zip(codec.spendable().chunks(LANES));
        let all = (targets.chunks(LANES).map(|cells| (None, cells)))
            .chain(spendable.filter(|it| it.1.iter().any(is_wanted)));
        let distances = |(): &mut (), cell: &Cell| {
            context.check()?;
            Ok(match level.tile(*cell) {
                Tile::Target(_) => Some(flood(relaxed, vec![relaxed.slot(*cell)], 0)),
                _ => is_wanted(cell).then(|| {
                    flood(relaxed, approaches(level, *cell).map(|it| relaxed.slot(it)).collect(), 1)
                }),
            })
        };
        let block = |(first_pickup, cells): (_, &[Cell])| {
            let columns = context.try_map(cells, &mut Vec::new(), distances)?;
            let row = |slot: usize| {
                std::array::from_fn(|lane| {
                    columns.get(lane).and_then(Option::as_ref).map_or(0, |all| all[slot])
                })
            };
            let misfit = |colour: &Colour| {
                let fits = |lane| {
                    cells.get(lane).is_none_or(|&cell| !matches!(level.tile(cell), Tile::Target(wanted) if !colour.fits(wanted)))
                };
                std::array::from_fn(|lane| if fits(lane) { 0 } else { DEAD })
            };
            Ok(Block {
                rows: (0..=relaxed.gone() as usize).map(row).collect(),
                misfits: codec.colours().iter().map(misfit).collect(),
                used: columns
                    .iter()
                    .rev()
                    .fold(0, |used, column| used << 1 | u16::from(column.is_some())),
                first_pickup,
            })
        };
        Ok(TargetDistances {
            blocks: all.take(most.div_ceil(LANES)).map(block).collect::<Result<_, _>>()?,
        })
    }

    /// About the work for one position.
    pub(super) fn work(&self) -> u64 {
        self.blocks.iter().map(|block| 4 + block.misfits.len() as u64).sum()
    }

    pub(super) fn bytes(&self) -> u64 {
        self.blocks.iter().map(|block| size_of_val(&block.rows[..]) as u64).sum()
    }

    /// `slots` lists the positions' slots, member by member.
    #[inline(always)]
    pub(super) fn rate(&self, columns: &PieceColumns, slots: &[u32], ratings: &mut Ratings) {
        let (count, all) =
            (columns.len(), self.blocks.iter().map(|it| it.used.count_ones()).sum::<u32>());
        let (mut most, mut nearest) = (vec![0; count], vec![DEAD; count]);
        let mut closest = vec![[DEAD; LANES]; count];
        for block in &self.blocks {
            closest.fill([DEAD; LANES]);
            for (misfit, slots) in block.misfits.iter().zip(slots.chunks_exact(count)) {
                for (closest, &slot) in closest.iter_mut().zip(slots) {
                    let row = &block.rows[slot as usize];
                    *closest =
                        std::array::from_fn(|lane| closest[lane].min(row[lane] | misfit[lane]));
                }
            }
            if let Some(first) = block.first_pickup {
                for (position, closest) in closest.iter_mut().enumerate() {
                    let spent = (columns.spent(position)[first / 64] >> (first % 64)) as u16;
                    *closest =
                        std::array::from_fn(
                            |lane| if spent & 1 << lane == 0 { closest[lane] } else { 0 },
                        );
                    // Otherwise the compiler puts the positions into vectors, and not the lanes.
                    std::hint::black_box(());
                }
            }
            for (most, closest) in most.iter_mut().zip(&closest) {
                *most = closest.iter().fold(*most, |most, &it| it.max(most));
                std::hint::black_box(());
            }
            if !ratings.uses(Term::Objectives) {
                continue;
            }
            let sum = |row: &Row| {
                std::hint::black_box(row.iter().map(|&it| u32::from(it)).sum::<u32>()) as f32
            };
            ratings.add(Term::Objectives, 1.0 / all as f32, closest.iter().map(sum));
            if block.first_pickup.is_some() {
                for (nearest, closest) in nearest.iter_mut().zip(&closest) {
                    // A pickup that is taken has 0, which wraps round.
                    *nearest =
                        closest.iter().fold(*nearest, |least, it| it.wrapping_sub(1).min(least));
                    std::hint::black_box(());
                }
            } else if ratings.uses(Term::Bare) {
                let bare = |row: &Row| {
                    std::hint::black_box(row.iter().map(|&it| u16::from(it > 0)).sum::<u16>())
                        .into()
                };
                ratings.add(Term::Bare, 1.0, closest.iter().map(bare));
            }
        }
        ratings.bound_by(Source::Objectives, self.work(), &most);
        ratings.add(
            Term::Nearest,
            1.0,
            nearest.iter().map(|&near| if near < DEAD - 1 { (near + 1).into() } else { 0.0 }),
        );
    }
}
