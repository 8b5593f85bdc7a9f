#!/usr/bin/env python3
"""Packs the archives in target/dist for npm, in target/dist/npm.

Each platform gets a package that holds its program. The main package holds a launcher and depends on them all as
optional, so npm downloads the one that fits and runs no install script.
"""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from project import DIST, PACKAGE, ROOT, TEMPLATES, VERSION, Target, built_targets

# `skillshelf` on npm is another project.
NAME = "skillshelf-cli"


def package_name(target: Target) -> str:
    return f"{NAME}-{target.system}-{target.processor}"


def pack(fields: dict[str, Any], files: list[Path], output: Path) -> None:
    manifest = {"version": VERSION, "description": PACKAGE["description"], "license": PACKAGE["license"]} | fields
    if "repository" in PACKAGE:
        manifest["repository"] = {"type": "git", "url": f"git+{PACKAGE['repository']}"}

    with tempfile.TemporaryDirectory() as folder:
        for file in [*files, ROOT / "LICENSE-APACHE", ROOT / "LICENSE-MIT"]:
            shutil.copy(file, folder)
        Path(folder, "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        # On Windows it is npm.cmd, which only `which` finds.
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "pack", "--loglevel", "warn", "--pack-destination", output], cwd=folder, check=True)


def pack_program(target: Target, dist: Path, output: Path) -> None:
    fields = {
        "name": package_name(target),
        "description": f"The program that {NAME} runs on {target.system} {target.processor}",
        "os": [target.system],
        "cpu": [target.processor],
        # Yarn would otherwise keep the program in a zip file, where it cannot run.
        "preferUnplugged": True,
    }
    with tempfile.TemporaryDirectory() as scratch:
        shutil.unpack_archive(dist / target.archive, scratch)
        folder = Path(scratch, target.folder)
        pack(fields, [folder / target.program, folder / "LICENSES-THIRD-PARTY"], output)


def pack_launcher(targets: list[Target], output: Path) -> None:
    fields = {
        "name": NAME,
        "keywords": PACKAGE["keywords"],
        "type": "module",
        "bin": {"skillshelf": "launcher.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {package_name(target): VERSION for target in targets},
    }
    pack(fields, [TEMPLATES / "launcher.js", ROOT / "README.md"], output)


def write_packages(dist: Path) -> None:
    targets = built_targets(dist)
    output = dist / "npm"
    if output.exists():
        shutil.rmtree(output)
    output.mkdir()
    for target in targets:
        pack_program(target, dist, output)
    pack_launcher(targets, output)


if __name__ == "__main__":
    write_packages(DIST)
