//! The ways to spell a source, as the `skills` installer has them: a folder, or a repository with
//! an optional `#reference@skill`.

mod remote;
#[cfg(test)]
mod tests;

use crate::env::Env;
use crate::error::refuse;
use anyhow::{Result, bail};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Github,
    Gitlab,
    Git,
    Local,
}

/// A repository or folder to take skills from. No part of it can be taken for an option by git, or
/// lead out of the repository.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub host: Host,
    /// The URL without credentials, or the folder. This is all that is shown or stored.
    pub url: String,
    /// The URL as it was given. It goes to git alone.
    secret_url: String,
    /// A branch, tag or commit.
    pub reference: Option<String>,
    /// The folder of the repository to search.
    pub subpath: Option<PathBuf>,
    /// The one skill that was asked for.
    pub skill: Option<String>,
}

/// Not derived, which would print the credentials.
impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.label())
    }
}

impl Source {
    /// A relative folder is taken from `base`.
    pub fn parse(given: &str, env: &Env, base: &Path) -> Result<Source> {
        let spec = given.trim();
        if names_folder(spec, base) {
            let folder = env.locate_from(base, spec.as_ref());
            return Ok(Source::new(
                Host::Local,
                folder.to_string_lossy().into_owned(),
            ));
        }
        let (repository, fragment) = spec.split_once('#').unwrap_or((spec, ""));
        let (reference, skill) = fragment.split_once('@').unwrap_or((fragment, ""));
        let Some(mut source) = remote::parse(repository) else {
            return Err(unusable(given, "it is neither a repository nor a folder"));
        };
        if !reference.is_empty() {
            source.reference = Some(remote::decode(reference));
        }
        if !skill.is_empty() {
            source.skill = Some(remote::decode(skill));
        }
        source.validate().map_err(|cause| unusable(given, cause))?;
        Ok(source)
    }

    /// A source as the user typed it. With `GH_HOST`, `owner/repo` is on that GitHub Enterprise
    /// server. What was recorded or configured keeps its meaning, whatever the variable says.
    pub fn parse_typed(given: &str, env: &Env) -> Result<Source> {
        let host = env.var("GH_HOST").map(str::trim);
        let Some(host) = host.filter(|host| remote::is_enterprise_host(host)) else {
            return Source::parse(given, env, &env.cwd);
        };
        let origin = format!("https://{host}/");
        let spec = given.trim();
        let short_form = spec.strip_prefix(&origin).unwrap_or(spec);
        let source = Source::parse(short_form, env, &env.cwd)?;
        if source.host != Host::Github || short_form.contains("github.com/") {
            return Ok(source);
        }
        let url = source.url.replacen("https://github.com/", &origin, 1);
        Ok(Source {
            host: Host::Git,
            secret_url: url.clone(),
            url,
            ..source
        })
    }

    fn new(host: Host, url: String) -> Source {
        let shown = match host {
            Host::Local => url.clone(),
            _ => redact(&url).into_owned(),
        };
        Source {
            host,
            url: shown,
            secret_url: url,
            reference: None,
            subpath: None,
            skill: None,
        }
    }

    /// With `None`, it keeps the reference that it has.
    pub fn with_reference(mut self, reference: Option<String>) -> Result<Source> {
        if reference.is_some() {
            self.reference = reference;
        }
        if let Err(cause) = self.validate() {
            bail!("cannot use the source {}: {cause}", self.label());
        }
        Ok(self)
    }

    /// The same repository at one commit, whose id is in hexadecimal.
    pub fn at_commit(&self, commit: &str) -> Source {
        Source {
            reference: Some(commit.to_owned()),
            ..self.clone()
        }
    }

    fn validate(&self) -> Result<(), &'static str> {
        if let Some(reference) = &self.reference
            && !is_plain_reference(reference)
        {
            return Err("that is no branch, tag or commit");
        }
        if let Some(subpath) = &self.subpath
            && !only_descends(subpath)
        {
            return Err("its path leads out of the repository");
        }
        Ok(())
    }

    pub fn url_for_git(&self) -> &str {
        &self.secret_url
    }

    /// `owner/repo` on GitHub, and otherwise the URL or the folder.
    pub fn name(&self) -> &str {
        match self.url.strip_prefix("https://github.com/") {
            Some(repository) => repository.trim_end_matches(".git"),
            None => &self.url,
        }
    }

    /// The name with the reference, as in `owner/repo#v2`.
    pub fn label(&self) -> String {
        match &self.reference {
            Some(reference) => format!("{}#{reference}", self.name()),
            None => self.name().to_owned(),
        }
    }

    /// What git said, without the credentials, which it may repeat.
    pub fn scrub(&self, text: &str) -> String {
        scrub(text, &self.secret_url)
    }
}

/// A bare word is a folder if there is one of that name. `a/b` never is: it means GitHub.
fn names_folder(spec: &str, base: &Path) -> bool {
    if spec.starts_with(['.', '~', '/']) || Path::new(spec).is_absolute() {
        return true;
    }
    let is_bare_word = !spec.is_empty() && !spec.contains(['/', ':']);
    is_bare_word && base.join(spec).is_dir()
}

/// Whether git takes it for a name, and not for an option, a refspec or a pattern.
fn is_plain_reference(reference: &str) -> bool {
    let is_special = |c: char| c.is_whitespace() || c.is_control() || ":*?[\\^~".contains(c);
    !reference.starts_with(['-', '+']) && !reference.contains(is_special)
}

fn only_descends(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_)))
}

fn unusable(spec: &str, cause: &str) -> anyhow::Error {
    let shown = redact_unparsed(spec);
    refuse(
        format!("cannot use the source {shown}: {cause}"),
        "Give owner/repo, a git URL or a folder.",
    )
}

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
fn redact_unparsed(spec: &str) -> String {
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
