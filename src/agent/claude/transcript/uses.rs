//! What counts as a use. Most take two records: a request, and a later one that shows that the skill ran.
//!
//! | Who       | Request                    | Proof                                     | The skill's folder is in |
//! |-----------|----------------------------|-------------------------------------------|--------------------------|
//! | model     | a `Skill` tool call        | its result, unless that is an error       | the body that follows    |
//! | user      | `<command-name>` tags      | a meta child, which is the body           | that body                |
//! | user      | `/name`, of a forked skill | a child with the command's output         | the subagent's file      |
//! | preloaded | tags in a meta record      | `<skill-format>` in the same record       | the same record          |
//!
//! An `Agent` tool call is to a subagent what a `Skill` call is to a skill, and so is the user's mention of one.
//! A `Workflow` tool call is like a `Skill` call, unless it only starts the workflow that was just asked for.

use super::opening;
use super::records::{Block, Record, UNREADABLE, texts};
use super::reply::{CommandForm, Refusal, Reply, UnconfirmedCommand};
use crate::agent::transcript::{Call, Finding, Who};
use crate::skill::name::subagent_name;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Requests that never get an answer are forgotten, oldest first, past this many.
const MAX_WAITING: usize = 256;
/// Anything longer is no name.
const MAX_NAME: usize = 256;

/// Pairs requests with their proof.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct UseTracker {
    /// The model's calls that have no result yet.
    tool_calls: Vec<Call>,
    pub commands: Vec<UnconfirmedCommand>,
    launch: Option<Launch>,
    /// The folder last seen for each name, because a repeated use names none.
    bases: BTreeMap<String, String>,
    /// The name of the latest use that the model has not followed up by starting a workflow.
    announced: Option<String>,
    /// The word that the user last typed in vain. It is prompt text, which is never stored.
    #[serde(skip)]
    unknown_name: Option<String>,
}

/// The model's latest use, while its body may still come.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Launch {
    call: Call,
    /// The record whose child would hold the body.
    last_uuid: String,
}

/// When and where a record was written.
#[derive(Clone, Copy)]
pub struct Origin {
    pub at: Time,
    pub line_offset: u64,
    pub in_subagent: bool,
}

impl UseTracker {
    /// The record that answers a request holds its id.
    pub fn awaited_ids(&self) -> impl Iterator<Item = &str> {
        let tool_ids = self.tool_calls.iter().map(|call| call.key.as_str());
        let uuids = self.commands.iter().map(|command| command.uuid.as_str());
        tool_ids.chain(uuids)
    }

