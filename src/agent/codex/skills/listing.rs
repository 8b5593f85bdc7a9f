//! Codex's listing, and how its budget is shared out among the entries. It is worked out with full
//! paths and with short ones, and the better is sent.

use super::discovery::SearchedFolder;
use crate::agent::codex::skills::config::Config;
use crate::agent::codex::{CODEX, FACTS, Model, skills};
use crate::agent::inventory::{AgentListing, AgentSkill, NOTHING_FITS, ONLY_NAME_FITS};
use crate::agent::listing::{Cost, Mode, Unit};
use crate::agent::outcome::Status;
use crate::env::Env;
use crate::skill::candidate::Scope;
use crate::words::{count, thousands};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

const ELLIPSIS: &str = "...";

/// A skill that the model is to be told of.
struct Offer {
    position: usize,
    name: String,
    /// Empty in the mode that sends none.
    description: String,
    path: PathBuf,
}

/// One way to write the listing.
struct Form<'a> {
    roots: Vec<PathBuf>,
    /// What the table of roots takes of the budget.
    charge: usize,
    lines: Vec<Line<'a>>,
    kept: Vec<Option<usize>>,
}

/// Gives each skill that is still listed its entry, or takes it out for want of room.
pub fn fill(
    env: &Env,
    config: &Config,
    skills: &mut [AgentSkill],
    roots: &[SearchedFolder],
) -> AgentListing {
    let version = skills::installed_version(env);
    let defaults = skills::release_defaults(version.as_ref());
    let model = match &env.model {
        // Without `--agent codex`, `--model` is about Claude Code.
        Some(chosen) if CODEX.is_chosen(env) => chosen,
        _ => config.model.as_ref().unwrap_or(&defaults.default_model),
    };
    let omits = config.omit_descriptions;
    let mode = if omits.unwrap_or(!defaults.sends_descriptions) {
        Mode::NamesOnly
    } else {
        Mode::Descriptions
    };
    let budget = budget(config, model);

    let offers = offers(skills, mode);
    let mut form = Form::new(&offers, Vec::new(), 0, budget);
    let roots = aliased_folders(&offers, roots);
    let charge = charge_for(&roots, mode);
    if charge < budget {
        let short = Form::new(&offers, roots, charge, budget);
        if short.merit() > form.merit() {
            form = short;
        }
    }

    for ((offer, line), kept) in offers.iter().zip(&form.lines).zip(form.kept) {
        send(&mut skills[offer.position], line, kept);
    }
    let entries = offers.iter().map(|offer| offer.position).collect();
    let mut listing = AgentListing {
        budget: Some(budget),
        unit: Unit::Tokens,
        model: Some(model.clone()),
        mode: Some(mode),
        version: version.map(|version| version.to_string()),
        preface: root_lines(&form.roots).collect(),
        roots: form.roots,
        ..AgentListing::of(skills, entries)
    };
    listing.cost.add(in_tokens(form.charge));
    listing.wanted.add(in_tokens(form.charge));
    listing
}

fn send(skill: &mut AgentSkill, line: &Line<'_>, kept: Option<usize>) {
    skill.wanted = in_tokens(line.cost(line.description.len()));
    let Some(kept) = kept else {
        return skill.demote(Status::LeftOut, NOTHING_FITS);
    };
    skill.cost = in_tokens(line.cost(kept));
    if kept == 0 || skill.unseen_length.is_none() {
        skill.text = Some(line.text(kept));
    }
    if kept == line.description.len() {
        return;
    }
    if kept == 0 {
        return skill.demote(Status::Dropped, ONLY_NAME_FITS);
    }
    let kept = thousands(line.description[..kept].chars().count());
    let whole = count(line.description.chars().count(), "character");
    let cause = format!("the budget has room for {kept} of its description's {whole}");
    skill.demote(Status::Cut, cause);
}

fn in_tokens(tokens: usize) -> Cost {
    Cost {
        width: tokens,
        tokens,
    }
}

