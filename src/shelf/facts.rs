//! A skill in plain words, as `show` and the detail pane both tell it.

use super::powers::{PowerKind, powers};
use super::survey::SkillAnalysis;
use super::verdict::{MIN_SESSIONS, Verdict};
use super::{Row, Shelf};
use crate::agent::claude::precedence::Status;
use crate::agent::claude::settings::State;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::{Candidate, Scope};
use crate::words::{count, some_of, thousands, tokens};

/// A label and its text.
pub type Fact = (&'static str, String);

/// A row's cells, for the list on the screen and from `list`.
impl Row {
    /// Its state, or what has become of it in spite of that.
    pub fn standing(&self) -> String {
        match (self.outcome.status, self.outcome.state) {
            (Status::Listed, _) => "on",
            (Status::Manual, State::UserInvocableOnly) => State::UserInvocableOnly.label(),
            (status, _) => status.as_str(),
        }
        .to_owned()
    }

    pub fn tokens(&self) -> String {
        if self.outcome.status.in_listing() {
            tokens(self.cost.tokens)
        } else {
            "–".to_owned()
        }
    }

    pub fn ago(&self, now: crate::time::Time) -> String {
        self.last
            .map_or_else(|| "never".to_owned(), |last| last.ago(now))
    }

    /// The verdict, where the other cells do not show it.
    pub fn remark(&self) -> &'static str {
        match self.verdict {
            _ if self.kept => "kept",
            Verdict::Used | Verdict::NotLoaded => "",
            verdict => verdict.label(),
        }
    }
}

impl Shelf {
    /// What an edit has made of the row that was `before`.
    pub fn since_edit(&self, before: &Row) -> String {
        let Some(row) = self.row(&before.key) else {
            return format!("{} is gone", before.name());
        };
        let was = if row.cost == before.cost {
            String::new()
        } else {
            format!(" (was {})", tokens(before.cost.tokens))
        };
        let body = self
            .body_tokens(&row.candidate)
            .map(|body| format!(", {} when run", tokens(body)))
            .unwrap_or_default();
        let damage = row
            .candidate
            .damage()
            .map(|damage| format!("; {damage}"))
            .unwrap_or_default();
        format!(
            "{} costs {} tokens a session{was}{body}{damage}",
            row.name(),
            tokens(row.cost.tokens)
        )
    }

    /// Without `surveyed`, what only the survey knows is left out.
    pub fn overview(&self, row: &Row, surveyed: Option<&SurveyedShelf>) -> Vec<Fact> {
        let (candidate, outcome) = (&row.candidate, &row.outcome);
        let status = outcome.reason.as_ref().map_or_else(
            || "listed".to_owned(),
            |reason| match outcome.status.as_str() {
                status if reason.starts_with(&format!("set to {status} ")) => reason.clone(),
                status => format!("{status}: {reason}"),
            },
        );
        let state = outcome
            .state_file
            .as_ref()
            .filter(|_| !status.contains("set to"))
            .map(|file| format!("{} in {}", outcome.state.as_str(), self.env().show(file)));
        let always = match outcome.status {
            Status::Listed => format!(
                "{} tokens, {} chars",
                tokens(row.cost.tokens),
                thousands(row.cost.width)
            ),
            Status::NameOnly | Status::Dropped => {
                format!(
                    "{} tokens; {} with its description",
                    tokens(row.cost.tokens),
                    tokens(row.full.tokens)
                )
            }
            _ => "nothing".to_owned(),
        };
        let copies: Vec<String> = self
            .namesakes(row)
            .map(|other| format!("{} ({})", other.id(), other.outcome.status.as_str()))
            .collect();
        let pointers = surveyed.map_or_else(Vec::new, |shelf| shelf.pointers(row));
        let analysis = surveyed.and_then(|shelf| shelf.analysis(&row.key));
        let facts = [
            ("Status", Some(status)),
            ("State", state),
            ("Always", Some(always)),
            (
                "When run",
                self.body_tokens(candidate)
                    .map(|body| format!("{} tokens", tokens(body))),
            ),
            ("Use", Some(self.use_in_brief(row))),
            ("Called by", Some(self.callers(row))),
            ("Alias", outcome.alias.clone()),
            (
                "Named by",
                (!pointers.is_empty())
                    .then(|| some_of(pointers.iter().map(|pointer| &pointer.label))),
            ),
            ("Copies", (!copies.is_empty()).then(|| copies.join(", "))),
            ("Plugin", candidate.plugin.clone()),
        ];
        let stated = facts
            .into_iter()
            .filter_map(|(label, text)| Some((label, text?)));
        stated
            .chain(self.powers(candidate, analysis))
            .chain(self.whereabouts(candidate))
            .collect()
    }

