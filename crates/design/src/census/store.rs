//! The file that holds a shard's finished work.
//!
//! It has three lines: `tiltwise census 1`, a JSON object, and the CRC-32 of the first two. It is
//! only ever replaced whole, and always covers the shard's first layouts exactly, so a run that is
//! killed at any moment counts nothing twice.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Census, CensusError, Totals};
use tiltwise_core::format::printable;
use tiltwise_core::runtime::{Instant, Options, Stop, write_whole};

const HEADING: &str = "tiltwise census ";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 26;
/// The most shards that a folder may hold.
pub const MOST_SHARDS: u64 = 1_000_000;
/// The first pause between saves. It grows with the run, to spare a cluster's file system.
const SAVE_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_SAVE_PAUSE: Duration = Duration::from_secs(10);

/// What all shards of one census have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Subject {
    /// As `.tilt` text, without a title or an author.
    template: String,
    pub(super) kit: String,
    pub(super) boards: u64,
    pub(super) shards: u64,
}

impl Subject {
    fn new(census: &Census) -> Self {
        let Census { template, shards, .. } = census;
        let mut draft = template.level().draft().clone();
        (draft.title, draft.author) = (None, None);
        let text = draft.finish().expect("a title is optional").to_string();
        Subject {
            template: text,
            kit: template.kit_text(),
            boards: census.boards(),
            shards: *shards,
        }
    }

    /// Why a file with this subject is no part of the census `wanted`, if it is not.
    pub(super) fn strays_from(&self, wanted: &Subject) -> Option<String> {
        // The text of a template may change from release to release.
        let read = |subject: &Subject| subject.template.parse::<tiltwise_core::level::Level>().ok();
        let difference = if self.template != wanted.template
            && (read(self).is_none() || read(self) != read(wanted))
        {
            "its template differs".to_owned()
        } else if (&self.kit, self.boards) != (&wanted.kit, wanted.boards) {
            format!("its kit is {}, not {}", self.kit, wanted.kit)
        } else if self.shards != wanted.shards {
            format!("it is one of {} shards, not of {}", self.shards, wanted.shards)
        } else {
            return None;
        };
        Some(format!("from another census: {}", printable(&difference)))
    }
}

/// The finished work of a census or of one shard, as a folder keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CensusRecord {
    /// What the census is called in reports.
    pub name: String,
    #[serde(rename = "census")]
    pub(super) subject: Subject,
    #[serde(rename = "shard")]
    pub(super) index: u64,
    /// In the whole shard.
    pub(super) layouts: u64,
    /// The results so far.
    #[serde(rename = "done")]
    pub totals: Totals,
    /// The budget that ended the work early, if one did.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl CensusRecord {
    /// The record of a census before any work.
    pub fn new(census: &Census, name: &str) -> Self {
        let (name, subject, totals) = (name.to_owned(), Subject::new(census), Totals::default());
        CensusRecord {
            name,
            subject,
            index: census.shard,
            layouts: census.layouts(),
            totals,
            stop: None,
        }
    }

    /// The kit, as text.
    pub fn kit(&self) -> &str {
        &self.subject.kit
    }

    /// The shard's number, and the number of shards.
    pub fn shard(&self) -> (u64, u64) {
        (self.index, self.subject.shards)
    }

    fn adds_up(&self) -> bool {
        let Totals { layouts, boards, by_length, example } = &self.totals;
        self.index < self.subject.shards
            && self.subject.shards <= MOST_SHARDS
            && *layouts <= self.layouts
            && *boards <= self.subject.boards
            && by_length.iter().map(|&count| u128::from(count)).sum::<u128>() <= u128::from(*boards)
            && example.as_ref().map(|example| example.0) == self.totals.hardest()
    }
}

pub(super) fn file_name((index, count): (u64, u64)) -> String {
    format!("shard-{index}-of-{count}.census")
}

/// The files of a folder that claim to be shards, in the order of their names.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>, CensusError> {
    let paths = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        paths.map_err(|error| CensusError(format!("cannot read {}: {error}", folder.display())))?;
    // Some systems put hidden files of the same ending beside each file that they copy.
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "census"));
    paths.retain(|path| !path.file_name().is_some_and(is_hidden));
    paths.sort();
    Ok(paths)
}

fn checksum_line(text: &str) -> String {
    format!("crc32 {:08x}\n", crc32fast::hash(text.as_bytes()))
}

