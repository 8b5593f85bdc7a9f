use super::*;
use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use serde_json::json;

#[test]
fn space_cycles_the_states_and_a_run_of_presses_is_one_change() {
    let home = Home::new();
    home.skill("deploy")
        .write("~/settings.json", "{\n\t\"model\": \"opus\"\n}");
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("space")
        .sees("Set deploy to name-only everywhere (~/.claude/settings.json): saves ~");
    journey
        .press("space")
        .sees("user user-only")
        .tap("space")
        .sees("user off")
        .rest();
    assert_eq!(
        home.read("~/settings.json"),
        "{\n\t\"model\": \"opus\",\n\t\"skillOverrides\": {\n\t\t\"deploy\": \"off\"\n\t}\n}"
    );
    journey
        .press("u")
        .sees("Undone: set deploy to off")
        .sees("user on");
    assert_eq!(home.tree(), before);
}

#[test]
fn a_state_that_has_not_rested_is_saved_on_quitting() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey.on("deploy").tap("space space");
    journey.screen.finish(&journey.events).unwrap();
    assert!(home.read("~/settings.json").contains("user-invocable-only"));
}

#[test]
fn o_switches_a_skill_and_w_picks_the_file() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .sees("saves: everywhere")
        .press("w o")
        .sees("saves: here only")
        .sees("off in this project");
    assert!(
        home.read("app/.claude/settings.local.json")
            .contains("\"deploy\": \"off\"")
            && !home.has("~/settings.json")
    );
    journey.press("o").sees("user on");
    assert!(!home.has("app/.claude/settings.local.json"));
}

#[test]
fn settings_that_do_not_parse_are_never_overwritten() {
    let home = Home::new();
    home.skill("deploy")
        .write("~/settings.json", "{\n  \"model\": \"opus\",\n}");
    let before = home.tree();
    Journey::start(&home)
        .on("deploy")
        .press("o")
        .sees("trailing comma at line 3, column 1")
        .sees("user on");
    assert_eq!(home.tree(), before);
}

#[test]
fn an_archived_skill_is_restored_from_its_tab_and_u_walks_back() {
    let home = Home::new();
    home.skill("deploy")
        .skill_at("~/skills.disabled/old", "description: Put away by hand.");
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("a")
        .sees("Archived deploy to ~/.claude/skills.disabled/");
    assert!(
        home.has(&format!(
            "~/skills.disabled/{}-deploy/SKILL.md",
            &home.days_ago(0.0)[..10]
        )) && !home.has("~/skills/deploy")
    );
    journey
        .press("3")
        .sees("old user by hand")
        .press("j a")
        .sees("Restored old");
    assert!(home.has("~/skills/old/SKILL.md"));
    journey.press("u u").sees("Undone: archive deploy");
    assert_eq!(home.tree(), before);
}

#[test]
fn remove_asks_first() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("d")
        .sees("Move deploy to the trash?")
        .press("n");
    assert!(home.has("~/skills/deploy"));
    journey.press("d y").sees("Removed deploy to the trash");
    assert!(!home.has("~/skills/deploy"));
}

#[test]
fn the_editor_gets_its_arguments_and_the_new_cost_shows() {
    let home = with_editor("And a good many more words than it had before.");
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("e")
        .sees("more words than it had")
        .sees("tokens a session (was ~");
}

#[test]
fn u_asks_about_a_change_from_before_an_edit_or_from_an_earlier_run() {
    let home = with_editor("More.");
    home.skill("deploy");
    Journey::start(&home)
        .on("deploy")
        .press("o e u")
        .sees("Undo \"set deploy to off everywhere\"?")
        .press("n");
    Journey::start(&home)
        .press("u")
        .sees("older than this run")
        .press("y")
        .sees("Undone");
    assert!(!home.has("~/settings.json"));
}

#[test]
fn n_starts_a_skill_and_opens_it() {
    let home = with_editor("Edited at once.");
    let mut journey = Journey::start(&home);
    journey
        .sees("You have no skills of your own yet.")
        .sees("Looked in ~/.claude/skills and");
    journey
        .press("n triage enter")
        .sees("Edited at once.")
        .loses("no skills of your own");
    assert_eq!(journey.selected(), "triage");
}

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
fn an_action_on_marks_shows_its_effect_and_is_one_change() {
    let home = Home::new();
    home.skill("zz-a").skill("zz-b").plugin("zz", &["pdf"]);
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("zz")
        .press("M")
        .sees("3 marked")
        .press("a")
        .sees("Archive zz-a and zz-b?")
        .sees("Effect Saves ~")
        .sees("cannot be done to them: zz:pdf");
    assert_eq!(home.tree(), before);
    assert!(journey.press("y").loses("marked").names().is_empty());
    journey.press("u");
    assert_eq!(home.tree(), before);
}

