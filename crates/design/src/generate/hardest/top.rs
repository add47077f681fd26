//! The longest levels that have been seen so far.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use crate::generate::Generator;
use crate::generate::selection::ideal_difference;
use crate::generate::trials::Trials;
use crate::retrograde::{Filter, Histogram, Solver};
use crate::variety::{Board, Difference, Images};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Stop};

pub(super) struct TopLevels<'a> {
    pub(super) generator: &'a Generator<'a>,
    room: usize,
    /// How far apart the varied levels must be, once they are sought.
    apart: Option<Difference>,
    held: Mutex<Held>,
}

/// Each list has the longest first. Of two as long, the earlier stays.
#[derive(Default)]
struct Held {
    /// Each with a key that is the same exactly for its rotations and mirror images.
    longest: Vec<(Level, String)>,
    keys: HashSet<String>,
    /// A level is here only if no longer one is too like it, or comes from the same climb.
    varied: Vec<(Level, Board, Option<u64>)>,
}

impl<'a> TopLevels<'a> {
    pub(super) fn new(generator: &'a Generator<'a>, room: usize) -> Self {
        TopLevels { generator, room, apart: None, held: Mutex::default() }
    }

    /// From now on, it also keeps the longest levels that differ enough from each other.
    pub(super) fn seek_variety(&mut self) {
        self.apart = (self.room > 1).then(|| ideal_difference(self.generator.template));
        let so_far = Vec::from_iter(self.lock().longest.iter().map(|it| it.0.clone()));
        self.offer(so_far);
    }

    /// The varied levels, and then the longest, which may repeat them.
    pub(super) fn into_levels(self) -> Vec<Level> {
        let Held { longest, varied, .. } = std::mem::take(&mut *self.lock());
        varied.into_iter().map(|it| it.0).chain(longest.into_iter().map(|it| it.0)).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Held> {
        self.held.lock().expect("no thread has panicked")
    }

    /// The starts that are long enough to be kept.
    pub(super) fn wanted(&self) -> Filter {
        let (Filter { lengths, unique }, held) = (&self.generator.wanted, self.lock());
        let last = match self.apart {
            Some(_) => held.varied.get(self.room - 1).and_then(|it| it.0.par()),
            None => held.longest.get(self.room - 1).and_then(|it| it.0.par()),
        };
        let least = last.map_or(*lengths.start(), |length| length + 1);
        Filter { lengths: least..=*lengths.end(), unique: *unique }
    }

    pub(super) fn offer(&self, levels: Vec<Level>) {
        self.offer_from(None, levels);
    }

    /// The levels of one climb may differ in many idle walls, but they are the same puzzle.
    pub(super) fn offer_from(&self, climb: Option<u64>, mut levels: Vec<Level>) {
        levels.sort_by_key(|level| Reverse(level.par()));
        let Some(length) = levels.first().map(Level::par) else { return };
        let keyed = |level: Level| {
            let images = level.symmetries().map(|symmetry| level.transformed(symmetry).to_string());
            let key = images.min().expect("the level is one of them");
            (level, key)
        };
        if let Some(apart) = self.apart {
            let rivals = if climb.is_some() { &levels[..1] } else { &levels[..] };
            rivals.iter().for_each(|level| self.offer_varied(level, climb, apart));
        }
        let new = Vec::from_iter(levels.into_iter().map(keyed));
        let Held { longest, keys, .. } = &mut *self.lock();
        longest.extend(new.into_iter().filter(|it| keys.insert(it.1.clone())));
        longest.sort_by_key(|it| Reverse(it.0.par()));
        for dropped in longest.split_off(self.room.min(longest.len())) {
            keys.remove(&dropped.1);
        }
        self.generator.progress.levels.store(longest.len().min(self.generator.count), Relaxed);
        self.generator.note_layouts(0, length);
    }

    fn offer_varied(&self, level: &Level, climb: Option<u64>, apart: Difference) {
        let (images, varied) = (Images::new(level), &mut self.lock().varied);
        let is_near = |(_, board, source): &(Level, Board, Option<u64>)| {
            (climb.is_some() && climb == *source) || images.lower(apart, board) < apart
        };
        if !varied.iter().any(|kept| kept.0.par() >= level.par() && is_near(kept)) {
            varied.retain(|kept| !is_near(kept));
            let place = varied.partition_point(|kept| kept.0.par() >= level.par());
            varied.insert(place, (level.clone(), Board::new(level), climb));
            varied.truncate(self.room);
        }
    }

    /// The longest starts of the solver's layout that might be kept.
    pub(super) fn contenders(
        &self,
        solver: &Solver,
        histogram: &Histogram,
        context: &Context,
    ) -> Result<Vec<Level>, Stop> {
        let wanted = self.wanted();
        // Up to eight starts may be images of one another.
        let mut room = (self.generator.count as u64).saturating_mul(8);
        let (mut levels, mut trials) = (Vec::new(), Trials::new(self.generator, context));
        let mut lengths = histogram.lengths(&wanted).rev().peekable();
        // A start that is turned down leaves room for others, which a further listing finds.
        while let Some(&(longest, _)) = lengths.peek().filter(|_| room > 0) {
            let (mut quotas, mut shortest) = (vec![0; longest + 1], longest);
            while let Some((length, starts)) = lengths.next_if(|_| room > 0) {
                (quotas[length], shortest) = (starts.min(room), length);
                room -= quotas[length];
            }
            let listed = Filter { lengths: shortest..=longest, ..wanted };
            let mut stop = Ok(());
            solver.each(&listed, context, |length, level| {
                if quotas[length] > 0 && stop.is_ok() {
                    let level = level();
                    if trials.allows(&level).map_err(|cause| stop = Err(cause)) == Ok(true) {
                        levels.push(level);
                        quotas[length] -= 1;
                    }
                }
            })?;
            stop?;
            room += quotas.iter().sum::<u64>();
        }
        Ok(levels)
    }
}
