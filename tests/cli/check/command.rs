//! Exit codes, packs, the config and the text output.

use crate::home::Home;
use crate::run::says;
use serde_json::json;

const ROUTE: &str = "description: Brews tea. For coffee, use hot-drip.";

#[test]
fn errors_fail_warnings_fail_under_strict_and_notes_never_do() {
    let home = Home::new();
    let codes = || ["check", "check --strict"].map(|line| home.run(line).code);
    home.front("description: Brews tea.\nallowed-tools: Read");
    assert_eq!(codes(), [0, 0]);
    home.front(ROUTE);
    assert_eq!(codes(), [0, 1]);
    home.link("~/skills/gone", "nowhere");
    assert_eq!(codes(), [1, 1]);
}

#[test]
fn a_wrong_call_exits_2_and_a_path_without_skills_exits_1() {
    let home = Home::new();
    assert_eq!(
        ["check --external-root .", "check . --source ."].map(|line| home.run(line).code),
        [2, 2]
    );
    says(&home.refused("check ."), &["there is no skill in"]);
    says(&home.refused("check ./nowhere"), &["cannot open"]);
}

#[test]
fn checking_changes_no_file() {
    let home = Home::new();
    let before = home
        .link("~/skills/gone", "nowhere")
        .write("~/skills/tea/skill.md", "Tea.")
        .tree();
    let errors = if home.ignores_case() {
        "1 error"
    } else {
        "2 errors"
    };
    says(&home.run("check").out, &[errors, "`--fix` fixes 2."]);
    assert_eq!(home.tree(), before);
}

#[test]
fn the_standard_applies_only_when_asked_for() {
    let home = Home::new();
    home.skill_at("app/pack/tea", "description: Brews tea.");
    assert_eq!(
        ["check pack", "check pack --standard"].map(|line| home.run(line).code),
        [0, 1]
    );
}

#[test]
fn the_standard_refuses_anchors_and_repeated_keys_but_not_one_key_in_two_maps() {
    let refused = |rest: &str| {
        let home = Home::new();
        home.front(&format!("name: tea\ndescription: Brews tea.\n{rest}"))
            .run("check --standard")
            .code
            == 1
    };
    assert!(
        refused("license: &own MIT")
            && refused("license: MIT\nlicense: MIT")
            && refused("compatibility:\n  - a")
    );
    assert!(!refused(
        "metadata:\n  name: a\n  pots:\n    - name: b\n    - name: c"
    ));
}

#[test]
fn a_pack_is_checked_apart_from_the_home_and_its_routes_may_resolve_in_external_roots() {
    let home = Home::new();
    home.skill("hot-drip")
        .link("~/skills/gone", "nowhere")
        .skill_at("app/pack/skills/tea", ROUTE);
    home.skill_at("other/skills/hot-drip", "description: Drips: coffee.");
    says(
        &home.ok("check pack"),
        &["dangling-route", "1 skill on disk: 0 errors, 1 warning"],
    );
    assert!(
        home.findings("check pack --external-root ../other")
            .is_empty()
    );
}

#[test]
fn one_skill_finds_its_routes_in_the_folders_beside_it() {
    let home = Home::new();
    home.skill_at("app/pack/tea", ROUTE)
        .skill_at("app/pack/hot-drip", "description: Drips.");
    for line in [
        "check pack/tea",
        "check pack/tea/SKILL.md",
        "check pack/tea pack/tea/",
        "check -C pack/tea .",
    ] {
        assert_eq!(
            home.ok(line),
            "1 skill on disk: 0 errors, 0 warnings, 0 notes.\n",
            "{line}"
        );
    }
}

#[test]
fn a_page_named_skill_md_in_a_pack_is_no_misnamed_skill() {
    let home = Home::new();
    home.skill_at("app/pack/skills/tea", "description: Brews tea.")
        .write("app/pack/guide/skill.md", "# Skills\n");
    home.write(
        "app/pack/commands/skill.md",
        "---\ndescription: Starts a skill.\n---\n",
    );
    says(&home.ok("check pack"), &["2 skills on disk: 0 errors"]);
    assert_eq!(
        home.write("app/pack/skills/pot/skill.md", "Pots.")
            .found("check pack", "wrong-case")
            .len(),
        1
    );
}

