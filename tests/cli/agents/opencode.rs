use crate::home::Home;
use crate::run::says;

const OWN: &str = "home/.config/opencode/skills";

#[test]
fn which_of_two_skills_of_one_name_is_listed_is_a_race() {
    let home = Home::new();
    home.portable("~/skills", "deploy", "Mine.").portable(
        "app/.opencode/skills",
        "deploy",
        "The project's.",
    );
    assert_eq!(
        home.statuses("opencode"),
        ["project/deploy race", "user/deploy race"]
    );

    let home = home.var("OPENCODE_DISABLE_CLAUDE_CODE", "1");
    assert_eq!(home.statuses("opencode"), ["project/deploy listed"]);
}

#[test]
fn it_repairs_a_colon_refuses_other_bad_yaml_and_does_not_list_a_skill_without_a_description() {
    let home = Home::new();
    home.portable(OWN, "colon", "Use when: asked.")
        .portable(OWN, "hinted", "One.\nargument-hint: [a] [b]")
        .skill_at(&format!("{OWN}/bare"), "name: bare");
    assert_eq!(
        home.statuses("opencode"),
        [
            "user/bare manual",
            "user/colon listed",
            "user/hinted refused"
        ]
    );
}

#[test]
fn the_last_permission_that_matches_counts() {
    let home = Home::new();
    for name in ["seo-audit", "seo-links"] {
        home.portable(OWN, name, "One.");
    }
    home.write(
        "home/.config/opencode/opencode.json",
        r#"{"permission": {"skill": {"seo-audit": "allow", "seo-*": "deny", "seo-links": "ask",}}}"#,
    );
    assert_eq!(
        home.statuses("opencode"),
        ["user/seo-audit off", "user/seo-links listed"]
    );
}

const CONFIG: &str = "home/.config/opencode/opencode.json";

#[test]
fn a_deny_counts_in_each_place_and_spelling() {
    let denying = "---\npermission:\n  skill:\n    deploy: deny\n---\n";
    for (file, text) in [
        ("home/.config/opencode/agents/build.md", denying),
        ("app/.opencode/mode/build.md", denying),
        (
            "app/.opencode/agent/team/x.md",
            "---\nname: build\ntools:\n  skill: false\n---\n",
        ),
        (CONFIG, r#"{"tools": {"sk*": false}}"#),
        (CONFIG, r#"{"mode": {"build": {"permission": "deny"}}}"#),
        (
            CONFIG,
            r#"{"agent": {"build": {"disable": true}, "plan": {"permission": "deny"}}}"#,
        ),
        (
            CONFIG,
            r#"{"snapshot": {env:YES}, "permission": {"skill": "{env:ACTION}"}}"#,
        ),
    ] {
        let home = Home::new().var("ACTION", "deny").var("YES", "true");
        home.portable(OWN, "deploy", "One.")
            .write("app/.opencode/agents/review.md", denying);
        assert_eq!(home.statuses("opencode"), ["user/deploy listed"]);
        home.write(file, text);
        assert_eq!(home.statuses("opencode"), ["user/deploy off"], "{text}");
    }
}

#[test]
fn skills_may_be_a_plain_list_of_folders() {
    let home = Home::new();
    home.portable("home/more", "deploy", "One.")
        .write(CONFIG, r#"{"skills": ["~/more"]}"#);
    assert_eq!(home.statuses("opencode"), ["added/deploy listed"]);
}

#[test]
fn what_a_plugin_adds_is_said_to_be_unknown() {
    for (file, text) in [
        (CONFIG, r#"{"plugin": ["kit"]}"#),
        ("app/.opencode/plugins/kit.ts", ""),
    ] {
        let home = Home::new();
        home.folder("~").write(file, text);
        says(
            &home.run("list --agent opencode").err,
            &["plugins", "unknown"],
        );
        assert_eq!(home.run("list").err, "");
    }
}
