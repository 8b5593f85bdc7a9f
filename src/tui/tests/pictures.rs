//! The whole screen, as text and as the picture in the README.

use super::journey::Journey;
use super::manual::assert_current;
use super::svg;

fn demo(width: u16, height: u16) -> Journey {
    let mut journey = Journey::demo().sized(width, height);
    journey.checked();
    journey
}

#[test]
fn the_demo_looks_as_it_should() {
    for (width, height) in [(120, 34), (80, 24)] {
        let mut journey = demo(width, height);
        let mut pictures = journey.text();
        for (keys, awaited) in [
            ("enter", ""),
            ("esc r", "tokens a session"),
            ("l j", ""),
            ("C enter", ""),
            ("esc n f", ""),
            ("esc ?", ""),
            ("esc 2", ""),
            ("3", ""),
            ("4", "log-digest"),
            ("1 / canary-overlay enter a 5", ""),
        ] {
            pictures += &format!(
                "\n>>> {keys}\n{}",
                journey.press(keys).sees(awaited).checked().text()
            );
        }
        insta::assert_snapshot!(format!("demo-{width}x{height}"), pictures);
    }
}

#[test]
fn the_picture_in_the_readme_is_of_the_real_screen() {
    let mut journey = demo(120, 34);
    let picture = svg::render(&journey.on("papers:pdf").press("esc h").buffer());
    assert_current("docs/screen.svg", &picture);
}
