"""Baking, verifying, and tables that are damaged."""

import platform
import shutil
import struct
import subprocess
import unittest

from harness import BINARY, MAPS, SAMPLES, SANITIZED, CommandTest, choices
from map_files import crc32c

HEADER_BYTES = ENTRY_BYTES = 32


def sections(table):
    """Each section's tag, with the place of its entry, its offset, item count and item width."""
    entries = range(HEADER_BYTES, HEADER_BYTES + table[12] * ENTRY_BYTES, ENTRY_BYTES)
    return {bytes(table[at:at + 4]): (at, *struct.unpack_from("<QQI", table, at + 8))
            for at in entries}


def reseal(table):
    """Makes the checksums fit the bytes again."""
    for entry, offset, count, width in sections(table).values():
        padded = (count * width + 7) // 8 * 8
        struct.pack_into("<I", table, entry + 28, crc32c(table[offset:offset + padded]))
    directory = table[HEADER_BYTES:HEADER_BYTES + table[12] * ENTRY_BYTES]
    struct.pack_into("<I", table, 24, crc32c(directory))
    struct.pack_into("<I", table, 28, crc32c(table[:28]))
    return table


class Bake(CommandTest):
    def test_the_report(self):
        report = self.json("bake", self.grid(), "-o", "t.pbt")
        self.assertEqual((report["nodes"], report["resumed_pieces"]), (16, 0))
        self.assertEqual(report["bytes"], len(self.read("t.pbt")))
        self.assertEqual(report["runs"], self.json("info", "t.pbt")["runs"])
        self.assertGreater(min(report["run_seconds"], report["busy_seconds"]), 0)

    def test_optimizing_for_speed_gives_plain_rows_and_the_same_costs(self):
        small = self.json("bake", MAPS / "town.map", "-o", "small.pbt")
        plain = self.json("bake", MAPS / "town.map", "-o", "plain.pbt", "--optimize", "speed")
        self.assertEqual(plain["runs"], sections(self.read("plain.pbt"))[b"RUNS"][2])
        self.assertLess(2 * small["bytes"], plain["bytes"])
        for table in ("small.pbt", "plain.pbt"):
            self.call("solve", table, MAPS / "town.map.scen", "--check")

    def test_the_output_must_be_a_table_that_can_be_written(self):
        self.refused(["bake", self.grid(), "-o", "t.csv"], "t.csv", ".pbt")
        self.refused(["bake", self.grid(), "-o", "absent/t.pbt"], "absent/t.pbt")
        self.call("bake", self.grid(), "-o", "/dev/null")
        self.assertEqual(self.listing(), ["room.map"])

    def test_too_little_memory_is_a_system_failure(self):
        self.refused(["bake", MAPS / "town.map", "-o", "t.pbt", "--max-memory", "10K"],
                     "the memory limit is 10240", status=3)
        self.assertEqual(self.listing(), [])

    def test_the_same_bytes_at_any_thread_count_and_instruction_set(self):
        isas = [isa for isa in choices("--isa")
                if self.call("info", self.grid(), "--isa", isa, status=None).returncode == 0]
        self.assertIn("scalar", isas)
        variants = [["--threads", n] for n in (2, 3, 8)] + [["--isa", isa] for isa in isas]
        for map_path, _, options in SAMPLES[2:]:
            expected = self.read(self.bake(map_path, *options, "--threads", 1))
            for variant in variants:
                self.assertTrue(self.read(self.bake(map_path, *options, *variant)) == expected,
                                f"{map_path.name} {variant}")

    @unittest.skipIf(SANITIZED or platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
                     "needs qemu and a plain x86-64 build")
    def test_an_old_cpu_runs_it(self):
        def old_cpu(*words):
            return subprocess.run(["qemu-x86_64", "-cpu", "Nehalem", BINARY, *words],
                                  cwd=self.folder, capture_output=True, text=True)
        self.assertIn("scalar", old_cpu("bake", MAPS / "hills.csv", "-o", "old.pbt").stdout)
        self.assertTrue(self.read("old.pbt") == self.read(self.bake(MAPS / "hills.csv")))
        for words in (["old.pbt", MAPS / "hills-queries.csv"],
                      [MAPS / "town.map", MAPS / "town.map.scen"]):
            self.assertEqual(old_cpu("solve", *words, "--check").returncode, 0)
        refusal = old_cpu("info", "old.pbt", "--isa", "avx2")
        self.assertEqual(refusal.returncode, 2)
        self.assertIn("avx2", refusal.stderr)


class Tables(CommandTest):
    def save(self, table):
        (self.folder / "bad.pbt").write_bytes(table)
        return "bad.pbt"

    def all_refuse(self, table, phrase, verify_status):
        name = self.save(table)
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", "0,0,1,1")
        for words in (["info", name], ["path", name, "--from", "0,0", "--to", "1,1"],
                      ["solve", name, queries]):
            self.refused(words, name, phrase)
        self.refused(["verify", name], name, phrase, status=verify_status)

    def test_a_table_is_known_by_its_content(self):
        (self.folder / self.bake(self.grid())).rename(self.folder / "level.map")
        self.assertEqual(self.json("info", "level.map")["type"], "table")

    def test_a_table_stands_in_for_its_map(self):
        table = self.bake(MAPS / "marsh.map", "--terrain", "S=3")
        self.assertTrue(self.read(self.bake(table, name="again.pbt")) == self.read(table))

    def test_a_table_takes_no_movement_options(self):
        self.refused(["info", self.bake(self.grid()), "--moves", "4"], "--moves", "baked")

    def test_truncated(self):
        table = self.read(self.bake(self.grid()))
        for size in (4, 31, 100, len(table) - 1):
            self.all_refuse(table[:size], "truncated", 1)

    def test_damaged(self):
        table = self.read(self.bake(self.grid()))
        for at in (12, 28, 40, len(table) // 2, len(table) - 1):
            self.all_refuse(table[:at] + bytes([table[at] ^ 1]) + table[at + 1:], "damaged", 1)
        report = self.json("verify", "bad.pbt", status=1)
        self.assertEqual((report["damaged"], report["wrong"]), (True, None))

    def test_not_a_table(self):
        self.all_refuse(b"", "not a path table", 2)
        self.all_refuse(self.read(self.grid()), "not a path table", 2)

    def test_from_a_newer_release(self):
        table = bytearray(self.read(self.bake(self.grid())))
        table[8] = 200
        self.all_refuse(reseal(table), "version 200", 2)

    def test_verify_counts_what_it_checks(self):
        table = self.bake(self.grid())
        for options, goals in ((["--all"], 16), (["--samples", 5], 5)):
            report = self.json("verify", table, *options)
            self.assertEqual([report[key] for key in ("goals", "pairs", "wrong", "damaged")],
                             [goals, goals * 16, 0, False])
        self.refused(["verify", table, "--all", "--samples", 5], "can't be used with")

    def test_verify_finds_a_wrong_move(self):
        graph = self.write("g.gr", "p sp 3 3", "a 1 2 1", "a 2 3 1", "a 1 3 5")
        table = bytearray(self.read(self.bake(graph)))
        _, offset, count, width = sections(table)[b"ARCW"]
        table[offset:offset + count * width] = (1).to_bytes(width, "little") * count
        name = self.save(reseal(table))  # the direct arc is now the shortest way from 1 to 3
        self.assertIn("from 1 towards 3", self.call("verify", name, "--all", status=1).stderr)
        self.assertEqual(self.json("verify", name, "--all", status=1)["wrong"], 1)
