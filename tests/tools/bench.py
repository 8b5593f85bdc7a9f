#!/usr/bin/env python3
"""Measures skillshelf beside ripgrep, and prints the worst first. docs/dev/performance.md has the method."""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
import bench_commands
import bench_screen
from chats import Chats, Events
from histories import PROJECTS, Generator
from measuring import Cost, Home, Report, medians
from rollouts import Rollouts

MB = 10**6
# What ripgrep looks for in each agent's logs.
PATTERNS = {
    "claude": ['"name":"Skill"', "<command-name>"],
    "codex": ["SKILL.md", "<skill>"],
    "gemini": ["activate_skill"],
    "copilot": ["skill.invoked"],
}


@dataclass
class Logs:
    agent: str
    home: Home
    folder: Path
    uses: int

    def rg(self) -> Cost:
        return self.home.timed("rg", "-c", "-F", *(f"--regexp={pattern}" for pattern in PATTERNS[self.agent]), self.folder)

    def next_scan(self) -> Cost:
        return self.home.run("scan")

    def first_scan(self) -> Cost:
        self.home.forget()
        return self.next_scan()

    def peak_megabytes(self) -> float:
        """Of a first scan, which must count every use that was generated."""
        self.home.forget()
        run = self.home.execute("time", "-f", "%M", self.home.binary, "scan")
        counted = sum(skill["uses"]["total"] for skill in self.home.answer("usage", "--agent", self.agent)["skills"])
        if counted != self.uses:
            sys.exit(f"counted {counted} of {self.agent}'s {self.uses} uses")
        return int(run.stderr.split()[-1]) * 1024 / MB


