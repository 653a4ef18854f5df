"""Where the benchmarks find the binary and keep what they build."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARY = Path(os.environ.get("THRESHER_BINARY", ROOT / "build/release/thresher")).resolve()
CACHE = Path(os.environ.get("THRESHER_BENCH_DIR", ROOT / "build/bench")).resolve()


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """CACHE/name. If it is missing, `make` writes that file or folder under a temporary name."""
    path = CACHE / name
    if not path.exists():
        note(f"making {path}")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{os.getpid()}.{path.name}")
        try:
            make(partial)
            partial.rename(path)
        finally:
            remove(partial)
    return path
