"""The package as users install it: in a new environment, away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from harness import ROOT, output

pytestmark = pytest.mark.slow


def execute(*command, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        check=False,
        env=environment | variables,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_and_use(requirement, **variables):
    """Returns the libraries that the example had loaded."""
    execute(sys.executable, "-m", "venv", "new")
    pins = [f"{name}=={version(name)}" for name in ("numpy", "scikit-learn", "scipy")]
    execute("new/bin/pip", "install", "--no-compile", requirement, *pins, **variables)

    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    Path("example.py").write_text(example + "print(open('/proc/self/maps').read())")
    printed = execute("new/bin/python", "example.py")
    for expected in re.findall(r"# prints (.*)", example):
        assert expected in printed
    command = ["keywords", ROOT / "examples/texts"]
    assert execute("new/bin/thresher", *command) == output(*command)
    return printed


def test_the_wheel_is_self_contained():
    execute(ROOT / "scripts/wheel", "dist")
    [wheel] = Path("dist").glob("thresher-*-manylinux*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"thresher/py.typed", "thresher/_native.pyi"} <= set(names)
    assert any(name.endswith("licenses/NOTICE.md") for name in names)
    icu = re.findall(r"\S*libicuuc\S*", install_and_use(wheel))
    assert icu and all("thresher.libs" in path for path in icu)


def test_pip_installs_from_git(tmp_path):
    """From a repository of the working tree, so that it tests what is not yet committed too."""
    listing = execute("git", "-C", ROOT, "ls-files", "-z", "--cached", "-o", "--exclude-standard")
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            Path("source", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path("source", name))
    git = ["git", "-C", "source", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        execute(*git, *step)
    # pip clones into TMPDIR, and ccache then takes that clone for any other.
    sharing = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path), "CCACHE_NOHASHDIR": "1"}
    install_and_use(f"git+file://{tmp_path}/source", **sharing)
