"""Runs the real binary, for every test in this folder."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("THRESHER_BINARY", ROOT / "build/release/thresher")).resolve()
SANITIZED = os.environ.get("THRESHER_SANITIZED") == "1"

measures_memory = pytest.mark.skipif(SANITIZED, reason="the sanitizers keep memory of their own")


def run(*args, stdin=b"", status=0, prefix=(), **options):
    """The finished process, after checking its exit status."""
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    command = [*map(str, prefix), BINARY, *map(str, args)]
    done = subprocess.run(command, input=stdin, capture_output=True, check=False, **options)
    assert done.returncode == status, done.stderr.decode(errors="replace")
    return done


def output(*args, **options):
    return run(*args, **options).stdout.decode()


def rows(*args, **options):
    """The result as a list of dictionaries."""
    lines = run(*args, "--format", "jsonl", **options).stdout.splitlines()
    return [json.loads(line) for line in lines]


def error(*args, **options):
    """The message of a command that must fail."""
    return run(*args, status=2, **options).stderr.decode(errors="replace")


def stats(*args, **options):
    """The command's counters."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "stats.json"
        run(*args, "--stats", path, **options)
        return json.loads(path.read_text())


def peak_memory(*args, **options):
    """The command's peak resident size in MiB."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(*args, prefix=["/usr/bin/time", "-f", "%M", "-o", report.name], **options)
        return int(report.read().split()[-1]) / 1024


def await_output(process, folder="."):
    """Waits until the process has opened a file in the folder. The file may have no name."""
    while True:
        assert process.poll() is None
        for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                if descriptor.readlink().parent == Path(folder).resolve():
                    return
        time.sleep(0.005)


def write_jsonl(path, records):
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    Path(path).write_text("".join(lines), encoding="utf-8")
    return path
