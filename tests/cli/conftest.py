import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

DATA = os.environ.get("THRESHER_TEST_DATA") and Path(os.environ["THRESHER_TEST_DATA"]).resolve()


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if not DATA:
        pytest.skip("THRESHER_TEST_DATA is not set")
    return DATA
