//! A skill that is off in another agent stays off there. Such a switch goes by a name or by a path.

use super::{MoveNote, Route, Ties};
use crate::agent::inventory::{AgentSkill, AgentStatus, Inventory, Origin, Switch, SwitchRule};
use crate::agent::switch::{ConfigEdit, Switching};
use crate::plan::draft::Draft;
use crate::plan::switch::step_for;

impl Draft<'_> {
    pub(super) fn carry_switches(&mut self, route: &Route, ties: &Ties) {
        for inventory in self.shelf.inputs.inventories.iter() {
            for skill in &inventory.skills {
                if let AgentStatus::Off(switch) = &skill.status
                    && let Some(moved) = as_moved(skill, route, ties)
                    && lapses(switch, skill, &moved)
                    && self
                        .carry_switch(inventory, switch, skill, &moved)
                        .is_none()
                {
                    self.note_move(route, MoveNote::SwitchLapses(inventory.agent));
                    self.ask_first(route);
                }
            }
        }
    }

    /// `None` if no edit of the agent's config would keep it off.
    fn carry_switch(
        &mut self,
        inventory: &Inventory,
        switch: &Switch,
        skill: &AgentSkill,
        moved: &AgentSkill,
    ) -> Option<()> {
        let shelf = self.shelf;
        let agent = inventory.agent;
        let Origin::File(file) = &switch.origin else {
            return None;
        };
        let project = shelf.setup().project();
        let is_projects = agent.has_project_switch()
            && file.starts_with(project)
            && !file.starts_with(agent.folder(shelf.env()));
        let turning_off = Switching {
            env: shelf.env(),
            inventory,
            configs: shelf.survey.agent_configs.get(&agent)?,
            skills: &[moved],
            on: false,
            project: is_projects.then_some(project),
        };
        let mut edits = turning_off.edits().ok()?;

        let mut namesakes = inventory
            .skills
            .iter()
            .filter(|other| other.name == skill.name);
        if namesakes.all(|other| other.real == skill.real) {
            let tidying = Switching {
                skills: &[skill],
                on: true,
                project: None,
                ..turning_off
            };
            edits.extend(tidying.edits().ok()?.into_iter().filter(is_removal));
        }
        for edit in edits {
            self.push(step_for(inventory, edit));
        }
        Some(())
    }
}

/// As the agent would have it afterwards. `None` unless it is the skill that moves, or a copy of that.
fn as_moved(skill: &AgentSkill, route: &Route, ties: &Ties) -> Option<AgentSkill> {
    let real = ties.real_files.get(skill.real.as_ref()?)?;
    // These agents go by the `name` field, and by the folder only where there is none.
    let states_name = route
        .before
        .doc
        .as_ref()
        .is_some_and(|doc| doc.name.is_some());
    let mut moved = skill.clone();
    moved.real = Some(real.clone());
    if ties.name_edit.is_some() || !states_name {
        moved.name = route.after.name.to_string();
    }
    Some(moved)
}

fn lapses(switch: &Switch, skill: &AgentSkill, moved: &AgentSkill) -> bool {
    match &switch.rule {
        SwitchRule::Name(_) | SwitchRule::Pattern(_) => skill.name != moved.name,
        SwitchRule::Path(_) => skill.real != moved.real,
        _ => false,
    }
}

fn is_removal(edit: &ConfigEdit) -> bool {
    match edit {
        ConfigEdit::Key { value, .. } => value.is_none(),
        ConfigEdit::Item { present, .. } => !present,
    }
}
