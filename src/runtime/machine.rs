//! The cores, the memory and the disk space that this process may count on.

use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

const MEMORY_IF_UNKNOWN: u64 = 2 << 30;
const ADDRESS_STEP: u64 = 8 << 20;

pub(super) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Each is measured at its first need and then kept. Measuring is slow, and the memory that a command
/// has taken since is already part of its budget.
static SPARE_MEMORY: Mutex<Option<u64>> = Mutex::new(None);
static ADDRESS_ROOM: Mutex<Option<Option<u64>>> = Mutex::new(None);

fn kept<T: Copy>(slot: &Mutex<Option<T>>, measure: impl FnOnce() -> T) -> T {
    *slot.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(measure)
}

/// For a host that lives long and fills memory of its own between calls, such as Python.
#[cfg(feature = "cli")]
pub(crate) fn measure_again() {
    *SPARE_MEMORY.lock().unwrap_or_else(PoisonError::into_inner) = None;
    *ADDRESS_ROOM.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

/// Three quarters of what is free.
pub(super) fn spare_memory() -> u64 {
    kept(&SPARE_MEMORY, || free_memory().map_or(MEMORY_IF_UNKNOWN, |free| free / 4 * 3))
}

/// Half of what `ulimit -v` leaves, if it is set. The other half is for what is reserved and never
/// used, such as threads' stacks and the spare ends of arrays.
pub(crate) fn address_room() -> Option<u64> {
    kept(&ADDRESS_ROOM, || {
        let limit = field(&read_file, "/proc/self/limits", "Max address space")?;
        let mapped = field(&read_file, "/proc/self/status", "VmSize:").unwrap_or(0) << 10;
        // Whole steps keep the budget, and so the answer, the same from run to run.
        Some(limit.saturating_sub(mapped.next_multiple_of(ADDRESS_STEP)) / 2)
    })
}

/// The bytes that are free in a folder.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn free_space(folder: &Path) -> Option<u64> {
    fs4::available_space(folder).ok()
}

#[cfg(target_family = "wasm")]
pub(crate) fn free_space(_: &Path) -> Option<u64> {
    None
}

fn read_file(path: &str) -> Option<String> {
    std::fs::read_to_string(path).ok()
}

/// The number after `label`, at the start of a line of a file.
fn field(read: &dyn Fn(&str) -> Option<String>, path: &str, label: &str) -> Option<u64> {
    let text = read(path)?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(target_os = "linux")]
fn free_memory() -> Option<u64> {
    free_on_linux(&read_file)
}

#[cfg(target_family = "wasm")]
fn free_memory() -> Option<u64> {
    None
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn free_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// The least of the machine's free memory and the room in each control group around the process.
/// `sysinfo` sees only the outermost group.
#[cfg(any(target_os = "linux", test))]
fn free_on_linux(read: &dyn Fn(&str) -> Option<String>) -> Option<u64> {
    let mut rooms = vec![field(read, "/proc/meminfo", "MemAvailable:").map(|kib| kib << 10)];
    for line in read("/proc/self/cgroup").unwrap_or_default().lines() {
        // Past `high`, the kernel slows a group to a crawl.
        let (root, limits, used, prefix): (_, &[&str], _, _) = match line.split(':').nth(1) {
            Some("") => ("/sys/fs/cgroup", &["max", "high"], "current", ""),
            Some("memory") => {
                ("/sys/fs/cgroup/memory", &["limit_in_bytes"], "usage_in_bytes", "total_")
            }
            _ => continue,
        };
        let group = line.splitn(3, ':').nth(2).unwrap_or_default().trim_end_matches('/');
        for end in group.match_indices('/').map(|found| found.0).chain([group.len()]) {
            let number = |file: &str, label: &str| {
                field(read, &format!("{root}{}/memory.{file}", &group[..end]), label)
            };
            let Some(limit) = limits.iter().filter_map(|file| number(file, "")).min() else {
                continue;
            };
            let caches = ["inactive_file ", "active_file ", "slab_reclaimable "].iter();
            let reclaimable =
                caches.filter_map(|cache| number("stat", &format!("{prefix}{cache}")));
            let held = number(used, "").unwrap_or(0).saturating_sub(reclaimable.sum());
            rooms.push(Some(limit.saturating_sub(held)));
        }
    }
    rooms.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use super::free_on_linux;

    fn free(files: &[(&str, &str)]) -> Option<u64> {
        free_on_linux(&|path| {
            files.iter().find(|file| file.0 == path).map(|file| file.1.to_owned())
        })
    }

    const MEMINFO: (&str, &str) = ("/proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 100 kB\n");

    #[test]
    fn the_tightest_control_group_decides() {
        let files = [
            MEMINFO,
            ("/proc/self/cgroup", "0::/outer/inner\n"),
            ("/sys/fs/cgroup/outer/inner/memory.max", "max\n"),
            ("/sys/fs/cgroup/outer/memory.max", "5000\n"),
            ("/sys/fs/cgroup/outer/memory.current", "1500\n"),
            ("/sys/fs/cgroup/outer/memory.stat", "anon 1000\ninactive_file 500\n"),
        ];
        assert_eq!(free(&files), Some(4000));
    }

    #[test]
    fn cache_is_free_and_the_soft_limit_holds() {
        let files = [
            MEMINFO,
            ("/proc/self/cgroup", "0::/\n"),
            ("/sys/fs/cgroup/memory.max", "9000\n"),
            ("/sys/fs/cgroup/memory.high", "5000\n"),
            ("/sys/fs/cgroup/memory.current", "4900\n"),
            ("/sys/fs/cgroup/memory.stat", "shmem 300\ninactive_file 100\nactive_file 4000\n"),
        ];
        assert_eq!(free(&files), Some(4200));
    }

    #[test]
    fn a_container_with_the_older_control_groups_is_respected() {
        let files = [
            MEMINFO,
            ("/proc/self/cgroup", "3:cpu:/x\n2:memory:/docker/abc\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
        ];
        assert_eq!(free(&files), Some(7000));
    }

    #[test]
    fn without_a_container_the_machine_decides() {
        assert_eq!(free(&[MEMINFO]), Some(102_400));
        assert_eq!(free(&[]), None);
    }
}
