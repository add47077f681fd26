//! The budgets that a caller sets, and how it follows and cancels a search.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::{Instant, Kernel, Progress, machine};

/// The code, stacks and buffers of the process, which count towards the budget too. Linux may map
/// nearly all of the program's file at once, if that lies in its cache in large pieces.
const PROCESS_BYTES: u64 = 10 << 20;
/// A thread's stack, buffers and allocator take under half a megabyte, which no search accounts for.
/// Allowing one thread for each 8 MB of the budget keeps all that within a sixteenth of it.
const MEMORY_PER_THREAD: u64 = 8 << 20;

/// A level may take a sixth of the memory. Its [`LEVEL_COPIES`] then take three sixths, the text of
/// the levels that follow takes two, and at least one is left for the search.
const PARTS_PER_LEVEL: u64 = 6;
/// The level, a copy with another limit or other rules, and the positions of one move.
const LEVEL_COPIES: usize = 3;
/// A level of this size is read whatever the budget, as part of [`PROCESS_BYTES`].
const SMALL_LEVEL_BYTES: u64 = 512 << 10;

type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The most that one level may take while it is read.
#[derive(Clone, Copy, Debug)]
pub enum Allowance {
    Bytes(usize),
    /// Its part of the default budget. Finding that takes longer than solving a small level, so it
    /// waits for a large one.
    Usual,
}

impl Allowance {
    pub fn bytes(self) -> usize {
        if let Allowance::Bytes(bytes) = self { bytes } else { Options::new().memory_for_a_level() }
    }

    pub(crate) fn covers(self, bytes: usize) -> bool {
        matches!(self, Allowance::Usual) && bytes as u64 <= SMALL_LEVEL_BYTES
            || bytes <= self.bytes()
    }
}

/// What a search may use. The default is every core, most of the free memory, and no timeout.
///
/// ```
/// use std::time::Duration;
///
/// let options = tiltwise::Options::new().threads(1).memory(64 << 20).timeout(Duration::from_secs(5));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    threads: Option<usize>,
    #[doc(hidden)]
    pub memory: Option<u64>,
    kernel: Option<Kernel>,
    pub(super) cancel: Option<Arc<AtomicBool>>,
    pub(super) observer: Option<Observer>,
    #[doc(hidden)]
    pub timeout: Option<Duration>,
    #[doc(hidden)]
    pub scratch: Option<PathBuf>,
    #[doc(hidden)]
    pub disk: Option<u64>,
    /// The part of the memory that the caller has filled.
    pub(super) held: u64,
    /// Only in a first try: whether it has felt a budget. It is kept here, and not in the context, so
    /// that it reaches the contexts that are made from these options.
    pub(super) felt: Option<Arc<AtomicBool>>,
}

impl Options {
    /// The default budgets.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most threads to use; a small memory budget allows fewer. The number never changes an answer.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// The most memory to use, in bytes.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// The most time for each call that takes these options.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// The vector code to use. If the processor lacks it, the best that it has is used.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernel = Some(kernel);
        self
    }

    /// Where a search goes on when memory runs out. The default is the temporary folder, or
    /// `/var/tmp` if that is held in memory.
    pub fn scratch(mut self, folder: impl Into<PathBuf>) -> Self {
        self.scratch = Some(folder.into());
        self
    }

    /// The most scratch space to use, in bytes; 0 for none. The default is half of what is free.
    pub fn disk(mut self, bytes: u64) -> Self {
        self.disk = Some(bytes);
        self
    }

    /// Ends the search soon after `flag` becomes true.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `observer` from time to time during a long search.
    pub fn on_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }
}

#[doc(hidden)]
impl Options {
    /// The same budgets, for a caller that keeps so many more bytes meanwhile.
    pub fn holding(mut self, bytes: usize) -> Self {
        self.held += bytes as u64;
        self
    }

    /// The same budgets, for a caller that keeps a level of this size and works on it.
    pub fn holding_level(self, bytes: usize) -> Self {
        self.holding(LEVEL_COPIES * bytes)
    }

    /// The same budgets, with this timeout unless their own is shorter.
    pub fn timeout_at_most(self, most: Duration) -> Self {
        let timeout = self.timeout.map_or(most, |own| own.min(most));
        self.timeout(timeout)
    }

    pub fn thread_count(&self) -> usize {
        let threads = self.threads.unwrap_or_else(machine::cores);
        let affordable = self.memory_cap().map_or(u64::MAX, |bytes| bytes / MEMORY_PER_THREAD);
        (threads as u64).min(affordable.max(2)) as usize
    }

    /// The caller's budget, or what a limit on the address space leaves, whichever is less.
    fn memory_cap(&self) -> Option<u64> {
        self.memory.into_iter().chain(machine::address_room()).min()
    }

    pub fn memory_budget(&self) -> u64 {
        let budget = self.memory.unwrap_or_else(machine::spare_memory);
        self.memory_cap().map_or(budget, |cap| cap.min(budget))
    }

    /// What the budget leaves for a search, beside the process itself and what the caller holds.
    pub fn working_memory(&self) -> u64 {
        let budget = self.memory_budget();
        let process = PROCESS_BYTES.min(budget / 8 * 7);
        (budget - process).saturating_sub(self.held)
    }

    /// The most that one level may take.
    pub fn memory_for_a_level(&self) -> usize {
        let bytes = (self.working_memory() / PARTS_PER_LEVEL).max(SMALL_LEVEL_BYTES);
        bytes.try_into().unwrap_or(usize::MAX)
    }

    pub fn allowance(&self) -> Allowance {
        match (self.memory, self.held) {
            (None, 0) => Allowance::Usual,
            _ => Allowance::Bytes(self.memory_for_a_level()),
        }
    }

    pub fn chosen_kernel(&self) -> Kernel {
        self.kernel.filter(|kernel| kernel.is_available()).unwrap_or_else(Kernel::best)
    }

    /// When a call that starts now must end.
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.timeout.and_then(|timeout| Instant::now().checked_add(timeout))
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Options"))
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .field("timeout", &self.timeout)
            .field("kernel", &self.kernel)
            .field("scratch", &self.scratch)
            .field("disk", &self.disk)
            .finish_non_exhaustive()
    }
}
