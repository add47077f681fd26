//! The file that holds a shard's finished work.
//!
//! It has three lines: `tiltwise census 1`, a JSON object, and the CRC-32 of the first two. It is
//! only ever replaced whole, and always covers the shard's first layouts exactly, so a run that is
//! killed at any moment counts nothing twice.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::cli::destination::Destination;
use crate::cli::{Failure, output};
use crate::design::{Census, Example, Template, Totals};

const HEADING: &str = "tiltwise census ";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 26;
pub(super) const MOST_SHARDS: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub(super) struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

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
    pub(super) fn new(template: &Template, census: &Census, shards: u64) -> Self {
        let mut draft = template.level().draft().clone();
        (draft.title, draft.author) = (None, None);
        let text = draft.finish().expect("a title is optional").to_string();
        Subject { template: text, kit: template.kit_text(), boards: census.boards(), shards }
    }

    /// Why a file with this subject is no part of the census `wanted`, if it is not.
    pub(super) fn strays_from(&self, wanted: &Subject) -> Option<String> {
        // The text of a template may change from release to release.
        let read = |subject: &Subject| subject.template.parse::<crate::Level>().ok();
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
        Some(format!("from another census: {}", output::printable(&difference)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) name: String,
    #[serde(rename = "census")]
    pub(super) subject: Subject,
    #[serde(rename = "shard")]
    pub(super) index: u64,
    /// In the whole shard.
    pub(super) layouts: u64,
    #[serde(rename = "done", with = "StoredTotals")]
    pub(super) totals: Totals,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Totals")]
struct StoredTotals {
    layouts: u64,
    boards: u64,
    by_length: Vec<u64>,
    #[serde(with = "stored_example")]
    example: Option<Example>,
}

/// An example is stored as its length, its layout's number and its text.
mod stored_example {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Example;

    pub(super) fn serialize<S: Serializer>(it: &Option<Example>, to: S) -> Result<S::Ok, S::Error> {
        it.as_ref().map(|it| (it.length, it.layout, &it.text)).serialize(to)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Option<Example>, D::Error> {
        let parts = Option::deserialize(from)?;
        Ok(parts.map(|(length, layout, text)| Example { length, layout, text }))
    }
}

impl Record {
    pub(super) fn shard(&self) -> Shard {
        Shard { index: self.index, count: self.subject.shards }
    }

    fn adds_up(&self) -> bool {
        let Totals { layouts, boards, by_length, example } = &self.totals;
        self.index < self.subject.shards
            && self.subject.shards <= MOST_SHARDS
            && *layouts <= self.layouts
            && *boards <= self.subject.boards
            && by_length.iter().map(|&count| u128::from(count)).sum::<u128>() <= u128::from(*boards)
            && example.as_ref().map(|example| example.length) == self.totals.hardest()
    }
}

pub(super) fn file_name(shard: Shard) -> String {
    format!("shard-{}-of-{}.census", shard.index, shard.count)
}

/// The files of a folder that claim to be shards, in the order of their names.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let paths = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|error| {
        Failure::usage(format_args!("cannot read {}: {error}", folder.display()))
    })?;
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

pub(super) fn write(folder: &Path, record: &Record) -> Result<(), Failure> {
    let text = format!("{HEADING}{VERSION}\n{}", output::json_line(record));
    // `resume` has made sure that a file of this name holds this very shard.
    let file = Destination::new(&folder.join(file_name(record.shard())), true)?;
    file.write(text.clone() + &checksum_line(&text))
}

/// The error says what is wrong with the file, as in "damaged: it is cut short".
pub(super) fn read(path: &Path) -> Result<Record, String> {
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
            let record = serde_json::from_str(json).ok().filter(Record::adds_up);
            record.ok_or_else(|| "damaged: its numbers do not add up".to_owned())
        }
        (Some(VERSION), [_, _, _, ..]) => Err("damaged: its checksum is wrong".to_owned()),
        (Some(VERSION), _) => Err("damaged: it is cut short".to_owned()),
        _ => Err("damaged: it does not begin as a census file does".to_owned()),
    }
}

/// What the folder holds of the shard that `fresh` describes. Refuses a folder of another census.
pub(super) fn resume(folder: &Path, fresh: &Record) -> Result<Totals, Failure> {
    fs::create_dir_all(folder).map_err(|error| {
        Failure::usage(format_args!("cannot make {}: {error}", folder.display()))
    })?;
    let refuse = |path: &Path, fault: &str, advice: &str| {
        Failure::usage(format_args!("{} is {fault}; {advice}", path.display()))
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
