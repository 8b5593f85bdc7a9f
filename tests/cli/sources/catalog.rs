use super::{column, with_pack};
use crate::home::Home;
use crate::run::says;
use serde_json::json;

#[test]
fn marketplaces_on_disk_are_listed_offline_and_nothing_is_written() {
    let home = Home::new().var("PATH", "/nowhere");
    home.own_config("")
        .plugin("kit", &["pdf"])
        .plugin("lab", &["assay"]);
    home.settings(json!({ "enabledPlugins": { "kit@market": true } }));
    let (before, skills) = (home.tree(), &home.json("catalog")["skills"]);
    assert_eq!(column(skills, "name"), ["pdf", "assay"]);
    assert_eq!(column(skills, "plugin"), ["kit@market", "lab@market"]);
    assert_eq!(
        [&skills[0]["installed"], &skills[1]["installed"]],
        [true, false]
    );
    assert_eq!(home.tree(), before);
}

#[test]
fn a_repository_is_fetched_only_when_asked_and_then_remembered() {
    let home = with_pack();
    home.own_config("sources = ['acme/pack']");
    says(&home.ok("catalog"), &["Not fetched: acme/pack", "--fetch"]);
    assert_eq!(
        column(&home.json("catalog --fetch")["skills"], "name"),
        ["docx", "pdf"]
    );
    home.publish("xlsx", "One.");
    assert_eq!(
        column(&home.json("catalog")["skills"], "name"),
        ["docx", "pdf"]
    );
    assert_eq!(
        column(&home.json("catalog --fetch")["skills"], "name"),
        ["docx", "pdf", "xlsx"]
    );
}

#[test]
fn the_default_sources_wait_to_be_fetched() {
    let home = Home::new().var("PATH", "/nowhere");
    says(&home.ok("catalog"), &["Not fetched: anthropics/skills"]);
}

#[test]
fn a_failed_fetch_is_reported_and_the_last_one_still_shows() {
    let home = with_pack();
    home.own_config("sources = ['acme/pack']")
        .ok("catalog --fetch");
    let run = home.delete("pack").run("catalog --fetch");
    assert_eq!(run.code, 1);
    says(&run.err, &["cannot fetch acme/pack"]);
    says(&run.out, &["docx", "pdf"]);
}

#[test]
fn a_folder_in_the_config_needs_no_fetch_and_a_missing_one_is_a_warning() {
    let home = with_pack();
    let run = home
        .own_config("sources = ['../pack', '../gone']")
        .run("catalog");
    assert_eq!(run.code, 0);
    says(&run.out, &["docx", "pdf"]);
    says(&run.err, &["gone is not a folder"]);
    assert!(!run.out.contains("Not fetched"));
}

#[test]
fn a_source_can_be_narrowed_and_no_skill_is_listed_twice() {
    let home = with_pack();
    for (sources, names) in [
        ("'acme/pack@pdf'", &["pdf"][..]),
        ("'acme/pack', 'acme/pack/skills'", &["docx", "pdf"]),
    ] {
        home.own_config(&format!("sources = [{sources}]"));
        assert_eq!(
            column(&home.json("catalog --fetch")["skills"], "name"),
            names
        );
    }
}

#[test]
fn a_query_matches_names_and_descriptions() {
    let home = with_pack();
    home.own_config("sources = ['../pack']")
        .skill_at("pack/skills/sheets", "description: Sums a spreadsheet.");
    for (query, names) in [
        ("pdf", &["pdf"][..]),
        ("spreadsheet sums", &["sheets"]),
        ("zebra", &[]),
    ] {
        assert_eq!(
            column(&home.json(&format!("catalog {query}"))["skills"], "name"),
            names,
            "{query}"
        );
    }
}

#[test]
fn the_cost_in_the_catalog_is_the_cost_on_the_shelf() {
    let home = with_pack();
    let offered = &home.own_config("sources = ['../pack']").json("catalog pdf")["skills"][0];
    home.ok("install ../pack --yes");
    let row = home.row("user/pdf");
    for field in ["listing_width", "listing_tokens", "body_tokens"] {
        assert_eq!(offered[field], row[field], "{field}");
    }
    says(&home.ok("catalog pdf"), &["(installed)"]);
}

#[test]
fn a_skill_that_only_the_newer_copy_of_a_plugin_has_is_not_installed() {
    let home = Home::new();
    home.own_config("").plugin("kit", &["pdf"]).named_skill(
        "~/plugins/marketplaces/market/kit/skills",
        "zed",
        "New.",
    );
    let installed =
        |name: &str| home.json(&format!("catalog {name}"))["skills"][0]["installed"].clone();
    assert_eq!([installed("pdf"), installed("zed")], [true, false]);
}
