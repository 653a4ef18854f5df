"""Runs the examples of the manual and of --help, and checks the manual's links and options.

A page's blocks run in order, in one folder. A line of an `sh` block must succeed. In a `console`
block, what follows a `$` line is what it prints on a terminal, with or without its summary.
"""

import contextlib
import os
import pty
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from example_files import write_example_files
from harness import BINARY, ROOT, output, run

from live import PATIENCE, redis_server

TESTED_ELSEWHERE = {"python", "serve", "hadoop"}
ALL_PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if page.stem not in TESTED_ELSEWHERE
]
# The others are about building and timing.
PAGES = [page for page in ALL_PAGES if page.stem not in {"development", "install", "performance"}]
# Commands that build or install, need a cluster or the Python package, or never end.
PASSED_OVER = re.compile(
    r"^(bench/|sudo |cmake |git |cd |python|uv |hadoop )|scripts/|\bpip3? |thresher serve|curl "
    r"|--hadoop|tail -f|--rate|thresher watch(?!.*(--drain|&))"
)


def name_of(page):
    return str(page.relative_to(ROOT))


def commands():
    return [line.split("\t")[0] for line in output("--complete", "").splitlines()[1:]]


def read_to_end(terminal):
    shown = b""
    with contextlib.suppress(OSError):  # A terminal ends with an error.
        while piece := os.read(terminal, 65536):
            shown += piece
    return shown.decode().replace("\r\n", "\n")


class Shell:
    """Runs command lines as at a terminal, against a private Redis."""

    def __init__(self, redis, stack):
        self.redis, self.stack = redis, stack

    def run(self, line):
        """The exit status, standard output and standard error."""
        line = re.sub(r"redis://\S+", self.redis.url, line)
        line = line.replace("redis-cli ", f"redis-cli -s {self.redis.socket} ")
        line, in_background = re.subn(r" &( +#.*)?$", "", line)
        path = f"{BINARY.parent}:{os.environ['PATH']}"
        terminal, its_end = pty.openpty()
        self.stack.callback(os.close, terminal)
        log = self.stack.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
        process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", line],
            stdin=subprocess.DEVNULL,
            stdout=its_end,
            stderr=log,
            env={**os.environ, "PATH": path, "NO_COLOR": "1", "REDIS_URL": self.redis.url},
            start_new_session=True,
        )
        os.close(its_end)
        if in_background:
            self.stack.callback(self._stop, process)
            return 0, "", ""
        shown = read_to_end(terminal)
        process.wait(PATIENCE)
        log.seek(0)
        return process.returncode, shown, log.read()

    @staticmethod
    def _stop(process):
        assert process.poll() is None, "the command in the background has ended"
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def check(self, line, expected=None):
        if PASSED_OVER.search(line):
            return
        status, shown, summary = self.run(line)
        assert status == (2 if (expected or "").startswith("thresher: ") else 0), (line, summary)
        if expected is not None and expected != shown:
            assert without_times(shown + summary) == without_times(expected), line


def without_times(text):
    return re.sub(r"[\d.]+ m?s\b", "TIME", text)


@pytest.fixture
def shell():
    write_example_files()
    with redis_server() as redis, contextlib.ExitStack() as stack:
        yield Shell(redis, stack)


def run_page(text, shell):
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```$", text, re.M | re.S):
        if kind == "sh":
            for line in filter(None, block.replace("\\\n", "").splitlines()):
                shell.check(line)
        elif kind == "console":
            for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
                shell.check(*example.split("\n", 1))
        elif kind == "python" and "thresher" not in block:
            subprocess.run([sys.executable, "-c", block], check=True)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_examples_of_a_page(page, shell):
    run_page(page.read_text(), shell)


@pytest.mark.parametrize(
    "page",
    ["```sh\nthresher tfidf nothing\n```", "```console\n$ echo A | thresher tokens -\nA\n```"],
)
def test_a_wrong_example_is_noticed(page, shell):
    with pytest.raises(AssertionError):
        run_page(page, shell)


def test_the_examples_of_the_help(shell):
    run("tfidf", "archive", "--save-model", "archive.tfidf")
    run("index", "articles", "-o", "articles.index")
    shell.redis.drain()
    for command in commands():
        examples = output(command, "--help").split("Examples:\n")[1].split("\n\n")[0]
        if command == "index":
            Path("articles.index").rename("old.index")
        if command == "search":  # `delete` has just removed what it looks for.
            run("index", "articles", "-o", "articles.index", "--replace")
        for line in examples.splitlines():
            shell.check(line.strip())


def prose_of(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", ALL_PAGES, ids=name_of)
def test_links_and_named_files_exist(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), (path, anchor)
    own = r"(?<![\w/.-])(?:src|scripts|tests|examples)/[\w/.*-]*[\w*]"
    named = re.findall(own, page.read_text().replace("FOLDER", "*"))
    assert [path for path in named if not any(ROOT.glob(path))] == []


def test_the_options_that_the_guides_name_exist():
    option = r"(?<![\w-])--[a-z][\w-]*"
    known = {"--help", *re.findall(option, "".join(output(name, "--help") for name in commands()))}
    for page in PAGES[1:]:
        assert set(re.findall(option, page.read_text())) - known == set(), page
