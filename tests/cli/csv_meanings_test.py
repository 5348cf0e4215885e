"""What the columns and labels of a CSV are taken to mean, and what is refused as a guess."""

from harness import CommandTest

FORWARD, BACKWARD, BOTH, CLOSED = (5, None), (None, 5), (5, 5), (None, None)


class MeaningTest(CommandTest):
    def cost(self, *words):
        return self.json("path", *words, status=None)["cost"]

    def ways(self, header, *rows, options=()):
        """The costs from node 1 to node 2 and back."""
        name = self.write("a.csv", header, *rows)
        return tuple(self.cost(name, "--from", a, "--to", b, *options) for a, b in [(1, 2), (2, 1)])

    def unread(self, rows, *phrases, options=()):
        self.refused(["info", self.write("a.csv", *rows), *options], *phrases)


class Directions(MeaningTest):
    def test_usual_names_and_values(self):
        for name, value, ways in [
                ("oneway", "", BOTH), ("oneway", "-1", BACKWARD), ("ONEWAY", "yes", FORWARD),
                ("oneway", "f", BOTH), ("oneway", "t", FORWARD), ("oneway", "N", BOTH),
                ("Oneway", "TF", BACKWARD), ("is_oneway", "false", BOTH), ("isOneWay", "0", BOTH),
                ("is_directed", "F", BOTH), ("bidir", "1", BOTH), ("Two Way", "", FORWARD),
                ("symmetric", "TRUE", BOTH), ("direction", "both", BOTH), ("DIR_TRAVEL", "B", BOTH),
                ("direction", "one way", FORWARD), ("dir", "reverse", BACKWARD),
                ("Type", "Mutual", BOTH), ("type", "b", FORWARD), ("reversed", "True", FORWARD),
                ("director", "Lang", FORWARD), ("allow_both_ways", "yes", BOTH)]:
            with self.subTest(name=name, value=value):
                self.assertEqual(self.ways(f"u,v,cost,{name}", f"1,2,5,{value}"), ways)

    def test_leave_to_go_back_is_not_ignored(self):
        for name in "allow_reverse", "canReturn", "backward_allowed":
            self.unread([f"u,v,cost,{name}", "1,2,5,true"], name, "--direction-column")

    def test_letters_take_their_meaning_from_the_whole_column(self):
        header = "source,target,length,oneway"
        self.assertEqual(self.ways(header, "1,2,5,T", "3,4,1,B"), BACKWARD)
        self.assertEqual(self.ways(header, "1,2,5,F", "3,4,1,B"), FORWARD)
        self.assertEqual(self.ways(header, "1,2,5,N", "3,4,1,FT"), CLOSED)
        self.unread([header, "1,2,5,F", "3,4,1,T"], "a.csv:2", "'oneway'", "--direction-values")
        self.unread([header, "1,2,5,N", "3,4,1,"], "ArcGIS", "--direction-values")
        self.assertEqual(self.ways(header, "1,2,5,N", "3,4,1,Y"), BOTH)
        for meaning, ways in ("F=both,T=forward", BOTH), ("F=forward,other=backward", FORWARD):
            self.assertEqual(self.ways(header, "1,2,5,F", "3,4,1,T",
                                       options=["--direction-values", meaning]), ways)

    def test_a_stated_way_back_beats_a_mirror(self):
        header = "u,v,key,oneway,weight"
        self.assertEqual(self.ways(header, "1,2,0,False,100", "2,1,0,False,20"), (100, 20))
        self.assertEqual(self.ways(header, "1,2,0,-1,100", "1,2,0,False,20"), (20, 100))

    def test_what_is_in_doubt(self):
        for columns, values in [("direction", "north"), ("dir", "0"), ("direction", ""),
                                ("oneway:bicycle", "no"), ("oneway,direction", "1,both"),
                                ("reverse_time", "3")]:
            rows = [f"u,v,cost,{columns}", f"1,2,5,{values}"]
            self.unread(rows, "column", "--direction-column")
            self.assertEqual(self.ways(*rows, options=["--direction-column", "none"]), FORWARD)
        self.assertEqual(self.ways("u,v,cost,oneway,oneway:bicycle", "1,2,5,yes,no"), FORWARD)
        self.assertEqual(self.ways("u,v,cost,Sens", "1,2,5,0", options=[
            "--direction-column", "sens", "--direction-values", "0=both"]), BOTH)

    def test_links_forbidden_moves_and_edits(self):
        row, ends = self.grid(["....."]), "from_x,from_y,to_x,to_y"
        back = [row, "--from", "4,0", "--to", "0,0"]
        self.assertIsNone(self.cost(*back, "--forbid",
                                    self.write("f.csv", f"{ends},direction", "1,0,2,0,both")))
        links = self.write("l.csv", f"{ends},travel_time,oneway", "0,0,4,0,1,no")
        self.assertEqual(self.cost(*back, "--links", links), 1)
        self.write(links, f"{ends},distance,oneway", "0,0,4,0,1,no", "4,0,0,0,3,yes")
        self.assertEqual(self.cost(*back, "--links", links), 3)
        self.write(links, f"{ends},secs", "4,0,0,0,2")
        self.refused(["path", *back, "--links", links], "l.csv:1", "--cost-column")
        self.assertEqual(self.cost(*back, "--links", links, "--cost-column", "secs"), 2)
        edits = self.write("e.csv", "from,to,cost,both_ways", "1,2,blocked,true")
        self.assertEqual(self.ways("u,v,cost", "1,2,5", "2,1,5", options=["--edit", edits]), CLOSED)


