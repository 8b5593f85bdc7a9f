#!/usr/bin/env python3
"""Measures skillshelf beside ripgrep on generated histories. docs/performance.md has the method and the figures."""

import argparse
import fcntl
import json
import os
import pty
import re
import resource
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

sys.dont_write_bytecode = True
from histories import PROJECTS, Generator
from rollouts import Rollouts

GB = 10**9
# Moving, sorting, marking, the detail pages, a typed filter and the other tabs.
KEYS = "jjjjkGgsssssssmMM]j]j]j]/skill 12\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\r2j1"
# A skill's name, or the mark of a folded pack, which is how a crowded shelf opens.
ROW = r"skill-\d|▸".encode()


class Bench:
    def __init__(self, binary: Path, root: Path, skills: int) -> None:
        self.binary, self.root, self.made = binary, root, Generator(root, skills)
        self.env = {"HOME": f"{root}/home", "SKILLSHELF_HOME": f"{root}/own", "SKILLSHELF_MANAGED_DIR": f"{root}/managed", "PATH": os.environ["PATH"], "TERM": "xterm-256color"}
        self.cwd = root / "code/app0"

    def forget(self) -> None:
        shutil.rmtree(self.root / "own", ignore_errors=True)

    def timed(self, *command: str | Path) -> float:
        started = time.perf_counter()
        subprocess.run(command, env=self.env, cwd=self.cwd, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    def cpu(self, *arguments: str) -> float:
        """The CPU time of one command, on all its threads and in the programs that it runs."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.timed(self.binary, *arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def rg(self) -> float:
        return self.timed("rg", "-c", "-F", "-e", '"name":"Skill"', "-e", "<command-name>", self.made.claude / "projects")

    def rescan(self) -> float:
        return self.timed(self.binary, "list", "--json")

    def first_scan(self) -> float:
        self.forget()
        return self.rescan()

    def peak_megabytes(self) -> float:
        """Of a first scan, which must count every use that was generated."""
        self.forget()
        run = subprocess.run(["time", "-f", "%M", self.binary, "list", "--json"], env=self.env, cwd=self.cwd, capture_output=True, check=True)
        counted = sum(skill["uses"]["total"] for skill in json.loads(run.stdout)["skills"])
        if counted != self.made.uses:
            sys.exit(f"counted {counted} uses of {self.made.uses}")
        return int(run.stderr.split()[-1]) * 1024 / 1e6

    @contextmanager
    def screen(self) -> Iterator[tuple[int, int, float]]:
        """The terminal, the process id, and the time to the first frame that shows a skill."""
        terminal, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 34, 120, 0, 0))
        started, shown = time.perf_counter(), b""
        with subprocess.Popen([self.binary], env=self.env, cwd=self.cwd, stdin=inner, stdout=inner, stderr=inner, start_new_session=True) as process:
            try:
                while b"help" not in shown or not re.search(ROW, shown):
                    shown += os.read(terminal, 1 << 16)
                yield terminal, process.pid, time.perf_counter() - started
            finally:
                process.kill()
                os.close(inner)
                os.close(terminal)

    def first_frame(self) -> float:
        with self.screen() as (_, _, took):
            return took

    def first_frame_unscanned(self) -> float:
        self.forget()
        return self.first_frame()


def drain(terminal: int, quiet: float) -> None:
    while select.select([terminal], [], [], quiet)[0]:
        os.read(terminal, 1 << 16)


def key_times(terminal: int, pid: int, rounds: int) -> str:
    """The CPU time of the thread that draws. A frame is written in one piece, so its first byte marks its end."""
    times = []
    for key in KEYS * rounds:
        drain(terminal, 0.01)
        before = cpu_seconds(pid, str(pid))
        os.write(terminal, key.encode())
        select.select([terminal], [], [])
        drain(terminal, 0.002)
        times.append(cpu_seconds(pid, str(pid)) - before)
    return f"median {ms(statistics.median(times))}, worst {ms(max(times))} of CPU time"


def cpu_seconds(pid: int, thread: str = "*") -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob(f"{thread}/schedstat")) / 1e9


def medians(runs: int, *measures: Callable[[], float]) -> list[float]:
    """They take turns, so that a busy moment hits all alike. The first round warms the page cache."""
    os.sync()
    rounds = [[measure() for measure in measures] for _ in range(runs + 1)]
    return [statistics.median(column) for column in zip(*rounds[1:])]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def report(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


def scans(binary: Path, root: Path) -> None:
    small, large = Bench(binary, root / "small", 200), Bench(binary, root / "large", 200)
    small.made.history(GB, 2_000)
    rg, first, again = medians(15, small.rg, small.first_scan, small.rescan)
    report("First scan: 1 GB, 2,000 files, 200 skills", f"{first / rg:.2f}× rg ({ms(first)} against {ms(rg)}), {small.peak_megabytes():.0f} MB")
    report("The same with nothing new", f"{again / rg:.2f}× rg ({ms(again)})")
    report("`status`", ms(*medians(15, lambda: small.timed(binary, "status"))))
    large.made.history(10 * GB, 20_000)
    first, tenfold = medians(5, small.first_scan, large.first_scan)
    report("Ten times that history", f"{tenfold / first:.1f}× the time ({ms(tenfold)}), {large.peak_megabytes():.0f} MB")
    report("First frame, 200 skills, 10 GB: with a ledger; without", "; ".join(map(ms, medians(15, large.first_frame) + medians(15, large.first_frame_unscanned))))
    crowded = Bench(binary, root / "crowded", 2_000)
    (crowded.made.claude / "projects").symlink_to(large.made.claude / "projects")
    with crowded.screen() as (terminal, pid, _):
        # The flat list, so that the keys act on 2,000 rows and not on two packs.
        os.write(terminal, b"z")
        report("Key to frame, 2,000 skills, during that scan", key_times(terminal, pid, 3))
        drain(terminal, 3)
        report("The same after it", key_times(terminal, pid, 3))
    small.rescan()
    with small.screen() as (terminal, pid, _):
        drain(terminal, 2)
        before = cpu_seconds(pid)
        time.sleep(30)
        report("Idle screen, over 30 s", f"{(cpu_seconds(pid) - before) / 30:.2%} of one core")


def codex(binary: Path, root: Path, megabytes: int) -> None:
    bench = Bench(binary, root, 200)
    rollouts = Rollouts(bench.made)
    rollouts.history(megabytes * 10**6, 2 * megabytes)
    rg, first, again = medians(15, lambda: bench.timed("rg", "-c", "-F", "-e", "SKILL.md", "-e", "<skill>", rollouts.folder), bench.first_scan, bench.rescan)
    usage = subprocess.check_output([binary, "usage", "--agent", "codex", "--json"], env=bench.env, cwd=bench.cwd)
    counted = sum(skill["uses"]["total"] for skill in json.loads(usage)["skills"])
    if counted != rollouts.uses:
        sys.exit(f"counted {counted} uses of {rollouts.uses}")
    report(f"First scan: {megabytes:,} MB of Codex rollouts, {2 * megabytes:,} files", f"{first / rg:.2f}× rg ({ms(first)} against {ms(rg)})")
    report("The same with nothing new", f"{again / rg:.2f}× rg ({ms(again)})")


def extremes(binary: Path, root: Path) -> None:
    huge = Bench(binary, root / "huge", 200)
    huge.made.transcript(5 * GB, long_line=20_000_000)
    report("One 5 GB file with a 20 MB line", f"every use counted, {huge.peak_megabytes():.0f} MB")
    pack = Bench(binary, root / "pack", 1_000)
    report("`check`, 1,000 skills", ms(*medians(5, lambda: pack.timed(binary, "check", "--json"))))


def growth(what: str, small: float, large: float) -> None:
    report(what, f"{large / small:.1f}× the CPU time ({ms(small)}, then {ms(large)})")


def cost_of_changes(bench: Bench) -> dict[str, float]:
    """Each command acts on every skill, and the last leaves the shelf as the first found it."""
    bench.made.season()
    bench.rescan()
    names = list(bench.made.skills)
    return {
        "`set off`": bench.cpu("set", "off", *names),
        "`set name-only` after it": bench.cpu("set", "name-only", *names),
        "`set on`": bench.cpu("set", "on", *names),
        "`archive`": bench.cpu("archive", "--yes", *names),
        "`restore`": bench.cpu("restore", *names),
        "`undo` of `restore`": bench.cpu("undo"),
        "`undo` of `archive`": bench.cpu("undo"),
        "`fit`": bench.cpu("fit", "--yes"),
        "`undo` of `fit`": bench.cpu("undo"),
    }


def changes(binary: Path, root: Path, size: int) -> None:
    small = cost_of_changes(Bench(binary, root / "small", size))
    large = cost_of_changes(Bench(binary, root / "large", 10 * size))
    for command in small:
        growth(f"{command}: {size:,} skills, then {10 * size:,}", small[command], large[command])


def projects(binary: Path, root: Path, size: int) -> None:
    times = []
    for count in (size, 10 * size):
        bench = Bench(binary, root / str(count), 20)
        bench.made.projects(count)
        bench.rescan()
        times.append(bench.cpu("list", "--all"))
    growth(f"`list --all`: {size:,} projects, then {10 * size:,}", *times)


def review(binary: Path, root: Path) -> None:
    bench = Bench(binary, root, 2_000)
    bench.made.season()
    bench.rescan()
    (took,) = medians(3, lambda: bench.cpu("review", "--yes", "--dry-run"))
    report("The review's plan and its preview, 2,000 skills", f"{ms(took)} of CPU time")


def append(binary: Path, root: Path) -> None:
    bench = Bench(binary, root, 200)
    files = [bench.made.quiet_session(f"app{number % PROJECTS}", number % 29, ["skill-0"]) for number in range(50_000)]
    bench.rescan()
    with bench.screen() as (terminal, pid, _):
        drain(terminal, 4)
        before, started = cpu_seconds(pid), time.perf_counter()
        for _ in range(15):
            with files[0].open("ab") as file:
                file.write(bench.made.filler[0] + b"\n")
            drain(terminal, 1)
        share = (cpu_seconds(pid) - before) / (time.perf_counter() - started)
    report("Open screen, one line a second, 50,000 transcripts", f"{share:.2%} of one core")


def stolen_seconds() -> float:
    """How long a virtual machine's cores have waited for their host."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parts: dict[str, Callable[[Path, Path], None]] = {
        "scans": scans,
        "codex": lambda binary, root: codex(binary, root, arguments.megabytes),
        "extremes": extremes,
        "changes": lambda binary, root: changes(binary, root, arguments.size),
        "projects": lambda binary, root: projects(binary, root, arguments.size),
        "review": review,
        "append": append,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--size", type=int, default=200, help="the smaller number of skills or projects, of which the larger is ten times")
    parser.add_argument("--megabytes", type=int, default=1_000, help="the size of the Codex history")
    arguments: argparse.Namespace = parser.parse_args()
    started, stolen = time.perf_counter(), stolen_seconds()
    for name, part in parts.items():
        if arguments.only in (None, name):
            with tempfile.TemporaryDirectory(prefix="skillshelf-bench-") as root:
                part(arguments.binary.resolve(), Path(root).resolve())
    report("CPU time that the host took away", f"{(stolen_seconds() - stolen) / (time.perf_counter() - started) / (os.cpu_count() or 1):.1%}")


if __name__ == "__main__":
    main()
