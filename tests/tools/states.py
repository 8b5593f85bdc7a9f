"""Gives a generated shelf subagents, and has skillshelf turn some of them and of the plugins' skills down.

That installs the mod, so a run with these also tries each hook that the mod relies on.
"""

import contextlib
from collections.abc import Callable
from typing import Any

from shelves import STATES, Shelf

Json = dict[str, Any]
# Runs skillshelf on the shelf, and returns its JSON. It raises RuntimeError if the command refuses.
Ask = Callable[[list[str]], Json]

NAMES = ["reviewer", "planner", "Explore", "db-admin", "writer"]
FIELDS = ["tools: Read, Grep", "tools: [Bash]", "disallowedTools: Write", "model: haiku", "color: red"]


def add_subagents(shelf: Shelf) -> None:
    plugins = {manifest.parents[1] for manifest in shelf.root.rglob(".claude-plugin/plugin.json")}
    for folder in [shelf.profile, shelf.cwd / ".claude", *sorted(plugins)]:
        for name in shelf.some(NAMES, 3):
            lines = ["---", f"name: {name}", f"description: {shelf.prose()}", *shelf.some(FIELDS, 1), "---", "Work."]
            shelf.write(folder / "agents" / f"{name}.md", "\n".join(lines))


def turn_down(shelf: Shelf, ask: Ask) -> int:
    """Returns how many states were set."""
    skills = [skill["id"] for skill in ask(["list"])["skills"] if skill["scope"] == "plugin"]
    subagents = [subagent["id"] for subagent in ask(["list", "--subagents"])["subagents"]]
    changes = [(name, shelf.dice.choice(STATES[1:])) for name in shelf.some(skills, 5)]
    changes += [(name, shelf.dice.choice(["name-only", "off"])) for name in shelf.some(subagents, 4)]
    done = 0
    for name, state in changes:
        # A policy or a void settings file may forbid it.
        with contextlib.suppress(RuntimeError):
            done += ask(["set", state, name, "--yes"])["changed"]
    return done
