"""The target for building navigation meshes: faster than Recast, on the same grids."""

from harness import Bench, duration, least, print_row, start_table, times

MAPS = ["Aftershock", "brc202d", "den602d", "8room_000"]
RADII = [0, 1, 2]  # Recast takes whole cells


def against_recast(bench: Bench) -> None:
    driver = bench.build / "recast-bench"
    if not driver.exists():
        print("\nMesh building is skipped: it needs Recast and a C++ compiler.")
        return
    start_table("Building meshes", "Map", "Radius", "pathbake", "Recast", "Speed-up",
                "Recast, monotone", "Speed-up")
    for grid in bench.maps("movingai", MAPS):
        for radius in RADII:
            runs = bench.repeated(driver, grid, radius)
            ours = least(runs, "pathbake")
            cells = [grid.stem, str(radius), duration(ours)]
            for regions in "watershed", "monotone":
                if runs[0].json[regions] is None:
                    cells += ["fails", ""]
                    continue
                theirs = least(runs, regions)
                cells += [duration(theirs), times(theirs / ours) if regions == "monotone" else
                          bench.at_least(f"mesh of {grid.stem}, radius {radius}", theirs / ours, 1)]
            print_row(*cells)


SUITES = {"mesh-building": against_recast}
