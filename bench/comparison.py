"""What a row of the table is made of: two ways to do one job, and a check of their results."""

import contextlib
import filecmp
import multiprocessing
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench.workspace import BINARY


class BenchmarkError(Exception):
    """A side failed, or the sides disagree."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mib: float | None = None


@dataclass(frozen=True)
class Side:
    name: str
    # Does the job once, leaving its result in the given empty folder.
    run: Callable[[Path], Timing]


@dataclass(frozen=True)
class Comparison:
    title: str
    ours: Side
    peer: Side | None
    # Takes our folder and the peer's. Returns what it found, or raises BenchmarkError.
    check: Callable[[Path, Path], str]


def require(condition: object, fault: str) -> None:
    if not condition:
        raise BenchmarkError(fault)


def same_files(ours: Path, theirs: Path) -> str:
    names = sorted(path.name for path in ours.iterdir())
    require(names and names == sorted(path.name for path in theirs.iterdir()), "other files")
    for name in names:
        require(filecmp.cmp(ours / name, theirs / name, shallow=False), f"{name} differs")
    return "same bytes"


def execute(folder: Path, *command: object) -> str:
    """Runs a command in a folder and returns its standard output."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    require(done.returncode == 0, f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def program(name: str, *command: object, memory: bool = False) -> Side:
    """A command that is timed from start to exit. `memory` also takes its peak resident size."""

    def run(folder: Path) -> Timing:
        with tempfile.NamedTemporaryFile("r") as report:
            # The peak that a direct child reports would include this process's own.
            prefix = ["/usr/bin/time", "-f", "%M", "-o", report.name] if memory else []
            start = time.perf_counter()
            execute(folder, *prefix, *command)
            seconds = time.perf_counter() - start
            return Timing(seconds, int(report.read()) / 1024 if memory else None)

    return Side(name, run)


def thresher(*arguments: object, name: str = "thresher", memory: bool = False) -> Side:
    return program(name, BINARY, *arguments, memory=memory)


def self_timed(name: str, *command: object) -> Side:
    """A command whose output ends with the seconds that it took, start and warm-up aside."""
    return Side(name, lambda folder: Timing(float(execute(folder, *command).split()[-1])))


def _time_call(folder: Path, work: Callable[..., object], *arguments: object) -> float:
    with contextlib.chdir(folder):
        start = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - start


def python_call(name: str, work: Callable[..., object], *arguments: object) -> Side:
    """A module-level function, timed in a new interpreter once its module has been imported."""

    def run(folder: Path) -> Timing:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as interpreter:
            return Timing(interpreter.submit(_time_call, folder, work, *arguments).result())

    return Side(name, run)
