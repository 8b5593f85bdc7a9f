//! The requests that only the screen makes.

use crate::app::App;
use crate::change::Writer;
use crate::env::Env;
use crate::features::plan::Request;
use crate::features::sync::{Sharing, SyncRequest, sharing};
use crate::skill::candidate::Scope;
use crate::testing::{self, Home};
use anyhow::Result;

fn open(home: &Home) -> App {
    App::open(testing::env(home)).unwrap()
}

fn apply(app: &App, request: &Request) -> Result<()> {
    let mut app = App::open(Env::clone(&app.env))?;
    let shelf = app.surveyed_shelf()?;
    let preview = app.preview(&shelf, request)?;
    Writer::open(&app.env)?.apply(&preview.plan.change, None)?;
    Ok(())
}

#[test]
fn a_marketplaces_skill_installs_from_disk_unless_it_needs_its_plugin() {
    let home = Home::new();
    home.plugin("kit", &["bound", "free"]);
    home.write(
        "~/plugins/marketplaces/market/kit/skills/bound/run.sh",
        "cd $CLAUDE_PLUGIN_ROOT",
    );
    let app = open(&home);
    let [bound, free] = app.fetcher().catalog(None).packages.try_into().unwrap();
    let install = |package| apply(&app, &app.install_request(vec![package], Scope::Project)?);
    assert!(
        install(bound)
            .unwrap_err()
            .to_string()
            .contains("needs its plugin's other files")
    );
    install(free).unwrap();
    assert!(home.has("app/.claude/skills/free/SKILL.md"));
    let lock: serde_json::Value = serde_json::from_str(&home.read("app/skills-lock.json")).unwrap();
    assert_eq!(lock["skills"]["free"]["source"], "example/market");
    assert_eq!(
        lock["skills"]["free"]["skillPath"],
        "kit/skills/free/SKILL.md"
    );
}

#[test]
fn one_skill_is_toggled_for_one_agent_and_the_rest_is_left() {
    let home = Home::new();
    home.folder("home/.codeium/windsurf")
        .skill("deploy")
        .skill("pdf");
    for (hold, outcome) in [
        (false, Sharing::Synced),
        (true, Sharing::Held),
        (false, Sharing::Synced),
    ] {
        let app = open(&home);
        let key = app.shelf().named("pdf").next().unwrap().key.clone();
        let (hold, release) = if hold {
            (vec![key.clone()], vec![])
        } else {
            (vec![], vec![key.clone()])
        };
        let agents = vec!["windsurf".to_owned()];
        apply(
            &app,
            &Request::from(SyncRequest {
                agents,
                hold,
                release,
                single: Some(key),
                ..SyncRequest::default()
            }),
        )
        .unwrap();

        let shelf = open(&home).surveyed_shelf().unwrap();
        let agent = shelf
            .survey
            .agents
            .iter()
            .find(|agent| agent.found && agent.scope == Scope::User)
            .unwrap();
        let standing = |name| sharing::sharing(&shelf, shelf.named(name).next().unwrap(), agent);
        assert_eq!(
            home.has("home/.codeium/windsurf/skills/pdf"),
            outcome == Sharing::Synced
        );
        assert_eq!(
            [standing("pdf"), standing("deploy")],
            [Some(outcome), Some(Sharing::Missing)]
        );
    }
}
