"""Signals, full disks and the progress bar."""

import contextlib
import os
import pty
import re
import resource
import select
import signal
import time
from pathlib import Path

from harness import MAPS, PATIENCE, CommandTest


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))  # clang's OpenMP needs 1 KiB


class Interrupts(CommandTest):
    def wait_for_builder(self, process):
        """Until the process holds its output open: a file in our folder without a final name."""
        while process.poll() is None:
            with contextlib.suppress(OSError):
                for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                    target = descriptor.readlink()
                    if target.parent == self.folder and target.name[0] in "#.":
                        return
            time.sleep(0.005)
        self.fail(f"it ended with {process.returncode} before it could be interrupted")

    def assert_interrupted(self, process, number):
        process.send_signal(number)
        _, messages = process.communicate(timeout=PATIENCE)
        self.assertEqual((process.returncode, messages), (130, "pathbake: interrupted\n"))

    def assert_untouched(self, output, names):
        self.assertEqual(self.read(output), b"old\n")
        self.assertEqual(self.listing(), sorted([output, *names]))

    def test_an_interrupted_bake_leaves_the_old_table(self):
        slow, output = self.slow_grid(), self.write("t.pbt", "old")
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("bake", slow, "-o", output)
            self.wait_for_builder(process)
            self.assert_interrupted(process, number)
            self.assert_untouched(output, [slow])

    def test_a_killed_bake_leaves_the_old_table(self):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("this file system has no unnamed files")
        slow, output = self.slow_grid(), self.write("t.pbt", "old")
        process = self.start("bake", slow, "-o", output)
        self.wait_for_builder(process)
        process.kill()
        self.assertEqual(process.wait(), -signal.SIGKILL)
        self.assert_untouched(output, [slow])

    def test_an_interrupt_while_waiting_for_a_map(self):
        os.mkfifo(self.folder / "silent.map")
        for words in (["info", "silent.map"], ["bake", "silent.map", "-o", "t.pbt"]):
            process = self.start(*words)
            with open(self.folder / "silent.map", "w"):  # returns once the command opens it
                self.assert_interrupted(process, signal.SIGINT)
        self.assertEqual(self.listing(), ["silent.map"])

    def test_an_interrupt_while_waiting_for_queries(self):
        os.mkfifo(self.folder / "q.csv")
        room, output = self.grid(), self.write("r.csv", "old")
        process = self.start("solve", room, "q.csv", "-o", output)
        with open(self.folder / "q.csv", "w") as queries:
            queries.write("from_x,from_y,to_x,to_y\n" + "0,0,4,0\n" * 100000)
            queries.flush()
            self.wait_for_builder(process)
            self.assert_interrupted(process, signal.SIGINT)
        self.assert_untouched(output, [room, "q.csv"])

    def test_a_full_disk_leaves_the_old_table(self):
        output = self.write("t.pbt", "old")
        self.refused(["bake", MAPS / "hills.csv", "-o", output], output, status=3,
                     preexec_fn=small_disk)
        self.assert_untouched(output, [])

    def test_a_full_disk_leaves_the_old_results(self):
        output = self.write("r.csv", "old")
        self.refused(["solve", MAPS / "hills.csv", MAPS / "hills-queries.csv", "-o", output],
                     output, status=3, preexec_fn=small_disk)
        self.assert_untouched(output, [])


class TerminalTest(CommandTest):
    def start_on_terminal(self, *words):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        process = self.start(*words, stderr=terminal)
        os.close(terminal)
        return process, screen

    def read_screen(self, screen, until=None):
        """Until the pattern shows, or the command ends."""
        text = ""
        with contextlib.suppress(OSError):
            while not (until and re.search(until, text)):
                self.assertTrue(select.select([screen], [], [], PATIENCE)[0])
                text += os.read(screen, 4096).decode()
        return text


class UnsavedPieces(TerminalTest):
    def start_baking(self):
        """Leaves it stopped, with pieces that are finished and worth keeping, but not saved."""
        process, screen = self.start_on_terminal("bake", self.slow_grid(), "-o", "t.pbt",
                                                 "--threads", 1, "--checkpoint-every", PATIENCE)
        self.read_screen(screen, r"baking \[[#.]+\] +[1-9]")
        process.send_signal(signal.SIGSTOP)
        time.sleep(1)
        return process

    def assert_saves(self, process):
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(PATIENCE), 130)
        self.assertEqual(self.listing(), ["slow.map", "t.pbt.checkpoint"])

    def test_two_signals_at_once_are_one_interrupt(self):
        process = self.start_baking()
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGTERM)
        self.assert_saves(process)

    def test_a_bake_that_is_slow_to_stop_still_saves(self):
        process = self.start_baking()
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
        while not re.search(r"ShdPnd:\s0+\n|State:\sZ",
                            Path(f"/proc/{process.pid}/status").read_text()):
            pass
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.2)
        self.assert_saves(process)


class Progress(TerminalTest):
    def check_bar(self, *words):
        bar = r"\r\w[\w ]* \[[#.]+\] +\d+%  \d+ (s|min \d+ s|h \d+ min) left"
        piped = self.start(*words, "--threads", 1)
        process, screen = self.start_on_terminal(*words, "--threads", 1)
        self.assertRegex(self.read_screen(screen, bar), bar)
        process.send_signal(signal.SIGINT)
        piped.send_signal(signal.SIGINT)
        self.assertRegex(self.read_screen(screen), r"\r +\rpathbake: interrupted\r\n\Z")
        self.assertEqual(piped.communicate()[1], "pathbake: interrupted\n")

    def test_a_long_bake_shows_a_bar_on_a_terminal_only(self):
        self.check_bar("bake", self.slow_grid(), "-o", "/dev/null")

    def test_a_long_batch_shows_a_bar_on_a_terminal_only(self):
        queries = self.write("q.csv", "from_x,from_y,to_x,to_y", *["0,0,191,127"] * 200000)
        self.check_bar("solve", MAPS / "town.map", queries, "--algo", "dijkstra")

    def test_short_work_shows_none(self):
        _, screen = self.start_on_terminal("bake", self.grid(), "-o", "/dev/null")
        self.assertEqual(self.read_screen(screen), "")
