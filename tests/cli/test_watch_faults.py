"""Each order counts once, whatever is killed, stalled or lost."""

import json
import random
import threading
import time

import pytest
from baskets import order
from harness import output, run

from live import PREFIX, Relay, redis_server, wait_for


@pytest.fixture
def server():
    with redis_server("--appendonly", "yes") as started:
        yield started


def fill_queue(server, count, *flags):
    run("orders", "--count", count, "--seed", 1, "--items", 200, *flags, "-o", "orders.jsonl")
    run("orders", "orders.jsonl", "--redis", server.url)


def assert_exact(server, count):
    assert server.counted() == server.published() == count
    live = output("pairs", "--redis", server.url, "--min-count", 1)
    assert live == output("pairs", "orders.jsonl", "--min-count", 1)
    assert not server.client.exists("orders", PREFIX + "batches", PREFIX + "dead")


class Stall:
    """A relay's fate that holds back the first bytes of some kind until it is released."""

    def __init__(self, is_wanted):
        self.is_wanted = is_wanted
        self.reached = threading.Event()
        self.released = threading.Event()

    def __call__(self, is_reply, data):
        if not self.reached.is_set() and self.is_wanted(is_reply, data):
            self.reached.set()
            self.released.wait()
        return False


def test_lost_commands_and_replies(server):
    fill_queue(server, 30_000)
    chance = random.Random(1)
    lost = set()

    def fate(is_reply, data):
        """Loses each kind of the two scripts' traffic once, and a little of anything."""
        kind = {b":0\r\n": "commit's reply"}.get(data) if server.counted() else None
        if is_reply and b'{"id"' in data:
            kind = "claim's reply"
        if not is_reply and b"item-" in data:
            kind = "commit"
        is_lost = kind not in lost or chance.random() < 0.02
        lost.add(kind)
        return is_lost

    worker = server.worker("--drain", "--min-count", 200, url=Relay(server, fate).url)
    assert worker.wait() == 0, worker.log.read_text()
    assert lost >= {"commit's reply", "claim's reply", "commit"}
    assert_exact(server, 30_000)


def test_a_stalled_workers_batch_is_taken_over_and_its_commit_ignored(server):
    fill_queue(server, 5000)
    stall = Stall(lambda is_reply, data: is_reply and b'{"id"' in data)
    stalled = server.worker("--drain", url=Relay(server, stall).url)
    wait_for(stall.reached.is_set)
    server.drain()
    assert_exact(server, 5000)
    stall.released.set()
    assert stalled.wait() == 0
    assert_exact(server, 5000)


def test_a_stalled_tick_neither_stops_intake_nor_overwrites_a_later_one(server):
    server.push(*[order(1, ["tea", "jam"])] * 2)
    stall = Stall(lambda is_reply, data: not is_reply and b"jam:tea" in data)
    stalled = server.worker("--every", "20ms", url=Relay(server, stall).url)
    wait_for(stall.reached.is_set)
    server.push(order(1, ["tea", "jam"]))
    wait_for(lambda: server.counted() == 3)
    assert server.published() == 0

    server.client.hset(PREFIX + "state", "lock", "dead:1", {"lock_until": 0})
    server.drain()
    stall.released.set()
    stalled.terminate()
    assert stalled.wait() == 0
    assert json.loads(server.client.hget(PREFIX + "pairs", "jam:tea"))["count"] == 3
    assert server.client.keys(PREFIX + "draft:*") == []


def test_readers_never_see_half_a_tick(server):
    for _ in range(2):
        server.worker("--preset", "storm", "--every", "10ms")
    seen = set()
    while len(seen) < 5:
        run("orders", "--count", 1000, "--items", 150, "--basket-size", 4, "--redis", server.url)
        for _ in range(3):
            reads = server.client.pipeline(transaction=True)
            items, supports, confidences = (
                reads.hvals("itemCounts").hvals("supports").hlen("confidences").execute()
            )
            if not items:
                continue
            occurrences = sum(map(int, items)) // 4 * 6
            counts = [float(support) * occurrences for support in supports]
            assert max(abs(count - round(count)) for count in counts) < 1e-6
            assert (sum(map(round, counts)), len(counts)) == (occurrences, confidences)
            seen.add(occurrences)


def test_a_restart_that_undoes_commits(server):
    """A worker's copy of the counts is then ahead of Redis, and must not be built on."""
    server.worker("--every", "20ms", "--min-count", 1)
    server.push(order(1, ["tea", "jam"]))
    wait_for(lambda: server.published() == 1)
    wait_for(lambda: not server.client.hexists(PREFIX + "state", "lock"))
    (log,) = server.folder.rglob("*.incr.aof")
    server.client.config_set("appendfsync", "always")
    server.client.set("mark", 1)
    earlier = log.read_bytes()
    server.push(order(2, ["undone", "order"]))
    wait_for(lambda: server.published() == 2)
    server.kill()
    log.write_bytes(earlier)
    server.start()
    server.push(order(3, ["tea", "milk"]))
    wait_for(lambda: server.published() == 2)
    assert sorted(server.client.hkeys(PREFIX + "pairs")) == ["jam:tea", "milk:tea"]


@pytest.mark.parametrize("count", [100_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_workers_and_redis_are_killed_at_random(server, count):
    # The killed server must have written the orders down, and start no child that outlives it.
    server.settings += ["--auto-aof-rewrite-percentage", 0]
    server.client.config_set("auto-aof-rewrite-percentage", 0, "appendfsync", "always")
    fill_queue(server, count, "--basket-size", "1-4")
    chance = random.Random(count)
    flags = ["--every", "50ms", "--min-count", 50]
    workers = [server.worker(*flags) for _ in range(3)]
    # Kills follow progress rather than time, so that they fall during the work on any machine.
    victims = ["redis"] * 3 + [0, 1, 2] * 7
    chance.shuffle(victims)
    for step, victim in enumerate(victims, 1):
        left = count * (1 - 0.8 * step / len(victims))
        while server.client.llen("orders") > left:
            assert all(worker.poll() is None for worker in workers)
            time.sleep(0.001)
        if victim == "redis":
            server.kill()
            server.start()
        else:
            workers[victim].kill()
            workers[victim] = server.worker(*flags)
    server.drain(*flags)
    assert_exact(server, count)
