// Claude Code ignores `skillOverrides` for a plugin's skills and for subagents. This mod obeys it for them.
// It decides nothing, and only reads. Claude Code skips a hook that throws, so an error lets everything through.
//
// skillshelf wrote this file, and replaces it when it has a newer one. `skillshelf setup --remove` takes it away.

const NAME_ONLY = "name-only";
const HIDDEN = ["user-invocable-only", "off"];
const TURNED_DOWN = [NAME_ONLY, ...HIDDEN];

/** By a plugin's name: its folder, the full names of what it brings, and its aliases once they are asked for. */
const plugins = new Map();

/** The states, read once for all the commands that Claude Code describes in a row. */
let statesAtLoad;

async function readStates($) {
  const settings = await $.settings.read();
  return settings.skillOverrides ?? {};
}

/** The `name` in the frontmatter of the first of `files` that can be read. */
async function statedName($, files) {
  for (const file of files) {
    const text = await $.fs.read(file).catch(() => undefined);
    if (text !== undefined) {
      const frontmatter = text.split("---")[1] ?? "";
      return /^name:[ \t]*["']?(.*?)["']?[ \t]*(?: #.*)?$/m.exec(frontmatter)?.[1];
    }
  }
  return undefined;
}

/** From each alias in a plugin to the full name that it stands for. */
async function readAliases($, prefix, plugin) {
  const manifestText = await $.fs.read(`${plugin.root}/.claude-plugin/plugin.json`).catch(() => "{}");
  const manifest = JSON.parse(manifestText.trim());
  const folders = (kind) => [kind, manifest[kind] ?? []].flat().map((folder) => `${plugin.root}/${folder}`);

  const aliases = new Map();
  const readOne = async (name) => {
    const path = name.slice(prefix.length + 1).replaceAll(":", "/");
    const asSkill = folders("skills").map((folder) => `${folder}/${path}/SKILL.md`);
    const asCommand = folders("commands").map((folder) => `${folder}/${path}.md`);
    const stated = await statedName($, plugin.skills.includes(name) ? asSkill : asCommand);
    if (stated) {
      // It replaces the last part of the name, so a command keeps its subfolders.
      const start = name.slice(0, name.lastIndexOf(":") + 1);
      aliases.set(stated.startsWith(start) ? stated : `${start}${stated}`, name);
    }
  };
  const states = await statesAtLoad;
  await Promise.all(plugin.names.filter((name) => states[name]).map(readOne));
  return aliases;
}

/** A state is kept under the folder's name, but Claude Code speaks of a skill by the name in its frontmatter. */
async function fullName($, name) {
  const prefix = name.split(":")[0];
  const plugin = plugins.get(prefix);
  if (!plugin || plugin.names.includes(name)) {
    return name;
  }
  plugin.aliases ??= readAliases($, prefix, plugin);
  return (await plugin.aliases).get(name) ?? name;
}

/** Entries are `- name`, `- name: text` or `- name (alias): text`, and a plugin's take one line each. */
function trimSkills(listing, states) {
  const lines = [];
  for (const line of listing.split("\n")) {
    const name = /^- ([^\s:]+:.+?)(?:$|: | \()/.exec(line)?.[1];
    if (states[name] === NAME_ONLY) {
      lines.push(`- ${name}`);
    } else if (!HIDDEN.includes(states[name])) {
      lines.push(line);
    }
  }
  return lines.join("\n");
}

/** An entry is `- name: text (Tools: …)`, and its text can run over many lines. */
function trimSubagents(listing, states) {
  const entry = /^- (.+?): [\s\S]*? \(Tools: .*\)$/gm;
  return listing.replace(entry, (whole, name) => (states[`subagent/${name}`] === NAME_ONLY ? `- ${name}` : whole));
}

export function register(on) {
  on("plugin.register", async ($, event, next) => {
    statesAtLoad ??= readStates($);
    const states = await statesAtLoad;
    const withoutOff = (names) => names.filter((name) => states[name] !== "off");
    const skills = withoutOff(event.provides.skills);
    const commands = withoutOff(event.provides.commands);
    const workflows = withoutOff(event.provides.workflows);
    plugins.set(event.name, { root: event.root, skills, names: [...skills, ...commands, ...workflows] });
    return next({ ...event, provides: { ...event.provides, skills, commands, workflows } });
  });

  // This comes before the budget is shared out, so the room goes to the skills that are on.
  on("command.describe", { command: /:/, provider: { plugin: /@/ } }, async ($, event, next) => {
    statesAtLoad ??= readStates($);
    const states = await statesAtLoad;
    const state = states[await fullName($, event.command)];
    return next(TURNED_DOWN.includes(state) ? { ...event, description: "" } : event);
  });

  on("prompt.attachment", { type: "skill_listing" }, async ($, event, next) => {
    const result = await next(event);
    return { text: trimSkills(result.text, await readStates($)) };
  });

  on("prompt.attachment", { type: "agent_listing_delta" }, async ($, event, next) => {
    const result = await next(event);
    return { text: trimSubagents(result.text, await readStates($)) };
  });

  on("tool.call", { tool: "Skill" }, async ($, event, next) => {
    const name = await fullName($, event.skill.trim().replace(/^\//, ""));
    const states = await readStates($);
    if (name.includes(":") && HIDDEN.includes(states[name])) {
      return { deny: `The user has turned ${name} down in skillOverrides, so the model cannot call it.` };
    }
    return next(event);
  });
}
