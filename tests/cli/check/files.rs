//! What counts as a reference to a file.

use super::text;
use crate::home::Home;

fn missing(home: &Home) -> Vec<String> {
    let path = |message: &str| Some(message.split_once(" is missing")?.0.to_owned());
    home.found("check", "missing-file")
        .iter()
        .filter_map(|finding| path(text(&finding["message"])))
        .collect()
}

#[test]
fn links_rooted_paths_and_paths_to_read_must_be_there() {
    let body = "[a](./a.md) ![b](assets/b.png)\n[c](${CLAUDE_SKILL_DIR}/c.md)\nRun `{baseDir}/scripts/d.py`.\n\
                See `references/e.md`.\nRead `reference/f.md`.\n\n```bash\nsh \"${CLAUDE_SKILL_DIR}/g.sh\"\n```";
    assert_eq!(
        missing(Home::new().body(body)),
        [
            "./a.md",
            "assets/b.png",
            "c.md",
            "scripts/d.py",
            "references/e.md",
            "reference/f.md",
            "g.sh"
        ]
    );
}

#[test]
fn a_link_in_a_fenced_example_or_a_code_span_is_no_finding() {
    let home = Home::new();
    home.body("Write `T[x](y.md)`.\n\n````markdown\n```\n[a](a.md)\n```\n[b](b.md) ${CLAUDE_SKILL_DIR}/c.sh\n````");
    assert!(home.findings("check").is_empty());
}

#[test]
fn placeholders_sites_and_the_projects_own_files_are_not_looked_for() {
    let body = "[a](url) [b](path/to/b.md) [c](https://example.com/c.md) [d](example.com/d.html) [e](#top) \
                [f](wiki/page) [g]({{file}}.md)\n\nRun `scripts/build.sh`. For example, see `references/h.md`.\n\n\
                In `other-skill`, see `references/i.md`. It keeps notes in `${CLAUDE_SKILL_DIR}/notes.json`.";
    assert_eq!(missing(Home::new().body(body)), [""; 0]);
}

#[test]
fn an_escaped_link_finds_its_file() {
    let home = Home::new();
    home.body("[a](th%C3%A9%20vert.md) [b](100%.md)")
        .write("~/skills/tea/thé vert.md", "");
    assert_eq!(missing(&home), ["100%.md"]);
}

#[test]
fn a_path_that_is_only_named_is_missed_when_most_beside_it_are_there() {
    let home = Home::new();
    home.body("- `references/green.md`\n- `references/black.md`\n- `references/white.md`");
    assert_eq!(
        missing(home.write("~/skills/tea/references/green.md", "")),
        [""; 0]
    );
    assert_eq!(
        missing(home.write("~/skills/tea/references/black.md", "")),
        ["references/white.md"]
    );
}

#[test]
fn a_path_may_start_at_the_top_of_the_project_or_the_plugin() {
    let home = Home::new();
    let plugin = "~/plugins/cache/market/kit/1.0.0";
    home.project_skill("pot")
        .append("app/.claude/skills/pot/SKILL.md", "[a](docs/a.md)\n")
        .write("app/docs/a.md", "");
    home.plugin("kit", &["cup"])
        .write(&format!("{plugin}/b.md"), "")
        .append(
            &format!("{plugin}/skills/cup/SKILL.md"),
            "[b](${CLAUDE_PLUGIN_ROOT}/b.md) [c](${CLAUDE_PLUGIN_ROOT}/c.md)\n",
        );
    assert_eq!(missing(&home), ["${CLAUDE_PLUGIN_ROOT}/c.md"]);
}

#[test]
fn a_bare_reference_and_a_script_that_makes_something_count_and_a_sample_link_does_not() {
    let body = "See references/a.md for more.\n\nTo create it, run `${CLAUDE_SKILL_DIR}/b.sh`.\n\nFormat: [name](c.md)\n\n\
                Cite them like [d](src/d.rs).\n\n![alt text](e.png)\n\nCall handlers[name](event.data).";
    assert_eq!(missing(Home::new().body(body)), ["references/a.md", "b.sh"]);
}

#[test]
fn a_script_that_the_body_runs_must_be_there() {
    let body = "Run `python scripts/a.py`.\n\n```bash\nuv run scripts/b.py --all\n./scripts/c.sh\n```\n\n\
                ```\nnode ./scripts/d.mjs\npython3 -u scripts/there.py\n```";
    let home = Home::new();
    home.body(body).write("~/skills/tea/scripts/there.py", "");
    let expected = [
        "scripts/a.py",
        "scripts/b.py",
        "scripts/c.sh",
        "scripts/d.mjs",
    ];
    assert_eq!(missing(&home), expected);
}

#[test]
fn a_script_of_the_project_or_one_that_the_reader_writes_is_not_looked_for() {
    for body in [
        "```sh\ncd app\npython scripts/a.py\n```",
        "```yaml\nrun: python scripts/a.py\n```",
        "In your project, run `bash scripts/a.sh`.",
        "Create `scripts/a.py`. Then run `python scripts/a.py`.",
        "Work in a clone of the tool.\n\n```\npython scripts/a.py\n```",
        "Run `python scripts/<name>.py`, or `python manage.py`.",
    ] {
        assert_eq!(missing(Home::new().body(body)), [""; 0], "{body}");
    }
}

#[test]
fn a_file_said_to_be_in_another_skill_is_not_looked_for() {
    let home = Home::new();
    home.body(
        "See `references/a.md` in the `pdf` skill.\n\nThe pdf skill's [b](references/b.md) helps.\n\n\
         Read [c](../pdf/references/c.md).\n\nSee `references/d.md` in this skill.",
    );
    assert_eq!(missing(&home), ["references/d.md"]);
    home.skill("pdf");
    assert_eq!(
        missing(&home),
        ["../pdf/references/c.md", "references/d.md"]
    );
}

#[test]
fn a_file_that_git_ignores_or_the_set_up_makes_is_only_a_note() {
    for (file, content, level) in [
        ("app/.gitignore", "dist/\n", "note"),
        ("app/.claude/skills/a/.gitignore", "api.md\n", "note"),
        ("app/.claude/skills/a/dist/api.md.tmpl", "", "note"),
        ("app/scripts/setup.sh", "docs > $SKILL/dist/api.md", "note"),
        ("app/Makefile", "api.md:\n\tdocs", "note"),
        ("app/Makefile", "other.md:\n\tdocs", "warning"),
        ("app/.gitignore", "*.md\n!SKILL.md\n!api.md\n", "warning"),
        ("app/.gitignore", ".claude/\n", "warning"),
    ] {
        let home = Home::new();
        let skill = "---\ndescription: Does a.\n---\nSee [the API](dist/api.md).\n";
        home.write("app/.claude/skills/a/SKILL.md", skill)
            .write(file, content);
        let found = home.found("check", "missing-file");
        assert_eq!(found[0]["level"], level, "{file}: {content}");
    }
}
