//! The games of a vector environment.

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use tiltwise::{Move, Status};
use tiltwise_learn::{Episode, Levels};

use crate::budget::{Arguments, Budget};
use crate::errors::{invalid, spent};
use crate::labels::{Labels, Trail};
use crate::level::{Level, Position};
use crate::observe::{Observations, View, bytes};
use crate::position::{self, State};

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// An episode's seed, the episodes begun, its level and its steps; its status, and whether it is
/// terminated and truncated; and its position.
type Game = ((u64, u64, usize, usize), (usize, bool, bool), State);

const BETWEEN_SIGNALS: usize = 16;
/// Python knows each by its index here.
const STATUSES: [Status; 3] = [Status::Playing, Status::Won, Status::Lost];

#[pyclass(module = "tiltwise._native")]
pub struct Batch {
    batch: tiltwise_learn::Batch,
    levels: Levels,
    /// By game, once labels are asked for.
    trails: Vec<Trail>,
}

impl Batch {
    fn column<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        field: impl Fn(&Episode) -> T,
    ) -> Array<'py, T> {
        PyArray1::from_vec(py, self.batch.episodes().iter().map(field).collect())
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python, view: &View, count: usize, most_steps: Option<usize>) -> PyResult<Self> {
        let (levels, channels) = (view.levels.clone(), view.channels.clone());
        let batch = Budget::new(py, Arguments::default())?.run(move |context, _| {
            tiltwise_learn::Batch::new(&levels, &channels, count, most_steps, context)
        })?;
        let batch = batch.map_err(|stop| spent(stop, stop.to_string(), 0))?;
        Ok(Batch { batch, levels: view.levels.clone(), trails: Vec::new() })
    }

    /// Resets each of `games`, with its seed and on its level where those are given.
    fn reset(
        &mut self,
        games: Vec<usize>,
        seeds: Option<Vec<Option<u64>>>,
        levels: Option<Vec<usize>>,
    ) {
        for game in games {
            let seed = seeds.as_ref().and_then(|seeds| seeds[game]);
            self.trails.get_mut(game).into_iter().for_each(|trail| *trail = Trail::Unknown);
            self.batch.reset(game, seed, levels.as_ref().map(|levels| levels[game]));
        }
    }

    /// Gives the rewards, and which episodes are terminated and truncated.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<(Array<'py, f64>, Array<'py, bool>, Array<'py, bool>)> {
        let actions = actions.as_slice()?;
        if let Some(action) = actions.iter().find(|action| !(0..4).contains(*action)) {
            return Err(invalid(format_args!("an action is 0, 1, 2 or 3, not {action}")));
        }
        let moves = Vec::from_iter(actions.iter().map(|&action| Move::ALL[action as usize % 4]));
        py.detach(|| self.batch.step(&moves));
        for ((trail, direction), episode) in
            self.trails.iter_mut().zip(moves).zip(self.batch.episodes())
        {
            *trail = match *trail {
                Trail::At(row) if episode.steps > 0 => Trail::After(row, direction),
                _ => Trail::Unknown,
            };
        }
        let rewards = self.column(py, |episode| episode.reward.into());
        Ok((rewards, self.column(py, |it| it.is_terminated), self.column(py, |it| it.is_truncated)))
    }

    fn observe(&self, mut observations: Observations) -> PyResult<()> {
        bytes(&mut observations).map(|bytes| self.batch.observe(bytes))
    }

    fn statuses<'py>(&self, py: Python<'py>) -> Array<'py, isize> {
        self.column(py, |episode| episode.status as isize)
    }

    fn levels<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        self.column(py, |episode| episode.level as i64)
    }

    fn has_ended(&self) -> bool {
        self.batch.episodes().iter().any(Episode::has_ended)
    }

    /// The distances, the actions, and which of them are known. Those of games that are not `wanted`
    /// are not.
    fn label<'py>(
        &mut self,
        py: Python<'py>,
        labels: &mut Labels,
        wanted: PyReadonlyArray1<bool>,
    ) -> PyResult<(Array<'py, i64>, Array<'py, i64>, Array<'py, bool>)> {
        let (episodes, mut all) = (self.batch.episodes(), Vec::new());
        let in_play = Vec::from_iter(episodes.iter().map(|episode| episode.level));
        self.trails.resize(episodes.len(), Trail::Unknown);
        for ((game, episode), &is_wanted) in episodes.iter().enumerate().zip(wanted.as_slice()?) {
            if game % BETWEEN_SIGNALS == 0 {
                py.check_signals()?;
            }
            let trail = &mut self.trails[game];
            if episode.steps.min(episode.limit) == 0 {
                *trail = Trail::At(0);
            }
            let position = || self.batch.position(game);
            all.push(match is_wanted {
                true => {
                    labels.label(py, episode.level, episode.status, trail, position, &in_play)?
                }
                false => None,
            });
        }
        let part = |part: fn((i64, i64)) -> i64| {
            PyArray1::from_iter(py, all.iter().map(|it| it.map_or(0, part)))
        };
        Ok((
            part(|it| it.0),
            part(|it| it.1),
            PyArray1::from_iter(py, all.iter().map(Option::is_some)),
        ))
    }

    /// The position of a game, whose level is `level`.
    fn position(&self, game: usize, level: Py<Level>) -> Position {
        Position { owner: level, position: self.batch.position(game) }
    }

    fn state(&self) -> Vec<Game> {
        let game = |(game, it): (usize, &Episode)| {
            let position = position::state(&self.levels.get(it.level), &self.batch.position(game));
            (
                (it.seed, it.begun, it.level, it.steps),
                (it.status as usize, it.is_terminated, it.is_truncated),
                position,
            )
        };
        self.batch.episodes().iter().enumerate().map(game).collect()
    }

    fn restore(&mut self, games: Vec<Game>) -> PyResult<()> {
        for (game, ((seed, begun, index, steps), ending, state)) in games.into_iter().enumerate() {
            let (level, (status, is_terminated, is_truncated)) = (self.levels.get(index), ending);
            let (limit, status) = (level.limit().unwrap_or(usize::MAX), STATUSES[status]);
            let episode = Episode {
                seed,
                begun,
                level: index,
                steps,
                limit,
                status,
                reward: 0,
                is_terminated,
                is_truncated,
            };
            self.batch.restore(game, episode, position::of_state(&level, state)?);
        }
        Ok(())
    }
}
