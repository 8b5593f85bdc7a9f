//! Catalog, install, update and sync, against repositories in the scratch folder. Git is allowed no other protocol.

mod added;
mod agents;
mod catalog;
mod export;
mod fetch;
mod guards;
mod install;
mod locks;
mod plugin;
mod real_rules;
mod secrets;
mod skips;
mod switches;
mod sync;
mod update;

use crate::home::Home;
use serde_json::Value;

const LOCK: &str = "app/skills-lock.json";
const GLOBAL_LOCK: &str = "home/.agents/.skill-lock.json";

/// A machine whose folder `pack` is a repository with the skills `docx` and `pdf`, and stands in for `acme/pack`.
fn with_pack() -> Home {
    let home = Home::new().var("GIT_ALLOW_PROTOCOL", "file");
    home.own_config("")
        .packed("docx", "One.")
        .publish("pdf", "One.")
        .stand_in("https://github.com/acme/pack.git");
    home
}

fn text_of(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Handles {name} files.\n---\n{body}\n")
}

/// The installer's hash of a skill that has only `text_of(name, body)`.
fn hash_of(name: &str, body: &str) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(format!(
        "SKILL.md{}",
        text_of(name, body)
    )))
}

impl Home {
    /// The config, without the default sources. `rest` goes on from within `[catalog]`.
    fn own_config(&self, rest: &str) -> &Home {
        self.write(
            "own/config.toml",
            format!("[catalog]\ndefaults = false\n{rest}\n"),
        )
    }

    fn named_skill(&self, folder: &str, name: &str, body: &str) -> &Home {
        self.write(&format!("{folder}/{name}/SKILL.md"), text_of(name, body))
    }

    fn packed(&self, name: &str, body: &str) -> &Home {
        self.named_skill("pack/skills", name, body)
    }

    fn publish(&self, name: &str, body: &str) -> &Home {
        self.packed(name, body).commit("pack")
    }

    /// Makes git read `pack` when it is given `url`.
    fn stand_in(&self, url: &str) -> &Home {
        self.git(
            "home",
            &[
                "config",
                "--global",
                "--add",
                &format!("url.{}.insteadOf", self.at("pack")),
                url,
            ],
        );
        self
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn delete(&self, path: &str) -> &Home {
        std::fs::remove_dir_all(self.path(path)).unwrap();
        self
    }

    /// Runs a change, passes its output to `check`, and proves that undo takes all of it back.
    #[track_caller]
    fn and_back(&self, line: &str, check: impl FnOnce(&str)) {
        let before = self.tree();
        check(&self.ok(line));
        self.ok("undo");
        assert_eq!(self.tree(), before, "undo of {line}");
    }

    /// Must succeed with nothing to do. Returns stdout.
    #[track_caller]
    fn idle(&self, line: &str) -> String {
        let (before, out) = (self.tree(), self.ok(line));
        crate::run::says(&out, &["Nothing to change."]);
        assert_eq!(self.tree(), before, "{line}");
        out
    }
}

/// One field of each object in a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap())
        .collect()
}
