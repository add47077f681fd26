//! Follows a program and all its descendants through `/proc`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use super::{Confinement, Limits, Usage, spawn, system, wall_clock_limit};
use crate::process::members;

/// Starts each program in a process group of its own, and kills what is left when it ends.
///
/// A descendant that has left the group becomes this process's child when its parent dies. So any
/// child that is not part of a run still under way is a stray.
pub(super) struct Supervisor {
    /// Children that a shell had before it became this process. They are not ours to kill.
    inherited: Vec<u32>,
    runs: Mutex<Runs>,
}

#[derive(Default)]
struct Runs {
    /// Of the runs under way.
    leaders: Vec<u32>,
    /// So many leaders are being started, and are not yet in that list.
    starting: usize,
    /// Whether a run has ended since the last look for strays.
    may_have_strays: bool,
}

pub(super) struct Process<'a> {
    supervisor: &'a Supervisor,
    leader: u32,
}

/// A line of `/proc/PID/stat`, as far as it is needed.
struct Stat {
    awake: bool,
    parent: u32,
    group: u32,
    ticks: u64,
    pages: u64,
}

impl Stat {
    fn read(folder: &Path) -> Option<Stat> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        // The program's name comes first, in brackets, and may hold anything.
        let text = String::from_utf8_lossy(&bytes);
        let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        Some(Stat {
            awake: matches!(*fields.first()?, "R" | "D"),
            parent: fields.get(1)?.parse().ok()?,
            group: fields.get(2)?.parse().ok()?,
            ticks: (11..=14).map(number).sum::<Option<u64>>()?,
            pages: number(21)?,
        })
    }
}

fn folder(process: u32) -> PathBuf {
    format!("/proc/{process}").into()
}

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    members(&folder(process).join("task"))
}

fn children(process: u32) -> Vec<u32> {
    static HAS_LISTS: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *HAS_LISTS { listed_children(process) } else { found_children(process) }
}

/// Not every kernel is built with lists of children. This looks at every process instead.
fn found_children(parent: u32) -> Vec<u32> {
    let processes =
        members("/proc".as_ref()).filter_map(|path| path.file_name()?.to_str()?.parse().ok());
    let is_child = |stat: Stat| stat.parent == parent;
    processes.filter(|&process| Stat::read(&folder(process)).is_some_and(is_child)).collect()
}

fn listed_children(process: u32) -> Vec<u32> {
    let lists = threads(process).flat_map(|thread| fs::read_to_string(thread.join("children")));
    lists.collect::<Vec<_>>().join(" ").split_whitespace().flat_map(str::parse).collect()
}

impl Supervisor {
    pub(super) fn new() -> Self {
        system::adopt_orphans();
        Supervisor { inherited: children(std::process::id()), runs: Mutex::default() }
    }

    /// Changes the runs, and then kills the strays. While a leader is being started it could be taken
    /// for one, so the last to start does that.
    fn update(&self, change: impl FnOnce(&mut Runs)) {
        let mut runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut runs);
        if runs.starting == 0 && std::mem::take(&mut runs.may_have_strays) {
            self.kill_strays(&runs.leaders);
        }
    }

    pub(super) fn start(
        &self,
        command: &mut Command,
        streams: [&File; 3],
        confinement: Option<&Confinement>,
        limits: Limits,
    ) -> io::Result<Process<'_>> {
        self.update(|runs| runs.starting += 1);
        let leader = match confinement {
            Some(confinement) => confinement.start(command, streams),
            None => spawn(command, streams).map(|child| child.id()),
        };
        self.update(|runs| {
            runs.leaders.extend(leader.as_ref());
            runs.starting -= 1;
        });
        let leader = leader?;
        let seconds = wall_clock_limit(limits).as_secs();
        system::restrict(leader, seconds, limits.stderr.saturating_mul(2));
        Ok(Process { supervisor: self, leader })
    }

    /// Kills strays, then their children as those become strays in turn.
    fn kill_strays(&self, leaders: &[u32]) {
        let own_group = Stat::read(Path::new("/proc/self")).map(|stat| stat.group);
        let is_stray = |child: &u32| {
            let is_spared =
                |stat: Stat| leaders.contains(&stat.group) || Some(stat.group) == own_group;
            !leaders.contains(child)
                && !self.inherited.contains(child)
                && !Stat::read(&folder(*child)).is_some_and(is_spared)
        };
        loop {
            let strays = children(std::process::id()).into_iter().filter(is_stray);
            if strays.filter(|&stray| system::kill_child(stray)).count() == 0 {
                return;
            }
        }
    }
}

/// A last look for strays. The kernel's list of children can miss one while threads start and end, and by now
/// none does.
impl Drop for Supervisor {
    fn drop(&mut self) {
        self.kill_strays(&[]);
    }
}

impl Process<'_> {
    pub(super) fn exit(&mut self) -> io::Result<Option<(ExitStatus, Usage)>> {
        Ok(system::try_wait(self.leader)?.map(|(status, processor, peak)| {
            // A child inherits its parent's peak memory, so only a higher peak is the child's own.
            let memory = if peak > system::own_peak() { peak } else { 0 };
            (status, Usage { processor, memory, asleep: false })
        }))
    }

    /// Returns when the leader ends, or after `most`.
    pub(super) fn wait(&self, most: Duration) {
        system::wait(self.leader, most);
    }

    /// Says whether the signal was sent.
    pub(super) fn abort(&mut self) -> bool {
        matches!(self.exit(), Ok(None)) && system::abort(self.leader)
    }

    /// Without `/proc` the program counts as asleep, and so is charged by the clock.
    pub(super) fn usage(&mut self) -> Usage {
        let (page, ticks_per_second) = system::units();
        let mut usage = Usage { asleep: true, ..Usage::default() };
        let mut waiting = vec![self.leader];
        while let Some(process) = waiting.pop() {
            let Some(stat) = Stat::read(&folder(process)) else { continue };
            usage.processor += Duration::from_millis(stat.ticks * 1000 / ticks_per_second);
            usage.memory += stat.pages * page;
            let is_awake = |thread: PathBuf| Stat::read(&thread).is_some_and(|stat| stat.awake);
            usage.asleep = usage.asleep && !threads(process).any(is_awake);
            waiting.extend(children(process));
        }
        usage
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        system::kill_group(self.leader);
        // This fails once the leader has been waited for, after which its number is not ours.
        if matches!(system::try_wait(self.leader), Ok(None)) {
            system::kill_child(self.leader);
        }
        self.supervisor.update(|runs| {
            runs.leaders.retain(|&leader| leader != self.leader);
            runs.may_have_strays = true;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_are_found_without_the_kernels_lists() {
        let mut child = Command::new("sleep").arg("5").spawn().unwrap();
        let (own, its) = (found_children(std::process::id()), found_children(child.id()));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(own.contains(&child.id()) && its.is_empty());
    }
}
