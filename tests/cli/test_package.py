"""Installation: the Debian package, unpacked in a folder, with its manual pages and completions."""

import fcntl
import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, ROOT, SANITIZED, output

pytestmark = pytest.mark.skipif(SANITIZED, reason="only the release build is packaged")


def capture(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def commands():
    names = re.findall(r"^  (\w+) ", output("--help").partition("Commands:")[2], re.M)
    assert {"tfidf", "check"} < set(names)
    return names


def options_of(command):
    return re.findall(r"^  (?:-\w, )?(--?[\w-]+)", output(command, "--help"), re.M)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    with (BINARY.parent / "CPackConfig.cmake").open() as config:
        fcntl.flock(config, fcntl.LOCK_EX)  # Installing writes in the build's folder.
        subprocess.run(["cpack", "--config", config.name, "-B", folder], check=True)
        capture("cmake", "--install", BINARY.parent, "--prefix", folder / "local")
    (deb,) = folder.glob("thresher_*_*.deb")
    capture("dpkg-deb", "--extract", deb, folder)
    return deb


@pytest.fixture
def usr(package, monkeypatch):
    """The package's /usr, with its binary first on the PATH."""
    usr = package.parent / "usr"
    monkeypatch.setenv("PATH", f"{usr}/bin:/usr/bin:/bin")
    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.setenv("XDG_DATA_DIRS", f"{usr}/share")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    return usr


@pytest.mark.parametrize("prefix", ["usr", "local"])
def test_the_installed_binary_works_alone(package, prefix):
    root = package.parent / prefix
    command = ["tokens", "--stem", "auto", root / "share/doc/thresher/examples/texts"]
    assert capture(root / "bin/thresher", *command, "--quiet") == output(*command) != ""
    assert (root / "share/doc/thresher/LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    zsh = "vendor-completions" if prefix == "usr" else "site-functions"
    assert [*root.glob("share/zsh/*/*")] == [root / "share/zsh" / zsh / "_thresher"]


def test_the_package_depends_on_the_owner_of_each_library(package, usr):
    depends = capture("dpkg-deb", "--field", package, "Depends")
    needed = re.findall(r"NEEDED +(\S+)", capture("objdump", "-p", usr / "bin/thresher"))
    owners = capture("dpkg-query", "--search", *(f"*/{name}" for name in needed)).splitlines()
    for name in needed:
        packages = {line.split(":")[0] for line in owners if line.endswith("/" + name)}
        assert packages & set(re.findall(r"(?:^|, )([^ ,\n]+)", depends)), name
    assert "-dev" not in depends
    assert capture("dpkg-deb", "--field", package, "Version") == output("--version").split(" ")[1]


def test_the_package_holds_only_its_own_files_and_they_are_roots(package):
    for line in capture("dpkg-deb", "--contents", package).splitlines():
        mode, owner, *_, path = line.split()
        assert owner == "root/root"
        assert mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--")
        assert path.endswith("/") or "thresher" in path


def test_the_manual_pages_render_cleanly_and_hold_all_of_the_help(usr):
    def page(name):
        environment = {**os.environ, "MANWIDTH": "80", "MANPATH": f"{usr}/share/man"}
        return "".join(capture("man", "--warnings=w", name, env=environment).split())

    overview = page("thresher")
    for command in commands():
        assert f"thresher-{command}(1)" in overview
        shown = page(f"thresher-{command}")
        for line in output(command, "--help").splitlines():
            assert not line.startswith(" ") or "".join(line.split()) in shown


def test_every_command_and_option_is_offered():
    def offered(*words):
        return {line.split("\t")[0] for line in output("--complete", *words).splitlines()[1:]}

    assert offered("") == offered("help", "") == set(commands())
    for command in commands():
        assert offered(command, "-") == {*options_of(command), "--help"}


# What is typed, and the line after one Tab.
COMPLETED = {
    "tf": "tfidf",
    "tfidf --max-f": "tfidf --max-features",
    "tfidf --norm n": "tfidf --norm none",
    "tfidf --norm=n": "tfidf --norm=none",
    "tfidf --norm=l1 no": "tfidf --norm=l1 notes.txt",
    "tfidf --preset sk": "tfidf --preset sklearn",
    "tfidf --stem rus": "tfidf --stem russian",
    "tfidf --stop-words ha": "tfidf --stop-words hadoop",
    "tfidf --stop-words not": "tfidf --stop-words notes.txt",
    "tfidf --quiet no": "tfidf --quiet notes.txt",
    "tfidf -o no": "tfidf -o notes.txt",
    "tfidf --output=no": "tfidf --output=notes.txt",
    "tfidf two": "tfidf two words.txt",
    "tfidf --threads no": "tfidf --threads no",
    "search -k 3 n": "search -k 3 news.index",
    "search news.index no": "search news.index no",
    "nothing no": "nothing no",
}


def typed_into(shell, setup):
    """Types each line and a Tab at a terminal, and returns the words that the shell then has."""
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(shell[0], shell, {**os.environ, "TERM": "dumb"})

    def answer(keys):
        os.write(terminal, keys.encode())
        shown = b""
        while not (found := re.search(rb"<<(.*)>>", shown)):
            assert select.select([terminal], [], [], 120)[0], shown
            shown += os.read(terminal, 4096)
        return found[1].decode().replace("/", "")

    try:
        answer(f"""{setup}; show() {{ echo "<""<${{*:2}}>"">"; }}; show\n""")
        # Ctrl-A goes to the start of the line.
        return {line: answer(f"thresher {line}\t\x01show \n") for line in COMPLETED}
    finally:
        os.close(terminal)
        os.waitpid(child, 0)


@pytest.fixture
def _files():
    Path("notes.txt").touch()
    Path("two words.txt").touch()
    Path("news.index").mkdir()


@pytest.mark.usefixtures("usr", "_files")
def test_bash_completes():
    setup = ". /usr/share/bash-completion/bash_completion"
    assert typed_into(["bash", "--norc", "-i"], setup) == COMPLETED


@pytest.mark.usefixtures("_files")
def test_zsh_completes(usr):
    setup = (
        f"bindkey -e; fpath+={usr}/share/zsh/vendor-completions; autoload compinit; compinit -uD"
    )
    assert typed_into(["zsh", "-f", "-i"], setup) == COMPLETED


@pytest.mark.usefixtures("usr", "_files")
def test_fish_completes():
    script = "".join(f"complete -C 'thresher {line}'; echo .;" for line in COMPLETED)
    answers = capture("fish", "-c", script).split(".\n")[:-1]
    for (line, completed), answer in zip(COMPLETED.items(), answers, strict=True):
        start, _, typed = line.rpartition(" ")
        words = [offer.split("\t")[0].rstrip("/") for offer in answer.splitlines()] or [typed]
        assert [f"{start} {word}".strip() for word in words] == [completed]
