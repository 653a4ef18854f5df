"""Who may use `serve`, and its limits in size, time and number."""

import contextlib
import http.client
import json
import os
import select
import signal
import socket
import time
from pathlib import Path

import pytest
from harness import error
from serving import TOKEN, answer, index_of, model_of, serve

from live import PATIENCE, wait_for

MIB = 1 << 20
HEALTH = b"GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /api/classify HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def model():
    return ["--model", model_of(spam="win cash", ham="see you")]


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    response.body = response.read()
    return response


def all_from(connection):
    return b"".join(iter(lambda: connection.recv(MIB), b""))


def connections_of(server):
    lines = server.request("/metrics").body.decode().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("thresher_connections"))


def test_it_listens_on_loopback_and_answers_only_to_its_names(served):
    assert served.url.startswith("http://127.0.0.1:")
    for host in ("localhost", "LocalHost:9", f"127.0.0.1:{served.port}", "[::1]:80"):
        assert served.request("/api/status", Host=host).status == 200
    for host in ("other.example", "localhost.example", "127.0.0.1.example", "localhost:1@a", "[a"):
        for target in ("/", "/api/status", "/api/health"):
            assert "Host must be" in answer(served.request(target, Host=host), 403)


def test_pages_of_other_sites_may_only_link_to_it(served):
    own = served.url.rstrip("/")
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ):
        assert served.request("/api/search?q=bee", **headers).status == 403
        assert served.request("/api/classify", "POST", '{"text": ""}', **headers).status == 403
        assert served.request("/?from=mail", **headers).status == 200
    response = served.request("/api/search?q=bee", Origin=own)
    assert response.status == 200
    assert "Access-Control-Allow-Origin" not in response.headers
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert served.request("/").headers["Content-Security-Policy"] == "frame-ancestors 'none'"


def test_another_address_needs_a_good_token(model):
    assert "needs --token-file" in error("serve", *model, "--host", "0.0.0.0", timeout=60)
    Path("empty").write_text("\n")
    for flags in (["--token", "hunter2"], ["--token-file", "empty"], ["--token", ""]):
        message = error("serve", *model, *flags, timeout=60)
        assert "at least 16 characters" in message
        assert "hunter2" not in message
    assert "THRESHER_TOKEN is not set" in error("serve", *model, "--token", "env")


@pytest.mark.parametrize("flags", [["--token-file", "secret"], ["--token", "env"]])
def test_a_token_guards_all_but_the_empty_page(model, flags):
    Path("secret").write_text(TOKEN + "\r\n")
    with serve(*model, *flags, env=os.environ | {"THRESHER_TOKEN": TOKEN}) as server:
        for target in ("/api/classify?text=a", "/api/status", "/metrics"):
            assert server.request(target).headers["WWW-Authenticate"] == "Bearer"
            for wrong in ("", TOKEN[:-1], TOKEN * 2, TOKEN.upper()):
                assert server.request(target, Authorization=f"Bearer {wrong}").status == 401
            proxied = server.request(target, Authorization=f"bearer {TOKEN}", Host="a.example")
            assert proxied.status == 200
        assert server.get("health") == {"status": "ok"}
        assert TOKEN not in server.request("/").body.decode() + server.log()
        with server.socket() as connection:
            connection.sendall(POST + b"Content-Length: 1000000\r\n\r\n")
            assert response_on(connection).status == 401


def test_a_port_is_never_shared(served, model):
    message = error("serve", *model, "--port", served.port, timeout=60)
    assert f"port {served.port} of 127.0.0.1: Address already in use" in message


def test_requests_may_come_in_any_pieces(served):
    chunked = POST + b'Transfer-Encoding: chunked\r\n\r\n5\r\n{"tex\r\n9\r\nt":"win"}\r\n0\r\n\r\n'
    with served.socket() as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in chunked:
            connection.sendall(bytes([byte]))
            time.sleep(0.001)
        assert answer(response_on(connection))["label"] == "spam"
        connection.sendall(POST + b"Content-Length: 14\r\nExpect: 100-continue\r\n\r\n")
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b'{"text":"win"}')
        assert answer(response_on(connection))["label"] == "spam"
        head = HEALTH.replace(b"GET", b"HEAD")
        connection.sendall(HEALTH * 300 + head + chunked + b"GET /api/health HTTP/1.0\r\n\r\n")
        replies = all_from(connection)
    assert (replies.count(b"200 OK"), replies.count(b'{"status":"ok"}')) == (303, 301)


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"\x16\x03\x01\x02\x00\x01\x00\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\n\r\n", 400),
        (HEALTH[:-2] + b"Host: other.example\r\n\r\n", 400),
        (POST + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400),
        (POST + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
        (POST + b"Transfer-Encoding: gzip\r\n\r\n", 501),
        (b"GET /" + b"a" * 40_000, 431),
        (POST + b"A: b\r\n" * 20_000, 431),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n1;" + b"a" * 100_000, 431),
        (POST + b"Content-Length: %d\r\n\r\n" % (16 * MIB + 1) + b" " * 8 * MIB, 413),
        (
            POST + b"Transfer-Encoding: chunked\r\n\r\n" + (b"100000\r\n%*s\r\n" % (MIB, b"")) * 17,
            413,
        ),
    ],
    ids=range(11),
)
def test_a_request_that_cannot_be_read_ends_its_connection(served, sent, status):
    with served.socket() as connection:
        connection.sendall(sent + HEALTH)
        assert answer(response_on(connection), status)
        assert all_from(connection) == b""


