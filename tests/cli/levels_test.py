"""Levels as their authors mark them: solids, shapes, links, doors, worlds and floors."""

import itertools
import json
import math
import random
import unittest

from editor_files import (element, entity, level, project, properties, thing, things, tiled, tiles,
                          tileset)
from harness import SHARED
from map_files import WALL, MapFileTest

MARKED = tileset(element("tile", properties(collides="true"), id=1),
                 element("tile", properties(Solid="true", deep="false"), id=2),
                 element("tile", things("", thing(x=0, y=0, width=5, height=10)), id=3),
                 element("tile", properties(collides="false", deep="true"), id=4),
                 element("tile", properties(cost=3), id=5))


class LevelTest(MapFileTest):
    def cost(self, name, start, goal, *options):
        return self.json("path", name, "--from", start, "--to", goal, *options)["cost"]


class Solids(LevelTest):
    def test_marks_block_in_any_layer(self):
        name = self.save("a.tmx", tiled(
            8, 1, MARKED, tiles("Ground", ["12111611"]), tiles("Props", ["00345100"]),
            element("group", tiles("North", ["00000010"], visible=0), name="OuterWalls"),
            tiles("Wallpaper", ["11111111"]), tiles("No collision", ["11111111"]),
            things("Notes", thing(x=70, y=0, width=10, height=10))))
        self.assertEqual(self.costs(name), [[1, WALL, WALL, WALL, 1, 3, WALL, 1]])
        facts = self.json("info", name)["read_as"]
        self.assertEqual(facts["blocked_by"], "'Ground' (1 solid tile), 'Props' (2 solid tiles), "
                                              "'OuterWalls/North' (1 tile)")
        self.assertEqual(facts["not_used"], "'Wallpaper', 'No collision', 'Notes'")
        self.assertEqual(self.walls(name, "--layer", "Props"), ["..@@@@.."])
        self.assertEqual(self.walls(name, "--layer", "OuterWalls", "--layer", "Notes"),
                         ["......@@"])
        self.assertEqual(self.walls(name, "--solid", "deep"), ["...@@.@."])
        self.assertEqual(self.costs(name, "--terrain", "1=4")[0][1], 4)
        self.refused(["info", name, "--solid", "hard"], "--solid", "'hard'")

    def test_a_class_or_a_property_marks_a_layer_or_an_object(self):
        def square(x, *parts, **more):
            return thing(*parts, x=x, y=0, width=10, height=10, **more)

        name = self.save("a.tmx", tiled(
            6, 1, tiles("A", ["100000"], class_="Collider"),
            tiles("B", ["010000"], properties(collides="true")),
            things("C", square(20, type="wall"), square(30, properties(solid="true"))),
            things("Collisions", square(40, properties(collides="false")))))
        self.assertEqual(self.walls(name), ["@@@@.."])

    def test_subdivision_follows_a_tiles_shapes_through_its_flips(self):
        gids = [4, 4 | 1 << 31, 4 | 1 << 29, 4 | 3 << 29, 2]
        name = self.save("a.tmx", tiled(5, 1, MARKED, tiles("Ground", gids)))
        self.assertEqual(self.walls(name, "--subdivide", 2), ["@..@@@..@@", "@..@..@@@@"])
        self.refused(["info", name, "--subdivide", 65], "--subdivide")
        self.refused(["info", self.grid(), "--subdivide", 2], "--subdivide is for Tiled")

    def test_shapes_cover_the_cells_that_they_overlap(self):
        dice = random.Random(1)
        corners = [(0, 0), (47, 9), (12, 38)]
        shapes = {
            "": lambda x, y: 0 < x < 43 and 0 < y < 24,
            "<ellipse/>": lambda x, y: math.hypot(x / 21.5 - 1, y / 12 - 1) < 1,
            '<polygon points="0,0 47,9 12,38"/>': lambda x, y: all(
                (bx - ax) * (y - ay) > (by - ay) * (x - ax)
                for (ax, ay), (bx, by) in zip(corners, corners[1:] + corners))}
        for (shape, holds), _ in itertools.product(shapes.items(), range(3)):
            x, y, turn = dice.uniform(40, 60), dice.uniform(40, 60), dice.uniform(-360, 360)
            self.save("t.tx", element("template", thing(shape, width=43, height=24)))
            name = self.save("a.tmx", tiled(10, 10, element("group", things(
                "Walls", thing(template="t.tx", x=x - 8, y=y + 3, rotation=turn), offsetx=5,
                offsety=-3), offsetx=3)))
            cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))

            def overlaps(column, row, reach):
                steps = [5 + reach * step / 8 for step in range(-8, 9)]
                return any(holds(dx * cos + dy * sin, dy * cos - dx * sin)
                           for dx in (10 * column + step - x for step in steps)
                           for dy in (10 * row + step - y for step in steps))

            for row, cells in enumerate(self.walls(name)):
                for column, cell in enumerate(cells):
                    self.assertEqual(overlaps(column, row, 6 if cell == "@" else 4), cell == "@")

    def test_a_line_leaves_no_gap(self):
        for points in "0,0 40,40", "20,0 20,40", "40,0 20,20 0,40":
            name = self.save("a.tmx", tiled(4, 4, things(
                "Walls", thing(f'<polyline points="{points}"/>', x=0, y=0))))
            self.assertEqual(self.json("info", name, "--corners", "always")["components"], 2)

    def test_json_objects_and_tile_objects(self):
        self.save("t.tj", json.dumps({"type": "template", "tileset": {
            "firstgid": 7, "source": "t.tsx"}, "object": {"gid": 10, "width": 20, "height": 20}}))
        self.save("t.tsx", MARKED)
        name = self.save("a.tmj", json.dumps({
            "width": 6, "height": 2, "tilewidth": 10, "tileheight": 10, "layers": [
                {"type": "objectgroup", "name": "Trees", "objects": [
                    {"template": "t.tj", "x": 0, "y": 20},
                    {"type": "wall", "x": 40, "y": 0, "ellipse": False, "polygon": [
                        {"x": 0, "y": 0}, {"x": 20, "y": 0}, {"x": 20, "y": 20}]}]}]}))
        self.assertEqual(self.walls(name), ["@...@@", "@....@"])
        self.assertEqual(self.json("info", name)["files"], [name, "t.tj", "t.tsx"])

    def test_isometric_objects_lie_along_the_grid(self):
        name = self.save("a.tmx", tiled(
            3, 2, things("Walls", thing(x=10, y=0, width=20, height=10)), tilewidth=20,
            orientation="isometric"))
        self.assertEqual(self.walls(name), [".@@", "..."])

    def test_objects_on_hexagons(self):
        for axis, x, y, rows in ("y", 20, 25, ["..", "@."]), ("x", 25, 20, [".@", ".."]):
            name = self.save("a.tmx", tiled(
                2, 2, things("Walls", thing(x=x - 4, y=y - 4, width=8, height=8)), tilewidth=20,
                tileheight=20, orientation="hexagonal", hexsidelength=10, staggeraxis=axis,
                staggerindex="odd"))
            self.assertEqual(self.walls(name), rows)

    def test_hexagons_are_not_taken_for_bricks(self):
        corners = [(10, 0), (20, 5), (20, 15), (10, 20), (0, 15), (0, 5)]
        for axis in "yx":
            def at(x, y):
                return dict(zip("xy" if axis == "y" else "yx", (x, y)))

            def save(*objects):
                return self.save("a.tmx", tiled(
                    3, 3, tiles("Walls", ["000"] * 3), things("Things", *objects), tilewidth=20,
                    tileheight=20, orientation="hexagonal", hexsidelength=10, staggeraxis=axis,
                    staggerindex="odd"))

            corner = at(30, 15)
            points = " ".join("{x},{y}".format(**at(*each)) for each in corners)
            for wall in (thing(element("polygon", points=points), type="wall", **corner),
                         thing(gid=1, type="wall", x=corner["x"], y=corner["y"] + 20),
                         thing(type="wall", width=1.5, height=1.5, **at(39, 16))):
                self.assertEqual(self.walls(save(wall)), ["...", ".@.", "..."], wall)
            name = save(thing(properties(to_=2), type="warp", **at(10, 40)),
                        thing(id=2, **at(40, 16)))
            self.assertEqual(self.cost(name, "{x},{y}".format(**at(0, 2)), "1,1"), 1)

    def test_an_isometric_tileset_has_shapes_along_its_grid(self):
        shaped = tileset(element("grid", orientation="isometric", width=20, height=10),
                         element("tile", things("", thing(x=5, y=0, width=5, height=10)), id=0),
                         tilewidth=20, tileheight=30)
        name = self.save("a.tmx", tiled(2, 1, shaped, tiles("A", ["10"]), tilewidth=20,
                                        orientation="isometric"))
        self.assertEqual(self.walls(name, "--subdivide", 2), [".@..", ".@.."])

    def test_shapes_move_with_their_tilesets_offset(self):
        for x, row in (4, ".@."), (10, "..@"):
            shaped = tileset(element("tileoffset", x=x, y=0),
                             element("tile", things("", thing(width=10, height=10)), id=0))
            name = self.save("a.tmx", tiled(3, 1, shaped, tiles("A", ["010"])))
            self.assertEqual(self.walls(name), [row])

    def test_pricing_other_tiles_leaves_the_walls(self):
        name = self.save("a.tmx", tiled(3, 1, MARKED, tiles("Ground", ["112"]),
                                        tiles("Walls", ["070"])))
        self.assertEqual(self.costs(name, "--terrain", "other=2"), [[2, WALL, WALL]])
        self.assertEqual(self.costs(name, "--terrain", "6=2"), [[1, 2, WALL]])
        self.assertEqual(self.costs(name, "--layer", "Walls", "--terrain", "other=2"), [[1, 2, 1]])

    def test_staggered_tiles_keep_their_neighbours(self):
        for axis, index in itertools.product("xy", ("odd", "even")):
            def centre(x, y):
                shift = (x if axis == "x" else y) % 2 == (index == "odd")
                return ((10 + 10 * x, 5 + 10 * y + 5 * shift) if axis == "x" else
                        (10 + 20 * x + 10 * shift, 5 + 5 * y))

            shape = dict(tilewidth=20, orientation="staggered", staggeraxis=axis,
                         staggerindex=index)
            name = self.save("a.tmx", tiled(4, 4, tiles("A", ["0000"] * 4), **shape))
            formula = self.json("info", name)["read_as"]["tile_x_y"][5:].replace("/", "//")
            cells = {tile: eval(formula, dict(zip("xy", tile)))
                     for tile in itertools.product(range(4), repeat=2)}
            rows = self.walls(name)
            self.assertEqual("".join(rows[y][x] for x, y in cells.values()), "." * 16)
            self.assertEqual("".join(rows).count("."), 16)
            for a, b in itertools.combinations(cells, 2):
                apart = [abs(p - q) for p, q in zip(centre(*a), centre(*b))]
                self.assertEqual(apart == [10, 5], math.dist(cells[a], cells[b]) == 1)
            x, y = centre(2, 1)
            rows = self.walls(self.save("a.tmx", tiled(
                4, 4, tiles("Walls", ["0000", "0000", "0000", "0100"]),
                things("Walls", thing(x=x - 2, y=y - 1, width=4, height=2)), **shape)))
            self.assertEqual({tile for tile, (x, y) in cells.items() if rows[y][x] == "@"},
                             {(2, 1), (1, 3)})

    def test_errors_name_the_object(self):
        for bad, phrase in [(thing(id=7, name="Rock", x="east"), "'east'"),
                            (thing('<polygon points="0,0 1"/>', id=7, name="Rock"), "'1'"),
                            (thing(id=7, name="Rock", template="gone.tx"), "gone.tx")]:
            self.unread("a.tmx", tiled(2, 1, things("Walls", bad)),
                        "object 7 'Rock' of layer 'Walls'", phrase)


