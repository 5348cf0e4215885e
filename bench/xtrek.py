"""The xTrek paper's experiment: 20 maps, 12 paths on each, 8 pathfinders and both trails."""

from statistics import mean
from typing import Any, Optional

from harness import Bench, duration, print_row, run, start_table

# Each game's folder, its terrain's costs if any, and its maps.
GAMES: dict[str, tuple[str, list[str], list[str]]] = {
    "Dragon Age": ("movingai", [], [
        "arena2", "brc202d", "brc203d", "brc204d", "den011d", "den500d", "den501d", "den602d",
        "hrt201n", "lak304d"]),
    "Warcraft": ("warcraft3", ["S=3"], [
        "battleground", "blastedlands", "divideandconquer", "dragonfire", "frostsabre",
        "gardenofwar", "harvestmoon", "isleofdread", "thecrucible", "tranquilpaths"]),
}
TRAILS = ("shortest", "mst")
# The paper's memory and time, as percentages of plain Dijkstra or A*, for each game in turn.
PAPER = {"dj-trek": ((81.5, 71.7), (92.7, 51.3)), "dj-rap": ((85.5, 86.3), (85.7, 96.1)),
         "dj-can": ((94.2, 93.5), (114.4, 102.2)), "astar-trek": ((86.9, 96.2), (84.2, 69.6)),
         "astar-rap": ((95.6, 104.4), (102.9, 136.3)),
         "astar-can": ((112.2, 133.8), (139.3, 315.5))}


def percentage(maps: list[Any], name: str, plain: str, figure: str,
               plain_figure: Optional[str] = None) -> float:
    """A pathfinder's figure over a plain one's, averaged over the maps."""
    return 100 * mean(float(one[name][figure] / one[plain][plain_figure or figure]) for one in maps)


def print_pathfinder(bench: Bench, game: str, maps: list[Any], algorithm: str, trail: str) -> None:
    name, family = f"{algorithm} {trail}", algorithm.split("-")[0]
    exact = "dijkstra none" if family == "dj" else "astar none"
    paper_memory, paper_time = (pair[list(GAMES).index(game)] for pair in PAPER[algorithm])
    memory = percentage(maps, name, f"{family}-trek none", "held")
    time = percentage(maps, name, exact, "seconds")
    trail_time = percentage(maps, name, exact, "trail_seconds", "seconds")
    is_rival = not algorithm.endswith("trek")
    what = f"{algorithm} with the {trail} trail on {game}"
    print_row(
        f"`{algorithm}`", trail,
        bench.judge(f"memory of {what}", f"{memory:.1f}", is_rival or memory <= paper_memory),
        f"{paper_memory}",
        bench.judge(f"time of {what}", f"{time:.1f}", is_rival or trail != "mst" or time < 100),
        f"{paper_time}",
        f"{trail_time:.1f}" if trail_time else "",
        *(f"{mean(one[name][figure] for one in maps):.3f}" for figure in ("quality", "stretch")),
        duration(mean(one[name]["prepare_seconds"] for one in maps)))


def experiment(bench: Bench) -> None:
    for game, (folder, terrain, names) in GAMES.items():
        maps = [run(bench.build / "xtrek-bench", grid, bench.repeats, *terrain).json
                for grid in bench.maps(folder, names)]
        if not maps:
            continue
        start_table(f"xTrek on {'' if bench.published else 'stand-ins for '}{game}", "Pathfinder",
                    "Trail", "Memory, %", "Paper's", "Time, %", "Paper's", "Trail's search, %",
                    "Quality", "Cost over optimum", "Prepared in")
        for algorithm in PAPER:
            for trail in TRAILS:
                print_pathfinder(bench, game, maps, algorithm, trail)


SUITES = {"xtrek": experiment}
