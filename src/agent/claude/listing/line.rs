//! One line of the listing, `- name (alias): description`, and what it costs.

use crate::agent::claude::budget::Budget;
use crate::agent::claude::cleaning::{category, clean, is_hidden};
use crate::agent::claude::facts::FACTS;
use crate::agent::listing::{Cost, LINE_END_TOKENS};
use crate::agent::outcome::{Outcome, Status};
use crate::agent::setup::Setup;
use crate::skill::candidate::{Bundled, Candidate, Kind, Scope};
use crate::skill::document::{Document, Measured};
use crate::skill::text::{Cut, first_units, units, width};
use crate::skill::tokens::Counts;
use icu_properties::props::GeneralCategoryGroup;
use std::borrow::Cow;

/// The line as the budget sees it once our mod has emptied the description, without and with what
/// follows the name. `when_to_use` is out of the mod's reach until then.
pub fn trimmed_costs(budget: &Budget, candidate: &Candidate, outcome: &Outcome) -> (Cost, Cost) {
    let (head, whole) = trimmed_texts(budget, candidate, outcome);
    let cost = |text: &str| Cost::of(text, budget.tokenizer);
    (cost(&head), cost(&whole))
}

pub fn trimmed_texts(
    budget: &Budget,
    candidate: &Candidate,
    outcome: &Outcome,
) -> (String, String) {
    let head = name_and_alias(outcome);
    let when_to_use = candidate.doc.as_ref().map_or("", |doc| &doc.when_to_use);
    let mut rest = summarise("", when_to_use);
    if rest.units > budget.cap {
        rest = cut(&rest.text, budget.cap);
    }
    let whole = format!("{head}: {}", rest.text);
    (head, whole)
}

/// The line without its description. A name-only skill loses its alias too.
pub fn short_text(outcome: &Outcome) -> String {
    if outcome.status == Status::NameOnly {
        return format!("- {}", outcome.name);
    }
    name_and_alias(outcome)
}

/// The line with its description. `None` for a bundled skill, whose description is not known.
pub fn full_text(budget: &Budget, candidate: &Candidate, outcome: &Outcome) -> Option<String> {
    let summary = summary(candidate, outcome, budget.cap)?;
    Some(format!("{}: {}", name_and_alias(outcome), summary.text))
}

pub fn short_cost(budget: &Budget, outcome: &Outcome) -> Cost {
    Cost::of(&short_text(outcome), budget.tokenizer)
}

/// What a candidate's line costs with its description, listed or not. Nothing, if it could never
/// have one.
pub fn full_cost(setup: &Setup, budget: &Budget, candidate: &Candidate, outcome: &Outcome) -> Cost {
    let head = name_and_alias(outcome) + ": ";
    if let Some(summary) = summary(candidate, outcome, budget.cap) {
        let counts = Counts::of(&head) + summary.counts;
        return Cost {
            width: width(&head) + summary.width,
            tokens: budget.tokenizer.estimate(counts) + LINE_END_TOKENS,
        };
    }
    let Some(bundled) = &candidate.bundled else {
        return Cost::default();
    };
    let Some(uncapped) = bundled_width(setup, bundled) else {
        return Cost::default();
    };
    // The cap counts a line end inside the description, which has no width.
    let line_ends = bundled.line_ends.iter();
    let kept_line_ends = line_ends.filter(|&&unit| unit < budget.cap - 1).count();
    let narrowest = width(&head);
    let widest = narrowest.saturating_add(budget.cap - kept_line_ends);
    Cost::of_width(uncapped.clamp(narrowest, widest), budget.tokenizer)
}

/// The recorded width of a bundled skill's line. Some depend on how Claude Code is started.
fn bundled_width(setup: &Setup, bundled: &Bundled) -> Option<usize> {
    let usual = bundled.width?;
    if let Some(entrypoint) = setup.settings.var(&setup.env, "CLAUDE_CODE_ENTRYPOINT")
        && let Some(widths) = FACTS.entrypoints.get(&entrypoint)
        && let Some(&width) = widths.get(&bundled.name)
    {
        return Some(width);
    }
    Some(usual)
}

