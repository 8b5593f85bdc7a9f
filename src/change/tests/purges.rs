//! Emptying the trash, and what a copy keeps.

use super::{Fault, creating};
use crate::change::tests;
use crate::change::trash::{self, purge};
use crate::store::step::{Content, Step};
use crate::testing::{self, Home};
use std::os::unix::fs::PermissionsExt;

#[test]
fn what_a_purge_has_begun_on_cannot_be_undone_and_goes_with_the_next() {
    for fault in [Fault::Once, Fault::Death] {
        let home = Home::new();
        let env = testing::env(&home);
        let path = home.skill("a").path("~/skills/a");
        home.apply_steps(&[Step::Trash { path }], None).unwrap();
        let items = trash::read(&env, &[]).items;
        tests::with(fault, 1, || purge(&env, &items).unwrap());

        let error = home.undo_latest().unwrap_err();
        assert!(format!("{error:#}").contains("was purged"));
        let remains = trash::read(&env, &[]).items;
        assert!(!remains[0].is_whole());
        assert_eq!(remains[0].origin, items[0].origin);
        assert!(purge(&env, &remains).unwrap().left.is_empty());
        assert_eq!(trash::folder(&env).read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_purge_spares_what_an_unfinished_change_needs() {
    let mut spared = 0;
    for checkpoint in 0..8 {
        let home = Home::new();
        let env = testing::env(&home);
        let path = home.skill("a").path("~/skills/a");
        let remove = || home.apply_steps(&[Step::Trash { path }], None);
        if tests::with(Fault::Death, checkpoint, remove).is_some() {
            break;
        }
        spared += purge(&env, &trash::read(&env, &[]).items)
            .unwrap()
            .left
            .len();
        home.recover().unwrap();
        assert!(home.has("~/skills/a/SKILL.md"));
    }
    assert!(spared > 0);
}

#[test]
fn a_copy_keeps_the_modes_of_its_files_and_folders() {
    let home = Home::new();
    let modes = [("own.md", 0o600), ("bin/run", 0o750), ("bin", 0o700)];
    home.write("pack/own.md", "").write("pack/bin/run", "");
    for (path, mode) in modes {
        home.chmod(&format!("pack/{path}"), mode);
    }
    let from = home.path("pack");
    let files = vec!["own.md".into(), "bin/run".into()];
    let folder = creating(&home, "copy", Content::Copy { from, files });
    let from = home.path("pack/own.md");
    let file = creating(&home, "alone.md", Content::File { from });
    home.apply_steps(&[folder, file], None).unwrap();
    let mode_of = |path: &str| home.path(path).metadata().unwrap().permissions().mode() & 0o777;
    for (path, mode) in modes {
        assert_eq!(mode_of(&format!("copy/{path}")), mode, "{path}");
    }
    assert_eq!(mode_of("alone.md"), 0o600);
}
