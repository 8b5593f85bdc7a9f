#!/usr/bin/env python3
"""Packages a program that is built already, and installs it in each way that needs no registry.

    packaging/test_installers.py PROGRAM

For Linux and macOS. Needs npm and curl.
"""

import functools
import http.server
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any

import build
import installers
import npm
from project import PACKAGE, TARGETS, VERSION

PROCESSOR = {"x86_64": "x64", "aarch64": "arm64", "arm64": "arm64"}[platform.machine()]
HOST = next(target for target in TARGETS if (target.system, target.processor) == (sys.platform, PROCESSOR))
# All that the installers may use. Rust is not among it.
TOOLS = ["sh", "uname", "sed", "mktemp", "rm", "tar", "gzip", "mkdir", "dirname", "cp", "mv", "curl", "node", "npm"]
CHECKSUM_TOOLS = ["sha256sum", "shasum"]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the report free of requests."""


class Installers(unittest.TestCase):
    program: Path
    dist: Path
    repository: str

    @classmethod
    def setUpClass(cls) -> None:
        site = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        handler = functools.partial(QuietHandler, directory=str(site))
        server = cls.enterClassContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.shutdown)

        cls.repository = f"http://127.0.0.1:{server.server_port}"
        cls.dist = site / f"releases/download/v{VERSION}"
        third_party = site / "licences"
        third_party.write_text("The licences.\n")
        build.write_archive(HOST, cls.program, third_party, cls.dist)
        installers.write_installers(cls.dist, cls.repository)
        npm.write_packages(cls.dist)

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a home ")))
        self.prefix = self.home / ".local"
        self.installed = self.prefix / "bin/skillshelf"
        self.tools = self.home / "tools"
        self.tools.mkdir()
        for tool in TOOLS + CHECKSUM_TOOLS:
            if found := shutil.which(tool):
                (self.tools / tool).symlink_to(found)
        self.environment = {"HOME": str(self.home), "SKILLSHELF_HOME": str(self.home / "own"), "PATH": str(self.tools)}

    def call(self, *command: str | Path, code: int = 0) -> str:
        ended = subprocess.run(
            command, cwd=self.home, env=self.environment, input="", capture_output=True, text=True, check=False
        )
        output = ended.stdout + ended.stderr
        self.assertEqual(ended.returncode, code, output)
        return output

    def replace_tool(self, name: str, script: str) -> None:
        tool = self.tools / name
        tool.unlink()
        tool.write_text(f"#!/bin/sh\n{script}\n")
        tool.chmod(0o755)

    def npm_install(self, *names: str) -> None:
        files = [self.dist / f"npm/{name}-{VERSION}.tgz" for name in names]
        self.call("npm", "install", "--global", "--offline", "--ignore-scripts", "--prefix", self.prefix, *files)

    def test_the_script_installs_the_program_its_manual_and_its_licences(self) -> None:
        self.assertIn("to your PATH", self.call("sh", self.dist / "install.sh"))
        self.assertIn(VERSION, self.call(self.installed, "--version"))
        self.assertIn(".TH", (self.prefix / "share/man/man1/skillshelf.1").read_text())
        self.assertIn("#compdef", (self.prefix / "share/zsh/site-functions/_skillshelf").read_text())
        self.assertEqual((self.prefix / "share/doc/skillshelf/LICENSES-THIRD-PARTY").read_text(), "The licences.\n")

    def test_the_script_replaces_an_older_program_under_another_prefix(self) -> None:
        older = self.home / "opt/bin/skillshelf"
        older.parent.mkdir(parents=True)
        older.write_text("older")
        self.call("sh", self.dist / "install.sh", self.home / "opt")
        self.assertIn(VERSION, self.call(older, "--version"))
        self.assertFalse(self.prefix.exists())

    def test_the_script_refuses_an_archive_that_was_changed(self) -> None:
        archive = self.dist / HOST.archive
        original = archive.read_bytes()
        self.addCleanup(archive.write_bytes, original)
        archive.write_bytes(original + b"\0")
        self.assertIn("does not match its checksum", self.call("sh", self.dist / "install.sh", code=1))
        self.assertFalse(self.prefix.exists())

    def test_the_script_installs_nothing_that_it_cannot_check(self) -> None:
        for tool in CHECKSUM_TOOLS:
            (self.tools / tool).unlink(missing_ok=True)
        self.assertIn("needs sha256sum or shasum", self.call("sh", self.dist / "install.sh", code=1))
        self.assertFalse(self.prefix.exists())

    def test_the_script_names_a_platform_that_has_no_build(self) -> None:
        self.replace_tool("uname", "echo Haiku")
        self.assertIn("no build for Haiku", self.call("sh", self.dist / "install.sh", code=1))

    def test_npm_installs_a_launcher_that_passes_on_arguments_and_the_exit_code(self) -> None:
        self.npm_install(npm.NAME, npm.package_name(HOST))
        self.assertIn(VERSION, self.call(self.installed, "--version"))
        self.assertIn("--no-such-flag", self.call(self.installed, "--no-such-flag", code=2))

    def test_the_launcher_names_the_package_that_is_missing(self) -> None:
        self.npm_install(npm.NAME)
        self.assertIn(f"{npm.package_name(HOST)} is missing", self.call(self.installed, code=1))

    def test_the_launcher_outlasts_an_interrupt_and_passes_on_a_request_to_end(self) -> None:
        self.npm_install(npm.NAME, npm.package_name(HOST))
        program = self.prefix / "lib/node_modules" / npm.package_name(HOST) / "skillshelf"
        program.write_text("#!/bin/sh\necho started\nread -r line\n")
        with subprocess.Popen(
            [self.installed], env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as launcher:
            assert launcher.stdout
            launcher.stdout.readline()
            launcher.send_signal(signal.SIGINT)
            launcher.terminate()
            self.assertEqual(launcher.wait(timeout=20), 128 + signal.SIGTERM)

    def test_the_binstall_metadata_names_each_archive_and_the_program_in_it(self) -> None:
        binstall = PACKAGE["metadata"]["binstall"]
        for target in TARGETS:
            settings = binstall | binstall["overrides"].get(target.triple, {})
            paths = f"{settings['pkg-url']} {settings['bin-dir']}"
            values = {"repo": "REPO", "name": "skillshelf", "bin": "skillshelf", "version": VERSION}
            values |= {"target": target.triple, "binary-ext": Path(target.program).suffix}
            for key, value in values.items():
                paths = paths.replace(f"{{ {key} }}", value)
            url = f"REPO/releases/download/v{VERSION}/{target.archive}"
            self.assertEqual(paths, f"{url} {target.folder}/{target.program}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Installers.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