fn name_and_alias(outcome: &Outcome) -> String {
    match &outcome.alias {
        Some(alias) => format!("- {} ({alias})", outcome.name),
        None => format!("- {}", outcome.name),
    }
}

/// The description as it is listed, cut to `cap` UTF-16 units.
fn summary<'a>(
    candidate: &'a Candidate,
    outcome: &Outcome,
    cap: usize,
) -> Option<Cow<'a, Measured>> {
    let doc = candidate.doc.as_ref()?;
    let whole = match &outcome.qualifier {
        None if candidate.kind == Kind::Workflow && candidate.scope != Scope::Plugin => {
            Cow::Owned(verbatim(doc))
        }
        None => Cow::Borrowed(doc.summary()),
        Some(folder) => {
            let scoped = doc.description.clone() + &scope_suffix(folder, &candidate.name, outcome);
            Cow::Owned(summarise(&scoped, &doc.when_to_use))
        }
    };
    if whole.units <= cap {
        return Some(whole);
    }
    Some(Cow::Owned(cut(&whole.text, cap)))
}

fn cut(text: &str, cap: usize) -> Measured {
    let Cut { kept, splits_pair } = first_units(text, cap - 1);
    if !splits_pair {
        return Measured::new(format!("{kept}…"));
    }
    // Half of a surrogate pair is sent as U+FFFD, but is measured as nothing.
    let mut measured = Measured::new(format!("{kept}\u{fffd}…"));
    measured.width -= 1;
    measured
}

/// Part of the listing's format: a qualified entry cannot be reproduced without it.
fn scope_suffix(folder: &str, name: &str, outcome: &Outcome) -> String {
    if outcome.only_alias_clashes {
        return format!(
            " (from {folder}/.claude/skills — applies when working on files under {folder}/)"
        );
    }
    format!(
        " (scoped to {folder}/ — use this instead of the unscoped \"{name}\" skill when the files \
         being changed are under {folder}/)"
    )
}

impl Document {
    pub fn summary(&self) -> &Measured {
        self.cached_summary
            .get_or_init(|| summarise(&self.description, &self.when_to_use))
    }
}

pub fn summarise(description: &str, when_to_use: &str) -> Measured {
    let mut text = clean(description);
    if !when_to_use.is_empty() {
        text += " - ";
        text += &clean(when_to_use);
    }
    Measured::new(text)
}

/// The text of a workflow outside a plugin, which Claude Code does not clean.
fn verbatim(doc: &Document) -> Measured {
    if doc.when_to_use.is_empty() {
        return Measured::new(doc.description.clone());
    }
    Measured::new(format!("{} - {}", doc.description, doc.when_to_use))
}

const MAX_UNITS: usize = 256;

impl Candidate {
    /// The alias that its frontmatter asks for. Precedence decides whether it gets it.
    ///
    /// In a plugin it replaces the last part of the name: `kit:deploy` with `name: ship` asks for
    /// `kit:ship`. Outside one, a command has none.
    pub fn wanted_alias(&self) -> Option<String> {
        let stated = self.doc.as_ref()?.name.as_ref()?;
        let alias = match (self.scope, self.kind) {
            (_, Kind::Workflow | Kind::Subagent) => return None,
            (Scope::Plugin, _) => {
                let prefix = &self.name[..=self.name.rfind(':')?];
                format!("{prefix}{}", stated.strip_prefix(prefix).unwrap_or(stated))
            }
            (_, Kind::Skill) => stated.clone(),
            (_, Kind::Command) => return None,
        };
        if self.name == alias {
            return None;
        }
        Some(alias)
    }
}

/// Whether the listing can show this as an alias.
pub fn is_alias(name: &str) -> bool {
    !name.is_empty() && units(name) <= MAX_UNITS && name.chars().all(is_allowed)
}

fn is_allowed(c: char) -> bool {
    let word_chars = GeneralCategoryGroup::Letter
        .union(GeneralCategoryGroup::Number)
        .union(GeneralCategoryGroup::Mark);
    "_.:-".contains(c) || (word_chars.contains(category(c)) && !is_hidden(c))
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
