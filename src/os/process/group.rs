//! Follows a process to its end or its deadline, and then ends all that it started.

use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::Ending;
use crate::base::timeout::Timeout;
use crate::os::{interrupt, system};

/// How long a process has between SIGTERM and SIGKILL, to end children in groups of their own.
const GRACE: Duration = Duration::from_millis(500);
/// How often to ask whether a process has ended: a child of its own may still hold its pipes.
const PAUSE: Duration = Duration::from_millis(10);
/// More than a pipe can hold. A child that left the group could go on writing for ever.
const MOST_CHUNKS_AFTER_EXIT: usize = 32;

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
}

pub(crate) type Sink<'s> = &'s mut dyn FnMut(Stream, &[u8]);

/// A running process with its children. The signal handler shares it.
#[derive(Clone)]
pub(crate) struct Group(Arc<Mutex<Box<dyn ChildWrapper>>>);

pub(super) fn supervise(
    mut command: Command,
    timeout: Timeout,
    sink: Sink<'_>,
) -> io::Result<Ending> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut litter = interrupt::litter();
    let mut child = system::in_own_group(&mut CommandWrap::from(command)).spawn()?;
    let mut pipes = system::Pipes::of(&mut *child);
    let group = Group(Arc::new(Mutex::new(child)));
    litter.groups.push(group.clone());
    drop(litter);

    let status = group.follow(&mut pipes, Instant::now() + timeout.duration(), sink);
    group.end();
    interrupt::litter().groups.retain(|running| !Arc::ptr_eq(&running.0, &group.0));
    group.child().wait()?;
    for _ in 0..MOST_CHUNKS_AFTER_EXIT {
        pipes.read(Duration::ZERO, sink)?;
    }
    Ok(status?.map_or(Ending::TimedOut(timeout), system::ending))
}

impl Group {
    /// Reads until the process itself ends. `None` at the deadline.
    fn follow(
        &self,
        pipes: &mut system::Pipes,
        deadline: Instant,
        sink: Sink<'_>,
    ) -> io::Result<Option<ExitStatus>> {
        loop {
            let status = self.child().try_wait()?;
            if status.is_some() || Instant::now() > deadline {
                return Ok(status);
            }
            // A process that has closed its pipes is usually about to end.
            pipes.read(if pipes.are_closed() { PAUSE / 50 } else { PAUSE }, sink)?;
        }
    }

    pub(crate) fn end(&self) {
        let (mut child, asked) = (self.child(), Instant::now());
        system::terminate_group(&**child);
        while matches!(child.try_wait(), Ok(None)) && asked.elapsed() < GRACE {
            thread::sleep(PAUSE);
        }
        let _ = child.start_kill();
    }

    fn child(&self) -> MutexGuard<'_, Box<dyn ChildWrapper>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
