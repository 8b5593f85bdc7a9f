//! Settings layers, voided files, policies and deny rules.

use super::{entries, names, stands};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

const POLICY: &str = "managed/managed-settings.json";

fn set(state: &str) -> String {
    json!({ "skillOverrides": { "deploy": state } }).to_string()
}

#[test]
fn each_state_has_its_status_cost_and_callers() {
    for (state, status, width, user, model) in [
        ("on", "listed", "- deploy: Does deploy.".len(), true, true),
        ("name-only", "name-only", "- deploy".len(), true, true),
        ("user-invocable-only", "manual", 0, true, false),
        ("off", "off", 0, false, false),
    ] {
        let shown = Home::new()
            .skill("deploy")
            .write("~/settings.json", set(state))
            .json("show deploy");
        let fields = [
            "state",
            "status",
            "listing_width",
            "user_can_call",
            "model_can_call",
        ]
        .map(|field| &shown[field]);
        assert_eq!(json!(fields), json!([state, status, width, user, model]));
    }
}

#[test]
fn each_layer_beats_those_below_it() {
    let home = Home::new();
    home.skill("deploy").folder("app/web");
    let files = [
        "~/settings.json",
        "app/web/.claude/settings.json",
        "app/web/.claude/settings.local.json",
        "app/.claude/settings.local.json",
        POLICY,
        "managed/managed-settings.d/10-a.json",
        "managed/managed-settings.d/9-b.json",
    ];
    for (file, state) in files.into_iter().zip(["off", "on"].into_iter().cycle()) {
        let shown = home.write(file, set(state)).json("show deploy -C web");
        assert_eq!(
            (&shown["state"], &shown["state_file"]),
            (&json!(state), &json!(home.at(file)))
        );
    }
}

#[test]
fn files_that_claude_code_does_not_read_set_nothing() {
    let home = Home::new();
    home.skill("deploy").folder("app/web/ui");
    for file in [
        "app/.claude/settings.json",
        "app/web/.claude/settings.local.json",
        "extra/.claude/settings.json",
        "~/settings.local.json",
        "home/.claude.json",
        "managed/managed-settings.d/.hidden.json",
    ] {
        home.write(file, set("off"));
    }
    assert_eq!(
        names(&home, &format!("-C web/ui --add-dir {}", home.at("extra"))),
        ["deploy"]
    );
}

#[test]
fn a_worktree_reads_the_main_checkouts_local_settings() {
    let home = Home::new();
    home.skill("deploy")
        .commit("main")
        .git("main", &["worktree", "add", "--quiet", "../tree"]);
    home.write("main/.claude/settings.local.json", set("off"));
    assert!(names(&home, "-C ../tree").is_empty());
}

