//! Tells that a skill which a text names is plainly another author's, and so need not be there.

use super::prose::Sentence;

/// Widely used skills that Anthropic publishes, and that packs name without saying whose they are.
const WELL_KNOWN: [&str; 12] = [
    "algorithmic-art",
    "brand-guidelines",
    "canvas-design",
    "claude-api",
    "doc-coauthoring",
    "frontend-design",
    "internal-comms",
    "mcp-builder",
    "skill-creator",
    "theme-factory",
    "web-artifacts-builder",
    "webapp-testing",
];

// "Acme's `x` skill", "the third-party x".
pattern!(
    SAID_BEFORE,
    r"(?:[A-Za-z]{3}['’]s|(?i-u:third-party|external|official|upstream|community))(?: own| official)?(?: skills?:?)? [`*/$]*$"
);
// "x from the acme plugin", "x (by Acme)", "x, installed separately", "x (github.com/acme/kit)".
pattern!(
    SAID_AFTER,
    r"^\S+(?: skill)?[ ,(—–-]+(?:(?:from|by) (?:[A-Z@]|https?:|\[|`?[\w-]+/[\w-]+)|(?:from|in|part of) (?:the |an? )?(?:\S+ ){1,2}(?:plugin|pack|marketplace|collection|repo)|(?:https?://)?github\.com|(?i-u:third-party|external)[,;)]|(?:\w+ ){1,2}separately)"
);
pattern!(
    OWN_PACK,
    r"^[^.;]{0,80}\b(?:this|same|our) (?:plugin|pack|marketplace|collection|repo)"
);
pattern!(
    CONTRACTION,
    r"(?i)\b(?:let|that|here|there|what|pack|plugin)['’]s [`*/$]*$"
);

/// `offset` is where `text` names the skill.
pub fn is_another_authors(name: &str, text: &str, offset: usize) -> bool {
    if WELL_KNOWN.contains(&name) {
        return true;
    }
    let sentence = Sentence::around(text, offset);
    let said_before =
        SAID_BEFORE.is_match(sentence.before) && !CONTRACTION.is_match(sentence.before);
    let said_after = SAID_AFTER.is_match(sentence.after) && !OWN_PACK.is_match(sentence.after);
    said_before || said_after
}
