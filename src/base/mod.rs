//! Plain values that every other folder uses. Nothing here touches a file or a process.

pub(crate) mod encoding;
pub(crate) mod generated;
pub(crate) mod path;
pub(crate) mod text;
pub(crate) mod timeout;
