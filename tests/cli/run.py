#!/usr/bin/env python3
"""Runs the tests of the command.

Usage: run.py PATH/TO/pathbake [PATTERN...], where a pattern picks tests by part of their name.
PATHBAKE_SANITIZED=1 skips what a sanitized build can't do or is too slow for.
PATHBAKE_ALL_MAPS=1 adds the largest of the published maps.
PATHBAKE_SUITE names another folder of tests to run instead, such as tests/packaging.
"""

import os
import sys
import unittest
from collections import Counter
from pathlib import Path


def report_skips(skipped):
    for reason, count in Counter(reason for _, reason in skipped).items():
        print(f"SKIPPED {count}: {reason}")
    if any("published" in reason for _, reason in skipped):
        print("*" * 80, "NOT TESTED ON THE PUBLISHED MAPS, which belong in ../shared/data.",
              "bench/README.md says where to get them.", "*" * 80, sep="\n")


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.environ["PATHBAKE"] = str(Path(sys.argv[1]).resolve())
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in sys.argv[2:]] or None
    folder = os.environ.get("PATHBAKE_SUITE", Path(__file__).parent)
    suite = loader.discover(str(folder), pattern="*_test.py")
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)

    # A test with several failed subtests counts once.
    failed = len({getattr(test, "test_case", test).id()
                  for test, _ in result.failures + result.errors})
    skipped = len(result.skipped)
    report_skips(result.skipped)
    print(f"{result.testsRun - failed - skipped} passed, {failed} failed, {skipped} skipped")
    return 0 if result.wasSuccessful() and result.testsRun else 1


if __name__ == "__main__":
    sys.exit(main())
