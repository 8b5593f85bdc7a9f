"""Generates Gemini CLI's chats and Copilot CLI's events for the benchmark."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from histories import FILE_SIGMA, PROJECTS, USE_RATE, Generator, compact
from rollouts import link_shelf


class Sessions(ABC):
    """A log that opens with a header, and goes on with tool calls and now and then a use."""

    folder: Path

    def __init__(self, made: Generator) -> None:
        self.made, self.random = made, made.random
        self.shelf = link_shelf(made)
        self.uses = 0

    @abstractmethod
    def open(self, session: str, project: int, timestamp: str) -> tuple[Path, dict[str, Any]]:
        """The log's path and its header."""

    @abstractmethod
    def use(self, name: str) -> dict[str, Any]: ...

    @abstractmethod
    def tool_call(self, output: str) -> dict[str, Any]: ...

    def history(self, size: int, files: int) -> None:
        shares = [self.random.lognormvariate(0, FILE_SIGMA) for _ in range(files)]
        filler = [compact(self.tool_call(self.made.excerpt(self.made.line_size()))) for _ in range(2_000)]
        for share in shares:
            timestamp = f"{self.made.now - timedelta(days=self.random.uniform(0, 29)):%Y-%m-%dT%H:%M:%S}.000Z"
            path, header = self.open(self.made.id(), self.random.randrange(PROJECTS), timestamp)
            path.parent.mkdir(parents=True, exist_ok=True)
            tail = f',"timestamp":"{timestamp}"}}\n'.encode()
            with path.open("wb") as file:
                file.write(compact(header)[:-1] + tail)
                for line in self.lines(filler):
                    file.write(line[:-1] + tail)
                    if file.tell() > size * share / sum(shares):
                        break

    def lines(self, filler: list[bytes]) -> Iterator[bytes]:
        while True:
            if self.random.random() < USE_RATE:
                self.uses += 1
                yield compact(self.use(f"skill-{self.random.randrange(len(self.made.skills) // 2)}"))
            else:
                yield self.random.choice(filler)


class Chats(Sessions):
    def __init__(self, made: Generator) -> None:
        super().__init__(made)
        self.folder = made.root / "home/.gemini/tmp"
        for project in range(PROJECTS):
            (self.folder / f"app{project}").mkdir(parents=True)
            (self.folder / f"app{project}/.project_root").write_text(f"{made.root}/code/app{project}")

    def open(self, session: str, project: int, timestamp: str) -> tuple[Path, dict[str, Any]]:
        return self.folder / f"app{project}/chats/session-{session}.jsonl", {"sessionId": session, "startTime": timestamp, "kind": "main"}

    def use(self, name: str) -> dict[str, Any]:
        shown = f"Skill **{name}** activated. Resources loaded from `{self.shelf / name}`"
        return self.message({"name": "activate_skill", "args": {"name": name}, "resultDisplay": shown}, self.made.excerpt(7_000))

    def tool_call(self, output: str) -> dict[str, Any]:
        return self.message({"name": "run_shell_command", "args": {"command": "cargo test"}}, output)

    def message(self, call: dict[str, Any], output: str) -> dict[str, Any]:
        call |= {"id": self.made.id(), "status": "success", "result": [{"functionResponse": {"response": {"output": output}}}]}
        return {"id": self.made.id(), "type": "gemini", "content": "", "toolCalls": [call]}


class Events(Sessions):
    def __init__(self, made: Generator) -> None:
        super().__init__(made)
        self.folder = made.root / "home/.copilot/session-state"

    def open(self, session: str, project: int, timestamp: str) -> tuple[Path, dict[str, Any]]:
        data = {"sessionId": session, "startTime": timestamp, "context": {"cwd": f"{self.made.root}/code/app{project}"}}
        return self.folder / session / "events.jsonl", self.event("session.start", data)

    def use(self, name: str) -> dict[str, Any]:
        return self.event("skill.invoked", {"name": name, "path": f"{self.shelf}/{name}/SKILL.md", "content": self.made.excerpt(7_000)})

    def tool_call(self, output: str) -> dict[str, Any]:
        return self.event("tool.execution_complete", {"success": True, "result": {"content": output}})

    def event(self, kind: str, data: dict[str, Any]) -> dict[str, Any]:
        return {"type": kind, "data": data, "id": self.made.id()}
