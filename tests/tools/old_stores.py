#!/usr/bin/env python3
"""Has a skillshelf binary write its stores in a scratch home, and saves them for the migration tests.

    tests/tools/old_stores.py BINARY tests/fixtures/format-2

The folder's name chooses the home and the commands. It gets `ledger.sql` and `decisions.sql`, which are dumps, and
`files.json`, the files after the changes. `@ROOT@` stands for the scratch folder, and in format 1 `@MARK@` for the
archived folder's inode and birth time. A build of commit 2342116 wrote `format-1`, and 0.2.0 wrote `format-2`.
"""

import datetime
import json
import pathlib
import re
import sqlite3
import subprocess
import sys
import tempfile

SKILLS = ["deploy", "lint", "notes", "old", "survey"]
PLUGIN_SKILLS = ["docx", "pdf", "xlsx"]
COMMANDS = {
    "format-1": ["usage", "set name-only lint", "archive old", "set off deploy", "undo", "keep notes"],
    # The review archives `lint`, turns the plugin off, and copies `docx` and `pdf` out of it.
    "format-2": ["usage", "keep notes", "archive old", "remove draft --yes", "review --yes"],
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def user(uuid, content, **fields):
    return {"type": "user", "uuid": uuid, "message": {"content": content}, **fields}


def tool_call(call, name, is_error=False):
    use = {"type": "tool_use", "id": call, "name": "Skill", "input": {"skill": name}}
    result = {"type": "tool_result", "tool_use_id": call, "is_error": is_error}
    return [{"type": "assistant", "message": {"content": [use]}}, user(f"{call}-result", [result])]


def transcripts(skills):
    """A listing, two uses of `deploy`, a failed call, and a fork of `survey`."""

    def body(name):
        return f"Base directory for this skill: {skills / name}\n\nThe body."

    content = "\n".join(f"- {name}: Does {name}." for name in SKILLS)
    listing = {"type": "skill_listing", "content": content, "names": SKILLS}
    tags = "<command-message>deploy</command-message>\n<command-name>/deploy</command-name>"
    return {
        "first.jsonl": [
            {"type": "attachment", "attachment": listing},
            user("typed", tags),
            user("typed-body", body("deploy"), parentUuid="typed", isMeta=True),
            *tool_call("called", "deploy"),
            user("called-body", body("deploy"), sourceToolUseID="called", isMeta=True),
        ],
        "second.jsonl": [*tool_call("failed", "depoly", is_error=True), *tool_call("forked", "survey")],
        "second/subagents/agent-a.jsonl": [user("fork", body("survey"), agentId="a", isSidechain=True)],
    }


def build_first_home(root):
    profile = root / "home/.claude"
    write(root / "app/.git/HEAD", "ref: refs/heads/main\n")
    write(profile / "settings.json", '{\n  "theme": "dark"\n}\n')
    for name in SKILLS:
        write(profile / f"skills/{name}/SKILL.md", f"---\ndescription: Does {name}.\n---\nThe body.\n")
    for name, records in transcripts(profile / "skills").items():
        write_transcript(root, name, records, 1)


def build_second_home(root):
    """The first home with a plugin, and with a history that is long enough for a review."""
    build_first_home(root)
    profile = root / "home/.claude"
    write(profile / "skills/draft/SKILL.md", "---\ndescription: Does draft.\n---\nThe body.\n")
    write(profile / "settings.json", '{\n  "theme": "dark",\n  "enabledPlugins": {"kit@market": true}\n}\n')
    write(root / "home/.claude.json", json.dumps({"firstStartTime": days_ago(365)}))
    plugin = install_plugin(profile / "plugins")

    names = SKILLS + [f"kit:{name}" for name in PLUGIN_SKILLS]
    content = "\n".join(f"- {name}: Does {name}." for name in names)
    listing = {"type": "skill_listing", "content": content, "names": names, "isInitial": True}
    for days in [40, *range(2, 13)]:
        records = [user(f"hello-{days}", "hello"), {"type": "attachment", "attachment": listing}]
        write_transcript(root, f"day-{days}.jsonl", records, days)

    records = []
    for call, name in [("pdf-1", "pdf"), ("pdf-2", "pdf"), ("docx-1", "docx")]:
        body = f"Base directory for this skill: {plugin}/skills/{name}\n\nThe body."
        records += [*tool_call(call, f"kit:{name}"), user(f"{call}-body", body, sourceToolUseID=call, isMeta=True)]
    write_transcript(root, "plugin.jsonl", records, 1)


def install_plugin(plugins):
    market = plugins / "marketplaces/market"
    cache = plugins / "cache/market/kit/1.0.0"
    for folder in [market / "kit", cache]:
        write(folder / ".claude-plugin/plugin.json", json.dumps({"name": "kit", "version": "1.0.0"}))
        for name in PLUGIN_SKILLS:
            write(folder / f"skills/{name}/SKILL.md", f"---\ndescription: Does {name}.\n---\nThe body.\n")
    catalog = {"name": "market", "plugins": [{"name": "kit", "source": "./kit"}]}
    write(market / ".claude-plugin/marketplace.json", json.dumps(catalog))
    known = {"source": {"source": "github", "repo": "example/market"}, "installLocation": str(market)}
    write(plugins / "known_marketplaces.json", json.dumps({"market": {**known, "lastUpdated": days_ago(3)}}))
    record = {"scope": "user", "installPath": str(cache), "version": "1.0.0", "installedAt": days_ago(200)}
    write(plugins / "installed_plugins.json", json.dumps({"version": 2, "plugins": {"kit@market": [record]}}))
    return cache


def days_ago(days):
    return (datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=days)).isoformat()


def write_transcript(root, name, records, days):
    common = {"cwd": str(root / "app"), "timestamp": days_ago(days), "version": "2.1.358"}
    lines = [json.dumps({**record, **common}) + "\n" for record in records]
    write(root / "home/.claude/projects/app" / name, "".join(lines))


def dump(store):
    db = sqlite3.connect(store)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    lines = ["PRAGMA journal_mode = wal;", *db.iterdump(), f"PRAGMA user_version = {version};"]
    db.close()
    return re.sub(r'"arrived":\[[^]]*\]', '"arrived":@MARK@', "\n".join(lines) + "\n")


def main(binary, output):
    with tempfile.TemporaryDirectory() as scratch:
        root = pathlib.Path(scratch).resolve()
        {"format-1": build_first_home, "format-2": build_second_home}[output.name](root)
        env: dict[str, str | pathlib.Path] = {
            "HOME": root / "home",
            "SKILLSHELF_HOME": root / "own",
            "SKILLSHELF_MANAGED_DIR": root / "managed",
            "PATH": "/usr/bin:/bin",
            "TZ": "UTC",
        }
        for command in COMMANDS[output.name]:
            subprocess.run([binary, *command.split()], cwd=root / "app", env=env, stdin=subprocess.DEVNULL, check=True)

        paths = sorted(path for folder in ["home", "own/trash"] for path in (root / folder).rglob("*") if path.is_file())
        files = {str(path.relative_to(root)): path.read_text() for path in paths}
        saved = {
            "ledger.sql": dump(root / "own/ledger.db"),
            "decisions.sql": dump(root / "own/decisions.db"),
            "files.json": json.dumps(files, indent=2) + "\n",
        }
        for name, text in saved.items():
            write(output / name, text.replace(str(root), "@ROOT@"))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(pathlib.Path(sys.argv[1]).resolve(), pathlib.Path(sys.argv[2]))
