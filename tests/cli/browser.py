"""Opens pages in headless Chromium, which it drives through the DevTools protocol over pipes."""

import base64
import contextlib
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
PATIENCE = 120  # Seconds.


class Page:
    """One tab. `problems` lists its script errors, and whatever its security policy refused."""

    def __init__(self, process):
        self.problems = []
        self._process = process
        self._unread = b""
        self._calls = 0
        self._session = {}
        self._loaded = False
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log"):
            self._call(f"{domain}.enable")

    def open(self, place, width=1200, height=800, dark=False):
        """Loads a file, or a URL on this machine."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self._call("Emulation.setDeviceMetricsOverride", **size)
        self._call("Emulation.setEmulatedMedia", features=[scheme])
        url = place if "://" in str(place) else Path(place).resolve().as_uri()
        for step in ("about:blank", url):
            self._loaded = False
            self._call("Page.navigate", url=step)
            while not self._loaded:
                self._receive()
        self.settle()
        return self

    def evaluate(self, script):
        """The value of a JavaScript expression, awaited if it is a promise."""
        reply = self._call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply["result"]
        return reply["result"].get("value")

    def settle(self):
        """Waits until the page has been laid out and drawn."""
        self.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")

    def wait_for(self, condition):
        """Waits until a JavaScript expression holds and nothing on the page is busy."""
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"!document.querySelector('[aria-busy]') && !!({condition})"):
            assert time.monotonic() < deadline, f"not {condition}: {self.texts('main')}"
            self.settle()
        return self

    def wait_for_text(self, selector, text=""):
        """Waits for an element that holds the text."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.wait_for(f"{found}.some(e => e.textContent.includes({json.dumps(text)}))")

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.textContent)"
        )

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")
        self.settle()

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def type(self, selector, text):
        self.focus(selector)
        self._call("Input.insertText", text=text)
        self.settle()

    def press(self, key):
        """Presses a key, such as "Enter" or "ArrowDown", in whatever has the focus."""
        code, text = {"Enter": (13, "\r"), "Tab": (9, "")}.get(key, (0, ""))
        event = {"key": key, "windowsVirtualKeyCode": code}
        self._call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self._call("Input.dispatchKeyEvent", type="keyUp", **event)
        self.settle()

    def scrolls_sideways(self):
        return self.evaluate("document.documentElement.scrollWidth > innerWidth")

    def screenshot(self, path):
        """Saves what the window shows as a PNG."""
        Path(path).write_bytes(base64.b64decode(self._call("Page.captureScreenshot")["data"]))

    def _call(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (reply := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def _receive(self):
        pipe = self._process.stdout
        while b"\0" not in self._unread:
            assert select.select([pipe], [], [], PATIENCE)[0], "Chromium does not answer"
            arrived = os.read(pipe.fileno(), 1 << 20)
            assert arrived, "Chromium has ended"
            self._unread += arrived
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        event, details = message.get("method"), message.get("params")
        if event == "Page.loadEventFired":
            self._loaded = True
        elif event == "Runtime.exceptionThrown":
            self.problems.append(details["exceptionDetails"]["exception"].get("description"))
        elif event == "Log.entryAdded" and details["entry"]["level"] == "error":
            self.problems.append(details["entry"]["text"])
        return message


@contextlib.contextmanager
def chromium():
    """A Page in a new browser."""
    program = shutil.which("chromium")
    assert program, "chromium is not on PATH: run scripts/setup"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads descriptor 3 and writes descriptor 4, and ends when they close.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Page(process)
            finally:
                process.terminate()
