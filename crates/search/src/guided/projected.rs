//! Bounds from the whole graph of a [projection](crate::projection), whose positions are called *nodes*
//! here. Unlike the relaxed moves of a group, it knows how all the pieces get in each other's way.
//!
//! A solution is a walk from a position's node to a won node, so it is no shorter than the shortest
//! such walk. If pickups must be taken, a [`PickupTable`] makes the walk take some of them too.

use super::pattern_database::DEAD;
use super::pickup_table::{PickupTable, Pickups};
use super::rating::{Ratings, Source, Term};
use super::space::Space;
use crate::graph::{Distance, Explorer, LOST};
use crate::log::Engine;
use crate::projection::{self, Translated, Translation};
use tiltwise_core::level::{Level, Tile};
use tiltwise_core::model::{Feature, Model};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{ColumnCodec, PieceColumns};

/// About the work and the most bytes for one node of the graph.
const NODE_COST: (u64, u64) = (120, 72);
/// Each takes a look-up that misses the cache, so the first and smallest make way.
const MOST_PICKUP_TABLES: usize = 4;

pub(super) struct Projected<'a> {
    space: &'a Space<'a>,
    forgets_colours: bool,
    /// The graph is not begun before this many nodes are paid for.
    expected_nodes: u64,
    explorer: Option<(Explorer<'a>, Translation)>,
    stage: Stage,
}

enum Stage {
    Exploring,
    Explored,
    /// By node, the fewest moves to a won one.
    Distances(Vec<u16>),
    Collecting(Pickups, Vec<PickupTable>),
    /// The memory did not suffice.
    Abandoned,
}

/// The memory that finding the nodes of a batch needs.
#[derive(Default)]
pub(super) struct Nodes {
    translated: Translated,
    numbers: Vec<u32>,
    distances: Vec<u16>,
}

/// About how many ways there are to place the pieces. Steps reach most of them.
fn placings(Model { level, goal, .. }: &Model, forgets_colours: bool) -> u64 {
    let counts = if forgets_colours { vec![level.pieces().len()] } else { goal.counts(level) };
    let free = (1..=level.cells_where(Tile::holds_a_piece).len()).rev();
    let turns = counts.into_iter().flat_map(|count| 1..=count);
    free.zip(turns).map(|(free, turn)| free as f64 / turn as f64).product::<f64>() as u64
}

