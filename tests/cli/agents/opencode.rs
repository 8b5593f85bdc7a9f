use crate::home::Home;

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
