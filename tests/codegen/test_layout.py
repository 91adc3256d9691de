"""Includes point one way, and the page on the architecture says which."""

import re

from support.paths import ROOT


def test_includes_point_up_the_table_of_folders():
    layers = re.findall(r"^\| `src/(\w+)`", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert sorted(layers) == sorted(f.name for f in (ROOT / "src").iterdir() if f.is_dir())
    downward = [
        f"{file.relative_to(ROOT)} includes {included}"
        for rank, layer in enumerate(layers)
        for file in (ROOT / "src" / layer).rglob("*.[ch]")
        for included in re.findall(r'^#include "(.+)"', file.read_text(), re.M)
        if included.split("/")[0] not in ["generated", *layers[: rank + 1]]
    ]
    assert downward == []
