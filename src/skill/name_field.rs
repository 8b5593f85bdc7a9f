//! Gives a file's `name` field another value, and leaves every other byte as it is.

use super::document::Document;
use super::frontmatter::Parse;
use super::yaml::Yaml;
use memchr::memmem;

const FIELD: &str = "name";
/// Each try parses the frontmatter, so a name such as `a` is not tried wherever it occurs.
const MAX_TRIES: usize = 32;

/// `old`, which starts at the byte `offset`, becomes `new`.
#[derive(Clone, Debug, PartialEq)]
pub struct NameEdit {
    pub offset: usize,
    pub old: String,
    pub new: String,
}

impl NameEdit {
    /// `None` if the file states no other name, or spells it with escapes or over several lines.
    ///
    /// YAML has many ways to write a field. So each place that has the old name is tried, and the
    /// right one is that after which the parser reads the new name and the same other fields.
    pub fn find(bytes: &[u8], name: &str) -> Option<NameEdit> {
        let before = Document::parse(bytes, "").ok()?;
        let old = before.name.as_deref()?.trim_end();
        if old == name {
            return None;
        }
        let spellings = [name.to_owned(), as_yaml(name)];
        for key in memmem::find_iter(bytes, FIELD).take(MAX_TRIES) {
            let after_key = key + FIELD.len();
            let offset = after_key + memmem::find(&bytes[after_key..], old.as_bytes())?;
            for new in &spellings {
                let edit = NameEdit {
                    offset,
                    old: old.to_owned(),
                    new: new.clone(),
                };
                if is_renamed(&before, &edit.apply(bytes), name) {
                    return Some(edit);
                }
            }
        }
        None
    }

    pub fn apply(&self, bytes: &[u8]) -> Vec<u8> {
        let end = self.offset + self.old.len();
        [&bytes[..self.offset], self.new.as_bytes(), &bytes[end..]].concat()
    }
}

/// Whether `edited` reads as `before` does, but for its name.
fn is_renamed(before: &Document, edited: &[u8], name: &str) -> bool {
    let Ok(after) = Document::parse(edited, "") else {
        return false;
    };
    if before.front.parse == Parse::Strict && after.front.parse != Parse::Strict {
        return false;
    }
    let Some(value @ Yaml::Text(stated)) = after.field(FIELD) else {
        return false;
    };
    let mut expected = before.front.fields.clone();
    expected.insert(FIELD.to_owned(), value.clone());
    stated.trim_end() == name && after.front.fields == expected
}

/// `name` as a value in frontmatter. Three hyphens would end the frontmatter, even within quotes.
pub fn as_yaml(name: &str) -> String {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '-')
        && !name.contains("---")
        && !matches!(&*name.to_lowercase(), "true" | "false" | "null");
    if is_plain {
        return name.to_owned();
    }
    let quoted = serde_json::Value::from(name).to_string();
    quoted.replace("---", "-\\u002d-")
}

#[cfg(test)]
mod tests {
    use super::NameEdit;

    fn renamed(bytes: &[u8], name: &str) -> Option<Vec<u8>> {
        Some(NameEdit::find(bytes, name)?.apply(bytes))
    }

    #[test]
    fn only_the_value_changes_however_the_field_is_written() {
        for shape in [
            "---\nname: @\ndescription: Use old.\n---\n# old\n",
            "\u{feff}---\r\ndescription: The name is old.\r\nname:   @ # old\r\n---\r\nold",
            "---\nmetadata:\n  name: old\nname: \"@\"\n---\n",
            "---\n'name': '@'\n---\n",
            "---\nname: >\n  @\n---\n",
            "---\n{description: old, name: @}\n---\n",
            "---\ndescription: Not YAML: old\nname: @\n---\n",
        ] {
            let result = renamed(shape.replace('@', "old").as_bytes(), "new");
            assert_eq!(result, Some(shape.replace('@', "new").into()), "{shape}");
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_stay() {
        let result = renamed(b"---\ndescription: caf\xe9\nname: old\n---\n\xff", "new");
        assert_eq!(
            result.unwrap(),
            b"---\ndescription: caf\xe9\nname: new\n---\n\xff"
        );
    }

    #[test]
    fn a_name_that_would_read_as_something_else_is_quoted() {
        for name in ["2024", "true", "a: b"] {
            let result = renamed(b"---\nname: old\n---\n", name).unwrap();
            assert_eq!(result, format!("---\nname: \"{name}\"\n---\n").as_bytes());
        }
    }

    #[test]
    fn a_file_without_the_field_gets_none() {
        assert_eq!(
            renamed(b"---\ndescription: x\n---\nname: old\n", "new"),
            None
        );
    }
}
