//! The tables. A store's `user_version` counts the migrations that it has had: add steps, never edit one.

/// One of the SQLite files.
pub struct Schema {
    pub file: &'static str,
    /// SQLite's `synchronous` setting: how hard a commit tries to survive a power cut.
    pub synchronous: &'static str,
    /// What follows when the file has to be set aside.
    pub loss: &'static str,
    pub migrations: &'static [&'static str],
}

pub static LEDGER: Schema = Schema {
    file: "ledger.db",
    // A commit lost to a power cut is read again from the transcripts.
    synchronous: "normal",
    loss: "usage is rebuilt from the transcripts that remain",
    migrations: &[LEDGER_1, LEDGER_2, LEDGER_3],
};

const LEDGER_1: &str = "
        -- How far each transcript was read. `progress` is JSON.
        CREATE TABLE files (
            path TEXT PRIMARY KEY, identity INTEGER NOT NULL, size INTEGER NOT NULL, revision INTEGER NOT NULL,
            progress TEXT NOT NULL
        ) WITHOUT ROWID;
        -- Folders that sessions started in, with the repository around each when it was first seen.
        CREATE TABLE places (id INTEGER PRIMARY KEY, cwd TEXT NOT NULL UNIQUE, root TEXT, main TEXT);
        CREATE TABLE listings (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, entries TEXT NOT NULL);
        CREATE TABLE sessions (
            id TEXT PRIMARY KEY, folder TEXT NOT NULL, place INTEGER NOT NULL, started INTEGER NOT NULL,
            last INTEGER NOT NULL, version TEXT, model TEXT, listing INTEGER, listed INTEGER, listed_version TEXT
        ) WITHOUT ROWID;
        -- `who` is user, model or preloaded. `ok` is 0 for a call that was refused or failed.
        CREATE TABLE calls (
            key TEXT PRIMARY KEY, name TEXT NOT NULL, who TEXT NOT NULL, ok INTEGER NOT NULL, at INTEGER NOT NULL,
            base TEXT, session TEXT NOT NULL, place INTEGER
        ) WITHOUT ROWID;
        CREATE TABLE forks (session TEXT NOT NULL, base TEXT NOT NULL, PRIMARY KEY (session, base)) WITHOUT ROWID;
        -- The spans in which no session of a transcript folder can have been missed.
        CREATE TABLE coverage (folder TEXT NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL);
        -- The earliest moment at which each skill is known to have been there.
        CREATE TABLE sightings (skill TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
    ";

/// Gives each record its agent, and the version of the reader that found it.
///
/// Format 1 did not note which file a record came from. So its files are forgotten and read once more, and its
/// records get reader version 0, which lets that reading replace them.
const LEDGER_2: &str = "
        -- Only the agent's reader understands `cursor`. `records` is JSON: the keys of what the file yielded.
        DROP TABLE files;
        CREATE TABLE files (
            agent TEXT NOT NULL, path TEXT NOT NULL, identity INTEGER NOT NULL, size INTEGER NOT NULL,
            revision INTEGER NOT NULL, reader_version INTEGER NOT NULL, cursor TEXT NOT NULL, records TEXT NOT NULL,
            PRIMARY KEY (agent, path)
        ) WITHOUT ROWID;

        ALTER TABLE sessions RENAME TO old_sessions;
        CREATE TABLE sessions (
            agent TEXT NOT NULL, id TEXT NOT NULL, folder TEXT NOT NULL, place INTEGER NOT NULL,
            started INTEGER NOT NULL, last INTEGER NOT NULL, version TEXT, model TEXT, listing INTEGER,
            listed INTEGER, listed_version TEXT, reader_version INTEGER NOT NULL, PRIMARY KEY (agent, id)
        ) WITHOUT ROWID;
        INSERT INTO sessions SELECT 'claude', *, 0 FROM old_sessions;
        DROP TABLE old_sessions;

        ALTER TABLE calls RENAME TO old_calls;
        CREATE TABLE calls (
            agent TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, who TEXT NOT NULL, ok INTEGER NOT NULL,
            at INTEGER NOT NULL, base TEXT, session TEXT NOT NULL, place INTEGER, reader_version INTEGER NOT NULL,
            PRIMARY KEY (agent, key)
        ) WITHOUT ROWID;
        INSERT INTO calls SELECT 'claude', *, 0 FROM old_calls;
        DROP TABLE old_calls;

        ALTER TABLE forks RENAME TO old_forks;
        CREATE TABLE forks (
            agent TEXT NOT NULL, session TEXT NOT NULL, base TEXT NOT NULL, reader_version INTEGER NOT NULL,
            PRIMARY KEY (agent, session, base)
        ) WITHOUT ROWID;
        INSERT INTO forks SELECT 'claude', *, 0 FROM old_forks;
        DROP TABLE old_forks;

        -- `id` comes from the file's path, and `recorded_id` from its records. `mode` is interactive or headless.
        ALTER TABLE sessions ADD recorded_id TEXT;
        ALTER TABLE sessions ADD mode TEXT;

        -- The last call of each subagent and server of a plugin.
        CREATE TABLE plugin_calls (
            agent TEXT NOT NULL, part TEXT NOT NULL, name TEXT NOT NULL, at INTEGER NOT NULL,
            PRIMARY KEY (agent, part, name)
        ) WITHOUT ROWID;

        -- A digest of what tells the repository from others, wherever it is moved to.
        ALTER TABLE places ADD mark TEXT;

        ALTER TABLE coverage ADD agent TEXT NOT NULL DEFAULT 'claude';

        -- What a turn did with a skill: mention, read, run or edit. `folder` is the skill's as the log has it, and
        -- `original` is where that led when it was first read.
        CREATE TABLE acts (
            agent TEXT NOT NULL, turn TEXT NOT NULL, folder TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
            original TEXT NOT NULL, at INTEGER NOT NULL, place INTEGER, reader_version INTEGER NOT NULL,
            PRIMARY KEY (agent, turn, folder, kind)
        ) WITHOUT ROWID;

        -- Other agents' logs that cannot be read. With no `error`, the format is not understood.
        CREATE TABLE unread_logs (
            agent TEXT NOT NULL, folder TEXT NOT NULL, path TEXT NOT NULL, error TEXT,
            PRIMARY KEY (agent, folder, path)
        ) WITHOUT ROWID;
    ";

/// From here on `calls` also has those of subagents, named `subagent/NAME`, and with an empty name the records that
/// look like a call and cannot be read.
const LEDGER_3: &str = "
        -- `subagents` is a row of `listings`. `hook_text` is JSON: how much the hooks added to the session's start.
        ALTER TABLE sessions ADD subagents INTEGER;
        ALTER TABLE sessions ADD hook_text TEXT;

        -- When a session last reached a skill of this name without calling it. `how` is opened or handed.
        CREATE TABLE touches (
            name TEXT NOT NULL, how TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (name, how)
        ) WITHOUT ROWID;
    ";

pub static DECISIONS: Schema = Schema {
    file: "decisions.db",
    synchronous: "full",
    loss: "earlier changes can no longer be undone (archived and removed skills are where they were)",
    migrations: &[DECISIONS_1, DECISIONS_2, DECISIONS_3],
};

const DECISIONS_1: &str = "
        -- `ops` is JSON. `begun` counts the ops that may have run. `state` is pending, done or failed.
        CREATE TABLE journal (
            id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, profile TEXT, project TEXT, summary TEXT NOT NULL,
            ops TEXT NOT NULL, begun INTEGER NOT NULL, state TEXT NOT NULL, undoes INTEGER, undone_by INTEGER
        );
        -- Keeps, installs, syncs and the like. `value` is JSON.
        CREATE TABLE records (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key));
    ";

const DECISIONS_2: &str = "
        -- JSON: the listing's size before and after the change.
        ALTER TABLE journal ADD saving TEXT;
        -- Overrides `journal.begun` while a change runs. To update that would rewrite all the ops for each of them.
        CREATE TABLE progress (entry INTEGER PRIMARY KEY, begun INTEGER NOT NULL);
    ";

const DECISIONS_3: &str = "
        -- JSON: the home and the machine in which the change was made.
        ALTER TABLE journal ADD origin TEXT;
    ";
