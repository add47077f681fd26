//! Without Linux's `/proc`: time goes by the clock, and memory is that of the first process alone.

use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Confinement, Limits, Usage, spawn};

pub(super) struct Supervisor;

pub(super) struct Process {
    child: Child,
    system: System,
}

impl Supervisor {
    pub(super) fn new() -> Self {
        Supervisor
    }

    pub(super) fn start(
        &self,
        command: &mut Command,
        streams: [&File; 3],
        confinement: Option<&Confinement>,
        _: Limits,
    ) -> io::Result<Process> {
        assert!(confinement.is_none(), "only Linux confines");
        Ok(Process { child: spawn(command, streams)?, system: System::new() })
    }
}

impl Process {
    pub(super) fn exit(&mut self) -> io::Result<Option<(ExitStatus, Usage)>> {
        Ok(self
            .child
            .try_wait()?
            .map(|status| (status, Usage { asleep: true, ..Usage::default() })))
    }

    pub(super) fn wait(&self, most: Duration) {
        std::thread::sleep(most);
    }

    /// Only Linux sends the signal.
    pub(super) fn abort(&mut self) -> bool {
        false
    }

    /// The program counts as asleep, and so is charged by the clock.
    pub(super) fn usage(&mut self) -> Usage {
        let id = Pid::from_u32(self.child.id());
        let wanted = ProcessRefreshKind::nothing().with_memory().with_cpu();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, wanted);
        let read = |amount: fn(&sysinfo::Process) -> u64| self.system.process(id).map_or(0, amount);
        let processor = Duration::from_millis(read(sysinfo::Process::accumulated_cpu_time));
        Usage { processor, memory: read(sysinfo::Process::memory), asleep: true }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        super::system::kill_group(self.child.id());
        // Both fail only if the child has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
