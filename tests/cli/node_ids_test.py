"""Graphs whose nodes keep their own ids or names, through every command."""

import csv
import io
import json
import random

from harness import ROOT, CommandTest

# A one-way ring with a short cut.
ROADS = [(0, 1, 1), (1, 2, 2), (2, 3, 4), (3, 0, 8), (0, 2, 2.5)]
NUMBERS = [9_007_199_254_740_993, 53, 11_234_567_890, -7]
NAMES = ['the "Hub", east', "=cmd|' /C calc'!A0", "Zürich\\" + "x" * 300, "007"]


class NodeIds(CommandTest):
    def table(self, name, *rows):
        with open(self.folder / name, "w", newline="") as file:
            csv.writer(file).writerows(rows)
        return name

    def rows(self, name):
        return list(csv.reader(io.StringIO(self.read(name).decode())))

    def roads(self, ids):
        return self.table("roads.csv", ["u", "v", "length"],
                          *([ids[tail], ids[head], cost] for tail, head, cost in ROADS))

    def test_queries_and_results_on_the_map_and_its_tables(self):
        for ids, missing in (NUMBERS, 54), (NAMES, "nowhere"):
            roads = self.roads(ids)
            self.table("q.csv", ["from", "to"], [ids[1], ids[0]], [ids[0], missing])
            for source in roads, *(self.bake(roads, "--method", method, name=f"{method}.pbt")
                                   for method in ("moves", "cuts")):
                way = [ids[1], ids[2], ids[3], ids[0]]
                found = self.json("path", source, f"--from={ids[1]}", f"--to={ids[0]}")
                self.assertEqual((found["cost"], found["path"]), (14, way))
                self.call("solve", source, "q.csv", "--paths", "-o", "r.jsonl")
                first, second = map(json.loads, self.read("r.jsonl").splitlines())
                self.assertEqual((first["from"], first["to"], first["path"]), (ids[1], ids[0], way))
                self.assertEqual((second["to"], second["status"]), (missing, "out-of-bounds"))
                self.call("solve", source, "q.csv", "--paths", "-o", "r.csv")
                row = self.rows("r.csv")[1]
                self.assertEqual(json.loads(row[-1]), way)
                self.assertEqual(row[0], "53" if ids is NUMBERS else "'" + ids[1])
                self.assertEqual(self.json("solve", source, "r.csv", "--check")["checked"], 2)
            self.call("verify", "cuts.pbt")

    def test_lists_of_places_and_labelled_arrays(self):
        for ids in NUMBERS, ["d", "b", "c", "a"]:
            roads, (a, b, c, d) = self.roads(ids), map(str, ids)
            self.table("from.csv", ["node"], [c], [a])
            self.call("matrix", self.bake(roads), "--sources", "from.csv", "-o", "m.csv")
            self.assertEqual(self.rows("m.csv"), [["node", d, b, c, a], [c, "4", "13", "0", "12"],
                                                  [a, "6.5", "1", "2.5", "0"]])
            self.table("links.csv", ["from", "to", "cost"], [b, d, 1])
            self.table("forbid.csv", ["from", "to"], [c, d])
            self.call("flood", roads, "--links", "links.csv", "--forbid", "forbid.csv",
                      f"--to={d}=10", "-o", "f.csv", "--next", "n.csv")
            self.assertEqual(self.rows("f.csv"),
                             [["node", "cost"], [d, "10"], [b, "11"], [c, "inf"], [a, "12"]])
            self.assertEqual(self.rows("n.csv")[2:], [[b, d], [c, ""], [a, b]])
            self.table("edits.csv", ["from", "to", "cost"], [a, c, "blocked"])
            self.call("flood", roads, "--goals", "from.csv", "--each", "-o", "f.csv")
            self.assertEqual(self.rows("f.csv")[:2], [[d, b, c, a], ["10.5", "2", "0", "2.5"]])
            self.call("flood", roads, f"--to={c}", "--edit", "edits.csv", "-o", "f.csv")
            self.assertEqual(self.rows("f.csv")[4], [a, "3"])
            self.table("forbid.csv", ["from", "to"], [d, c])
            self.refused(["info", roads, "--forbid", "forbid.csv"], "forbid.csv:2", c, d)
            self.table("from.csv", ["node"], [99])
            self.refused(["matrix", roads, "--sources", "from.csv", "-o", "m.csv"], "no node", "99")

    def test_stored_tables(self):
        for name, way in ("names", ["Lima", "Rome", "Oslo"]), ("ids", [53, 11234567890, -7]):
            found = self.json("path", ROOT / f"tests/tables/v1-{name}.pbt", f"--from={way[0]}",
                              f"--to={way[-1]}")
            self.assertEqual((found["cost"], found["path"]), (5, way))

    def test_ids_change_no_cost(self):
        dice = random.Random(1)
        arcs = [(dice.randrange(300), dice.randrange(300), dice.randint(1, 99)) for _ in range(900)]
        arcs += [(node, node, 1) for node in range(300)]
        results = []
        for label in int, lambda node: node * 2**40 - 2**45, "n{:03}".format:
            self.table("g.csv", ["from", "to", "cost"],
                       *([label(tail), label(head), cost] for tail, head, cost in arcs))
            self.call("matrix", "g.csv", "-o", "m.npy")
            results.append(self.read("m.npy"))
        self.assertEqual(len(set(results)), 1)

    def test_what_is_a_number_and_what_is_a_name(self):
        for ends, options, nodes, kind in [
                ("3.0,7\n007,3", [], 5, None), ("3,7\n7,3", ["--ids"], 2, "numbers"),
                ("5000000000.0,7\n7,5000000000", [], 2, "numbers"),
                ("06075010100,6075010100", [], 2, "names"),
                ("18446744073709551615,1", [], 2, "names")]:
            info = self.json("info", self.write("g.csv", "u,v", ends), *options)
            self.assertEqual((info["nodes"], info["read_as"].get("ids")), (nodes, kind), ends)
        self.assertIn("'2O' is not", self.call("info", self.write("g.csv", "u,v", "1,2", "3,2O")
                                               ).stderr)
        self.refused(["info", self.write("g.csv", "u,v", "1,2", "3,NA")], "'NA'", "missing node")
        for grouped in '"5,215,075"', "5.215.075", "5\u202f215", "5'215":
            self.write("g.csv", "u,v", "1,2", f"2,{grouped}")
            self.refused(["info", "g.csv"], "g.csv:3", "thousands separators", "--ids")
            self.assertEqual(self.json("info", "g.csv", "--ids")["read_as"]["ids"], "names")
        self.assertEqual(self.json("info", self.write("g.csv", "u,v", "1.101,Hall"))["nodes"], 2)
        self.write("q.csv", "from,to", "1.12346E+10,53")
        self.refused(["solve", self.roads(NUMBERS), "q.csv"], "q.csv:2", "lost its last digits")
