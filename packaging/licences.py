"""Collects the licences of the crates that are linked into skillshelf for one target."""

import json
import pathlib
import subprocess
from typing import Any

LICENCE_FILES = ("licen", "copying", "notice", "unlicense")
# From Debian's or Ubuntu's musl-tools.
MUSL_LICENCE = pathlib.Path("/usr/share/doc/musl/copyright")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def linked_crates(target: str) -> list[dict[str, Any]]:
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]
    return [package for package in packages if (package["name"], f"v{package['version']}") in linked]


def licence_files(folder: pathlib.Path, pattern: str) -> list[pathlib.Path]:
    files = sorted(folder.glob(pattern))
    return [file for file in files if file.is_file() and file.name.lower().startswith(LICENCE_FILES)]


def licence_texts(package: dict[str, Any]) -> list[str]:
    folder = pathlib.Path(package["manifest_path"]).parent
    # A crate that wraps a C library may have its only licence in that library's folder.
    named = licence_files(folder, "*") or licence_files(folder, "*/*")
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in named]


def third_party(target: str) -> str:
    # Many crates have the same text, which is written once.
    crates_by_text: dict[str, list[str]] = {}
    for package in linked_crates(target):
        crate = f"{package['name']} {package['version']} ({package['license']})"
        texts = licence_texts(package) or [f"The crate has no licence file. See {package['repository']}."]
        for text in texts:
            crates_by_text.setdefault(text, []).append(crate)
    if target.endswith("-musl"):
        crates_by_text[MUSL_LICENCE.read_text(encoding="utf-8").strip()] = ["musl, the C library (MIT)"]

    rule = "=" * 79
    parts = ["skillshelf contains the libraries below, and SQLite, which is in the public domain."]
    for text, crates in crates_by_text.items():
        parts.append("\n".join([rule, *crates, rule, "", text]))
    return "\n\n".join(parts) + "\n"
