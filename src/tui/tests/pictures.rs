//! The whole screen, as text and as the recording in the README.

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
fn the_dialogs_look_as_they_should() {
    let mut journey = demo(120, 34);
    let mut pictures = String::new();
    for keys in [
        "i",
        "esc :",
        "esc p",
        "esc / canary-overlay enter W",
        "esc d",
        "esc +",
    ] {
        pictures += &format!("\n>>> {keys}\n{}", journey.press(keys).checked().text());
    }
    insta::assert_snapshot!("dialogs", pictures);
}

#[test]
fn the_recording_in_the_readme_is_of_the_real_screen() {
    let mut journey = demo(120, 26);
    let mut frames = Vec::new();
    for (keys, awaited, seconds, caption) in [
        ("g", "", 4, "What every session costs, pack by pack"),
        ("j j", "hook", 4, "A plugin with hooks, and little use"),
        ("r", "tokens a session", 5, "r: the clean-up, as one plan"),
        (
            "enter",
            "",
            4,
            "enter: it asks once, for the plugin's skills",
        ),
        ("y", "", 5, "y: done, and the plugin and its hooks stay on"),
        ("u", "", 3, "u: everything is as it was"),
    ] {
        frames.push(svg::Frame {
            screen: journey.press(keys).sees(awaited).checked().buffer(),
            caption,
            seconds,
        });
    }
    assert_current("docs/screen.svg", &svg::render(&frames));
}
