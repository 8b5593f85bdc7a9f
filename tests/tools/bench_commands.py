"""Times every command on one shelf, beside ripgrep over that shelf's files."""

import re
import shutil
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass

from measuring import Cost, Home, Report, median

# As multiples of ripgrep's time.
ONE_SKILL, WHOLE_SHELF, MANY_WRITES = 1.5, 2, 5
STATUS_LINE = "status --statusline"


@dataclass
class Command:
    """In `line`, SKILL stands for one skill, ALL for every personal one, and so on."""

    line: str
    goal: float
    # Whether what it changes is undone at once. Otherwise the commands after it see to that.
    is_undone: bool = True


COMMANDS = [
    *(Command(line, ONE_SKILL) for line in ("show SKILL", "why SKILL", "set off SKILL --yes", "keep SKILL", "edit SKILL", "new benchmark-new", "plugin off PLUGIN --yes")),
    *(Command(line, ONE_SKILL) for line in ("group add benchmark SKILL", "log", "setup --yes", "completions zsh", "man", "help")),
    *(Command(line, WHOLE_SHELF) for line in ("list", "list --all", "list --agent codex", "listing", "usage", "status", STATUS_LINE, "scan", "index", "check")),
    *(Command(line, WHOLE_SHELF) for line in ("review --yes --dry-run", "review --yes", "fit --yes", "focus SKILL --yes", "back --yes", "set off ALL --yes")),
    *(Command(line, WHOLE_SHELF) for line in ("rename SKILL benchmark-renamed --yes", "move SKILL --to project --yes", "remove SKILL --yes")),
    *(Command(line, WHOLE_SHELF) for line in ("catalog", "export", "import EXPORT --dry-run")),
    Command("archive SKILL --yes", WHOLE_SHELF, is_undone=False),
    Command("restore NAME --yes", WHOLE_SHELF, is_undone=False),
    Command("install SOURCE --yes", WHOLE_SHELF, is_undone=False),
    Command("update benchmark-installed --yes", WHOLE_SHELF, is_undone=False),
    Command("remove benchmark-installed --yes", WHOLE_SHELF, is_undone=False),
    Command("archive ALL --yes", MANY_WRITES),
    Command("sync codex --yes", MANY_WRITES),
    Command("purge --yes", MANY_WRITES),
]


def require_every_command(home: Home) -> None:
    text = home.execute(home.binary, "--help").stdout.decode()
    names = set(re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE))
    for group in re.findall(r"^  [A-Z][a-z ]+: +(.*)", text, re.MULTILINE):
        names.update(group.split(", "))
    missing = names - {command.line.split()[0] for command in COMMANDS} - {"undo"}
    if missing:
        sys.exit(f"the benchmark does not run: {', '.join(sorted(missing))}")


def placeholders(home: Home) -> dict[str, list[str]]:
    """One that has no value on this shelf is empty, and its commands are left out."""
    skills = home.answer("list")["skills"]
    personal = [skill for skill in skills if skill["scope"] == "user" and skill["kind"] == "skill" and skill["status"] in ("listed", "dropped") and not skill["plugin"]]
    source, export = home.scratch / "source/benchmark-installed", home.scratch / "export.toml"
    source.mkdir(parents=True)
    (source / "SKILL.md").write_text("---\nname: benchmark-installed\ndescription: Does it.\n---\nThe body.\n")
    export.write_bytes(home.execute(home.binary, "export").stdout)
    return {
        "SKILL": [skill["id"] for skill in personal[:1]],
        "NAME": [skill["name"] for skill in personal[:1]],
        "ALL": [skill["id"] for skill in personal],
        "PLUGIN": [skill["plugin"] for skill in skills if skill["plugin"]][:1],
        "SOURCE": [str(source)],
        "EXPORT": [str(export)],
    }


def measure(home: Home, label: str, runs: int, report: Report) -> dict[str, Cost]:
    """Returns the cost of each row, by its command."""
    require_every_command(home)
    (home.path / ".codex").mkdir(exist_ok=True)
    values = placeholders(home)
    rg: list[Cost] = []
    costs: dict[str, list[Cost]] = defaultdict(list)
    goals: dict[str, float] = {}
    for _ in range(runs):
        for command in COMMANDS:
            words = [values.get(word, [word]) for word in command.line.split()]
            if not all(words):
                continue
            rg.append(home.rg_over_shelf())
            name, changes = f"`{command.line}`", count_changes(home)
            costs[name].append(home.run(*(word for group in words for word in group)))
            goals[name] = goals[f"`undo` of {name}"] = command.goal
            if command.line == STATUS_LINE:
                costs[f"{name} with nothing changed"].append(home.run(*STATUS_LINE.split()))
            if command.is_undone and count_changes(home) > changes:
                costs[f"`undo` of {name}"].append(home.run("undo", "--yes"))
        # Each round starts with an empty journal.
        for file in (home.scratch / "own").glob("decisions.db*"):
            file.unlink()
    shutil.rmtree(home.scratch / "source")

    result = {name: median(each) for name, each in costs.items()}
    for name, cost in result.items():
        if name.startswith(f"`{STATUS_LINE}`"):
            report.add(f"{name}, {label}", cost.cpu * 1000, 10, " ms", "CPU time")
        else:
            report.ratio(f"{name}, {label}", cost, median(rg), goals[name])
    return result


def count_changes(home: Home) -> int:
    journal = home.scratch / "own/decisions.db"
    if not journal.exists():
        return 0
    # Far quicker than `log`.
    with closing(sqlite3.connect(journal)) as store:
        return int(store.execute("SELECT coalesce(max(id), 0) FROM journal").fetchone()[0])
