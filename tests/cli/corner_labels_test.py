"""Tables of corner labels, through the command."""

from harness import MAPS, CommandTest


class CornerLabels(CommandTest):
    def test_a_table_verifies_and_agrees_with_a_search(self):
        links = self.write("links.csv", "from_x,from_y,to_x,to_y,cost", "0,0,191,127,300")
        places = ["--from", "0,0", "--to", "191,127"]
        for rules in [], ["--moves", 4], ["--corners", "one", "--links", links]:
            with self.subTest(rules):
                report = self.json("bake", MAPS / "town.map", *rules, "--method", "corners",
                                   "-o", "t.pbt")
                self.assertEqual(report["method"], "corners")
                self.call("verify", "t.pbt", "--samples", 2)
                self.assertEqual(self.json("path", "t.pbt", *places)["cost"],
                                 self.json("path", MAPS / "town.map", *rules, *places)["cost"])

    def test_a_map_of_several_costs_is_refused_with_the_reason(self):
        self.refused(["bake", MAPS / "hills.csv", "--method", "corners", "-o", "t.pbt"],
                     "the open cells differ in cost")
