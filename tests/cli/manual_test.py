"""The manual: its examples run, and its links lead somewhere."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

from harness import BINARY, MAPS, PATIENCE, ROOT, SANITIZED, CommandTest, commands

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", MAPS / "README.md", ROOT / "bench/README.md", *MANUAL]
BUILD = Path(BINARY).parent

# A fragment's surroundings: the variables that it may use, and a check that nothing failed.
FRAGMENT = """
#include "manual_setting.h"
%s
int main(void) {
    static double values[1000000], cost_by_site[192 * 128];
    static pb_site next[192 * 128];
    pb_error error = {0};
    pb_engine *engine;
    pb_map *map;
    pb_flood *flood;
    pb_chase *chase;
    pb_solver *solver;
    pb_solver_options with_paths;
    pb_solver_options_default(&with_paths, sizeof with_paths);
    with_paths.paths = true;
    pb_site monsters[] = {0}, wolf_site = 0, player_site = 192 * 128 - 1;
    pb_query queries[] = {{0, player_site}};
    pb_answer answers[1];
    if (pb_engine_create(NULL, &engine, &error) ||
        pb_map_read("maps/town.map", NULL, &map, &error) ||
        pb_flood_create(map, NULL, &flood, &error) || pb_chase_create(map, &chase, &error) ||
        pb_flood_start(flood, &(pb_seed){0, 0}, 1, INFINITY, &error) ||
        pb_flood_run(engine, flood, &error) ||
        pb_solver_from_map(engine, map, &with_paths, &solver, &error) ||
        pb_solve(solver, queries, 1, answers, &error))
        return report(&error);
    const pb_layout *layout = pb_map_layout(map);
    pb_answer answer = answers[0];
    size_t count = 1;
    uint32_t player = player_site;
    double frame_seconds = 0.1;
    game start = 0, target = 5;
    pb_particles *particles;
    pb_follower *wolf;
    pb_trek *trek;
    pb_trekker *trekker;
    %s
    {
%s
        if (error.status != PB_OK)
            return report(&error);
    }
    return 0;
}
"""
SITES = "pb_site from = 0, to = player_site;"
SETTINGS = {
    "games.md": SITES + """pb_live *live; pb_live_searcher *searcher;
        pb_site base = to, creep = from; pb_query *trips = queries; size_t trip_count = 1;
        uint32_t x = 40, y = 12;
        if (pb_live_from_map(map, NULL, &live, &error) ||
            pb_live_searcher_create(live, &searcher, &error)) return report(&error);""",
    "meshes.md": "pb_point from = {0.5, 0.5, 0}, to = {191.5, 127.5, 0};",
    "map-files.md": """pb_table table; pb_point robot = {2.5, 1.2, 0}, dock = {14, 3.75, 0};
        if (pb_table_open(&table, "depot.pbt", 0, &error)) return report(&error);""",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_every_link_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            prose = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)
            for name, anchor in re.findall(r'(?:\]\(|src=")([\w./-]*)(?:#([\w-]+))?[)"]', prose):
                target = page.parent / name if name else page
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_every_page_and_command_is_listed(self):
        index = (ROOT / "docs/README.md").read_text()
        listing = (ROOT / "docs/commands.md").read_text()
        for page in MANUAL:
            self.assertTrue(page.name == "README.md" or f"({page.name})" in index, page.name)
        for command in commands():
            self.assertIn(f"| [`{command} ", listing)


@unittest.skipIf(SANITIZED, "the examples link with the ordinary library")
class Examples(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "maps").symlink_to(MAPS)
        (self.folder / "build").symlink_to(BUILD)
        self.write_readers_own_files()

    def write_readers_own_files(self):
        self.write("dungeon.tmx", '<map orientation="orthogonal" width="2" height="2">',
                   '<tileset firstgid="1" name="stone" tilecount="1"/>',
                   '<layer name="Walls" width="2" height="2"><data encoding="csv">0,0,1,0</data>',
                   "</layer></map>")
        layer = {"__identifier": "Collisions", "__type": "IntGrid", "__cWid": 2, "__cHei": 1,
                 "layerDefUid": 1, "intGridCsv": [0, 1]}
        self.write("world.ldtk", json.dumps({
            "defs": {"layers": [{"uid": 1, "identifier": "Collisions",
                                 "intGridValues": [{"value": 1, "identifier": "mud"}]}]},
            "levels": [{"identifier": "Cave", "layerInstances": [layer]}]}))
        self.write("flights.csv", "from,to,cost", "Rome,Oslo,2")
        (self.folder / "depot.pgm").write_bytes(b"P5 32 10 255\n" + b"\xfe" * 320)
        self.write("depot.yaml", "image: depot.pgm", "resolution: 0.5", "origin: [0, 0, 0]",
                   "negate: 0", "occupied_thresh: 0.65", "free_thresh: 0.2")

    def run_cleanly(self, *words):
        path = f"{BUILD}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(words, cwd=self.folder, env={**os.environ, "PATH": path},
                              capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def run_c(self, page, code):
        if "int main(" not in code:
            functions = "".join(re.findall(r"^static .*?^}\n", code, re.M | re.S))
            body = re.sub(r"^static .*?^}\n", "", code, flags=re.M | re.S)
            code = FRAGMENT % (functions, SETTINGS.get(page.name, SITES),
                               body.replace("pb_error error;", ""))
        self.write("example.c", code)
        self.run_cleanly("cc", "-std=c11", "-Wall", "-Wno-unused", "-Werror", "example.c", "-o",
                         "example", f"-I{ROOT / 'include'}", f"-I{Path(__file__).parent}",
                         f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lpathbake", "-lm")
        self.assertEqual(self.run_cleanly("./example").stderr, "")

    def test_each_pages_commands_and_c(self):
        ran = 0
        for page in PAGES:
            lines = [line for block in blocks(page, "sh")
                     for line in block.splitlines() if re.match("(build/)?pathbake |printf ", line)]
            for line in lines:
                with self.subTest(page=page.name, line=line):
                    self.run_cleanly("sh", "-c", line)
            for code in blocks(page, "c"):
                with self.subTest(page=page.name, code=code[:40]):
                    self.run_c(page, code)
            ran += len(lines) + len(blocks(page, "c"))
        self.assertGreater(ran, 60)

    def test_each_commands_own_example(self):
        for shard in range(2):
            self.call("bake", "maps/town.map", "--shard", f"{shard}/2", "-o", f"town.{shard}.pbs")
        for command in commands():
            example = re.search(r"Example:\s+(pathbake .*)", self.call(command, "--help").stdout)
            with self.subTest(command):
                self.run_cleanly("sh", "-c", example[1])
