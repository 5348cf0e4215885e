"""Grids in layers, from Python and, by way of a table, through the command."""

import json
import subprocess

from common import COMMAND, PythonTest, np, pb


class Floors(PythonTest):
    def setUp(self):
        super().setUp()
        self.map = pb.Map.from_costs(np.ones((3, 2, 4)), moves=4,
                                     links=[(3, 1, 0, 0, 0, 1, 5), (1, 0, 1, 1, 0, 2, 2)])
        self.table = self.folder / "floors.pbt"
        pb.bake(self.map, self.table)

    def command(self, name, *words, status=0):
        done = subprocess.run([COMMAND, name, self.table, *words], cwd=self.folder, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def test_only_links_join_floors(self):
        path = self.map.path((2, 1, 0), (1, 0, 2))
        self.assertEqual(path.cost, 9)
        self.assert_same(path.places, [(2, 1, 0), (3, 1, 0), (0, 0, 1), (1, 0, 1), (1, 0, 2)])
        statuses = self.map.solve((0, 0, 1), [(0, 1, 0), (0, 2, 0), (0, 0, 3), (0, 0, -1)]).statuses
        self.assert_same(statuses, [pb.Status.NO_PATH] + [pb.Status.OUT_OF_BOUNDS] * 3)

    def test_arrays_have_a_plane_for_each_floor(self):
        costs = pb.Flood(self.map, (1, 0, 2)).costs
        self.assertEqual((costs.shape, costs[0, 1, 2], costs[2, 1, 3]), ((3, 2, 4), 9, 3))
        self.command("flood", "--to", "1,0,2", "-o", "f.npy", "-o", "f.csv", "--next", "n.npy")
        self.assert_same(np.load(self.folder / "f.npy"), costs)
        self.assert_same(np.loadtxt(self.folder / "f.csv", delimiter=","), costs.reshape(6, 4))
        self.assertEqual(np.load(self.folder / "n.npy")[1, 0, 1], 2 * 8 + 1)

    def test_a_table_keeps_its_floors(self):
        info = json.loads(self.command("info", "--json"))
        self.assertEqual([info[key] for key in ("height", "floors", "nodes")], [2, 3, 24])
        answer = json.loads(self.command("path", "--from", "3,1,0", "--to", "0,0,1", "--json"))
        self.assertEqual(answer["path"], [[3, 1, 0], [0, 0, 1]])
        self.assertIn("x,y,floor", self.command("path", "--from", "3,1", "--to", "0,0,1", status=2))

    def test_files_name_floors(self):
        header = "from_x,from_y,from_floor,to_x,to_y,to_floor"
        (self.folder / "q.csv").write_text(f"{header}\n3,1,0,0,0,1\n0,0,0,0,0,7\n")
        self.command("solve", "q.csv", "--paths", "-o", "r.csv")
        self.assertEqual((self.folder / "r.csv").read_text().splitlines(),
                         [f"{header},status,cost,path", '3,1,0,0,0,1,ok,5,"[[3,1,0],[0,0,1]]"',
                          '0,0,0,0,0,7,out-of-bounds,,"[]"'])

    def test_what_works_in_one_plane_refuses_them(self):
        with self.assertRaisesRegex(pb.ArgumentError, "floors"):
            pb.Field(self.map)
        self.assertIn("floors", self.command("convert", "-o", "a.map", status=2))
