//! A skill's description and `when_to_use` as the listing has them, before the cap.

use super::cleaning::clean;
use crate::skill::document::{Document, Measured};

impl Document {
    pub fn summary(&self) -> &Measured {
        self.cached_summary
            .get_or_init(|| summarise(&self.description, &self.when_to_use))
    }
}

/// The text of a workflow outside a plugin, which Claude Code does not clean.
pub fn verbatim(doc: &Document) -> Measured {
    if doc.when_to_use.is_empty() {
        return Measured::new(doc.description.clone());
    }
    Measured::new(format!("{} - {}", doc.description, doc.when_to_use))
}

pub fn summarise(description: &str, when_to_use: &str) -> Measured {
    let mut text = clean(description);
    if !when_to_use.is_empty() {
        text += " - ";
        text += &clean(when_to_use);
    }
    Measured::new(text)
}

#[cfg(test)]
mod tests {
    use crate::skill::document::Document;
    use proptest::prelude::*;

    #[track_caller]
    fn summaries(cases: &[(&str, &str)]) {
        for (frontmatter, summary) in cases {
            let text = format!("---\n{frontmatter}\n---\nThe body.\n");
            let doc = Document::parse(text.as_bytes(), "Skill").unwrap();
            assert_eq!(doc.summary().text, *summary, "{frontmatter:?}");
        }
    }

    #[test]
    fn when_to_use_is_appended_untrimmed() {
        summaries(&[
            ("description: ' a '\nwhen_to_use: <b>", "a - &lt;b&gt;"),
            ("description: a\nwhen_to_use: >\n  b", "a - b "),
            ("description: a\nwhen_to_use: [b, c]", "a - b,c"),
            ("description: a\nwhen_to_use: {b: c}", "a - [object Object]"),
            ("description: a\nwhen_to_use: ''", "a"),
            ("description: a\nwhen-to-use: b", "a"),
        ]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1500))]

        #[test]
        fn any_file_parses_to_a_summary_that_is_safe_for_one_line(
            text in r#"(---\r?\n)?(description: |paths: |when_to_use: |<<: |---|\r?\n|  |: |[&*]a|\\ud83d|[\[\]{}"'|>#!?,\t\x1b\\-]|.){0,30}(\n---\n.{0,4})?"#,
            stray in prop::collection::vec(any::<u8>(), 0..3),
        ) {
            let doc = Document::parse(&[text.as_bytes(), &stray].concat(), "Skill").unwrap();
            prop_assert!(!doc.summary().text.contains(|c: char| c.is_control() || c == '<'));
            prop_assert!(doc.text.ends_with(doc.body()) && doc.text.contains(doc.front_text()));
        }
    }
}