class LinksAndDoors(LevelTest):
    def rooms(self, *objects):
        return self.save("a.tmx", tiled(5, 2, tiles("Walls", ["00100"] * 2),
                                        things("Things", *objects)))

    def test_links_by_class(self):
        pad = thing(id=2, name="pad", x=45, y=15)
        for kind, more, there, back in [
                ("Teleport", properties(target_=2), 1, None),
                ("stairs", properties(destination="pad", cost=2.5), 2.5, 2.5),
                ("stairs", properties(to_=2, one_way="true"), 1, None),
                ("portal", '<polyline points="0,0 40,10"/>', 1, None),
                ("Rope", properties(target_=2), None, None)]:
            name = self.rooms(thing(more, id=1, type=kind, x=5, y=5), pad)
            self.assertEqual((self.cost(name, "0,0", "4,1"), self.cost(name, "4,1", "0,0")),
                             (there, back), kind)
        self.assertEqual(self.cost(name, "0,0", "4,1", "--link-class", "vine,rope"), 1)
        name = self.rooms(thing(properties(target_=2), type="warp", x=5, y=5), pad)
        self.assertIsNone(self.cost(name, "0,0", "4,1", "--link-class", "none"))
        self.assertEqual(self.cost(name, "0,0", "3,0", "--agent-size", 2), 1)

    def test_other_properties_do_not_redirect_a_link(self):
        spots = thing(id=2, name="pad", x=45, y=15), thing(id=3, x=15, y=5)
        self.save("t.tx", element("template", thing(properties(partner_=3))))
        for kind, more, cost in [
                ("warp", properties(target="pad", time_to_open=3, exit_sound="pop"), 1),
                ("warp", properties(switch_=3, target="pad", target_facing="north"), 1),
                ("warp", properties(target_=2, camera_target_=3), 1),
                ("warp", properties(partner_=2, target_facing="north"), 1),
                ("warp", properties(target=2), 1),
                ("KeyDoor", properties(leads_to_=2), 1),
                ("door", properties(link_to_switch_=2), None),
                ("DoorSwitch", properties(target_=2), None)]:
            name = self.rooms(thing(more, id=1, type=kind, x=5, y=5, template="t.tx"), *spots)
            self.assertEqual(self.cost(name, "0,0", "4,1"), cost, more)
        name = self.rooms(thing(properties(target="padd"), type="warp", x=5, y=5), *spots)
        self.assertIn("to 'padd', which is not", self.json("info", name)["read_as"]["not_used"])

    def test_an_entity_leads_to_the_point_that_is_its_target(self):
        for kind in "Teleport", "Door":
            name = self.save("a.ldtk", project(level("A", ["0010"], entities=[entity(
                kind, "a", 0, 0, target={"cx": 3, "cy": 0}, camera={"cx": 1, "cy": 0},
                owner={"entityIid": "b"}), entity("Guard", "b", 1, 0)])))
            self.assertEqual(self.cost(name, "0,0", "3,0"), 1)

    def test_doors_and_walls_share_their_groups_offset(self):
        door = thing(name="gate", type="door", x=15, y=5)
        name = self.save("a.tmx", tiled(4, 1, element(
            "group", tiles("Walls", ["1010"]), things("Things", door), offsetx=10)))
        self.assertEqual(self.walls(name), [".@.@"])
        self.assertEqual(self.json("info", name)["doors"], [{"name": "gate", "cells": [[2, 0]]}])

    def test_a_broken_link_is_an_error_only_if_its_class_was_named(self):
        for more, phrase in (properties(target_=9), "no other"), (properties(target_=2), "no open"):
            name = self.rooms(thing(more, id=1, type="warp", x=5, y=5), thing(id=2, x=25, y=5))
            self.assertRegex(self.call("info", name).stderr, f"object 1 of layer .* {phrase}")
            self.refused(["info", name, "--link-class", "warp"], "object 1", phrase)

    def test_a_table_keeps_its_doors_by_name(self):
        name = self.save("a.tmx", tiled(3, 3, tiles("Walls", ["000", "010", "000"]), things(
            "Walls", thing(name="north", type="IronDoor", x=10, y=0, width=10, height=10),
            thing(id=4, type="gate", x=15, y=25))))
        for source in name, self.bake(name):
            self.assertEqual(self.cost(source, "0,0", "2,0"), 2)
            self.assertEqual(self.cost(source, "0,0", "2,0", "--shut", "north"), 6)
            self.assertIsNone(self.cost(source, "0,0", "2,0", "--shut", "north", "--shut", "#4"))
            self.assertEqual(self.json("convert", source, "-o", "a.map")["lost"], ["doors"])


