"""`watch --drain` on a full queue. Each run has a new redis-server on loopback, without AOF."""

import contextlib
import json
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from bench import corpora
from bench.comparison import Comparison, Side, Timing, execute, python_call, require, thresher
from bench.peers import storm_design
from bench.workspace import BINARY

STORM_ORDERS = 100_000
STORM_HASHES = ("itemCounts", "supports", "confidences", "recommendedPairs")


def ask(port: int, *words: object) -> Any:
    return json.loads(execute(Path(), "redis-cli", "-p", port, "--json", *words))


def url(port: int) -> str:
    return f"redis://127.0.0.1:{port}/0"


@contextlib.contextmanager
def full_queue(folder: Path, *orders: object) -> Iterator[int]:
    """The port of a server that has been given what `thresher orders` makes of the arguments."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            is_ready = any("Ready to accept" in line for line in server.stdout or ())
            require(is_ready, "redis-server did not start")
            execute(folder, BINARY, "orders", *orders, "--redis", url(port))
            yield port
        finally:
            server.kill()


def storm_side(name: str, side_at: Callable[[int], Side]) -> Side:
    def run(folder: Path) -> Timing:
        with full_queue(folder, "--preset", "storm", "--count", STORM_ORDERS, "--seed", 1) as port:
            timing = side_at(port).run(folder)
            hashes = {key: ask(port, "HGETALL", key) for key in STORM_HASHES}
        (folder / "hashes.json").write_text(json.dumps(hashes))
        return timing

    return Side(name, run)


def same_hashes(*folders: Path) -> str:
    ours, theirs = (
        {
            (key, field): json.loads(value)
            for key, fields in json.loads((folder / "hashes.json").read_text()).items()
            for field, value in fields.items()
        }
        for folder in folders
    )
    require(ours and ours == theirs, "the hashes differ")
    return f"{len(ours)} fields of four hashes equal"


def against_storm_design() -> Comparison:
    def ours(port: int) -> Side:
        return thresher("watch", "--redis", url(port), "--preset", "storm", "--drain")

    peer = "The Storm design's nine calls an order"
    return Comparison(
        f"`watch --drain`, {STORM_ORDERS:,} orders of 4 of 11 goods",
        storm_side("thresher", ours),
        storm_side(peer, partial(python_call, peer, storm_design.drain)),
        same_hashes,
    )


def catalogue(title: str, baskets: Path, *options: object) -> Comparison:
    """No peer. It reports the rate, the longest tick, and the longest that Redis was held."""

    def run(folder: Path) -> Timing:
        with full_queue(folder, baskets) as port:
            ask(port, "CONFIG", "SET", "slowlog-log-slower-than", 3000, "slowlog-max-len", 10**5)
            ask(port, "SLOWLOG", "RESET")
            redis = ["--redis", url(port), *options]
            start = time.perf_counter()
            execute(folder, BINARY, "watch", *redis, "--drain", "--stats", "stats.json")
            seconds = time.perf_counter() - start
            longest = "local t = 3000 for _, e in ipairs(redis.call('SLOWLOG', 'GET', -1)) do "
            longest += "t = math.max(t, e[3]) end return t"
            (folder / "held").write_text(str(ask(port, "EVAL", longest, 0)))
            execute(folder, BINARY, "pairs", *redis, "-o", "live.tsv")
        return Timing(seconds)

    def check(folder: Path, _: Path) -> str:
        execute(folder, BINARY, "pairs", baskets, *options, "-o", "file.tsv")
        listing = (folder / "live.tsv").read_bytes()
        require(listing == (folder / "file.tsv").read_bytes(), "the live counts differ")
        stats = json.loads((folder / "stats.json").read_text())
        return (
            f"{len(listing.splitlines()) - 1:,} pairs equal to `pairs`; "
            f"{stats['orders'] / stats['seconds']:,.0f} orders/s with the ticks, "
            f"the longest {stats['longest_tick_seconds']:.2f} s; "
            f"no script over {int((folder / 'held').read_text()) / 1000:.0f} ms"
        )

    command = " ".join(map(str, ["watch --drain", *options]))
    return Comparison(f"`{command}`, {title}", Side("thresher", run), None, check)


ROWS: dict[str, Callable[[], Comparison]] = {
    "storm": against_storm_design,
    "catalogue": lambda: catalogue("2 million baskets", corpora.baskets(), "--min-count", 5),
}
if data := os.environ.get("THRESHER_TEST_DATA"):
    retail = partial(catalogue, "retail.dat", Path(data, "baskets/retail.dat").resolve())
    ROWS |= {"retail": retail, "retail-common": partial(retail, "--min-count", 10)}
