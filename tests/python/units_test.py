"""Metres, masks and water, which mean in Python what they do in the command."""

import tempfile
from pathlib import Path

from common import PythonTest, np, pb


class Units(PythonTest):
    def corridor(self, **options):
        """6 x 3 free cells of 5 cm, from 0,0."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.pgm").write_bytes(b"P5 6 3 255 " + b"\xff" * 18)
            Path(folder, "a.yaml").write_text("image: a.pgm\nresolution: 0.05\norigin: [0, 0, 0]\n"
                                              "occupied_thresh: 0.65\nfree_thresh: 0.2\n")
            return pb.Map.read(Path(folder, "a.yaml"), world=True, **options)

    def test_a_cost_in_metres_is_that_of_a_metre(self):
        edited = self.corridor().edit([(0.01, 0.01), (0.06, 0.01)], 3)
        self.assertEqual(edited.costs()[2].tolist(), [3, 3, 1, 1, 1, 1])
        self.assertAlmostEqual(edited.path((0.01, 0.01), (0.06, 0.01)).cost, 0.15)

    def test_a_large_agent_is_at_its_centre_and_an_edit_at_its_cell(self):
        corridor = self.corridor(agent_size=3)
        np.testing.assert_allclose(corridor.layout.places([0]), [[0.075, 0.075]])
        self.assertEqual(corridor.layout.sites([(0.08, 0.07), (0.01, 0.07), (0.31, 0.07)]).tolist(),
                         [0, 17, pb.NO_SITE])
        self.assertEqual(corridor.edit((0.29, 0.01), np.inf).info.nodes, 3)

    def test_a_list_of_masked_rows_keeps_its_masks(self):
        rows = [np.ma.masked_equal([1, 9, 1], 9), [1, 1, 1]]
        self.assertEqual(pb.Map.from_costs(rows).costs().tolist(), [[1, np.inf, 1], [1, 1, 1]])

    def test_water_and_aspect(self):
        lake = pb.Map.from_costs([[1, pb.WATER], [1, pb.WATER]], aspect=2)
        self.assertEqual(lake.costs().tolist(), [[1, pb.WATER]] * 2)
        self.assertEqual((lake.info.components, lake.path((1, 0), (1, 1)).cost), (2, 2))
