"""The project's own rules: the order of its folders, and the names of its types."""

import re
from collections import Counter

from harness import ROOT


def layers():
    cmake = (ROOT / "CMakeLists.txt").read_text()
    return re.search(r"^thresher_add_layers\((.*?)\)", cmake, re.MULTILINE | re.DOTALL)[1].split()


def forbidden_includes(source, order):
    """Includes that reach a later folder, or that leave their own folder by a relative path."""
    for path in sorted([*source.rglob("*.h"), *source.rglob("*.cpp")]):
        name = path.relative_to(source)
        later = order[order.index(name.parts[0]) + 1 :]
        for header in re.findall(r'#\s*include\s*["<](.+?)[">]', path.read_text()):
            if header.split("/")[0] in later or ".." in header:
                yield f"{name} includes {header}"


def test_every_folder_has_a_place_in_the_order():
    assert {path.name for path in (ROOT / "src").iterdir()} <= set(layers())


def test_folders_include_only_from_earlier_ones():
    assert list(forbidden_includes(ROOT / "src", layers())) == []


def test_a_forbidden_include_is_noticed(tmp_path):
    for folder, text in {
        "low": '#include "low/a.h"\n#include "high/a.h"\n#include "../high/a.h"\n',
        "high": '#include <vector>\n#include "low/a.h"\n',
    }.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.h").write_text(text)
    assert list(forbidden_includes(tmp_path, ["low", "high"])) == [
        "low/a.h includes high/a.h",
        "low/a.h includes ../high/a.h",
    ]


def test_no_two_types_share_a_name():
    """The linker would merge their inline functions without a word."""
    names = Counter()
    for path in [*(ROOT / "src").rglob("*.h"), *(ROOT / "src").rglob("*.cpp")]:
        text = re.sub(
            r"^namespace \{$.*?^\}  // namespace$", "", path.read_text(), flags=re.M | re.S
        )
        names.update(re.findall(r"^(?:class|struct|enum class) (\w+)(?: final)? [:{]", text, re.M))
    assert "Buffer" in names
    assert [name for name, count in names.items() if count > 1] == []
