//! Runs one program under limits, and leaves nothing of it running.
//!
//! Its three streams are unnamed temporary files. So it can read `/dev/stdin`, or nothing at all,
//! and no child of it can keep the judge waiting on a pipe.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(unix)]
mod system;

use std::ffi::OsString;
use std::fs::{File, FileTimes};
use std::io::{self, PipeReader, Read, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::fd::OwnedFd as Handle;
#[cfg(windows)]
use std::os::windows::io::OwnedHandle as Handle;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

#[cfg(target_os = "linux")]
use linux::{Process, Supervisor};
#[cfg(not(target_os = "linux"))]
use portable::{Process, Supervisor};
#[cfg(unix)]
pub(super) use system::raise_stack_limit;

use super::confine::Confinement;
use super::{java, stack};
use crate::limits::Limits;
use crate::{Run, Termination};

/// The wait between checks on a run is an eighth of its age, within these bounds.
const SHORTEST_POLL: Duration = Duration::from_micros(200);
const LONGEST_POLL: Duration = Duration::from_millis(4);
/// Reading a run's time and memory costs more than checking whether it has ended.
const MEASURE_EVERY: Duration = Duration::from_millis(20);
/// However busy the machine, a run ends after this many times its limit, plus the grace.
const WALL_CLOCK_FACTOR: u32 = 10;
const GRACE: Duration = Duration::from_secs(10);
/// How long an aborted program has for saying where it was.
const LAST_WORDS: Duration = Duration::from_secs(2);
/// How much is kept from each end of a long standard error.
const STDERR_END: u64 = 8 << 10;
/// How much is kept of an output that has exceeded its limit.
const EXCESS_OUTPUT_KEPT: u64 = 4 << 10;
/// Otherwise .NET reports to its maker, opens a socket, and maps a file far larger than a run may
/// write.
const DOTNET: [(&str, &str); 4] = [
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_EnableWriteXorExecute", "0"),
];

/// Nothing can be raised here. This is the stack that `node.exe` is linked with.
#[cfg(not(unix))]
pub(super) fn raise_stack_limit(_: u64) -> u64 {
    8 << 20
}

/// What a program and its children have used.
#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    processor: Duration,
    memory: u64,
    /// Whether every thread is waiting for something other than a processor or a disk.
    asleep: bool,
}

/// Charges a run for computing and for sleeping, but not for waiting on a busy machine.
struct Meter {
    started: Instant,
    measured: Instant,
    latest: Usage,
    slept: Duration,
}

impl Meter {
    fn new() -> Meter {
        let started = Instant::now();
        // Only Linux tells whether a program is awake. Elsewhere it is charged by the clock.
        let latest = Usage { asleep: cfg!(not(target_os = "linux")), ..Usage::default() };
        Meter { started, measured: started, latest, slept: Duration::ZERO }
    }

    fn note(&mut self, usage: Usage) {
        if usage.asleep && self.latest.asleep {
            self.slept += self.measured.elapsed();
        }
        let processor = usage.processor.max(self.latest.processor);
        (self.measured, self.latest) = (Instant::now(), Usage { processor, ..usage });
    }

    /// Threads that run side by side, such as Java's compiler, are not charged twice.
    fn charged(&self) -> Duration {
        (self.latest.processor + self.slept).min(self.measured - self.started)
    }

    fn exceeded(&self, limits: Limits, is_running: bool) -> Option<Termination> {
        let overdue = is_running && self.started.elapsed() > wall_clock_limit(limits);
        if self.latest.memory > limits.memory {
            Some(Termination::OutOfMemory)
        } else {
            (self.charged() > limits.time || overdue).then_some(Termination::OutOfTime)
        }
    }
}

fn wall_clock_limit(limits: Limits) -> Duration {
    limits.time.saturating_mul(WALL_CLOCK_FACTOR).saturating_add(GRACE)
}

struct Outputs {
    stdout: File,
    stderr: File,
}

impl Outputs {
    fn exceeded(&self, limits: Limits) -> io::Result<Option<Termination>> {
        let is_too_long = self.stdout.metadata()?.len() > limits.stdout
            || self.stderr.metadata()?.len() > limits.stderr;
        Ok(is_too_long.then_some(Termination::TooMuchOutput))
    }

    fn into_run(self, termination: Termination, meter: &Meter, limits: Limits) -> io::Result<Run> {
        let time = meter.charged();
        let kept =
            if termination == Termination::TooMuchOutput { EXCESS_OUTPUT_KEPT } else { u64::MAX };
        let stdout = read_part(&self.stdout, 0, limits.stdout.min(kept))?;
        let length = self.stderr.metadata()?.len();
        let mut stderr = read_part(&self.stderr, 0, STDERR_END)?;
        if length > 2 * STDERR_END {
            stderr.extend(b"\n...\n");
        }
        let tail = length.saturating_sub(STDERR_END).max(STDERR_END);
        stderr.extend(read_part(&self.stderr, tail, STDERR_END)?);
        java::drop_notice(&mut stderr);
        Ok(Run {
            termination: termination.in_view_of(&stderr),
            time,
            processor_time: meter.latest.processor.min(time),
            stdout,
            stderr,
        })
    }
}

