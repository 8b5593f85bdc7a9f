//! What counts as a route to another skill.

use super::text;
use crate::home::Home;
use crate::run::says;
use serde_json::json;

/// Gives each text a skill of its own, and holds the names that it is warned of against those expected.
#[track_caller]
fn dangling(home: &Home, file: fn(&str) -> String, cases: &[(&str, &[&str])]) {
    for (at, (text, _)) in cases.iter().enumerate() {
        home.write(&format!("~/skills/case-{at}/SKILL.md"), file(text));
    }
    let found = home.found("check", "dangling-route");
    for (at, (case, expected)) in cases.iter().enumerate() {
        let own = found
            .iter()
            .filter(|finding| finding["skill"] == format!("case-{at}"));
        let names: Vec<&str> = own
            .filter_map(|finding| text(&finding["message"]).split(' ').next())
            .collect();
        assert_eq!(names, *expected, "{case}");
    }
}

fn description(text: &str) -> String {
    format!("---\ndescription: {}\n---\nThe body.\n", json!(text))
}

fn body(text: &str) -> String {
    format!("---\ndescription: Brews tea.\narguments: cup\n---\n{text}\n")
}

#[test]
fn a_description_routes_with_use_and_see() {
    let cases: &[(&str, &[&str])] = &[
        (
            "Brews tea. NOT FOR: coffee (use brew-coffee).",
            &["brew-coffee"],
        ),
        ("Brews tea. NOT FOR: coffee (use espresso).", &["espresso"]),
        (
            "NOT FOR: coffee (use hot-drip or cold-drip); cocoa (use `warm-milk`).",
            &["hot-drip", "cold-drip", "warm-milk"],
        ),
        (
            "NOT FOR: coffee (use hot-drip, or cold-drip for summer).",
            &["hot-drip", "cold-drip"],
        ),
        ("Brews tea. Not for coffee → hot-drip.", &["hot-drip"]),
        ("Brews tea. For coffee, use hot-drip.", &["hot-drip"]),
        (
            "Brews tea. Skip it for coffee — use hot-drip instead.",
            &["hot-drip"],
        ),
        ("Brews tea. See hot-drip for coffee.", &["hot-drip"]),
        (
            "Brews tea. For coffee use the kit-drip skill.",
            &["kit-drip"],
        ),
        ("Brews tea, after $warm-pot.", &["warm-pot"]),
        ("Brews tea. Use hot-drip for coffee.", &["hot-drip"]),
        ("NOT FOR: coffee (use espresso instead).", &["espresso"]),
        (
            "NOT FOR: coffee (use hot-drip / cold-drip).",
            &["hot-drip", "cold-drip"],
        ),
    ];
    dangling(&Home::new(), description, cases);
}

#[test]
fn ordinary_words_in_a_description_are_no_routes() {
    let cases: &[(&str, &[&str])] = &[
        ("Brews tea. Use when thirsty.", &[]),
        ("Brews tea. Use lead-free pots.", &[]),
        ("Helps teams use loose-leaf. Always use soft-water.", &[]),
        ("Brews tea in kitchens that use soft-water.", &[]),
        ("Brews tea. Use loose-leaf instead of bags.", &[]),
        ("Brews tea (see steep-times.md).", &[]),
        ("Brews tea (use sparingly).", &[]),
        ("Turns leaf → hot-drink.", &[]),
    ];
    dangling(&Home::new(), description, cases);
}

#[test]
fn a_body_routes_with_links_calls_and_named_skills() {
    let cases: &[(&str, &[&str])] = &[
        ("Then [pour](../pour/SKILL.md#cups).", &["pour"]),
        ("Then [pour](../../skills/pour/SKILL.md).", &["pour"]),
        (
            "Call Skill(pour), then `Skill(skill: \"wash-up\")`.",
            &["pour", "wash-up"],
        ),
        (
            "First $warm-pot $pour-tea, then `$wash-up`.",
            &["warm-pot", "pour-tea", "wash-up"],
        ),
        ("Afterwards use the `wash-up`\nskill.", &["wash-up"]),
        ("NOT FOR: coffee (use hot-drip).", &["hot-drip"]),
        (
            "## Related skills\n\n- `wash-up`: cups\n- **dry-up**\n\n## Pots\n\n- `cast-iron`",
            &["wash-up", "dry-up"],
        ),
        ("Use kit:pour, then use kit:wash.", &["kit:wash"]),
    ];
    dangling(Home::new().plugin("kit", &["pour"]), body, &cases[3..]);
    dangling(&Home::new(), body, &cases[..3]);
}

