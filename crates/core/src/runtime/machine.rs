//! The cores, the memory and the disk space that this process may count on.

use std::path::{Path, PathBuf};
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
pub fn measure_again() {
    *SPARE_MEMORY.lock().unwrap_or_else(PoisonError::into_inner) = None;
    *ADDRESS_ROOM.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

/// Three quarters of what is free.
pub(super) fn spare_memory() -> u64 {
    kept(&SPARE_MEMORY, || free_memory().map_or(MEMORY_IF_UNKNOWN, |free| free / 4 * 3))
}

/// Half of what the system will still grant, if it has a limit. The other half is for what is
/// reserved and never used, such as threads' stacks and the spare ends of arrays.
pub fn address_room() -> Option<u64> {
    kept(&ADDRESS_ROOM, || granted(&read_file).map(|bytes| bytes / 2))
}

/// The least that is left under `ulimit -v`, `ulimit -d`, and a kernel that does not overcommit.
fn granted(read: &dyn Fn(&str) -> Option<String>) -> Option<u64> {
    let limits = read("/proc/self/limits")?;
    let kib = |path, label| field(read, path, label).map(|kib| kib << 10);
    let own =
        [("Max address space", "VmSize:"), ("Max data size", "VmData:")].map(|(limit, used)| {
            Some((number_after(&limits, limit)?, kib("/proc/self/status", used)?))
        });
    let is_strict = field(read, "/proc/sys/vm/overcommit_memory", "") == Some(2);
    let committed =
        || kib("/proc/meminfo", "CommitLimit:").zip(kib("/proc/meminfo", "Committed_AS:"));
    // Whole steps keep the budget, and so the answer, the same from run to run.
    let left =
        |(limit, used): (u64, u64)| limit.saturating_sub(used.next_multiple_of(ADDRESS_STEP));
    own.into_iter().chain(is_strict.then(committed)).flatten().map(left).min()
}

/// Where large temporary files go. Many systems keep the usual folder in memory, where no budget
/// would see them, and have `/var/tmp` on a disk.
pub fn folder_on_disk() -> Option<PathBuf> {
    // A browser has no files, and `temp_dir` panics there.
    let usual = (!cfg!(target_family = "wasm")).then(std::env::temp_dir)?;
    [usual, "/var/tmp".into()].into_iter().find(|folder| !is_in_memory(folder))
}

#[cfg(target_os = "linux")]
fn is_in_memory(folder: &Path) -> bool {
    /// What `statfs` gives for tmpfs and ramfs.
    const TYPES: [u32; 2] = [0x0102_1994, 0x8584_58f6];
    rustix::fs::statfs(folder).is_ok_and(|found| TYPES.contains(&(found.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_in_memory(_: &Path) -> bool {
    false
}

/// The bytes that are free in a folder.
#[cfg(not(target_family = "wasm"))]
pub fn free_space(folder: &Path) -> Option<u64> {
    fs4::available_space(folder).ok()
}

#[cfg(target_family = "wasm")]
pub fn free_space(_: &Path) -> Option<u64> {
    None
}

fn read_file(path: &str) -> Option<String> {
    std::fs::read_to_string(path).ok()
}

/// The number after `label`, at the start of a line of a file.
fn field(read: &dyn Fn(&str) -> Option<String>, path: &str, label: &str) -> Option<u64> {
    number_after(&read(path)?, label)
}

fn number_after(text: &str, label: &str) -> Option<u64> {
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
    // On macOS, `available_memory` counts the pages that other programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    Some(unused.min(system.available_memory())).filter(|_| system.total_memory() > 0)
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
    fn the_tightest_limit_on_allocation_decides() {
        let granted = |limits: &str, overcommit: &str| {
            super::granted(&|path| {
                Some(match path {
                    "/proc/self/limits" => limits.to_owned(),
                    "/proc/self/status" => "VmSize: 16384 kB\nVmData: 8192 kB\n".to_owned(),
                    "/proc/meminfo" => "CommitLimit: 9216 kB\nCommitted_AS: 8192 kB\n".to_owned(),
                    _ => overcommit.to_owned(),
                })
            })
        };
        let limits =
            |data| format!("Max data size {data} unlimited\nMax address space {}", 64 << 20);
        assert_eq!(granted(&limits("unlimited"), "0"), Some(48 << 20));
        assert_eq!(granted(&limits("33554432"), "0"), Some(24 << 20));
        assert_eq!(granted(&limits("unlimited"), "2"), Some(1 << 20));
        assert_eq!(granted("Max data size unlimited", "0"), None);
    }

    #[test]
    fn without_a_container_the_machine_decides() {
        assert_eq!(free(&[MEMINFO]), Some(102_400));
        assert_eq!(free(&[]), None);
    }
}
