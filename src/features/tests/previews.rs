//! A preview must equal the result, whatever was changed before it.

use crate::agent::claude::settings::SettingsLevel;
use crate::agent::listing::Listing;
use crate::agent::outcome::State;
use crate::agent::setup::Setup;
use crate::app::App;
use crate::change::Writer;
use crate::features::plan::preview::Preview;
use crate::features::plan::{Batch, Request};
use crate::features::states;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::testing::{self, Home};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

/// A shelf on which moving one thing changes what else loads, and whose listing is over budget.
fn tangled_home() -> Home {
    let home = Home::new().var("SLASH_COMMAND_TOOL_CHAR_BUDGET", "330");
    home.settings(json!({ "disableBundledSkills": true }));
    home.skill("deploy").project_skill("deploy").skill("notes");
    home.skill_at(
        "~/skills/alias",
        "name: notes-too\ndescription: Has a second name.",
    );
    home.write("~/commands/git/commit.md", "Commits.\n");
    home.write("app/.claude/commands/notes.md", "Takes notes here.\n");

    home.skill("suite");
    home.write(
        "~/skills/suite/.claude-plugin/plugin.json",
        r#"{"name":"suite"}"#,
    );
    home.skill_at(
        "~/skills/suite/skills/inner",
        "description: Comes with the suite.",
    );
    home.link("~/skills/into-suite", "suite/skills/inner");
    home.link("~/skills/same-as-notes", "notes");

    home.plugin("kit", &["lint", "fresh"]);
    home.plugin("box", &["lint"]);
    home
}

/// One request, whose targets are picked from the shelf as it is by then.
#[derive(Clone, Debug)]
enum Wish {
    Set(Index, State, Option<SettingsLevel>),
    Archive(Index),
    Remove(Index),
    Restore(Index),
    New(&'static str, Scope),
    Plugin(Index, bool),
}

#[derive(Clone, Debug)]
enum Action {
    Change(Vec<Wish>),
    Undo,
}

fn wish() -> impl Strategy<Value = Wish> {
    use proptest::sample::select;
    let index = any::<Index>;
    let levels = vec![None, Some(SettingsLevel::User), Some(SettingsLevel::Local)];
    let scopes = vec![Scope::User, Scope::Project];
    prop_oneof![
        2 => (index(), select(State::ALL.to_vec()), select(levels))
            .prop_map(|(skill, state, level)| Wish::Set(skill, state, level)),
        4 => index().prop_map(Wish::Archive),
        1 => index().prop_map(Wish::Remove),
        3 => index().prop_map(Wish::Restore),
        1 => (select(vec!["fresh", "notes", "lint"]), select(scopes))
            .prop_map(|(name, scope)| Wish::New(name, scope)),
        1 => (index(), any::<bool>()).prop_map(|(plugin, on)| Wish::Plugin(plugin, on)),
    ]
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        3 => prop::collection::vec(wish(), 1..4).prop_map(Action::Change),
        1 => Just(Action::Undo),
    ]
}

fn pick<T>(index: &Index, items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    if items.is_empty() {
        return None;
    }
    Some(items.swap_remove(index.index(items.len())))
}

fn request(shelf: &SurveyedShelf, wish: &Wish) -> Option<Request> {
    let own_skill = |index: &Index| {
        let own = shelf.rows.iter().filter(|row| row.candidate.is_own());
        Some(vec![pick(index, own)?.key.clone()])
    };
    Some(match wish.clone() {
        Wish::Set(index, state, to) => states::request(own_skill(&index)?, state, to),
        Wish::Archive(index) => archive(own_skill(&index)?),
        Wish::Remove(index) => {
            let keys = own_skill(&index)?;
            Request::new(move |draft| draft.remove(&keys))
        }
        Wish::Restore(index) => {
            let item = pick(&index, shelf.inputs.archive.iter())?;
            restore(vec![SkillKey::of(&item.candidate)])
        }
        Wish::New(name, scope) => Request::new(move |draft| draft.new_skill(name, scope)),
        Wish::Plugin(index, on) => {
            let plugin = pick(&index, shelf.setup().plugins.iter())?;
            states::plugin_request(plugin.id.clone(), on, None)
        }
    })
}

fn archive(keys: Vec<SkillKey>) -> Request {
    Request::new(move |draft| draft.archive(&keys))
}

fn restore(keys: Vec<SkillKey>) -> Request {
    Request::new(move |draft| draft.restore(&keys, &[]))
}

fn open(home: &Home) -> (App, SurveyedShelf) {
    let mut app = App::open(testing::env(home)).unwrap();
    let shelf = app.surveyed_shelf().unwrap();
    (app, shelf)
}

/// Carries the action out, and returns what its preview promised. `None` if it was refused.
fn carry_out(app: &App, shelf: &SurveyedShelf, action: &Action) -> Option<Preview> {
    let mut writer = Writer::open(&app.env).unwrap();
    match action {
        Action::Undo => {
            let undo = app.preview_undo(shelf, None).ok()?;
            app.undo(&mut writer, &undo).unwrap();
            Some(undo.preview)
        }
        Action::Change(wishes) => {
            let requests = wishes
                .iter()
                .filter_map(|wish| request(shelf, wish))
                .collect();
            let preview = app
                .preview(shelf, &Request::all(Batch::Review, requests))
                .ok()?;
            writer.apply(&preview.plan.change, None).unwrap();
            Some(preview)
        }
    }
}

/// Every file that was found with its status, and then the listing's lines.
fn what_loads(setup: &Setup, listing: &Listing) -> Vec<String> {
    let found = setup.candidates.iter().zip(&listing.outcomes);
    let mut lines: Vec<String> = found
        .filter(|(candidate, _)| candidate.path.is_some())
        .map(|(candidate, outcome)| format!("{} {:?}", SkillKey::of(candidate), outcome.status))
        .collect();
    lines.extend(
        listing
            .entries
            .iter()
            .filter_map(|entry| setup.agent.entry_text(setup, listing, entry)),
    );
    lines
}

proptest! {
    #![proptest_config(testing::seeded(16))]

    #[test]
    fn the_preview_equals_the_result_for_any_sequence_of_changes(
        actions in prop::collection::vec(action(), 10),
    ) {
        let home = tangled_home();
        let (mut app, mut shelf) = open(&home);
        let mut applied = 0;
        for action in &actions {
            let Some(preview) = carry_out(&app, &shelf, action) else {
                continue;
            };
            applied += 1;
            (app, shelf) = open(&home);
            prop_assert_eq!(
                what_loads(&preview.setup, &preview.listing),
                what_loads(shelf.setup(), &shelf.listing)
            );
        }
        prop_assert!(applied > 0);
    }
}

#[test]
fn restoring_a_folder_that_is_also_a_plugin_promises_the_plugins_skills_too() {
    let home = tangled_home();
    let (app, shelf) = open(&home);
    let suite = shelf.named("suite").next().unwrap().key.clone();
    let archiving = app.preview(&shelf, &archive(vec![suite])).unwrap();
    Writer::open(&app.env)
        .unwrap()
        .apply(&archiving.plan.change, None)
        .unwrap();

    let (app, shelf) = open(&home);
    let archived = SkillKey::of(&shelf.inputs.archive[0].candidate);
    let effect = app
        .preview(&shelf, &restore(vec![archived]))
        .unwrap()
        .effect;

    // The folder's own skill, the plugin's, and the link that leads into it.
    assert_eq!(effect.after.entries, effect.before.entries + 3);
}
