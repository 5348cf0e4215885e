"""Times a call through each binding, and in C: ./dev bench-bindings"""

import os
import shutil
import struct
import tempfile
from pathlib import Path

from harness import ROOT, Bench, Word, duration, print_row, run, start_table

CALLS = {"flow": "A flow field's next site", "next": "A table's next site", "cost": "A cost",
         "costs": "A cost, in a batch", "turns": "Turning points", "path": "A whole path",
         "live": "A whole path, with the south bridge shut"}


def build_programs(bench: Bench) -> dict[str, list[Word]]:
    """All three run the drop-in pair, compiled with -O2."""
    folder = shutil.copytree(ROOT / "bench/bindings", bench.scratch / "calls")
    os.environ["NUGET_PACKAGES"] = str(bench.scratch / "nuget")  # which holds no older build
    run("cc", "-O2", "-I", ROOT / "include", folder / "calls.c", bench.build / "pathbake_live.c",
        "-lm", "-o", folder / "calls")
    run(ROOT / "src/csharp/Build~/pack.py", bench.build, bench.scratch, "--host")
    run("dotnet", "build", folder, "-c", "Release", "--disable-build-servers", "-o", folder / "bin",
        "--source", bench.scratch)
    run("node", ROOT / "src/js/build.js", bench.build)
    (folder / "node_modules").mkdir()
    (folder / "node_modules/pathbake").symlink_to(ROOT / "src/js")
    return {"C": [folder / "calls"], "C#": ["dotnet", folder / "bin/Calls.dll"],
            "JavaScript": ["node", folder / "calls.mjs"]}


def compare(bench: Bench, programs: dict[str, list[Word]]) -> None:
    table, ends = bench.scratch / "town.pbt", bench.scratch / "ends"
    bench.pathbake("bake", ROOT / "maps/town.map", "--method", "corners", "-o", table)
    rows = [[*map(int, line.split()[2:8])]
            for line in (ROOT / "maps/town.map.scen").read_text().splitlines()[1:]]
    ends.write_bytes(b"".join(struct.pack("2I", y * width + x, to_y * width + to_x)
                              for width, _, x, y, to_x, to_y in rows))
    rounds = [[run(*program, table, ends) for program in programs.values()]
              for _ in range(bench.repeats)]
    start_table("A call on town.map's table", "Call", *programs)
    for name, title in CALLS.items():
        print_row(title, *(duration(min(one.figure(name) for one in runs))
                           for runs in zip(*rounds)))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(None, ROOT / "build", Path(scratch), 3, [])
        compare(bench, build_programs(bench))


if __name__ == "__main__":
    main()