#[test]
fn examples_variables_and_ordinary_words_in_a_body_are_no_routes() {
    let cases: &[(&str, &[&str])] = &[
        (
            "Use read-only mode, and use `left-pad` (use kebab-case).",
            &[],
        ),
        ("Look in `/tmp`, or at `/steep-time`. Then `/compact`.", &[]),
        (
            "```\n[pour](../pour/SKILL.md) $warm-pot Skill(pour)\n```",
            &[],
        ),
        ("<!-- $warm-pot -->", &[]),
        (
            "It costs $5-10, for $cup-sized pots. Run `cp $pot-old here`.",
            &[],
        ),
        ("In Sass, set `$pot-color`.", &[]),
        (
            "Write Skill(name) or $skill-name, and link [it](../skill-name/SKILL.md).",
            &[],
        ),
        ("Say that you build a `pot-warmer` skill.", &[]),
        ("If it is installed, use the `wash-up` skill.", &[]),
        ("Then use `test:unit`.", &[]),
    ];
    dangling(&Home::new(), body, cases);
}

#[test]
fn a_private_companion_is_absent_on_purpose() {
    let cases: &[(&str, &[&str])] = &[
        (
            "$hot-drip (private Tea Co. companion, not in this pack: hot-drip)",
            &[],
        ),
        (
            "$hot-drip and $cold-drip are private\ncompanions, not in this pack: hot-drip and\n  cold-drip.",
            &[],
        ),
        (
            "Try $hot-drip. For coffee → **hot-drip** (a private house companion, not in this pack)",
            &[],
        ),
        (
            "Try $hot-drip, the private house companion `hot-drip`.",
            &[],
        ),
        (
            "Try [it](../hot-drip/SKILL.md) (private companion, not in this pack).",
            &[],
        ),
        (
            "Private companion, not in this pack: hot-drip, and for cocoa $warm-milk.",
            &["warm-milk"],
        ),
        (
            "Coffee (a private companion, not in this pack) or cocoa, with $warm-milk.",
            &["warm-milk"],
        ),
    ];
    dangling(&Home::new(), body, cases);
}

#[test]
fn a_doubtful_form_is_a_route_once_the_name_is_known_to_be_a_skills() {
    let home = Home::new();
    home.skill("pour")
        .settings(json!({ "skillOverrides": { "pour": "off" } }));
    home.skill_at(
        "~/skills.disabled/2026-01-05-wash-up",
        "description: Washes.",
    );
    home.body("Type `/pour`.\nThen use wash-up.");
    let found = home.found("check", "dangling-route");
    assert_eq!(
        found
            .iter()
            .map(|finding| &finding["line"])
            .collect::<Vec<_>>(),
        [4, 5]
    );
    says(text(&found[0]["message"]), &["pour is off"]);
    says(text(&found[1]["hint"]), &["skillshelf restore wash-up"]);
}

#[test]
fn a_route_may_lead_to_a_plugins_skill_an_alias_a_subagent_or_a_readable_file() {
    let home = Home::new();
    home.plugin("kit", &["pour-tea"])
        .skill_at("~/skills/sink", "name: wash-up\ndescription: Washes.");
    home.write(
        "~/agents/pot-keeper.md",
        "---\nname: pot-keeper\ndescription: Keeps pots.\n---\n",
    );
    home.skill_at("~/spare/dry-up", "description: Dries.");
    dangling(
        &home,
        body,
        &[(
            "$pour-tea $wash-up $pot-keeper [dry](../../spare/dry-up/SKILL.md)",
            &[],
        )],
    );
}

#[test]
fn the_routes_of_a_skill_that_is_off_are_not_followed() {
    let home = Home::new();
    home.body("Then $wash-up.")
        .settings(json!({ "skillOverrides": { "tea": "off" } }));
    assert!(home.findings("check").is_empty());
}

