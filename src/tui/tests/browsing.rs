//! Looking at the shelf: the filter, the sorts, the detail pane and the mouse.

use super::journey::Journey;
use crate::testing::Home;
use crate::tui::Event;
use crate::tui::draw::text::{BAD, SPECIAL};
use crossterm::event::{Event as Input, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::style::Style;

#[test]
fn the_filter_is_fuzzy_on_names_and_takes_words_in_any_order() {
    let home = Home::new();
    home.skill_at(
        "~/skills/canary-overlay",
        "description: Mends a stuck rollout.",
    )
    .skill_at("~/skills/Éclair", "description: Bakes.")
    .project_skill("lint");
    let mut journey = Journey::start(&home);
    for (query, found) in [
        ("cnrov", "canary-overlay"),
        ("rollout space STUCK", "canary-overlay"),
        ("écl", "Éclair"),
        ("scope:project", "lint"),
    ] {
        assert_eq!(journey.on(query).names(), [found], "{query}");
    }
    assert!(
        journey
            .on("mndsstck")
            .sees("Nothing matches")
            .names()
            .is_empty()
    );
    assert_eq!(journey.press("esc").names().len(), 3);
}

#[test]
fn each_sort_has_its_order_and_a_change_moves_no_row() {
    let home = Home::new();
    for (name, words) in [("busy", 30), ("idle", 10), ("lapsed", 1), ("recent", 20)] {
        home.skill_at(
            &format!("~/skills/{name}"),
            &format!("description: {}", "word ".repeat(words)),
        );
    }
    home.seasoned(&["busy", "idle", "lapsed", "recent"])
        .session("app", 50.0)
        .typed("lapsed", "")
        .save();
    home.session("app", 9.0)
        .typed("busy", "")
        .typed("busy", "")
        .typed("busy", "")
        .save();
    home.session("app", 1.0)
        .typed("recent", "")
        .typed("recent", "")
        .save();
    let mut journey = Journey::start(&home);
    for (label, order) in [
        ("waste", "idle lapsed busy recent"),
        ("cost", "busy recent idle lapsed"),
        ("least used", "idle lapsed recent busy"),
        ("most used", "busy recent lapsed idle"),
        ("never used", "idle lapsed busy recent"),
        ("recently used", "recent busy lapsed idle"),
        ("arrival", "busy idle recent lapsed"),
        ("name", "busy idle lapsed recent"),
    ] {
        assert_eq!(
            journey.sees(&format!("by {label}")).names().join(" "),
            order
        );
        journey.press("s");
    }
    assert_eq!(journey.on("is:unused").names(), ["idle", "lapsed"]);
    journey.on("idle").press("esc o");
    assert_eq!(
        (journey.selected(), journey.names().join(" ").as_str()),
        ("idle", "idle lapsed busy recent")
    );
}

#[test]
fn the_detail_pane_shows_the_body_the_files_and_the_use() {
    let home = Home::new();
    let steps: String = (1..=900)
        .map(|step| format!("- Step {step}\tof **many**.\n"))
        .collect();
    home.write(
        "real/SKILL.md",
        format!("---\ndescription: Ships.\nmodel: haiku\n---\n# Title\nRun !`date` on $ARGUMENTS.\n\n{steps}"),
    )
    .write("real/scripts/go.sh", "echo");
    home.link("~/skills/deploy", home.path("real"))
        .seasoned(&["deploy"])
        .session("app", 3.0)
        .typed("deploy", "~/skills/deploy")
        .save();
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("enter")
        .sees("model: haiku")
        .sees(&format!("Link to {}", home.at("real")))
        .sees("Runs `date`");
    journey.press("]").sees("• Step 1 of many.");
    let buffer = journey.buffer();

    assert_eq!(text_in(&buffer, SPECIAL), "$ARGUMENTS");
    assert!(text_in(&buffer, BAD).ends_with("!date"));
    while !journey.shows("5,000 tokens end here") {
        assert!(!journey.tap("pgdn").shows("Step 900"));
    }
    journey
        .press("G")
        .sees("Step 900")
        .press("]")
        .sees("scripts/go.sh script 4 B");
    journey
        .press("]")
        .sees("1 by you, 0 by the model")
        .sees("Offered in 12 sessions")
        .sees("By week");
}

#[test]
fn control_characters_never_reach_the_screen_and_no_size_breaks_it() {
    const TOUR: &str = "/ scope:user enter enter ] ] ] esc j ] d n + 名前 esc \
                        ? esc i esc p esc r enter q q 2 3 4 5";
    let home = Home::new();
    home.write(
        "~/skills/a\x1b[31m\u{9b}b/SKILL.md",
        "---\ndescription: \"x\\e]0;title\\a \\u202e\"\n---\n# \x1b[2J\n\n```\n\x07\t\u{85}\n```\n",
    );
    home.skill(&"長い名前".repeat(15)).seasoned(&[]);
    for (width, height) in [(1, 1), (9, 4), (30, 8), (60, 15), (200, 60)] {
        let mut journey = Journey::start(&home).sized(width, height);
        for key in TOUR.split(' ') {
            let text = journey.press(key).text().replace('\n', "");
            assert!(!text.contains(crate::words::is_command), "{key}");
        }
    }
}

#[test]
fn the_mouse_moves_the_cursor_and_pasted_text_presses_no_key() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    let mouse = |kind, column, row| {
        Event::Input(Input::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }))
    };
    journey
        .sees("Name")
        .handle(mouse(MouseEventKind::Down(MouseButton::Left), 5, 8));
    journey.handle(mouse(MouseEventKind::ScrollDown, 5, 8));
    assert_eq!(journey.screen.tabs.list().cursor.index, 4);
    journey
        .on("deploy")
        .handle(Event::Input(Input::Paste("a".into())));
    assert!(journey.rest().names() == ["deploy"]);
    journey.handle(mouse(MouseEventKind::Down(MouseButton::Left), 115, 0));
    journey.sees("No change has been made yet");
}

/// All the text on screen that has the colour of `style`.
fn text_in(buffer: &Buffer, style: Style) -> String {
    let cells = buffer
        .content
        .iter()
        .filter(|cell| Some(cell.fg) == style.fg);
    cells.map(|cell| cell.symbol()).collect()
}

#[test]
fn the_menu_finds_an_action_by_its_words_shows_its_key_and_runs_it() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press(": OFF space turn")
        .sees("Actions (1)")
        .sees("turn on or off o")
        .press("enter")
        .loses("Actions");
    let states = &home.parsed("~/settings.json")["skillOverrides"];
    assert_eq!(states["deploy"], "off");
}

#[test]
fn the_menu_offers_only_what_can_act_on_this_row_and_this_tab() {
    let home = Home::new();
    home.skill("deploy").plugin("office", &["pdf"]);
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey.on("deploy").press(": trash").sees("Actions (1)");
    journey.press("esc").on("office:pdf").press(": trash");
    journey.sees("No such action here").press("enter esc");
    journey.press("4 : sort").sees("No such action here");
    assert_eq!(home.tree(), before);
}
