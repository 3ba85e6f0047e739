//! Runs the user's own command, with this program's terminal and no deadline.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering};

use rustix::process::{Pid, Signal, kill_process};

use crate::process::Ending;
use crate::process::interrupt::uninterrupted;

/// The command's process id, or 0.
static RUNNING: AtomicI32 = AtomicI32::new(0);

pub(super) fn run(command: &mut Command) -> Ending {
    let started = uninterrupted(|| {
        let child = command.spawn();
        child.inspect(|child| RUNNING.store(child.id().cast_signed(), Ordering::SeqCst))
    });
    let status = started.and_then(|mut child| child.wait());
    RUNNING.store(0, Ordering::SeqCst);
    match status.map(|status| (status.code(), status.signal())) {
        Ok((Some(code), _)) => Ending::Exited(code),
        Ok((None, signal)) => Ending::Signalled(signal.unwrap_or_default()),
        Err(error) => Ending::Failed(error),
    }
}

/// A command must not go on after the gate has said that it failed.
pub(super) fn end() {
    if let Some(process) = Pid::from_raw(RUNNING.load(Ordering::SeqCst)) {
        let _ = kill_process(process, Signal::TERM);
    }
}
