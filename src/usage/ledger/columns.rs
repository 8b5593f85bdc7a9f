//! How the ledger's values are stored in SQLite's columns.

use crate::agent::transcript::Touch;
use crate::agent::transcript::{ActKind, PluginPart, SessionMode, Who};
use crate::time::Time;
use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};

impl ToSql for Time {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(column)
    }
}

impl FromSql for Time {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Time> {
        value.as_i64().map(Time)
    }
}

impl ToSql for Who {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = match self {
            Who::User => "user",
            Who::Model => "model",
            Who::Preloaded => "preloaded",
        };
        text.to_sql(column)
    }
}

impl FromSql for Who {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Who> {
        Ok(match value.as_str()? {
            "user" => Who::User,
            "preloaded" => Who::Preloaded,
            _ => Who::Model,
        })
    }
}

impl ToSql for SessionMode {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = match self {
            SessionMode::Interactive => "interactive",
            SessionMode::Headless => "headless",
        };
        text.to_sql(column)
    }
}

impl FromSql for SessionMode {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<SessionMode> {
        Ok(match value.as_str()? {
            "headless" => SessionMode::Headless,
            _ => SessionMode::Interactive,
        })
    }
}

impl ToSql for PluginPart {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = match self {
            PluginPart::Subagent => "subagent",
            PluginPart::Server => "server",
        };
        text.to_sql(column)
    }
}

impl FromSql for PluginPart {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<PluginPart> {
        Ok(match value.as_str()? {
            "server" => PluginPart::Server,

            _ => PluginPart::Subagent,
        })
    }
}

impl ToSql for ActKind {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = match self {
            ActKind::Mention => "mention",
            ActKind::Read => "read",
            ActKind::Run => "run",
            ActKind::Edit => "edit",
        };
        text.to_sql(column)
    }
}

impl FromSql for ActKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<ActKind> {
        Ok(match value.as_str()? {
            "mention" => ActKind::Mention,
            "run" => ActKind::Run,
            "edit" => ActKind::Edit,
            _ => ActKind::Read,
        })
    }
}

impl ToSql for Touch {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = match self {
            Touch::Opened => "opened",
            Touch::Handed => "handed",
        };
        text.to_sql(column)
    }
}

impl FromSql for Touch {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Touch> {
        Ok(match value.as_str()? {
            "handed" => Touch::Handed,
            _ => Touch::Opened,
        })
    }
}