fn read_part(mut file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A confined program can open it by name only if it is in the program's workspace.
fn scratch_file(contents: &str, folder: Option<&Path>) -> io::Result<File> {
    let made =
        folder.map_or_else(tempfile::tempfile, tempfile::tempfile_in).and_then(|mut file| {
            file.write_all(contents.as_bytes())?;
            file.rewind().map(|()| file)
        });
    made.map_err(|error| io::Error::other(format!("cannot use the temporary folder: {error}")))
}

/// A standard input that is a file, as on an online judge.
pub(super) struct InputFile(File);

impl InputFile {
    pub(super) fn new(input: &str, folder: Option<&Path>) -> io::Result<InputFile> {
        let file = scratch_file(input, folder)?;
        // Where this fails, the file always counts as read, so nobody is blamed in error.
        let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH));
        Ok(InputFile(file))
    }

    /// The program shares the file's offset. Mapping the file shows only in its time of access.
    pub(super) fn was_read(mut self) -> io::Result<bool> {
        let is_accessed = self.0.metadata()?.accessed()? != SystemTime::UNIX_EPOCH;
        Ok(self.0.stream_position()? > 0 || cfg!(unix) && is_accessed)
    }
}

pub(super) enum Input<'a> {
    Nothing,
    File(&'a InputFile),
    Pipe(PipeReader),
}

/// A command, and how to start it.
#[derive(Clone, Copy, Default)]
pub(super) struct Call<'a> {
    /// The program and its arguments.
    pub(super) words: &'a [OsString],
    pub(super) variables: &'a [(&'static str, OsString)],
    /// Where it starts, if not in the judge's own folder. A confined call must have one.
    pub(super) folder: Option<&'a Path>,
    pub(super) confinement: Option<&'a Confinement>,
    /// Whether it gets `SIGABRT` when its time is up, at which it may print its stack.
    pub(super) aborts_when_late: bool,
}

pub(super) struct Runner(Supervisor);

impl Runner {
    /// Programs get a stack of [`stack::BYTES`], or the largest that the system allows.
    pub(super) fn new() -> Runner {
        raise_stack_limit(stack::BYTES);
        Runner(Supervisor::new())
    }

    /// Returns `None` if `abandon` returned true first.
    pub(super) fn run(
        &self,
        call: Call,
        input: Input,
        limits: Limits,
        abandon: &dyn Fn() -> bool,
    ) -> io::Result<Option<Run>> {
        let outputs = Outputs {
            stdout: scratch_file("", call.folder)?,
            stderr: scratch_file("", call.folder)?,
        };
        let mut command = Command::new(&call.words[0]);
        command.args(&call.words[1..]);
        if let Some(folder) = call.folder {
            command.current_dir(folder);
            call.confinement.inspect(|confinement| confinement.clean(&mut command, folder));
        }
        command.envs(DOTNET).envs(call.variables.iter().cloned());
        java::set_options(&mut command, limits, call.confinement.is_some());
        let stdin = match input {
            Input::Nothing => scratch_file("", call.folder)?,
            Input::Pipe(reader) => Handle::from(reader).into(),
            Input::File(InputFile(file)) => file.try_clone()?,
        };
        let streams = [&stdin, &outputs.stdout, &outputs.stderr];
        let mut process = self.0.start(&mut command, streams, call.confinement, limits)?;
        let ending = watch(&mut process, &outputs, limits, abandon)?;
        if call.aborts_when_late && matches!(ending, Some((Termination::OutOfTime, _))) {
            let (is_aborted, end) = (process.abort(), Instant::now() + LAST_WORDS);
            while is_aborted && matches!(process.exit(), Ok(None)) && Instant::now() < end {
                process.wait(LONGEST_POLL);
            }
        }
        // This ends whatever is left of it.
        drop(process);
        ending.map(|(termination, meter)| outputs.into_run(termination, &meter, limits)).transpose()
    }
}

/// Starts a command that is not confined.
fn spawn(command: &mut Command, [stdin, stdout, stderr]: [&File; 3]) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
        .stdin(stdin.try_clone()?)
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()
}

fn termination_of(status: ExitStatus) -> Termination {
    if status.success() { Termination::Finished } else { Termination::Crashed(status.to_string()) }
}

/// Waits for the end of a run.
fn watch(
    process: &mut Process,
    outputs: &Outputs,
    limits: Limits,
    abandon: &dyn Fn() -> bool,
) -> io::Result<Option<(Termination, Meter)>> {
    let mut meter = Meter::new();
    loop {
        let exit = process.exit()?;
        if let Some((_, usage)) = exit {
            meter.note(usage);
        } else if meter.measured.elapsed() >= MEASURE_EVERY {
            meter.note(process.usage());
        }
        // A signal that is meant for the judge may also have ended the program.
        if abandon() {
            return Ok(None);
        }
        let exceeded = outputs.exceeded(limits)?.or(meter.exceeded(limits, exit.is_none()));
        if let Some(termination) = exceeded.or(exit.map(|exit| termination_of(exit.0))) {
            return Ok(Some((termination, meter)));
        }
        process.wait((meter.started.elapsed() / 8).clamp(SHORTEST_POLL, LONGEST_POLL));
    }
}
