use crate::home::Home;
use serde_json::json;

const OWN: &str = "home/.gemini/skills";

#[test]
fn a_projects_skill_replaces_the_users_once_the_folder_is_trusted() {
    let home = Home::new();
    home.portable(OWN, "deploy", "Mine.").portable(
        "app/.gemini/skills",
        "deploy",
        "The project's.",
    );
    assert_eq!(
        home.statuses("gemini"),
        ["project/deploy untrusted", "user/deploy listed"]
    );
    let trust = json!({ home.at("app"): "TRUST_FOLDER" });
    home.write("home/.gemini/trustedFolders.json", trust.to_string());
    assert_eq!(
        home.statuses("gemini"),
        ["project/deploy listed", "user/deploy shadowed"]
    );
}

#[test]
fn it_needs_a_name_takes_bad_yaml_and_looks_one_folder_deep() {
    let home = Home::new();
    home.skill_at(&format!("{OWN}/nameless"), "description: One.")
        .portable(OWN, "colon", "Use when: asked.")
        .portable(&format!("{OWN}/pack"), "deep", "Not searched.");
    assert_eq!(
        home.statuses("gemini"),
        ["user/colon listed", "user/nameless refused"]
    );
    let listing = home.json("listing --agent gemini");
    assert!(listing["budget"].is_null());
    let path = home.at(&format!("{OWN}/colon/SKILL.md"));
    assert_eq!(
        home.entry_in("gemini", "colon")["text"],
        format!(
            "  <skill>\n    <name>colon</name>\n    <description>Use when: asked.</description>\n    <location>{path}</location>\n  </skill>"
        )
    );
}

#[test]
fn a_system_file_that_others_may_write_is_ignored() {
    let home = Home::new();
    let file = "etc/gemini-cli/settings.json";
    home.portable(OWN, "deploy", "Mine.")
        .write(file, r#"{"skills": {"disabled": ["deploy"]}}"#)
        .chmod(file, 0o666);
    assert_eq!(home.statuses("gemini"), ["user/deploy listed"]);
}

#[test]
fn its_settings_may_name_variables_and_give_a_flag_or_a_list_as_a_text() {
    for skills in [
        r#"{"enabled": "False"}"#,
        r#"{"enabled": "true", "disabled": "deploy"}"#,
        r#"{"disabled": ["$SKILL"]}"#,
        r#"{"disabled": ["${UNSET:-deploy}"]}"#,
    ] {
        let home = Home::new().var("SKILL", "deploy");
        home.portable("home/.gemini/skills", "deploy", "One.")
            .write(
                "home/.gemini/settings.json",
                format!(r#"{{"skills": {skills}}}"#),
            );
        assert_eq!(home.statuses("gemini"), ["user/deploy off"], "{skills}");
    }
}
