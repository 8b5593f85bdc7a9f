//! Export, import and setup from the menu, and sources that are typed into the Catalog tab.

use super::journey::Journey;
use crate::testing::Home;

impl Journey {
    fn enter(&mut self, text: &str) -> &mut Journey {
        let keys: Vec<String> = text
            .chars()
            .map(|c| c.to_string().replace(' ', "space"))
            .collect();
        self.press(&keys.join(" ")).press("enter")
    }
}

fn with_two_sources() -> Home {
    let home = Home::new();
    home.skill_at("home/kit/triage", "description: Sorts reports.")
        .skill_at("home/other/notes", "description: Takes notes.")
        .write(
            "own/config.toml",
            "[catalog]\ndefaults = false\nsources = [\"~/other\"]\n",
        );
    home
}

#[test]
fn a_source_that_is_typed_in_is_shown_alone_until_esc() {
    let home = with_two_sources();
    let mut journey = Journey::start(&home);
    journey.press("4").sees("notes");
    journey
        .press("O")
        .enter("~/gone")
        .sees("~/gone is not a folder");
    journey
        .press("O")
        .enter("~/kit")
        .sees("1 installable skill · from ~/kit")
        .loses("notes");
    journey
        .press("I")
        .sees("Install triage?")
        .press("y")
        .sees("installed");
    assert!(home.has("~/skills/triage/SKILL.md"));

    journey.press("esc").sees("2 installable skills");
    journey
        .press("g :")
        .enter("only the source")
        .sees("1 installable skill · from ~/other");
}

#[test]
fn a_shelf_is_exported_and_imported_from_the_menu() {
    let home = with_two_sources();
    let mut journey = Journey::start(&home);
    journey
        .press("4")
        .sees("notes")
        .press("I")
        .sees("Install notes?")
        .press("y")
        .sees("installed");
    journey
        .press(":")
        .enter("export your")
        .press("enter")
        .sees("Exported your shelf to");
    assert!(home.read("home/skillshelf.toml").contains("[skills.notes]"));
    journey
        .press(":")
        .enter("export your")
        .press("enter")
        .sees("already");

    std::fs::remove_dir_all(home.path("~/skills/notes")).unwrap();
    let mut journey = Journey::start(&home);
    journey
        .press(":")
        .enter("import a")
        .press("enter")
        .sees("Import 1 skill?");
    journey.press("y").sees("Imported 1 skill");
    assert!(home.has("~/skills/notes/SKILL.md"));
    journey.press("u").sees("Undone");
    assert!(!home.has("~/skills/notes"));
}

#[test]
fn setup_asks_first_and_can_be_taken_out_again() {
    let home = Home::new();
    home.skill("deploy");
    let mut journey = Journey::start(&home);
    journey
        .press(":")
        .enter("setup")
        .sees("Set up skillshelf's hook and status line?");
    journey.press("y").sees("u undoes it");
    assert!(home.read("~/settings.json").contains("SessionEnd"));
    journey
        .press(":")
        .enter("take out")
        .press("y")
        .sees("Took out");
    assert!(!home.has("~/settings.json") || !home.read("~/settings.json").contains("skillshelf"));
}