fn write(folder: &Path, record: &CensusRecord) -> Result<(), CensusError> {
    let json = serde_json::to_string(record).expect("a record has text keys");
    let text = format!("{HEADING}{VERSION}\n{json}\n");
    // `resume` has made sure that a file of this name holds this very shard.
    let path = folder.join(file_name(record.shard()));
    write_whole(&path, &mut (text.clone() + &checksum_line(&text)).as_bytes())
        .map_err(|error| CensusError(format!("cannot write {}: {}", path.display(), error.kind())))
}

/// The error says what is wrong with the file, as in "damaged: it is cut short".
pub(super) fn read(path: &Path) -> Result<CensusRecord, String> {
    let mut bytes = Vec::new();
    let file = if path.is_file() { File::open(path) } else { Err(io::Error::other("not a file")) };
    (file.and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)))
        .map_err(|error| format!("unreadable: {error}"))?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let version =
        lines.first().and_then(|line| line.trim_end().strip_prefix(HEADING)?.parse().ok());
    match (version, &lines[..]) {
        (Some(version), _) if version > VERSION => {
            Err(format!("in format {version}, which needs a newer tiltwise"))
        }
        (Some(VERSION), &[heading, json, sum])
            if sum == checksum_line(&[heading, json].concat()) =>
        {
            let record = serde_json::from_str(json).ok().filter(CensusRecord::adds_up);
            record.ok_or_else(|| "damaged: its numbers do not add up".to_owned())
        }
        (Some(VERSION), [_, _, _, ..]) => Err("damaged: its checksum is wrong".to_owned()),
        (Some(VERSION), _) => Err("damaged: it is cut short".to_owned()),
        _ => Err("damaged: it does not begin as a census file does".to_owned()),
    }
}

/// What the folder holds of the shard that `fresh` describes. Refuses a folder of another census.
fn resume(folder: &Path, fresh: &CensusRecord) -> Result<Totals, CensusError> {
    fs::create_dir_all(folder)
        .map_err(|error| CensusError(format!("cannot make {}: {error}", folder.display())))?;
    let refuse = |path: &Path, fault: &str, advice: &str| {
        CensusError(format!("{} is {fault}; {advice}", path.display()))
    };
    let own = folder.join(file_name(fresh.shard()));
    let redo = "delete it to do this shard again";
    // Each run checks one earlier file, and so they all agree.
    let (path, record) = if own.exists() {
        (own.clone(), read(&own).map_err(|fault| refuse(&own, &fault, redo))?)
    } else {
        match list(folder)?.into_iter().find_map(|path| Some((path.clone(), read(&path).ok()?))) {
            Some(found) => found,
            None => return Ok(Totals::default()),
        }
    };
    if let Some(fault) = record.subject.strays_from(&fresh.subject) {
        Err(refuse(&path, &fault, "give each census its own folder"))
    } else if path != own {
        Ok(Totals::default())
    } else if (record.index, record.layouts) != (fresh.index, fresh.layouts) {
        Err(refuse(&path, "damaged: it holds another shard", redo))
    } else {
        Ok(record.totals)
    }
}

impl Census {
    /// Like [`Census::run`], but it keeps finished work in `folder`, and goes on from what that
    /// holds. `observe` sees the totals at the start, and whenever they grow. When all shards are
    /// in one folder, [`CensusRecord::merge`] sums them.
    ///
    /// # Errors
    ///
    /// If the folder cannot be used, or holds another census or a damaged copy of this shard. A
    /// budget that runs out is no error: see [`CensusRecord::stop`].
    pub fn run_in(
        &self,
        folder: &Path,
        name: &str,
        options: &Options,
        mut observe: impl FnMut(&Totals) + Send,
    ) -> Result<CensusRecord, CensusError> {
        if self.shards > MOST_SHARDS {
            return Err(CensusError(format!("a folder holds at most {MOST_SHARDS} shards")));
        }
        let fresh = CensusRecord::new(self, name);
        let save = |totals: &Totals| {
            write(folder, &CensusRecord { totals: totals.clone(), ..fresh.clone() })
        };
        let mut totals = resume(folder, &fresh)?;
        observe(&totals);
        // A folder that cannot be written to should fail now, not after hours.
        save(&totals)?;
        let (started, mut next_save, mut saved) = (Instant::now(), SAVE_PAUSE, Ok(()));
        let ending = self.resume(&mut totals, options, |totals| {
            observe(totals);
            let spent = started.elapsed();
            if spent >= next_save {
                saved = save(totals);
                next_save = started.elapsed() + (spent / 20).clamp(SAVE_PAUSE, LONGEST_SAVE_PAUSE);
            }
            if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        saved.and_then(|()| save(&totals))?;
        Ok(CensusRecord { totals, stop: ending.err(), ..fresh })
    }
}