class Worlds(LevelTest):
    def tower(self):
        return self.save("a.ldtk", project(
            level("Hall", ["000", "010"], -3, 0, entities=[entity("Door", "d", 1, 0, name="hall")]),
            level("Yard", ["02", "00"], 0, 1, entities=[
                entity("Stairs", "a", 1, 1, up={"entityIid": "b"})]),
            level("Roof", ["000"], -3, 0, 5, [entity("Spot", "b", 0, 0)])))

    def test_ldtk_levels_join_by_position_and_depth(self):
        name = self.tower()
        info = self.json("info", name, "--level", "all", "--terrain", "mud=2")
        self.assertEqual([info[key] for key in ("width", "height", "floors", "nodes", "links")],
                         [5, 3, 2, 12, 2])
        self.assertEqual(info["read_as"]["levels"],
                         "'Hall' at 0,0,0, 'Yard' at 3,1,0, 'Roof' at 0,0,1")
        self.assertEqual(self.json("info", name, "--level", "Yard")["links"], 0)
        self.refused(["info", name], "--level all")

    def test_every_command_takes_floors(self):
        level_all = [self.tower(), "--level", "all"]
        trip = ["--from", "0,1,0", "--to", "2,0,1"]
        self.assertEqual(self.json("path", *level_all, *trip)["path"][-4:],
                         [[4, 2, 0], [0, 0, 1], [1, 0, 1], [2, 0, 1]])
        self.assertIsNone(self.json("path", *level_all, *trip, "--shut", "hall")["cost"])
        self.write("q.csv", "from_x,from_y,from_floor,to_x,to_y,to_floor,cost",
                   "0,1,0,2,0,1,10", "2,0,1,0,1,0,10")
        self.call("solve", *level_all, "q.csv", "--check")
        for method in "moves", "corners", "cuts":
            table = self.bake(*level_all, "--method", method)
            self.call("verify", table)
            self.call("solve", table, "q.csv", "--check")
        self.call("flood", *level_all, "--to", "2,0,1", "-o", "f.csv")
        self.assertEqual(self.read("f.csv").split()[1].split(b",")[0], b"10")
        self.write("s.csv", "x,y,floor", "0,1,0", "2,0,1")
        self.call("matrix", *level_all, "--sources", "s.csv", "--targets", "s.csv", "-o", "m.csv")
        self.assertEqual(self.read("m.csv").split(), [b"0,10", b"10,0"])
        self.call("draw", *level_all, *trip, "-o", "a.png")
        for algorithm in "dijkstra", "astar", "bhpa":
            self.call("solve", *level_all, "q.csv", "--algo", algorithm, "--check")
        self.write("l.csv", "from_x,from_y,from_floor,to_x,to_y,to_floor,cost", "0,0,0,4,2,1,1")
        self.refused(["info", *level_all, "--links", "l.csv"], "blocked cell 4,2,1")
        self.refused(["info", *level_all, "--turn-cost", 1], "floors")
        self.refused(["mesh", *level_all, "-o", "a.mesh"], "floors")

    def test_entities_block_if_their_layer_is_named(self):
        name = self.save("a.ldtk", project(level("A", ["1000"], entities=[
            entity("Crate", "a", 2, 0), entity("Warp", "b", 1, 0, to={"cx": 3, "cy": 0})])))
        both = ["--layer", "Collisions", "--layer", "Things"]
        self.assertEqual((self.walls(name), self.walls(name, *both)), (["@..."], ["@.@."]))
        self.assertEqual(self.cost(name, "1,0", "3,0", *both), 1)

    def test_linear_layouts_and_wall_layers(self):
        levels = [level(name, rows, -1, -1, more=[("Decor", ["11"])])
                  for name, rows in (("A", ["01"]), ("B", ["00"]))]
        for layout, rows in ("LinearHorizontal", [".@.."]), ("LinearVertical", [".@", ".."]):
            name = self.save("a.ldtk", project(*levels, worldLayout=layout))
            self.assertEqual(self.walls(name, "--level", "all"), rows)

    def test_a_tiled_world(self):
        def room(*parts):
            return tiled(2, 1, tiles("Walls", ["00"]), *parts)

        entry = things("Things", thing(name="entry", x=15, y=5))
        self.save("maps/a.tmx", room(entry, things("Ways", thing(
            properties(target_map="cellar", target="entry"), type="ladder", x=5, y=5))))
        self.save("maps/b.tmx", tiled(1, 2, tiles("Walls", ["0", "1"])))
        self.save("maps/cellar.tmx", room(entry, properties(depth=-1)))
        name = self.save("a.world", json.dumps({"type": "world", "maps": [
            {"fileName": f"maps/{stem}.tmx", "x": x, "y": 0}
            for stem, x in (("a", -20), ("b", 0), ("cellar", -20))]}))
        self.assertEqual(self.cost(name, "2,0,1", "0,0,0", "--level", "all"), 4)
        self.assertEqual(self.walls(name, "--level", "maps/b.tmx"), [".", "@"])
        self.save("maps/b.tmx", tiled(1, 2, tiles("Ground", ["1", "1"])))
        self.assertEqual(self.json("info", name)["nodes"], 6)
        plain = self.save("b.world", json.dumps({"maps": [{"fileName": "c.tmx", "x": 0, "y": 0},
                                                          {"fileName": "c.tmx", "x": 20, "y": 0}]}))
        self.save("c.tmx", tiled(2, 1, tiles("Rocks", ["01"])))
        self.assertEqual(self.walls(plain), [".@.@"])
        self.save("maps/b.tmx", tiled(1, 1, tiles("Walls", ["0"]), tilewidth=16))
        self.refused(["info", name], "'maps/b.tmx'", "differ in size")


@unittest.skipUnless((SHARED / "data/levels").is_dir(), "needs the published levels")
class PublishedLevels(MapFileTest):
    def test_open_cells(self):
        folder = SHARED / "data/levels"
        self.assertEqual(self.json("info", folder / "tiled/tuxemon-town.json")["nodes"], 909)
        info = self.json("info", folder / "ldtk/WorldMap_GridVania_layout.ldtk", "--level", "all")
        self.assertEqual((info["nodes"], info["floors"], info["links"]), (5428, 2, 10))
