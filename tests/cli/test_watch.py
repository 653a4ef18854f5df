import json
import os
import signal
import socket
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest
from baskets import (
    assert_same,
    count_pairs,
    counts_of,
    expected_partners,
    expected_rows,
    order,
    random_baskets,
    write_lines,
)
from harness import BINARY, ROOT, error, output, rows, run, stats

from live import PREFIX, redis_server, wait_for

BASKETS = random_baskets(400)
ORDERS = [order(number, basket) for number, basket in enumerate(BASKETS)]


@pytest.fixture
def server():
    with redis_server() as started:
        yield started


def parsed(server, key):
    return {field: json.loads(value) for field, value in server.client.hgetall(key).items()}


def test_the_storm_example(server, data):
    lines = (data / "baskets/storm-orders.jsonl").read_text().splitlines()
    server.client.lpush("orders", *lines[:15])
    server.client.rpush("orders", *lines[15:])
    server.drain("--preset", "storm")

    baskets = [[item["name"] for item in json.loads(line)["items"]] for line in lines]
    items = Counter(name for basket in baskets for name in basket)
    pairs = count_pairs(baskets)
    assert (pairs.total(), len(pairs)) == (180, 55)
    supports = {f"{b}:{a}": count / 180 for (a, b), count in pairs.items()}
    confidences = {f"{b}:{a}": n / min(items[a], items[b]) for (a, b), n in pairs.items()}
    failing = {"beer:CD", "egg:beer", "egg:coffee", "milk:golf", "wine:CD"}
    assert parsed(server, "itemCounts") == items
    assert parsed(server, "supports") == supports
    assert parsed(server, "confidences") == confidences
    assert parsed(server, "recommendedPairs") == {
        field: {"confidence": confidences[field], "support": supports[field]}
        for field in supports.keys() - failing
    }


def test_storm_fields_and_a_pair_that_no_longer_passes(server):
    server.push('{"id":7,"items":[{"name":"a:b","count":"2"},{"name":"c\\\\"},{"name":"a:b"}]}')
    server.drain("--preset", "storm")
    assert server.client.hgetall("recommendedPairs") == {
        r"c\\:a\:b": '{"confidence":1,"support":1}'
    }
    server.push(*[order("same", ["milk", "beer"])] * 100)
    server.drain("--preset", "storm")
    assert server.client.hkeys("recommendedPairs") == ["milk:beer"]
    assert server.client.hlen("supports") == 2


def test_what_is_published(server):
    run("orders", write_lines("b.dat", BASKETS), "--redis", server.url)
    server.drain("--min-count", 3, "--top", 2)
    passing = expected_rows(BASKETS, 3)
    pairs = parsed(server, PREFIX + "pairs")
    assert_same([pairs.pop(f"{row['a']}:{row['b']}") for row in passing], passing)
    assert pairs == {}
    partners = {}
    for row in expected_partners(passing, 2):
        partner = {"item": row["b"], "count": row["count"], "confidence": row["confidence_ab"]}
        partner |= {"lift": row["lift"], "llr": pytest.approx(row["llr"])}
        partners.setdefault(row["a"], []).append(partner)
    assert parsed(server, PREFIX + "partners") == partners
    assert parsed(server, PREFIX + "summary") == {"orders": 400, "items": 60, "pairs": len(passing)}

    server.drain("--min-count", 1000)
    assert not server.client.exists(PREFIX + "pairs", PREFIX + "partners")


def test_live_counts_equal_those_of_the_file_across_folds(server):
    folds = set()
    for seed, count in enumerate([20_000, 100, 40_000]):
        run("orders", "-n", count, "--seed", seed, "-o", f"{seed}.jsonl")
        run("orders", f"{seed}.jsonl", "--redis", server.url)
        server.drain("--min-count", 20)
        folds.add(server.client.hget(PREFIX + "state", "folded"))
        for flags in (["--min-count", 3], ["--top", 2], ["--preset", "storm", "--min-support", 0]):
            assert output("pairs", "--redis", server.url, *flags) == output("pairs", ".", *flags)
    assert len(folds - {None}) == 2
    assert not server.client.exists(PREFIX + "log")
    run("pairs", "--redis", server.url, "--report", "live.html")
    run("pairs", "0.jsonl", "1.jsonl", "2.jsonl", "--report", "file.html")
    assert Path("live.html").read_bytes() == Path("file.html").read_bytes()


def test_queues_are_kept_apart_unless_they_share_a_prefix(server):
    for queue in ("north", "south"):
        server.client.lpush(queue, order(1, ["tea", "jam"]), order(2, ["tea", "jam"]))
        server.drain("--queue", queue, "--prefix", "shop:")
    assert counts_of(server.pairs("--prefix", "shop:")) == {("jam", "tea"): 4}
    assert "there are no counts" in error("pairs", "--redis", server.url)