    pub fn whereabouts(&self, candidate: &Candidate) -> impl Iterator<Item = Fact> {
        let paths = [("Path", &candidate.path), ("Link to", &candidate.link)];
        paths
            .into_iter()
            .filter_map(|(label, path)| Some((label, self.env().show(path.as_ref()?))))
    }

    /// What it may do unasked, and whether policy stops its shell lines.
    pub fn powers(&self, candidate: &Candidate, analysis: Option<&SkillAnalysis>) -> Vec<Fact> {
        let policy = self
            .setup()
            .settings
            .flag("disableSkillShellExecution")
            .filter(|_| !matches!(candidate.scope, Scope::Managed | Scope::Bundled));
        let mut facts: Vec<Fact> = powers(candidate, analysis)
            .into_iter()
            .map(|power| (power.label(), power.what))
            .collect();
        for (_, text) in facts
            .iter_mut()
            .filter(|(label, _)| *label == PowerKind::Shell.label())
        {
            text.extend(policy.map(|layer| {
                format!(
                    " (switched off by disableSkillShellExecution in {})",
                    self.env().show(&layer.path)
                )
            }));
        }
        facts
    }

    /// Whether the user, and the model, can run it. A refusal says why.
    pub fn can_call(&self, row: &Row) -> [Result<(), String>; 2] {
        let (candidate, outcome) = (&row.candidate, &row.outcome);
        if !outcome.status.is_live() {
            return [(); 2].map(|()| Err(format!("it is {}", outcome.status.as_str())));
        }
        let user = match outcome.typed_runs {
            Some(other) => Err(format!("/{} runs {}", row.name(), self.rows[other].id())),
            None if !candidate.user_invocable() => Err("user-invocable is not true".to_owned()),
            None => Ok(()),
        };
        let last_part = row
            .name()
            .rsplit(':')
            .next()
            .filter(|_| candidate.scope != Scope::Plugin);
        let names = [Some(row.name()), outcome.alias.as_deref(), last_part];
        let model = match self
            .setup()
            .settings
            .denials()
            .iter()
            .find(|denial| names.iter().flatten().any(|name| denial.blocks(name)))
        {
            _ if candidate.hidden_from_model() => Err("it is hidden from the model".to_owned()),
            _ if outcome.state == State::UserInvocableOnly => {
                Err("it is set to user-only".to_owned())
            }
            Some(denial) => Err(format!(
                "the deny rule {} in {}",
                denial.rule,
                self.env().show(&denial.layer.path)
            )),
            None => Ok(()),
        };
        [user, model]
    }

    fn callers(&self, row: &Row) -> String {
        let name = row.name();
        let who = match self.can_call(row) {
            [Ok(()), Ok(())] => format!("you (/{name}) and the model"),
            [Ok(()), Err(why)] => format!("you (/{name}); not the model: {why}"),
            [Err(why), Ok(())] => format!("the model; not you: {why}"),
            [Err(yours), Err(its)] if yours == its => format!("nobody: {yours}"),
            [Err(yours), Err(its)] => format!("nobody: {yours}, and {its}"),
        };
        if row.outcome.status == Status::Dormant {
            format!("{who}, once it loads")
        } else {
            who
        }
    }

    /// `2d ago`, or `never since 3 Sep` where that is all that is known.
    pub fn last_used(&self, row: &Row) -> String {
        match (row.last, self.covered) {
            (Some(last), _) => last.ago(self.now()),
            (None, Some(since)) => format!("never since {}", since.day(self.now())),
            (None, None) => "not in the history so far".to_owned(),
        }
    }

