"""python -m bench [AREA...] [--tools NAME...]: prints the figures of docs/speed.md.

An area is a module here. Its targets(bench) compares us with the peers or the bare engine, and its
tools(bench) times each of its tools.
"""

import argparse
import importlib
import sys
import tempfile
import time
from pathlib import Path

from support import schemas

from . import chart
from .harness import Bench, figure

AREAS = ["server", "authoring", "content", "checking", "live", "editor"]


def print_targets(targets):
    print("| Work | Ours | Compared with | Ratio | Target |\n|---|--:|---|--:|---|")
    for work, ours, name, other, unit, ratio, target, met in targets:
        cells = [work, f"{figure(ours)} {unit}", f"{figure(other)} {unit}, {name}", ratio]
        print(f"| {' | '.join(cells)} | {target}{'' if met else ', **missed**'} |")


def print_tools(tools):
    print("\n| Tool | First | Warm | `call` | Large: first | Warm | `call` |\n|---|" + "--:|" * 6)
    for tool in schemas.tools():
        if sizes := tools.get(tool["name"]):
            values = [*sizes.get("small", [None] * 3), *sizes.get("large", [None] * 3)]
            print(f"| `{tool['name']}` | {' | '.join(map(figure, values))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("--tools", nargs="+", help="time only these, and no targets")
    parser.add_argument("--targets", action="store_true", help="measure only the targets")
    parser.add_argument("--chart", type=Path, help="write the comparisons with the peers as an SVG")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.tools)
        areas = [importlib.import_module(f"bench.{area}") for area in options.areas or AREAS]
        steps = [] if options.tools else [area.targets for area in areas]
        steps += [] if options.targets else [area.tools for area in areas]
        try:
            for step in steps:
                print(f"{time.strftime('%X')} {step.__module__} {step.__name__}", file=sys.stderr)
                step(bench)
        finally:
            print_targets(bench.targets)
            print_tools(bench.tools)
    if options.chart:
        options.chart.write_text(chart.draw(bench.targets))
    untimed = [tool["name"] for tool in schemas.tools() if tool["name"] not in bench.tools]
    if untimed and not (options.areas or options.tools or options.targets):
        sys.exit(f"These tools have no row: {', '.join(untimed)}")


main()
