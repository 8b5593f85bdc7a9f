"""Generates Codex rollouts for the benchmark, with the records and sizes of those that Codex 0.177 writes."""

import json
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from histories import FILE_SIGMA, PROJECTS, Generator, compact

# The instructions, the tools and the rest of what opens every rollout.
PREAMBLE_BYTES = [20_000, 19_000, 2_000]
COMMANDS_IN_TURN = 8
USE_RATE = 1 / 4


def link_shelf(made: Generator) -> Path:
    """The shelf is Claude Code's, and the other agents reach it through links in the folder that this returns."""
    shelf = made.root / "home/.agents/skills"
    shelf.mkdir(parents=True)
    for name in made.skills:
        (shelf / name).symlink_to(made.claude / "skills" / name)
    return shelf


class Rollouts:
    def __init__(self, made: Generator) -> None:
        self.made, self.random = made, made.random
        self.folder, self.shelf = made.root / "home/.codex/sessions", link_shelf(made)
        self.uses = 0
        entries = "".join(f"- {name}: (file: r0/{name}/SKILL.md)\n" for name in made.skills)
        self.listing = f"<skills_instructions>\n## Skills\n### Skill roots\n- `r0` = `{self.shelf}`\n### Available skills\n{entries}</skills_instructions>"

    def history(self, size: int, files: int) -> None:
        shares = [self.random.lognormvariate(0, FILE_SIGMA) for _ in range(files)]
        opening = sum(PREAMBLE_BYTES) + 19_000 + len(self.listing)
        scale = max(size - files * opening, 0) / sum(shares)
        for share in shares:
            self.rollout(opening + int(share * scale))

    def rollout(self, size: int) -> None:
        thread, cwd = self.made.id(), f"{self.made.root}/code/app{self.random.randrange(PROJECTS)}"
        at = self.made.now - timedelta(days=self.random.uniform(0, 29))
        timestamp = at.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        path = self.folder / f"{at:%Y/%m/%d}/rollout-{at:%Y-%m-%dT%H-%M-%S}-{thread}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            for kind, payload in self.records(thread, cwd):
                # It ends between turns' commands, so that every use which was counted is in the file.
                if size <= 0 and payload.get("type") == "token_count":
                    return
                size -= file.write(compact({"timestamp": timestamp, "type": kind, "payload": payload}) + b"\n")

    def records(self, thread: str, cwd: str) -> Iterator[tuple[str, dict[str, Any]]]:
        yield "session_meta", {"id": thread, "cwd": cwd, "cli_version": "0.177.3", "source": "cli", "base_instructions": {"text": self.made.excerpt(19_000)}}
        for text in [*map(self.made.excerpt, PREAMBLE_BYTES), self.listing]:
            yield "response_item", message("developer", text)
        while True:
            turn = self.made.id()
            yield "event_msg", {"type": "task_started", "turn_id": turn}
            yield "turn_context", {"turn_id": turn, "cwd": cwd, "model": "gpt-6.3-astra", "permission_profile": self.made.excerpt(3_000)}
            yield "response_item", message("user", self.made.excerpt(300))
            if self.random.random() < USE_RATE:
                yield from self.use(turn, cwd)
            for _ in range(COMMANDS_IN_TURN):
                yield from self.command(turn, cwd, "cargo test", self.made.excerpt(self.made.line_size()))
                yield "event_msg", {"type": "token_count", "info": self.made.excerpt(600)}

    def use(self, turn: str, cwd: str) -> Iterator[tuple[str, dict[str, Any]]]:
        self.uses += 1
        name = f"skill-{self.random.randrange(len(self.made.skills) // 2)}"
        file = self.shelf / name / "SKILL.md"
        if self.random.random() < 0.5:
            yield "response_item", message("user", f"<skill>\n<name>{name}</name>\n<path>{file.resolve()}</path>\n{file.read_text()}</skill>")
        else:
            yield from self.command(turn, cwd, f"sed -n '1,200p' {file}", file.read_text())

    def command(self, turn: str, cwd: str, line: str, output: str) -> Iterator[tuple[str, dict[str, Any]]]:
        call = self.made.id()
        script = f"text(await tools.exec_command({json.dumps({'cmd': line})}));"
        item = {"type": "CommandExecution", "command": ["/bin/bash", "-lc", line], "cwd": f"file://{cwd}", "status": "completed", "aggregated_output": output}
        yield "response_item", {"type": "custom_tool_call", "call_id": call, "name": "exec", "input": script}
        yield "event_msg", {"type": "item_completed", "turn_id": turn, "item": item}
        yield "response_item", {"type": "custom_tool_call_output", "call_id": call, "output": [{"type": "input_text", "text": output}]}


def message(role: str, text: str) -> dict[str, Any]:
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
