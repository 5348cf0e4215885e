"""xTrek, RAP and CAN through path, solve, bench and draw."""

import json

from harness import MAPS, CommandTest

TOWN = [MAPS / "town.map", "--from", "0,0", "--to", "191,127"]
SOURCES = "x,y,amplitude,sigma"


class Trek(CommandTest):
    def test_a_guided_search_holds_fewer_nodes_and_says_that_it_is_not_exact(self):
        plain = self.json("path", *TOWN, "--algo", "dj-trek", "--trail", "none")
        self.assertEqual(plain["cost"], self.json("path", *TOWN)["cost"])
        for trail in "shortest", "mst":
            guided = self.json("path", *TOWN, "--algo", "dj-trek", "--trail", trail)
            self.assertLess(guided["held"], plain["held"] / 2)
            self.assertGreaterEqual(guided["cost"], plain["cost"])
            self.assertGreater(guided["doors"], 0)
            self.assertIsNone(guided["bound"])
            self.assertEqual(guided["trail_seconds"] > 0, trail == "shortest")

    def test_own_sources_replace_placement_unless_a_trail_is_named(self):
        words = ["path", self.grid(["." * 21] * 11), "--from", "0,5", "--to", "20,5", "--algo",
                 "astar-trek", "--sources", self.write("s.csv", SOURCES, "10,5,1,1.5")]
        answer = self.json(*words)
        self.assertEqual(answer["regions"], 0)
        self.assertGreater(min((x - 10) ** 2 + (y - 5) ** 2 for x, y in answer["path"]), 10)
        self.assertEqual(self.json(*words, "--trail", "mst")["regions"], 1)

    def test_a_repulsor_is_shunned_however_faint_it_is_or_dear_the_way_round(self):
        for swamp, amplitude in (1, 0.11), (1000, 1):
            ring = self.write("m.csv", "1,1,1,1,1", "1,0,0,0,1", "1,0,0,0,1", f"1,1,{swamp},1,1")
            sources = self.write("s.csv", SOURCES, f"2,0,{amplitude},0.4")
            for words in (["--algo", "dj-trek", "--sources"], ["--algo", "astar-trek", "--sources"],
                          ["--repel"]):
                answer = self.json("path", ring, "--from", "0,0", "--to", "4,0", *words, sources)
                self.assertEqual(answer["cost"], 9 + swamp, words)

    def test_a_check_allows_longer_paths_but_not_shorter_or_missing_ones(self):
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y,cost", "0,0,1,0,0.5")
        words = ["solve", self.grid(), queries, "--algo", "dj-rap", "--check"]
        self.assertEqual(self.json(*words)["stretch"], 2)
        self.write("q.csv", "from_x,from_y,to_x,to_y,cost", "0,0,1,0,2", "0,0,6,0,7")
        self.assertEqual(self.json(*words, status=1)["mismatches"], 2)

    def test_a_sweep_takes_the_trail_and_reports_the_stretch(self):
        stretches = []
        for trail in "shortest", "mst":
            self.call("bench", MAPS / "marsh.map", "--algo", "astar,dj-trek", "--trail", trail,
                      "--random", 20, "-o", "r.json")
            exact, guided = json.loads(self.read("r.json"))["records"]
            self.assertEqual((exact["stretch"], exact["held"], guided["wrong"]), (1, None, 0))
            self.assertGreater(guided["held"], guided["expansions"])
            stretches.append(guided["stretch"])
        self.assertLess(*stretches)

    def test_a_picture_has_doors_and_a_trail(self):
        door, trail = b"#5c0f1c", b"#6a1fc2"
        for words, shown in ((TOWN, []), ([TOWN[0], "--regions"], [door]),
                             ([*TOWN, "--algo", "astar-can"], [door, trail])):
            self.call("draw", *words, "-o", "p.svg")
            self.assertEqual([one for one in (door, trail) if one in self.read("p.svg")], shown)

    def test_refusals_name_the_cause(self):
        guided = ["path", *TOWN, "--algo", "dj-trek"]
        self.refused(["path", *TOWN, "--trail", "mst"], "--trail needs --algo")
        self.refused([*guided, "--sigma", "-1"], "--sigma", "-1")
        self.refused([*guided, "--amplitude", "0.05"], "amplitude is 0.05")
        self.refused([*guided, "--trail", "none", "--spacing", 5], "--spacing needs --trail")
        self.refused([*guided, "--sources", self.write("s.csv", SOURCES, "1,1,nan,2")],
                     "s.csv:2", "nan")
        self.refused([*guided, "--max-memory", "100K"], "memory limit", status=3)
        self.refused(["path", self.write("g.gr", "p sp 2 1", "a 1 2 1"), "--from", 1, "--to", 2,
                      "--algo", "astar-trek"], "astar-trek", "no coordinates")
