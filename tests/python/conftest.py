import os
import signal
import sys

import pytest
from harness import BINARY

# The build puts the package beside the binary. Child interpreters find it too.
PACKAGE = str(BINARY.parent / "python")
sys.path.insert(0, PACKAGE)

# A shell starts a background job with this signal ignored, and the tests of Ctrl-C would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", PACKAGE, prepend=os.pathsep)