/// In the order of the listing.
fn offers(skills: &[AgentSkill], mode: Mode) -> Vec<Offer> {
    let mut offers = Vec::new();
    for (position, skill) in skills.iter().enumerate() {
        if let Some(path) = &skill.path
            && skill.is_listed()
        {
            offers.push(Offer {
                position,
                name: skill.name.clone(),
                description: match mode {
                    Mode::NamesOnly => String::new(),
                    Mode::Descriptions => shortened(skill.description_or_filler()),
                },
                path: path.clone(),
            });
        }
    }
    offers.sort_by_key(|offer| {
        let skill = &skills[offer.position];
        let rank = match skill.scope {
            Scope::Bundled => 0,
            Scope::Managed => 1,
            Scope::Project => 2,
            _ => 3,
        };
        // Paths compare as bytes, so `x-1/` comes before `x/`.
        let real = skill.real.as_ref().map(|path| path.as_os_str());
        (rank, &skill.name, real)
    });
    offers
}

fn shortened(description: String) -> String {
    let limit = FACTS.max_description;
    if description.chars().count() <= limit {
        return description;
    }
    let start = description.chars().take(limit - ELLIPSIS.len());
    start.chain(ELLIPSIS.chars()).collect()
}

/// The folders that get an alias: each root with a skill to list. For a plugin with only one, its
/// market's folder, which other such plugins can share.
fn aliased_folders(offers: &[Offer], roots: &[SearchedFolder]) -> Vec<PathBuf> {
    let count_in = |root: &SearchedFolder| {
        let paths = offers.iter().map(|offer| &offer.path);
        paths.filter(|path| root.files.contains(*path)).count()
    };
    let mut folders = Vec::new();
    for root in roots.iter().filter(|root| count_in(root) > 0) {
        let mut folder = &root.folder;
        if let Some(plugin) = &root.plugin {
            let is_sibling =
                |other: &&SearchedFolder| other.plugin.iter().any(|it| it.id == plugin.id);
            let siblings = roots.iter().filter(is_sibling);
            if siblings.map(count_in).sum::<usize>() == 1 {
                folder = &plugin.market_folder;
            }
        }
        if !folders.contains(folder) {
            folders.push(folder.clone());
        }
    }
    folders
}

/// By how much the words above the entries, with the table of roots, outgrow those without it.
fn charge_for(roots: &[PathBuf], mode: Mode) -> usize {
    let prose = match mode {
        Mode::NamesOnly => FACTS.prose.names_only,
        Mode::Descriptions => FACTS.prose.descriptions,
    };
    let table: usize = root_lines(roots).map(|line| line.len() + 1).sum();
    tokens(prose.short + table).saturating_sub(tokens(prose.full))
}

/// The lines that say which folder each alias stands for.
fn root_lines(roots: &[PathBuf]) -> impl Iterator<Item = String> {
    let numbered = roots.iter().enumerate();
    numbered.map(|(number, root)| format!("- `r{number}` = `{}`", with_slashes(root)))
}

