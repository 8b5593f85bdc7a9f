//! The screen shows what the other agents use, as they use it.

use super::journey::Journey;
use crate::testing::Home;

fn with_idle_deploy() -> Home {
    let home = Home::new();
    home.skill_at("~/skills/deploy", "name: deploy\ndescription: Does deploy.")
        .seasoned(&["deploy"]);
    home
}

#[test]
fn a_use_in_a_running_opencode_shows_in_the_row_and_the_review() {
    let home = with_idle_deploy();
    let opencode = home.opencode();
    let mut journey = Journey::start(&home);
    journey.on("deploy").sees("unused: no use");
    opencode.call("1", "~/skills/deploy", "completed");
    journey.sees("· opencode").sees("in use in opencode");
    journey
        .press("r")
        .sees("1 used only in opencode: user-only");
}

#[test]
#[cfg(unix)]
fn a_rollout_that_is_not_understood_withholds_the_verdict_until_it_is() {
    let home = with_idle_deploy();
    let link = "home/.agents/skills/deploy";
    home.link(link, home.path("~/skills/deploy"));
    let rollout = home.rollout("app", 1.0).read(link);
    home.write(&rollout.file, "{\"format\":2}\n");
    let mut journey = Journey::start(&home);
    journey.sees("its format is not understood");
    journey
        .on("deploy")
        .sees("· unknown")
        .sees("not judged: Codex finds it");
    rollout.save();
    journey.sees("· in Codex");
}
