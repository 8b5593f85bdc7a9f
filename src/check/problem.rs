//! What is wrong, as a value. The rule follows from it, and so do the message and the hint.

use super::Rule;
use super::dangling::DanglingProblem;
use super::drift::DriftProblem;
use super::duplicates::DuplicateProblem;
use super::fields::FieldProblem;
use super::frontmatter::FrontmatterProblem;
use super::loading::LoadingProblem;
use super::plugins::PluginProblem;
use super::settings::SettingsProblem;
use super::standard::StandardProblem;
use super::trust::TrustProblem;
use super::weight::WeightProblem;

#[derive(Clone, Debug)]
pub enum Problem {
    Loading(LoadingProblem),
    Plugin(PluginProblem),
    Frontmatter(FrontmatterProblem),
    Field(FieldProblem),
    Weight(WeightProblem),
    Dangling(DanglingProblem),
    Duplicate(DuplicateProblem),
    Drift(DriftProblem),
    Settings(SettingsProblem),
    Trust(TrustProblem),
    Standard(StandardProblem),
}

impl Problem {
    pub fn rule(&self) -> Rule {
        match self {
            Problem::Loading(problem) => problem.rule(),
            Problem::Plugin(problem) => problem.rule(),
            Problem::Frontmatter(problem) => problem.rule(),
            Problem::Field(problem) => problem.rule(),
            Problem::Weight(problem) => problem.rule(),
            Problem::Dangling(problem) => problem.rule(),
            Problem::Duplicate(problem) => problem.rule(),
            Problem::Drift(problem) => problem.rule(),
            Problem::Settings(problem) => problem.rule(),
            Problem::Trust(problem) => problem.rule(),
            Problem::Standard(problem) => problem.rule(),
        }
    }
}

impl From<LoadingProblem> for Problem {
    fn from(problem: LoadingProblem) -> Problem {
        Problem::Loading(problem)
    }
}

impl From<PluginProblem> for Problem {
    fn from(problem: PluginProblem) -> Problem {
        Problem::Plugin(problem)
    }
}

impl From<FrontmatterProblem> for Problem {
    fn from(problem: FrontmatterProblem) -> Problem {
        Problem::Frontmatter(problem)
    }
}

impl From<FieldProblem> for Problem {
    fn from(problem: FieldProblem) -> Problem {
        Problem::Field(problem)
    }
}

impl From<WeightProblem> for Problem {
    fn from(problem: WeightProblem) -> Problem {
        Problem::Weight(problem)
    }
}

impl From<DanglingProblem> for Problem {
    fn from(problem: DanglingProblem) -> Problem {
        Problem::Dangling(problem)
    }
}

impl From<DuplicateProblem> for Problem {
    fn from(problem: DuplicateProblem) -> Problem {
        Problem::Duplicate(problem)
    }
}

impl From<DriftProblem> for Problem {
    fn from(problem: DriftProblem) -> Problem {
        Problem::Drift(problem)
    }
}

impl From<SettingsProblem> for Problem {
    fn from(problem: SettingsProblem) -> Problem {
        Problem::Settings(problem)
    }
}

impl From<TrustProblem> for Problem {
    fn from(problem: TrustProblem) -> Problem {
        Problem::Trust(problem)
    }
}

impl From<StandardProblem> for Problem {
    fn from(problem: StandardProblem) -> Problem {
        Problem::Standard(problem)
    }
}
