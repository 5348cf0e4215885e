"""No option is ignored: on every command and kind of input, it changes the result or is refused."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

from harness import SANITIZED, CommandTest, call, commands

GRID = ["......S...", ".@@..@S.@.", ".@...@S...", "...@.@@@..", "..@...S...", "......S..@"]
FLOOR = ["v 0 0 0", "v 10 0 0", "v 10 0 2", "v 2 0 2", "v 2 0 6", "v 0 0 6", "v 0 0 2", "v 2 0 0",
         "v 10 0 6", "v 8 0 6", "v 8 0 2", "v 8 0 0",
         "f 1 8 4 7", "f 7 4 5 6", "f 8 12 11 4", "f 12 2 3 11", "f 11 3 9 10"]
WORLD = """{"pathbake_world": 1, "size": [10, 6], "outside": "walkable",
            "obstacles": [{"corners": [[3, 2], [7, 2], [7, 6], [3, 6]]}]}"""
# Moves that the shortest paths take.
FORBIDDEN = {"grid": ["7,5,8,5", "0,0,1,0"], "graph": ["1,2"], "floor": ["1,0,5,1,0,1"],
             "world": ["8,4,9,5", "9,4,9,5", "8,5,9,5"]}

# Each input: its columns for a place, and two places with a bend between them.
INPUTS = {
    "grid.map": ("x,y", "0,0", "8,5"),
    "grid.pbt": ("x,y", "0,0", "8,5"),
    "graph.gr": ("node", "1", "4"),
    "floor.obj": ("x,y,z", "1,0,5", "9,0,5"),
    "floor.pbt": ("x,y,z", "1,0,5", "9,0,5"),
    "world.json": ("x,y", "1,5", "9,5"),
}
COMMANDS = [
    "info {map}", "bake {map} -o out.pbt", "convert {map} -o out.gr", "convert {map} -o out.npy",
    "mesh {map} -o out.obj", "verify {map}", "path {map} --from {a} --to {b}",
    "solve {map} {map}.pairs --paths -o out.csv", "flood {map} --to {b} -o out.npy",
    "follow {map} --track {map}.places --budget 9 -o out.npy", "matrix {map} -o out.npy",
    "field {map} --sources sources.csv -o out.npy", "draw {map} --from {a} --to {b} -o out.svg",
    "simulate chase {map} --to {b} --ticks 9 -o out.csv", "generate caves --size 40x40 -o out.json",
    "simulate flock {map} --to {b} --ticks 30 -o out.csv",
]
# A value for each option, or "" for none, which makes a difference wherever the option applies.
VALUES = {
    "--moves": "hex-odd-r", "--corners": "always", "--step-cost": "enter", "--diagonal": "2.5",
    "--agent-size": "2", "--terrain": "S=blocked", "--links": "{map}.links",
    "--forbid": "{map}.forbid", "--layer": "a", "--level": "a", "--unknown": "open", "--world": "",
    "--radius": "0.4", "--up": "z", "--snap": "3", "--header": "both", "--cost-column": "toll",
    "--direction-column": "way", "--as-picture": "", "--names": "out-names.csv",
    "--algo": "dijkstra", "--weight": "3", "--budget": "1", "--nearest": "", "--smooth": "",
    "--no-smooth": "", "--trail": "mst", "--sigma": "3", "--amplitude": "3", "--spacing": "2",
    "--max-excess": "5", "--clearance": "0.1", "--curve": "", "--repel": "sources.csv",
    "--regions": "", "--no-visited": "", "--scale": "7", "--depfile": "out.d", "--estimate": "",
    "--max-cost": "2", "--flee": "", "--labels": "out-labels.npy", "--blockers": "out-walls.csv",
    "--bridge-cost": "2", "--bridge-length": "2", "--bridges": "1", "--frames": "1",
    "--dtype": "u32", "--sources-symbol": "S", "--threshold": "3", "--corner-steps": "1",
    "--buildings": "2", "--seed": "5", "--every": "2", "--goal-speed": "0", "--count": "9",
    "--momentum": "0.1", "--speed": "0.1", "--patience": "9", "--samples": "1",
}
# Runs whose last option is honoured, though nothing in them calls on it.
IDLE = re.compile("|".join([
    "--step-cost",  # all cells cost the same
    "--nearest",  # the goal is within reach
    r"floor\..*--snap",  # the places are on the mesh
    r"(floor|world)\..*--smooth",  # a router's paths are smooth already
    "world.json.*--no-smooth",  # the path is taut as it is found
    "draw graph.gr.*--weight",  # the search is too short to gain
    r"\.pbt.*(--budget|--no-visited)",  # a table expands nothing
    r"chase (graph|floor).*--budget",  # 1 is the default on so small a map
    "field.*(--terrain|--agent-size)",  # walls show only in a field's picture
    "verify.*--seed",  # a sound table passes whichever goals are sampled
]))


class Options(CommandTest):
    def make_inputs(self):
        self.grid(GRID, "grid.map")
        self.write("graph.gr", "p sp 4 5", "a 1 2 1", "a 2 3 1", "a 3 4 1", "a 1 3 5", "a 4 1 1")
        self.write("graph.co", "p aux sp co 4", "v 1 0 0", "v 2 1 2", "v 3 4 2", "v 4 5 0")
        self.write("floor.obj", *FLOOR)
        self.write("world.json", WORLD)
        self.write("sources.csv", "x,y,amplitude,sigma", "4,2,5,2")
        self.call("bake", "grid.map", "-o", "grid.pbt")
        self.call("bake", "floor.obj", "-o", "floor.pbt")
        for name, (columns, start, goal) in INPUTS.items():
            ends = "from,to" if columns == "node" else ",".join(
                f"{end}_{axis}" for end in ("from", "to") for axis in columns.split(","))
            self.write(f"{name}.pairs", ends, f"{start},{goal}")
            self.write(f"{name}.places", columns, start, goal)
            self.write(f"{name}.links", f"{ends},cost", f"{start},{goal},1")
            self.write(f"{name}.forbid", ends, *FORBIDDEN[name.split(".")[0]])

    def outcome(self, number, line):
        """The exit status, and all that the run printed and wrote but for its times."""
        folder = self.folder / str(number)
        folder.mkdir()
        words = [f"{number}/{word}" if word.startswith("out") else word for word in line.split()]
        result = call(*words, "--json", "--threads", 1, cwd=self.folder)
        text = re.sub(rf'seconds": [^,}}]*|"{number}/', "", result.stdout)
        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        return result.returncode, text, files

    def test_every_option_makes_a_difference_or_is_refused(self):
        self.make_inputs()
        known = {command: set(re.findall("--[a-z-]+", self.call(command, "--?", status=2).stderr))
                 for command in commands()}
        runs = {}
        for template in COMMANDS:
            for name, (_, start, goal) in INPUTS.items():
                line = template.format(map=name, a=start, b=goal)
                if line not in runs:
                    runs[line] = self.outcome(f"plain{len(runs)}", line)
        trials = [(line, option, VALUES[option].format(map=re.search(r"\w+\.\w+", line)[0]))
                  for line, plain in runs.items() if plain[0] == 0
                  for option in sorted(known[line.split()[0]] & VALUES.keys())
                  if option not in line.split()]
        self.assertGreater(len(trials), 1000)
        trials = trials[::7 if SANITIZED else 1]
        with ThreadPoolExecutor(min(4, os.cpu_count())) as pool:
            outcomes = list(pool.map(self.outcome, range(len(trials)), map(" ".join, trials)))
        ignored = []
        for (line, option, value), (status, text, files) in zip(trials, outcomes):
            if status != 0:
                self.assertEqual((status, text, files), (2, "", {}), f"{line} {option} {value}")
            elif (status, text, files) == runs[line] and not IDLE.search(f"{line} {option}"):
                ignored.append(f"{line} {option} {value}")
        self.assertFalse(ignored, "\n".join(ignored))

    def test_idle_options_are_refused_where_they_could_never_apply(self):
        self.make_inputs()
        for line in ("info graph.gr --step-cost mean", "info grid.pbt --step-cost enter",
                     "mesh grid.map -o out.obj --step-cost enter", "info grid.map --snap 3",
                     "path world.json --from 1,5 --to 9,5 --snap 3",
                     "path floor.obj --from 1,0,5 --to 9,0,5 --nearest",
                     "path floor.pbt --from 1,0,5 --to 9,0,5 --budget 1",
                     "path floor.pbt --from 1,0,5 --to 9,0,5 --algo astar",
                     "draw grid.map -o out.svg --smooth", "verify grid.pbt --all --seed 5",
                     "simulate chase grid.map --to 0,0 --every 2",
                     "bake grid.map --estimate --depfile out.d"):
            option = re.findall("--[a-z-]+", line)[-1]
            self.refused(line.split(), option)

    def test_a_table_keeps_its_radius(self):
        self.make_inputs()
        self.call("bake", "floor.obj", "--radius", 0.5, "-o", "wide.pbt")
        query = ["path", "wide.pbt", "--from", "1,0,5", "--to", "9,0,5", "--radius"]
        self.call(*query, 0.5)
        self.refused([*query, 0], "radius of 0.5")

    def test_a_flood_can_be_told_what_a_direction_column_means(self):
        edges = self.write("edges.csv", "from,to,cost,oneway", "1,2,1,T", "2,3,1,F")
        self.refused(["flood", edges, "--to", 3], "--direction-values")
        flood = self.json("flood", edges, "--to", 3, "--direction-values", "F=both,T=forward")
        self.assertEqual(flood["reached"], 3)
