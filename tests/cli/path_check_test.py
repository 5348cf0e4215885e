"""solve --check walks the paths that a file of results holds."""

import csv
import io
import json

from harness import MAPS, SAMPLES, CommandTest


class PathCheck(CommandTest):
    def round_trip(self, source, queries, *options):
        """Our own results pass, and each path that jumps to its goal is caught."""
        self.call("solve", source, queries, "--paths", "-o", "r.csv", *options)
        self.assertEqual(self.json("solve", source, "r.csv", "--check", *options)["mismatches"], 0)
        rows = list(csv.DictReader(io.StringIO(self.read("r.csv").decode())))[-100:]
        jumps = 0
        for row in rows:
            path = json.loads(row["path"])
            if len(path) > 4:
                row["path"] = json.dumps([path[0], path[-1]])
                jumps += 1
        with open(self.folder / "jumps.csv", "w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        result = self.json("solve", source, "jumps.csv", "--check", *options, status=1)
        self.assertEqual(result["mismatches"], jumps)

    def test_on_every_kind_of_map(self):
        for source, queries, options in SAMPLES[1:]:
            self.round_trip(source, queries, *options)
        marsh = MAPS / "marsh-queries.csv"
        self.round_trip(MAPS / "marsh.map", marsh, "--nearest")
        table = self.bake(MAPS / "marsh.map")
        self.round_trip(table, marsh)
        self.round_trip(table, marsh, "--edit", self.write("e.csv", "x,y,cost", "9,9,0"))

    def test_on_meshes_and_in_worlds(self):
        self.call("mesh", MAPS / "town.map", "-o", "town.mesh")
        self.round_trip("town.mesh", MAPS / "town-one-way-queries.csv")
        self.round_trip(self.bake("town.mesh"), MAPS / "town-one-way-queries.csv")
        self.call("generate", "village", "--seed", 1, "--size", "192x128", "-o", "w.json")
        self.round_trip("w.json", MAPS / "town-one-way-queries.csv")

    def results(self, path):
        return ["solve", self.grid(), self.write("r.csv", "from_x,from_y,to_x,to_y,cost,path",
                                                 f'1,1,3,1,4,"{path}"'), "--check"]

    def test_each_fault_is_named(self):
        for path, phrase in [("[[1,1],[2,1],[3,1]]", "step 1 of the file's path is illegal"),
                             ("[[1,1],[1,2],[2,2],[3,1]]", "step 3 of"),
                             ("[[1,1],[1,-7],[3,1]]", "step 1 of"),
                             ("[[1,2],[2,2],[3,2],[3,1]]", "does not join"),
                             ("[[1,1],[1,2]]", "does not join"), ("[]", "does not join"),
                             ("[[1,1],[1,2],[2,2],[3,2],[4,1],[3,1]]", "does not cost 4")]:
            stderr = self.call(*self.results(path), status=1).stderr
            self.assertIn("r.csv:2: from 1,1 to 3,1: ", stderr)
            self.assertIn(phrase, stderr)

    def test_other_spellings(self):
        for path in "[(1, 1), (1, 2), (2, 2), (3, 2), (3, 1)]", "", "runs/first.txt":
            self.call(*self.results(path))
        self.refused(self.results("[[1,1],[1,x]]"), "r.csv:2", "place 2")
        self.refused(self.results("[[1,1],[1,"), "r.csv:2", "cut short")
