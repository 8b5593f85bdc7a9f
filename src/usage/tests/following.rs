//! Reading only the files that changed, and knowing when that is news.

use super::Scanner;
use crate::testing::Home;
use crate::usage::history::History;
use crate::usage::scan::{self, ScanProgress};

/// Returns whether there was news, and the number of uses.
fn scan_path(scanner: &mut Scanner, home: &Home, path: &str) -> (bool, usize) {
    let paths = [home.path(path)].into();
    let Scanner {
        db, env, folders, ..
    } = scanner;
    let reports = scan::scan_paths(db, env, folders, &paths, &ScanProgress::default()).unwrap();
    let history = db.run(|db| History::load(db, env, folders)).unwrap();
    (reports[0].changed, history.uses.len())
}

#[test]
fn only_the_named_file_is_read_and_a_line_with_no_use_is_no_news() {
    let home = Home::new();
    let file = home.session("app", 2.0).save();
    let mut scanner = Scanner::new(&home);
    scanner.scan();
    home.session("other", 2.0).called("b", "").save();

    home.append(&file, home.session("app", 2.0).text);
    assert_eq!(scan_path(&mut scanner, &home, &file), (false, 0));
    home.append(&file, home.session("app", 2.0).called("a", "").text);
    assert_eq!(scan_path(&mut scanner, &home, &file), (true, 1));
    // A session that is resumed may enter the window.
    home.append(&file, home.session("app", 1.0).text);
    assert_eq!(scan_path(&mut scanner, &home, &file), (true, 1));
    assert_eq!(
        scan_path(&mut scanner, &home, "~/projects/other"),
        (true, 2)
    );
}
