#!/usr/bin/env python3
"""Writes the licences of the crates that are linked into skillshelf for one target.

    packaging/licences.py TARGET FILE
"""

import json
import pathlib
import subprocess
import sys

LICENCE_FILES = ("licen", "copying", "notice", "unlicense")


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def linked_crates(target: str) -> list[dict]:
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]
    return [package for package in packages if (package["name"], f"v{package['version']}") in linked]


def licence_texts(package: dict) -> list[str]:
    files = sorted(pathlib.Path(package["manifest_path"]).parent.iterdir())
    named = [file for file in files if file.is_file() and file.name.lower().startswith(LICENCE_FILES)]
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in named]


def main(target: str, output: pathlib.Path) -> None:
    # Many crates have the same text, which is written once.
    crates_by_text: dict[str, list[str]] = {}
    for package in linked_crates(target):
        crate = f"{package['name']} {package['version']} ({package['license']})"
        texts = licence_texts(package) or [f"The crate has no licence file. See {package['repository']}."]
        for text in texts:
            crates_by_text.setdefault(text, []).append(crate)

    rule = "=" * 79
    parts = ["skillshelf contains the crates below, and SQLite, which is in the public domain."]
    for text, crates in crates_by_text.items():
        parts.append("\n".join([rule, *crates, rule, "", text]))
    output.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], pathlib.Path(sys.argv[2]))
