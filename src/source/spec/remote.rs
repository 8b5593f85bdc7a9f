//! Parses the spellings of a repository. Whatever git or ssh could take for an option or a program
//! to run is turned down.

use super::{Host, Source};
use percent_encoding::percent_decode_str;

const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];
/// These need no scheme before them.
const KNOWN_HOSTS: [&str; 2] = ["github.com/", "gitlab.com/"];

pub fn parse(spec: &str) -> Option<Source> {
    if spec.starts_with('-') || spec.contains(char::is_control) {
        return None;
    }
    if let Some(path) = spec.strip_prefix("gitlab:") {
        return parse(&format!("https://gitlab.com/{path}"));
    }
    let bare = spec.strip_prefix("www.").unwrap_or(spec);
    if KNOWN_HOSTS.iter().any(|host| bare.starts_with(host)) {
        return parse(&format!("https://{spec}"));
    }
    if spec.contains("://") {
        return parse_url(spec);
    }
    let short_form = spec.strip_prefix("github:").unwrap_or(spec);
    match short_form.split_once(':') {
        None => parse_github("https://github.com", short_form),
        Some((host, path)) if is_ssh_address(host, path) => {
            Some(Source::new(Host::Git, spec.to_owned()))
        }
        Some(_) => None,
    }
}

/// Whether `host:path` is safe as git's short form for ssh, as in `git@code.example:pack.git`.
fn is_ssh_address(host: &str, path: &str) -> bool {
    // `name::address` would run a helper program of that name.
    let names_helper = path.starts_with(':');
    let has_option = path.starts_with('-') || host.contains("@-");
    // In `me:secret@host:path`, the password would be shown as a part of the path.
    let has_password = path.contains('@');
    !names_helper && !has_option && !has_password && !host.contains(['/', ' '])
}

fn parse_url(url: &str) -> Option<Source> {
    let (scheme, rest) = url.split_once("://")?;
    let (authority, path) = rest.split_once('/')?;
    let host = authority.rsplit('@').next()?;
    if !SCHEMES.contains(&scheme) || authority.starts_with('-') || host.starts_with('-') {
        return None;
    }
    // What looks like a port and is none is the start of a password with a `/` in it.
    if has_invalid_port(host) {
        return None;
    }
    if scheme.starts_with("http") {
        let mut origin = format!("{scheme}://{authority}");
        let mut host = host;
        if matches!(host, "www.github.com" | "www.gitlab.com") {
            origin = origin.replace(host, &host["www.".len()..]);
            host = &host["www.".len()..];
        }
        // A browser adds a query, such as `?tab=readme`, to the address of a page.
        let (page, query) = path.split_once('?').unwrap_or((path, ""));
        if host == "github.com" {
            return parse_github(&origin, page);
        }
        if page.contains("/_git/") {
            return Some(azure(format!("{origin}/{page}"), query));
        }
        // Only GitLab has such pages, so they give it away on any host.
        if let Some((repository, tree)) =
            page.split_once("/-/tree/").or(page.split_once("/-/blob/"))
        {
            return Some(with_tree_page(gitlab(&origin, repository), tree));
        }
        if host == "gitlab.com" {
            return Some(gitlab(&origin, page));
        }
    }
    Some(Source::new(Host::Git, url.to_owned()))
}

fn has_invalid_port(host: &str) -> bool {
    // An IPv6 address has colons of its own, inside brackets.
    let after_address = host.rsplit(']').next().unwrap_or(host);
    match after_address.split_once(':') {
        Some((_, port)) => port.parse::<u16>().is_err(),
        None => false,
    }
}

/// Azure Repos has the folder and the branch or tag in the query: `?path=/skills&version=GBmain`.
fn azure(url: String, query: &str) -> Source {
    let mut source = Source::new(Host::Git, url);
    for pair in query.split('&') {
        match pair.split_once('=') {
            Some(("path", path)) => {
                let path = decode(path);
                source.subpath = Some(path.trim_matches('/').into());
            }
            Some(("version", version)) => {
                let name = version.strip_prefix("GB").or(version.strip_prefix("GT"));
                source.reference = name.map(decode);
            }
            _ => {}
        }
    }
    source
}

/// `feat/x`, for `feat%2Fx`.
pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Whether this is a plain host name, and not GitHub's own.
pub fn is_enterprise_host(host: &str) -> bool {
    host != "github.com" && is_github_name(host)
}

fn gitlab(origin: &str, repository: &str) -> Source {
    let repository = repository.trim_end_matches('/').trim_end_matches(".git");
    Source::new(Host::Gitlab, format!("{origin}/{repository}.git"))
}

/// `owner/repo`, then `/sub/path` or `/tree/<ref>/<path>`, then `@skill`.
fn parse_github(origin: &str, path: &str) -> Option<Source> {
    let (path, skill) = match path.split_once('@') {
        Some((path, skill)) => (path, Some(skill)),
        None => (path, None),
    };
    let mut parts = path.trim_end_matches('/').splitn(3, '/');
    let owner = parts.next()?;
    let repository = parts.next()?;
    if !is_github_name(owner) || !is_github_name(repository) {
        return None;
    }
    let repository = repository.trim_end_matches(".git");
    let mut source = Source::new(Host::Github, format!("{origin}/{owner}/{repository}.git"));
    source.skill = skill.map(str::to_owned);

    if let Some(rest) = parts.next() {
        match rest.strip_prefix("tree/").or(rest.strip_prefix("blob/")) {
            Some(tree) => source = with_tree_page(source, tree),
            None => source.subpath = Some(rest.into()),
        }
    }
    Some(source)
}

fn is_github_name(name: &str) -> bool {
    if name.is_empty() || name == ".." || name.starts_with('-') {
        return false;
    }
    name.chars()
        .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

/// Adds what follows `tree/` in the address of a web page, such as `main/skills/pdf/SKILL.md`.
fn with_tree_page(mut source: Source, tree: &str) -> Source {
    let (reference, path) = tree.split_once('/').unwrap_or((tree, ""));
    let folder = path.trim_end_matches("SKILL.md").trim_end_matches('/');
    if !reference.is_empty() {
        source.reference = Some(decode(reference));
    }
    if !folder.is_empty() {
        source.subpath = Some(decode(folder).into());
    }
    source
}
