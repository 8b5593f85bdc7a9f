//! Routes in a description: "For tables, see xlsx-tools", "Not for slides (use pptx)".

use super::prose::last_word;
use super::routes::{Comma, Hit, Named, lead_in};
use regex::Captures;

pattern!(
    EXCLUSION,
    r"(?i-u)\b(?:not for|do not use|don't use|skip when)\b"
);

/// "Projects that use x-y" describes, and does not send anywhere.
const SUBJECTS: &str = "that which who to they you we not don't never always and already users teams people developers";
/// What goes on to say when the other skill is the right one: "use x-y for tables".
const PURPOSES: [&str; 7] = ["for", "or", "and", "when", "if", "to", "first"];

/// `skill_name` is the `name` field of the skill that `text` describes.
pub fn find<'a>(text: &'a str, skill_name: Option<&str>) -> Vec<Hit<'a>> {
    let family = skill_name.and_then(family_prefix);
    let exclusion = EXCLUSION.find(text).map(|found| found.start());
    let mut hits = Vec::new();
    for found in lead_in().captures_iter(text) {
        let offset = found.get_match().end();
        let Some(first) = Named::parse(&text[offset..]) else {
            continue;
        };
        let lead = LeadIn::new(text, &found, exclusion);
        for named in first.with_following(lead.comma()) {
            let is_sure = if named.is_compound() {
                Some(lead.is_sure_compound(&named, family))
            } else {
                lead.judge_plain(&named)
            };
            if let Some(is_sure) = is_sure {
                hits.push(Hit {
                    name: named.name,
                    offset,
                    is_sure,
                });
            }
        }
    }
    hits
}

/// The `seo-` of `seo-audit`, which the other skills of its pack tend to share.
fn family_prefix(name: &str) -> Option<&str> {
    Some(&name[..=name.find('-')?])
}

/// What the words before a name say about it.
struct LeadIn<'a> {
    /// The description up to the verb or arrow.
    before: &'a str,
    is_see: bool,
    /// It comes after "not for" or the like, where authors name the skill to take instead.
    is_after_exclusion: bool,
    /// It tells the reader to go somewhere.
    sends: bool,
}

impl<'a> LeadIn<'a> {
    fn new(text: &'a str, found: &Captures<'_>, exclusion: Option<usize>) -> LeadIn<'a> {
        let start = found.get_match().start();
        let before = text[..start].trim_end();
        let is_after_exclusion = exclusion.is_some_and(|exclusion| exclusion < start);
        let verb = found.get(1).map(|verb| verb.as_str().to_lowercase());
        let points = match verb.as_deref() {
            Some(verb) => verb == "use" || verb == "see",
            // An arrow.
            None => is_after_exclusion,
        };
        LeadIn {
            before,
            is_see: verb.as_deref() == Some("see"),
            is_after_exclusion,
            sends: points && !ends_in_subject(before),
        }
    }

    fn opens_bracket(&self) -> bool {
        self.before.ends_with('(')
    }

    fn comma(&self) -> Comma {
        if self.opens_bracket() {
            Comma::Continues
        } else {
            Comma::Ends
        }
    }

    /// `x-y` may always be a route. It is not a sure one where it may be an adjective, as in "use
    /// read-only mode".
    fn is_sure_compound(&self, named: &Named<'_>, family: Option<&str>) -> bool {
        if !self.sends {
            return false;
        }
        if named.ends_clause() || named.is_replacement() || named.is_called_skill() {
            return true;
        }
        let opens_sentence = self.before.ends_with('.');
        if opens_sentence && named.is_followed_by(&["for"]) {
            return true;
        }
        let is_sibling = family.is_some_and(|prefix| named.name.starts_with(prefix));
        let expects_skill =
            self.is_after_exclusion || self.opens_bracket() || self.is_see || is_sibling;
        expects_skill && named.is_followed_by(&PURPOSES)
    }

    /// Whether the route is sure. A single word is mostly just a word, as in "use when asked".
    /// That gives `None`.
    fn judge_plain(&self, named: &Named<'_>) -> Option<bool> {
        let fills_bracket = self.opens_bracket() && named.closes_bracket();
        if self.sends && self.is_after_exclusion && (named.is_replacement() || fills_bracket) {
            return Some(true);
        }
        if named.is_marked {
            return Some(named.is_called_skill());
        }
        if self.sends && (named.is_replacement() || named.ends_clause() || named.is_called_skill())
        {
            return Some(false);
        }
        None
    }
}

fn ends_in_subject(text: &str) -> bool {
    if !text.ends_with(char::is_alphabetic) {
        return false;
    }
    let word = last_word(text);
    SUBJECTS.split(' ').any(|subject| subject == word)
}
