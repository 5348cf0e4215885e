"""What the benchmarks share: running programs, building the baselines, and reporting targets."""

import json
import lzma
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Optional, Sequence, TypeVar, Union

import generated_maps

ROOT = Path(__file__).resolve().parent.parent
YARDSTICK_ROWS = 1000

Word = Union[str, int, Path]
Key = TypeVar("Key")


@dataclass
class Run:
    """One finished process."""

    output: str
    wall_seconds: float
    peak_bytes: int

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    def figure(self, name: str) -> float:
        """The number after a word, as the baselines print them."""
        words = self.output.split()
        return float(words[words.index(name) + 1])


def run(*words: Word) -> Run:
    """Runs a program, which must succeed."""
    command = [str(word) for word in words]
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        # A child of ours would inherit this interpreter's peak memory; one of `time` does not.
        done = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak.name, *command],
                              stdout=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed with status {done.returncode}")
        return Run(done.stdout, seconds, int(peak.read()) * 1024)


def side_by_side(first: Callable[[], Run], second: Callable[[], Run]) -> Run:
    """Runs two programs at once, and gives the slower's run."""
    with ThreadPoolExecutor() as pool:
        started = [pool.submit(first), pool.submit(second)]
    one, other = (future.result() for future in started)
    return one if one.wall_seconds > other.wall_seconds else other


@dataclass
class Bench:
    """One run of the benchmarks."""

    published: Optional[Path]  # the folder of published maps, or None for generated ones
    build: Path
    scratch: Path
    repeats: int
    only: Sequence[str]
    missed: list[str] = field(default_factory=list)
    absent: set[Path] = field(default_factory=set)

    def pathbake(self, *words: Word) -> Run:
        return run(self.build / "pathbake", *words, "--json")

    def baseline(self, name: str, *flags: str) -> Path:
        """A program of baselines/, compiled for this very CPU."""
        program = self.scratch / "".join([name, *flags])
        if not program.exists():
            run(os.environ.get("CC", "cc"), "-O3", "-march=native", *flags,
                ROOT / "bench" / "baselines" / f"{name}.c", "-o", program)
        return program

    def maps(self, folder: str, names: Sequence[str], extension: str = ".map") -> list[Path]:
        """These published maps, or else generated ones of their kinds."""
        if self.published is None:
            kinds = dict.fromkeys(generated_maps.stand_in(folder, name) for name in names)
            return [generated_maps.make(kind, self.scratch, self.pathbake) for kind in kinds
                    if kind and (not self.only or kind in self.only)]
        paths = [self.published / folder / (name + extension)
                 for name in names if not self.only or name in self.only]
        self.absent.update(path for path in paths if not path.exists())
        return [path for path in paths if path not in self.absent]

    def roads(self) -> list[Path]:
        """New York's, unpacked, if it is there."""
        for packed in self.maps("large/roads", ["NY"], ".gr.xz"):
            graph = self.scratch / packed.stem
            graph.write_bytes(lzma.decompress(packed.read_bytes()))
            return [graph]
        return []

    def in_turn(self, contestants: dict[Key, Callable[[], Run]]) -> dict[Key, list[Run]]:
        """Repeats the contestants in turn, so that a slow spell of the machine hits them all."""
        runs: dict[Key, list[Run]] = {name: [] for name in contestants}
        for _ in range(self.repeats):
            for name, contestant in contestants.items():
                runs[name].append(contestant())
        return runs

    def repeated(self, *words: Word) -> list[Run]:
        """The runs of a program that times its own contestants."""
        return [run(*words) for _ in range(self.repeats)]

    def yardstick_rows(self, grid: Path) -> Path:
        """The rows of a map's scenario that the yardstick answers."""
        header, *rows = filter(str.strip, Path(f"{grid}.scen").read_text().splitlines())
        kept = min(len(rows), YARDSTICK_ROWS)
        sample = self.scratch / f"{grid.name}.scen"
        sample.write_text("\n".join([header, *(rows[i * len(rows) // kept] for i in range(kept))]))
        return sample

    def judge(self, what: str, text: str, met: bool) -> str:
        if met:
            return text
        self.missed.append(f"{what}: {text}")
        return f"**{text}**"

    def at_least(self, what: str, ratio: float, target: float) -> str:
        return self.judge(f"{what}, target {target:g}×", times(ratio), ratio >= target)

    def at_most(self, what: str, ratio: float, target: float) -> str:
        return self.judge(f"{what}, limit {target:g}×", times(ratio), ratio <= target)


def least(runs: Sequence[Run], name: str) -> float:
    """The smallest value of a field of the command's JSON."""
    return min(float(one.json[name]) for one in runs)


def quickest(runs: Sequence[Run]) -> Run:
    return min(runs, key=lambda one: one.wall_seconds)


def times(ratio: float) -> str:
    return f"{ratio:,.{2 if ratio < 3 else 1 if ratio < 30 else 0}f}×"


def duration(seconds: float) -> str:
    for unit, size in ("s", 1.0), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def start_table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
