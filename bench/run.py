"""Measures pathbake against its targets, with the baselines in the same run.

Prints Markdown tables, with a missed target in bold, and exits with 1 if there is one, or with 2
if a published map is missing.
"""

import argparse
import importlib
import re
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Bench

# Every module here that has a line `SUITES = {name: function}` adds its suites.
SUITES = {name: suite
          for path in sorted(Path(__file__).parent.glob("*.py"))
          if path.name != "run.py" and re.search(r"^SUITES\b", path.read_text(), re.MULTILINE)
          for name, suite in importlib.import_module(path.stem).SUITES.items()}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE",
                        help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--map", action="append", default=[], metavar="NAME",
                        help="only this map; may be repeated")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the best of")
    parser.add_argument("--published", type=Path, metavar="DIR",
                        help="run on the published maps in this folder, which bench/README.md "
                             "describes, and not on generated ones")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options = parser.parse_args()
    for name in options.suites:
        if name not in SUITES:
            parser.error(f"unknown suite {name}; choose from {', '.join(SUITES)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if options.published and not options.published.is_dir():
        parser.error(f"{options.published} is not a folder")

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.published and options.published.resolve(), options.build.resolve(),
                      Path(scratch), options.repeats, options.map)
        for name in options.suites or SUITES:
            SUITES[name](bench)
    if bench.absent:
        print(f"\nSKIPPED, as {len(bench.absent)} maps are missing", *sorted(bench.absent),
              sep="\n- ")
    print(f"\n{len(bench.missed)} targets missed", *bench.missed, sep="\n- ")
    return 2 if bench.absent else 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
