"""tidy.py CLANG_TIDY FILE...: runs clang-tidy in parallel, and remembers what was clean.

A source is checked again only if the tool, its configuration, the compiler's flags, the source or a
project header that it includes has changed. Clones in different folders share that memory.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CLEAN = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "thresher/clang-tidy"
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)
# The flags may be GCC's.
OPTIONS = ["--quiet", "--extra-arg=-Wno-unknown-warning-option"]


@dataclass(frozen=True)
class Source:
    path: Path
    build_folder: Path
    command: str

    @cached_property
    def files(self) -> set[Path]:
        """The source and all that it includes from the project, whatever the conditions."""
        folders = [Path(flag[2:]) for flag in shlex.split(self.command) if flag.startswith("-I")]
        found = {self.path}
        unread = [self.path]
        while unread:
            file = unread.pop()
            for name in INCLUDE.findall(file.read_text(encoding="utf-8")):
                for folder in [file.parent, *folders]:
                    header = (folder / name).resolve()
                    if header not in found and header.is_relative_to(ROOT) and header.is_file():
                        found.add(header)
                        unread.append(header)
        return found

    def fingerprint(self, tool_version: str) -> str:
        folders = {folder for file in self.files for folder in file.parents}
        configurations = {folder / ".clang-tidy" for folder in folders}
        parts = [tool_version, *OPTIONS, self.command.replace(str(ROOT), "")]
        for file in sorted(self.files | configurations):
            if file.is_relative_to(ROOT) and file.exists():
                parts += [str(file.relative_to(ROOT)), file.read_text(encoding="utf-8")]
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def compiled_sources() -> dict[Path, Source]:
    """Each source as the release build compiles it, or else as another build does."""
    sources: dict[Path, Source] = {}
    databases = ROOT.glob("build/*/compile_commands.json")
    for database in sorted(databases, key=lambda path: (path.parent.name != "release", path)):
        for entry in json.loads(database.read_text()):
            path = Path(entry["file"]).resolve()
            if path.exists() and not path.is_relative_to(ROOT / "build"):
                sources.setdefault(path, Source(path, database.parent, entry["command"]))
    return sources


def covering_sources(files: list[Path]) -> list[Source]:
    """The sources among the files, and for each header that they leave out one that includes it."""
    sources = compiled_sources()
    chosen = [sources[file] for file in files if file in sources]
    for file in files:
        if any(file in source.files for source in chosen):
            continue
        if users := [source for source in sources.values() if file in source.files]:
            chosen.append(min(users, key=lambda source: len(source.files)))
        else:
            print(f"clang-tidy: {file.relative_to(ROOT)} is not part of any configured build")
    return chosen


def main(tool: str, *names: str) -> int:
    version_lines = subprocess.check_output([tool, "--version"], text=True).splitlines()
    version = next(line for line in version_lines if "version" in line)
    CLEAN.mkdir(parents=True, exist_ok=True)

    def is_clean(source: Source) -> bool:
        mark = CLEAN / source.fingerprint(version)
        if mark.exists():
            return True
        command = [tool, *OPTIONS, "-p", str(source.build_folder), str(source.path)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(done.stdout or done.stderr, end="", flush=True)
            return False
        mark.touch()
        return True

    sources = covering_sources([Path(name).resolve() for name in names])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(is_clean, sources))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
