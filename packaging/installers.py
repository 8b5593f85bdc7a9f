#!/usr/bin/env python3
"""Writes install.sh, the Homebrew formula and SHA256SUMS for the archives in target/dist."""

import hashlib
import sys
from pathlib import Path

from project import DIST, PACKAGE, TEMPLATES, VERSION, Target, built_targets

HOMEBREW_SYSTEMS = {"darwin": "macos", "linux": "linux"}
HOMEBREW_PROCESSORS = {"arm64": "arm", "x64": "intel"}


def fill(template: str, values: dict[str, str], dist: Path) -> None:
    text = (TEMPLATES / template).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f"@{key}@", value)
    (dist / template).write_text(text, encoding="utf-8")


def formula_downloads(checksums: dict[Target, str], release: str) -> str:
    blocks = []
    for system, homebrew_system in HOMEBREW_SYSTEMS.items():
        lines = []
        for target, checksum in checksums.items():
            if target.system == system:
                lines += [
                    f"    on_{HOMEBREW_PROCESSORS[target.processor]} do",
                    f'      url "{release}/{target.archive}"',
                    f'      sha256 "{checksum}"',
                    "    end",
                ]
        if lines:
            blocks.append("\n".join([f"  on_{homebrew_system} do", *lines, "  end"]))
    return "\n\n".join(blocks)


def write_installers(dist: Path, repository: str) -> None:
    release = f"{repository}/releases/download/v{VERSION}"
    checksums = {
        target: hashlib.sha256((dist / target.archive).read_bytes()).hexdigest() for target in built_targets(dist)
    }
    sums = "\n".join(f"{checksum}  {target.archive}" for target, checksum in checksums.items())
    (dist / "SHA256SUMS").write_text(sums + "\n", encoding="utf-8")

    fill("install.sh", {"VERSION": VERSION, "RELEASE": release, "CHECKSUMS": sums}, dist)
    formula = {"VERSION": VERSION, "REPOSITORY": repository, "DOWNLOADS": formula_downloads(checksums, release)}
    fill("skillshelf.rb", formula, dist)


if __name__ == "__main__":
    if "repository" not in PACKAGE:
        sys.exit("error: Cargo.toml has no `repository` to download from\nhint: see docs/dev/releasing.md")
    write_installers(DIST, PACKAGE["repository"].removesuffix("/").removesuffix(".git"))
