#!/usr/bin/env python3
"""Checks that imports point down: each module may use only those that follow it in its list."""

import re
import sys
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
LAYERS = "cli tui features app shelf source usage change agent skill store config repo disk env platform words time error".split()
FEATURES = "machines why sources moving sync arrange history review states archive editing overview check command plan".split()

Module = tuple[str, ...]


def read_modules() -> dict[Module, str]:
    """The text of each module, without its tests."""
    modules = {}
    for file in sorted(SOURCE.rglob("*.rs")):
        module = file.relative_to(SOURCE).with_suffix("").parts
        if module[-1] == "mod":
            module = module[:-1]
        if "tests" not in module and module not in [("main",), ("testing",), ("features",)]:
            modules[module] = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
    return modules


def place(module: Module) -> tuple[int, int]:
    """A lower place lies higher up. It raises `ValueError` for a module that is in neither list."""
    if module[0] == "features":
        return LAYERS.index("features"), FEATURES.index(module[1])
    return LAYERS.index(module[0]), 0


def imported(module: Module, text: str) -> set[Module]:
    """The start of each path into the crate."""
    paths = set()
    for start, path, group in re.findall(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\{[^}]*\}|\w+)", text):
        base = () if start == "crate::" else module[: -start.count("super")]
        for last in re.findall(r"\w+", group):
            paths.add((*base, *path.split("::")[:-1], last))
    return {path for path in paths if path[0] in LAYERS and (path[0] != "features" or path[1:2] and path[1] in FEATURES)}


def added_methods(modules: dict[Module, str]) -> dict[str, Module]:
    """A feature adds methods to `App`, `Draft` and `Shelf`, and a call of one needs no import.

    Only a name that the crate has once can be traced.
    """
    owners = defaultdict(list)
    for module, text in modules.items():
        for name in re.findall(r"\bfn (\w+)", text):
            owners[name].append(module)
    added = {}
    for module, text in modules.items():
        for block in re.findall(r"^impl(?:<'a>)? (?:App|Draft|Shelf|SurveyedShelf)\b.*?^}", text, re.MULTILINE | re.DOTALL):
            for name in re.findall(r"pub fn (\w+_\w+)", block):
                if len(owners[name]) == 1:
                    added[name] = module
    return added


def main() -> int:
    modules = read_modules()
    methods = added_methods(modules)
    faults = []
    for module, text in modules.items():
        used = imported(module, text)
        for name in re.findall(r"\.(\w+)\(", text):
            if name in methods:
                used.add((*methods[name], name))
        try:
            above = [path for path in sorted(used) if place(path) < place(module)]
        except ValueError:
            faults.append(f"{'::'.join(module)} has no place in the order of {Path(__file__).name}")
            continue
        faults.extend(f"{'::'.join(module)} uses {'::'.join(path)}, which lies above it" for path in above)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
