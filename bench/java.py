"""Builds the peers that are Maven projects."""

import hashlib
import shutil
from pathlib import Path

from bench.comparison import execute
from bench.workspace import ROOT, cached


def build(name: str) -> Path:
    """Builds bench/peers/NAME, and returns a folder of its jar and all the jars that it needs."""
    project = ROOT / "bench/peers" / name
    sources = b"".join(path.read_bytes() for path in sorted(project.rglob("*")) if path.is_file())

    def make(folder: Path) -> None:
        shutil.copytree(project, folder)
        goals = ["package", "dependency:copy-dependencies", "-DoutputDirectory=target"]
        execute(folder, "mvn", "--batch-mode", "--quiet", *goals)

    return cached(f"peers/{name}-{hashlib.sha256(sources).hexdigest()[:12]}", make) / "target"
