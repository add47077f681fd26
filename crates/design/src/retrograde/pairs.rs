//! Retrograde analysis for two pieces, in a game that ends when either leaves or they merge.
//!
//! Two pieces move as each would alone, unless both would end on one cell: only then does the rear
//! one meet the other. So the positions before a move can be listed from a lone piece's tables,
//! and the search runs backwards without ever making a move.

use super::lone::{LoneTables, Spot};
use super::{Engine, Filter, Histogram, Job, Visit};
use crate::graph::Distance;
use crate::template::Template;
use tiltwise_core::level::{Cell, Collision, Colour, Condition, Piece, Position, Status};
use tiltwise_core::model::{Feature, Features};
use tiltwise_core::runtime::{Context, Stop};

/// The board never changes and treats both colours alike, so one table of lone moves serves both
/// pieces. The goal depends only on which pieces are left, not on where they stand.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC.without(&[Pit, Pickup, ColouredHole, Cover])
};

/// How the events that can happen to two pieces end the game.
#[derive(Clone, Copy)]
pub(super) struct Endings {
    colours: [Colour; 2],
    /// Whether it wins when the first alone leaves, or the second alone.
    pub(super) wins_alone: [bool; 2],
    pub(super) wins_together: bool,
    pub(super) meeting: Meeting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meeting {
    Halts,
    Wins,
    Loses,
}

impl Endings {
    pub(super) fn of(template: &Template) -> Option<Self> {
        let (level, rules) = (template.level(), template.level().rules());
        let placed = template.split_kit().1;
        if !COVERS.covers(template.features)
            || template.has_fixed_pieces()
            || placed.iter().any(|it| it.least < it.most)
        {
            return None;
        }
        let colours = placed.iter().flat_map(|it| vec![it.symbol.piece; it.least]).flatten();
        let colours @ [first, second] = <[Colour; 2]>::try_from(Vec::from_iter(colours)).ok()?;
        let status = |staying: &[Colour]| {
            let pieces = staying.iter().map(|&colour| Piece { cell: Cell::new(0), colour });
            level.status(&Position::new(pieces.collect(), Vec::new()))
        };
        let wins = |staying: &[Colour], leaving: &[Colour]| match status(staying) {
            _ if leaving.iter().any(|&colour| rules.wants(Condition::Keep(colour))) => Some(false),
            Status::Playing => None,
            status => Some(status == Status::Won),
        };
        #[deny(clippy::wildcard_enum_match_arm)]
        let meeting = match rules.collision {
            Collision::Merge if first == second && wins(&[first], &[])? => Meeting::Wins,
            Collision::Merge if first == second => Meeting::Loses,
            Collision::Crash => Meeting::Loses,
            Collision::Block | Collision::Merge => Meeting::Halts,
            Collision::Cancel | Collision::Swap => return None,
            _ => unreachable!(),
        };
        (status(&colours) == Status::Playing).then_some(Endings {
            colours,
            wins_alone: [wins(&[second], &[first])?, wins(&[first], &[second])?],
            wins_together: wins(&[], &colours)?,
            meeting,
        })
    }
}

pub(super) struct Pairs {
    endings: Endings,
    lone: LoneTables,
    /// For each spot: a bit for each move that can leave a piece there, alone or behind the other.
    arrivals: Vec<u8>,
    is_free: Vec<bool>,
    distances: Vec<Distance>,
    queue: Vec<[Spot; 2]>,
}

/// The backward search. Of two pieces that are alike, the first has the lower spot.
struct Search<'a, const ALIKE: bool> {
    spots: usize,
    distances: &'a mut [Distance],
    queue: &'a mut [[Spot; 2]],
    queued: usize,
}

impl<const ALIKE: bool> Search<'_, ALIKE> {
    /// Notes that a move from this position gives it this distance.
    #[inline(always)]
    fn offer(&mut self, first: Spot, second: Spot, distance: Distance) {
        let pair = if ALIKE { [first.min(second), first.max(second)] } else { [first, second] };
        let known = &mut self.distances[pair[0] as usize * self.spots + pair[1] as usize];
        self.queue[self.queued] = pair;
        self.queued += usize::from(*known == Distance::NO_WIN);
        *known = known.or(distance);
    }

    #[inline(always)]
    fn offer_all(&mut self, firsts: &[Spot], seconds: &[Spot], distance: Distance) {
        for &first in firsts {
            seconds.iter().for_each(|&second| self.offer(first, second, distance));
        }
    }

    /// Offers every two of `spots`, with piece number `front` on the one that is listed earlier.
    #[inline(always)]
    fn offer_in_line(&mut self, spots: &[Spot], front: usize, distance: Distance) {
        for (place, &ahead) in spots.iter().enumerate() {
            for &behind in &spots[place + 1..] {
                let pair = [ahead, behind];
                self.offer(pair[front], pair[1 - front], distance);
            }
        }
    }

    fn offer_wins(&mut self, endings: &Endings, lone: &LoneTables) {
        let distance = Distance::WON.before();
        for table in &lone.by_move {
            let leaving = table.sources(lone.gone());
            for staying in (0..lone.gone()).filter(|&spot| table.ends[spot as usize] != lone.gone())
            {
                if endings.wins_alone[0] {
                    self.offer_all(leaving, &[staying], distance);
                }
                if endings.wins_alone[1] && !ALIKE {
                    self.offer_all(&[staying], leaving, distance);
                }
            }
            if endings.wins_together {
                self.offer_in_line(leaving, 0, distance);
                self.offer_in_line(if ALIKE { &[] } else { leaving }, 1, distance);
            }
            if endings.meeting == Meeting::Wins {
                (0..lone.gone())
                    .for_each(|spot| self.offer_in_line(table.sources(spot), 0, distance));
            }
        }
    }
}

