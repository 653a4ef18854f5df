"""What the Storm topology asks of Redis, without Storm's own costs.

An order of four items takes nine calls, each awaited: a pop, and for each item a read and a write
of its count. Pairs are counted in memory. The client is a bare socket, which is faster than a
library, and the three pair hashes are written once, at the end.
"""

import itertools
import json
import socket
from collections import Counter


class Client:
    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._replies = self._socket.makefile("rb")

    def call(self, *words: bytes) -> bytes | None:
        """For commands whose reply is one value."""
        parts = [b"$%d\r\n%b\r\n" % (len(word), word) for word in words]
        self._socket.sendall(b"*%d\r\n%b" % (len(words), b"".join(parts)))
        line = self._replies.readline()
        if line.startswith(b"-"):
            raise RuntimeError(line)
        if not line.startswith(b"$"):
            return line[1:-2]
        return None if line == b"$-1\r\n" else self._replies.read(int(line[1:]) + 2)[:-2]


def drain(port: int) -> None:
    redis = Client(port)
    pairs: Counter[tuple[bytes, bytes]] = Counter()
    while order := redis.call(b"RPOP", b"orders"):
        names = sorted(item["name"].encode() for item in json.loads(order)["items"])
        for name in names:
            count = int(redis.call(b"HGET", b"itemCounts", name) or 0)
            redis.call(b"HSET", b"itemCounts", name, b"%d" % (count + 1))
        pairs.update(itertools.combinations(names, 2))

    total = pairs.total()
    for pair, count in pairs.items():
        rarer = min(int(redis.call(b"HGET", b"itemCounts", name) or 0) for name in pair)
        field = b":".join(reversed(pair))
        measures = {"confidence": count / rarer, "support": count / total}
        redis.call(b"HSET", b"supports", field, b"%r" % measures["support"])
        redis.call(b"HSET", b"confidences", field, b"%r" % measures["confidence"])
        if min(measures.values()) >= 0.01:
            redis.call(b"HSET", b"recommendedPairs", field, json.dumps(measures).encode())
