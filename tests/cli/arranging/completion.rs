//! What a shell is offered on Tab.

use super::{CONFIG, shelf};
use crate::home::Home;

/// The answers for the last word of `line`, asked as fish's script asks.
fn offered(home: &Home, line: &str) -> Vec<String> {
    let mut command = home.command(&format!("-- skillshelf {line}"));
    let output = command.env("SKILLSHELF_COMPLETE", "fish").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let answers = String::from_utf8(output.stdout).unwrap();
    let words = answers.lines().filter_map(|line| line.split('\t').next());
    words.map(str::to_owned).collect()
}

#[test]
fn tab_offers_skills_packs_and_groups_and_writes_nothing() {
    let home = shelf();
    home.skill("seo-$(oops)")
        .write(CONFIG, "[groups]\nops = ['deploy']\n");
    home.skill_at("other/.claude/skills/lint", "description: Lints.");
    assert_eq!(
        offered(&home, "set off seo"),
        ["seo-audit", "seo-links", "seo-maps"]
    );
    assert_eq!(offered(&home, "focus deploy @o"), ["@office", "@ops"]);
    assert_eq!(offered(&home, "show office:p"), ["office:pdf"]);
    assert_eq!(offered(&home, "fit --except user/dep"), ["user/deploy"]);
    assert_eq!(offered(&home, "group add o"), ["ops"]);
    assert_eq!(offered(&home, "-C ../other edit lin"), ["lint"]);
    assert_eq!(offered(&home, "foc"), ["focus"]);
    assert_eq!(std::fs::read_dir(home.path("own")).unwrap().count(), 1);

    home.ok("archive notes deploy");
    assert_eq!(offered(&home, "restore n"), ["notes"]);
    assert_eq!(offered(&home, "restore @"), ["@ops"]);
}

#[test]
fn each_shell_gets_a_script_that_asks_skillshelf() {
    let home = Home::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(
            home.ok(&format!("completions {shell}"))
                .contains("SKILLSHELF_COMPLETE"),
            "{shell}"
        );
    }
}
