//! Files, processes and signals. No other folder knows which operating system this is.

pub(crate) mod atomic;
mod files;
pub(crate) mod interrupt;
pub(crate) mod links;
mod orphans;
pub(crate) mod process;
mod temp;
#[cfg(unix)]
mod unix;
mod watch;

#[cfg(not(unix))]
compile_error!("rubric-audit needs Unix process groups; on Windows, use WSL");

pub(crate) use files::{open, read_bytes, read_rest, read_text};
pub(crate) use system::{
    Stamp, is_executable, is_same_file, limit_own_memory, make_executable, path_of, symlink, touch,
};
pub(crate) use temp::{TempFolder, remove_all};
#[cfg(unix)]
use unix as system;
pub(crate) use watch::Watch;
