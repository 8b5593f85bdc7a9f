"""Brings the listing that skillshelf predicts for another agent, and the one that the agent sent, into one form."""

import html
import re
from typing import Any

Json = dict[str, Any]
ELEMENT = re.compile(r" *<skill>\n *<name>(.*?)</name>\n *<description>(.*?)</description>\n *<location>(.*?)</location>\n *</skill>", re.DOTALL)


def comparable(agent: str, listing: Json, skills: list[Json], sent: str) -> tuple[list[str], list[str]]:
    """`listing` and `skills` are from `listing --json` and `list --json`."""
    ours = [entry["text"] or by_size(entry["name"], entry["width"]) for entry in listing["entries"]]
    unseen = {entry["name"] for entry in listing["entries"] if entry["text"] is None}
    if agent == "codex":
        roots = [f"- `r{number}` = `{root}`" for number, root in enumerate(listing["roots"])]
        return roots + ours, codex_lines(sent, unseen)

    theirs = []
    for element in ELEMENT.finditer(sent):
        name, description, location = element.groups()
        if name in unseen:
            # Where Gemini CLI is installed is not known either.
            theirs.append(by_size(name, len(element[0]) + 1 - (len(location) if agent == "gemini" else 0)))
        elif is_possible(skills, name, description, html.unescape(location), agent):
            theirs.append(by_chance(name))
        else:
            theirs.append(element[0])
    if agent == "copilot":
        return ours, theirs + bare_names(sent)

    for position, entry in enumerate(listing["entries"]):
        if by_chance(entry["name"]) in theirs:
            ours[position] = by_chance(entry["name"])
    # If a racer with no description wins, the name is not listed at all.
    silent = {skill["name"] for skill in skills if skill["status"] == "race" and skill["description"] is None}
    silent -= {element[1] for element in ELEMENT.finditer(sent)}
    ours = [text for text, entry in zip(ours, listing["entries"]) if entry["name"] not in silent]
    return (sorted(ours), sorted(theirs)) if agent == "gemini" else (ours, theirs)


def by_size(name: str, size: int) -> str:
    """Stands for the entry of a bundled skill, whose text is the agent's and is not shipped."""
    return f"{name} [size {size}]"


def by_chance(name: str) -> str:
    return f"{name} [one of those that skillshelf says may win]"


def is_possible(skills: list[Json], name: str, description: str, location: str, agent: str) -> bool:
    """Whether the entry is one of several between which, as skillshelf says, chance decides."""
    for skill in skills:
        is_open = skill["status"] == "race" or (skill["also_at"] and skill["status"] == "listed" and agent != "copilot")
        is_same = (skill["name"], skill["description"]) == (name, description)
        if is_open and is_same and location in [skill["path"], *skill["also_at"]]:
            return True
    return False


def codex_lines(sent: str, unseen: set[str]) -> list[str]:
    lines = []
    for line in sent.split("### How to use")[0].split("\n"):
        name = line[2:].split(": ")[0]
        if name in unseen and re.search(rf"/{name}/SKILL\.md\)$", line) and is_bundled(line, sent):
            lines.append(by_size(name, -(-(len(line.encode()) + 1) // 4)))
        elif line.startswith("- "):
            lines.append(line)
    return lines


def is_bundled(line: str, sent: str) -> bool:
    alias = re.search(r"^- `(r\d+)` = `.*/\.system`$", sent, re.MULTILINE)
    return "/.system/" in line or bool(alias and f"(file: {alias[1]}/" in line)


def bare_names(sent: str) -> list[str]:
    """Those that Copilot CLI sends on one line, past its budget."""
    rest = ELEMENT.sub("", sent).removeprefix("<available_skills>").removesuffix("</available_skills>").strip()
    rest = re.sub(r"\.\.\. and \d+ more$", "", rest)
    return rest.split(": ", 1)[-1].split(", ") if rest else []
