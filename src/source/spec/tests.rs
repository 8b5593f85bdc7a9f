//! Which spellings of a source are understood, and which are turned down.

use super::Source;
use crate::testing::{self, Home};
use anyhow::Result;

/// The host, the label, and the subpath and skill if there are any.
fn parse(spec: &str) -> Result<String> {
    let env = testing::env(&Home::new());
    let source = Source::parse(spec, &env, "/base".as_ref())?;
    let mut parts = vec![format!("{:?}", source.host), source.label()];
    if let Some(subpath) = source.subpath {
        parts.push(subpath.display().to_string());
    }
    if let Some(skill) = source.skill {
        parts.push(skill);
    }
    Ok(parts.join(" "))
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
        (
            "https://www.github.com/acme/pack?tab=readme",
            "Github acme/pack",
        ),
        (
            "www.github.com/acme/pack/tree/v1/my%20skill",
            "Github acme/pack#v1 my skill",
        ),
        ("acme/pack#feat%2Fx@a%20b", "Github acme/pack#feat/x a b"),
        ("gitlab.com/g/pack", "Gitlab https://gitlab.com/g/pack.git"),
        (
            "https://code.example/o/p/_git/pack?path=/skills/a&version=GBdev",
            "Git https://code.example/o/p/_git/pack#dev skills/a",
        ),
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
        "a/b#%2D-exec=x",
        "a/b/tree/main/%2E%2E/c",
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
