//! Asks on the terminal which of a source's skills to install.

use super::package::Package;
use crate::features::command::output::Column::{Left, Right};
use crate::features::command::output::{Output, to_stderr};
use crate::shelf::Shelf;
use crate::skill::candidate::{Kind, Scope};
use crate::words::{clip, count, inert, tokens};
use anyhow::{Context, Result, bail, ensure};
use globset::Glob;
use std::collections::BTreeSet;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Of fewer skills, the preview before the question says all that there is to say.
pub const MANY: usize = 3;
/// What the number, the tokens and the gaps take of a line.
const OTHER_COLUMNS: usize = 18;
const QUESTION: &str = "Which? Numbers (1 4-6), names, globs or all; Enter for none: ";

/// The names of the skills that the user picks. Fails if that is none. `notes` go below the list.
pub fn skills(
    shelf: &Shelf,
    packages: &[Package],
    scope: Scope,
    notes: &[String],
) -> Result<Vec<String>> {
    let (present, mut offered): (Vec<&Package>, Vec<&Package>) = packages
        .iter()
        .partition(|package| is_there(shelf, package, scope));
    ensure!(
        !offered.is_empty(),
        "all of its {} are installed already",
        count(present.len(), "skill")
    );
    offered.sort_by_key(|package| &package.candidate.name);
    let mut out = list(shelf, &offered, present.len());
    out.lines(notes);
    out.flush();

    let names: Vec<&str> = offered
        .iter()
        .map(|it| it.candidate.name.as_str())
        .collect();
    loop {
        write!(io::stderr(), "{QUESTION}")?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        match chosen(&answer, &names) {
            Ok(chosen) if chosen.is_empty() => bail!("nothing was changed"),
            Ok(chosen) => return Ok(chosen.iter().map(|at| names[*at].to_owned()).collect()),
            Err(error) => to_stderr("error", &error.to_string()),
        }
    }
}

fn is_there(shelf: &Shelf, package: &Package, scope: Scope) -> bool {
    let mut namesakes = shelf.named(&package.candidate.name);
    namesakes.any(|row| row.candidate.scope == scope && row.candidate.kind == Kind::Skill)
}

fn list(shelf: &Shelf, offered: &[&Package], present: usize) -> Output {
    let (columns, _) = crossterm::terminal::size().unwrap_or((80, 0));
    let widths = offered.iter().map(|package| package.candidate.name.width());
    let room = usize::from(columns).saturating_sub(widths.max().unwrap_or(0) + OTHER_COLUMNS);

    let mut total = 0;
    let mut rows = Vec::new();
    for (index, package) in offered.iter().enumerate() {
        let cost = package.cost(shelf).tokens;
        total += cost;
        rows.push([
            (index + 1).to_string(),
            package.candidate.name.to_string(),
            tokens(cost),
            clip(&inert(package.candidate.description()), room).into_owned(),
        ]);
    }
    let mut out = Output::default();
    out.table([Right(""), Left("Name"), Right("Tokens"), Left("")], rows);
    let skills = count(offered.len(), "skill");
    out.line(format!(
        "{skills}, {} tokens in every session.",
        tokens(total)
    ));
    if present > 0 {
        let skills = count(present, "skill");
        out.line(format!("Not listed, since installed already: {skills}."));
    }
    out
}

/// The positions in `names` that an answer means.
fn chosen(answer: &str, names: &[&str]) -> Result<BTreeSet<usize>> {
    let mut chosen = BTreeSet::new();
    for word in answer.replace(',', " ").split_whitespace() {
        if let Some((first, last)) = range(word) {
            let is_listed = 1 <= first && first <= last && last <= names.len();
            ensure!(is_listed, "{word} is not within 1 to {}", names.len());
            chosen.extend(first - 1..last);
            continue;
        }
        let word = word.to_lowercase();
        let means_all = word == "all" && !names.contains(&"all");
        let glob = Glob::new(if means_all { "*" } else { &word });
        let glob = glob.with_context(|| format!("{word} is neither a name nor a glob"))?;
        let glob = glob.compile_matcher();
        let matches: Vec<usize> = (0..names.len())
            .filter(|at| glob.is_match(names[*at]))
            .collect();
        ensure!(!matches.is_empty(), "{word} is not in the list");
        chosen.extend(matches);
    }
    Ok(chosen)
}

/// `4-6`, or `4` for that one alone.
fn range(word: &str) -> Option<(usize, usize)> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    Some((first.parse().ok()?, last.parse().ok()?))
}
