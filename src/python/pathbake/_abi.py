"""The C headers' enums and structs, under their C names. A test holds them to the headers."""

from __future__ import annotations

import ctypes
from ctypes import c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p
from ctypes import c_uint32 as u32
from ctypes import c_uint64 as u64
from enum import IntEnum
from typing import Any

NO_SITE = 2**32 - 1
MAX_SITES = 2**30
MAX_THREADS = 1024
TABLE_UNCHECKED = 1
TABLE_IN_METRES = 2
TABLE_MAPPED = 4
LIVE_TURNS = 1
LIVE_SMOOTH = 2
LIVE_NEAREST = 4
VERIFY_ALL = 2**64 - 1
FLEE_FACTOR = -1.2
PLACE_METRE = 1e9
WATER = -1e-300

# The words for an enum's values, from 0 up.
STATUSES = ("ok", "argument", "path", "format", "damaged", "version", "limit", "memory", "system",
            "cancelled")
ISAS = ("auto", "scalar", "avx2", "avx512", "neon")
KINDS = ("grid", "graph")
MOVES = ("8", "4", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "16")
SLOPE_COSTS = ("tobler", "distance")
CORNERS = ("never", "one", "always")
STEP_COSTS = ("mean", "enter", "mean4")
PROJECTIONS = ("unknown", "plane", "degrees", "web-mercator")
UNKNOWNS = ("blocked", "open")
UPS = ("flat", "y", "z")
EXPECTATIONS = ("nothing", "cost", "no-path")
FLOOD_DIRECTIONS = ("to-goals", "from-sources")
MATRIX_METHODS = ("auto", "floods", "lanes", "dissection", "floyd-warshall")
MATRIX_TYPES = ("float64", "float32", "uint32", "uint16")
FALLOFFS = ("gaussian", "constant", "linear")
OPTIMIZE = ("size", "speed")
TABLE_METHODS = ("auto", "moves", "corners", "cuts")
PURPOSES = ("paths", "costs")


class Status(IntEnum):
    """What became of a query. Of the four reasons for no path, the first that applies is given."""

    OK = 0
    OUT_OF_BOUNDS = 1
    START_BLOCKED = 2
    GOAL_BLOCKED = 3
    NO_PATH = 4
    BAD_TABLE = 5
    NEAREST = 6
    OVER_BUDGET = 7


class Flow(IntEnum):
    """A step downhill in a flood. East is the next column and south the next row."""

    EAST = 0
    SOUTH = 1
    WEST = 2
    NORTH = 3
    SOUTH_EAST = 4
    SOUTH_WEST = 5
    NORTH_WEST = 6
    NORTH_EAST = 7
    ARC = 8
    END = 9
    KNIGHT = 10  # the first of the knight's eight
    NONE = 255


class Struct(ctypes.Structure):
    """One that starts with `size` is born with that set."""

    def __init__(self) -> None:
        if self._fields_[0][0] == "size":
            self.size = ctypes.sizeof(self)


def _fields(**types: Any) -> list[tuple[str, Any]]:
    return [(name.rstrip("_"), kind) for name, kind in types.items()]


class pb_error(Struct):
    _fields_ = _fields(status=c_int, message=c_char * 1020)


class pb_progress(Struct):
    _fields_ = _fields(stage=c_char_p, done=u64, total=u64)


pb_progress_fn = ctypes.CFUNCTYPE(c_bool, ctypes.POINTER(pb_progress), c_void_p)


class pb_engine_options(Struct):
    _fields_ = _fields(size=c_size_t, threads=c_uint, isa=c_int, max_memory=c_size_t,
                       progress=pb_progress_fn, progress_context=c_void_p)


class pb_placement(Struct):
    _fields_ = _fields(cell_size=c_double, origin_x=c_double, origin_y=c_double, cos_yaw=c_double,
                       sin_yaw=c_double)


class pb_georeference(Struct):
    _fields_ = _fields(transform=c_double * 6, unit=c_double, projection=c_int, epsg=u32)


class pb_layout(Struct):
    _fields_ = _fields(kind=c_int, sites=u32, width=u32, height=u32, first_node=u32, in_metres=u32,
                       agent_size=u32, layers=ctypes.c_uint16, layer_gap=ctypes.c_uint8,
                       compass=ctypes.c_uint8, placement=pb_placement, mesh=c_void_p, ids=c_void_p,
                       georeference=pb_georeference)


class pb_rules(Struct):
    _fields_ = _fields(moves=c_int, corners=c_int, step_cost=c_int, agent_size=u32,
                       diagonal=c_double, aspect=c_double, reserved=u32 * 2)


class pb_map_info(Struct):
    _fields_ = _fields(size=c_size_t, layout=pb_layout, rules=pb_rules, nodes=u32, components=u32,
                       strong_components=u32, terrains=u32, arcs=u32, scale=c_double,
                       move_error=c_double, unused_links=u32, turn_cost=c_double,
                       cell_size=c_double, max_slope=c_double, slope_cost=c_int)


class pb_query(Struct):
    _fields_ = _fields(from_=u32, to=u32)


class pb_goals_query(Struct):
    _fields_ = _fields(from_=u32, goal_count=u32, goals=c_size_t)  # NumPy has no pointer type


class pb_answer(Struct):
    _fields_ = _fields(cost=c_double, length=u32, outcome=c_int)


class pb_arc(Struct):
    _fields_ = _fields(from_=u32, to=u32, cost=c_double)


class pb_edit(Struct):
    _fields_ = _fields(site=u32, to=u32, cost=c_double)


class pb_door(Struct):
    _fields_ = _fields(name=c_char_p, cells=c_void_p, cell_count=c_size_t)