    /// What the history says for or against calling it unused.
    pub fn verdict_in_words(&self, row: &Row) -> String {
        let watched = self
            .covered
            .unwrap_or(self.now())
            .max(row.evidence.since)
            .max(row.last.unwrap_or_default());
        let quiet = match watched.days_until(self.now()) as usize {
            0 => "no use yet".to_owned(),
            days => {
                format!(
                    "no use in {}, {}",
                    count(days, "day"),
                    count(self.sessions_since(row, watched), "session")
                )
            }
        };
        match row.verdict {
            Verdict::Used => format!("in use, last {}", self.last_used(row)),
            Verdict::NotLoaded => format!("not judged while it is {}", row.outcome.status.as_str()),
            Verdict::Moved => "not judged: a copy of this name that is gone ran lately".to_owned(),
            Verdict::FewSessions => format!(
                "too few sessions to judge ({} could have used it, and {MIN_SESSIONS} are needed): {quiet}",
                row.evidence.sessions
            ),
            Verdict::Unused => format!("unused: {quiet}"),
            lack => format!("{}: {quiet}", lack.label()),
        }
    }

    fn sessions_since(&self, row: &Row, since: crate::time::Time) -> usize {
        let (history, project) = (
            &self.inputs.history,
            super::offers::project_of(self.setup(), &row.candidate),
        );
        let within = |place: usize| {
            project
                .as_ref()
                .is_none_or(|project| history.places[place].folder.starts_with(project))
        };
        history
            .sessions
            .iter()
            .filter(|session| session.last >= since && within(session.place))
            .count()
    }

    fn use_in_brief(&self, row: &Row) -> String {
        let kept = if row.kept { "; kept" } else { "" };
        match (row.verdict, row.uses.total()) {
            (Verdict::Used | Verdict::NotLoaded, 0) => format!("{}{kept}", self.last_used(row)),
            (Verdict::Used | Verdict::NotLoaded, uses) => {
                format!(
                    "{}, last {}{kept}",
                    count(uses, "time"),
                    self.last_used(row)
                )
            }
            _ => format!("{}{kept}", self.verdict_in_words(row)),
        }
    }

    pub fn offered(&self, row: &Row) -> String {
        let Some(first) = row.offer.first else {
            return "in no recorded listing".to_owned();
        };
        let bare = row.offer.sessions - row.offer.described;
        let bare = if bare > 0 {
            format!(", {} of them without its description", thousands(bare))
        } else {
            String::new()
        };
        format!(
            "in {} since {}{bare}",
            count(row.offer.sessions, "session"),
            first.day(self.now())
        )
    }

    pub fn usage(&self, row: &Row) -> Vec<Fact> {
        let uses = &row.uses;
        let counter = if row.last > uses.last {
            " (by Claude Code's counter; no transcript holds it)"
        } else {
            ""
        };
        let mut facts = vec![
            ("Verdict", self.verdict_in_words(row)),
            ("Last used", format!("{}{counter}", self.last_used(row))),
            (
                "Uses",
                format!(
                    "{} by you, {} by the model, {} preloaded",
                    uses.user, uses.model, uses.preloaded
                ),
            ),
            ("Offered", self.offered(row)),
        ];
        facts.extend((uses.failures > 0).then(|| {
            (
                "Failed",
                format!("{} since its last use", count(uses.failures, "call")),
            )
        }));
        let mut projects: Vec<_> = uses.projects.iter().collect();
        projects.sort_by_key(|(_, uses)| std::cmp::Reverse(**uses));
        facts.extend(projects.iter().enumerate().map(|(at, (project, uses))| {
            (
                if at == 0 { "Projects" } else { "" },
                format!("{uses} in {}", self.env().show(project)),
            )
        }));
        facts.extend(self.gaps().map(|gaps| ("Not seen", gaps)));
        facts
    }

    /// The spans whose transcripts were deleted unread.
    pub fn gaps(&self) -> Option<String> {
        let gaps = self.inputs.history.coverage.gaps();
        let told = gaps.iter().rev().map(|gap| {
            format!(
                "{} to {}",
                gap.start.day(self.now()),
                gap.end.day(self.now())
            )
        });
        (!gaps.is_empty()).then(|| some_of(told))
    }

    /// Which model and budget are assumed, and why.
    pub fn assumption(&self) -> String {
        let budget = &self.listing.budget;
        format!(
            "{} ({}) · budget {}",
            budget.model, budget.model_source, budget.source
        )
    }
}
