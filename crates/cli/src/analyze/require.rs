//! `analyze --require`: what every level of a pack must be.

use std::ffi::OsStr;

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};
use clap::{Arg, Command, ValueEnum};

use crate::pack::{Checked, Summary};
use crate::{Exit, Failure};
use tiltwise_core::level::{Level, counted};
use tiltwise_core::runtime::Options;
use tiltwise_design::{self as design, Analysis, Findings};
use tiltwise_search::Outcome;

/// The levels that are kept for comparing take at most one part in so many of the memory, since the
/// comparison needs several times as much.
const KEPT_SHARE: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Quality {
    /// It has exactly one shortest solution
    Unique,
    /// It has no idle part
    Tight,
    /// It is no copy or near copy of an earlier level, even when turned or mirrored
    Distinct,
}

/// Allows spaces around a quality, as in `unique, tight`.
#[derive(Clone)]
pub(super) struct QualityParser;

impl TypedValueParser for QualityParser {
    type Value = Quality;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        word: &OsStr,
    ) -> Result<Quality, clap::Error> {
        EnumValueParser::new().parse_ref(command, flag, word.to_string_lossy().trim().as_ref())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(Quality::value_variants().iter().filter_map(Quality::to_possible_value)))
    }
}

/// How a level stands with the qualities that do not depend on the other levels.
pub(super) fn judge(required: &[Quality], found: &Findings) -> (Exit, Vec<String>) {
    let [unique, tight] = [Quality::Unique, Quality::Tight].map(|it| required.contains(&it));
    let mut faults = Vec::new();
    if *found.par() == Outcome::Unsolvable {
        faults.extend(unique.then(|| "not unique: unsolvable".to_owned()));
        faults.extend(tight.then(|| "not tight: unsolvable".to_owned()));
    } else if unique && found.is_unique() == Some(false) {
        let count = found.shortest_solutions_decimal();
        faults.extend(count.map(|count| format!("not unique: {count} shortest solutions")));
    }
    let idle = found.analysis().map_or(0, |analysis| analysis.idle_parts().len());
    if tight && idle > 0 {
        faults.push(format!("not tight: {}", counted(idle, "idle part")));
    }
    match (found.stop(), found.analysis().map_or(0, Analysis::idle_untested)) {
        _ if !faults.is_empty() => (Exit::CheckFailed, faults),
        (Some(stop), _) => (Exit::BudgetSpent, vec![format!("not decided: {stop}")]),
        (None, untested @ 1..) if tight => {
            let parts = counted(untested, "part");
            (Exit::BudgetSpent, vec![format!("not decided: no memory to test {parts}")])
        }
        _ => (Exit::Answered, faults),
    }
}

/// Collects the verdicts on a pack's levels.
pub(super) struct PackCheck<'a> {
    required: &'a [Quality],
    summary: Summary,
    /// The levels to compare, with their places and names, and the bytes that more may take.
    kept: Vec<Level>,
    labels: Vec<(usize, String)>,
    room: u64,
}

impl<'a> PackCheck<'a> {
    pub(super) fn new(required: &'a [Quality], options: &Options) -> Self {
        let (summary, room) = (Summary::default(), options.working_memory() / KEPT_SHARE);
        PackCheck { required, summary, kept: Vec::new(), labels: Vec::new(), room }
    }

    /// `level` is given only if it is to be compared with the others.
    pub(super) fn add(&mut self, mut checked: Checked, mut level: Option<Box<Level>>) {
        match self.room.checked_sub(level.as_ref().map_or(0, |level| level.bytes() as u64)) {
            Some(room) => self.room = room,
            None => {
                (level, checked.exit) = (None, checked.exit.max(Exit::BudgetSpent));
                checked.faults.push("not decided: no memory to compare it".to_owned());
            }
        }
        let name = checked.name.clone();
        let place = self.summary.add(checked);
        if let Some(level) = level {
            self.kept.push(*level);
            self.labels.push((place, name));
        }
    }

    pub(super) fn finish(mut self, json: bool) -> Result<Exit, Failure> {
        for copy in design::near_copies(&self.kept) {
            let ((place, name), original) =
                (&self.labels[copy.level], &self.labels[copy.original].1);
            let fault = match copy.cells {
                0 => format!("not distinct: the same as {original}"),
                cells => format!("not distinct: within {} of {original}", counted(cells, "cell")),
            };
            self.summary.fail(*place, name, fault);
        }
        let required = Quality::value_variants().iter().filter(|it| self.required.contains(it));
        let names = required.filter_map(|it| Some(it.to_possible_value()?.get_name().to_owned()));
        self.summary.print(&format!("being {}", Vec::from_iter(names).join(", ")), json)
    }
}
