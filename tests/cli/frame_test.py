"""What every command shares: help, options, JSON and exit statuses."""

import os
import re
import shlex

from harness import MAPS, CommandTest, commands


class Help(CommandTest):
    def test_version(self):
        self.assertRegex(self.call("--version").stdout, r"\Apathbake \d+\.\d+\.\d+\n\Z")

    def test_every_command_has_help(self):
        self.assertLessEqual({"bake", "path", "solve", "info", "verify"}, set(commands()))
        for command in commands():
            text = self.call(command, "--help").stdout
            for phrase in (f"Usage: pathbake {command} ", f"Example:\n  pathbake {command} ",
                           "--threads", "--isa", "--max-memory", "--json"):
                self.assertIn(phrase, text)
            self.assertEqual(self.call("help", command).stdout, text)

    def test_the_map_options_follow_the_commands_own_in_a_few_lines(self):
        for command in ("path", "flood", "bake"):
            sections = self.call(command, "--help").stdout.split("\n\n")
            titles = [section.split()[0] for section in sections]
            self.assertLess(titles.index("Options:"), titles.index("Map"))
            brief = sections[titles.index("Map")]
            self.assertLess(len(brief.splitlines()), 10)
            self.assertIn("--corners", brief)
        self.assertRegex(self.call("help", "maps").stdout, r"--corners RULE +when a diagonal")

    def test_the_examples_run(self):
        (self.folder / "maps").symlink_to(MAPS)
        for command in ("bake", "path", "solve", "info", "verify", "draw", "bench", "follow"):
            example = re.search("Example:\n  pathbake (.*)", self.call(command, "-h").stdout)[1]
            self.call(*shlex.split(example))

    def test_no_command_is_bad_usage(self):
        result = self.call(status=2)
        self.assertEqual(result.stdout, "")
        self.assertIn("Commands:", result.stderr)


class Options(CommandTest):
    def test_unknown_names_list_the_valid_ones(self):
        room = self.grid()
        self.refused(["bak"], "'bak'", "bake, ")
        self.refused(["--threads", "2", "info", room], "'--threads'", "--help")
        self.refused(["info", room, "--move=4"], "'--move'", "--moves", "--json")
        self.refused(["info", room, "--moves", "6"], "'6'", "8, 4, hex-odd-r")
        self.refused(["info", room, "--isa", "sse"], "'sse'", "auto, scalar, avx2, avx512, neon")
        self.refused(["path", room, "--algo", "a*"], "'a*'", "dijkstra, astar")

    def test_missing_and_surplus_words(self):
        room = self.grid()
        self.refused(["info"], "missing", "MAP|TABLE")
        self.refused(["info", room, "more"], "'more'")
        self.refused(["bake", room], "-o is missing")
        self.refused(["path", room, "--from", "0,0"], "--to is missing")
        self.refused(["info", room, "--threads"], "--threads needs a value")
        self.refused(["bake", room, "-o", "--json"], "-o needs a value")
        self.refused(["info", room, "--json=yes"], "takes no value")
        self.refused(["info", room, "--links="], "empty")
        self.refused(["info", room, "--moves", "4", "--moves", "8"], "twice")

    def test_numbers_are_strict(self):
        room = self.grid()
        bad = {"--threads": ["0", "-1", "1.5", "2x", " 2", "", "1025", "0x2", "9" * 30],
               "--agent-size": ["0", "4294967297"],
               "--diagonal": ["nan", "inf", "1e999", "0x1p0", "1,5", "-1", " 1", "1e"],
               "--max-memory": ["0", "-1G", "G", "1X", "1GG", "1 G", "99999999T", "inf"]}
        for option, values in bad.items():
            for value in values:
                self.refused(["info", room, option, value], option, f"'{value}'")
        for size in ("512M", "8g", "1.5GiB", "64MB", "100000000"):
            self.bake(room, "--max-memory", size)

    def test_both_spellings_and_the_end_of_options(self):
        self.grid(name="-h.map")
        info = self.json("info", "--moves=4", "--agent-size", "2", "./-h.map")
        self.assertEqual((info["moves"], info["agent_size"]), ("4", 2))
        self.assertIn("7 x 3", self.call("info", "--", "-h.map").stdout)

    def test_work_is_reported(self):
        room = self.grid()
        self.write("q.csv", "from_x,from_y,to_x,to_y", "0,0,1,1")
        for words in (["bake", room, "-o", "t.pbt"], ["verify", "t.pbt"], ["solve", room, "q.csv"],
                      ["path", room, "--from", "0,0", "--to", "1,1"]):
            report = self.json(*words, "--threads", "3", "--isa", "scalar")
            self.assertEqual((report["threads"], report["isa"]), (3, "scalar"))
            self.assertGreater(report["seconds"], 0)
            self.assertGreaterEqual(report["prepare_seconds"], 0)

    def test_threads_follow_the_affinity_mask(self):
        core = min(os.sched_getaffinity(0))
        report = self.json("bake", self.grid(), "-o", "/dev/null",
                           preexec_fn=lambda: os.sched_setaffinity(0, {core}))
        self.assertEqual(report["threads"], 1)


