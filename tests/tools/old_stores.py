#!/usr/bin/env python3
"""Has a skillshelf binary write its stores in a scratch home, and saves them for the migration tests.

    tests/tools/old_stores.py BINARY tests/fixtures/format-1

The folder gets `ledger.sql` and `decisions.sql`, which are dumps, and `files.json`, the home's files after the
changes. `@ROOT@` stands for the scratch folder, and `@MARK@` for the archived folder's inode and birth time.
The stores in `format-1` were written by a build of commit 2342116.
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
COMMANDS = [
    ["usage"],
    ["set", "name-only", "lint"],
    ["archive", "old"],
    ["set", "off", "deploy"],
    ["undo"],
    ["keep", "notes"],
]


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


def build_home(root):
    profile = root / "home/.claude"
    write(root / "app/.git/HEAD", "ref: refs/heads/main\n")
    write(profile / "settings.json", '{\n  "theme": "dark"\n}\n')
    for name in SKILLS:
        write(profile / f"skills/{name}/SKILL.md", f"---\ndescription: Does {name}.\n---\nThe body.\n")
    yesterday = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=1)
    common = {"cwd": str(root / "app"), "timestamp": yesterday.isoformat(), "version": "2.1.358"}
    for name, records in transcripts(profile / "skills").items():
        lines = [json.dumps({**record, **common}) + "\n" for record in records]
        write(profile / "projects/app" / name, "".join(lines))


def dump(store):
    db = sqlite3.connect(store)
    (version,) = db.execute("PRAGMA user_version").fetchone()
    lines = ["PRAGMA journal_mode = wal;", *db.iterdump(), f"PRAGMA user_version = {version};"]
    db.close()
    return re.sub(r'"arrived":\[[^]]*\]', '"arrived":@MARK@', "\n".join(lines) + "\n")


def main(binary, output):
    with tempfile.TemporaryDirectory() as scratch:
        root = pathlib.Path(scratch).resolve()
        build_home(root)
        env: dict[str, str | pathlib.Path] = {
            "HOME": root / "home",
            "SKILLSHELF_HOME": root / "own",
            "SKILLSHELF_MANAGED_DIR": root / "managed",
            "PATH": "/usr/bin:/bin",
            "TZ": "UTC",
        }
        for command in COMMANDS:
            subprocess.run([binary, *command], cwd=root / "app", env=env, stdin=subprocess.DEVNULL, check=True)

        paths = sorted(path for path in (root / "home").rglob("*") if path.is_file())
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
