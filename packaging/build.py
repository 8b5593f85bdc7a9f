#!/usr/bin/env python3
"""Builds the program once for a target, and writes its wheel and its archive to target/dist.

The program prints its own man page and completions, so the target must be one that runs here.
Needs Rust, a C compiler and maturin.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import licences
from project import BUILD, DIST, ROOT, TARGETS, Target

PRINTED_FILES = {
    "man/skillshelf.1": ["man"],
    "completions/skillshelf.bash": ["completions", "bash"],
    "completions/skillshelf.fish": ["completions", "fish"],
    "completions/_skillshelf": ["completions", "zsh"],
    "completions/_skillshelf.ps1": ["completions", "powershell"],
}


def build_wheel(target: Target) -> Path:
    """Returns the program that went into the wheel."""
    command = ["maturin", "build", "--release", "--target", target.triple, "--out", str(DIST)]
    if target.system == "linux":
        # A static program runs beside either C library, so one wheel has both tags.
        command += ["--compatibility", "manylinux2014", "musllinux_1_2"]
    subprocess.run(command, check=True)
    return BUILD / target.triple / "release" / target.program


def require_static(program: Path) -> None:
    dynamic_section = subprocess.run(["readelf", "--dynamic", program], check=True, stdout=subprocess.PIPE).stdout
    if b"(NEEDED)" in dynamic_section:
        sys.exit(f"error: {program} needs shared libraries")


def write_archive(target: Target, program: Path, third_party: Path, dist: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, target.folder)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for name in ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"]:
            shutil.copy(ROOT / name, folder)
        shutil.copy(third_party, folder / "LICENSES-THIRD-PARTY")
        shutil.copy(program, folder / target.program)

        environment = {"HOME": scratch, "SKILLSHELF_HOME": scratch}
        if target.system == "win32":
            environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
        for name, arguments in PRINTED_FILES.items():
            file = folder / name
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(subprocess.check_output([program, *arguments], env=environment))

        archive_format = "zip" if target.system == "win32" else "gztar"
        shutil.make_archive(str(dist / target.folder), archive_format, scratch, target.folder)


def main() -> None:
    targets = {target.triple: target for target in TARGETS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=targets)
    target = targets[parser.parse_args().target]

    os.chdir(ROOT)
    # maturin takes licence files only from beside pyproject.toml.
    third_party = ROOT / "LICENSES-THIRD-PARTY"
    try:
        third_party.write_text(licences.third_party(target.triple), encoding="utf-8")
        program = build_wheel(target)
        if target.system == "linux":
            require_static(program)
        write_archive(target, program, third_party, DIST)
    finally:
        third_party.unlink(missing_ok=True)
    print(DIST / target.archive)


if __name__ == "__main__":
    main()
