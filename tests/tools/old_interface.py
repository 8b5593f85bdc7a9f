#!/usr/bin/env python3
"""Records what a script could rely on in a released skillshelf, for `tests/cli/releases.rs`.

    tests/tools/old_interface.py BINARY tests/fixtures/release-0.1.0.json

It runs the command lines below, one after another in a scratch home, and saves each one's exit code and the type of each field of its
JSON. It also saves every flag, flag value and rule name. The record of 0.1.0 is from a build of commit 2342116.
"""

import json
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

# It has every key that a config could have.
CONFIG = """\
unused_days = 45
transcripts = ["~/laptop"]
alert = { tokens = 6000, unused = 9 }
check = { sources = ["~/kit"], ignore = ["long-body"], skills = { deploy = ["shell-line"] } }
catalog = { sources = ["~/kit"], defaults = false, timeout_seconds = 5 }
agents.codex = { budget = 40, copy = true }

[agents.kiro]
user = "~/.kiro/skills"
project = ".kiro/skills"
detect = "~/laptop"
also_reads = ["~/.agents/skills"]
copy = false
needs_name = true
max_name = 64
max_description = 1024
budget = 1
"""

LINES = """\
--demo list --all --sort cost
--demo list --unused --scope user
--demo list --archived
--demo show deploy
--demo listing --model haiku
--demo usage
--demo status
--demo check
--demo review
--demo fit --dry-run --budget 9000 --except deploy --raise
--demo plugin off papers --to user --dry-run
--demo index
-C . --add-dir ../home/kit list --kept
show nothing
frobnicate
set name-only deploy --to local
set user-invocable-only lint --dry-run
keep deploy
keep --lift deploy
archive lint
restore lint
new triage --to project
edit deploy --dry-run
remove triage --yes
log
undo
undo 1 --dry-run
purge --dry-run
check ../home/kit --standard --strict --external-root .
check --source ../home/kit --fix
catalog pdf
install ../home/kit --skill pdf --to project --yes
update --dry-run --force
sync kiro codex --hold deploy
sync kiro --to user --release deploy
""".splitlines()


def skill(name):
    return f"---\nname: {name}\ndescription: Handles {name} tasks. Use when asked for {name}.\n---\nThe body.\n"


FILES = {
    "app/.git/HEAD": "ref: refs/heads/main\n",
    "own/config.toml": CONFIG,
    "home/laptop/projects/app/empty.jsonl": "",
    "home/.claude/skills/deploy/SKILL.md": skill("deploy"),
    "home/.claude/skills/lint/SKILL.md": skill("lint"),
    "home/kit/pdf/SKILL.md": skill("pdf").replace("---\nThe", "color: red\n---\nThe"),
}

TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "list", dict: "object"}


def add_fields(value, path, fields):
    """Adds `skills.*.name: string` and the like. A field that was only ever null has no type."""
    if fields.get(path) is None:
        fields[path] = TYPES.get(type(value))
    if isinstance(value, list):
        for item in value:
            add_fields(item, f"{path}.*", fields)
    elif isinstance(value, dict):
        for name, member in value.items():
            add_fields(member, f"{path}.{name}", fields)


def words_of(help_text):
    """The flags of a command, and the values that they and its arguments take."""
    words = re.findall(r"^ {2,6}(?:(-\w),? )?(--[\w-]+)?", help_text, re.MULTILINE)
    found = {word for pair in words for word in pair if word}
    for values in re.findall(r"\[possible\s+values:([^]]*)\]", help_text):
        found.update(value.strip() for value in values.split(","))
    return sorted(found)


def main(binary, output):
    with tempfile.TemporaryDirectory() as scratch:
        root = pathlib.Path(scratch).resolve()
        for path, text in FILES.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        env: dict[str, str | pathlib.Path] = {
            "HOME": root / "home",
            "SKILLSHELF_HOME": root / "own",
            "SKILLSHELF_MANAGED_DIR": root / "managed",
            "PATH": "/usr/bin:/bin",
        }

        def run(line):
            command = [binary, *shlex.split(line)]
            return subprocess.run(command, cwd=root / "app", env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)

        runs = []
        for line in LINES:
            result = run(f"{line} --json")
            fields: dict[str, str | None] = {}
            if result.stdout:
                add_fields(json.loads(result.stdout), "", fields)
            # Whether a list of names has any is a matter of the data.
            named = sorted(path for path in fields if path and not path.endswith("*"))
            spelled = [f"{path[1:]} {fields[path] or 'null'}" for path in named]
            runs.append({"line": line, "exit": result.returncode, "fields": ", ".join(spelled)})

        listed = run("-h").stdout.split("Commands:")[1].split("Options:")[0]
        commands = ["", *re.findall(r"^  (?!help)(\w+)", listed, re.MULTILINE)]
        record = {
            "files": FILES,
            "help": {command: " ".join(words_of(run(f"{command} -h").stdout)) for command in commands},
            "rules": " ".join(re.findall(r"^\| `([\w-]+)`", run("check --rules").stdout, re.MULTILINE)),
            "runs": runs,
        }
        output.write_text(json.dumps(record, indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(pathlib.Path(sys.argv[1]).resolve(), pathlib.Path(sys.argv[2]))
