//! A scratch machine for one test: `home/`, a project in `app/`, `managed/`, and skillshelf's own folder `own/`.
//!
//! Paths are given from its root, and `~` stands for `home/.claude`.

#![allow(
    dead_code,
    reason = "the unit tests and the command tests each use a part"
)]

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use serde_json::{Value, json};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Home {
    pub root: PathBuf,
    pub now: DateTime<Utc>,
    /// The whole environment of whatever is run.
    pub vars: BTreeMap<String, String>,
    serial: Cell<usize>,
    _folder: tempfile::TempDir,
}

impl Home {
    pub fn new() -> Home {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let folders = [
            ("HOME", "home"),
            ("SKILLSHELF_HOME", "own"),
            ("SKILLSHELF_MANAGED_DIR", "managed"),
        ];
        let mut vars: BTreeMap<_, _> = folders
            .map(|(name, path)| (name.into(), root.join(path).display().to_string()))
            .into();
        vars.extend(
            [
                ("PATH", "/usr/local/bin:/usr/bin:/bin"),
                ("TZ", "UTC"),
                ("GIT_CONFIG_NOSYSTEM", "1"),
            ]
            .map(|(name, value)| (name.into(), value.into())),
        );
        let home = Home {
            root,
            now: Utc::now(),
            vars,
            serial: Cell::new(0),
            _folder: folder,
        };
        home.folder("home")
            .write("app/.git/HEAD", "ref: refs/heads/main\n");
        home
    }

    pub fn var(mut self, name: &str, value: &str) -> Home {
        self.vars.insert(name.into(), value.into());
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(
            path.strip_prefix('~')
                .map_or(path.to_owned(), |rest| format!("home/.claude{rest}")),
        )
    }

    /// `path` as text, for a file's contents or an argument.
    pub fn at(&self, path: &str) -> String {
        self.path(path).display().to_string()
    }