class Costs(MeaningTest):
    def test_usual_names(self):
        for columns, values, ways in [
                ("minutes", "5", FORWARD), ("Shape_Length,OBJECTID", "5,9", FORWARD),
                ("length,maxweight,travel_time", "5,7,9", FORWARD), ("cost,rcost", "5,7", (5, 7)),
                ("weight,reverse_cost", "-1,5", BACKWARD), ("cost_ab,cost_ba", "5,7", (5, 7)),
                ("FT_Minutes,TF_Minutes,Oneway", "5,7,", (5, 7)),
                ("FT_Minutes,TF_Minutes,Oneway", "5,7,FT", FORWARD)]:
            with self.subTest(columns=columns):
                self.assertEqual(self.ways(f"u,v,{columns}", f"1,2,{values}"), ways)

    def test_a_chosen_column(self):
        rows = "u,v,length_m,cost_s,reverse_cost_s", "1,2,3,5,7"
        self.unread(rows, "'length_m' and 'cost_s'", "--cost-column")
        self.assertEqual(self.ways(*rows, options=["--cost-column", "Cost S"]), (5, 7))
        self.unread(rows, "'reverse_cost_s'", options=["--cost-column", "length_m"])
        self.unread(rows, "no column is named 'toll'", options=["--cost-column", "toll"])
        self.unread(["u,v,time", "1,2,9"], "'time'", "--cost-column")
        self.assertEqual(self.ways("u,v,time", "1,2,9", options=["--cost-column", "none"]),
                         (1, None))

    def test_options_that_find_nothing(self):
        for option, value in [("--cost-column", "a"), ("--direction-column", "a"),
                              ("--direction-values", "a=both"), ("--header", "from,to")]:
            self.refused(["info", self.grid(), option, value], option)
        self.unread(["u,v,dir", "1,2,B"], "--direction-values",
                    options=["--direction-values", "B=up"])

    def test_goals(self):
        flood = ["flood", self.grid(["....."]), "--goals", "g.csv", "--max-cost", 3.5]
        self.write("g.csv", "x,y,Cost", "0,0,10", "4,0,0")
        self.assertEqual(self.json(*flood)["reached"], 4)
        self.write("g.csv", "x,y,weight", "0,0,10", "4,0,0")
        self.refused(flood, "g.csv:1", "'weight'", "start")


class Headers(MeaningTest):
    def size(self, rows, *options):
        facts = self.json("info", self.write("a.csv", *rows), *options)
        return facts["width"], facts["height"]

    def test_labels(self):
        for rows, header, size in [(["0,1,2", "1,1,1", "1,0,1"], "row", (3, 2)),
                                   (["0,1", "1.0,1.0"], "row", (2, 1)),
                                   (["0,1,1", "1,1,1", "2,1,1"], "column", (2, 3)),
                                   ([",0,1", "0,1,1", "1,1,1"], "both", (2, 2))]:
            self.unread(rows, f"--header to {header}")
            self.assertEqual(self.size(rows, "--header", header), size)
            self.assertEqual(self.size(rows, "--header", "none"),
                             (rows[0].count(",") + 1, len(rows)))
        self.assertEqual(self.size(["Hills", '"","V1","V2"', "a,1,2"], "--header", "both"), (2, 1))
        self.unread(["1,1"], "--header", "'top'", options=["--header", "top"])

    def test_an_edge_list_without_a_header(self):
        for rows in (["1,2,5", "2,3,1"], ["1,2,5", "2,3,5", "3,4,7"],
                     ["1;2;5", "2;3;5", "3;4;7", "4;1;2"], ["# u v w", "1 2 5", "3 1 9"]):
            self.unread(rows, "edge list", "--header")
            self.assertEqual(self.ways(*rows, options=["--header", "from,to,cost"])[0], 5)
        self.unread(["0,1,2", "1,2,5", "2,3,5", "3,1,7"], "edge list", "first row")
        self.unread(["1,2,5"], "2 fields", options=["--header", "from,to"])

    def test_small_grids_need_no_option(self):
        for rows in (["1,0,1"] * 6, ["1,2,3", "4,5,6", "7,8,9", "10,11,12"], ["0,1", "1,1"],
                     ["1,2,1", "2,1,2", "1,2,1", "2,1,2"], ["1,2", "3,4"]):
            self.assertEqual(self.size(rows), (rows[0].count(",") + 1, len(rows)))

    def test_empty_edges(self):
        self.assertEqual(self.size(["1,0,", "1,1,", ",,"]), (2, 2))
        self.assertEqual(self.size(["1,,", "1,1,"]), (3, 2))
        for rows in ["1,1,", "1,1,"], ["1,1,1", ",,"]:
            self.unread(rows, "padding", "--header")
            self.assertEqual(self.size(rows, "--header", "none"), (3, 2))
