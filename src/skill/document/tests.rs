//! How a file is read, from its fences to its limits.

use super::Document;
use crate::skill::frontmatter::Parse;

fn file(text: &str) -> Document {
    Document::parse(text.as_bytes(), "Skill").unwrap()
}

fn fenced(frontmatter: &str) -> String {
    format!("---\n{frontmatter}\n---\nThe body.\n")
}

fn front(frontmatter: &str) -> Document {
    file(&fenced(frontmatter))
}

fn limit(frontmatter: &str) -> Option<String> {
    let error = Document::parse(fenced(frontmatter).as_bytes(), "Skill").err();
    error.map(|limit| limit.to_string())
}

#[track_caller]
fn descriptions(cases: &[(&str, &str)]) {
    for (frontmatter, description) in cases {
        assert_eq!(
            front(frontmatter).description,
            *description,
            "{frontmatter:?}"
        );
    }
}

#[test]
fn frontmatter_opens_only_with_a_bare_fence_on_the_first_line() {
    for (text, description) in [
        ("---  \ndescription: a\n---  \nBody", "a"),
        ("\u{feff}---\ndescription: a\n---\n", "a"),
        ("\n---\ndescription: a\n---\n", "---"),
        (" ---\ndescription: a\n---\n", "---"),
        ("----\ndescription: a\n---\n", "----"),
        ("--- # note\ndescription: a\n---\n", "--- # note"),
        ("---\ndescription: a\n", "---"),
    ] {
        assert_eq!(file(text).description, description, "{text:?}");
    }
}

#[test]
fn frontmatter_closes_at_the_first_three_dashes_anywhere() {
    let cut = front("description: before --- after\ndisable-model-invocation: true");
    assert_eq!(
        (cut.description.as_str(), cut.hidden_from_model),
        ("before", false)
    );
    assert_eq!(
        front("description: \"before --- after\"").description,
        "after\""
    );
}

#[test]
fn yaml_is_read_by_the_core_schema() {
    descriptions(&[
        ("description: first\ndescription: last", "last"),
        ("description: fix issue #12", "fix issue"),
        ("description: 1.50", "1.5"),
        ("description: true", "true"),
        ("description: yes", "yes"),
        ("description: !odd tagged", "tagged"),
        ("text: &text shared\ndescription: *text", "shared"),
        ("base: &base {description: merged}\n<<: *base", "merged"),
        ("description: >\n  one\n  two", "one two"),
        ("description: \"\\ud83d\\ude80 up\"", "🚀 up"),
        ("Description: other key", "The body."),
        ("- a list", "The body."),
    ]);
}

#[test]
fn loose_values_are_rescued_by_quoting() {
    for description in [
        "Use when: asked",
        "[draft] notes",
        "@team review",
        "`code` first",
        r#"a: "b" \ c"#,
    ] {
        let doc = front(&format!(
            "description: {description}\ndisable-model-invocation: true"
        ));
        assert!(
            matches!(doc.front.parse, Parse::Rescued(_)),
            "{description}"
        );
        assert_eq!(
            (doc.description.as_str(), doc.hidden_from_model),
            (description, true)
        );
    }
    assert_eq!(
        front("description: tabs\nmetadata:\n\tkey: 1").description,
        "tabs"
    );
}

#[test]
fn the_rescue_turns_a_comment_into_text() {
    let hidden = "disable-model-invocation: true # why";
    assert!(front(&format!("description: sound\n{hidden}")).hidden_from_model);
    assert!(!front(&format!("description: not: sound\n{hidden}")).hidden_from_model);
}

#[test]
fn what_cannot_be_rescued_loads_with_no_fields() {
    for flawed in [
        "description: 'it's'",
        "description: \"say \"hi\" now\"",
        "description: ends in:",
        "description: a\nkey2: b: c",
        "description: a\nmetadata:\n  note: b: c",
        "description: a: b\nwhen_to_use: >\n  one\n  two",
        "description: \"one\ntwo\"",
    ] {
        let doc = front(&format!("{flawed}\ndisable-model-invocation: true"));
        assert!(matches!(doc.front.parse, Parse::Broken(_)), "{flawed}");
        assert_eq!(
            (doc.description.as_str(), doc.hidden_from_model),
            ("The body.", false),
            "{flawed}"
        );
    }
}

#[test]
fn a_flaw_is_placed_by_its_line_in_the_file() {
    assert!(
        matches!(front("name: a\ndescription: b: c").front.parse, Parse::Rescued(flaw) if flaw.line == 3)
    );
}

