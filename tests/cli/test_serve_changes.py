"""`serve` while its index, model, catalogue and Redis change under it."""

import contextlib
import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import error, run
from serving import index_of, model_of, serve

from live import redis_server, wait_for


@contextlib.contextmanager
def load(server, targets, connections):
    """Asks without a pause. Gives a list for each connection, of its distinct answers in turn."""
    done = threading.Event()
    seen = [[] for _ in range(connections)]

    def ask(number):
        with server.client() as client:
            while not done.is_set():
                client.request("GET", targets[number % len(targets)])
                response = client.getresponse()
                latest = (response.status, json.loads(response.read()))
                if seen[number][-1:] != [latest]:
                    seen[number].append(latest)

    with ThreadPoolExecutor(connections) as pool:
        clients = [pool.submit(ask, number) for number in range(connections)]
        try:
            wait_for(lambda: all(seen) or any(client.done() for client in clients))
            yield seen
        finally:
            done.set()
        for client in clients:
            client.result()


def test_no_request_fails_while_the_index_and_the_model_change():
    flags = ("--index", index_of("kite 0"), "--model", model_of(spam="win", ham="see"))
    targets = ["/api/search?q=kite&count=1&k=100", "/api/classify?text=win"]
    with serve(*flags) as server, load(server, targets, 64) as seen:
        for number in range(1, 13):  # Enough for segments to merge.
            index_of(f"kite {number}", flags=["--append"])
        model_of(ham="win", spam="see")
        searches, verdicts = seen[::2], seen[1::2]
        wait_for(lambda: all(answers[-1][1].get("count") == 13 for answers in searches))
        wait_for(lambda: all(len(answers) > 1 for answers in verdicts))
    assert {status for answers in seen for status, _ in answers} == {200}
    for answers in searches:
        counts = [found["count"] for _, found in answers]
        assert counts == sorted(counts) == [len(found["hits"]) for _, found in answers]
    assert all([one["label"] for _, one in answers] == ["spam", "ham"] for answers in verdicts)


def test_an_index_may_be_changed_rebuilt_or_swapped():
    Path("current").symlink_to(index_of("red kite", "box kite"))
    with serve("--index", "current") as server:
        run("delete", "index", "red kite")
        wait_for(lambda: server.ids("kite") == ["box kite"])
        shutil.rmtree("index")
        wait_for(lambda: server.problem("index"))
        assert server.ids("kite") == ["box kite"]
        index_of("black kites", flags=["--stem", "none"])
        wait_for(lambda: server.ids("kites") == ["black kites"])
        assert server.ids("kite") == []
        Path("next").symlink_to(index_of("stunt kite", folder="other"))
        Path("next").replace("current")
        wait_for(lambda: server.ids("kite") == ["stunt kite"])
        # No file of an index that is gone keeps its place on the disk.
        maps = Path(f"/proc/{server.process.pid}/maps")
        wait_for(lambda: ".segment (deleted)" not in maps.read_text())


def test_a_commit_that_is_half_there_or_damaged_leaves_the_old_one_in_service():
    shutil.copytree(index_of(*(f"kite {number}" for number in range(50))), "newer")
    index_of("whale " * 40, folder="newer", flags=["--append"])
    [segment] = {path.name for path in Path("newer").iterdir()} - set(os.listdir("index"))
    sound = Path("newer", segment).read_bytes()
    with serve("--index", "index") as server:
        shutil.copy("newer/thresher.manifest", "index")
        wait_for(lambda: segment in server.problem("index"))
        Path("index", segment).write_bytes(sound.replace(b"whale", b"whole"))
        wait_for(lambda: "checksum" in server.problem("index"))
        assert server.get("health") == {"status": "degraded"}
        assert (len(server.ids("kite")), server.ids("whale")) == (10, [])
        Path("index", segment).write_bytes(sound)
        wait_for(lambda: server.ids("whale"))
        assert server.get("health") == {"status": "ok"}


def test_it_survives_an_index_being_copied_over_its_own():
    index_of(*(f"kite {number} {number**9}" for number in range(2000)))
    index_of("box kite", folder="other")
    flags = ("--index", "index", "--cache", 0)
    with serve(*flags) as server, load(server, ["/api/search?q=kite"], 2) as seen:
        [segment] = Path("index").glob("*.segment")
        segment.write_bytes(b"")
        wait_for(lambda: not server.get("status")["index"]["available"])
        shutil.copytree("other", "index", dirs_exist_ok=True)
        wait_for(lambda: all("box kite" in str(each[-1]) for each in seen))
    for answers in seen:
        assert {status for status, _ in answers[1:-1]} == {503}


def test_a_file_that_is_broken_leaves_the_old_one_in_service(served):
    newer = Path(model_of("newer", ham="win", spam="see")).read_bytes()
    topics = Path(shutil.copy(served.folder / "topics.json", "."))
    baskets = Path("baskets.dat")
    baskets.write_text("tea jam\n" * 2)
    flags = ("--model", model_of(spam="win", ham="see"), "--catalog", topics, "--baskets", baskets)
    with serve(*flags) as server:
        root = server.get("catalog")
        Path("model").write_bytes(newer[:-9])
        topics.write_bytes(topics.read_bytes()[:-500])
        baskets.unlink()
        wait_for(lambda: all(server.problem(part) for part in ("model", "catalog", "pairs")))
        assert server.get("classify", text="win")["label"] == "spam"
        assert server.get("catalog") == root
        assert server.get("pairs")["orders"] == 2
        assert "the last good one stays in service" in server.log()

        Path("model").write_bytes(newer)
        topics.write_text(json.dumps(root | {"labels": ["new"]}))
        baskets.write_text("tea jam\n" * 3)
        wait_for(lambda: server.get("classify", text="win")["label"] == "ham")
        wait_for(lambda: server.get("catalog")["labels"] == ["new"])
        wait_for(lambda: server.get("pairs")["orders"] == 3)
        assert server.get("health") == {"status": "ok"}


def test_pairs_follow_watch_through_a_restart_of_redis():
    order = '["tea", "jam"]'
    with redis_server() as redis, serve("--redis", redis.url) as server:
        assert "start thresher watch" in server.get("pairs", 503)
        redis.push(order, order, '["milk"]')
        redis.drain()
        wait_for(lambda: server.get("status")["pairs"].get("orders") == 3)
        [pair] = server.get("pairs")["pairs"]
        assert redis.pairs()[0].items() <= pair.items()

        redis.kill()
        wait_for(lambda: "cannot connect" in server.problem("pairs"))
        assert server.get("recommend", items="tea")["recommendations"][0]["item"] == "jam"

        redis.start()
        redis.push(order)
        redis.drain()
        wait_for(lambda: server.get("pairs")["orders"] == 1)
        assert server.get("health") == {"status": "ok"}


def test_the_password_of_redis_is_shown_nowhere():
    with redis_server("--requirepass", "sesame") as redis:
        refusal = error(
            "serve", "--port", 0, "--redis", f"unix://:sesamo@{redis.socket}", timeout=60
        )
        assert "sesam" not in refusal
        with serve("--redis", f"unix://:sesame@{redis.socket}") as server:
            redis.kill()
            wait_for(lambda: "cannot connect" in server.problem("pairs"))
            for target in ("/", "/api/status", "/api/pairs", "/metrics"):
                assert b"sesame" not in server.request(target).body
            assert "sesame" not in server.log()
