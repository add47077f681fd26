//! Sums the shards of a folder, or says all that is wrong with them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::CensusError;
use super::store::{self, CensusRecord, Subject};
use tiltwise_core::format::printable;

/// Past so many missing files, only the last line of the error names the shards.
const MOST_MISSING_NAMED: usize = 50;

impl CensusRecord {
    /// The whole census, from a folder that holds all its shards.
    ///
    /// # Errors
    ///
    /// Unless all shards are there, finished and sound. The error names each one that is not.
    pub fn merge(folder: &Path) -> Result<CensusRecord, CensusError> {
        let read = |path: PathBuf| (store::read(&path), path);
        let files = Vec::from_iter(store::list(folder)?.into_iter().map(read));
        let refuse = |faults: &[String]| {
            CensusError(format!("cannot merge {}:\n  {}", folder.display(), faults.join("\n  ")))
        };
        let subject = most_common(files.iter().filter_map(|file| file.0.as_ref().ok()));
        let (mut sound, mut faults) = (BTreeMap::new(), Vec::new());
        for (record, path) in &files {
            let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
            match record.clone().and_then(|record| check(record, &name, subject)) {
                Ok(record) => drop(sound.insert(record.index, record)),
                Err(fault) => faults.push(format!("{name} is {fault}")),
            }
        }
        let Some(subject) = subject else {
            faults.extend(files.is_empty().then(|| "it holds no .census files".to_owned()));
            return Err(refuse(&faults));
        };
        let count = subject.shards;
        let lacking = Vec::from_iter((0..count).filter(|index| !sound.contains_key(index)));
        let names = lacking.iter().map(|&index| store::file_name((index, count)));
        let missing = names.filter(|name| !folder.join(name).exists()).take(MOST_MISSING_NAMED);
        faults.extend(missing.map(|name| format!("{name} is missing")));
        if !lacking.is_empty() {
            faults.push(format!("shards of {count} still to run: {}", ranges(&lacking)));
        }
        if !faults.is_empty() {
            return Err(refuse(&faults));
        }
        if sound.values().map(|it| u128::from(it.totals.boards())).sum::<u128>()
            != subject.boards.into()
        {
            return Err(refuse(&[format!(
                "the shards do not add up to {} boards",
                subject.boards
            )]));
        }
        let mut whole = sound[&0].clone();
        whole.totals = sound.into_values().map(|record| record.totals).sum();
        (whole.subject.shards, whole.layouts) = (1, whole.totals.layouts());
        Ok(whole)
    }
}

/// The census that most files belong to. Of several, that of the first file.
fn most_common<'a>(records: impl Iterator<Item = &'a CensusRecord> + Clone) -> Option<&'a Subject> {
    let mut files = HashMap::new();
    records.clone().for_each(|record| *files.entry(&record.subject).or_insert(0) += 1);
    records.map(|record| &record.subject).min_by_key(|subject| -files[subject])
}

fn check(
    record: CensusRecord,
    name: &str,
    subject: Option<&Subject>,
) -> Result<CensusRecord, String> {
    let own_name = store::file_name(record.shard());
    if let Some(fault) = subject.and_then(|subject| record.subject.strays_from(subject)) {
        Err(fault)
    } else if name != own_name {
        Err(format!("a copy of {own_name}, under another name"))
    } else if record.totals.layouts() < record.layouts {
        Err(format!("unfinished: it has {} of {} layouts", record.totals.layouts(), record.layouts))
    } else {
        Ok(record)
    }
}

/// As Slurm's `--array` takes them: `0,3-5`.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(range)).join(",")
}
