//! Runs a program in a process group of its own, with a deadline and bounded output.

pub(crate) mod interrupt;
mod lines;
mod tail;

use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

pub(crate) use interrupt::TempFolder;
pub(crate) use tail::last_lines;

use crate::git;
use crate::timeout::Timeout;
use lines::Lines;
use tail::Tail;

/// How long a process has between SIGTERM and SIGKILL, to end children in groups of their own.
const GRACE: Duration = Duration::from_millis(500);
const CHUNK_BYTES: usize = 64 << 10;
/// More than a pipe can hold. A child that left the group could go on writing for ever.
const MOST_CHUNKS_AFTER_EXIT: usize = 32;

#[derive(Debug)]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut(Timeout),
    /// It could not be started, or could not be watched.
    Failed(io::Error),
}

/// The end of a sentence whose subject is the program.
impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(formatter, "exited with code {code}"),
            Self::Signalled(signal) => match signal_hook::low_level::signal_name(*signal) {
                Some(name) => write!(formatter, "was killed by {name}"),
                None => write!(formatter, "was killed by signal {signal}"),
            },
            Self::TimedOut(timeout) => write!(formatter, "timed out after {timeout}"),
            Self::Failed(error) if error.kind() == io::ErrorKind::NotFound => {
                write!(formatter, "could not start: the program is not installed, or not on PATH")
            }
            Self::Failed(error) => write!(formatter, "could not be run: {error}"),
        }
    }
}

pub(crate) struct Finished {
    pub(crate) ending: Ending,
    /// False if a line of standard output was too long to be handed to the reader.
    pub(crate) every_line_was_read: bool,
    pub(crate) stdout: Tail,
    pub(crate) stderr: Tail,
}

impl Finished {
    /// The last lines of both streams.
    pub(crate) fn output(&self) -> String {
        format!("{}\n{}", self.stdout.shown(), self.stderr.shown()).trim_matches('\n').to_owned()
    }
}

/// A command with empty input, and none of the variables that git sets for a hook.
pub(crate) fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    for name in git::REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    command
}

/// The value that a variable will have for the command.
pub(crate) fn variable(command: &Command, name: &str) -> Option<std::ffi::OsString> {
    match command.get_envs().find(|(set, _)| *set == name) {
        Some((_, value)) => value.map(ToOwned::to_owned),
        None => std::env::var_os(name),
    }
}

pub(crate) fn run(command: &mut Command, timeout: Timeout) -> Finished {
    run_with(command, timeout, None)
}

/// As [`run`], and hands each line of standard output to `reader`.
pub(crate) fn run_reading(
    command: &mut Command,
    timeout: Timeout,
    reader: &mut dyn FnMut(&str),
) -> Finished {
    run_with(command, timeout, Some(Lines::new(reader)))
}

fn run_with(command: &mut Command, timeout: Timeout, mut lines: Option<Lines<'_>>) -> Finished {
    let (mut stdout, mut stderr) = (Tail::default(), Tail::default());
    let ending = supervise(command, timeout, &mut |stream, chunk| match stream {
        Stream::Stderr => stderr.push(chunk),
        Stream::Stdout => {
            stdout.push(chunk);
            lines.iter_mut().for_each(|lines| lines.push(chunk));
        }
    });
    let every_line_was_read = lines.is_none_or(Lines::finish);
    Finished { ending: ending.unwrap_or_else(Ending::Failed), every_line_was_read, stdout, stderr }
}

#[derive(Clone, Copy)]
enum Stream {
    Stdout,
    Stderr,
}

type Sink<'s> = &'s mut dyn FnMut(Stream, &[u8]);

fn supervise(command: &mut Command, timeout: Timeout, sink: Sink<'_>) -> io::Result<Ending> {
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, group) = {
        let mut litter = interrupt::litter();
        let child = command.spawn()?;
        let group = Pid::from_child(&child);
        litter.groups.push(group);
        (child, group)
    };
    let mut pipes = Pipes::of(&mut child);
    let ended_in_time = pipes.follow(group, Instant::now() + timeout.duration(), sink);
    // Until the child is reaped, nothing else can be given its group's number.
    end_group(group);
    interrupt::litter().groups.retain(|running| *running != group);
    let status = child.wait()?;
    let ended_in_time = ended_in_time?;
    pipes.drain(sink)?;
    Ok(match status.code() {
        _ if !ended_in_time => Ending::TimedOut(timeout),
        Some(code) => Ending::Exited(code),
        None => Ending::Signalled(status.signal().unwrap_or_default()),
    })
}

fn end_group(group: Pid) {
    let _ = kill_process_group(group, Signal::TERM);
    let is_running = || matches!(wait_unreaped(group, WaitIdOptions::NOHANG), Ok(false));
    let asked = Instant::now();
    while is_running() && asked.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(5));
    }
    let _ = kill_process_group(group, Signal::KILL);
}

/// Whether the process has ended.
fn wait_unreaped(process: Pid, options: WaitIdOptions) -> io::Result<bool> {
    let options = options | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    Ok(rustix::io::retry_on_intr(|| waitid(WaitId::Pid(process), options))?.is_some())
}

/// The child's streams that are still open.
struct Pipes {
    open: Vec<(Stream, File)>,
    buffer: Vec<u8>,
}

impl Pipes {
    fn of(child: &mut Child) -> Self {
        let stdout =
            child.stdout.take().map(|pipe| (Stream::Stdout, File::from(OwnedFd::from(pipe))));
        let stderr =
            child.stderr.take().map(|pipe| (Stream::Stderr, File::from(OwnedFd::from(pipe))));
        Self { open: stdout.into_iter().chain(stderr).collect(), buffer: vec![0; CHUNK_BYTES] }
    }

    /// Reads until the process itself ends, whoever still holds its pipes. False at the deadline.
    fn follow(&mut self, process: Pid, deadline: Instant, sink: Sink<'_>) -> io::Result<bool> {
        let (ended, closed_at_the_end) = io::pipe()?;
        thread::Builder::new().spawn(move || {
            let _ = wait_unreaped(process, WaitIdOptions::empty());
            drop(closed_at_the_end);
        })?;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if self.read_ready(Some(&ended), left, sink)?.process_ended {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn drain(&mut self, sink: Sink<'_>) -> io::Result<()> {
        for _ in 0..MOST_CHUNKS_AFTER_EXIT {
            if !self.read_ready(None, Duration::ZERO, sink)?.had_output {
                break;
            }
        }
        Ok(())
    }

    fn read_ready(
        &mut self,
        ended: Option<&PipeReader>,
        wait: Duration,
        sink: Sink<'_>,
    ) -> io::Result<Woken> {
        let mut polled: Vec<PollFd<'_>> =
            self.open.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)).collect();
        polled.extend(ended.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        match poll(&mut polled, Some(&Timespec::try_from(wait).map_err(io::Error::other)?)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut ready: Vec<bool> = polled.iter().map(|pipe| !pipe.revents().is_empty()).collect();
        let process_ended = ended.is_some() && ready.pop() == Some(true);
        for at in (0..ready.len()).rev().filter(|at| ready[*at]) {
            let (stream, pipe) = &mut self.open[at];
            match pipe.read(&mut self.buffer)? {
                0 => drop(self.open.remove(at)),
                length => sink(*stream, &self.buffer[..length]),
            }
        }
        Ok(Woken { process_ended, had_output: ready.contains(&true) })
    }
}

struct Woken {
    process_ended: bool,
    had_output: bool,
}