#[test]
fn the_snippet_of_a_long_line_shows_the_route() {
    let home = Home::new();
    home.front(&format!(
        "description: >\n  Brews tea.\n  {}For coffee, use hot-drip.",
        "Très bon. ".repeat(60)
    ));
    says(
        &home.ok("check"),
        &["SKILL.md:4", "For coffee, use hot-drip."],
    );
}

#[test]
fn a_memory_file_advertises_a_command_once_however_it_is_written() {
    let home = Home::new();
    let memory =
        "## Commands\n\n- /get-tea: fetches\n- `/pour now`\n- `/pour`\n\n## API\n\nUse `/cups`.\n";
    home.write("app/AGENTS.md", memory);
    let found = home.found("check", "missing-command");
    assert_eq!(
        found
            .iter()
            .map(|finding| &finding["skill"])
            .collect::<Vec<_>>(),
        ["get-tea", "pour"]
    );
}

#[test]
fn a_plugin_that_is_off_does_not_take_a_built_in_command_with_it() {
    let home = Home::new();
    home.plugin("kit", &["help"])
        .settings(json!({}))
        .write("app/CLAUDE.md", "Run `/help` or `/kit:help`.\n");
    says(
        text(&home.only("missing-command")["message"]),
        &["/kit:help is off"],
    );
}

#[test]
fn a_subagent_cannot_preload_a_skill_that_is_kept_from_the_model() {
    let home = Home::new();
    home.front("description: Brews tea.\ndisable-model-invocation: true")
        .skill("pour");
    home.settings(json!({ "skillOverrides": { "pour": "user-invocable-only" } }));
    home.write(
        "~/agents/host.md",
        "---\nname: host\ndescription: Hosts.\nskills: tea, pour\n---\n",
    );
    says(
        &home.ok("check"),
        &["tea is closed to the model", "pour is set to user-only"],
    );
}

#[test]
fn a_body_routes_from_a_list_of_exclusions_and_by_calling_a_name_a_skill() {
    let cases: &[(&str, &[&str])] = &[
        (
            "## Not for\n\n- Coffee (use hot-drip)\n\n## Tips\n\n- Be gentle (use soft-water)",
            &["hot-drip"],
        ),
        ("Use the hot-drip skill.", &["hot-drip"]),
        ("Use the built-in skill, or use the tea-related skill.", &[]),
        ("Set the `$pot-size` variable.", &[]),
        ("Use the old skill.", &["old"]),
    ];
    dangling(
        Home::new().skill_at("~/skills.disabled/old", "description: Old."),
        body,
        cases,
    );
}

#[test]
fn a_slash_word_in_a_memory_file_is_a_command_only_if_it_reads_as_one() {
    for (text, is_command) in [
        ("Use the /pour command.", true),
        ("Available skills: /pour, /pour", true),
        ("- `/pour-tea` — fills the cups", true),
        ("Run `/pour` to get a cup.", true),
        ("Run the server and open `/cups`.", false),
        ("It answers GET /pour-tea with a cup.", false),
        ("Leaves are in /pour-tea/green.", false),
        ("## Layout\n\n- `/pour-tea`: the sources", false),
    ] {
        let found = Home::new()
            .write("app/CLAUDE.md", text)
            .found("check", "missing-command");
        assert_eq!(found.len(), usize::from(is_command), "{text}");
    }
}

#[test]
fn a_skill_that_is_plainly_another_authors_need_not_be_there() {
    let cases: &[(&str, &[&str])] = &[
        ("Use the `acme:hot-drip` skill.", &[]),
        ("Use the `hot-drip` skill from the acme plugin.", &[]),
        ("Use the `hot-drip` skill (by Acme).", &[]),
        ("Use the `hot-drip` skill, installed separately.", &[]),
        ("Use the `skill-creator` skill.", &[]),
        ("Use the `hot-drip` skill from this plugin.", &["hot-drip"]),
        ("Use the `hot-drip` skill from now on.", &["hot-drip"]),
    ];
    dangling(&Home::new(), body, cases);
}
