use super::View;
use crate::testing::Home;
use std::path::Path;

fn text(view: &View, path: &Path) -> Option<String> {
    view.text(path, 100).unwrap()
}

#[test]
fn a_moved_folder_is_found_in_its_new_place_and_the_disk_is_untouched() {
    let home = Home::new();
    home.write("a/x/file", "old").write("a/y/file", "other");
    let mut view = View::default();
    view.write(&home.path("a/x/added"), b"new").unwrap();
    view.rename(&home.path("a/x"), &home.path("b/z")).unwrap();

    assert_eq!(view.children(&home.path("a")).unwrap(), [home.path("a/y")]);
    assert_eq!(
        view.children(&home.path("b/z")).unwrap(),
        [home.path("b/z/added"), home.path("b/z/file")]
    );
    assert_eq!(text(&view, &home.path("b/z/file")).unwrap(), "old");
    assert_eq!(text(&view, &home.path("a/x/file")), None);
    assert!(home.has("a/x/file") && !home.has("b"));
}

#[test]
fn a_link_leads_where_it_would_after_the_change() {
    let home = Home::new();
    home.write("a/x/file", "old").write("b/x/file", "other");
    std::os::unix::fs::symlink("../a/x", home.path("b/to-a")).unwrap();
    std::os::unix::fs::symlink("x", home.path("a/beside")).unwrap();
    let mut view = View::default();
    view.remove(&home.path("a/x")).unwrap();
    view.rename(&home.path("a/beside"), &home.path("b/beside"))
        .unwrap();

    assert!(view.taken(&home.path("b/to-a")) && !view.exists(&home.path("b/to-a")));
    assert_eq!(text(&view, &home.path("b/beside/file")).unwrap(), "other");
    assert_eq!(view.real(&home.path("b/beside")), home.path("b/x"));
}

#[test]
fn links_in_a_circle_lead_to_nothing() {
    let home = Home::new();
    let mut view = View::default();
    view.link(&home.path("a"), "b".as_ref()).unwrap();
    view.link(&home.path("b"), "a".as_ref()).unwrap();

    assert!(view.is_link(&home.path("a")));
    assert!(!view.exists(&home.path("a/file")));
}

#[test]
fn a_path_that_was_resolved_before_follows_a_change_to_any_link_on_its_way() {
    let home = Home::new();
    home.write("a/file", "first").write("b/file", "second");
    let mut view = View::default();
    view.link(&home.path("inner"), "a".as_ref()).unwrap();
    view.link(&home.path("outer"), "inner".as_ref()).unwrap();
    let file = home.path("outer/file");
    assert_eq!(text(&view, &file).unwrap(), "first");

    view.link(&home.path("inner"), "b".as_ref()).unwrap();
    assert_eq!(text(&view, &file).unwrap(), "second");
    view.remove(&home.path("b")).unwrap();
    assert_eq!(text(&view, &file), None);
}
