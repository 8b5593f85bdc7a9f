#!/usr/bin/env python3
"""Compares `skillshelf listing` with the listing of a real release of an agent, on generated shelves.

Linux only. Needs npm, git, unshare, mount and ip, and Node for Gemini CLI.
Only the download uses the network: both programs then run where loopback is the one interface, in a scratch home,
with a cleared environment and a mock API. No account is needed.
"""

import argparse
import difflib
import functools
import http.server
import itertools
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
import agent_listings
import agent_programs
import recording
import states
from agent_shelves import AgentShelf
from shelves import Shelf

PROJECT = Path(__file__).resolve().parents[2]
Json = dict[str, Any]


def modelled_version(agent: str) -> str:
    if agent == "claude":
        return str(tomllib.loads((PROJECT / "assets/claude.toml").read_text())["version"])
    return str(tomllib.loads((PROJECT / f"assets/{agent}.toml").read_text())["version"])


def fetch(version: str) -> Path:
    """The release's executable, which is kept under target/ for the next run."""
    kept = PROJECT / "target/claude-code" / version
    if not kept.is_file():
        kept.parent.mkdir(parents=True, exist_ok=True)
        processor = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
        with tempfile.TemporaryDirectory(dir=kept.parent) as download:
            package = f"@anthropic-ai/claude-code-linux-{processor}@{version}"
            subprocess.run(["npm", "pack", "--loglevel=error", package], cwd=download, check=True, stdout=sys.stderr)
            (tarball,) = Path(download).glob("*.tgz")
            subprocess.run(["tar", "-xf", tarball, "package/claude"], cwd=download, check=True)
            Path(download, "package/claude").replace(kept)
    return kept


