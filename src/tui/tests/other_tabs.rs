//! The Problems, Catalog and History tabs, and the Agents page.

use super::journey::Journey;
use crate::testing::Home;

#[test]
fn e_on_a_finding_opens_the_editor_at_its_line() {
    let home = Home::new();
    let editor = home
        .write(
            "bin/vim",
            format!("#!/bin/sh\necho \"$@\" > {}\n", home.at("opened")),
        )
        .chmod("bin/vim", 0o755)
        .at("bin/vim");
    let home = home.var("EDITOR", &editor);
    home.skill_at(
        "~/skills/deploy",
        "description: Ships.\nuser_invocable: false",
    );
    Journey::start(&home)
        .on("deploy")
        .sees("deploy ! user")
        .press("2")
        .sees("user_invocable: false")
        .press("e");
    assert_eq!(
        home.read("opened"),
        format!("+3 {}\n", home.at("~/skills/deploy/SKILL.md"))
    );
}

#[test]
fn e_on_a_finding_without_a_file_opens_no_editor() {
    let home = Home::new().var("EDITOR", "false");
    home.link("~/skills/lost", "nowhere");
    Journey::start(&home)
        .press("2 e")
        .sees("There is no file to open.");
}

#[test]
fn x_applies_a_sure_fix_as_a_change() {
    let home = Home::new();
    home.write(
        "~/skills/deploy/skill.md",
        "---\ndescription: Ships.\n---\n",
    );
    let before = home.tree();
    let mut journey = Journey::start(&home);
    journey
        .press("2")
        .sees("wrong-case")
        .press("x")
        .sees("No problems found.");
    assert!(home.has("~/skills/deploy/SKILL.md"));
    journey.press("u").sees("wrong-case");
    assert_eq!(home.tree(), before);
}

#[test]
fn the_history_undoes_a_chosen_change_and_empties_the_trash() {
    let home = Home::new();
    home.skill("deploy").skill("notes");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("o")
        .on("notes")
        .press("d y 5")
        .sees("1 in the trash")
        .press("G")
        .sees("set skillOverrides.deploy to \"off\"")
        .press("u")
        .sees("undone");
    assert!(!home.has("~/settings.json") && !home.has("~/skills/notes"));
    journey
        .press("P")
        .sees("This cannot be undone.")
        .press("y")
        .loses("in the trash")
        .press("1 u")
        .sees("purged from the trash");
}

#[test]
fn history_says_that_the_trash_cannot_be_read() {
    let home = Home::new();
    home.skill("a").link("own/trash", "unmounted");
    Journey::start(&home)
        .press("5")
        .sees("the trash cannot be read")
        .press("P")
        .sees("cannot read");
}

#[test]
fn the_catalog_fetches_when_asked_then_installs_and_updates() {
    let home = Home::new();
    home.skill_at(
        "pack/skills/triage",
        "description: Sorts reports.\nallowed-tools: Bash(gh:*)",
    )
    .commit("pack");
    home.write(
        "own/config.toml",
        format!(
            "[catalog]\ndefaults = false\nsources = [\"file://{}\"]\n",
            home.at("pack")
        ),
    );
    let mut journey = Journey::start(&home);
    journey
        .press("4")
        .sees("F fetches file://")
        .press("F")
        .sees("Sorts reports.")
        .sees("Approves Bash(gh:*)")
        .sees("Listing adds ~");
    journey
        .press("I")
        .sees("Install triage?")
        .press("y")
        .sees("installed")
        .press("U")
        .sees("Nothing is behind");
    home.skill_at(
        "pack/skills/triage",
        "description: Sorts and labels reports.",
    )
    .commit("pack");
    journey
        .press("U")
        .sees("+description: Sorts and labels reports.")
        .press("y");
    assert!(home.read("~/skills/triage/SKILL.md").contains("labels"));
}

#[test]
fn a_fetch_shows_progress_leaves_the_keys_free_and_can_be_cancelled() {
    let home = Home::new();
    home.write(
        "bin/git",
        "#!/bin/sh\ncase \"$*\" in *fetch*) printf 'Receiving objects: 12%%\\r' >&2; sleep 60;; esac\n",
    )
    .chmod("bin/git", 0o755);
    home.write(
        "own/config.toml",
        "[catalog]\ndefaults = false\nsources = [\"file:///nowhere\"]\n",
    );
    let path = format!("{}:/usr/bin:/bin", home.at("bin"));
    let home = home.var("PATH", &path);
    Journey::start(&home)
        .press("4 F")
        .sees("Receiving objects: 12%")
        .press("3")
        .sees("The archive is empty")
        .press("esc")
        .sees("it was cancelled");
}

#[test]
fn the_agents_page_gives_a_skill_to_an_agent_and_turns_it_off_there() {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: deploy\ndescription: Ships.")
        .skill("other")
        .folder("home/.codex")
        .folder("home/.gemini");
    let mut journey = Journey::start(&home);
    journey
        .on("deploy")
        .press("enter [")
        .sees("[ ] gemini does not have it")
        .press("j space")
        .sees("[x] gemini listed");
    assert!(home.has("home/.gemini/skills/deploy") && !home.has("home/.codex/skills"));
    journey
        .press("space")
        .sees("[ ] gemini off: set by name in ~/.gemini/settings.json")
        .press("S y")
        .sees("[x] codex");
    assert_eq!(
        home.parsed("home/.gemini/settings.json")["skills"]["disabled"][0],
        "deploy"
    );
}

#[test]
fn many_dropped_descriptions_are_one_problem() {
    let home = Home::new();
    home.settings(serde_json::json!({ "skillListingBudgetFraction": 0.0001 }));
    for name in ["a", "b", "c", "d", "e", "f"] {
        home.skill(name);
    }
    Journey::start(&home)
        .press("2")
        .sees("Problems (1)")
        .sees("8 descriptions do not fit")
        .sees("8 descriptions dropped");
}