def test_the_largest_request_is_taken(served):
    body = json.dumps({"texts": ["win cash"] * 10_000}).ljust(16 * MIB)
    assert len(answer(served.request("/api/classify", "POST", body))["results"]) == 10_000


def test_idle_and_slow_connections_hold_no_thread(served):
    flags = ("--model", served.folder / "spam.model", "--threads", 1, "--timeout", 10 * PATIENCE)
    with serve(*flags) as server, contextlib.ExitStack() as stack:
        waiting = [stack.enter_context(server.socket()) for _ in range(300)]
        for connection in waiting[200:250]:
            connection.sendall(HEALTH[:20])
        for connection in waiting[250:]:
            connection.sendall(POST + b"Content-Length: 1000\r\n\r\n{")
        deaf = stack.enter_context(server.socket())
        deaf.sendall(HEALTH.replace(b"/api/health", b"/") * 200)
        assert server.get("classify", text="win a prize")["label"] == "spam"
        assert connections_of(server) > 300
        waiting[0].sendall(HEALTH)
        waiting[200].sendall(HEALTH[20:])
        assert response_on(waiting[0]).status == response_on(waiting[200]).status == 200


def test_a_client_that_takes_too_long_is_cut_off(model):
    with serve(*model, "--timeout", 0.2) as server, contextlib.ExitStack() as stack:
        idle, dripping, deaf = (stack.enter_context(server.socket()) for _ in range(3))
        deaf.sendall(HEALTH.replace(b"/api/health", b"/") * 500)
        dripping.sendall(POST + b"Content-Length: 100000\r\n\r\n")
        with contextlib.suppress(OSError):
            for _ in range(20):
                dripping.sendall(b" ")
                time.sleep(0.05)
        assert "too long to arrive" in answer(response_on(dripping), 408)
        assert all_from(idle) == b""
        wait_for(lambda: connections_of(server) == 1)


def test_work_that_takes_too_long_is_given_up():
    index = index_of(*({"id": n, "text": "red kite " * 2000} for n in range(100)))
    with serve("--index", index, "--timeout", 0.001) as server:

        def is_given_up():
            with contextlib.suppress(ConnectionError):  # The limit applies to connections too.
                return b"search took too long" in server.request("/api/search?q=kite&k=100").body

        wait_for(is_given_up)


def test_the_longest_wait_gives_way_when_descriptors_run_out(model):
    few_files = ["sh", "-c", 'ulimit -n 100 && exec "$@"', "sh"]
    with serve(*model, prefix=few_files) as server, contextlib.ExitStack() as stack:
        waiting = [stack.enter_context(server.socket()) for _ in range(150)]
        assert server.get("classify", text="win")["label"] == "spam"
        waiting[0].settimeout(30)  # It may be idle for longer.
        assert all_from(waiting[0]) == b""


def test_large_requests_share_a_bounded_memory(model):
    start = POST + b"Content-Length: %d\r\n\r\n" % (16 * MIB) + b" " * (16 * MIB - 1)
    large = '{"text": "win"}'.ljust(MIB)
    with serve(*model, "--timeout", PATIENCE) as server:
        with contextlib.ExitStack() as stack:
            senders = [stack.enter_context(server.socket()) for _ in range(17)]
            for connection in senders:
                connection.sendall(start)
            [refused, *_] = select.select(senders, [], [], PATIENCE)[0]
            assert "too many large requests" in answer(response_on(refused), 503)
            assert server.post("classify", text="win")["label"] == "spam"
        wait_for(lambda: server.request("/api/classify", "POST", large).status == 200)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_finishes_what_is_under_way_before_it_stops(model, stop):
    with serve(*model) as server, server.socket() as idle, server.socket() as busy:
        busy.sendall(POST + b"Content-Length: 14\r\nExpect: 100-continue\r\n\r\n")
        assert b"100 Continue" in busy.recv(100)
        server.process.send_signal(stop)
        assert all_from(idle) == b""
        busy.sendall(b'{"text":"win"}')
        response = response_on(busy)
        assert (answer(response)["label"], response.headers["Connection"]) == ("spam", "close")
        assert server.process.wait(PATIENCE) == 0
    with serve(*model, "--port", server.port) as again:
        assert again.port == server.port
