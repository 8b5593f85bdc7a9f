//! Gemini CLI's switch: the list `skills.disabled`, whose names match in any case.

use crate::agent::gemini::GEMINI;
use crate::agent::switch::{NameLists, Switching};

pub(in crate::agent) fn lists(switching: &Switching<'_>) -> NameLists {
    let env = switching.env;
    NameLists {
        spellings: &[&["skills", "disabled"]],
        user: GEMINI.folder(env).join("settings.json"),
        // Its project is the start folder, even within a repository.
        project: vec![env.cwd.join(".gemini").join("settings.json")],
        is_same_name: |a, b| a.to_lowercase() == b.to_lowercase(),
    }
}
