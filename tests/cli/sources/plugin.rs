//! The copies that release 0.2 made out of a plugin.

use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const KIT: &str = "~/plugins/cache/market/kit/1.0.0";

fn with_kit() -> Home {
    let home = Home::new();
    home.plugin("kit", &["docx", "pdf", "xlsx"]);
    home
}

impl Home {
    /// Leaves the home as `plugin off kit --keep NAME` of release 0.2 did.
    pub fn copied_out_of_kit(&self, names: &[&str]) -> &Home {
        self.ok("plugin off kit --yes");
        let decisions = rusqlite::Connection::open(self.path("own/decisions.db")).unwrap();
        let record = |kind: &str, key: String, value: Value| {
            let row = [kind.to_owned(), key, value.to_string()];
            decisions
                .execute("INSERT INTO records VALUES (?, ?, ?)", row)
                .unwrap();
        };
        for name in names {
            let text = self.read(&format!("{KIT}/skills/{name}/SKILL.md"));
            self.write(&format!("~/skills/{name}/SKILL.md"), &text);
            let install = json!({
                "source": "kit@market", "plugin": "kit@market", "skill_path": name, "files": ["SKILL.md"],
                "hash": hex::encode(Sha256::digest(format!("SKILL.md{text}"))),
            });
            record("install", self.at(&format!("~/skills/{name}")), install);
            let until = self.now.timestamp_millis() - 5 * 86_400_000;
            let formerly =
                json!([{ "identity": format!("plugin/skills/kit:{name}"), "until": until }]);
            record("formerly", format!("user/skills/{name}"), formerly);
        }
        self
    }
}

#[test]
fn the_review_offers_the_plugin_back_and_does_not_tick_that() {
    let home = with_kit();
    home.copied_out_of_kit(&["pdf"]);
    let plan = home.json("review --yes");
    let mut lines = plan["lines"].as_array().unwrap().iter();
    let line = lines.find(|line| line["title"] == "copies").unwrap();
    assert_eq!(line["ticked"], false);
    assert_eq!(line["text"], "turn kit back on, and archive the copies");
    assert!(home.has("~/skills/pdf/SKILL.md"));
}

#[test]
fn the_copies_follow_the_marketplace_or_else_the_installed_plugin() {
    let offered = "~/plugins/marketplaces/market/kit";
    let home = with_kit();
    home.copied_out_of_kit(&["pdf"]);
    says(&home.idle("update --yes"), &["pdf: current (kit@market)"]);

    home.named_skill(&format!("{offered}/skills"), "pdf", "Offered.")
        .named_skill(&format!("{KIT}/skills"), "pdf", "Installed.");
    home.and_back("update --yes", |_| {
        says(&home.read("~/skills/pdf/SKILL.md"), &["Offered."]);

        home.idle("update --yes");
    });
    home.delete(offered).ok("update pdf --yes");
    says(&home.read("~/skills/pdf/SKILL.md"), &["Installed."]);
}

#[test]
fn a_copy_stays_if_it_was_edited_or_its_original_now_needs_the_plugin() {
    let offered = "~/plugins/marketplaces/market/kit/skills";
    let home = with_kit();
    home.copied_out_of_kit(&["pdf", "docx"]);
    home.named_skill("~/skills", "pdf", "Mine.")
        .named_skill(offered, "pdf", "Two.")
        .named_skill(offered, "docx", "Run ${CLAUDE_PLUGIN_ROOT}/x.");
    says(&home.refused("update --yes"), &["cannot update docx"]);
    says(&home.ok("update pdf --dry-run"), &["pdf: modified"]);
}
