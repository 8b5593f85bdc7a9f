//! Git's id for a tree of files, worked out without git.

use sha1::{Digest, Sha1};
use std::collections::BTreeMap;

pub const REGULAR: &str = "100644";
pub const EXECUTABLE: &str = "100755";
pub const LINK: &str = "120000";
const FOLDER: &str = "40000";

/// A file as git stores it.
pub struct Blob<'a> {
    /// From the top of the tree, with `/` between the parts.
    pub path: &'a str,
    pub mode: &'static str,
    pub bytes: &'a [u8],
}

pub fn id(blobs: Vec<Blob<'_>>) -> Vec<u8> {
    // Git sorts a folder as if its name ended in a slash, so the keys keep theirs.
    let mut children: BTreeMap<&str, Vec<Blob<'_>>> = BTreeMap::new();
    for blob in blobs {
        let (child, rest) = match blob.path.find('/') {
            Some(slash) => blob.path.split_at(slash + 1),
            None => (blob.path, ""),
        };
        children
            .entry(child)
            .or_default()
            .push(Blob { path: rest, ..blob });
    }

    let mut tree = Vec::new();
    for (child, blobs) in children {
        if let Some(folder) = child.strip_suffix('/') {
            tree.extend(format!("{FOLDER} {folder}\0").bytes());
            tree.extend(id(blobs));
        } else {
            let file = &blobs[0];
            tree.extend(format!("{} {child}\0", file.mode).bytes());
            tree.extend(object_id("blob", file.bytes));
        }
    }
    object_id("tree", &tree)
}

fn object_id(kind: &str, bytes: &[u8]) -> Vec<u8> {
    let mut hasher = Sha1::new();
    hasher.update(format!("{kind} {}\0", bytes.len()));
    hasher.update(bytes);
    hasher.finalize().to_vec()
}
