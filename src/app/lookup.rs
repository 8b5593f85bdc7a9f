//! Looks up what the user named, with the disk at hand for a name that is a path.

use crate::env::real;
use crate::shelf::Shelf;
use crate::shelf::lookup::Lookup;

pub fn lookup(shelf: &Shelf) -> Lookup<'_> {
    Lookup {
        shelf,
        is_same_folder: |a, b| real(a) == real(b),
    }
}
