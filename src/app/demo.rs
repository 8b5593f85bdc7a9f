//! Builds the sample home of `--demo` from `assets/demo.toml`, with three months of sessions.

use super::App;
use crate::env::{Env, Vars, parent};
use crate::shelf::{Row, Shelf};
use crate::time::{HOUR, MINUTE, Time};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const DAYS: i64 = 92;
const PROJECTS: [&str; 2] = ["code/storefront", "code/handbook"];
/// What the editor and the screen need. Nothing here leads to the real home.
const PASSED_ON: [&str; 9] = [
    "PATH",
    "TERM",
    "COLORTERM",
    "LANG",
    "NO_COLOR",
    "VISUAL",
    "EDITOR",
    "DISPLAY",
    "SYSTEMROOT",
];

#[derive(Deserialize)]
struct Demo {
    /// Text files, by their path from the home.
    files: BTreeMap<String, String>,
    skills: BTreeMap<String, Skill>,
    /// Only their use is given.
    bundled: BTreeMap<String, Skill>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Skill {
    /// Its folder's parent, from the home. By default the user's skills folder.
    within: Option<String>,
    about: String,
    front: String,
    steps: Vec<String>,
    /// In how many of a hundred sessions the user, and the model, runs it.
    typed: u64,
    called: u64,
    /// For how many days it has not been used, and for how many it has been there.
    idle: i64,
    age: Option<i64>,
}

/// Fills the empty `folder`, and returns the environment of a start in it.
pub fn build(folder: &Path, real: &Vars, frozen: Option<Time>) -> Result<Env> {
    let demo: Demo = toml::from_str(include_str!("../../assets/demo.toml"))?;
    let home = dunce::canonicalize(folder)?.join("home");
    let mut vars: Vars = real
        .iter()
        .filter(|(name, _)| PASSED_ON.contains(&name.as_str()))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect();
    let folders = [
        ("HOME", home.clone()),
        ("SKILLSHELF_HOME", home.join(".skillshelf")),
        ("SKILLSHELF_MANAGED_DIR", home.with_file_name("managed")),
    ];
    vars.extend(folders.map(|(name, path)| (name.to_owned(), path.to_string_lossy().into_owned())));
    for (path, text) in &demo.files {
        write(
            &home.join(path),
            &text.replace("{home}", &home.to_string_lossy().replace('\\', "/")),
        )?;
    }
    for (name, skill) in &demo.skills {
        let name = name.split(' ').next().unwrap_or_default();
        let steps: String = skill
            .steps
            .iter()
            .enumerate()
            .map(|(at, step)| format!("{}. {step}\n", at + 1))
            .collect();
        let text = format!(
            "---\nname: {name}\ndescription: {}\n{}---\n\n# {name}\n\n{}\n\n## Steps\n\n{steps}",
            json!(skill.about),
            skill.front,
            skill.about.split_inclusive(". ").next().unwrap_or_default()
        );
        write(
            &home
                .join(skill.within.as_deref().unwrap_or(".claude/skills"))
                .join(name)
                .join("SKILL.md"),
            &text,
        )?;
    }
    let env = |project: &str| {
        Ok::<_, anyhow::Error>(Env {
            frozen,
            demo: true,
            ..Env::new(vars.clone(), &home.join(project))?
        })
    };
    let now = env(PROJECTS[0])?.now();
    let mut counters = BTreeMap::new();
    let shelves = PROJECTS
        .iter()
        .map(|project| Ok(App::open(env(project)?)?.shelf()))
        .collect::<Result<Vec<_>>>()?;
    let sessions: Vec<Session<'_>> = (0..DAYS * 2)
        .rev()
        .filter(|number| chance("skip", *number) >= 25)
        .map(|number| Session::new(&demo, &shelves, number, now))
        .collect();
    for (session, (row, _)) in sessions
        .iter()
        .flat_map(|session| session.uses.iter().map(move |used| (session, used)))
    {
        let count = counters.get(row.name()).map_or(0, |counter: &Value| {
            counter["usageCount"].as_u64().unwrap_or(0)
        });
        counters.insert(
            row.name(),
            json!({ "usageCount": count + 1, "lastUsedAt": session.at.0 }),
        );
    }
    write(
        &home.join(".claude.json"),
        &json!({ "firstStartTime": now.plus_days(-DAYS).rfc3339(), "skillUsage": counters })
            .to_string(),
    )?;
    // The counter decides which descriptions fit, so the listings are worked out once it is there.
    let listed = PROJECTS
        .iter()
        .map(|project| Ok(App::open(env(project)?)?.shelf()))
        .collect::<Result<Vec<_>>>()?;
    for session in &sessions {
        write(
            &home.join(format!(
                ".claude/projects/{}/session-{}.jsonl",
                session.project, session.number
            )),
            &session.transcript(&demo, &listed[session.project]),
        )?;
    }
    env(PROJECTS[0])
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(parent(path))?;
    Ok(fs::write(path, text)?)
}

/// From 0 to 99, and the same in every run.
fn chance(what: &str, number: i64) -> u64 {
    u64::from_str_radix(
        &crate::disk::digest(format!("{what} {number}").as_bytes())[..8],
        16,
    )
    .unwrap_or(0)
        % 100
}

impl Demo {
    fn skill(&self, row: &Row) -> Option<&Skill> {
        let name = row.name().rsplit(':').next()?;
        self.skills
            .get(&format!("{name} {}", row.candidate.scope.as_str()))
            .or(self.skills.get(name))
            .or(self.bundled.get(name))
    }
}

struct Session<'a> {
    number: i64,
    project: usize,
    at: Time,
    /// Each with whether the user typed it.
    uses: Vec<(&'a Row, bool)>,
}

impl<'a> Session<'a> {
    /// There are two a day, and `number` counts back from now.
    fn new(demo: &Demo, shelves: &'a [Shelf], number: i64, now: Time) -> Session<'a> {
        let project = usize::from(chance("project", number) >= 70);
        let used = |row: &'a Row| {
            let skill = demo.skill(row)?;
            let roll = chance(row.name(), number);
            (row.outcome.status.is_live()
                && number / 2 >= skill.idle
                && roll < skill.typed + skill.called)
                .then_some((row, roll < skill.typed))
        };
        let at =
            Time(now.0 - number * 12 * HOUR - 3 * HOUR - chance("minute", number) as i64 * MINUTE);
        Session {
            number,
            project,
            at,
            uses: shelves[project].rows.iter().filter_map(used).collect(),
        }
    }

