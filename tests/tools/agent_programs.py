"""Fetches Codex, Gemini CLI, opencode or Copilot CLI, and runs it far enough to see the listing that it sends."""

import http.server
import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from agent_shelves import AgentShelf

KEPT = Path(__file__).resolve().parents[2] / "target/agents"
PROCESSOR = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine())
# The npm package, and the program in it.
PACKAGES = {
    "codex": (f"@openai/codex@{{}}-linux-{PROCESSOR}", "vendor/*/*/codex"),
    "copilot": (f"@github/copilot-linux-{PROCESSOR}@{{}}", "copilot"),
    "gemini": ("@google/gemini-cli@{}", "bundle/gemini.js"),
    "opencode": (f"opencode-linux-{PROCESSOR}@{{}}", "bin/opencode"),
}
LISTING = re.compile(r"<skills_instructions>\n## Skills.*</skills_instructions>|<available_skills>\n.*</available_skills>", re.DOTALL)


def fetch(agent: str, version: str) -> Path:
    """The release's program. Its package is kept under target/ for the next run."""
    package, program = PACKAGES[agent]
    kept = KEPT / f"{agent}-{version}"
    if not kept.is_dir():
        KEPT.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=KEPT) as download:
            pack = ["npm", "pack", "--loglevel=error", package.format(version)]
            subprocess.run(pack, cwd=download, check=True, stdout=sys.stderr)
            (tarball,) = Path(download).glob("*.tgz")
            subprocess.run(["tar", "-xf", tarball], cwd=download, check=True)
            Path(download, "package").replace(kept)
    return next(kept.glob(program)).resolve()


class Api(http.server.BaseHTTPRequestHandler):
    """Keeps each request and refuses it, which ends the run at once."""

    requests: ClassVar[list[Any]] = []

    def do_POST(self) -> None:
        self.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_error(400)

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the report free of requests."""


def invocation(agent: str, program: Path, api: str) -> tuple[list[Any], dict[str, str]]:
    """The command line and the variables for one headless turn against `api`."""
    if agent == "codex":
        provider = f'model_providers.mock={{name="mock", base_url="{api}/v1", wire_api="responses"}}'
        settings = ["-c", provider, "-c", 'model_provider="mock"', "-c", "analytics.enabled=false"]
        return [program, "exec", "--skip-git-repo-check", *settings, "hi"], {}
    if agent == "gemini":
        variables = {"GOOGLE_GEMINI_BASE_URL": api, "GEMINI_API_KEY": "not-a-key", "GEMINI_CLI_NO_RELAUNCH": "1"}
        return [shutil.which("node"), program, "--model", "gemini-3-flash-preview", "--prompt", "hi"], variables
    if agent == "opencode":
        mock = {"npm": "@ai-sdk/openai-compatible", "models": {"mock": {}}, "options": {"baseURL": f"{api}/v1"}}
        config = json.dumps({"model": "mock/mock", "provider": {"mock": mock}})
        offline = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "npm_config_offline": "true"}
        return [program, "run", "--title", "t", "hi"], offline | {"OPENCODE_CONFIG_CONTENT": config}
    variables = {"COPILOT_PROVIDER_BASE_URL": f"{api}/v1", "COPILOT_MODEL": "mock", "COPILOT_OFFLINE": "true"}
    return [program, "--prompt", "hi"], variables | {"XDG_CACHE_HOME": str(KEPT / "cache")}


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)


def sent(program: Path, shelf: AgentShelf, api: str) -> str:
    """The listing in the first request that has one. Empty if none has."""
    command, variables = invocation(shelf.agent, program, api)
    environment = {"HOME": str(shelf.home), "PWD": str(shelf.cwd), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
    environment |= shelf.variables | variables
    Api.requests.clear()
    ended = subprocess.run(command, cwd=shelf.cwd, env=environment, input=b"", capture_output=True, timeout=300, check=False)
    if not Api.requests:
        raise RuntimeError(f"{shelf.agent} sent nothing: {ended.stderr.decode(errors='replace')[-300:]}")
    return next((found[0] for found in map(LISTING.search, texts_in(Api.requests)) if found), "")


def sent_through(probe: Path, shelf: AgentShelf, version: str) -> str:
    """The same from a program that runs the agent itself, and prints `{"listing": …}`."""
    command: list[str | Path] = [probe, *([] if shelf.agent == "codex" else [shelf.agent]), "--json", "--version", version]
    command += ["--home", shelf.home, "--cwd", shelf.cwd, *(f"--env={name}={value}" for name, value in shelf.variables.items())]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if ended.returncode != 0:
        raise RuntimeError(f"{probe} exited with {ended.returncode}: {(ended.stderr or ended.stdout)[-300:]}")
    return json.loads(ended.stdout)["listing"] or ""
