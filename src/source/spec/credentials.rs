//! Keeps the passwords and tokens in a URL out of everything that is shown or stored.

use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

/// A shorter piece of a secret is not looked for by itself: it would match ordinary words.
const MIN_SECRET_LENGTH: usize = 4;

/// A web URL's user part, any other URL's user part if it has a password, or a query.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?i)(?<web_scheme>https?://)(?<user>[^/\s]*@)",
        r"|(?<scheme>\w+://)(?<password>[^/:\s]*:[^/\s]*@)",
        r"|(?<query>\?[^#\s']+)",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

/// The text without the credentials of any URL in it.
pub fn redact(text: &str) -> Cow<'_, str> {
    SECRET.replace_all(text, "${web_scheme}${scheme}")
}

/// In what does not parse, a password can be anywhere before the last `@`.
pub fn redact_unparsed(spec: &str) -> String {
    match spec.rsplit_once('@') {
        Some((before, after)) if before.contains(':') => redact(&format!("…@{after}")).into_owned(),
        _ => redact(spec).into_owned(),
    }
}

/// Redacts `text`, and also hides each piece of the credentials of `url` that stands alone in it.
pub fn scrub(text: &str, url: &str) -> String {
    let mut scrubbed = redact(text).into_owned();
    for found in SECRET.captures_iter(url) {
        let secret = found
            .name("user")
            .or(found.name("password"))
            .or(found.name("query"));
        let Some(secret) = secret else {
            continue;
        };
        for piece in secret.as_str().split([':', '@', '?', '=', '&']) {
            if piece.len() >= MIN_SECRET_LENGTH {
                scrubbed = scrubbed.replace(piece, "…");
            }
        }
    }
    scrubbed
}
