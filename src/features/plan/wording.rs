//! The notes, the question and the advice that come with a change.

use super::{
    Advice, ArrivalNote, DepartureNote, Note, PackageNote, PluginNote, Question, SettingNote,
};
use crate::env::Env;
use crate::features::archive::dependents::Exposure;
use crate::shelf::Shelf;
use crate::words::{count, some_of, tokens};
use std::fmt;

/// How many of the files that mention a skill are named.
const MAX_PLACES: usize = 10;

impl Question {
    pub fn text(&self) -> String {
        match self {
            Question::InstallMod => {
                "Install a small mod that makes plugins' skills and subagents obey their states?"
                    .to_owned()
            }
            Question::TurnOffAnyway(name) => format!("Turn {name} off all the same?"),
            Question::SaveAnyway => "Save the state all the same?".to_owned(),
            Question::MoveAnyway(name) => format!("Move {name} all the same?"),
            Question::CopyAnyway(name) => format!("Copy {name} all the same?"),
            Question::CreateAnyway => "Create it all the same?".to_owned(),
            Question::Trash(names) => format!("Move {} to the trash?", some_of(names)),
            Question::Install(names) => format!("Install {}?", some_of(names)),
            Question::Import(counts) => format!("Import {}?", counts.text()),
            Question::Update(names) => format!("Update {}?", some_of(names)),
        }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Advice::ReloadSkills => "In a running Claude Code, type /reload-skills.",
            Advice::ReloadPlugins => "In a running Claude Code, type /reload-plugins.",
            Advice::TokensLater => {
                "A running Claude Code obeys at once, \
                 but gets the tokens back only after /compact or a restart."
            }
        })
    }
}

impl Note {
    /// `None` for a change that is too small to show in rounded figures.
    pub fn text(&self, shelf: &Shelf) -> Option<String> {
        let env = shelf.env();
        let text = match self {
            Note::Setting(note) => setting(env, note),
            Note::Plugin(note) => plugin(shelf, note),
            Note::Departure(name, note) => departure(shelf, name, note),
            Note::Arrival(name, note) => arrival(env, name, note),
            Note::Package(name, note) => package(env, name, note)?,
            Note::Sync(agent, note) => note.text(agent, env),
            Note::Arrange(note) => note.text(),
            Note::Machine(note) => note.text(env),
            Note::Move(name, note) => note.text(env, name),
            Note::NoOtherAgent => {
                "No other agent was found. Name one to sync to it all the same.".to_owned()
            }
            Note::TakesOver { scope, name } => format!(
                "{}/{name} was shadowed, and now takes over.",
                scope.as_str()
            ),
        };
        Some(text)
    }
}

fn setting(env: &Env, note: &SettingNote) -> String {
    match note {
        SettingNote::SharedState {
            name,
            ids,
            projects,
        } => {
            let mut copies = ids.clone();
            for project in projects {
                copies.push(format!("the copy in {}", env.show(project)));
            }
            let copies = some_of(copies);
            format!("A state belongs to the name {name}, so this also changes {copies}.")
        }
        SettingNote::StaysUnlisted { name, reason } => {
            format!("{name} stays out of the listing: {}.", reason.text(env))
        }
        SettingNote::InstallsMod(folder) => format!(
            "The mod in {} only reads your settings. `skillshelf setup --remove` takes it away.",
            env.show(folder)
        ),
        SettingNote::ModCannotRun(obstacle) => {
            format!("This saves nothing for now. {}", obstacle.sentence(env))
        }
        SettingNote::SubagentsNameOnly => {
            "A subagent cannot be typed, so it becomes name-only in place of user-only.".to_owned()
        }
        SettingNote::NobodyCanCall(name) => {
            format!("Nobody can call {name} now: its frontmatter closes it to you.")
        }
        SettingNote::LocalFileNotIgnored(file) => format!(
            "Git does not ignore the new {}, which is meant to stay private. Add it to .gitignore.",
            env.show(file)
        ),
    }
}

fn plugin(shelf: &Shelf, note: &PluginNote) -> String {
    match note {
        PluginNote::Cost {
            name,
            skills,
            tokens: cost,
        } => format!(
            "{name} has {}, which cost {} tokens in every session while it is on.",
            count(*skills, "skill"),
            tokens(*cost)
        ),
        PluginNote::UsedSkillsGo(rows) => {
            let skills = rows
                .iter()
                .map(|row| format!("{} (last {})", row.name(), shelf.last_used(row)));
            format!("In use, and going too: {}.", some_of(skills))
        }
        PluginNote::Extras { plugin, on } => {
            let verb = if *on { "come" } else { "go" };
            format!("With it {verb} {}.", some_of(plugin.extras()))
        }
        PluginNote::Dependents { name, ids } => format!(
            "Without {name}, {} cannot load in any project.",
            ids.join(", ")
        ),
        PluginNote::WillNotLoad { id, fault } => format!("{id} will not load: {fault}."),
    }
}

