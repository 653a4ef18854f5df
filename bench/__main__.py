"""Runs the chosen rows and prints a Markdown table. A ratio is the peer's time over thresher's."""

import argparse
import importlib
import pkgutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import headline, jobs
from bench.comparison import BenchmarkError, Comparison, Side, Timing
from bench.workspace import CACHE, note, remove


def chosen_rows(names: list[str]) -> Iterator[tuple[str, Callable[[], Comparison]]]:
    known = [module.name for module in pkgutil.iter_modules(jobs.__path__)]
    for name in headline.NAMES if names == ["headline"] else names or known:
        job, _, only = name.partition("/")
        if job not in known:
            sys.exit(f"no job {job}; there are: {', '.join(known)}")
        rows = importlib.import_module(f"bench.jobs.{job}").ROWS
        if only and only not in rows:
            sys.exit(f"no row {name}; there are: {', '.join(rows)}")
        for row in [only] if only else rows:
            yield f"{job}/{row}", rows[row]


def run_once(side: Side, folder: Path) -> Timing:
    remove(folder)
    folder.mkdir()
    timing = side.run(folder)
    note(f"  {side.name}: {timing.seconds:.4g} s")
    return timing


def median(timings: list[Timing]) -> float:
    return statistics.median(timing.seconds for timing in timings)


def describe(timings: list[Timing]) -> str:
    seconds = median(timings)
    text = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
    peaks = [timing.peak_mib for timing in timings if timing.peak_mib]
    return f"{text}, peak {max(peaks):.0f} MiB" if peaks else text


def measure(comparison: Comparison, repeats: int, peer_repeats: int) -> list[str]:
    """The cells of a row. The sides take turns, so that a slow spell of the machine hits both."""
    peer = comparison.peer
    ours: list[Timing] = []
    theirs: list[Timing] = []
    with tempfile.TemporaryDirectory(prefix="results-", dir=CACHE) as results:
        our_folder, their_folder = Path(results, "ours"), Path(results, "peer")
        for turn in range(max(repeats, peer_repeats)):
            if turn < repeats:
                ours.append(run_once(comparison.ours, our_folder))
            if peer and turn < peer_repeats:
                theirs.append(run_once(peer, their_folder))
        finding = comparison.check(our_folder, their_folder)
    against = ["", "", ""]
    if peer:
        against = [peer.name, describe(theirs), f"{median(theirs) / median(ours):.3g}×"]
    return [comparison.title, describe(ours), *against, finding]


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="JOB[/ROW]", help="or just `headline`; default: all"
    )
    parser.add_argument("--list", action="store_true", help="only name the rows")
    parser.add_argument("--setup", action="store_true", help="only build peers and corpora")
    parser.add_argument("--no-build", action="store_true", help="time the binary as it is")
    parser.add_argument("--repeats", type=count, default=5, help="runs of each side (5)")
    parser.add_argument("--peer-repeats", type=count, help="another number of runs for the peer")
    options = parser.parse_args()

    rows = dict(chosen_rows(options.names))
    if options.list:
        print(*rows, sep="\n")
        return 0
    comparisons = {name: set_up() for name, set_up in rows.items()}
    if options.setup:
        return 0

    print_row(["Job", "thresher", "Against", "Its time", "Ratio", "Checked"])
    print_row(["---"] * 6)
    status = 0
    for name, comparison in comparisons.items():
        note(name)
        try:
            peer_repeats = options.peer_repeats or options.repeats
            print_row(measure(comparison, options.repeats, peer_repeats))
        except BenchmarkError as error:
            note(f"{name} FAILED: {error}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