    pub fn folder(&self, path: &str) -> &Home {
        fs::create_dir_all(self.path(path)).unwrap();
        self
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Home {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub fn append(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Home {
        let mut file = fs::File::options()
            .append(true)
            .open(self.path(path))
            .unwrap();
        std::io::Write::write_all(&mut file, bytes.as_ref()).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// A JSON file, or null if there is none.
    pub fn parsed(&self, path: &str) -> Value {
        if self.has(path) {
            serde_json::from_str(&self.read(path)).unwrap()
        } else {
            Value::Null
        }
    }

    /// Whether anything is there, a dangling link included.
    pub fn has(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<Path>) -> &Home {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn chmod(&self, path: &str, mode: u32) -> &Home {
        fs::set_permissions(
            self.path(path),
            std::os::unix::fs::PermissionsExt::from_mode(mode),
        )
        .unwrap();
        self
    }

    /// A personal skill.
    pub fn skill(&self, name: &str) -> &Home {
        self.skill_at(
            &format!("~/skills/{name}"),
            &format!("description: Does {name}."),
        )
    }

    pub fn project_skill(&self, name: &str) -> &Home {
        self.skill_at(
            &format!("app/.claude/skills/{name}"),
            &format!("description: Does {name} here."),
        )
    }

    pub fn skill_at(&self, folder: &str, frontmatter: &str) -> &Home {
        self.write(
            &format!("{folder}/SKILL.md"),
            format!("---\n{frontmatter}\n---\nThe body.\n"),
        )
    }

    pub fn settings(&self, value: Value) -> &Home {
        self.write("~/settings.json", format!("{value:#}\n"))
    }

    /// Changes one part of a JSON file, which need not exist.
    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) -> &Home {
        let mut value = if self.has(path) {
            serde_json::from_str(&self.read(path)).unwrap()
        } else {
            json!({})
        };
        edit(&mut value);
        self.write(path, format!("{value:#}\n"))
    }

    /// Installs and enables `name@market`, version 1.0.0, in `~/plugins/cache/market/<name>/1.0.0`.
    pub fn plugin(&self, name: &str, skills: &[&str]) -> &Home {
        let (id, market, cache) = (
            format!("{name}@market"),
            "~/plugins/marketplaces/market",
            format!("~/plugins/cache/market/{name}/1.0.0"),
        );
        for root in [&cache, &format!("{market}/{name}")] {
            self.write(
                &format!("{root}/.claude-plugin/plugin.json"),
                json!({ "name": name, "version": "1.0.0" }).to_string(),
            );
            for skill in skills {
                self.skill_at(
                    &format!("{root}/skills/{skill}"),
                    &format!("description: Does {skill} for {name}."),
                );
            }
        }
        self.edit_json(
            &format!("{market}/.claude-plugin/marketplace.json"),
            |listed| {
                let mut plugins = listed["plugins"].as_array().cloned().unwrap_or_default();
                plugins.push(json!({ "name": name, "source": format!("./{name}") }));
                *listed = json!({ "name": "market", "plugins": plugins });
            },
        );
        let known = json!({ "source": { "source": "github", "repo": "example/market" }, "installLocation": self.at(market), "lastUpdated": self.days_ago(3.0) });
        let record = json!([{ "scope": "user", "installPath": self.at(&cache), "version": "1.0.0", "installedAt": self.days_ago(200.0) }]);
        self.edit_json("~/plugins/known_marketplaces.json", |markets| {
            markets["market"] = known
        })
        .edit_json("~/plugins/installed_plugins.json", |installed| {
            installed["plugins"][&id] = record
        })
        .edit_json("~/settings.json", |settings| {
            settings["enabledPlugins"][&id] = true.into()
        })
    }

    pub fn days_ago(&self, days: f64) -> String {
        (self.now - TimeDelta::milliseconds((days * 86_400_000.0) as i64))
            .to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    /// Starts a transcript of a session in the folder `cwd`.
    pub fn session(&self, cwd: &str, days_ago: f64) -> Session<'_> {
        let file = format!("~/projects/{}/{}.jsonl", cwd.replace('/', "-"), self.id());
        let session = Session {
            home: self,
            file,
            cwd: self.at(cwd),
            time: self.days_ago(days_ago),
            version: "2.1.358".into(),
            text: String::new(),
        };
        session
            .record(json!({ "type": "user", "uuid": self.id(), "message": { "content": "hello" } }))
    }

    /// A history that can judge: a year-old install, and twelve sessions in `app` that were offered `names`.
    pub fn seasoned(&self, names: &[&str]) -> &Home {
        self.edit_json("home/.claude.json", |profile| {
            profile["firstStartTime"] = self.days_ago(365.0).into()
        });
        for days_ago in [40, 27, 25, 22, 20, 17, 15, 12, 10, 7, 5, 2] {
            self.session("app", days_ago.into())
                .listing(
                    &names
                        .iter()
                        .map(|name| format!("- {name}: Does {name}."))
                        .collect::<Vec<_>>(),
                )
                .save();
        }
        self
    }

    /// Every file, folder and link except skillshelf's own, to compare before and after.
    pub fn tree(&self) -> BTreeMap<String, String> {
        let entries = walkdir::WalkDir::new(&self.root)
            .into_iter()
            .filter_entry(|entry| entry.path() != self.path("own"));
        let describe = |entry: walkdir::DirEntry| {
            let content = match fs::read_link(entry.path()) {
                Ok(target) => format!("-> {}", target.display()),
                Err(_) if entry.file_type().is_file() => format!(
                    "{:?} {}",
                    entry.metadata().unwrap().permissions(),
                    fs::read(entry.path()).unwrap().escape_ascii()
                ),
                Err(_) => String::new(),
            };
            (
                entry
                    .path()
                    .strip_prefix(&self.root)
                    .unwrap()
                    .display()
                    .to_string(),
                content,
            )
        };
        entries.map(Result::unwrap).map(describe).collect()
    }

    /// Runs git in `folder`, and returns what it printed.
    pub fn git(&self, folder: &str, arguments: &[&str]) -> String {
        let mut git = std::process::Command::new("git");
        git.env_clear()
            .envs(&self.vars)
            .current_dir(self.folder(folder).path(folder));
        let output = git
            .args([
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.invalid",
                "-c",
                "init.defaultBranch=main",
            ])
            .args(arguments)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "git {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout)
            .unwrap()
            .trim_end()
            .to_owned()
    }

    /// Makes `folder` a real repository, and commits all that is in it.
    pub fn commit(&self, folder: &str) -> &Home {
        for arguments in [
            &["init", "--quiet"][..],
            &["add", "--all"],
            &["commit", "--quiet", "--allow-empty", "--message", "work"],
        ] {
            self.git(folder, arguments);
        }
        self
    }

    pub fn id(&self) -> String {
        format!("id-{:06}", self.serial.replace(self.serial.get() + 1))
    }
}

pub struct Session<'a> {
    home: &'a Home,
    pub file: String,
    pub cwd: String,
    pub time: String,
    pub version: String,
    pub text: String,
}

impl Session<'_> {
    pub fn record(mut self, mut record: Value) -> Self {
        (record["cwd"], record["timestamp"], record["version"]) =
            (json!(self.cwd), json!(self.time), json!(self.version));
        self.text += &format!("{record}\n");
        self
    }

    /// The listing that was sent, as lines such as `- name: text`.
    pub fn listing(self, lines: &[String]) -> Self {
        let names: Vec<&str> = lines
            .iter()
            .map(|line| {
                line[2..]
                    .split(": ")
                    .next()
                    .unwrap()
                    .split(" (")
                    .next()
                    .unwrap()
            })
            .collect();
        let attachment = json!({ "type": "skill_listing", "content": lines.join("\n"), "skillCount": names.len(), "isInitial": true, "names": names });
        self.record(json!({ "type": "attachment", "attachment": attachment }))
    }

    /// The user types `/name`. `folder` is the skill's, or empty for a command.
    pub fn typed(self, name: &str, folder: &str) -> Self {
        let (id, text) = (
            self.home.id(),
            format!(
                "<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
            ),
        );
        self.record(json!({ "type": "user", "uuid": id, "message": { "content": text } }))
            .body(json!({ "parentUuid": id }), folder)
    }

    /// The model calls the Skill tool.
    pub fn called(self, name: &str, folder: &str) -> Self {
        let id = self.home.id();
        self.tool_use(&id, name).tool_result(&id, false).body(
            json!({ "parentUuid": format!("result-{id}"), "sourceToolUseID": id }),
            folder,
        )
    }

    pub fn tool_use(self, id: &str, name: &str) -> Self {
        self.record(json!({ "type": "assistant", "message": { "content": [{ "type": "tool_use", "id": id, "name": "Skill", "input": { "skill": name } }] } }))
    }

    pub fn tool_result(self, id: &str, is_error: bool) -> Self {
        let content = json!([{ "type": "tool_result", "tool_use_id": id, "is_error": is_error }]);
        self.record(json!({ "type": "user", "uuid": format!("result-{id}"), "message": { "content": content } }))
    }

    fn body(self, mut record: Value, folder: &str) -> Self {
        let base = if folder.is_empty() {
            String::new()
        } else {
            format!(
                "Base directory for this skill: {}\n\n",
                self.home.at(folder)
            )
        };
        (record["type"], record["isMeta"], record["uuid"]) =
            (json!("user"), json!(true), json!(self.home.id()));
        record["message"] =
            json!({ "content": [{ "type": "text", "text": format!("{base}The body.") }] });
        self.record(record)
    }

    /// Writes the file, and returns its path.
    pub fn save(self) -> String {
        self.home.write(&self.file, &self.text);
        self.file
    }
}
