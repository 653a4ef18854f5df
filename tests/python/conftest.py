import os
import sys

import pytest
from harness import BINARY

# The build puts the package beside the binary. Child interpreters find it too.
PACKAGE = str(BINARY.parent / "python")
sys.path.insert(0, PACKAGE)


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", PACKAGE, prepend=os.pathsep)