impl<'a> Projected<'a> {
    /// `None` if the level has nothing that can be forgotten.
    pub(super) fn new(space: &'a Space<'a>) -> Option<Self> {
        let model @ Model { features, goal, .. } = &space.task.model;
        // Without colours there would be nothing to clear, and little to learn.
        let forgets_colours = goal.colours.len() > 1
            && projection::COLOURS_COVERS.covers(*features)
            && !features.has(Feature::Clear);
        let forgets = forgets_colours || features.has(Feature::Pickup);
        let expected_nodes =
            if features.has(Feature::Step) { placings(model, forgets_colours) / 2 } else { 0 };
        (forgets && projection::PICKUPS_COVERS.covers(*features)).then_some(Projected {
            space,
            forgets_colours,
            expected_nodes,
            explorer: None,
            stage: Stage::Exploring,
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.explorer.as_ref().map_or(0, |(explorer, _)| explorer.held_bytes())
            + match &self.stage {
                Stage::Exploring | Stage::Explored | Stage::Abandoned => 0,
                Stage::Distances(distances) => 2 * distances.len() as u64,
                Stage::Collecting(pickups, tables) => {
                    pickups.bytes() + tables.iter().map(PickupTable::bytes).sum::<u64>()
                }
            }
    }

    /// About the work of rating one position.
    pub(super) fn work(&self) -> u64 {
        let finding = 16 + 3 * self.space.codec.colours().len();
        match &self.stage {
            Stage::Distances(_) => finding as u64,
            Stage::Collecting(_, tables) if !tables.is_empty() => {
                (finding + tables.iter().map(PickupTable::size).sum::<usize>()) as u64
            }
            _ => 0,
        }
    }

    /// Takes the next step towards a stronger bound, if it costs at most `work` and `budget` bytes.
    pub(super) fn grow(&mut self, work: u64, budget: u64) -> Result<bool, Stop> {
        match self.try_to_grow(work, budget) {
            Err(Stop::Memory) => {
                (self.explorer, self.stage) = (None, Stage::Abandoned);
                Ok(false)
            }
            result => result,
        }
    }

    fn try_to_grow(&mut self, work: u64, budget: u64) -> Result<bool, Stop> {
        let space = self.space;
        let pays_for = |nodes: u64| nodes <= work / NODE_COST.0 && nodes <= budget / NODE_COST.1;
        let Some((explorer, _)) = &mut self.explorer else {
            let begins =
                matches!(self.stage, Stage::Exploring) && pays_for(self.expected_nodes.max(1));
            if begins {
                self.begin()?;
            }
            return Ok(begins);
        };
        let (graph, known) = (&explorer.graph, &space.task.known);
        match &mut self.stage {
            Stage::Exploring => {
                let width = graph.layer(graph.depth()).len();
                if !pays_for(width as u64) {
                    return Ok(false);
                }
                space.charge(1000 + width as u64 * NODE_COST.0);
                space.task.note_expanded(Engine::Bounds, width);
                if !explorer.advance()? {
                    self.stage = Stage::Explored;
                }
            }
            Stage::Explored if explorer.wins().is_empty() => {
                self.stage = Stage::Distances(vec![DEAD; graph.len()]);
            }
            Stage::Explored if !pays_for(graph.len() as u64 / 2) => return Ok(false),
            Stage::Explored => {
                space.charge(graph.len() as u64 / 2 * NODE_COST.0);
                self.stage = self.first_bound()?;
            }
            Stage::Collecting(pickups, tables) => {
                let size = tables.last().map_or(0, PickupTable::size);
                let Some((size, cost, bytes)) = pickups.next_table(size, graph) else {
                    return Ok(false);
                };
                if cost > work || bytes > budget {
                    return Ok(false);
                }
                space.charge(cost);
                let table = pickups.table(size, explorer, known.upper_bound(), space.context)?;
                tables.push(table);
                tables.drain(..tables.len().saturating_sub(MOST_PICKUP_TABLES));
            }
            Stage::Distances(_) | Stage::Abandoned => return Ok(false),
        }
        Ok(true)
    }

    /// The level that has the pickups, and the nodes' colours.
    fn with_pickups(&self) -> &'a Level {
        if self.forgets_colours { self.space.task.colourless() } else { self.space.level() }
    }

    fn begin(&mut self) -> Result<(), Stop> {
        let space = self.space;
        let level =
            space.projection.get_or_init(|| projection::without_pickups(self.with_pickups()));
        let explorer = Explorer::past_wins(level, space.context.with_memory(space.memory / 3))?;
        let translation = Translation::new(space.codec, ColumnCodec::new(&explorer.mover));
        self.explorer = Some((explorer, translation));
        Ok(())
    }

    fn first_bound(&mut self) -> Result<Stage, Stop> {
        let (level, Space { task, context, .. }) = (self.with_pickups(), self.space);
        let (explorer, _) = self.explorer.as_mut().expect("it has been explored");
        if task.model.goal.collect && task.model.features.has(Feature::Pickup) {
            return Ok(match Pickups::new(explorer, level, context)? {
                Some(pickups) => Stage::Collecting(pickups, Vec::new()),
                None => Stage::Distances(vec![DEAD; explorer.graph.len()]),
            });
        }
        let wins = explorer.wins().to_vec();
        explorer.graph.mark_wins(&wins);
        let moves = |it: Distance| {
            it.length().map_or(DEAD, |length| length.min(usize::from(DEAD - 1)) as u16)
        };
        Ok(Stage::Distances(explorer.graph.distances(context)?.into_iter().map(moves).collect()))
    }

    pub(super) fn rate(&self, columns: &PieceColumns, nodes: &mut Nodes, ratings: &mut Ratings) {
        let Some((explorer, translation)) = self.explorer.as_ref().filter(|_| self.work() > 0)
        else {
            return;
        };
        let Nodes { translated, numbers, distances } = nodes;
        explorer.find_all(
            translation.keys(columns, ColumnCodec::new(&explorer.mover), translated),
            numbers,
        );
        assert!(!numbers.contains(&LOST), "a bug: a position has no node");
        let mut most = vec![0; numbers.len()];
        let mut add = |distances: &[u16], share: f32| {
            most.iter_mut().zip(distances).for_each(|(most, &it)| *most = it.max(*most));
            ratings.add(Term::Groups, share, distances.iter().map(|&it| it.into()));
        };
        match &self.stage {
            Stage::Distances(all) => {
                distances.clear();
                distances.extend(numbers.iter().map(|&node| all[node as usize]));
                add(distances, 1.0);
            }
            Stage::Collecting(_, tables) => {
                for table in tables {
                    table.look_up(columns, numbers, distances);
                    add(distances, 2.0 / tables.len() as f32);
                }
            }
            _ => {}
        }
        ratings.bound_by(Source::Projection, self.work(), &most);
    }
}
