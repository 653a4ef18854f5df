"""Builds and runs Tantivy and Lucene, whose two programs take the same commands."""

import functools
import os
import re
import shutil
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import corpora, java
from bench.comparison import BenchmarkError, execute, require
from bench.workspace import CACHE, ROOT

LEAST_JAVA = 21


@dataclass(frozen=True)
class Engine:
    name: str
    command: tuple[object, ...]
    warm_up: tuple[object, ...] = ()

    def indexing(self, corpus: Path, full: bool) -> tuple[object, ...]:
        """The command that makes the folder `index`, and writes totals.txt."""
        return (*self.command, "index", corpus, "index", "full" if full else "plain", *self.warm_up)

    def kept_index(self, corpus: Path) -> str:
        """The name in the cache of its plain index, as it first wrote it."""
        return f"indexes/{self.name.replace(' ', '-').lower()}-{corpus.stem}"


@functools.cache
def tantivy() -> Engine:
    project = ROOT / "bench/peers/tantivy"
    require(shutil.which("cargo"), "Tantivy needs cargo 1.88 or later; see https://rustup.rs")
    target = CACHE / "peers/cargo-target"
    settings = (f"CARGO_TARGET_DIR={target}", "RUSTFLAGS=-C target-cpu=native")
    execute(project, "env", *settings, "cargo", "build", "--release", "--locked")
    needs = tomllib.loads((project / "Cargo.toml").read_text())["dependencies"]
    version = needs["tantivy"]["version"].lstrip("=")
    return Engine(f"Tantivy {version}", (target / "release/tantivy-peer",))


def newest_jdk() -> Path:
    """Among JAVA_HOME, the `java` on the PATH, and the JDKs that are installed beside them."""
    homes = [Path(home) for home in [os.environ.get("JAVA_HOME")] if home]
    homes += [Path(found).resolve().parents[1] for found in [shutil.which("java")] if found]
    versions = {
        int(match[1]): release.parent
        for home in homes
        for release in home.parent.glob("*/release")
        if (match := re.search(r'^JAVA_VERSION="(\d+)', release.read_text(), re.MULTILINE))
        if (release.parent / "bin/javac").exists()
    }
    if max(versions, default=0) < LEAST_JAVA:
        raise BenchmarkError(f"Lucene needs a JDK {LEAST_JAVA} or later; set JAVA_HOME to one")
    return versions[max(versions)]


@functools.cache
def lucene() -> Engine:
    jars = java.build("lucene")
    (core,) = jars.glob("lucene-core-*.jar")
    command = (
        *(newest_jdk() / "bin/java", "-Xms4g", "-Xmx6g", "-XX:+UseParallelGC"),
        *("--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"),
        *("-cp", jars / "*", jars.parent / "LucenePeer.java"),
    )
    version = core.stem.removeprefix("lucene-core-")
    return Engine(f"Lucene {version}", command, (corpora.english_tenth(),))


ENGINES: dict[str, Callable[[], Engine]] = {"tantivy": tantivy, "lucene": lucene}
CORPORA: dict[str, Callable[[], Path]] = {"english": corpora.english, "large": corpora.large}

# Every word is indexed as it is, and counts toward its document's length, as in the peers.
PLAIN = ("--stem", "none", "--stop-words", "none", "--no-store")


def reading(corpus: Path) -> tuple[object, ...]:
    return (corpus, "--input-format", "text") if corpus.is_dir() else (corpus,)
