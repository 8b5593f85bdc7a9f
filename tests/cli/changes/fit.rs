//! `fit`: the gentlest change after which no description is dropped.

use super::{USER, column};
use crate::home::Home;
use crate::run::says;
use serde_json::{Value, json};

/// Skills `s0`, `s1`, … with descriptions of at least `width` columns, each longer than the last.
/// The model called the first `used` of them.
fn shelf(skills: usize, used: usize, width: usize) -> Home {
    let home = Home::new();
    let names: Vec<String> = (0..skills).map(|n| format!("s{n}")).collect();
    for (n, name) in names.iter().enumerate() {
        home.skill_at(
            &format!("~/skills/{name}"),
            &format!("description: {}", "x".repeat(width + n)),
        );
    }
    let call = |session: crate::home::Session<'_>, name: &String| {
        session.called(name, &format!("~/skills/{name}")).save()
    };
    names[..used]
        .iter()
        .for_each(|name| drop(call(home.session("app", 1.0), name)));
    home.seasoned(&names.iter().map(String::as_str).collect::<Vec<_>>());
    home
}

/// The proposal for a budget that is `short` of what the listing wants.
fn propose(home: &Home, short: u64, flags: &str) -> Value {
    let wanted = home.json("status")["wanted"].as_u64().unwrap();
    home.json(&format!(
        "fit --dry-run --budget {} {flags}",
        wanted - short
    ))
}

#[test]
fn a_hundred_skills_with_sixty_unused_fit_as_promised_and_one_undo_restores_every_byte() {
    let home = shelf(100, 40, 400);
    home.write(USER, "{\r\n\t\"z\": 1.50\r\n}");
    assert_eq!(
        home.json("list --unused --scope user")["skills"]
            .as_array()
            .unwrap()
            .len(),
        60
    );
    says(
        &home.refused("fit"),
        &["name-only", "Before: ", "After: ", "--yes"],
    );
    let promised = home.json("fit --dry-run");
    assert!(
        promised["before"]["dropped"].as_u64() > Some(0) && promised["fits"] == true,
        "{promised}"
    );
    for line in ["fit --yes", "review --yes"] {
        let width = home.json(&format!("{line} --dry-run"))["after"]["width"].clone();
        home.undoably(line, |out| {
            says(out, &["everything fits"]);
            let list = home.json("list");
            assert!(!column(&list["skills"], "status").contains(&"dropped"));
            let mut in_use = list["skills"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|row| row["uses"]["total"] == 1);
            assert!(in_use.clone().count() == 40 && in_use.all(|row| row["status"] == "listed"));
            assert_eq!(home.json("listing")["width"], width);
        });
    }
}

#[test]
fn fit_takes_no_more_than_it_needs() {
    let home = shelf(3, 0, 1500);
    for (short, names) in [(0, &[][..]), (1504, &["s2"]), (1505, &["s2", "s1"])] {
        let fit = propose(&home, short, "");
        assert_eq!(column(&fit["lines"], "name"), names);
        assert!(
            fit["fits"] == true
                && column(&fit["lines"], "choice")
                    .iter()
                    .all(|choice| *choice == "name-only")
        );
    }
}

#[test]
fn fit_hides_a_skill_only_when_name_only_is_not_enough_and_hiding_is() {
    let home = shelf(3, 1, 100);
    let gentle = home.json("fit --dry-run --budget 1");
    assert!(
        gentle["fits"] == false
            && column(&gentle["lines"], "choice")
                .iter()
                .all(|choice| *choice == "name-only")
    );
    assert!(
        column(&gentle["lines"], "id")
            .iter()
            .any(|id| id.starts_with("bundled/"))
    );
    let harsher = home.json(&format!(
        "fit --dry-run --budget {}",
        gentle["after"]["wanted"].as_u64().unwrap() - 1
    ));
    let hidden: Vec<&str> = column(&harsher["lines"], "choice")
        .into_iter()
        .filter(|choice| *choice != "name-only")
        .collect();
    assert!(
        harsher["fits"] == true && hidden == ["user-invocable-only"],
        "{harsher:#}"
    );
}

#[test]
fn used_new_kept_and_excepted_skills_stay_whole_and_no_file_moves() {
    let home = shelf(4, 1, 100);
    home.skill("fresh").ok("keep s1");
    let fit = home.json("fit --budget 1 --except s2 --yes");
    assert_eq!(
        column(&fit["lines"], "id")
            .into_iter()
            .filter(|id| id.starts_with("user/"))
            .collect::<Vec<_>>(),
        ["user/s3"]
    );
    assert_eq!(home.entries_in("~/skills").len(), 5);
}

#[test]
fn a_state_for_a_name_that_another_project_uses_stays_in_this_project() {
    let home = shelf(1, 0, 1500);
    home.skill_at("other/.claude/skills/s0", "description: Theirs.");
    home.session("other", 1.0)
        .called("s0", "other/.claude/skills/s0")
        .save();
    says(
        &propose(&home, 1500, "")["steps"].to_string(),
        &["skillOverrides.s0", "settings.local.json"],
    );
}

#[test]
fn where_that_is_not_enough_fit_offers_the_fraction_that_would_do_and_what_to_shorten() {
    let home = shelf(24, 24, 1400);
    let offer = home.json("fit --dry-run");
    assert!(
        offer["fits"] == false && offer["raise"]["tokens"].as_u64() > Some(0),
        "{offer:#}"
    );
    assert_eq!(
        column(&offer["shorten"], "name"),
        ["s23", "s22", "s21", "s20", "s19"]
    );
    says(
        &offer["notes"].to_string(),
        &["skillListingBudgetFraction", "--raise"],
    );
    let raised = home.json("fit --raise --yes");
    assert_eq!(
        (&raised["fits"], &raised["over"]),
        (&json!(true), &json!(0))
    );
    assert_eq!(
        home.parsed(USER)["skillListingBudgetFraction"],
        offer["raise"]["fraction"]
    );
    assert_eq!(home.json("status")["dropped"], 0);
    says(&home.ok("fit"), &["Every description fits"]);
}

#[test]
fn no_fraction_is_offered_when_it_would_have_no_effect() {
    let home = shelf(2, 2, 1400).var("SLASH_COMMAND_TOOL_CHAR_BUDGET", "1000");
    let fit = home.json("fit --raise --dry-run");
    assert_eq!((&fit["fits"], &fit["raise"]), (&json!(false), &Value::Null));
}
