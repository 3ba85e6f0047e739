//! Notices which of the user's files are opened, in whatever language and by whatever way.

pub(crate) use system::Watch;

#[cfg(target_os = "linux")]
mod system {
    use std::collections::{BTreeSet, HashMap};
    use std::ffi::OsStr;
    use std::io;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};
    use rustix::io::Errno;

    #[derive(Debug)]
    pub(crate) struct Watch {
        events: OwnedFd,
        folders: HashMap<i32, PathBuf>,
    }

    impl Watch {
        /// `None` if the system will not watch them all.
        pub(crate) fn over<'f>(folders: impl Iterator<Item = &'f PathBuf>) -> Option<Self> {
            let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
            let watched = folders.filter_map(|folder| {
                match inotify::add_watch(&events, folder, WatchFlags::OPEN) {
                    Ok(number) => Some(Some((number, folder.clone()))),
                    // No probe can read there either.
                    Err(Errno::ACCESS | Errno::NOENT) => None,
                    Err(_) => Some(None),
                }
            });
            Some(Self { folders: watched.collect::<Option<_>>()?, events })
        }

        /// What any process opened since the last call. An error means that some of it was lost.
        pub(crate) fn opened(&self) -> io::Result<BTreeSet<PathBuf>> {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut reader = Reader::new(&self.events, &mut buffer);
            let (mut opened, mut overflowed) = (BTreeSet::new(), false);
            loop {
                let event = match reader.next() {
                    Err(Errno::AGAIN) if overflowed => return Err(Errno::OVERFLOW.into()),
                    Err(Errno::AGAIN) => return Ok(opened),
                    event => event?,
                };
                overflowed |= event.events().contains(ReadFlags::QUEUE_OVERFLOW);
                if let Some((folder, name)) = self.folders.get(&event.wd()).zip(event.file_name()) {
                    opened.insert(folder.join(OsStr::from_bytes(name.to_bytes())));
                }
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::collections::BTreeSet;
    use std::io;
    use std::path::PathBuf;

    /// Other systems report changes to a file, but not that it was read.
    #[derive(Debug)]
    pub(crate) enum Watch {}

    impl Watch {
        pub(crate) fn over<'f>(_: impl Iterator<Item = &'f PathBuf>) -> Option<Self> {
            None
        }

        pub(crate) fn opened(&self) -> io::Result<BTreeSet<PathBuf>> {
            match *self {}
        }
    }
}
