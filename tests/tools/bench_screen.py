"""Times the screen in a pseudo-terminal: its first frame, each key's frame, and the keys that wait for work."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench_commands import MANY_WRITES, ONE_SKILL, WHOLE_SHELF, count_changes
from measuring import Cost, Home, Report, median, medians, ms

ESCAPE = "\x1b"
# Moving, sorting, marking, the detail pages, a typed filter and the other tabs.
INSTANT_KEYS = "jjjjkGgsssssssmMM]j]j]j]/skill 12\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\r2j1"
# What is timed, its keys, its goal, and the keys that lead back to the shelf. A change is then undone with `u`.
WAITING_KEYS = [
    ("state", " ", ONE_SKILL, ""),
    ("on or off", "o", ONE_SKILL, ""),
    ("keep", "K", ONE_SKILL, ""),
    ("edit", "e", ONE_SKILL, ""),
    ("why", "W", ONE_SKILL, ESCAPE),
    ("info", "i", ONE_SKILL, ESCAPE),
    ("detail pages", "]]]]]", ONE_SKILL, "[[[[["),
    ("archive", "ay", WHOLE_SHELF, ""),
    ("remove", "dy", WHOLE_SHELF, ""),
    ("review", "r", WHOLE_SHELF, ESCAPE),
    ("fit", "f", WHOLE_SHELF, ESCAPE),
    ("bring back", "b", WHOLE_SHELF, ""),
    ("projects", "p", WHOLE_SHELF, ESCAPE),
    ("Problems", "2", WHOLE_SHELF, "1"),
    ("Archive", "3", WHOLE_SHELF, "1"),
    ("Catalog", "4", WHOLE_SHELF, "1"),
    ("History", "5", WHOLE_SHELF, "1"),
    ("sync", "Sy", MANY_WRITES, ""),
    ("next agent", "v", WHOLE_SHELF, ""),
]
# A state is saved only once the key has rested, and the editor starts only once the screen has stopped reading keys.
PAUSES = {" ": 0.6, "e": 0.2}


class Screen:
    def __init__(self, terminal: int, pid: int) -> None:
        self.terminal, self.pid = terminal, pid

    def cpu(self) -> float:
        # Linux's clock for all of a process, with the threads that have ended.
        return time.clock_gettime(~self.pid << 3 | 2)

    def cpu_of_drawing(self) -> float:
        return int(Path(f"/proc/{self.pid}/task/{self.pid}/schedstat").read_text().split()[0]) / 1e9

    def drain(self, quiet: float) -> None:
        """Reads until nothing has come for `quiet` seconds."""
        while select.select([self.terminal], [], [], quiet)[0]:
            os.read(self.terminal, 1 << 16)

    def settle(self) -> None:
        """Waits until the program has stopped working."""
        while True:
            before = self.cpu()
            self.drain(0.05)
            if self.cpu() - before < 0.0005:
                return

    def press(self, keys: str) -> float:
        """The CPU time of all that the keys bring about. The wall time would hold the pauses that are meant."""
        before = self.cpu()
        for key in keys:
            os.write(self.terminal, key.encode())
            self.drain(PAUSES.get(key, 0))
            self.settle()
        return self.cpu() - before

    def frame_time(self, key: str) -> float:
        """The CPU time of the thread that draws."""
        self.drain(0.01)
        before = self.cpu_of_drawing()
        os.write(self.terminal, key.encode())
        select.select([self.terminal], [], [], 1)
        self.drain(0.002)
        return self.cpu_of_drawing() - before


@contextmanager
def opened(home: Home) -> Iterator[tuple[Screen, Cost]]:
    """The screen, and the cost of the first frame that shows the shelf."""
    terminal, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 34, 120, 0, 0))
    started, shown = time.perf_counter(), b""
    with subprocess.Popen([home.binary], env=home.env, cwd=home.cwd, stdin=inner, stdout=inner, stderr=inner, start_new_session=True) as process:
        try:
            # The footer offers `filter` only once there is a list.
            while b"help" not in shown or b"filter" not in shown:
                if not select.select([terminal], [], [], 30)[0]:
                    raise TimeoutError(f"the screen showed no shelf: {shown[-500:]!r}")
                shown += os.read(terminal, 1 << 16)
            screen = Screen(terminal, process.pid)
            yield screen, Cost(time.perf_counter() - started, screen.cpu())
        finally:
            process.kill()
            os.close(inner)
            os.close(terminal)


def first_frame(home: Home) -> Cost:
    with opened(home) as (_, cost):
        return cost


def instant_keys(screen: Screen, label: str, report: Report) -> None:
    times = [screen.frame_time(key) for key in INSTANT_KEYS]
    report.add(f"Key to frame, {label}", max(times) * 1000, 16, " ms", f"the worst, in CPU time; median {ms(statistics.median(times))}")


def measure(home: Home, label: str, skill: str, runs: int, report: Report) -> None:
    """The keys act on `skill`."""
    (first,) = medians(5, lambda: first_frame(home))
    report.add(f"First frame, {label}", first.wall * 1000, 50, " ms")
    with opened(home) as (screen, _):
        screen.settle()
        # A crowded shelf opens folded. This gives the flat list.
        screen.press("z")
        instant_keys(screen, label, report)

    rg: list[Cost] = []
    costs: dict[tuple[str, float], list[float]] = defaultdict(list)
    for _ in range(runs):
        with opened(home) as (screen, _):
            screen.settle()
            os.write(screen.terminal, f"/scope:user {skill}".encode())
            screen.press("\r")
            for what, keys, goal, way_back in WAITING_KEYS:
                rg.append(home.rg_over_shelf())
                changes = count_changes(home)
                costs[f"Key for {what}", goal].append(screen.press(keys))
                screen.press(way_back)
                if count_changes(home) > changes:
                    costs[f"Key `u` after {what}", goal].append(screen.press("u"))
    for (what, goal), each in costs.items():
        cpu, rg_cpu = statistics.median(each), median(rg).cpu
        report.add(f"{what}, {label}", cpu / rg_cpu, goal, "× rg", f"{ms(cpu)} of CPU time against {ms(rg_cpu)}")
