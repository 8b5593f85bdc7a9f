//! Whatever names a skill, and wherever: a review that is applied unread breaks nothing.

use super::USER;
use crate::home::Home;
use crate::run::says;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";
const SKILLS: [&str; 6] = [
    "lint",
    "tidy-logs",
    "plan",
    "kit:fill-form",
    "kit:sign",
    "here",
];

/// Every kind of file that can reach the model or run, in `furnished`.
const PLACES: [&str; 26] = [
    "~/CLAUDE.md",
    "~/rules/deep/style.md",
    "~/agents/helper.md",
    "~/commands/ship/it.md",
    "~/workflows/sweep.js",
    "~/output-styles/terse.md",
    "~/scheduled-tasks/weekly/SKILL.md",
    "~/projects/app/memory/MEMORY.md",
    "~/skills/other/SKILL.md",
    "~/skills/other/scripts/go.py",
    "home/my tools/routes.json",
    "home/from-env/table.txt",
    "home/notes/imported.md",
    "managed/CLAUDE.md",
    "CLAUDE.md",
    "app/CLAUDE.local.md",
    "app/AGENTS.md",
    "app/services/api/CLAUDE.md",
    "app/services/.claude/commands/go.md",
    "app/.claude/scheduled_tasks.json",
    "app/.claude/hooks/route.ps1",
    "site/docs/CLAUDE.md",
    "site/.claude/agents/writer.md",
    "~/plugins/cache/market/kit/1.0.0/hooks/start.sh",
    "~/plugins/cache/market/kit/1.0.0/shared/rules.md",
    "~/plugins/cache/market/kit/1.0.0/agents/clerk.md",
];