#[test]
fn one_flaw_voids_the_whole_file_with_a_warning() {
    for (rest, cause) in [
        (r#""model": 5}"#, "model at line 2 must be a string"),
        (
            r#""permissions": {"defaultMode": "x"}}"#,
            "permissions.defaultMode",
        ),
        (r#""skillListingBudgetFraction": 5}"#, "at most 1"),
        (
            r#""skillOverrides": {"deploy": "off", "x": "OFF"}}"#,
            "skillOverrides.x",
        ),
        ("}", "trailing comma at line 2"),
        ("// note\n\"a\": 1}", "a comment at line 2"),
    ] {
        let home = Home::new();
        home.skill("deploy").write(
            "~/settings.json",
            format!("{{\"skillOverrides\": {{\"deploy\": \"off\"}},\n{rest}"),
        );
        let run = home.run("listing");
        assert_eq!(run.code, 0);
        says(&run.out, &["- deploy: "]);
        says(
            &run.err,
            &["~/.claude/settings.json", cause, "ignores the whole file"],
        );
    }
}

#[test]
fn a_byte_order_mark_unknown_keys_and_duplicates_void_nothing() {
    let marked = format!("\u{feff}{}", set("off"));
    for bytes in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
        br#"{"novel": 1, "skillOverrides": {"deploy": "on", "deploy": "off"}}"#.to_vec(),
    ] {
        stands(
            Home::new().skill("deploy").write("~/settings.json", bytes),
            "user/deploy",
            "off",
            "settings.json",
        );
    }
}

#[test]
fn a_managed_file_loses_only_the_field_at_fault() {
    let home = Home::new();
    home.skill("deploy").write(
        POLICY,
        r#"{"model": 5, "skillOverrides": {"deploy": "off"}}"#,
    );
    stands(&home, "user/deploy", "off", "managed-settings.json");
    says(
        &home.write(POLICY, "{").run("list").err,
        &["will not start"],
    );
}

#[test]
fn only_policy_can_restrict_skills_to_plugins_and_managed_ones() {
    let (home, strict) = (
        Home::new(),
        json!({ "strictPluginOnlyCustomization": ["skills"] }),
    );
    home.settings(strict.clone())
        .skill("mine")
        .plugin("kit", &["pdf"])
        .skill_at("managed/.claude/skills/policy", "");
    home.write("managed/.claude/commands/order.md", "Orders.");
    assert_eq!(names(&home, ""), ["policy", "mine", "order", "kit:pdf"]);
    home.write(POLICY, strict.to_string());
    assert_eq!(names(&home, ""), ["policy", "kit:pdf"]);
    stands(&home, "user/mine", "off", "strictPluginOnlyCustomization");
    assert_eq!(
        names(&home.var("CLAUDE_CODE_DISABLE_POLICY_SKILLS", "1"), ""),
        ["kit:pdf"]
    );
}

#[test]
fn a_bundled_skills_alias_is_a_key_only_in_managed_settings() {
    let (home, off) = (
        Home::new(),
        json!({ "skillOverrides": { "review": "off" } }),
    );
    stands(
        home.settings(off.clone()),
        "bundled/code-review",
        "listed",
        "",
    );
    stands(
        home.write(POLICY, off.to_string()),
        "bundled/code-review",
        "off",
        "managed-settings.json",
    );
}

#[test]
fn denying_the_tool_removes_the_listing_unless_policy_cancels_the_rule() {
    for rule in ["Skill", "Skill(*)"] {
        let home = Home::new();
        home.skill("deploy")
            .settings(json!({ "permissions": { "deny": [rule] } }));
        assert!(entries(&home, "").is_empty());
        stands(
            &home,
            "user/deploy",
            "manual",
            "denied in ~/.claude/settings.json",
        );
        home.write(POLICY, r#"{"allowManagedPermissionRulesOnly": true}"#);
        assert_eq!(names(&home, ""), ["deploy"]);
    }
}

#[test]
fn a_named_deny_rule_stops_only_the_model_and_leaves_the_entry() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: ship")
        .write("~/commands/git/push.md", "Pushes.")
        .plugin("kit", &["pdf"]);
    for (pattern, skill, blocked) in [
        ("deploy", "deploy", true),
        ("/deploy", "deploy", true),
        ("ship", "deploy", true),
        ("dep *", "deploy", true),
        ("dep*", "deploy", false),
        ("Deploy", "deploy", false),
        ("push", "git:push", true),
        ("kit:*", "kit:pdf", true),
        ("pdf", "kit:pdf", false),
    ] {
        let rule = format!("Skill({pattern})");
        home.edit_json("~/settings.json", |settings| {
            settings["permissions"] = json!({ "deny": [rule] })
        });
        let shown = home.json(&format!("show {skill}"));
        let fields = ["status", "user_can_call", "model_can_call"].map(|field| &shown[field]);
        assert_eq!(json!(fields), json!(["listed", true, !blocked]), "{rule}");
        assert_eq!(
            shown["facts"].to_string().contains(&rule),
            blocked,
            "{rule}"
        );
    }
}

#[test]
fn a_skill_that_the_user_cannot_call_is_still_listed() {
    let home = Home::new();
    home.skill_at("~/skills/lore", "user-invocable: false");
    assert_eq!(names(&home, ""), ["lore"]);
    says(&home.ok("show lore"), &["the model; not you"]);
}

#[test]
fn show_says_when_policy_has_switched_shell_lines_off() {
    let home = Home::new();
    home.write("~/skills/mine/SKILL.md", "Now: !`date`")
        .write("managed/.claude/skills/ours/SKILL.md", "Now: !`date`");
    home.write(POLICY, r#"{"disableSkillShellExecution": true}"#);
    says(
        &home.ok("show mine"),
        &["`date` (switched off by disableSkillShellExecution"],
    );
    assert!(!home.ok("show ours").contains("switched off"));
}
