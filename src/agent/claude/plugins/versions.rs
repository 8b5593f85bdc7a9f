//! Version ranges as npm writes them, which is how a dependency names the versions that will do.

use semver::{Version, VersionReq};

/// False if either is not understood.
pub fn satisfies(version: &str, range: &str) -> bool {
    let Some(version) = coerce(version) else {
        return false;
    };
    range
        .split("||")
        .filter_map(requirement)
        .any(|requirement| requirement.matches(&version))
}

/// `v1.2` is read as `1.2.0`.
fn coerce(text: &str) -> Option<Version> {
    if let Ok(version) = Version::parse(text.trim_start_matches('v')) {
        return Some(version);
    }
    let digits = &text[text.find(|c: char| c.is_ascii_digit())?..];
    let numeric = digits
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?;
    let mut parts = numeric.split('.').map_while(|part| part.parse().ok());
    let major = parts.next()?;
    let minor = parts.next().unwrap_or(0);
    let patch = parts.next().unwrap_or(0);
    Some(Version::new(major, minor, patch))
}

/// In Cargo's spelling, comparisons are joined by commas, and an exact version needs its `=`.
fn requirement(range: &str) -> Option<VersionReq> {
    let range = match range.split_once(" - ") {
        Some((lowest, highest)) => format!(">={lowest} <={highest}"),
        None => range.to_owned(),
    };
    let mut comparisons = Vec::new();
    let mut operator = String::new();
    for word in range.split_whitespace() {
        let version = word.trim_start_matches(['<', '>', '=', '^', '~']);
        operator += &word[..word.len() - version.len()];
        if version.is_empty() {
            continue;
        }
        if operator.is_empty() {
            operator.push('=');
        }
        if !matches!(version, "*" | "x" | "X") {
            comparisons.push(format!("{operator}{}", version.trim_start_matches('v')));
        }
        operator.clear();
    }
    if comparisons.is_empty() {
        return Some(VersionReq::STAR);
    }
    VersionReq::parse(&comparisons.join(",")).ok()
}

#[cfg(test)]
mod tests {
    use super::satisfies;

    #[test]
    fn ranges_mean_what_they_mean_to_npm() {
        for range in [
            "^2",
            "~2.1",
            "2.x",
            ">= 1 <3",
            "1 || 2",
            "2.0 - 2.2",
            "v2.1.0",
            "*",
        ] {
            assert!(satisfies("2.1.0", range), "{range}");
        }
        for range in ["^1", "2.0.0", "~2.0", ">=1 <2", "junk"] {
            assert!(!satisfies("2.1.0", range), "{range}");
        }
        assert!(satisfies("v1.2", "^1.2"));
        assert!(!satisfies("2.1.0-beta.1", "^2"));
        assert!(!satisfies("unknown", "*"));
    }
}