/// From the longest root that it starts with, if there is one.
fn written_path(path: &Path, roots: &[PathBuf]) -> String {
    let numbered = roots.iter().enumerate();
    let rests = numbered.filter_map(|(number, root)| Some((number, path.strip_prefix(root).ok()?)));
    match rests.min_by_key(|(_, rest)| rest.as_os_str().len()) {
        Some((number, rest)) => format!("r{number}/{}", with_slashes(rest)),
        None => with_slashes(path),
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl<'a> Form<'a> {
    fn new(offers: &'a [Offer], roots: Vec<PathBuf>, charge: usize, budget: usize) -> Form<'a> {
        let line = |offer: &'a Offer| Line {
            name: &offer.name,
            description: &offer.description,
            path: written_path(&offer.path, &roots),
        };
        let lines: Vec<Line<'a>> = offers.iter().map(line).collect();
        Form {
            kept: share_out(&lines, budget - charge),
            lines,
            roots,
            charge,
        }
    }

    /// More entries win, then more characters of description, then a lower cost.
    fn merit(&self) -> (usize, usize, Reverse<usize>) {
        let (mut entries, mut characters, mut cost) = (0, 0, self.charge);
        for (line, kept) in self.lines.iter().zip(&self.kept) {
            if let Some(kept) = *kept {
                entries += 1;
                characters += line.description[..kept].chars().count();
                cost += line.cost(kept);
            }
        }
        (entries, characters, Reverse(cost))
    }
}

const BYTES_PER_TOKEN: usize = 4;

fn budget(config: &Config, model: &str) -> usize {
    let facts = &*FACTS;
    if let Some(tokens) = config.max_tokens {
        return tokens.min(facts.max_budget);
    }
    let (window, ceiling) = match known_model(model) {
        Some(known) => (known.window, known.ceiling),
        None => (facts.unknown_model_window, facts.unknown_model_window),
    };
    let window = config.window.unwrap_or(window).min(ceiling);
    (window * facts.budget_percent / 100).max(1)
}

/// `gpt-6-sol-preview` and `vendor/gpt-6-sol` are both `gpt-6-sol`.
fn known_model(model: &str) -> Option<&'static Model> {
    let model = model.split_once('/').map_or(model, |(_vendor, rest)| rest);
    let mut models = FACTS.models.iter();
    models.find(|known| known.names.iter().any(|name| model.starts_with(name)))
}

pub fn tokens(bytes: usize) -> usize {
    bytes.div_ceil(BYTES_PER_TOKEN)
}

/// One entry, before it is known how much of it is sent.
pub struct Line<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub path: String,
}

impl Line<'_> {
    /// With the first `kept` bytes of the description.
    pub fn text(&self, kept: usize) -> String {
        let Line { name, path, .. } = self;
        match &self.description[..kept] {
            "" => format!("- {name}: (file: {path})"),
            description => format!("- {name}: {description} (file: {path})"),
        }
    }

    /// Of `text(kept)` and its line end, without making it.
    pub fn cost(&self, kept: usize) -> usize {
        let bare = "- : (file: )\n".len() + self.name.len() + self.path.len();
        match kept {
            0 => tokens(bare),
            _ => tokens(bare + kept + " ".len()),
        }
    }
}

/// For each line, the bytes of its description that are sent, or `None` if it is left out.
pub fn share_out(lines: &[Line<'_>], budget: usize) -> Vec<Option<usize>> {
    let bare: usize = lines.iter().map(|line| line.cost(0)).sum();
    match budget.checked_sub(bare) {
        Some(spare) => deal_characters(lines, spare),
        None => keep_what_fits(lines, budget),
    }
}

/// In rounds, each line takes one more character if the rise in its cost can be paid. So all the
/// long descriptions end at about one length.
fn deal_characters(lines: &[Line<'_>], mut spare: usize) -> Vec<Option<usize>> {
    let mut kept = vec![0; lines.len()];
    let mut growing: Vec<usize> = (0..lines.len()).collect();
    while !growing.is_empty() {
        growing.retain(|&position| {
            let (line, length) = (&lines[position], &mut kept[position]);
            let Some(next) = line.description[*length..].chars().next() else {
                return false;
            };
            let rise = line.cost(*length + next.len_utf8()) - line.cost(*length);
            if rise > spare {
                return false;
            }
            spare -= rise;
            *length += next.len_utf8();
            true
        });
    }
    kept.into_iter().map(Some).collect()
}

/// No description is sent. A line that does not fit is left out, and the next is tried.
fn keep_what_fits(lines: &[Line<'_>], mut left: usize) -> Vec<Option<usize>> {
    let mut kept = Vec::new();
    for line in lines {
        if line.cost(0) <= left {
            left -= line.cost(0);
            kept.push(Some(0));
        } else {
            kept.push(None);
        }
    }
    kept
}