def test_orders_are_not_written_under_the_name_of_a_compressed_file():
    assert "pipe them" in error("orders", "-n", 1, "-o", "orders.jsonl.gz")


def test_unreadable_orders_become_dead_letters(server):
    bad = {
        "": "not a JSON object",
        '"tea"': "not a JSON object",
        '{"id":1,"items":[{"name":"x"},{"name":"y"}': "not valid JSON",
        '{"id":1}': "no item field",
        '{"id":1,"items":"tea"}': "not a list",
        '{"items":["caf\udce9"]}': "not UTF-8",
        "[" * 2000 + "]" * 2000: "limit of 1,000",
        order(1, map(str, range(10_001))): "limit of 10,000",
    }
    server.push(*ORDERS[:200], *(text.encode(errors="surrogateescape") for text in bad))
    server.push(*ORDERS[200:])
    assert b"unreadable" in server.drain("--quiet").stderr
    letters = [json.loads(letter) for letter in server.client.lrange(PREFIX + "dead", 0, -1)]
    assert sorted(letter["order"] for letter in letters) == sorted(bad)
    assert all(bad[letter["order"]] in letter["reason"] for letter in letters)
    assert_same(server.pairs(), expected_rows(BASKETS))
    assert server.client.hget(PREFIX + "summary", "items") == "60"


def test_a_resent_id_counts_once(server):
    without_id = json.dumps({"items": ["tea", "jam"]})
    server.push(*ORDERS[:300], order("5", ["other", "things"]), *ORDERS[:50], without_id)
    server.drain("--dedupe", "1h")
    server.push(*ORDERS[250:], without_id)
    counts = stats("watch", "--redis", server.url, "--drain", "--dedupe", "1h")
    assert (counts["orders"], counts["duplicates"]) == (101, 50)
    assert_same(server.pairs(), expected_rows(BASKETS + [["tea", "jam"]] * 2))


def test_an_id_is_forgotten_in_time(server):
    for _ in range(2):
        server.push(order(1, ["tea", "jam"]))
        server.drain("--dedupe", "50ms")
        time.sleep(0.1)
    assert server.counted() == 2
    server.drain()
    assert not server.client.exists(PREFIX + "seen")


@pytest.mark.parametrize(
    ("key", "flags"),
    [("supports", ["--preset", "storm"]), *((PREFIX + n, []) for n in ("pairs", "state", "log"))],
)
def test_the_keys_of_others_need_replace(server, key, flags):
    server.client.hset(key, "theirs", 1)
    server.push(*ORDERS)
    message = server.drain(*flags, status=2).stderr.decode()
    assert key in message
    assert "--replace" in message
    assert sorted(server.client.keys()) == sorted([key, "orders"])
    assert server.client.llen("orders") == 400
    server.drain(*flags, "--replace")
    server.drain(*flags)
    assert server.counted() == 400
    assert server.client.type(key) != "hash" or not server.client.hexists(key, "theirs")


def test_a_key_that_appears_later_is_left_alone(server):
    worker = server.worker("--preset", "storm", "--every", "20ms")
    wait_for(lambda: server.client.hexists(PREFIX + "state", "published"))
    server.client.set("supports", "theirs")
    server.push(*ORDERS)
    assert worker.wait() == 2
    assert server.client.get("supports") == "theirs"
    assert not server.client.exists("itemCounts")


def test_damage_is_named_and_costs_no_orders(server):
    server.push(*ORDERS)
    server.drain()
    server.push(*ORDERS)
    server.client.set(PREFIX + "dead", "text")
    assert b"holds a string, not a list" in server.drain(status=2).stderr
    server.client.delete(PREFIX + "dead", PREFIX + "log")
    assert "deleted or evicted" in error("pairs", "--redis", server.url)
    server.client.hset(PREFIX + "state", "thresher", 2)
    assert b"format version 2" in server.drain("--replace", status=2).stderr
    assert server.client.llen("orders") == 400


def test_a_state_of_version_1_opens(server):
    """It has totals, a log entry with a duplicate, and a batch that a dead worker left."""
    for command in json.loads((ROOT / "tests/stored/watch-1.json").read_text()):
        server.client.execute_command(*(word.encode("latin-1") for word in command))
    server.drain()
    expected = {("jam", "tea"): 30_002, ("milk", "tea"): 1}
    assert counts_of(server.pairs("--min-count", 1)) == expected