impl Pairs {
    pub(super) fn new(template: &Template) -> Option<Self> {
        let (endings, lone) = (Endings::of(template)?, LoneTables::default());
        Some(Pairs {
            endings,
            lone,
            arrivals: vec![],
            is_free: vec![],
            distances: vec![],
            queue: vec![],
        })
    }

    fn search<const ALIKE: bool>(
        &mut self,
        histogram: &mut Histogram,
        context: &Context,
    ) -> Result<(), Stop> {
        let (lone, spots) = (&self.lone, self.lone.cells.len());
        let (distances, queue) = (&mut self.distances[..], &mut self.queue[..]);
        let mut search = Search::<ALIKE> { spots, distances, queue, queued: 0 };
        search.offer_wins(&self.endings, lone);
        let halts = self.endings.meeting == Meeting::Halts;
        let mut done = 0;
        while done < search.queued {
            let [first, second] = search.queue[done];
            let pair @ [first, second] = [first as usize, second as usize];
            done += 1;
            if done % (1 << 16) == 0 {
                context.check()?;
            }
            let distance = search.distances[first * spots + second];
            if self.is_free[first] & self.is_free[second] {
                histogram.add(distance, 1);
            }
            let mut moves = self.arrivals[first] & self.arrivals[second];
            while moves != 0 {
                let table = &lone.by_move[moves.trailing_zeros() as usize % 4];
                moves &= moves - 1;
                let sources = [table.sources(first as Spot), table.sources(second as Spot)];
                search.offer_all(sources[0], sources[1], distance.before());
                for front in 0..2 {
                    if halts && table.behind[pair[front]] as usize == pair[1 - front] {
                        search.offer_in_line(sources[front], front, distance.before());
                    }
                }
            }
        }
        Ok(())
    }
}

impl Engine for Pairs {
    fn solve(&mut self, job: Job, histogram: &mut Histogram) -> Result<bool, Stop> {
        let Job { layout, context } = job;
        self.lone.set(&layout.level);
        let spots = self.lone.cells.len();
        let positions = spots.saturating_mul(spots);
        context.require(
            (positions.saturating_mul(size_of::<Distance>() + size_of::<[Spot; 2]>())) as u64,
        )?;
        self.distances.clear();
        self.distances.resize(positions, Distance::NO_WIN);
        self.queue.resize(self.queue.len().max(positions), [0; 2]);
        self.is_free.clear();
        self.is_free.resize(spots, false);
        layout.free.iter().for_each(|&cell| self.is_free[self.lone.spot(cell) as usize] = true);
        self.arrivals.clear();
        self.arrivals.resize(spots + 1, 0);
        for (bit, table) in self.lone.by_move.iter().enumerate() {
            for &end in &table.ends {
                self.arrivals[end as usize] |= 1 << bit;
                if end != self.lone.gone() {
                    self.arrivals[table.behind[end as usize] as usize] |= 1 << bit;
                }
            }
        }
        match self.endings.colours[0] == self.endings.colours[1] {
            true => self.search::<true>(histogram, context)?,
            false => self.search::<false>(histogram, context)?,
        }
        Ok(true)
    }

    fn each(&self, job: Job, wanted: &Filter, visit: Visit) -> Result<(), Stop> {
        let Job { layout, context } = job;
        for &first in &layout.free {
            context.check()?;
            let row = &self.distances[self.lone.spot(first) as usize * self.lone.cells.len()..];
            for &second in &layout.free {
                let distance = row[self.lone.spot(second) as usize];
                if let Some(length) = distance.length().filter(|_| wanted.accepts(distance)) {
                    let pieces = [first, second].into_iter().zip(self.endings.colours);
                    let pieces = pieces.map(|(cell, colour)| Piece { cell, colour });
                    visit(length, &|| pieces.clone().collect());
                }
            }
        }
        Ok(())
    }
}