class Output(CommandTest):
    def test_json_escapes_names(self):
        name = 'a"b\\c\n\x01\x7fé\U0001f5fa.map'
        self.assertEqual(self.json("info", self.grid(name=name))["file"], name)
        for raw in (b"\xff", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe2\x82"):
            name = self.grid(name=os.fsdecode(raw + b".map"))
            self.assertEqual(self.json("info", name)["file"], "\ufffd" * len(raw) + ".map")

    def test_messages_hold_no_control_characters(self):
        self.refused(["info", "a\x1b[2J\n.map"], "a?[2J?.map")

    def test_a_failed_write_to_stdout_is_a_system_failure(self):
        with open("/dev/full", "w") as full:
            for words in (["--help"], ["--version"], ["info", "-h"], ["info", self.grid()]):
                self.refused(words, "stdout", status=3, stdout=full)

    def test_a_closed_pipe_ends_it_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assertEqual(self.call("info", self.grid(), status=3, stdout=writer).stderr, "")

    def test_two_outputs_never_share_a_file(self):
        words = ["flood", self.write("costs.csv", "1,1"), "--to", "0,0", "-o", "o.csv"]
        self.refused([*words, "--labels", "./o.csv"], "two outputs")
        self.call(*words, "--labels", "labels.csv")
        (self.folder / "alias.csv").symlink_to("o.csv")
        self.refused([*words, "--labels", "alias.csv"], "two outputs")

    def test_an_output_never_replaces_an_input(self):
        costs = self.write("costs.csv", "1,1", "1,2")
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "0,0,1,1")
        links = self.write("links.csv", "from_x,from_y,to_x,to_y,cost", "0,0,1,1,1")
        table = self.bake(costs)
        (self.folder / "alias.csv").symlink_to(queries)
        before = {name: self.read(name) for name in self.listing()}
        for output in (costs, "./" + queries, links, "alias.csv"):
            self.refused(["solve", costs, queries, "--links", links, "-o", output], "overwrite")
        self.refused(["bake", table, "-o", table], "overwrite")
        self.assertEqual({name: self.read(name) for name in self.listing()}, before)


class Info(CommandTest):
    def test_a_grid_and_its_table_agree(self):
        options = ["--corners", "one", "--step-cost", "enter", "--diagonal", "1.5"]
        of_map = self.json("info", self.grid(), *options)
        expected = {"type": "map", "width": 7, "height": 3, "nodes": 16, "components": 2,
                    "corners": "one", "step_cost": "enter", "diagonal": 1.5}
        self.assertEqual({key: of_map[key] for key in expected}, expected)
        of_table = self.json("info", self.bake(self.grid(), *options))
        self.assertEqual({key for key in of_map if of_map[key] != of_table.get(key)},
                         {"file", "type", "read_as", "files", "unused_links"})
        self.assertEqual(of_table["bytes"], len(self.read("table.pbt")))

    def test_a_graph(self):
        info = self.json("info", self.write("g.gr", "p sp 3 1", "a 1 2 5"))
        expected = {"width": None, "nodes": 3, "arcs": 1, "components": 2, "strong_components": 3}
        self.assertEqual({key: info[key] for key in expected}, expected)

    def test_bad_maps_are_named(self):
        self.refused(["info", "absent.map"], "absent.map")
        self.refused(["info", self.write("notes.txt", "hello")], "notes.txt", ".map")
        self.refused(["info", self.grid(["...", ".."])], "room.map:6")


class FlagsInMessages(CommandTest):
    def test_the_fields_that_the_library_names_become_flags(self):
        self.refused(["info", self.grid([".#"])], "with --terrain '#=1' or --terrain '#=blocked'")
        self.refused(["info", self.grid(), "--world"], "--world is for a ROS map's")

    def test_the_users_own_text_is_not_rewritten(self):
        self.refused(["info", self.grid([".#"], "`layer`.map")], "`layer`.map:5:", "--terrain")
        self.refused(["info", self.write("costs.csv", "1,1", "1,`terrain`")], "'`terrain`'")
