//! Where a path leads, in any tree that can say what its links are.

use std::io;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The place that an absolute path leads to. Unlike `canonicalize`, it need not exist.
pub(crate) fn follow(
    path: &Path,
    read_link: &mut dyn FnMut(&Path) -> Option<PathBuf>,
) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let (mut place, mut parts) = (PathBuf::new(), path.components());
        let target = parts.find_map(|part| {
            if part == Component::ParentDir {
                place.pop();
                return None;
            }
            place.push(part);
            read_link(&place)
        });
        let Some(target) = target else { return Ok(place) };
        place.pop();
        path = place.join(target).join(parts);
    }
    Err(io::Error::other(format!("{} is a loop of links", path.display())))
}

/// Where a path leads on disk and, if it exists, in the letter case that it has there.
pub(crate) fn real(path: &Path) -> io::Result<PathBuf> {
    let place = follow(&std::path::absolute(path)?, &mut |place| place.read_link().ok())?;
    Ok(place.canonicalize().unwrap_or(place))
}
