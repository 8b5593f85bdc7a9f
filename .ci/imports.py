#!/usr/bin/env python3
"""Checks that imports point down: each module may use only those that follow it in its list."""

import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
LAYERS = "cli tui features app shelf source usage change agent skill store config repo disk env platform words time error"
FEATURES = "machines why sources sync moving arrange review states editing overview check archive history"
# Every feature is built on these, and they name each feature's requests, notes and refusals in turn.
SHARED_BY_FEATURES = ["plan", "command"]


def used_modules(file: Path) -> set[tuple[str, ...]]:
    """The start of each path into the crate, outside the file's own tests."""
    text = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
    own = file.relative_to(SOURCE).with_suffix("").parts
    if own[-1] == "mod":
        own = own[:-1]
    used = set()
    for start, path, group in re.findall(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\{[^}]*\}|\w+)", text):
        base = () if start == "crate::" else own[: -start.count("super")]
        for last in re.findall(r"\w+", group):
            used.add((*base, *path.split("::")[:-1], last))
    return used


def points_up(order: list[str], user: str, used: str) -> bool:
    return used in order and order.index(used) < order.index(user)


def main() -> int:
    faults = []
    for file in sorted(SOURCE.rglob("*.rs")):
        own = file.relative_to(SOURCE).with_suffix("").parts
        if "tests" in own or own[0] in ("main", "testing"):
            continue
        is_in_feature = own[0] == "features" and own[1] not in ["mod", *SHARED_BY_FEATURES]
        if own[0] not in LAYERS.split() or (is_in_feature and own[1] not in FEATURES.split()):
            faults.append(f"{file} has no place in the order of {Path(__file__).name}")
            continue
        for used in sorted(used_modules(file)):
            is_between_features = is_in_feature and used[0] == "features" and len(used) > 1
            if points_up(LAYERS.split(), own[0], used[0]) or (is_between_features and points_up(FEATURES.split(), own[1], used[1])):
                faults.append(f"{file.relative_to(SOURCE)} uses {'::'.join(used)}, which lies above it")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
