//! Which flaws make Claude Code 2.1.358 pass over a settings file, and which it bears.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

fn with_deploy_off(mut settings: Value) -> Home {
    let home = Home::new();
    settings["skillOverrides"] = json!({ "deploy": "off" });
    home.skill("deploy").settings(settings);
    home
}

fn hook(key: &str, value: Value) -> Value {
    json!([{ "hooks": [{ "type": "command", "command": "true", key: value }] }])
}

#[test]
fn a_flawed_guard_or_a_wrong_type_voids_the_file_and_nothing_is_written_to_it() {
    let sound = hook("timeout", json!(5));
    for (settings, place) in [
        (
            json!({ "hooks": { "PreToolUse": [{ "matcher": {}, "hooks": [] }] } }),
            "hooks.PreToolUse.0",
        ),
        (
            json!({ "hooks": { "PreToolUse": hook("timeout", json!("5")) } }),
            "hooks.PreToolUse.0",
        ),
        (
            json!({ "hooks": { "PermissionRequest": hook("shell", json!("zsh")) } }),
            "hooks.PermissionRequest.0",
        ),
        (json!({ "hooks": sound }), "must be an object"),
        (
            json!({ "hooks": { "hooks": { "PreToolUse": sound } } }),
            "hooks.hooks.PreToolUse",
        ),
        (json!({ "PreToolUse": sound }), "belongs directly in hooks"),
        (
            json!({ "parked": { "PreToolUse": sound } }),
            "parked.PreToolUse",
        ),
        (
            json!({ "sandbox": { "enabled": "yes" } }),
            "sandbox.enabled",
        ),
        (json!({ "availableModels": [7] }), "a list of strings"),
    ] {
        let home = with_deploy_off(settings);
        assert_eq!(home.row("user/deploy")["status"], "listed", "{place}");
        says(&home.refused("set name-only deploy --yes"), &[place]);
    }
}

#[test]
fn other_flawed_hooks_and_some_wrong_values_void_nothing() {
    let hooks = json!({
        "Stop": hook("timeout", json!("5")),
        "PreToolUse": hook("unheardOf", json!(1)),
        "PermissionRequest": null,
        "NoSuchEvent": 1,
    });
    for settings in [
        json!({ "hooks": hooks }),
        json!({ "hooks": "none" }),
        json!({ "attribution": false, "theme": 5, "permissions": { "allow": [7] } }),
    ] {
        let home = with_deploy_off(settings.clone());
        assert_eq!(home.row("user/deploy")["status"], "off", "{settings}");
    }
}

#[cfg(unix)]
#[test]
fn a_local_state_stays_out_of_a_root_that_is_partly_anothers() {
    let home = Home::new();
    home.skill("deploy").folder("app/web").folder("theirs");
    // Only root can give a folder away. For anyone else, root's own is another's.
    match std::os::unix::fs::chown(home.path("theirs"), Some(4321), None) {
        Ok(()) => home.link("app/.claude", home.path("theirs")),
        Err(_) => home.link("app/.claude", "/usr"),
    };
    home.ok("-C web set off deploy --to local --yes");
    assert!(home.has("app/web/.claude/settings.local.json"));
    assert!(!home.has("app/.claude/settings.local.json"));
}