class pb_map_options(Struct):
    _fields_ = _fields(size=c_size_t, rules=pb_rules, links=c_void_p, link_count=c_size_t,
                       forbidden=c_void_p, forbidden_count=c_size_t, first_node=u32,
                       coordinates=c_void_p, doors=c_void_p, door_count=c_size_t,
                       elevation=c_void_p, cell_size=c_double, max_slope=c_double,
                       slope_cost=c_int, row_lengths=c_void_p,
                       turn_cost=c_double, headings=c_bool,
                       ids=c_void_p, names=c_void_p)


class pb_read_options(Struct):
    _fields_ = _fields(size=c_size_t, rules=pb_rules, terrain=c_char_p, links_path=c_char_p,
                       forbid_path=c_char_p, layer=c_char_p, level=c_char_p, unknown=c_int,
                       in_metres=c_bool, up=c_int, snap=c_double, radius=c_double,
                       named_nodes=c_bool, header=c_char_p, cost_column=c_char_p,
                       direction_column=c_char_p, directions=c_char_p, as_picture=c_bool,
                       layers=ctypes.POINTER(c_char_p), layer_count=c_size_t, solid=c_char_p,
                       subdivide=u32, link_class=c_char_p, door_class=c_char_p,
                       elevation_path=c_char_p, cell_size=c_double, max_slope=c_double,
                       slope_cost=c_int,
                       turn_cost=c_double, headings=c_bool, inflate=c_double,
                       cost_scaling=c_double, cost_multiplier=c_double, keepout_path=c_char_p,
                       speed_path=c_char_p, speed_base=c_double, speed_multiplier=c_double,
                       ids=c_bool, units=c_char_p)


class pb_fact(Struct):
    _fields_ = _fields(key=c_char_p, text=c_char_p, number=c_double)


class pb_write_options(Struct):
    _fields_ = _fields(size=c_size_t, scale=c_double)


class pb_write_report(Struct):
    _fields_ = _fields(size=c_size_t, lost=u32, coordinates=c_bool, fractions=c_bool, arcs=u64)


class pb_place(Struct):
    _fields_ = _fields(x=ctypes.c_int64, y=ctypes.c_int64, z=ctypes.c_int64)


class pb_point(Struct):
    _fields_ = _fields(x=c_double, y=c_double, z=c_double)


class pb_query_row(Struct):
    _fields_ = _fields(query=pb_query, from_=pb_place, to=pb_place, line=u64, expectation=c_int,
                       path_fault=u32, expected=c_double, tolerance=c_double)


class pb_solver_options(Struct):
    _fields_ = _fields(size=c_size_t, algorithm=c_int, expected_queries=u64,
                       heuristic_weight=c_double, max_expansions=u64, paths=c_bool, nearest=c_bool,
                       smooth=c_bool, effort=c_bool, trek=c_void_p)


class pb_solver_info(Struct):
    _fields_ = _fields(size=c_size_t, uses_table=c_bool, algorithm=c_int, workers=c_uint,
                       blocks_rebuilt=u32, prepare_seconds=c_double, seconds=c_double,
                       memory_bytes=c_size_t, floods=u64, flooded_queries=u64)


class pb_seed(Struct):
    _fields_ = _fields(site=u32, start=c_double)


class pb_flood_options(Struct):
    _fields_ = _fields(size=c_size_t, direction=c_int, seed_capacity=c_size_t, share=c_void_p,
                       memory=c_void_p, memory_size=c_size_t)


class pb_repair_report(Struct):
    _fields_ = _fields(size=c_size_t, touched=u64, restarted=c_bool)


class pb_matrix_options(Struct):
    _fields_ = _fields(size=c_size_t, sources=c_void_p, source_count=c_size_t, targets=c_void_p,
                       target_count=c_size_t, type=c_int, scale=c_double, method=c_int)


class pb_matrix_report(Struct):
    _fields_ = _fields(size=c_size_t, rows=u64, columns=u64, bytes=u64, blocked_sources=u64,
                       blocked_targets=u64, method=c_int, lane_bits=c_uint, workers=c_uint,
                       prepare_seconds=c_double, seconds=c_double, write_seconds=c_double)


class pb_source(Struct):
    _fields_ = _fields(x=c_double, y=c_double, amplitude=c_double, sigma=c_double, falloff=c_int,
                       reserved=u32)


class pb_field_options(Struct):
    _fields_ = _fields(size=c_size_t, threshold=c_double, capacity=c_double)


class pb_table(Struct):
    _fields_ = _fields(opaque=u64 * 128)


class pb_cursor(Struct):
    _fields_ = _fields(opaque=u32 * 32)


class pb_table_info(Struct):
    _fields_ = _fields(size=c_size_t, version=u32, row_coding=u32, runs=u64, bytes=u64,
                       method=c_int)


class pb_bake_options(Struct):
    _fields_ = _fields(size=c_size_t, wide_lanes=c_bool, optimize=c_int,
                       checkpoint_seconds=c_double, method=c_int, purpose=c_int, max_size=u64)


class pb_bake_estimate(Struct):
    _fields_ = _fields(size=c_size_t, seconds=c_double, memory_bytes=u64, table_bytes=u64,
                       spilled_bytes=u64, runs=u64, nodes=u32, workers=c_uint,
                       spent_seconds=c_double, method=c_int)


class pb_verify_options(Struct):
    _fields_ = _fields(size=c_size_t, samples=u64, seed=u64)


class pb_verify_report(Struct):
    _fields_ = _fields(size=c_size_t, goals=u64, pairs=u64, wrong=u64, first_wrong=pb_query,
                       prepare_seconds=c_double, seconds=c_double)
