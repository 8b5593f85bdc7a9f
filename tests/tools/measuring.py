"""What every part of the benchmark needs: a scratch home to run programs in, timing, and the table of results."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Cost:
    """In seconds. The CPU time is that of all threads, and of the programs that were run."""

    wall: float
    cpu: float


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs))


def medians(runs: int, *measures: Callable[[], Cost]) -> list[Cost]:
    """They take turns, so that a busy moment hits all alike. The first round warms the page cache."""
    rounds = [[measure() for measure in measures] for _ in range(runs + 1)]
    return [median(column) for column in zip(*rounds[1:])]


class Home:
    """`scratch` takes all that skillshelf stores."""

    def __init__(self, binary: Path, home: Path, cwd: Path, scratch: Path) -> None:
        self.binary, self.path, self.cwd, self.scratch = binary, home, cwd, scratch
        self.env = {"HOME": str(home), "SKILLSHELF_HOME": f"{scratch}/own", "SKILLSHELF_MANAGED_DIR": f"{scratch}/managed", "PATH": os.environ["PATH"], "TERM": "xterm-256color", "EDITOR": "true"}

    def execute(self, *command: str | Path, output: int = subprocess.PIPE) -> subprocess.CompletedProcess[bytes]:
        run = subprocess.run(command, env=self.env, cwd=self.cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, check=False)
        # `check` and `why` exit with 1 when they find something, and rg when it finds nothing.
        if run.returncode not in (0, 1) or b"error:" in run.stderr:
            sys.exit(f"{' '.join(map(str, command[:6]))} failed: {run.stderr.decode()[-1000:]}")
        return run

    def timed(self, *command: str | Path) -> Cost:
        before, started = children_cpu(), time.perf_counter()
        self.execute(*command, output=subprocess.DEVNULL)
        return Cost(time.perf_counter() - started, children_cpu() - before)

    def run(self, *arguments: str) -> Cost:
        return self.timed(self.binary, *arguments)

    def answer(self, *arguments: str) -> Any:
        return json.loads(self.execute(self.binary, *arguments, "--json").stdout)

    def forget(self) -> None:
        shutil.rmtree(self.scratch / "own", ignore_errors=True)

    def rg_over_shelf(self) -> Cost:
        folders = [self.path / ".claude" / name for name in ("skills", "commands", "agents", "plugins/cache")]
        return self.timed("rg", "--no-ignore", "--hidden", "-c", "-F", "description:", *filter(Path.exists, folders))


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


class Report:
    """The worst row is the one that is furthest above its goal."""

    def __init__(self) -> None:
        self.rows: list[tuple[float, str]] = []

    def add(self, what: str, figure: float, goal: float, unit: str, detail: str = "") -> None:
        self.rows.append((figure / goal, f"| {what} | {figure:.{2 if figure < 10 else 0}f}{unit} | {goal:g}{unit} | {detail} |"))

    def ratio(self, what: str, cost: Cost, rg: Cost, goal: float) -> None:
        self.add(what, cost.wall / rg.wall, goal, "× rg", f"{ms(cost.wall)} against {ms(rg.wall)}; {cost.cpu / rg.cpu:.2f}× by CPU time")

    def growth(self, what: str, small: Cost, large: Cost) -> None:
        self.add(f"{what}, with ten times the input", large.cpu / small.cpu, 11, "×", f"{ms(small.cpu)} of CPU time, then {ms(large.cpu)}")

    def print(self) -> None:
        print("| | Measured | Goal | |\n|---|---|---|---|")
        for _, row in sorted(self.rows, reverse=True):
            print(row)
