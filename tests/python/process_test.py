"""Threads, Ctrl-C and forks."""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

from common import PythonTest, noisy_map, np, pb

PATIENCE = 60  # seconds; each slow job below takes far longer
SLOW, SMALL = noisy_map(700), noisy_map(40)
PLACES = SMALL.layout.places(np.arange(0, 1600, 7))


def after_cpu_time(seconds, action):
    """Acts from another thread, which can happen during a call only if that releases the GIL."""
    def wait(until):
        while time.process_time() < until:
            time.sleep(0.002)
        action()

    thread = threading.Thread(target=wait, args=[time.process_time() + seconds])
    thread.start()
    return thread


class Process(PythonTest):
    def in_child(self, work):
        context = multiprocessing.get_context("fork")
        results = context.Queue()
        child = context.Process(target=lambda: results.put(work()))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads
            child.start()
        self.addCleanup(child.join)
        self.addCleanup(child.kill)
        return results.get(timeout=PATIENCE)

    def test_ctrl_c_stops_long_work_and_leaves_all_usable(self):
        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        solver, goals = pb.Solver(SLOW, "dijkstra"), np.full((20000, 2), 699)
        places = SLOW.layout.places(np.arange(0, 490000, 200))
        for work in (lambda: pb.bake(SLOW, self.folder / "t.pbt", checkpoint_seconds=np.inf),
                     lambda: solver.solve((0, 0), goals),
                     lambda: pb.matrix(SLOW, places, places, method="floods")):
            start = time.process_time()
            with self.assertRaises(KeyboardInterrupt):
                after_cpu_time(0.05, lambda: os.kill(os.getpid(), signal.SIGINT))
                work()
            self.assertEqual(solver.solve((0, 0), (1, 0)).costs, 1)  # waits for the engine
            self.assertLess(time.process_time() - start, 3)
        self.assertEqual(os.listdir(self.folder), [])

    def test_progress_and_its_exceptions(self):
        seen = []

        def progress(stage, done, total):
            seen.append((stage, done <= total))
            SMALL.solve((0, 0), (1, 1), engine=engine)

        engine = pb.Engine(2, progress=progress)
        with self.assertRaisesRegex(pb.Error, "callback cannot use the engine"):
            pb.bake(SLOW, engine=engine)
        self.assertEqual([(type(stage), sane) for stage, sane in seen], [(str, True)])

    def test_threads_share_everything(self):
        solver, table = pb.Solver(SMALL, paths=True), pb.bake(SMALL)
        want = pb.matrix(SMALL, PLACES[:24], PLACES)

        def row(i):
            self.assert_close(SMALL.path(PLACES[i], PLACES[9]).cost, want[i, 9])
            self.assert_close(table.solve(PLACES[i], PLACES).costs, want[i])
            answers = solver.solve(PLACES[i], PLACES)
            self.assert_same([path[-1] for path in answers.paths if len(path)],
                             PLACES[answers.found].tolist())
            return answers.costs

        with ThreadPoolExecutor(4) as pool:
            self.assert_close(list(pool.map(row, range(24))), want)

    def test_a_fork_after_the_engine_has_run(self):
        engine = pb.Engine(3)
        solver = pb.Solver(SMALL, engine=engine)
        want = solver.solve(PLACES, PLACES[::-1]).costs
        pb.bake(SMALL)
        for answers in self.in_child(lambda: [
                solver.solve(PLACES, PLACES[::-1]),
                pb.bake(SMALL).solve(PLACES, PLACES[::-1], paths=True)]):
            self.assert_close(answers.costs, want)

    def test_a_fork_while_another_thread_is_working(self):
        parent, working, forked = os.getpid(), threading.Event(), threading.Event()

        def progress(*_):
            if os.getpid() == parent:
                working.set()
                forked.wait(PATIENCE)
                raise InterruptedError

        def child():
            with self.assertRaisesRegex(pb.Error, "forked"):
                solver.solve((0, 0), (1, 0))
            return SMALL.solve((0, 0), (1, 0), engine=engine).costs

        engine = pb.Engine(2, progress=progress)
        solver = pb.Solver(SLOW, "dijkstra", engine=engine)
        with ThreadPoolExecutor(1) as pool:
            batch = pool.submit(solver.solve, (0, 0), np.full((20000, 2), 699))
            try:
                self.assertTrue(working.wait(PATIENCE))
                self.assertEqual(self.in_child(child), 1)
            finally:
                forked.set()
            self.assertIsInstance(batch.exception(), InterruptedError)