#[test]
fn the_config_silences_a_rule_everywhere_or_for_one_skill() {
    let home = Home::new();
    home.front(ROUTE).skill_at(
        "~/skills/pot",
        "description: Warms pots, after $fill-kettle.",
    );
    home.check_config("[check.skills]\ntea = [\"dangling-route\"]\npot = [\"scripts\"]\n");
    assert_eq!(home.only("dangling-route")["skill"], "pot");
    home.check_config("[check]\nignore = [\"dangling-route\"]\n");
    for line in ["check --strict", "check --strict ../home/.claude/skills"] {
        says(&home.ok(line), &["0 warnings"]);
    }
}

#[test]
fn silencing_an_unknown_rule_is_warned_of() {
    let run = Home::new()
        .check_config("[check]\nignore = [\"dangling-root\"]\n")
        .run("check");
    says(&run.err, &["dangling-root, which is no rule"]);
}

#[test]
fn no_secret_from_a_settings_file_is_in_any_finding() {
    let files = [
        r#"{"env": {"KEY": "hunter2"}, "skillOverrides": {"gone": "off"}}"#,
        r#"{"env": {"KEY": "hunter2",}}"#,
        r#"{"env": {"KEY": hunter2}}"#,
        r#"{"env": "hunter2"}"#,
        r#"{"skillOverrides": {"tea": "hunter2"}}"#,
    ];
    for path in ["~/settings.json", "managed/managed-settings.json"] {
        for file in files {
            let home = Home::new();
            assert!(
                !home.write(path, file).findings("check").is_empty(),
                "{file}"
            );
            let shown = format!("{:?}", [home.run("check"), home.run("check --json")]);
            assert!(!shown.contains("hunter2"), "{shown}");
        }
    }
}

#[test]
fn a_finding_shows_its_place_its_line_and_a_hint_with_the_gravest_first() {
    let home = Home::new();
    home.front("description: Brews tea.\nuser_invocable: false")
        .link("~/skills/gone", "nowhere");
    let expected = "\
error[dangling-link]: gone: does not load: it is a link to something that is not there
  --> ~/.claude/skills/gone/SKILL.md
  hint: Remove the link, or bring back what it leads to.

warning[near-miss-key]: tea: user_invocable is ignored: Claude Code knows only user-invocable
  --> ~/.claude/skills/tea/SKILL.md:3
   |  user_invocable: false
  hint: Write `user-invocable`.

2 skills on disk: 1 error, 1 warning, 0 notes. `--fix` fixes 1.
";
    assert_eq!(home.run("check").out, expected);
}

#[test]
fn many_dropped_descriptions_are_told_once_in_text_and_singly_in_json() {
    let home = Home::new();
    for name in ["a", "b", "c", "d", "e"] {
        home.skill(name)
            .settings(json!({ "skillListingBudgetFraction": 0.0001 }));
    }
    says(
        &home.ok("check"),
        &["7 descriptions dropped", "a and 4 more"],
    );
    assert_eq!(home.found("check", "description-dropped").len(), 7);
}

#[test]
fn the_rules_come_as_json_wherever_the_flag_stands() {
    let home = Home::new();
    let printed = home.ok("check --rules --json");
    assert_eq!(printed, home.ok("--json check --rules"));

    let parsed: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let rules = parsed["rules"].as_array().unwrap();
    let table = home.ok("check --rules");
    assert_eq!(rules.len(), table.matches("\n| `").count());
    for rule in rules {
        let field = |name: &str| rule[name].as_str().unwrap();
        let heading = format!("## {}\n", field("group"));
        let row = format!(
            "| `{}` | {} | {} |",
            field("name"),
            field("level"),
            field("description")
        );
        says(&table, &[&heading, &row]);
    }
    assert_eq!(home.run("check --rules --fix").code, 2);
}
