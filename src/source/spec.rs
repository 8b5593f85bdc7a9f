//! The ways to spell a source, as the `skills` installer has them.

use crate::env::Env;
use crate::error::refuse;
use anyhow::Result;
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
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

#[derive(Clone, PartialEq)]
pub struct Source {
    pub host: Host,
    /// The URL without credentials, or the folder. This is all that is shown or stored.
    pub url: String,
    /// The URL as it was given. It goes to git alone.
    secret_url: String,
    pub reference: Option<String>,
    pub subpath: Option<PathBuf>,
    pub skill: Option<String>,
}

impl std::fmt::Debug for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.label())
    }
}

impl Source {
    /// A relative folder is taken from `base`.
    pub fn parse(spec: &str, env: &Env, base: &Path) -> Result<Source> {
        let wrong = |why: &str| {
            // In what does not parse, a password can be anywhere before the last `@`.
            let hidden = spec
                .rsplit_once('@')
                .filter(|(before, _)| before.contains(':'));
            let shown = hidden.map_or_else(|| spec.to_owned(), |(_, after)| format!("…@{after}"));
            refuse(
                format!("cannot use the source {}: {why}", redact(&shown)),
                "Give owner/repo, a git URL or a folder.",
            )
        };
        let spec = spec.trim();
        let is_path = spec.starts_with(['.', '~', '/']) || Path::new(spec).is_absolute();
        if is_path || (!spec.is_empty() && !spec.contains(['/', ':']) && base.join(spec).is_dir()) {
            return Ok(Source::at(
                Host::Local,
                env.locate_from(base, spec.as_ref())
                    .to_string_lossy()
                    .into_owned(),
            ));
        }
        let (rest, fragment) = spec.split_once('#').unwrap_or((spec, ""));
        let (reference, skill) = fragment.split_once('@').unwrap_or((fragment, ""));
        let mut source =
            remote(rest).ok_or_else(|| wrong("it is neither a repository nor a folder"))?;
        source.reference = Some(reference.to_owned())
            .filter(|text| !text.is_empty())
            .or(source.reference);
        source.skill = Some(skill.to_owned())
            .filter(|text| !text.is_empty())
            .or(source.skill);
        source.check().map_err(wrong)?;
        Ok(source)
    }

    pub fn with_reference(mut self, reference: Option<String>) -> Result<Source> {
        self.reference = reference.or(self.reference);
        self.check()
            .map_err(|why| anyhow::anyhow!("cannot use the source {}: {why}", self.label()))?;
        Ok(self)
    }

    fn check(&self) -> Result<(), &'static str> {
        let odd = |text: &String| {
            text.starts_with(['-', '+'])
                || text.contains(|c: char| {
                    c.is_whitespace() || c.is_control() || ":*?[\\^~".contains(c)
                })
        };
        if self.reference.as_ref().is_some_and(odd) {
            return Err("that is no branch, tag or commit");
        }
        if self
            .subpath
            .iter()
            .flat_map(|path| path.components())
            .any(|part| !matches!(part, Component::Normal(_)))
        {
            return Err("its path leads out of the repository");
        }
        Ok(())
    }

    fn at(host: Host, url: String) -> Source {
        let shown = if host == Host::Local {
            url.clone()
        } else {
            redact(&url).into_owned()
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

    pub fn url_for_git(&self) -> &str {
        &self.secret_url
    }

    /// `owner/repo` on GitHub, and otherwise the URL or the folder.
    pub fn name(&self) -> &str {
        self.url
            .strip_prefix("https://github.com/")
            .map_or(&self.url, |repo| repo.trim_end_matches(".git"))
    }

    pub fn label(&self) -> String {
        self.reference.as_ref().map_or_else(
            || self.name().to_owned(),
            |reference| format!("{}#{reference}", self.name()),
        )
    }

    /// What git said, without the credentials, which it may repeat.
    pub fn scrub(&self, text: &str) -> String {
        let secrets = SECRET
            .captures_iter(&self.secret_url)
            .filter_map(|found| found.iter().skip(1).flatten().last());
        let parts = secrets
            .flat_map(|secret| secret.as_str().split([':', '@', '?', '=', '&']))
            .filter(|part| part.len() > 3);
        parts.fold(redact(text).into_owned(), |text, part| {
            text.replace(part, "…")
        })
    }
}

/// A web URL's user part or query, or any other URL's password.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(https?://)([^/\s]*@)|(\w+://)([^/:\s]*:[^/\s]*@)|(\?[^#\s']+)")
        .expect("valid")
});

pub fn redact(text: &str) -> Cow<'_, str> {
    SECRET.replace_all(text, "$1$3")
}

