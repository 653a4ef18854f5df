"""A private redis-server, workers on it, and a relay that loses what it is told to."""

import contextlib
import select
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import redis
from harness import BINARY, rows, run

PATIENCE = 120  # Seconds.
PREFIX = "thresher:orders:"


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)


class Server:
    def __init__(self, folder, *settings):
        self.folder = Path(folder)
        self.socket = self.folder / "redis.sock"
        self.url = f"unix://{self.socket}"
        self.settings = ["--port", "0", "--save", "", "--unixsocket", self.socket, *settings]
        self.client = self.connect()
        self.workers = []
        self.start()

    def connect(self, **options):
        path = str(self.socket)
        return redis.Redis(unix_socket_path=path, decode_responses=True, retry=None, **options)

    def start(self):
        command = ["redis-server", *map(str, self.settings)]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        assert self.process.poll() is None, "redis-server has ended"
        try:
            return self.client.ping()
        except redis.AuthenticationError:
            return True
        except redis.ConnectionError:
            return False

    def kill(self):
        self.process.kill()
        self.process.wait()

    def worker(self, *args, url=None):
        """A running `watch`, whose log is the file `worker.log`."""
        log = self.folder / f"worker-{len(self.workers)}.log"
        command = [BINARY, "watch", "--redis", url or self.url, *map(str, args)]
        with log.open("w") as out:
            self.workers.append(subprocess.Popen(command, stderr=out))
        self.workers[-1].log = log
        return self.workers[-1]

    def push(self, *orders):
        self.client.lpush("orders", *orders)

    def drain(self, *args, **options):
        return run("watch", "--redis", self.url, "--drain", *args, timeout=PATIENCE, **options)

    def pairs(self, *args):
        return rows("pairs", "--redis", self.url, *args)

    def counted(self):
        return int(self.client.hget(PREFIX + "state", "orders") or 0)

    def published(self):
        return int(self.client.hget(PREFIX + "summary", "orders") or 0)


@contextlib.contextmanager
def redis_server(*settings):
    # A socket's path must be short, which a test's own folder is not.
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, *settings)
        try:
            yield server
        finally:
            for process in [*server.workers, server.process]:
                process.kill()
                process.wait()


class Relay:
    """Passes connections on to a server. `fate(is_reply, bytes)` may block, and if it returns true
    the bytes are lost and the connection is cut."""

    def __init__(self, server, fate):
        path = server.folder / "relay.sock"
        self.url = f"unix://{path}"
        self._target = str(server.socket)
        self._fate = fate
        self._listener = socket.create_server(str(path), family=socket.AF_UNIX)
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            client, _ = self._listener.accept()
            threading.Thread(target=self._pass_on, args=[client], daemon=True).start()

    def _pass_on(self, client):
        with client, socket.socket(socket.AF_UNIX) as server, contextlib.suppress(OSError):
            server.connect(self._target)
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(1 << 22)
                if not data or self._fate(source is server, data):
                    return
                (client if source is server else server).sendall(data)
