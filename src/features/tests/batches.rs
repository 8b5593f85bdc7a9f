//! The requests of one change see each other's results.

use crate::agent::outcome::State;
use crate::app::App;
use crate::features::plan::{self, Batch, Plan, Request};
use crate::features::states;
use crate::shelf::survey::SurveyedShelf;
use crate::skill::candidate::Scope;
use crate::skill::identity::SkillKey;
use crate::store::step::Step;
use crate::testing::{self, Home};
use anyhow::Result;

const DEPLOY: &str = "---\ndescription: Deploys the app.\n---\n";

fn shelf_of(home: &Home) -> SurveyedShelf {
    let mut app = App::open(testing::env(home)).unwrap();
    app.surveyed_shelf().unwrap()
}

fn home_with_deploy() -> Home {
    let home = Home::new();
    home.write("~/skills/deploy/SKILL.md", DEPLOY);
    home
}

fn deploy(shelf: &SurveyedShelf) -> Vec<SkillKey> {
    shelf.named("deploy").map(|row| row.key.clone()).collect()
}

fn new_skill(name: &str) -> Request {
    let name = name.to_owned();
    Request::new(move |draft| draft.new_skill(&name, Scope::User))
}

fn together(shelf: &SurveyedShelf, requests: Vec<Request>) -> Result<Plan> {
    plan::make(shelf, &Request::all(Batch::Fit, requests))
}

fn is_refused(plan: Result<Plan>, reason: &str) {
    let error = plan.unwrap_err().to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_skill_cannot_be_created_twice() {
    let home = Home::new();
    let plan = together(&shelf_of(&home), vec![new_skill("lint"), new_skill("lint")]);
    is_refused(plan, "lint is there already");
}

#[test]
fn a_skill_cannot_be_archived_twice() {
    let home = home_with_deploy();
    let shelf = shelf_of(&home);
    let keys = deploy(&shelf);
    let archive = Request::new(move |draft| draft.archive(&keys));
    let plan = together(&shelf, vec![archive.clone(), archive]);
    is_refused(plan, "is no longer on the shelf");
}

#[test]
fn two_skills_from_one_place_get_two_places_in_the_archive() {
    let home = home_with_deploy();
    let shelf = shelf_of(&home);
    let keys = deploy(&shelf);
    let archive = Request::new(move |draft| draft.archive(&keys));
    let plan = together(&shelf, vec![archive.clone(), new_skill("deploy"), archive]).unwrap();
    let [
        Step::Move { to: first, .. },
        _,
        Step::Move { to: second, .. },
    ] = &plan.change.steps[..]
    else {
        panic!("{plan:?}");
    };
    assert_ne!(first, second);
}

#[test]
fn only_one_archived_copy_can_be_restored_to_a_place() {
    let home = Home::new();
    home.write("~/skills.disabled/2026-01-01-deploy/SKILL.md", DEPLOY);
    home.write("~/skills.disabled/2026-01-02-deploy/SKILL.md", DEPLOY);
    let shelf = shelf_of(&home);
    let items = shelf.inputs.archive.iter();
    let restores = items.map(|item| {
        let keys = [SkillKey::of(&item.candidate)];
        Request::new(move |draft| draft.restore(&keys, &[]))
    });
    let plan = together(&shelf, restores.collect());
    is_refused(plan, "cannot restore deploy");
}

#[test]
fn a_state_is_set_once_and_a_later_one_replaces_it() {
    let home = home_with_deploy();
    let shelf = shelf_of(&home);
    let set = |state| states::request(deploy(&shelf), state, None);
    let plan = together(
        &shelf,
        vec![set(State::Off), set(State::Off), set(State::On)],
    )
    .unwrap();
    assert!(
        matches!(
            plan.change.steps[..],
            [
                Step::Key { value: Some(_), .. },
                Step::Key { value: None, .. }
            ]
        ),
        "{plan:?}"
    );
}

#[test]
fn a_keep_is_recorded_once_and_can_be_lifted_again() {
    let home = home_with_deploy();
    let shelf = shelf_of(&home);
    let keep = |lift| states::keep_request(deploy(&shelf), lift);
    let plan = together(&shelf, vec![keep(false), keep(false), keep(true)]).unwrap();
    assert!(
        matches!(
            plan.change.steps[..],
            [
                Step::Record { value: Some(_), .. },
                Step::Record { value: None, .. }
            ]
        ),
        "{plan:?}"
    );
}