    fn transcript(&self, demo: &Demo, shelf: &Shelf) -> String {
        let was_there = |row: &Row| {
            demo.skill(row)
                .and_then(|skill| skill.age)
                .is_none_or(|age| self.number / 2 <= age)
        };
        let entries = shelf
            .listing
            .entries
            .iter()
            .map(|entry| (entry, &shelf.rows[entry.candidate]))
            .filter(|(_, row)| was_there(row));
        let line = |entry, row: &Row| {
            shelf.listing.text(shelf.setup(), entry).unwrap_or_else(|| {
                format!("{:.<1$}", format!("- {}: ", row.name()), row.cost.width)
            })
        };
        let (names, lines): (Vec<&str>, Vec<String>) = entries
            .map(|(entry, row)| (row.name(), line(entry, row)))
            .unzip();
        let mut records = vec![
            json!({ "type": "attachment", "attachment": { "type": "skill_listing", "content": lines.join("\n"), "names": names } }),
        ];
        for (row, typed) in &self.uses {
            let (name, id) = (row.name(), format!("{}-{}", row.name(), self.number));
            let body = row.candidate.folder().map_or_else(
                || "…".to_owned(),
                |folder| format!("Base directory for this skill: {}\n\n…", folder.display()),
            );
            let message = |content: Value| json!({ "content": content });
            records.extend(match typed {
                true => vec![json!({ "type": "user", "uuid": id, "message": message(json!(format!("<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"))) })],
                false => vec![
                    json!({ "type": "assistant", "message": message(json!([{ "type": "tool_use", "id": id, "name": "Skill", "input": { "skill": name } }])) }),
                    json!({ "type": "user", "uuid": id, "message": message(json!([{ "type": "tool_result", "tool_use_id": id }])) }),
                ],
            });
            records.push(json!({ "type": "user", "parentUuid": id, "isMeta": true, "message": message(json!(body)) }));
        }
        let stamped = |mut record: Value| {
            (record["cwd"], record["timestamp"], record["version"]) = (
                json!(shelf.env().cwd),
                json!(self.at.rfc3339()),
                json!(crate::agent::claude::facts::FACTS.version),
            );
            format!("{record}\n")
        };
        records.into_iter().map(stamped).collect()
    }
}