#[test]
fn a_crlf_file_is_rescued_unless_quoting_could_change_a_meaning() {
    for (frontmatter, description) in [
        ("description: plain", "plain"),
        ("description: >\n  one\n  two", "one two"),
        ("description: Use when: asked", "Use when: asked"),
        (
            "description: Use when: asked\nmodel: opus # why",
            "The body.",
        ),
    ] {
        assert_eq!(
            file(&fenced(frontmatter).replace('\n', "\r\n")).description,
            description,
            "{frontmatter}"
        );
    }
}

#[test]
fn four_words_are_true_and_all_else_is_false() {
    let cases = [
        ("true", true),
        ("YES", true),
        ("' on '", true),
        ("1", true),
        ("false", false),
        ("y", false),
        ("", false),
        ("2", false),
        ("{a: 1}", false),
    ];
    for (value, truth) in cases {
        let doc = front(&format!(
            "disable-model-invocation: {value}\nuser-invocable: {value}"
        ));
        assert_eq!(
            (doc.hidden_from_model, doc.user_invocable),
            (truth, truth),
            "{value}"
        );
    }
    assert!(front("description: a").user_invocable);
}

#[test]
fn a_skill_waits_for_paths_unless_they_match_everything() {
    let cases: [(&str, &[&str]); 7] = [
        ("src/**, docs/*.md", &["src/**", "docs/*.md"]),
        ("src/*.{ts,tsx}", &["src/*.{ts,tsx}"]),
        ("[a.md, 5]", &["a.md"]),
        ("'**/*'", &["**/*"]),
        ("'**'", &[]),
        ("['**/**', '']", &[]),
        ("5", &[]),
    ];
    for (value, patterns) in cases {
        assert_eq!(front(&format!("paths: {value}")).paths, patterns, "{value}");
    }
}

#[test]
fn without_a_description_the_first_line_of_the_body_stands_in() {
    for frontmatter in [
        "description:",
        "description: ' '",
        "description: [a]",
        "description: {a: b}",
    ] {
        descriptions(&[(frontmatter, "The body.")]);
    }
    let hundred = "x".repeat(100);
    let cut = "x".repeat(97) + "...";
    for (text, description) in [
        ("\n\n## A title \nMore", "A title"),
        ("#hashtag", "#hashtag"),
        (" \n", "Skill"),
        (&hundred, &hundred),
        (&"x".repeat(101), &cut),
    ] {
        assert_eq!(
            (file(text).description.as_str(), file(text).has_description),
            (description, false)
        );
    }
}

#[test]
fn bytes_that_are_not_utf8_are_replaced_and_utf16_is_noticed() {
    assert_eq!(
        Document::parse(b"---\ndescription: caf\xe9\n---\n", "")
            .unwrap()
            .description,
        "caf\u{fffd}"
    );
    let wide: Vec<u8> = "\u{feff}---\ndescription: a\n---\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let doc = Document::parse(&wide, "").unwrap();
    assert!(doc.utf16 && !doc.has_description);
}

#[test]
fn each_limit_lets_its_size_through_and_is_named_one_past_it() {
    let sized = |bytes: usize| format!("a: {}", "x".repeat(bytes - "a: \n".len()));
    let flow = |depth: usize| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
    let block = |depth: usize| {
        (0..depth)
            .map(|level| format!("{}a:\n", " ".repeat(level)))
            .collect::<String>()
    };
    let aliases = |count: usize| format!("a: &a x\nb: [{}]", "*a, ".repeat(count));
    for (within, past, name) in [
        (sized(65_536), sized(65_537), "64 KB"),
        (flow(64), flow(65), "limit of 64"),
        (block(64), block(65), "limit of 64"),
        (aliases(100), aliases(101), "100 aliases"),
    ] {
        assert_eq!(limit(&within), None, "{name}");
        assert!(
            limit(&past).is_some_and(|limit| limit.contains(name)),
            "{name}"
        );
    }
}

#[test]
fn few_aliases_that_expand_without_end_are_refused() {
    let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(9));
    let laughs = format!("k0: &k0 ha\n{}", (1..=10).map(level).collect::<String>());
    let wide = format!("a: &a {}\nb: [{}]", "x".repeat(60_000), "*a, ".repeat(99));
    for bomb in [laughs, wide, "a: &a [*a]".to_owned()] {
        assert!(limit(&bomb).is_some(), "{bomb:.40}");
    }
}

#[test]
fn asterisks_in_prose_are_no_aliases() {
    assert_eq!(
        limit(&format!("description: Uses {}", "*stress* ".repeat(200))),
        None
    );
}