fn furnished() -> Home {
    let home = Home::new();
    home.skill("lint")
        .skill("tidy-logs")
        .skill("plan")
        .skill("other")
        .project_skill("here");
    home.plugin("kit", &["fill-form", "sign"])
        .write(&format!("{KIT}/README.md"), "It has fill-form and sign.")
        .write(
            &format!("{KIT}/commands/go.md"),
            "Follow ../shared/rules.md.",
        )
        .write("app/.gitignore", "CLAUDE.local.md\n.claude/\n")
        .write("app/CLAUDE.md", "See @~/notes/imported.md.")
        .write("home/my tools/hook.sh", "cat *.json")
        .write("home/from-env/run.sh", "cat table.txt")
        .folder("site/.git")
        .seasoned(&SKILLS);
    home.session("site", 3.0).save();
    home.edit_json(USER, |settings| {
        let command = r#"sh "$HOME/my tools/hook.sh" && "$TOOLS"/run.sh"#;
        settings["hooks"] =
            json!({ "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] });
        settings["env"] = json!({ "TOOLS": home.at("home/from-env") });
    });
    home
}

fn plant(home: &Home, place: &str, text: &str) {
    if !home.has(place) {
        home.write(place, "");
    }
    home.append(place, format!("\n{text}\n"));
}

fn states(home: &Home) -> Value {
    let list = home.json("list");
    let rows = list["skills"].as_array().unwrap().iter();
    let ours = rows.filter(|row| SKILLS.iter().any(|name| row["name"] == *name));
    ours.map(|row| (row["name"].as_str().unwrap(), row["state"].clone()))
        .collect()
}

fn findings(home: &Home) -> Vec<String> {
    let check = home.json("check");
    let all = check["findings"].as_array().unwrap().iter();
    all.map(|finding| format!("{} {}", finding["rule"], finding["message"]))
        .collect()
}

#[test]
fn each_kind_of_file_is_searched() {
    let furnished = furnished();
    let names: Vec<String> = (0..PLACES.len()).map(|index| format!("n{index}")).collect();
    for (name, place) in names.iter().zip(PLACES) {
        plant(furnished.skill(name), place, name);
    }
    furnished.seasoned(&names.iter().map(String::as_str).collect::<Vec<_>>());
    furnished.ok("review --yes");
    let states = &furnished.parsed(USER)["skillOverrides"];
    for (name, place) in names.iter().zip(PLACES) {
        assert_eq!(states[name], "name-only", "{place}");
    }
}

#[test]
fn a_file_in_utf_16_or_past_the_first_megabyte_is_searched() {
    let home = furnished();
    let wide: Vec<u8> = "\u{feff}Use lint."
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    home.write("~/hooks/route.ps1", wide);
    // The name lies across the end of the first chunk.
    home.write("~/CLAUDE.md", " ".repeat((1 << 20) - 4) + "tidy-logs");
    home.ok("review --yes");
    let states = states(&home);
    assert_eq!([&states["lint"], &states["tidy-logs"]], ["name-only"; 2]);
    assert_eq!(
        [&states["plan"], &states["kit:sign"]],
        ["user-invocable-only"; 2]
    );
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_file_moves_what_is_mentioned_stays_callable_and_a_second_review_is_empty(
        mentions in prop::collection::vec((0..SKILLS.len(), 0..PLACES.len(), 0..5_usize), 0..5),
    ) {
        let home = furnished();
        let mut expected: Value = SKILLS.iter().map(|name| (*name, json!("user-invocable-only"))).collect();
        for (skill, place, form) in mentions {
            let name = SKILLS[skill];
            let short = name.rsplit(':').next().unwrap();
            let forms = [
                format!("Use /{name}."),
                format!("{{\"skill\":\"{short}\"}}"),
                format!("sh ../{short}/run.sh"),
                format!("skills: [{name}]"),
                format!("We {short} first."),
            ];
            plant(&home, PLACES[place], &forms[form]);
            // A project's skill is out of the reach of another project.
            if name != "here" || !PLACES[place].starts_with("site/") {
                expected[name] = json!("name-only");
            }
        }
        let files_before = home.tree();
        let findings_before = findings(&home);

        home.ok("review --yes");
        let files = home.tree();
        for (path, content) in &files_before {
            prop_assert!(path.ends_with("settings.json") || files.get(path) == Some(content), "{}", path);
        }
        prop_assert_eq!(states(&home), expected);
        prop_assert_eq!(&home.json("review --yes")["changed"], &json!(false));
        prop_assert_eq!(&home.json("status")["alert"], &json!(false));
        for finding in findings(&home) {
            prop_assert!(findings_before.contains(&finding), "{}", finding);
        }
    }
}

#[test]
fn what_an_earlier_search_stored_hides_no_later_mention() {
    let home = furnished();
    let filler = " ".repeat(1 << 20);
    home.write("~/CLAUDE.md", format!("{filler}fresh lint"));
    let guards = |name: &str| home.ok(&format!("show {name}")).contains("CLAUDE.md");
    home.ok("review --yes --dry-run");
    assert!(!home.has("own/mentions.json"));
    assert_eq!([guards("lint"), guards("plan")], [true, false]);
    assert!(home.has("own/mentions.json"));
    assert_eq!([guards("lint"), guards("plan")], [true, false]);

    home.write("~/CLAUDE.md", format!("{filler}fresh plan"));
    assert_eq!([guards("lint"), guards("plan")], [false, true]);
    home.skill("fresh");
    assert!(guards("fresh"));
    home.write("own/mentions.json", "{");
    assert!(guards("plan"));
}

#[test]
fn turning_off_a_plugin_whose_skills_are_named_all_over_says_so_in_one_line() {
    let home = Home::new();
    let names = ["alpha", "beta", "gamma", "delta"];
    home.plugin("kit", &names);
    home.write("~/CLAUDE.md", "Use alpha.");
    says(
        &home.ok("plugin off kit --dry-run"),
        &["kit:alpha is named by"],
    );
    home.write("~/CLAUDE.md", names.join(" "));
    let preview = home.ok("plugin off kit --dry-run");
    says(&preview, &["Named outside the plugin: kit:alpha, kit:beta"]);
    assert!(!preview.contains("is named by"), "{preview}");
}