#[test]
fn a_key_that_cannot_act_says_what_can() {
    let home = Home::new();
    home.skill("twin")
        .project_skill("twin")
        .link("~/skills/lost", "nowhere");
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .on("simplify")
        .press("a")
        .sees("it ships inside Claude Code. Press o to turn it off.");
    journey
        .on("twin space scope:project")
        .press("space")
        .sees("Press a to archive this copy.");
    journey
        .on("lost")
        .sees("broken: it is a link to something that is not there")
        .press("o")
        .sees("d to remove it");
    assert_eq!(home.tree(), before);
}

#[test]
fn space_on_a_plugins_skill_offers_the_whole_plugin() {
    let home = Home::new();
    home.plugin("kit", &["pdf", "art"]).write(
        "~/plugins/cache/market/kit/1.0.0/hooks/hooks.json",
        json!({ "hooks": { "Stop": [] } }).to_string(),
    );
    home.session("app", 2.0).called("kit:pdf", "").save();
    let mut journey = Journey::start(&home);
    journey
        .on("kit:art")
        .press("space")
        .sees("ignore overrides")
        .sees("kit has 2 skills, which cost ~")
        .sees("kit:pdf (last 2d ago)")
        .sees("1 hook (Stop)");
    journey
        .press("y")
        .sees("/reload-plugins")
        .on("kit")
        .press("z")
        .sees("kit (2 skills) plugin off");
    assert!(
        home.read("~/settings.json")
            .contains("\"kit@market\": false")
    );
    journey
        .press("u z")
        .on("kit:pdf")
        .press("c y")
        .sees("keeping pdf");
    assert!(home.has("~/skills/pdf/SKILL.md"));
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
    let (buffer, theme) = (journey.buffer(), journey.screen.theme);
    let styled = |style: ratatui::style::Style| {
        buffer
            .content
            .iter()
            .filter(|cell| Some(cell.fg) == style.fg)
            .map(|cell| cell.symbol())
            .collect::<String>()
    };
    assert!(styled(theme.special) == "$ARGUMENTS" && styled(theme.bad).ends_with("!date"));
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
    let home = Home::new();
    home.write(
        "~/skills/a\x1b[31m\u{9b}b/SKILL.md",
        "---\ndescription: \"x\\e]0;title\\a \\u202e\"\n---\n# \x1b[2J\n\n```\n\x07\t\u{85}\n```\n",
    );
    home.skill(&"長い名前".repeat(15)).seasoned(&[]);
    for (width, height) in [(1, 1), (9, 4), (30, 8), (60, 15), (200, 60)] {
        let mut journey = Journey::start(&home).sized(width, height);
        for key in
            "/ scope:user enter enter ] ] ] esc j ] d n n 名前 esc ? esc i esc p esc r enter q q 2 3 4 5".split(' ')
        {
            assert!(!journey.press(key).text().replace('\n', "").contains(crate::words::is_command), "{key}");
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
    assert_eq!(journey.screen.list().cursor.at, 4);
    journey
        .on("deploy")
        .handle(Event::Input(Input::Paste("a".into())));
    assert!(journey.rest().names() == ["deploy"]);
    journey.handle(mouse(MouseEventKind::Down(MouseButton::Left), 115, 0));
    journey.sees("No change has been made yet");
}

#[test]
fn quick_keys_archive_one_row_after_another_and_the_history_opens_on_the_newest() {
    let home = Home::new();
    home.skill("zz-a").skill("zz-b").skill("zz-c");
    let mut journey = Journey::start(&home);
    journey
        .on("zz-")
        .press("a")
        .tap("a a")
        .rest()
        .sees("Archive (3)");
    journey.press("5 u").sees("Archive (2)");
    assert!(home.has("~/skills/zz-c") && !home.has("~/skills/zz-a"));
}

#[test]
fn settings_that_break_while_the_screen_is_open_are_told_at_once() {
    let home = Home::new();
    let mut journey = Journey::start(&home);
    home.write("~/settings.json", "{\"a\": 1,}");
    journey.sees("trailing comma at line 1");
}

#[test]
fn a_ledger_that_fails_before_the_first_frame_is_told_and_ends_the_scan() {
    let home = Home::new();
    let env = testing::env(&home);
    let mut ledger = crate::store::Db::open(&env, &crate::store::schema::LEDGER).unwrap();
    ledger
        .run(|db| Ok(db.execute_batch("DROP TABLE sightings")?))
        .unwrap();
    let (sender, events) = mpsc::channel();
    // With this much patience, the failure comes first.
    let screen = Screen::start(App::unloaded(env).unwrap(), GIVE_UP, sender);
    Journey::of(screen, events, None).sees("Cannot count uses");
}
