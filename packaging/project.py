"""What the packaging scripts share: the crate's metadata, the platforms, and the names of the archives."""

import os
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TEMPLATES = ROOT / "packaging/templates"
BUILD = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
DIST = BUILD / "dist"

PACKAGE: dict[str, Any] = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
VERSION: str = PACKAGE["version"]


@dataclass(frozen=True)
class Target:
    """A platform that has a release. `system` and `processor` are spelt as in Node."""

    triple: str
    system: str
    processor: str

    @property
    def program(self) -> str:
        return "skillshelf.exe" if self.system == "win32" else "skillshelf"

    @property
    def folder(self) -> str:
        """The one folder in the archive."""
        return f"skillshelf-{VERSION}-{self.triple}"

    @property
    def archive(self) -> str:
        return self.folder + (".zip" if self.system == "win32" else ".tar.gz")


TARGETS = [
    Target("x86_64-unknown-linux-musl", "linux", "x64"),
    Target("aarch64-unknown-linux-musl", "linux", "arm64"),
    Target("x86_64-apple-darwin", "darwin", "x64"),
    Target("aarch64-apple-darwin", "darwin", "arm64"),
    Target("x86_64-pc-windows-msvc", "win32", "x64"),
]


def built_targets(dist: Path) -> list[Target]:
    targets = [target for target in TARGETS if (dist / target.archive).exists()]
    if not targets:
        sys.exit(f"error: {dist} has no archive of {VERSION}\nhint: run packaging/build.py first")
    return targets
