"""--max-memory holds in every command, and a lack of address space is an error, not a crash."""

import json
import resource
import subprocess
import unittest

from harness import BINARY, MAPS, PATIENCE, SANITIZED, CommandTest, commands

LIMIT = 24 << 20

# Each takes more than the limit if it is let.
TOO_LARGE = [
    "solve posts.map q.csv --algo bhpa",
    "solve posts.map q.csv --algo jps+",
    "path posts.map --from 0,0 --to 1000,1000 --edit e.csv --curve",
    "generate caves --size 3000x3000 -o out.map",
    "draw posts.map --scale 3 -o out.png",
    "follow huge.map --track t.csv --budget 1000",
    "flood posts.map --to 0,0 --edit e.csv -o out.png",
    "flood posts.map --to 0,0 --blockers-from 900,900",
    "field posts.map --sources s.csv --scale 3 -o out.png",
    "mesh posts.map -o out.mesh",
    "simulate particles posts.map --to 0,0 --ticks 2",
    "matrix huge.map --sources t.csv -o out.npy",
    "bake posts.map -o out.pbt",
    "convert huge.map -o out.npy",
    "bench huge.map --random 1 --algo astar",
    "info huge.map",
    "info tiles.tmj --layer walls",
]


class MemoryLimit(CommandTest):
    def measure(self, line):
        """Returns the result, and the peak of resident memory."""
        result = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", "peak", BINARY, *line.split(), "--threads", "4",
             "--max-memory", str(LIMIT)], cwd=self.folder, capture_output=True, text=True,
            timeout=PATIENCE)
        return result, int(self.read("peak").split()[-1]) << 10

    def test_work_that_does_not_fit_is_refused_before_it_takes_the_memory(self):
        self.grid(["." * 1024, ".@.." * 256, "." * 1024, "." * 1024] * 256, "posts.map")
        self.grid(["." * 3000] * 3000, "huge.map")
        self.write("q.csv", "from_x,from_y,to_x,to_y", "0,0,500,500")
        self.write("t.csv", "x,y", "0,0")
        self.write("e.csv", "x,y,cost", "2,2,5")
        self.write("s.csv", "x,y,amplitude,sigma", "0,0,5,30")
        size = {"width": 800, "height": 800}
        self.write("tiles.tmj", json.dumps({
            "type": "map", "orientation": "orthogonal", **size, "tilesets": [],
            "layers": [{"type": "tilelayer", "name": "walls", **size, "data": [0] * 800**2}]}))
        for line in TOO_LARGE:
            with self.subTest(line):
                self.assertIn(line.split()[0], commands())
                result, peak = self.measure(line)
                self.assertEqual(result.returncode, 3, result.stderr)
                self.assertIn("limit", result.stderr)
                self.assertFalse([name for name in self.listing() if "out" in name])
                if not SANITIZED:
                    self.assertLessEqual(peak, LIMIT)

    def test_work_that_fits_gives_the_same_result(self):
        for line in [f"solve {MAPS}/town.map {MAPS}/town.map.scen --paths --algo bhpa -o %s.csv",
                     f"draw {MAPS}/town.map --scale 8 -o %s.png"]:
            result, _ = self.measure(line % "limited")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.call(*(line % "free").split())
            self.assertEqual(self.read("limited" + line[-4:]), self.read("free" + line[-4:]))

    @unittest.skipIf(SANITIZED, "a sanitizer reserves terabytes")
    def test_too_many_threads_for_the_address_space_exit_with_3(self):
        for kilobytes in (45000, 50000, 55000, 60000):
            def cap(size=kilobytes << 10):
                resource.setrlimit(resource.RLIMIT_AS, (size, size))
            self.refused(["bake", MAPS / "town.map", "-o", "t.pbt", "--threads", 1024], "memory",
                         status=3, preexec_fn=cap)
