"""What a sweep can compare, and the summary that it draws from its records."""

import json
import shutil
from statistics import geometric_mean
from xml.etree import ElementTree

from harness import MAPS, ROOT, CommandTest


class Summary(CommandTest):
    def report(self, *words, status=0):
        self.result = self.call("bench", *words, "-o", "r.json", "--threads=1", status=status)
        return json.loads(self.read("r.json"))

    def test_every_contender_is_right_on_every_kind_of_map(self):
        names = "textbook moves corners cuts astar:1.5 textbook-flood flood matrix".split()
        water = self.grid(["..WW", ".@WW", "...W"], "water.map")
        for words in ([MAPS / "roads.gr", MAPS / "hills.csv", self.grid(), water],
                      ["room.map", "--moves=hex-odd-r"], ["room.map", "--agent-size=2"]):
            report = self.report(*words, "--algo", ",".join(names), "--random=40")
            for record in report["records"]:
                if record["verdict"] != "ok":
                    self.assertEqual((record["verdict"], record["algorithm"]),
                                     ("skipped", "corners"), record)
                elif record["algorithm"] in ("moves", "corners", "cuts"):
                    self.assertEqual(record["chosen"], record["algorithm"])
            self.assertEqual([row["baseline"] for row in report["summary"][:8]],
                             ["textbook"] * 5 + ["textbook-flood"] * 3)

    def test_the_textbook_expands_what_the_yardstick_does(self):
        record, = self.report(MAPS / "town.map.scen", "--algo=textbook", "--limit=100",
                              "--warm-ups=0")["records"]
        self.assertEqual((record["wrong"], record["expansions"] // 100), (0, 1701))

    def test_a_tables_size_is_its_own(self):
        record, = self.report(self.grid(), "--algo=table")["records"]
        size = len(self.read(self.bake("room.map")))
        self.assertEqual((record["table_bytes"], record["memory_bytes"]), (size, size))

    def test_weights_and_the_baseline(self):
        records = self.report(MAPS / "town.map.scen", "--limit=30", "--weight=1,2.0",
                              "--baseline=jps")["records"]
        self.assertEqual([(one["algorithm"], one["longer"] > 0) for one in records],
                         [("astar", False), ("astar:2", True), ("jps", False)])
        self.assertTrue(1 < records[1]["stretch"] <= 2)
        for record in records:
            self.assertAlmostEqual(record["speed_up"] * record["seconds"] / records[2]["seconds"],
                                   1, places=2)
        for words, phrase in [(["--algo=jps", "--weight=2"], "astar"), (["--weight=0.5"], "0.5"),
                              (["--algo=astar:0"], "weight"), (["--baseline=mine"], "'mine'"),
                              (["--repeats=0"], "--repeats")]:
            self.refused(["bench", MAPS / "town.map", *words], phrase)

    def test_repeats_give_a_spread_and_count_each_answer_once(self):
        once, thrice = (self.report(self.grid(), "--algo=astar", "--repeats", repeats)["records"][0]
                        for repeats in (1, 3))
        self.assertEqual((thrice["repeats"], thrice["warm_ups"]), (3, 1))
        self.assertTrue(thrice["least_seconds"] <= thrice["seconds"] <= thrice["most_seconds"])
        self.assertLess(thrice["least_seconds"], thrice["most_seconds"])
        self.assertIn("+/-", self.result.stdout)
        for name in "queries", "found", "expansions":
            self.assertEqual(once[name], thrice[name])

    def test_means_are_geometric_and_by_family(self):
        for folder in "set/rooms", "set/halls":
            (self.folder / folder).mkdir(parents=True)
        for name in "rooms/a", "rooms/b":
            self.grid(name=f"set/{name}.map")
        self.grid(["." * 40] * 2, "set/halls/a.map")
        self.write("set/halls/bad.map", "?")
        report = self.report("set", "--algo=jps,textbook", "-o", "r.md", status=2)
        self.assertEqual([(row["family"], row["maps"]) for row in report["summary"][::2]],
                         [("", 3), ("halls", 1), ("rooms", 2)])
        jps = [one for one in report["records"] if one["algorithm"] == "jps"]
        for name in "speed_up", "memory_bytes":
            self.assertAlmostEqual(report["summary"][0][name] /
                                   geometric_mean(one[name] for one in jps), 1, places=3)
        self.assertEqual(report["summary"][3]["speed_up_by_length"][:5],
                         [[2 ** power, 1] for power in range(5)])
        self.assertIn(report["cpu"], self.read("r.md").decode())
        self.assertIn(b"failed (1)", self.read("r.md"))

    def test_families_within_one_folder(self):
        for name in "maze1", "maze2", "room-a", "room-b":
            self.grid(name=f"{name}.map")
        self.assertEqual([row["family"] for row in self.report(".")["summary"]],
                         ["", "maze", "room"])

    def test_names_stay_text(self):
        odd = "<b>|*_`[x]&\\end{y}%$#~^--\n\udcff"
        for folder in odd, "plain":
            (self.folder / folder).mkdir()
            self.grid(name=f"{folder}/a.map")
        self.report(".", *(word for kind in ("md", "tex", "svg", "html")
                           for word in ("-o", f"r.{kind}")))
        self.assertIn(r"## \<b\>\|\*\_\`\[x\]\&\\end{y}%\$\#\~^--" + "\ufffd\ufffd (1 map",
                      self.read("r.md").decode())
        self.assertIn(r"\caption{\textless{}b\textgreater{}\textbar{}{*}\_\texttt{\char18}{[}x{]}\&"
                      r"\textbackslash{}end\{y\}\%\$\#\textasciitilde{}\textasciicircum{}-{}-?? (",
                      self.read("r.tex").decode("ascii"))
        self.assertNotIn(b"<b>|", self.read("r.html"))
        words = {node.text for node in ElementTree.fromstring(self.read("r.svg")).iter()}
        self.assertLessEqual({"auto", "Path length", "Memory", "Preparation"}, words)

    def test_stored_checkpoints_are_taken_up(self):
        maps = [self.write(name, "1,2", "0,3") for name in ("a.csv", "z.csv")]
        for layout, warm_ups in (1, 0), (2, 1):
            shutil.copy(ROOT / f"tests/tables/v{layout}-sweep.checkpoint",
                        self.folder / "r.json.checkpoint")
            report = self.report(*maps, "--algo=astar", "--isa=scalar")
            self.assertEqual("resumed 1 of 2" in self.result.stdout,
                             layout == 1 or report["version"] == "0.1.0")
            first = report["records"][0]
            self.assertEqual((first["found"], first["repeats"], first["warm_ups"]),
                             (100, 1, warm_ups))