fn departure(shelf: &Shelf, name: &str, note: &DepartureNote) -> String {
    let env = shelf.env();
    match note {
        DepartureNote::Guarded(guards) => {
            let places = guards.iter().map(|guard| guard.place(shelf));
            let mut places: Vec<String> = places.take(MAX_PLACES).collect();
            if guards.len() > MAX_PLACES {
                places.push(format!("{} more", guards.len() - MAX_PLACES));
            }
            format!("{name} is named by {}.", places.join(", "))
        }
        DepartureNote::LinksUnknown(folder) => {
            format!(
                "{} cannot be read, and may link to {name}.",
                env.show(folder)
            )
        }
        DepartureNote::LinkedFolder => {
            format!("The folder of {name} is a link that other profiles may share.")
        }
        DepartureNote::LinkWillDangle(link) => format!(
            "The link {} leads into {name}, and will dangle.",
            env.show(link)
        ),
        DepartureNote::SharedFolder { folder, sharers } => format!(
            "{} is the same folder as {}, so other agents lose {name} too.",
            env.show(folder),
            some_of(sharers.iter().map(|sharer| env.show(sharer)))
        ),
        DepartureNote::TrackedByGit => format!("Git tracks {name}, and will show it as deleted."),
        DepartureNote::FoundBy(agents) => format!(
            "{} will lose {name} too.",
            some_of(agents.iter().map(|agent| agent.title()))
        ),
        DepartureNote::UsedIn(agent) => format!("{name} is in use in {}.", agent.title()),
        DepartureNote::LogsUnread(agent) => format!(
            "{name} may be in use in {}, whose logs have not all been read.",
            agent.title()
        ),
        DepartureNote::AlsoPlugin(id) => {
            format!("The folder is also the plugin {id}, which goes with it.")
        }
        DepartureNote::ExposedToGit { folder, exposure } => {
            exposed(name, &env.show(folder), exposure)
        }
    }
}

fn exposed(name: &str, folder: &str, exposure: &Exposure) -> String {
    let hidden = match exposure {
        Exposure::Whole => name.to_owned(),
        Exposure::Parts(parts) => some_of(parts.iter().map(|part| format!("{name}/{part}"))),
        Exposure::Unknown(error) => {
            return format!(
                "Git may track {name}, or see in {folder} a file that it ignores now: {error}."
            );
        }
    };
    format!("Git does not see {hidden} now, but will in {folder}. Add that folder to .gitignore.")
}

fn arrival(env: &Env, name: &str, note: &ArrivalNote) -> String {
    match note {
        ArrivalNote::Rivals(ids) => format!(
            "{} has the same name, and only one of them can run.",
            some_of(ids)
        ),
        ArrivalNote::HasState { state, file } => {
            format!("{name} is set to {} in {}.", state.as_str(), env.show(file))
        }
        ArrivalNote::HidesMainCheckout { kind, hidden } => format!(
            "A first {} folder in this worktree hides the main checkout's: {}.",
            kind.folder(),
            some_of(hidden)
        ),
    }
}

fn package(env: &Env, name: &str, note: &PackageNote) -> Option<String> {
    let text = match note {
        PackageNote::SameFolder => format!("{name} is that very folder already."),
        PackageNote::Cost {
            listing_tokens,
            body_tokens,
        } => format!(
            "{name} costs {} tokens in every session, and {} when run.",
            tokens(*listing_tokens),
            tokens(*body_tokens)
        ),
        PackageNote::LockSourceReplaced(source) => {
            format!("The lock had {name} from another source, and now has it from {source}.")
        }
        PackageNote::ChangedSinceLock => {
            format!("{name} has changed in its source since the lock was written.")
        }
        PackageNote::Power(power) => {
            let label = power.label().to_lowercase();
            format!("{name}, unasked: {label} {}", power.text(env))
        }
        PackageNote::LoadsAsPlugin => format!(
            "{name}, unasked: it has a plugin's manifest, \
             so Claude Code also loads any hooks and servers in it."
        ),
        PackageNote::Finding(finding) => {
            format!(
                "{name}, {}: {}",
                finding.level.as_str(),
                finding.message.clone()
            )
        }
        PackageNote::Omitted(omission) => format!("{name}: {omission}."),
        PackageNote::Companions(names) => format!(
            "{name} calls {}, which its source has and you do not.",
            some_of(names)
        ),
        PackageNote::NotInstalled(defect) => format!("Skipped {name}: {defect}."),
        PackageNote::NotUpdated(obstacle) => format!("{name} is left as it is: {obstacle}."),
        PackageNote::BodyTokens { before, after } => {
            let before = tokens(*before);
            let after = tokens(*after);
            if before == after {
                return None;
            }
            format!("{name} goes from {before} to {after} tokens when run.")
        }
    };
    Some(text)
}
