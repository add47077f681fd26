//! Many games that are stepped together, each on a level of its own.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::channels::Channels;
use super::games::{Fast, Games, Plain};
use super::levels::Levels;
use tiltwise_core::level::{Move, Position, Status};
use tiltwise_core::runtime::{Context, Stop};

/// Observations are made in parts of this size, which stay in the cache until their pieces are drawn.
const CACHED_BYTES: usize = 8192;

/// The index of the level that episode number `number` of a seed plays, among so many `levels`. A game
/// picks the same ones alone as in a batch.
pub fn level_for(seed: u64, number: u64, levels: usize) -> usize {
    let own_seed = seed.wrapping_mul(0xd6e8_feb8_6659_fd93).wrapping_add(number);
    Xoshiro256PlusPlus::seed_from_u64(own_seed).random_range(0..levels as u64) as usize
}

/// The state of one game, but for its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Episode {
    pub seed: u64,
    /// How many episodes the seed has begun.
    pub begun: u64,
    pub level: usize,
    pub steps: usize,
    /// The level's.
    pub limit: usize,
    pub status: Status,
    /// Of the last step.
    pub reward: i8,
    pub is_terminated: bool,
    pub is_truncated: bool,
}

impl Episode {
    pub fn has_ended(&self) -> bool {
        self.is_terminated | self.is_truncated
    }
}

pub struct Batch {
    games: Box<dyn Games>,
    episodes: Vec<Episode>,
    levels: usize,
    /// An episode is truncated after so many steps, even if the last one ends its game.
    most_steps: usize,
    grounds: Vec<u8>,
    statuses: Vec<Status>,
    pub is_fast: bool,
}

impl Batch {
    /// `count` games, all on the first level. The channels must fit the levels, and nothing may be empty.
    pub fn new(
        levels: &Levels,
        channels: &Channels,
        count: usize,
        most_steps: Option<usize>,
        context: &Context,
    ) -> Result<Self, Stop> {
        let context =
            &context.reserve(count.saturating_mul(channels.len().saturating_add(256)) as u64)?;
        let fast = Fast::new(levels, channels, count, context)?;
        let (is_fast, status) = (fast.is_some(), Status::Playing);
        let (seed, begun, level, steps, limit, reward, is_terminated, is_truncated) =
            Default::default();
        let episode = Episode {
            seed,
            begun,
            level,
            steps,
            limit,
            status,
            reward,
            is_terminated,
            is_truncated,
        };
        let mut batch = Batch {
            games: match fast {
                Some(fast) => Box::new(fast),
                None => Box::new(Plain::new(levels, channels, count)),
            },
            episodes: vec![episode; count],
            levels: levels.len(),
            most_steps: most_steps.unwrap_or(usize::MAX),
            grounds: vec![0; count * channels.len()],
            statuses: vec![status; count],
            is_fast,
        };
        for game in 0..count {
            context.check()?;
            batch.begin(game, None);
        }
        Ok(batch)
    }

    pub fn episodes(&self) -> &[Episode] {
        &self.episodes
    }

    /// The position of a game. Only its episode is sure to tell whether it is lost.
    pub fn position(&self, game: usize) -> Position {
        self.games.position(game, self.episodes[game].level)
    }

    /// Puts a game back into a state that it had.
    pub fn restore(&mut self, game: usize, episode: Episode, position: Position) {
        self.episodes[game] = episode;
        self.begin(game, Some(position));
        (self.episodes[game], self.statuses[game]) = (episode, episode.status);
    }

    /// Begins a game's next episode, or the first of a new `seed`, on a given `level` or a random one.
    pub fn reset(&mut self, game: usize, seed: Option<u64>, level: Option<usize>) {
        if let Some(seed) = seed {
            (self.episodes[game].seed, self.episodes[game].begun) = (seed, 0);
        }
        self.pick(game, level);
        self.begin(game, None);
    }

    fn pick(&mut self, game: usize, level: Option<usize>) {
        let episode = &mut self.episodes[game];
        episode.level =
            level.unwrap_or_else(|| level_for(episode.seed, episode.begun, self.levels));
        episode.begun += 1;
        self.games.expect(episode.level);
    }

    fn begin(&mut self, game: usize, at: Option<Position>) {
        let (bytes, episode) = (self.grounds.len() / self.statuses.len(), &mut self.episodes[game]);
        let ground = &mut self.grounds[game * bytes..][..bytes];
        let (status, limit) = self.games.begin(game, episode.level, at, ground);
        let (limit, is_terminated, is_truncated) = (limit.unwrap_or(usize::MAX), false, false);
        *episode =
            Episode { steps: 0, limit, status, reward: 0, is_terminated, is_truncated, ..*episode };
        self.statuses[game] = status;
    }

    /// Makes a move in each game. One whose episode had ended begins its next instead.
    pub fn step(&mut self, moves: &[Move]) {
        assert_eq!(moves.len(), self.episodes.len(), "there is a move for each game");
        self.games.play(moves, &mut self.statuses);
        // These loops have no branch that depends on a game, which the processor could not foresee.
        let (mut ended, mut count) = (vec![0; moves.len()], 0);
        for (game, (episode, &status)) in self.episodes.iter_mut().zip(&self.statuses).enumerate() {
            ended[count] = game;
            count += usize::from(episode.has_ended());
            let worth = i8::from(status == Status::Won) - i8::from(status == Status::Lost);
            episode.reward = worth * i8::from(episode.status == Status::Playing);
            (episode.status, episode.steps) = (status, episode.steps + 1);
            episode.is_terminated = status != Status::Playing;
            episode.is_truncated = !episode.is_terminated & (episode.steps >= episode.limit)
                | (episode.steps >= self.most_steps);
        }
        ended[..count].iter().for_each(|&game| self.pick(game, None));
        ended[..count].iter().for_each(|&game| self.begin(game, None));
    }

    /// Fills in the observation of each game, one after another.
    pub fn observe(&self, observations: &mut [u8]) {
        let each = self.grounds.len() / self.episodes.len();
        let games = CACHED_BYTES.div_ceil(each);
        let parts = observations.chunks_mut(games * each).zip(self.grounds.chunks(games * each));
        for (first, (part, grounds)) in (0..).step_by(games).zip(parts) {
            part.copy_from_slice(grounds);
            self.games.draw(first, part);
        }
    }
}
