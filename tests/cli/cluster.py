"""A cluster of the tests' own, from scripts/cluster."""

import contextlib
import json
import os
import random
import socket
import subprocess
import urllib.request
from pathlib import Path

from harness import ROOT

PORTS = 10


def free_ports():
    """The first of some ports in a row, below those that the kernel hands out."""
    while True:
        first = random.randrange(20_000, 30_000)
        with contextlib.suppress(OSError), contextlib.ExitStack() as held:
            for port in range(first, first + PORTS):
                held.enter_context(socket.socket()).bind(("127.0.0.1", port))
            return first


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_ports()
        self.env = os.environ | {
            "THRESHER_CLUSTER": str(folder),
            "THRESHER_CLUSTER_PORT": str(self.port),
        }

    def script(self, verb):
        return subprocess.check_output([ROOT / "scripts/cluster", verb], env=self.env, text=True)

    def enter(self):
        """Takes the environment that the user's shell would have."""
        shell = ["bash", "-c", self.script("env") + "env -0"]
        variables = subprocess.check_output(shell, env=self.env, text=True).split("\0")[:-1]
        self.env = dict(variable.split("=", 1) for variable in variables)

    def hadoop(self, *arguments):
        return subprocess.check_output(["hadoop", *map(str, arguments)], env=self.env, text=True)

    def yarn(self, path):
        """An answer of the resource manager's REST interface."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.port + 2}/ws/v1/cluster/{path}") as answer:
            return json.load(answer)

    def processes(self):
        """Its daemons, containers and workers, as folders of /proc."""
        mark = f"LD_PRELOAD={self.folder}/".encode()
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (process / "environ").read_bytes():
                    yield process

    def listening(self):
        """The addresses, in the kernel's notation, at which those take connections."""
        opened = set()
        for process in self.processes():
            with contextlib.suppress(OSError):
                opened |= {str(link.readlink()) for link in (process / "fd").iterdir()}
        tables = Path("/proc/net").glob("tcp*")
        sockets = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
        return {row[1] for row in sockets if row[3] == "0A" and f"socket:[{row[9]}]" in opened}


@contextlib.contextmanager
def running(folder):
    cluster = Cluster(folder)
    try:
        cluster.script("start")
        cluster.enter()
        yield cluster
    finally:
        cluster.script("stop")
