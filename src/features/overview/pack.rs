//! A pack in words: what it is, how much of it is used, and which key helps.

use super::alert::skills_and_subagents;
use crate::agent::outcome::State;
use crate::env::Env;
use crate::shelf::Shelf;
use crate::shelf::pack::{Pack, PackKind, PackTotals};
use crate::shelf::verdict::Fact;
use crate::words::{count, some_of, thousands, tokens};
use std::cmp::Reverse;

impl Pack {
    /// Where a skill of this pack is from. `None` where its scope says that already.
    pub fn origin(&self, env: &Env) -> Option<String> {
        match &self.kind {
            PackKind::Plugin(_) | PackKind::Bundled | PackKind::Subagents => None,
            PackKind::Source(source) => {
                Some(format!("installed from {}", env.show(source.as_ref())))
            }
            PackKind::Repository(root) => Some(format!("in the git repository {}", env.show(root))),
            PackKind::Prefix => Some(format!("whose names start with {}", self.name)),
        }
    }
}

impl PackTotals {
    pub fn what_it_is(&self, env: &Env) -> String {
        let skills = skills_and_subagents(self.size() - self.subagents, self.subagents);
        if self.pack.kind == PackKind::Subagents {
            return format!("{skills} from no plugin.");
        }
        if let Some(origin) = self.pack.origin(env) {
            return format!("{skills} {origin}.");
        }
        if self.pack.kind == PackKind::Bundled {
            return format!("{skills} that ship inside {}.", self.pack.name);
        }
        format!("A plugin with {skills}.")
    }

    /// A skill that is neither in use nor unused is turned down or kept, or has not been watched for long enough.
    pub fn how_much_is_used(&self) -> String {
        if self.in_use == self.size() {
            return "All are in use.".to_owned();
        }
        if self.waste == self.size() {
            return "None is in use.".to_owned();
        }
        match (self.in_use, self.waste) {
            (0, 0) => "No recent use is known.".to_owned(),
            (0, unused) => format!("{} unused.", that_many_are(unused)),
            (in_use, 0) => format!("{} in use.", that_many_are(in_use)),
            (in_use, unused) => {
                format!(
                    "{} in use, {} unused.",
                    that_many_are(in_use),
                    that_many_are(unused)
                )
            }
        }
    }

    /// The key that does the most good here.
    pub fn advice(&self, shelf: &Shelf) -> String {
        let advice = match self.plugin_state(shelf) {
            Some(State::Off) => "Space turns the plugin on.",
            _ if self.in_use > 0 && self.waste > 0 => "r reviews the unused ones.",
            Some(_) => "Space turns them all down, and o turns the plugin off.",
            None if self.waste == 0 => "Space sets the state of them all.",
            None if self.scope.is_some_and(|scope| scope.is_own()) => {
                "Space turns them all down, and a archives them."
            }
            None => "Space turns them all down.",
        };
        advice.to_owned()
    }

    pub fn facts(&self, shelf: &Shelf) -> Vec<Fact> {
        let mut cost = format!("{} tokens", tokens(self.tokens));
        if self.dropped > 0 {
            let descriptions = count(self.dropped, "dropped description");
            cost += &format!("; {} with the {descriptions}", tokens(self.wanted_tokens));
        }
        let mut facts = vec![("Always", cost)];

        let mut in_use: Vec<_> = self.rows(shelf).filter(|row| row.is_in_use()).collect();
        in_use.sort_by_key(|row| Reverse(row.uses.total()));
        if !in_use.is_empty() {
            facts.push((
                "In use",
                some_of(in_use.iter().map(|row| row.name_in_pack())),
            ));
        }
        if let Some(plugin) = self
            .pack
            .plugin_id()
            .and_then(|id| shelf.setup().plugin(id))
        {
            if let Some(added) = shelf.hook_tokens(plugin) {
                facts.push((
                    "Hooks add",
                    format!("{} tokens to each session", tokens(added)),
                ));
            }
            for extra in plugin.extras() {
                facts.push(("Also has", extra));
            }
            let version = plugin.version.as_deref().unwrap_or("version unknown");
            facts.push(("Plugin", format!("{}, {version}", plugin.id)));
            facts.push(("Path", shelf.env().show(&plugin.root)));
        }
        facts
    }
}

fn that_many_are(number: usize) -> String {
    let verb = if number == 1 { "is" } else { "are" };
    format!("{} {verb}", thousands(number))
}