fn remote(spec: &str) -> Option<Source> {
    if spec.starts_with('-') || spec.contains(char::is_control) {
        return None;
    }
    if let Some(path) = spec.strip_prefix("gitlab:") {
        return remote(&format!("https://gitlab.com/{path}"));
    }
    if spec.starts_with("github.com/") {
        return remote(&format!("https://{spec}"));
    }
    let Some((scheme, rest)) = spec.split_once("://") else {
        return match spec.strip_prefix("github:").unwrap_or(spec).split_once(':') {
            // `name::address` would run a helper program of that name.
            Some((host, path)) => (!path.starts_with([':', '-'])
                && !host.contains(['/', ' '])
                && !host.contains("@-")
                && !path.contains('@'))
            .then(|| Source::at(Host::Git, spec.to_owned())),
            None => github(
                "https://github.com",
                spec.strip_prefix("github:").unwrap_or(spec),
            ),
        };
    };
    let (authority, path) = rest.split_once('/')?;
    let (origin, host) = (
        format!("{scheme}://{authority}"),
        authority.rsplit('@').next()?,
    );
    if !["https", "http", "ssh", "git", "file"].contains(&scheme)
        || authority.starts_with('-')
        || host.starts_with('-')
    {
        return None;
    }
    // What looks like a port and is none is the start of a password with a `/` in it.
    let port = host
        .rsplit(']')
        .next()?
        .split_once(':')
        .map(|(_, port)| port);
    if port.is_some_and(|port| port.parse::<u16>().is_err()) {
        return None;
    }
    let is_web = scheme.starts_with("http");
    if is_web && host == "github.com" {
        return github(&origin, path);
    }
    let (repo, tree) = path
        .split_once("/-/tree/")
        .map_or((path, None), |(repo, tree)| (repo, Some(tree)));
    if is_web && (host == "gitlab.com" || tree.is_some()) {
        let url = format!(
            "{origin}/{}.git",
            repo.trim_end_matches('/').trim_end_matches(".git")
        );
        return Some(in_tree(
            Source::at(Host::Gitlab, url),
            tree.unwrap_or_default(),
        ));
    }
    Some(Source::at(Host::Git, spec.to_owned()))
}

/// `owner/repo`, then `/sub/path` or `/tree/<ref>/<path>`, then `@skill`.
fn github(origin: &str, path: &str) -> Option<Source> {
    let (path, skill) = path
        .split_once('@')
        .map_or((path, None), |(path, skill)| (path, Some(skill.to_owned())));
    let mut parts = path.trim_end_matches('/').splitn(3, '/');
    let is_name = |name: &&str| {
        !name.is_empty()
            && !name.starts_with('-')
            && *name != ".."
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let (owner, repo) = (
        parts.next().filter(is_name)?,
        parts.next().filter(is_name)?.trim_end_matches(".git"),
    );
    let source = Source {
        skill,
        ..Source::at(Host::Github, format!("{origin}/{owner}/{repo}.git"))
    };
    Some(match parts.next() {
        Some(rest) => match rest.strip_prefix("tree/").or(rest.strip_prefix("blob/")) {
            Some(tree) => in_tree(source, tree),
            None => Source {
                subpath: Some(rest.into()),
                ..source
            },
        },
        None => source,
    })
}

fn in_tree(source: Source, tree: &str) -> Source {
    let (reference, path) = tree.split_once('/').unwrap_or((tree, ""));
    let path = path.trim_end_matches("SKILL.md").trim_end_matches('/');
    Source {
        reference: (!reference.is_empty()).then(|| reference.to_owned()),
        subpath: (!path.is_empty()).then(|| path.into()),
        ..source
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, Home};

    fn parse(spec: &str) -> Result<String> {
        let env = testing::env(&Home::new());
        let source = Source::parse(spec, &env, "/base".as_ref())?;
        let subpath = source
            .subpath
            .as_ref()
            .map(|path| path.display().to_string());
        Ok(format!(
            "{:?} {} {}",
            source.host,
            source.label(),
            [subpath, source.skill]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ")
        )
        .trim()
        .to_owned())
    }

    #[test]
    fn every_spelling_of_the_installer_is_understood() {
        for (spec, meaning) in [
            ("acme/pack", "Github acme/pack"),
            ("github:acme/pack/sub/path", "Github acme/pack sub/path"),
            ("acme/pack@pdf", "Github acme/pack pdf"),
            ("acme/pack#v2@pdf", "Github acme/pack#v2 pdf"),
            ("https://github.com/acme/pack.git", "Github acme/pack"),
            (
                "https://github.com/acme/pack/tree/main/skills/pdf",
                "Github acme/pack#main skills/pdf",
            ),
            (
                "gitlab:group/sub/pack",
                "Gitlab https://gitlab.com/group/sub/pack.git",
            ),
            (
                "https://code.example/g/pack/-/tree/dev/a",
                "Gitlab https://code.example/g/pack.git#dev a",
            ),
            (
                "git@code.example:g/pack.git#v1",
                "Git git@code.example:g/pack.git#v1",
            ),
            (
                "ssh://git@code.example/pack",
                "Git ssh://git@code.example/pack",
            ),
            ("ssh://git@[::1]:2222/pack", "Git ssh://git@[::1]:2222/pack"),
            ("github.com/acme/pack", "Github acme/pack"),
            ("../pack", "Local /pack"),
            ("./why?not", "Local /base/why?not"),
        ] {
            assert_eq!(parse(spec).unwrap(), meaning, "{spec}");
        }
    }

    #[test]
    fn nothing_becomes_an_option_a_helper_or_a_way_out() {
        for spec in [
            "--upload-pack=x",
            "-x/y",
            "a/b#--exec=x",
            "ext::sh -c x",
            "ssh://-oProxyCommand=x/y",
            "a/b/../../c",
            "a/b#x:y",
            "",
            "fd://1/x",
        ] {
            assert!(parse(spec).is_err(), "{spec}");
        }
    }

    #[test]
    fn credentials_are_never_shown() {
        assert_eq!(
            parse("https://me:s3cret@code.example/p.git?token=abcd").unwrap(),
            "Git https://code.example/p.git"
        );
        assert_eq!(
            parse("https://s3cret@github.com/acme/pack").unwrap(),
            "Github acme/pack"
        );
        for spec in [
            "ftp://me:s3cret@code.example/p",
            "https://me:s3cret/x@code.example/p",
            "me:s3cret@code.example:p",
        ] {
            assert!(
                !parse(spec).unwrap_err().to_string().contains("s3cret"),
                "{spec}"
            );
        }
    }
}