    pub fn on_assistant(&mut self, record: &Record<'_>, blocks: &[Block<'_>], at: Time) {
        // What the model answers was a prompt, however much it looked like a command.
        self.take_command(record.parent_uuid.as_deref());

        for block in blocks {
            if let Some(id) = block.id.as_deref()
                && let Some(name) = self.called_name(block)
                && self.can_await(id, &name)
            {
                push_bounded(&mut self.tool_calls, Call::new(id, &name, Who::Model, at));
            }
        }
    }

    fn called_name(&mut self, block: &Block<'_>) -> Option<String> {
        let Some(workflow) = block.called_workflow() else {
            return block.callee();
        };
        if self.announced.take().as_ref() == Some(&workflow) {
            return None;
        }
        Some(workflow)
    }

    pub fn on_attachment(&mut self, record: &Record<'_>, at: Time, findings: &mut Vec<Finding>) {
        if let Some(attachment) = &record.attachment
            && let Some(name) = attachment.unknown_command()
        {
            let uuid = record.uuid.as_deref().unwrap_or_default();
            self.on_refusal(Refusal::Unknown(name), uuid, at, findings);
        }
        if let Some(attachment) = &record.attachment
            && attachment.kind.as_deref() == Some("agent_mention")
            && let Some(uuid) = record.uuid.as_deref()
            && let [name] = &texts(attachment.agent_type)[..]
        {
            let call = Call::new(uuid, &subagent_name(name), Who::User, at);
            findings.push(Finding::Use(call));
        }

        // A prompt that only starts with a slash is followed by attachments, and never by a command's output.
        let Some(parent) = record.parent_uuid.as_deref() else {
            return;
        };
        self.commands
            .retain(|command| command.form != CommandForm::Slash || command.uuid != parent);
    }

    /// Takes a user or system record, which can prove an earlier request or make a new one.
    pub fn on_reply(&mut self, record: &Record<'_>, origin: Origin, findings: &mut Vec<Finding>) {
        let blocks = record.blocks();
        for block in &blocks {
            if block.is_tool_result() {
                self.on_tool_result(record, block, findings);
            }
        }
        let Some(reply) = Reply::new(record, &blocks) else {
            return;
        };

        // A command waits only for its first child, whether or not that proves it a use.
        let command = self.take_command(reply.parent);
        if let Some(refusal) = reply.refusal() {
            self.on_refusal(refusal, reply.uuid, origin.at, findings);
            return;
        }
        if let Some(command) = command
            && command.is_answered_by(&reply)
        {
            self.on_command_answer(command, &reply, findings);
            return;
        }

        let launched = self.take_launch(reply.parent);
        if let Some(name) = reply.tagged_name() {
            self.on_tags(name, &reply, launched, origin, findings);
        } else if reply.is_meta && (launched.is_some() || reply.source_tool_id.is_some()) {
            self.on_launched_body(&reply, launched, findings);
        } else if reply.opens_subagent() {
            // A forked skill's folder is named only in its subagent's first record.
            if let Some(base) = reply.base {
                let base = base.to_owned();
                findings.push(Finding::Fork { base });
            }
        } else if !origin.in_subagent
            && let Some(name) = reply.slash_name()
        {
            self.await_command(CommandForm::Slash, name, &reply, origin);
        }
    }

    fn on_refusal(
        &mut self,
        refusal: Refusal<'_>,
        uuid: &str,
        at: Time,
        findings: &mut Vec<Finding>,
    ) {
        let (Refusal::Off(name) | Refusal::Unknown(name)) = refusal;
        if !self.can_await(uuid, name) {
            return;
        }
        let call = Call::new(uuid, name, Who::User, at);
        match refusal {
            Refusal::Off(_) => findings.push(Finding::Failure(call)),
            Refusal::Unknown(_) => {
                self.unknown_name = Some(name.to_owned());
                findings.push(Finding::UnknownName(call));
            }
        }
    }

    fn on_tool_result(
        &mut self,
        record: &Record<'_>,
        result: &Block<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let Some(mut call) = self.take_tool_call(result.tool_use_id.as_deref()) else {
            return;
        };
        if call.name == UNREADABLE {
            if result.is_error != Some(true) {
                let Call { key, at, .. } = call;
                findings.push(Finding::Unreadable { key, at });
            }
            return;
        }
        if result.is_error == Some(true) {
            // The model may try the word that the user typed. That is the same request, and the same text.
            if self.unknown_name.as_ref() != Some(&call.name) {
                findings.push(Finding::Failure(call));
            }
            return;
        }
        call.base = self.bases.get(&call.name).cloned();
        self.await_body(call.clone(), record.uuid.as_deref().unwrap_or_default());
        findings.push(Finding::Use(call));
    }

    fn on_command_answer(
        &mut self,
        command: UnconfirmedCommand,
        answer: &Reply<'_>,
        findings: &mut Vec<Finding>,
    ) {
        if let Some(prompt) = opening::server_tool(&command.name, command.at) {
            findings.push(prompt);
            return;
        }
        let mut call = Call::new(&command.uuid, &command.name, Who::User, command.at);
        match command.form {
            CommandForm::Tags => {
                call.base = Some(answer.base.unwrap_or_default().to_owned());
                self.remember_base(&call.name, answer);
            }
            CommandForm::Slash => {
                if answer.is_fork_refusal() {
                    return;
                }
                if let Some(name) = answer.forked_name() {
                    call.name = name.to_owned();
                }
            }
        }
        self.announced = Some(call.name.clone());
        findings.push(Finding::Use(call));
    }

    fn on_tags(
        &mut self,
        name: &str,
        reply: &Reply<'_>,
        launched: Option<Call>,
        origin: Origin,
        findings: &mut Vec<Finding>,
    ) {
        if let Some(call) = launched
            && call.name == name
        {
            // The first release of the Skill tool echoed the command's tags. That is the same use.
            self.await_body(call, reply.uuid);
        } else if !reply.is_meta {
            self.await_command(CommandForm::Tags, name, reply, origin);
        } else if reply.is_preload() && !reply.uuid.is_empty() {
            let mut call = Call::new(reply.uuid, name, Who::Preloaded, origin.at);
            call.base = reply.base.map(str::to_owned);
            findings.push(Finding::Use(call));
        }
    }

    /// Takes a meta record that follows a use by the model, and may name the skill's folder.
    /// It belongs to the tool call that it names, or else to the one that its parent `launched`.
    fn on_launched_body(
        &mut self,
        body: &Reply<'_>,
        launched: Option<Call>,
        findings: &mut Vec<Finding>,
    ) {
        let launched_key = launched.as_ref().map(|call| call.key.as_str());
        let Some(key) = body.source_tool_id.or(launched_key) else {
            return;
        };
        if !body.is_repeat_note() {
            findings.push(Finding::Base {
                key: key.to_owned(),
                base: body.base.unwrap_or_default().to_owned(),
            });
        }
        let is_for_launched = launched_key == Some(key);
        if is_for_launched && let Some(call) = launched {
            self.announced = Some(call.name.clone());
            self.remember_base(&call.name, body);
            if body.base.is_none() {
                self.await_body(call, body.uuid);
            }
        }
    }

    fn remember_base(&mut self, name: &str, body: &Reply<'_>) {
        if let Some(base) = body.base {
            self.bases.insert(name.to_owned(), base.to_owned());
        }
    }

    fn can_await(&self, id: &str, name: &str) -> bool {
        !id.is_empty()
            && (1..=MAX_NAME).contains(&name.len())
            && self.awaited_ids().all(|awaited| awaited != id)
    }

    fn await_command(&mut self, form: CommandForm, name: &str, prompt: &Reply<'_>, origin: Origin) {
        if !self.can_await(prompt.uuid, name) {
            return;
        }
        let command = UnconfirmedCommand {
            uuid: prompt.uuid.to_owned(),
            form,
            at: origin.at,
            line_offset: origin.line_offset,
            name: name.to_owned(),
        };
        push_bounded(&mut self.commands, command);
    }

    fn await_body(&mut self, call: Call, last_uuid: &str) {
        let last_uuid = last_uuid.to_owned();
        self.launch = Some(Launch { call, last_uuid });
    }

    fn take_tool_call(&mut self, id: Option<&str>) -> Option<Call> {
        let id = id?;
        let index = self.tool_calls.iter().position(|call| call.key == id)?;
        Some(self.tool_calls.remove(index))
    }

    fn take_command(&mut self, uuid: Option<&str>) -> Option<UnconfirmedCommand> {
        let uuid = uuid?;
        let index = self
            .commands
            .iter()
            .position(|command| command.uuid == uuid)?;
        Some(self.commands.remove(index))
    }

    fn take_launch(&mut self, parent: Option<&str>) -> Option<Call> {
        let parent = parent?;
        let launch = self.launch.take_if(|launch| launch.last_uuid == parent)?;
        Some(launch.call)
    }
}

fn push_bounded<T>(waiting: &mut Vec<T>, request: T) {
    if waiting.len() == MAX_WAITING {
        waiting.remove(0);
    }
    waiting.push(request);
}
