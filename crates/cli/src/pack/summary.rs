//! The summary with which a check of a pack ends.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::output::{self, printable};
use crate::{Exit, Failure};
use tiltwise_core::level::counted;

/// What a check found in one level.
pub(crate) struct Checked {
    pub(crate) name: String,
    pub(crate) exit: Exit,
    /// Why it does not pass, each as a phrase such as `unsolvable`.
    pub(crate) faults: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Summary {
    levels: usize,
    /// The levels that do not pass, by their places in the input.
    failing: BTreeMap<usize, Checked>,
}

impl Summary {
    /// Counts the next level, and returns its place.
    pub(crate) fn add(&mut self, mut level: Checked) -> usize {
        match level.exit {
            Exit::BadInput => level.faults.push("invalid: see its error".to_owned()),
            Exit::BudgetSpent if level.faults.is_empty() => {
                level.faults.push("not decided: a budget ran out".to_owned());
            }
            _ => {}
        }
        if level.exit != Exit::Answered {
            self.failing.insert(self.levels, level);
        }
        self.levels += 1;
        self.levels - 1
    }

    /// Adds a fault that showed only once the whole pack was known.
    pub(crate) fn fail(&mut self, place: usize, name: &str, fault: String) {
        let passing = || Checked { name: name.to_owned(), exit: Exit::Answered, faults: vec![] };
        let level = self.failing.entry(place).or_insert_with(passing);
        level.exit = level.exit.max(Exit::CheckFailed);
        level.faults.push(fault);
    }

    /// Prints the counts, and then each level that does not pass. `promise` says what a pass means.
    /// With `json`, standard output is for the levels' objects, so this goes to standard error.
    pub(crate) fn print(&self, promise: &str, json: bool) -> Result<Exit, Failure> {
        let count = |exit| self.failing.values().filter(|level| level.exit == exit).count();
        let others = [
            (Exit::CheckFailed, "failed"),
            (Exit::BudgetSpent, "not decided"),
            (Exit::BadInput, "invalid"),
        ];
        let (levels, passed) = (counted(self.levels, "level"), self.levels - self.failing.len());
        let mut text = format!("Checked {levels} for {promise}: {passed} passed");
        for (exit, word) in others.into_iter().filter(|other| count(other.0) > 0) {
            text += &format!(", {} {word}", count(exit));
        }
        text += ".\n";
        for Checked { name, faults, .. } in self.failing.values() {
            text += &format!("  {}\n", printable(&format!("{name}: {}", faults.join("; "))));
        }
        let exit = self.failing.values().map(|level| level.exit).max().unwrap_or(Exit::Answered);
        if json {
            // There is nowhere left to report a failure to write here.
            let _ = io::stderr().write_all(text.as_bytes());
        } else {
            output::print(format!("\n{text}")).map_err(|failure| failure.after(exit))?;
        }
        Ok(exit)
    }
}
