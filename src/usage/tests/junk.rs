//! Whatever a file holds, the sound lines in it are counted.

use super::{Scanner, used_names};
use crate::agent::claude::transcript::search::MARKER_TEXTS;
use crate::testing::{Home, seeded};
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Puts `junk` in the place of `length` bytes.
#[derive(Debug)]
pub struct Splice {
    start: Index,
    length: usize,
    junk: Vec<u8>,
}

pub fn splice() -> impl Strategy<Value = Splice> {
    let mut misleading = MARKER_TEXTS.to_vec();
    misleading.extend(["\n", "null", "\\ud83d", "\"timestamp\":", "日"]);
    let junk = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..6),
        select(misleading).prop_map(Vec::from),
    ];
    (any::<Index>(), 0..12_usize, junk).prop_map(|(start, length, junk)| Splice {
        start,
        length,
        junk,
    })
}

pub fn mangle(text: impl Into<Vec<u8>>, splices: Vec<Splice>) -> Vec<u8> {
    let mut bytes = text.into();
    for splice in splices {
        let start = splice.start.index(bytes.len());
        let end = bytes.len().min(start + splice.length);
        bytes.splice(start..end, splice.junk);
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn junk_and_mangled_records_cost_no_use_on_the_lines_after_them(
        splices in prop::collection::vec(splice(), 1..12),
    ) {
        let home = Home::new();
        let session = home
            .session("app", 1.0)
            .listing(&["- a (b): c".into(), "- d".into()])
            .typed("a", "~/skills/a")
            .called("a", "~/skills/a");
        let mut bytes = mangle(session.text, splices);
        bytes.push(b'\n');
        bytes.extend(home.session("app", 1.0).called("sound", "").text.bytes());
        home.write("~/projects/app/junk.jsonl", bytes);

        let history = Scanner::new(&home).scan();
        let mut names = used_names(&history);
        names.retain(|name| *name == "sound");
        prop_assert_eq!(names.len(), 1);
    }
}
