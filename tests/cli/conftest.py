import os
from pathlib import Path

import browser
import pytest

pytest.register_assert_rewrite("harness", "serving")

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


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A server with all parts, which are made of examples/ and lie in its `folder`."""
    import serving

    folder = tmp_path_factory.mktemp("served")
    with serving.serve(*serving.example_parts(folder)) as server:
        server.folder = folder
        yield server


@pytest.fixture(scope="session")
def _tab():
    with browser.chromium() as tab:
        yield tab


@pytest.fixture
def page(_tab):
    """A browser.Page. The test fails if a script does, or if the page breaks its own policy."""
    _tab.problems.clear()
    yield _tab
    assert _tab.problems == []
