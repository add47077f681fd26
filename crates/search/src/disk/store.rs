//! The scratch file. It has no name, so the system removes it however the process ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::codec;
use tiltwise_core::runtime::{Options, Stop, folder_on_disk, free_space};

/// The words of an extent's records, unless one record has more.
pub(super) const EXTENT_WORDS: usize = 4096;
const SMALLEST_ALLOCATION: u64 = 64;

/// Some compressed records in the file.
pub(super) struct Extent {
    offset: u64,
    bytes: u32,
    pub(super) words: u32,
    /// The first word of the last record.
    pub(super) last: u64,
}

#[derive(Default)]
struct Space {
    end: u64,
    extents: u64,
    /// By size: the offsets of space that has been released.
    free: BTreeMap<u64, Vec<u64>>,
}

pub(super) struct Store {
    file: File,
    most_bytes: u64,
    most_extents: u64,
    space: Mutex<Space>,
}

/// Space is allocated in eight sizes between one power of two and the next, so that it can be reused.
fn allocated_for(bytes: u32) -> u64 {
    let bytes = u64::from(bytes).max(SMALLEST_ALLOCATION);
    bytes.next_multiple_of(1 << (bytes.ilog2() - 3))
}

impl Store {
    /// The lists of extents may take about `index_bytes` of memory.
    pub(super) fn open(options: &Options, index_bytes: u64) -> Result<Self, Stop> {
        let folder = options.scratch.clone().or_else(folder_on_disk).ok_or(Stop::Memory)?;
        let half_of_free = || free_space(&folder).map(|free| free / 2);
        let most_bytes = options.disk.or_else(half_of_free).ok_or(Stop::Disk)?;
        let file = tempfile::tempfile_in(&folder).map_err(|_| Stop::Disk)?;
        let most_extents = index_bytes / (2 * size_of::<Extent>() as u64);
        Ok(Store {
            file,
            most_bytes: most_bytes.min(largest_file()),
            most_extents,
            space: Mutex::default(),
        })
    }

    fn space(&self) -> MutexGuard<'_, Space> {
        self.space.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.space().end
    }

    fn allocate(&self, size: u64) -> Result<u64, Stop> {
        let mut space = self.space();
        space.extents += 1;
        if space.extents > self.most_extents {
            return Err(Stop::Memory);
        }
        if let Some(offset) = space.free.get_mut(&size).and_then(Vec::pop) {
            return Ok(offset);
        }
        if space.end + size > self.most_bytes {
            return Err(Stop::Disk);
        }
        space.end += size;
        Ok(space.end - size)
    }

    /// Writes records as one extent. There must be some.
    pub(super) fn write(&self, records: &[u64], width: usize) -> Result<Extent, Stop> {
        let encoded = codec::encode(records, width);
        let (bytes, words) = (encoded.len() as u32, records.len() as u32);
        let offset = self.allocate(allocated_for(bytes))?;
        write_at(&self.file, &encoded, offset).map_err(|_| Stop::Disk)?;
        Ok(Extent { offset, bytes, words, last: records[records.len() - width] })
    }

    /// Writes any number of records, and adds their extents to `extents`.
    pub(super) fn append(
        &self,
        extents: &mut Vec<Extent>,
        records: &[u64],
        width: usize,
    ) -> Result<(), Stop> {
        for part in records.chunks(EXTENT_WORDS.next_multiple_of(width)) {
            extents.push(self.write(part, width)?);
        }
        Ok(())
    }

    /// Adds an extent's records to `records`.
    pub(super) fn read(
        &self,
        extent: &Extent,
        width: usize,
        records: &mut Vec<u64>,
    ) -> Result<(), Stop> {
        let (length, start) = (extent.bytes as usize, records.len());
        let mut bytes = vec![0; length + 8];
        read_at(&self.file, &mut bytes[..length], extent.offset).map_err(|_| Stop::Disk)?;
        records.resize(start + extent.words as usize, 0);
        codec::decode(&bytes, width, &mut records[start..]);
        Ok(())
    }

    /// Frees an extent's space. It must not be read again.
    pub(super) fn release(&self, extent: &Extent) {
        let mut space = self.space();
        space.extents -= 1;
        space.free.entry(allocated_for(extent.bytes)).or_default().push(extent.offset);
    }
}

/// Writing past the limit of `ulimit -f` would end the process with a signal.
fn largest_file() -> u64 {
    let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    let soft_limit =
        |line: &str| line.strip_prefix("Max file size")?.split_whitespace().next()?.parse().ok();
    limits.lines().find_map(soft_limit).unwrap_or(u64::MAX)
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> std::io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> std::io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
use by_seeking::{read_at, write_at};

#[cfg(any(test, not(unix)))]
mod by_seeking {
    use std::fs::File;
    use std::io::{self, Read, Seek, SeekFrom, Write};
    use std::sync::{Mutex, PoisonError};

    fn at(
        mut file: &File,
        offset: u64,
        work: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        static CURSOR: Mutex<()> = Mutex::new(());
        let _alone = CURSOR.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        work(file)
    }

    pub(super) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        at(file, offset, |mut file| file.write_all(bytes))
    }

    pub(super) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        at(file, offset, |mut file| file.read_exact(bytes))
    }

    #[test]
    fn what_is_written_at_a_place_is_read_there() {
        let (file, mut bytes) = (tempfile::tempfile().unwrap(), [9; 4]);
        write_at(&file, b"cd", 7).unwrap();
        write_at(&file, b"b", 6).unwrap();
        read_at(&file, &mut bytes, 5).unwrap();
        assert_eq!(&bytes, b"\0bcd");
    }
}