def test_a_password_is_used_and_never_shown():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    user = ["--user", "shop", "on", ">s3cr3t/@2", "~*", "+@all", "-@dangerous"]
    settings = ["--bind", "127.0.0.1", "--port", port, "--requirepass", "s3cr3t", *user]
    with redis_server(*settings) as server:
        server.connect(password="s3cr3t", db=3).lpush("orders", *ORDERS)
        address = f"127.0.0.1:{port}/3"
        environment = os.environ | {"REDIS_URL": f"redis://shop:s3cr3t%2F@2@{address}"}
        logs = [run("watch", "--redis", "env", "--drain", env=environment).stderr.decode()]
        good = f"redis://:s3cr3t@{address}"
        assert_same(rows("pairs", "--redis", good), expected_rows(BASKETS))
        assert "needs a password" in error("watch", "--redis", f"redis://{address}")
        for url in (good.replace("t@", "t2@"), good + "x", "http" + good[5:], good[8:]):
            logs.append(error("watch", "--redis", url))
        logs += [error("pairs", good), error("watch", good), error("orders", good)]
        worker = server.worker(url=good)
        server.kill()
        wait_for(lambda: "try again" in worker.log.read_text())
        logs += [worker.log.read_text(), error("pairs", "--redis", good)]
    assert "refused the user name or password" in logs[1]
    assert "s3cr3t" not in "".join(logs)


def test_a_stop_publishes_and_leaves_nothing_held(server):
    server.push(*ORDERS)
    worker = server.worker("--every", "1h")
    wait_for(lambda: server.counted() == 400)
    worker.terminate()
    assert worker.wait() == 0
    assert server.published() == 400
    assert not server.client.exists(PREFIX + "batches")
    assert not server.client.hexists(PREFIX + "state", "lock")


def test_a_full_redis_is_drained(server):
    run("orders", "-n", 40_000, "--preset", "storm", "--redis", server.url)
    server.client.config_set("maxmemory", server.client.info()["used_memory"] // 2)
    server.drain()
    assert server.published() == 40_000


def test_a_worker_goes_on_after_a_flush(server):
    server.worker("--every", "20ms")
    for orders in (ORDERS, ORDERS[:30]):
        server.client.flushall()
        server.client.script_flush()
        server.push(*orders)
        wait_for(lambda orders=orders: server.published() == len(orders))


def test_standard_input():
    lines = "\n".join([*ORDERS[:200], '{"id":', *ORDERS[100:]])
    done = run("watch", "--dedupe", "1h", "--every", "1h", stdin=lines)
    assert done.stdout.decode() == output("pairs", write_lines("b.dat", BASKETS))
    assert b"standard input:201: not valid JSON" in done.stderr
    assert output("watch", "--every", "1h", stdin=Path("b.dat").read_text()) == done.stdout.decode()
    assert "thresher orders" in error("watch", stdin="order,item\n1,tea\n1,jam\n")


def test_an_open_pipe_ticks_and_stops():
    command = [BINARY, "watch", "--every", "20ms", "--min-count", "1", "-o", "now.jsonl"]
    path = Path("now.jsonl")
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as worker:
        for count in (1, 2):
            worker.stdin.write(order(count, ["tea", "jam"]).encode() + b"\n")
            wait_for(lambda n=count: path.exists() and json.loads(path.read_text())["count"] == n)
        worker.send_signal(signal.SIGTERM)
        assert worker.wait() == 0


def test_generated_orders():
    generated = output("orders", "--seed", 5, "--count", 3000)
    assert generated == output("orders", "--seed", 5, "--count", 3000)
    assert generated != output("orders", "--seed", 6, "--count", 3000)
    orders = [json.loads(line) for line in generated.splitlines()]
    assert len({each["id"] for each in orders}) == 3000
    assert {len(each["items"]) for each in orders} == set(range(1, 9))
    best = {row["a"]: row["b"] for row in rows("pairs", "-", "--top", 1, stdin=generated)}
    assert (best["milk"], best["beer"]) == ("coffee", "fish")

    counts = stats("pairs", "-", stdin=output("orders", "--preset", "storm", "--seed", 1))
    assert (counts["orders"], counts["items"], counts["pair_occurrences"]) == (1000, 11, 6000)
    paced = output("orders", "--seed", 5, "--count", 50, "--rate", 1000)
    assert paced.splitlines() == generated.splitlines()[:50]


def test_a_back_fill_keeps_the_ids_of_orders():
    Path("b.csv").write_text("order,item\nB,tea\nA,jam\nB,milk\nB,tea\n")
    orders = [json.loads(line) for line in output("orders", "b.csv").splitlines()]
    found = [(each["id"], [item["name"] for item in each["items"]]) for each in orders]
    assert found == [("A", ["jam"]), ("B", ["tea", "milk"])]
