"""Turns a shelf and its listing into one line of tests/cli/listing/recorded.jsonl, which recorded.rs builds again."""

import json
import os
import time
from pathlib import Path
from typing import Any

from shelves import Shelf

Json = dict[str, Any]

RECORDING = Path(__file__).resolve().parents[1] / "cli/listing/recorded.jsonl"
# Stands for the folder in which a shelf is built.
ROOT = "$ROOT"
# Large shelves are passed over, to keep the file small. It takes a larger one to overrun the budget.
MAX_BYTES = 8_000
MAX_BYTES_OVER_BUDGET = 22_000
# All that is needed of a .git folder to find a repository and a worktree's main checkout.
GIT_FILES = ["HEAD", "commondir", "gitdir"]


def snapshot(shelf: Shelf) -> Json:
    """The shelf's tree and how to start in it. To be taken before either program writes there."""
    files, links, empty_folders = {}, {}, []
    for path in sorted(shelf.root.rglob("*")):
        relative = path.relative_to(shelf.root)
        if ".git" in relative.parent.parts and (path.name not in GIT_FILES or "logs" in relative.parts):
            continue
        if path.is_symlink():
            links[str(relative)] = os.readlink(path)
        elif path.is_file():
            files[str(relative)] = path.read_bytes().decode()
        elif not any(path.iterdir()):
            empty_folders.append(str(relative))
    tree = {
        "seed": shelf.seed,
        "recorded_at": int(time.time() * 1000),
        "cwd": str(shelf.cwd.relative_to(shelf.root)),
        "flags": shelf.flags,
        "variables": shelf.variables,
        "files": files,
        "links": links,
        "empty_folders": empty_folders,
    }
    return dict(json.loads(json.dumps(tree).replace(str(shelf.root), ROOT)))


def is_worth_keeping(shelf: Shelf, tree: Json, prediction: Json) -> bool:
    if shelf.follows_disk_order:
        return False
    size = sum(len(text.encode()) for text in tree["files"].values())
    return size <= (MAX_BYTES_OVER_BUDGET if prediction["dropped"] else MAX_BYTES)


def line(tree: Json, shelf: Shelf, version: str, listing: list[str]) -> str:
    recorded = tree | {"version": version, "listing": listing}
    text = json.dumps(recorded, ensure_ascii=False, separators=(",", ":"))
    return text.replace(str(shelf.root), ROOT) + "\n"