class Api(http.server.BaseHTTPRequestHandler):
    """Ends every turn at once, with one word."""

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        spent = {"input_tokens": 1, "output_tokens": 1}
        opening = {"id": "msg_1", "type": "message", "role": "assistant", "model": asked.get("model"), "usage": spent}
        steps: Json = {
            "message_start": {"message": opening | {"content": []}},
            "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
            "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": "Done."}},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": "end_turn"}, "usage": spent},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for step, fields in steps.items():
            self.wfile.write(f"event: {step}\ndata: {json.dumps(fields | {'type': step})}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the report free of requests."""


def prepare_namespace(work: Path, outside: list[str], handler: type[http.server.BaseHTTPRequestHandler]) -> str:
    """Makes the agents' folders in /etc lead to `work`/policy, for this process and its children. Returns the API's URL."""
    if any(os.readlink(f"/proc/self/ns/{kind}") in outside for kind in ["net", "mnt"]):
        sys.exit("error: unshare made no new namespaces")
    subprocess.run(["ip", "link", "set", "dev", "lo", "up"], check=True)
    (work / "etc").mkdir()
    (work / "etc/claude-code").symlink_to(work / "policy")
    for name in ["codex", "gemini-cli", "opencode"]:
        (work / "etc" / name).symlink_to(work / "policy" / name)
    subprocess.run(["mount", "--types=overlay", f"--options=lowerdir={work}/etc:/etc", "policy", "/etc"], check=True)
    api = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=api.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{api.server_address[1]}"


def start(program: list[Any], shelf: Shelf | AgentShelf, variables: dict[str, str]) -> str:
    environment = {"HOME": str(shelf.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"} | shelf.variables | variables
    ended = subprocess.run(
        program + shelf.flags, cwd=shelf.cwd, env=environment, input="", capture_output=True, text=True, timeout=300, check=False
    )
    if ended.returncode != 0:
        raise RuntimeError(f"{program[0]} exited with {ended.returncode}: {ended.stderr or ended.stdout}")
    return ended.stdout


def ask_skillshelf(binary: Path, shelf: Shelf, arguments: list[str]) -> Json:
    own = {"SKILLSHELF_HOME": str(shelf.root / "own"), "SKILLSHELF_MANAGED_DIR": str(shelf.managed)}
    return dict(json.loads(start([binary, *arguments, "--json"], shelf, own)))


def predicted(binary: Path, shelf: Shelf) -> Json:
    return ask_skillshelf(binary, shelf, ["listing"])


def recorded_entries(shelf: Shelf, kind: str, names_field: str) -> list[tuple[str, str]]:
    """The name and the text of each entry in the session's first listing of this kind."""
    (transcript,) = shelf.profile.glob("projects/*/*.jsonl")
    records = (json.loads(line) for line in transcript.read_bytes().splitlines())
    record = next((found for found in records if found.get("attachment", {}).get("type") == kind), None)
    if record is None:
        return []
    listing = record["attachment"]
    text = listing.get("content") or "\n".join(listing.get("addedLines", []))
    # What a mod has rewritten is only in the rendered text, between a heading and a closing note.
    if not text or record.get("textRewritten"):
        rendered = record["rendered"][0]["content"].removesuffix("\n</system-reminder>")
        text = rendered[rendered.index("\n- ") + 1 :]
        if listing.get("showConcurrencyNote"):
            text = text.rsplit("\n\n", 1)[0]

    # A description can span lines, so the text is cut where the next name starts. A mod may have taken a name out.
    rest = "\n" + re.sub("[\ud800-\udfff]", "\ufffd", text)
    names, texts = [], []
    for name in listing[names_field]:
        parts = re.split(rf"\n(?=- {re.escape(name)}(?:: | \(|\n|$))", rest, maxsplit=1)
        if len(parts) == 2:
            names.append(name)
            texts.append(parts[0])
            rest = parts[1]
    return list(zip(names, texts[1:] + [rest]))


def sent(claude: Path, shelf: Shelf, api: str) -> list[tuple[str, str]]:
    """The name and the text of each entry in the first listing of a new session."""
    offline = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    start([claude, "--print", "hi"], shelf, offline | {"ANTHROPIC_BASE_URL": api, "ANTHROPIC_API_KEY": "not-a-key"})
    return recorded_entries(shelf, "skill_listing", "names")


def by_width(name: str, width: int) -> str:
    """Stands for the entry of a bundled skill, whose text is Claude Code's and is not shipped."""
    return f"- {name} [{width} columns]"


def listings(binary: Path, claude: Path, shelf: Shelf, api: str) -> tuple[list[str], list[str]]:
    """The entries that skillshelf predicts and those that Claude Code sends, in one form."""
    # Claude Code writes to the home, so the prediction comes first.
    prediction = predicted(binary, shelf)["entries"]
    ours = [entry["text"] or by_width(entry["name"], entry["width"]) for entry in prediction]
    bundled = {entry["name"] for entry in prediction if entry["text"] is None}
    theirs = []
    for name, text in sent(claude, shelf, api):
        # A bundled text has no wide characters, and its line ends take no column.
        theirs.append(by_width(name, len(text) - text.count("\n")) if name in bundled else text)
    return ours, theirs


def listings_with_states(binary: Path, claude: Path, shelf: Shelf, api: str) -> tuple[list[str], list[str]]:
    """As `listings`, and the subagents too, after skillshelf has turned some of each down."""
    ask = functools.partial(ask_skillshelf, binary, shelf)
    states.add_subagents(shelf)
    print(f"shelf {shelf.root.name}: {states.turn_down(shelf, ask)} states set", flush=True)
    prediction = ask(["listing", "--subagents"])["entries"]
    ours, theirs = listings(binary, claude, shelf, api)

    # A built-in subagent's text is Claude Code's, so its name stands for it.
    built_in = {entry["name"] for entry in prediction if entry["text"] is None}
    ours += [entry["text"] or entry["name"] for entry in prediction]
    for name, text in recorded_entries(shelf, "agent_listing_delta", "addedTypes"):
        theirs.append(name if name in built_in else text)
    return ours, theirs


def generate(options: argparse.Namespace, work: Path) -> Iterator[tuple[Shelf, Json]]:
    """The seed's shelves, each with its snapshot. When recording, only those worth keeping."""
    for number in options.only or itertools.count():
        shelf = Shelf(work / str(number), f"{options.seed}/{number}")
        tree = recording.snapshot(shelf)
        if options.record and not recording.is_worth_keeping(shelf, tree, predicted(options.binary, shelf)):
            shutil.rmtree(shelf.root)
            continue
        yield shelf, tree


def report(shelf: Shelf | AgentShelf, lines: Iterable[str]) -> None:
    print(f"shelf {shelf.root.name} differs: in {shelf.cwd}, with {shelf.flags} and {shelf.variables}")
    for line in lines:
        print(f"    {ascii(line)[1:-1][:200]}", flush=True)


def check(options: argparse.Namespace, claude: Path, work: Path) -> int:
    api = prepare_namespace(work, options.outside, Api)
    count = len(options.only) if options.only else options.count
    matching = []
    entries = 0
    for shelf, tree in itertools.islice(generate(options, work), count):
        (work / "policy").unlink(missing_ok=True)
        (work / "policy").symlink_to(shelf.managed)
        try:
            compare = listings_with_states if options.states else listings
            ours, theirs = compare(options.binary, claude, shelf, api)
        except (RuntimeError, ValueError, subprocess.TimeoutExpired) as error:
            report(shelf, [str(error)])
            continue
        entries += len(ours)
        if ours != theirs:
            report(shelf, difflib.unified_diff(ours, theirs, "skillshelf", "Claude Code", n=1, lineterm=""))
            continue
        matching.append(recording.line(tree, shelf, options.version, theirs))
        shutil.rmtree(shelf.root)
    print(f"{len(matching)} of {count} shelves match {options.version} ({entries} entries)")
    # Nothing is recorded unless all match: an entry that was not predicted may be Claude Code's own text.
    if len(matching) < count:
        return 1
    if options.record:
        recording.RECORDING.write_text("".join(matching), encoding="utf-8")
    return 0


def agent_listings_of(options: argparse.Namespace, shelf: AgentShelf, program: Path | None, api: str) -> tuple[list[str], list[str]]:
    """The entries that skillshelf predicts and those that another agent sends, in one form."""

    def ask(command: str) -> Json:
        own = {"SKILLSHELF_HOME": str(shelf.root / "own")}
        return dict(json.loads(start([options.binary, command, "--agent", shelf.agent, "--json"], shelf, own)))

    def predict() -> tuple[Json, list[Json]]:
        return ask("listing"), ask("list")["skills"]

    # An older Codex is told from the sessions that it has left, so it has to run first.
    before = predict() if options.version == modelled_version(shelf.agent) else None
    if program:
        listing = agent_programs.sent(program, shelf, api)
    else:
        listing = agent_programs.sent_through(options.probe, shelf, options.version)
    ours, theirs = agent_listings.comparable(shelf.agent, *(before or predict()), listing)
    # By now Codex has unpacked its own skills, so their words are held to it too.
    if before and ours == theirs and shelf.agent == "codex":
        return agent_listings.comparable(shelf.agent, *predict(), listing)
    return ours, theirs


def check_other_agent(options: argparse.Namespace, program: Path | None, work: Path) -> int:
    api = prepare_namespace(work, options.outside, agent_programs.Api)
    numbers = options.only or range(options.count)
    matching = entries = 0
    for number in numbers:
        shelf = AgentShelf(work / str(number), options.agent, f"{options.seed}/{number}")
        (work / "policy").unlink(missing_ok=True)
        (work / "policy").symlink_to(shelf.etc)
        try:
            ours, theirs = agent_listings_of(options, shelf, program, api)
        except (RuntimeError, ValueError, subprocess.TimeoutExpired) as error:
            report(shelf, [str(error)])
            continue
        entries += len(ours)
        if ours != theirs:
            report(shelf, difflib.unified_diff(ours, theirs, "skillshelf", options.agent, n=0, lineterm=""))
            continue
        matching += 1
        shutil.rmtree(shelf.root)
    print(f"{matching} of {len(numbers)} shelves match {options.agent} {options.version} ({entries} entries)")
    return 0 if matching == len(numbers) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), help="the skillshelf to check")
    parser.add_argument("--agent", default="claude", choices=["claude", *agent_programs.PACKAGES])
    parser.add_argument("--version", help="of the agent (default: the one in assets/)")
    parser.add_argument("--probe", type=lambda path: Path(path).resolve(), help="a program that runs the other agent for this one")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, help="of shelves (default: 200, or 36 to record)")
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="run these shelves of the seed again")
    parser.add_argument("--record", action="store_true", help="write the shelves and listings that cargo test checks")
    parser.add_argument("--states", action="store_true", help="add subagents, and turn some of them and of the plugins' skills down")
    parser.add_argument("--work", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--outside", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.count is None:
        options.count = 36 if options.record else 200
    if options.record and options.agent != "claude":
        parser.error("--record is only for Claude Code")
    if options.states and (options.record or options.agent != "claude"):
        parser.error("--states is only for Claude Code, and is not recorded")
    if options.probe and options.agent == "claude":
        parser.error("--probe is only for the other agents")
    options.version = options.version or modelled_version(options.agent)
    if options.agent == "claude":
        claude = fetch(options.version)
        if options.work:
            return check(options, claude, options.work)
    else:
        program = None if options.probe else agent_programs.fetch(options.agent, options.version)
        if options.work:
            return check_other_agent(options, program, options.work)
    work = Path(tempfile.mkdtemp(prefix="conformance-")).resolve()
    isolate = ["unshare", "--net", "--mount"] + (["--map-root-user"] if os.geteuid() else [])
    inside = ["--work", str(work), "--outside", os.readlink("/proc/self/ns/net"), os.readlink("/proc/self/ns/mnt")]
    code = subprocess.run([*isolate, sys.executable, __file__, *sys.argv[1:], *inside], check=False).returncode
    # A shelf that differs is kept to be looked at.
    if code == 0:
        shutil.rmtree(work)
    return code


if __name__ == "__main__":
    sys.exit(main())
