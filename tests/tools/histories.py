"""Generates shelves and transcript histories for the benchmark, from a seed."""

import json
import math
import random
import shutil
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

# Published quantiles of a line's size, and an assumed floor and ceiling.
LINE_BYTES = [(0.0, 350), (0.5, 1_000), (0.9, 5_000), (0.99, 45_000), (1.0, 200_000)]
# Files: a median of 270 KB and 2.5 MB at the ninth decile give this spread. They are scaled to the total asked for.
FILE_SIGMA = math.log(2_500 / 270) / 1.2816
# A use takes two or three lines, so that about one line in a hundred has a marker.
USE_RATE = 1 / 250
# Tool results, assistant turns, progress and prompts, by their share of the bytes.
SHARES = [55, 21, 19, 5]
PROJECTS = 20


def source_text() -> str:
    """Real code and prose, with its quotes, slashes and line ends, but no marker."""
    files = sorted(Path(__file__).resolve().parents[2].glob("src/**/*.rs"))
    lines = (line for file in files for line in file.read_text().splitlines(keepends=True))
    return "".join(line for line in lines if not any(word in line for word in ("Skill", "d-message", "command-", "Base dir", "skill_l")))


class Generator:
    def __init__(self, root: Path, skills: int, seed: int = 1) -> None:
        self.random = random.Random(seed)
        self.root, self.claude = root, root / "home/.claude"
        self.text = source_text()
        self.now = datetime.now(UTC)
        self.uses = self.serial = 0
        words = sorted({word for word in self.text.split() if word.isalpha() and word.islower()})
        self.skills = {f"skill-{n}": " ".join(self.random.choices(words, k=self.random.randint(15, 60))) for n in range(skills)}
        for name, description in self.skills.items():
            file = self.claude / "skills" / name / "SKILL.md"
            file.parent.mkdir(parents=True)
            file.write_text(f"---\nname: {name}\ndescription: {description}\n---\n# {name}\n\n{self.excerpt(7_000)}\n")
        for number in range(PROJECTS):
            (root / f"code/app{number}/.git").mkdir(parents=True)
        self.filler = [self.filler_line() for _ in range(5_000)]

    def adopt(self, folder: Path) -> None:
        """Copies the skills below `folder` to the shelf, with all their files. Of those that share a name, the first."""
        for file in sorted(folder.rglob("SKILL.md")):
            name = file.parent.name
            if name not in self.skills:
                shutil.copytree(file.parent, self.claude / "skills" / name, symlinks=True)
                self.skills[name] = ""

    def plugin(self) -> None:
        """Installs a plugin with one skill."""
        folder = self.claude / "plugins/cache/market/kit/1.0.0"
        files = {
            folder / ".claude-plugin/plugin.json": json.dumps({"name": "kit"}),
            folder / "skills/ship/SKILL.md": "---\ndescription: Does it.\n---\nThe body.\n",
            self.claude / "plugins/installed_plugins.json": json.dumps({"version": 2, "plugins": {"kit@market": [{"scope": "user", "installPath": str(folder), "version": "1.0.0"}]}}),
            self.claude / "settings.json": json.dumps({"enabledPlugins": {"kit@market": True}}),
        }
        for file, text in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)

    def excerpt(self, size: int) -> str:
        start = self.random.randrange(len(self.text) - size)
        return self.text[start : start + size]

    def line_size(self) -> int:
        at = self.random.random()
        (low, small), (high, large) = next(pair for pair in pairwise(LINE_BYTES) if at < pair[1][0])
        return int(small * (large / small) ** ((at - low) / (high - low)))

    def filler_line(self) -> bytes:
        text = self.excerpt(self.line_size() - 300)
        kinds = [
            {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "toolu_0", "content": text}]}},
            {"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "toolu_0", "name": "Write", "input": {"file_path": "/src/a.rs", "content": text}}]}},
            {"type": "progress", "data": {"output": text}},
            {"type": "user", "message": {"content": text}},
        ]
        return compact(self.random.choices(kinds, SHARES)[0])

    def id(self) -> str:
        self.serial += 1
        return f"{self.random.getrandbits(96):024x}-{self.serial:011x}"

    def use(self) -> list[dict[str, Any]]:
        self.uses += 1
        name, key = f"skill-{self.random.randrange(len(self.skills) // 2)}", self.id()
        text = f"Base directory for this skill: {self.claude}/skills/{name}\n\n{self.excerpt(7_000)}"
        body = {"type": "user", "isMeta": True, "uuid": self.id(), "parentUuid": key, "message": {"content": [{"type": "text", "text": text}]}}
        if self.random.random() < 0.5:
            typed = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
            return [{"type": "user", "uuid": key, "message": {"content": typed}}, body]
        call = {"type": "tool_use", "id": f"toolu_{key}", "name": "Skill", "input": {"skill": name}}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": f"Launching skill: {name}"}
        return [
            {"type": "assistant", "uuid": self.id(), "message": {"content": [call]}},
            {"type": "user", "uuid": key, "message": {"content": [result]}},
            body | {"sourceToolUseID": call["id"]},
        ]

    def listing(self, project: int) -> dict[str, Any]:
        """Each project has its own, and descriptions stop where the default budget would end."""
        lines = [f"- {name}: {text}" if n < 80 else f"- {name}" for n, (name, text) in enumerate(self.skills.items())]
        names = [*self.skills, f"local-{project}"]
        content = "\n".join([*lines, f"- {names[-1]}"])
        return {"type": "attachment", "attachment": {"type": "skill_listing", "content": content, "skillCount": len(names), "isInitial": True, "names": names}}

    def transcript(self, size: int, long_line: int = 0) -> None:
        project, session, is_subagent = self.random.randrange(PROJECTS), self.id(), self.random.random() < 0.3
        at = (self.now - timedelta(days=self.random.uniform(0, 29))).isoformat(timespec="milliseconds")
        common = {"isSidechain": is_subagent, "cwd": f"{self.root}/code/app{project}", "sessionId": session, "version": "2.1.358", "timestamp": at.replace("+00:00", "Z")}
        tail = b"," + compact(common)[1:] + b"\n"
        path = self.claude / f"projects/-code-app{project}" / (f"{session}/subagents/agent-1.jsonl" if is_subagent else f"{session}.jsonl")
        path.parent.mkdir(parents=True, exist_ok=True)

        def write(file: BinaryIO, *records: dict[str, Any]) -> int:
            return sum(file.write(compact(record)[:-1] + tail) for record in records)

        with path.open("wb") as file:
            size -= write(file, {"type": "user", "uuid": self.id(), "message": {"content": "hello"}}, self.listing(project))
            if long_line:
                *call, body = self.use()
                body["message"]["content"][0]["text"] += self.text * (long_line // len(self.text) + 1)
                write(file, *call, body)
            while size > 0:
                if self.random.random() < USE_RATE:
                    size -= write(file, *self.use())
                size -= file.write(self.random.choice(self.filler)[:-1] + tail)

    def quiet_session(self, project: str, days_ago: float, names: list[str], typed: str = "") -> Path:
        """A short session that was offered `names`, and in which the command `typed` may have run."""
        at = (self.now - timedelta(days=days_ago)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        common = {"cwd": f"{self.root}/code/{project}", "version": "2.1.358", "timestamp": at}
        listing = {"type": "skill_listing", "content": "\n".join(f"- {name}: Does it." for name in names), "skillCount": len(names), "isInitial": True, "names": names}
        records: list[dict[str, Any]] = [{"type": "user", "uuid": self.id(), "message": {"content": "hello"}}, {"type": "attachment", "attachment": listing}]
        if typed:
            key, tags = self.id(), f"<command-message>{typed}</command-message>\n<command-name>/{typed}</command-name>"
            records.append({"type": "user", "uuid": key, "message": {"content": tags}})
            records.append({"type": "user", "isMeta": True, "uuid": self.id(), "parentUuid": key, "message": {"content": [{"type": "text", "text": "The body."}]}})
        path = self.claude / f"projects/-code-{project}/{self.id()}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(compact(record | common) + b"\n" for record in records))
        return path

    def season(self) -> None:
        """Enough sessions, over enough days, for every skill to count as unused."""
        (self.root / "home/.claude.json").write_text(json.dumps({"firstStartTime": (self.now - timedelta(days=365)).isoformat()}))
        for days_ago in (40, *range(1, 29, 2)):
            self.quiet_session("app0", days_ago, list(self.skills))

    def projects(self, count: int) -> None:
        """Each has five skills, a command and a session, and all use the same names."""
        names = [f"local-{number}" for number in range(5)]
        for number in range(count):
            project = self.root / f"code/other{number}"
            for file in (*(f"skills/{name}/SKILL.md" for name in names), "commands/ship.md"):
                (project / ".claude" / file).parent.mkdir(parents=True)
                (project / ".claude" / file).write_text("---\ndescription: Does it.\n---\nThe body.\n")
            (project / ".git").mkdir()
            self.quiet_session(project.name, 1, names, typed="ship")

    def history(self, total: int, files: int) -> None:
        weights = [self.random.lognormvariate(0, FILE_SIGMA) for _ in range(files)]
        # No file is smaller than its listing, and the others give way by as much.
        floor, scale = len(compact(self.listing(0))), total / sum(weights)
        scale *= total / sum(max(floor, weight * scale) for weight in weights)
        for weight in weights:
            self.transcript(int(weight * scale))


def compact(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode()
