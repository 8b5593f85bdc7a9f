//! The rules that look at one skill.

use crate::home::Home;

const FILE: &str = "~/skills/tea/SKILL.md";
const TEA: &str = "---\ndescription: Brews tea.\n---\nBoil water.\n";

fn used_with<'a>(home: &'a Home, version: &str) -> &'a Home {
    let mut session = home.session("app", 1.0);
    (session.version, session.text) = (version.to_owned(), String::new());
    session.listing(&["- tea: Brews tea.".to_owned()]).save();
    home
}

rules! {
    "wrong-case" error a_skill_file_must_be_named_in_capitals: "check",
        |home| home.write("~/skills/tea/skill.md", TEA),
        |home| home.skill("tea").write("~/skills/tea/references/skill.md", TEA);
    "dangling-link" error a_link_must_lead_somewhere: "check",
        |home| home.link("~/skills/tea", "../gone"),
        |home| home.write("~/kept/SKILL.md", TEA).link("~/skills/tea", "../kept");
    "link-as-text" error a_file_that_is_only_a_path_was_a_link: "check",
        |home| home.write(FILE, "../../shared/tea/SKILL.md").write("~/skills/pot", "../shared/pot"),
        |home| home.write("~/commands/go.md", "/review").write("~/skills/NOTES", "Tea and/or coffee");
    "refused-name" error a_reserved_name_is_refused_but_a_longer_one_is_not: "check",
        |home| home.skill("anthropic-skills"),
        |home| home.skill("anthropic-skills-tea");
    "too-large" error a_file_may_have_a_million_bytes_and_no_more: "check",
        |home| home.write(FILE, TEA.to_owned() + &" ".repeat(1_000_001 - TEA.len())),
        |home| home.write(FILE, TEA.to_owned() + &" ".repeat(1_000_000 - TEA.len()));
    "unreadable" error a_folder_named_like_the_file_cannot_be_read: "check",
        |home| home.folder(FILE),
        |home| home.write(FILE, b"---\ndescription: Brews th\xe9.\n---\n");

    "frontmatter-misplaced" error frontmatter_must_be_on_line_one_but_an_example_need_not: "check",
        |home| home.write(FILE, format!("\n{TEA}")),
        |home| home.write(FILE, format!("# Tea\n\n```\n{TEA}```\n"));
    "yaml-broken" error yaml_that_no_rescue_mends_is_an_error: "check",
        |home| home.front("description: \"Brews\" tea\" now\"\n  - steep: ["),
        |home| home.front("description: Brews: tea.");
    "yaml-rescued" warning an_unquoted_colon_needs_the_rescue: "check",
        |home| home.front("description: Brews: tea."),
        |home| home.front("description: \"Brews: tea.\"");
    "cut-by-fence" warning three_dashes_cut_the_frontmatter_but_not_the_body: "check",
        |home| home.front("description: Brews tea --- green or black."),
        |home| home.body("Boil --- then wait.\n\n---\n\nPour.");
    "cut-by-comment" warning a_hash_after_a_space_cuts_an_unquoted_description: "check",
        |home| home.front("description: Brews tea\n  in pot #2 only."),
        |home| home.front("description: Brews C# tea.\nwhen_to_use: \"For pot #2.\"");
    "cut-by-cap" warning a_description_may_fill_the_cap_and_no_more: "check",
        |home| home.front(&format!("description: {}", "t".repeat(1537))),
        |home| home.front(&format!("description: {}", "t".repeat(1536)));
    "no-description" warning a_skill_needs_a_description_or_when_to_use: "check",
        |home| home.front("name: tea"),
        |home| home.front("when_to_use: For tea.");
    "near-miss-key" warning a_misspelt_key_is_told_and_an_own_key_is_not: "check",
        |home| home.front("description: Brews tea.\nuser_invocable: false"),
        |home| home.front("description: Brews tea.\nversion: 2\ntriggers: thirst\nagents: all\nmode: hot");
    "junk-boolean" warning a_boolean_must_be_one_that_claude_code_knows: "check",
        |home| home.front("description: Brews tea.\ndisable-model-invocation: always"),
        |home| home.front("description: Brews tea.\ndisable-model-invocation: \"Yes\"");
    "utf-16" error utf_16_is_an_error_and_a_utf_8_mark_is_not: "check",
        |home| home.write(FILE, format!("\u{feff}{TEA}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        |home| home.write(FILE, format!("\u{feff}{TEA}"));
    "uncallable" warning a_skill_must_be_open_to_the_user_or_the_model: "check",
        |home| home.front("description: Brews tea.\ndisable-model-invocation: true\nuser-invocable: false"),
        |home| home.front("description: Brews tea.\nuser-invocable: false");
    "newer-field" warning a_field_is_held_against_the_version_in_the_transcripts: "check",
        |home| used_with(home, "2.1.217").front("description: Brews tea.\nbackground: true"),
        |home| used_with(home, "2.1.218").front("description: Brews tea.\nbackground: true");

    "long-body" note a_body_may_have_500_lines_and_no_more: "check",
        |home| home.body(&["Stir."; 501].join("\n")),
        |home| home.body(&["Stir."; 500].join("\n"));
    "dangling-route" warning a_route_must_lead_to_a_skill: "check",
        |home| home.front("description: \"Brews tea. NOT FOR: coffee (use brew-coffee).\""),
        |home| home.front("description: \"Brews tea. NOT FOR: coffee (use brew-coffee).\"").skill("brew-coffee");
    "missing-file" warning a_link_must_lead_to_a_file: "check",
        |home| home.body("Read [the times](references/times.md)."),
        |home| home.body("Read [the times](references/times.md#green).").write("~/skills/tea/references/times.md", "");

    "tool-grant" note allowed_tools_are_a_grant_and_disallowed_ones_are_not: "check",
        |home| home.front("description: Brews tea.\nallowed-tools: Read, Bash(kettle:*)"),
        |home| home.front("description: Brews tea.\ndisallowed-tools: Bash");
    "blanket-bash" warning only_a_projects_grant_of_every_command_is_a_warning: "check",
        |home| home.skill_at("app/.claude/skills/pot", "description: Warms pots.\nallowed-tools: Read Bash"),
        |home| home
            .skill_at("app/.claude/skills/pot", "description: Warms pots.\nallowed-tools: Bash(kettle on:*)")
            .front("description: Brews tea.\nallowed-tools: Bash");
    "shell-line" note a_shell_line_is_told_and_a_macro_in_a_code_span_is_not: "check",
        |home| home.body("The kettle is at !`kettle --degrees`."),
        |home| home.body("Prefer `assert_eq!` to `assert!` here.");
    "skill-hooks" note hooks_in_the_frontmatter_are_told: "check",
        |home| home.front("description: Brews tea.\nhooks:\n  Stop:\n    - hooks:\n        - command: kettle off"),
        |home| home.front("description: Brews tea.\nmetadata:\n  hooks: none");
    "scripts" note a_script_is_told_and_a_page_about_one_is_not: "check",
        |home| home.skill("tea").write("~/skills/tea/scripts/boil.sh", "kettle on\n"),
        |home| home.skill("tea").write("~/skills/tea/scripts/boil.sh.md", "How it works.\n");

    "standard-yaml" error the_standard_refuses_brackets_except_in_a_text: "check --standard",
        |home| home.front("name: tea\ndescription: Brews tea.\nallowed-tools: [Read]"),
        |home| home.front("name: tea\ndescription: >\n  Brews tea.\n  Kinds: [green]\nallowed-tools:\n  - Read");
    "standard-name" error the_standard_wants_the_folders_name: "check --standard",
        |home| home.front("name: Tea\ndescription: Brews tea."),
        |home| home.skill_at("~/skills/thé-2", "name: thé-2\ndescription: Brews tea.");
    "standard-length" error the_standard_counts_a_description_in_characters: "check --standard",
        |home| home.front(&format!("name: tea\ndescription: {}", "t".repeat(1025))),
        |home| home.front(&format!("name: tea\ndescription: {}", "茶".repeat(1024)));
    "standard-field" error the_standard_wants_own_keys_under_metadata: "check --standard",
        |home| home.front("name: tea\ndescription: Brews tea.\nversion: 2"),
        |home| home.front("name: tea\ndescription: Brews tea.\nmetadata:\n  version: 2");
}
