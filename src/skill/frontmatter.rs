//! Finds a file's frontmatter and parses it.
//!
//! The fences and the rescue of loose YAML are Claude Code's, the most forgiving reading. `Parse`
//! says whether the rescue was needed, so a stricter agent's view follows without a second parse.

use super::rescue;
use super::text::is_space;
use super::yaml::{self, Error, Fields, Flaw, Limit, Yaml};
use std::ops::Range;

const FENCE: &str = "---";

/// How the frontmatter was read. A flaw's line counts in the whole file.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Parse {
    #[default]
    Absent,
    Strict,
    /// Not YAML, but it reads after some values are quoted.
    Rescued(Flaw),
    /// It has no fields.
    Broken(Flaw),
}

#[derive(Clone, Debug, Default)]
pub struct Frontmatter {
    pub parse: Parse,
    pub fields: Fields,
    /// Where the YAML lies in the file.
    pub source: Range<usize>,
    pub body_start: usize,
}

pub fn read(text: &str) -> Result<Frontmatter, Limit> {
    let Some(source) = between_fences(text) else {
        return Ok(Frontmatter::default());
    };
    let yaml_text = &text[source.clone()];
    let (parse, value) = match yaml::parse(yaml_text) {
        Ok(value) => (Parse::Strict, value),
        Err(Error::Limit(limit)) => return Err(limit),
        Err(Error::Syntax(mut flaw) | Error::UnknownAnchor(mut flaw)) => {
            flaw.line += text[..source.start].matches('\n').count();
            match rescue::parse(yaml_text)? {
                Some(value) => (Parse::Rescued(flaw), value),
                None => (Parse::Broken(flaw), Yaml::Null),
            }
        }
    };
    let fields = match value {
        Yaml::Map(fields) => fields,
        _ => Fields::new(),
    };
    let body = text[source.end + FENCE.len()..].trim_start_matches(is_space);
    Ok(Frontmatter {
        parse,
        fields,
        source,
        body_start: text.len() - body.len(),
    })
}

/// The opening fence is alone on the first line. The closing one is the next `---` anywhere, even
/// in the middle of a value.
fn between_fences(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix(FENCE)?;
    let blank_bytes = rest.len() - rest.trim_start_matches(is_space).len();
    let last_line_end = rest[..blank_bytes].rfind('\n')?;
    let start = FENCE.len() + last_line_end + 1;
    let length = text[start..].find(FENCE)?;
    Some(start..start + length)
}