class Bench:
    def __init__(self, options: argparse.Namespace, root: Path, report: Report) -> None:
        self.options, self.root, self.report = options, root, report

    def generate(self, skills: int) -> tuple[Generator, Home]:
        root = Path(tempfile.mkdtemp(dir=self.root))
        return Generator(root, skills, self.options.seed), Home(self.options.binary, root / "home", root / "code/app0", root)

    def logs(self, agent: str, megabytes: int) -> Logs:
        made, home = self.generate(200)
        if agent == "claude":
            made.history(megabytes * MB, 2 * megabytes)
            return Logs(agent, home, made.claude / "projects", made.uses)
        writers: dict[str, type[Rollouts | Chats | Events]] = {"codex": Rollouts, "gemini": Chats, "copilot": Events}
        writer = writers[agent](made)
        writer.history(megabytes * MB, 2 * megabytes)
        return Logs(agent, home, writer.folder, writer.uses)

    def scans(self) -> None:
        megabytes = self.options.megabytes
        for agent in PATTERNS:
            small, large = self.logs(agent, megabytes // 10), self.logs(agent, megabytes)
            os.sync()
            rg, first, again, tenth = medians(2 * self.options.runs + 1, large.rg, large.first_scan, large.next_scan, small.first_scan)
            label = f"{megabytes:,} MB of {agent}'s logs"
            self.report.ratio(f"First scan, {label}", first, rg, 1)
            self.report.ratio(f"Next scan, {label}", again, rg, 0.1)
            self.report.growth(f"First scan, {agent}'s logs", tenth, first)
            self.report.add(f"Memory of a first scan, {label}", large.peak_megabytes(), 100, " MB")
            shutil.rmtree(large.home.scratch)

    def shelf(self, home: Home, label: str, runs: int) -> dict[str, Cost]:
        os.sync()
        costs = bench_commands.measure(home, label, runs, self.report)
        if names := bench_commands.placeholders(home)["NAME"]:
            bench_screen.measure(home, label, names[0], runs, self.report)
        return costs

    def generated_shelf(self, skills: int, runs: int) -> dict[str, Cost]:
        made, home = self.generate(skills)
        made.season()
        made.plugin()
        return self.shelf(home, f"{skills:,} skills", runs)

    def shelves(self) -> None:
        small = self.generated_shelf(self.options.size, self.options.runs)
                # Its times are long enough for fewer runs. The first fills the caches, so it must not be the median.
        large = self.generated_shelf(10 * self.options.size, min(3, self.options.runs))
        name = max(small.keys() & large.keys(), key=lambda name: large[name].cpu / small[name].cpu)
        self.report.growth(f"The command that grows most, {name}", small[name], large[name])

    def given_home(self) -> None:
        path = self.options.home.resolve()
        self.shelf(Home(self.options.binary, path, (self.options.project or path).resolve(), self.root), "the given home", self.options.runs)

    def given_skills(self) -> None:
        made, home = self.generate(0)
        made.adopt(self.options.skills)
        made.season()
        self.shelf(home, f"the {len(made.skills):,} given skills", self.options.runs)

    def projects(self) -> None:
        costs = []
        for count in (self.options.size, 10 * self.options.size):
            made, home = self.generate(20)
            made.projects(count)
            costs += medians(1, partial(home.run, "list", "--all"))
        self.report.growth(f"`list --all` of {self.options.size:,} projects", *costs)

    def extremes(self) -> None:
        made, home = self.generate(200)
        made.transcript(5_000 * MB, long_line=20 * MB)
        huge = Logs("claude", home, made.claude / "projects", made.uses)
        self.report.add("Memory for one 5 GB file with a 20 MB line", huge.peak_megabytes(), 100, " MB")
        shutil.rmtree(home.scratch)

        large = self.logs("claude", 10_000)
        self.report.add("Memory of a first scan of 10 GB", large.peak_megabytes(), 100, " MB")
        (first,) = medians(5, partial(bench_screen.first_frame, large.home))
        self.report.add("First frame, with the ledger of 10 GB", first.wall * 1000, 50, " ms")
        made, crowded = self.generate(2_000)
        (made.claude / "projects").symlink_to(large.folder)
        with bench_screen.opened(crowded) as (screen, _):
            screen.frame_time("z")
            bench_screen.instant_keys(screen, "2,000 skills, during a scan", self.report)

    def append(self) -> None:
        made, home = self.generate(200)
        files = [made.quiet_session(f"app{number % PROJECTS}", number % 29, ["skill-0"]) for number in range(50_000)]
        home.run("scan")
        with bench_screen.opened(home) as (screen, _):
            screen.drain(4)
            before, started = screen.cpu(), time.perf_counter()
            for _ in range(15):
                with files[0].open("ab") as file:
                    file.write(made.filler[0] + b"\n")
                screen.drain(1)
            share = (screen.cpu() - before) / (time.perf_counter() - started)
        self.report.add("Open screen, one line a second, 50,000 transcripts", share * 100, 2, "%", "of one core")


PARTS: dict[str, Callable[[Bench], None]] = {
    "scans": Bench.scans,
    "shelves": Bench.shelves,
    "projects": Bench.projects,
    "home": Bench.given_home,
    "skills": Bench.given_skills,
    "extremes": Bench.extremes,
    "append": Bench.append,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda text: Path(text).resolve(), help="a release build")
    parser.add_argument("--only", choices=PARTS, nargs="+", help="by default scans, shelves and projects, or else what --home and --skills give")
    parser.add_argument("--home", type=Path, help="a home that can be thrown away: it is changed in place, and each change is undone")
    parser.add_argument("--project", type=Path, help="the folder to start in, with --home")
    parser.add_argument("--skills", type=Path, help="a folder with skills at any depth, which are copied to a scratch home")
    parser.add_argument("--size", type=int, default=200, help="the smaller number of skills or projects, of which the larger is ten times")
    parser.add_argument("--megabytes", type=int, default=1_000, help="the size of each agent's logs")
    parser.add_argument("--runs", type=int, default=3, help="how many times a command runs for its median")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.home and options.home.resolve() == Path.home().resolve():
        parser.error("--home is changed in place, so it cannot be your own")
    given = [name for name in ("home", "skills") if getattr(options, name)]
    options.only = options.only or given or ["scans", "shelves", "projects"]
    for name in {"home", "skills"}.intersection(options.only).difference(given):
        parser.error(f"the part {name} needs --{name}")
    return options


def stolen_seconds() -> float:
    """How long a virtual machine's cores have waited for their host."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    options, report = parse_options(), Report()
    started, stolen = time.perf_counter(), stolen_seconds()
    for name in options.only:
        print(f"{time.perf_counter() - started:4.0f} s: {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="skillshelf-bench-") as root:
            PARTS[name](Bench(options, Path(root).resolve(), report))
    report.print()
    took = time.perf_counter() - started
    print(f"\nIt took {took:.0f} s, and the host took away {(stolen_seconds() - stolen) / took / (os.cpu_count() or 1):.1%} of the CPU time.")


if __name__ == "__main__":
    main()
