#!/usr/bin/env python3
"""Runs the fuzzer's targets, each from its seeds. docs/testing.md describes them."""

import argparse
import concurrent.futures
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

DIVIDER = b"\n==>\n"
SHORT_RUN = 5000  # inputs for each target
LONGEST_INPUT = 4096
EDGES = [*(str(2**bits + step) for bits in (8, 16, 24, 30, 31, 32, 53, 63, 64) for step in (-1, 0)),
         "-1", "-2147483648", "-9223372036854775808", "1e308", "1e-320", "1e15", "1e-9", "e300",
         ".000000001", "inf", "nan", "-0", "\r\n", '""', "\ufeff", "null", "[]", "{}"]


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def write_dictionary(path, inputs):
    """The seeds' own words, and numbers at which arithmetic changes its ways."""
    words = {word for content in inputs for word in re.findall(rb"[A-Za-z_]{3,24}", content)}
    words |= {DIVIDER, *map(as_bytes, EDGES)}
    path.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n'
                            for word in sorted(words)))


def fuzz(target, make_seeds, options):
    """Returns whether the target passed."""
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="pathbake-fuzz-", dir=memory) as name:
        folder = Path(name)
        inputs = [bytes(seed[:2]) + DIVIDER.join(map(as_bytes, seed[2:]))
                  for seed in make_seeds(folder)]
        for index, content in enumerate(inputs):
            (folder / f"seed-{index}").write_bytes(content)
        write_dictionary(folder / "words", inputs)
        options.keep.mkdir(parents=True, exist_ok=True)
        longest = max(LONGEST_INPUT, *map(len, inputs))
        words = [options.fuzzer, f"-dict={folder}/words", f"-max_len={longest}", "-timeout=0",
                 "-reload=0", "-print_funcs=0", "-print_final_stats=1",
                 f"-artifact_prefix={options.keep}/{target}-",
                 "-seed_inputs=" + ",".join(f"{folder}/seed-{i}" for i in range(len(inputs)))]
        if options.seconds:
            (options.keep / target).mkdir(exist_ok=True)
            words.append(options.keep / target)
        else:
            # Compared values include addresses, which differ from run to run.
            words += ["-seed=1", f"-runs={SHORT_RUN}", "-use_cmp=0", "-use_memmem=0"]
        settings = {"PATHBAKE_FUZZ_TARGET": target, "PATHBAKE_FUZZ_SECONDS": str(options.seconds),
                    "TMPDIR": name}
        with subprocess.Popen(words, env=os.environ | settings, stderr=subprocess.PIPE,
                              errors="replace") as process:
            log = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
    runs = re.search(r"number_of_executed_units: (\d+)", log)
    edges = re.findall(r" cov: (\d+)", log)
    passed = status == 0 and runs
    if not passed:
        print("\n".join(line for line in log.splitlines() if not re.match(r'#\d|"', line)))
    print(f"{target}: {'passed' if passed else 'FAILED'}, "
          f"{usage.ru_utime + usage.ru_stime:.1f} CPU seconds, {runs[1] if runs else '?'} inputs, "
          f"{edges[-1] if edges else '?'} edges", flush=True)
    return bool(passed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", type=Path)
    parser.add_argument("command", type=Path, help="pathbake, which bakes some of the seeds")
    parser.add_argument("targets", nargs="*", help="all by default")
    parser.add_argument("--seconds", type=float, default=0,
                        help="of CPU time for each target; by default, a short seeded run")
    parser.add_argument("--keep", type=Path, required=True,
                        help="the folder for failing inputs, and for what long runs learn")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_intermixed_args()

    os.environ["PATHBAKE"] = str(options.command.resolve())
    sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
    from seeds import TARGETS
    for target in set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {target}; the valid ones are {', '.join(TARGETS)}")
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda target: fuzz(target, TARGETS[target], options),
                               options.targets or TARGETS))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
