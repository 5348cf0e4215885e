"""Loads libpathbake, declares its functions, and owns what they make.

ctypes releases the GIL for the length of every call.
"""

from __future__ import annotations

import ctypes
import os
import weakref
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint, c_uint32, c_void_p
from typing import Any, Callable, TypeVar

from . import _abi as c
from . import errors

Options = TypeVar("Options", bound=c.Struct)

_FILE = os.environ.get("PATHBAKE_LIBRARY") or os.path.join(os.path.dirname(__file__),
                                                           "libpathbake.so")
try:
    lib = ctypes.CDLL(_FILE)
except OSError as failure:
    raise ImportError(f"{failure}. Install pathbake with pip, or set PATHBAKE_LIBRARY to the path "
                      "of a libpathbake.so") from None

# Each function's result and parameters. One that returns a _status ends with a pb_error too.
_status = object()
_ptr = c_void_p
_ends, _rectangle = (c_uint32,) * 2, (c_uint32,) * 4
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "pb_version": (c_char_p,),
    "pb_engine_create": (_status, POINTER(c.pb_engine_options), _ptr),
    "pb_engine_destroy": (None, _ptr),
    "pb_engine_threads": (c_uint, _ptr),
    "pb_engine_isa": (c_int, _ptr),
    "pb_engine_cancel": (None, _ptr),
    "pb_engine_resume": (None, _ptr),
    "pb_map_read_noted": (_status, c_char_p, POINTER(c.pb_read_options), _ptr, _ptr),
    "pb_reading_fact": (POINTER(c.pb_fact), _ptr, c_size_t),
    "pb_reading_warning": (c_char_p, _ptr, c_size_t),
    "pb_reading_node_name": (c_char_p, _ptr, c_size_t),
    "pb_reading_destroy": (None, _ptr),
    "pb_map_from_costs": (_status, c_uint32, c_uint32, _ptr, POINTER(c.pb_map_options), _ptr),
    "pb_map_from_symbols": (_status, c_uint32, c_uint32, _ptr, _ptr, POINTER(c.pb_map_options),
                            _ptr),
    "pb_map_from_arcs": (_status, c_uint32, _ptr, c_size_t, POINTER(c.pb_map_options), _ptr),
    "pb_floors_layout": (_status, c_uint32, c_uint32, c_uint32, POINTER(c.pb_layout)),
    "pb_map_from_floors": (_status, c_uint32, c_uint32, c_uint32, _ptr, POINTER(c.pb_map_options),
                           _ptr),
    "pb_raster_layout": (_status, c_uint32, c_uint32, POINTER(c.pb_georeference),
                         POINTER(c.pb_layout)),
    "pb_map_from_raster": (_status, c_uint32, c_uint32, _ptr, POINTER(c.pb_georeference),
                           POINTER(c.pb_map_options), _ptr),
    "pb_raster_write": (_status, _ptr, c_char_p, _ptr, c_size_t),
    "pb_map_pack": (c_size_t, _ptr, _ptr),
    "pb_map_unpack": (_status, _ptr, c_size_t, _ptr),
    "pb_map_from_table": (_status, _ptr, _ptr),
    "pb_map_edit": (_status, _ptr, _ptr, c_size_t, _ptr),
    "pb_map_destroy": (None, _ptr),
    "pb_map_layout": (POINTER(c.pb_layout), _ptr),
    "pb_map_describe": (_status, _ptr, POINTER(c.pb_map_info)),
    "pb_map_door": (POINTER(c.pb_door), _ptr, c_size_t),
    "pb_map_costs": (c_bool, _ptr, _ptr),
    "pb_map_arcs": (c_size_t, _ptr, _ptr, c_size_t),
    "pb_map_write": (_status, _ptr, _ptr, c_char_p, POINTER(c.pb_write_options),
                     POINTER(c.pb_write_report)),
    "pb_loss_text": (c_char_p, c_int),
    "pb_place_axes": (c_size_t, POINTER(c.pb_layout)),
    "pb_point_site": (c_uint32, POINTER(c.pb_layout), c.pb_point),
    "pb_site_point": (c.pb_point, POINTER(c.pb_layout), c_uint32),
    "pb_query_reader_open": (_status, c_char_p, POINTER(c.pb_layout), _ptr),
    "pb_query_reader_read": (_status, _ptr, _ptr, c_size_t, POINTER(c_size_t)),
    "pb_query_reader_close": (None, _ptr),
    "pb_algorithm_name": (c_char_p, c_int),
    "pb_algorithm_parse": (_status, c_char_p, POINTER(c_int)),
    "pb_solver_from_map": (_status, _ptr, _ptr, POINTER(c.pb_solver_options), _ptr),
    "pb_solver_from_table": (_status, _ptr, _ptr, POINTER(c.pb_solver_options), _ptr),
    "pb_solver_from_live": (_status, _ptr, _ptr, POINTER(c.pb_solver_options), _ptr),
    "pb_solver_destroy": (None, _ptr),
    "pb_solver_describe": (None, _ptr, POINTER(c.pb_solver_info)),
    "pb_solve": (_status, _ptr, _ptr, c_size_t, _ptr),
    "pb_solve_goals": (_status, _ptr, _ptr, c_size_t, _ptr),
    "pb_solver_copy_paths": (None, _ptr, _ptr, _ptr),
    "pb_flood_create": (_status, _ptr, POINTER(c.pb_flood_options), _ptr),
    "pb_flood_destroy": (None, _ptr),
    "pb_flood_start": (_status, _ptr, _ptr, c_size_t, c_double),
    "pb_flood_start_fleeing": (_status, _ptr, _ptr, _ptr, c_double),
    "pb_flood_run": (_status, _ptr, _ptr),
    "pb_flood_repair": (_status, _ptr, _ptr, _ptr, POINTER(c.pb_repair_report)),
    "pb_flood_costs": (None, _ptr, _ptr),
    "pb_flow_directions": (_status, _ptr, _ptr, _ptr),
    "pb_flow_next": (_status, _ptr, _ptr, _ptr),
    "pb_flow_labels": (_status, _ptr, _ptr, _ptr),
    "pb_flow_path": (_status, _ptr, c_uint32, _ptr, c_size_t, POINTER(c_size_t)),
    "pb_matrix_measure": (_status, _ptr, POINTER(c.pb_matrix_options), POINTER(c.pb_matrix_report)),
    "pb_matrix_fill": (_status, _ptr, _ptr, POINTER(c.pb_matrix_options), _ptr, c_size_t, _ptr),
    "pb_field_create": (_status, _ptr, _ptr, _ptr, c_size_t, POINTER(c.pb_field_options), _ptr),
    "pb_field_destroy": (None, _ptr),
    "pb_field_values": (_ptr, _ptr),
    "pb_field_add": (_status, _ptr, _ptr, POINTER(c_size_t)),
    "pb_field_move": (_status, _ptr, c_size_t, c_double, c_double),
    "pb_field_remove": (_status, _ptr, c_size_t),
    "pb_bake_file": (_status, _ptr, _ptr, POINTER(c.pb_bake_options), c_char_p, _ptr),
    "pb_bake_memory": (_status, _ptr, _ptr, POINTER(c.pb_bake_options), _ptr, POINTER(c_size_t),
                       _ptr),
    "pb_bake_free": (None, _ptr),
    "pb_estimate_bake": (_status, _ptr, _ptr, POINTER(c.pb_bake_options),
                         POINTER(c.pb_bake_estimate)),
    "pb_bake_shard": (_status, _ptr, _ptr, POINTER(c.pb_bake_options), c_uint32, c_uint32,
                      c_char_p, _ptr),
    "pb_merge_shards": (_status, _ptr, POINTER(c_char_p), c_size_t, c_char_p, _ptr),
    "pb_table_open": (_status, _ptr, c_char_p, c_uint),
    "pb_table_open_memory": (_status, _ptr, _ptr, c_size_t, c_uint),
    "pb_table_close": (None, _ptr),
    "pb_table_describe": (None, _ptr, POINTER(c.pb_table_info), POINTER(c.pb_map_info)),
    "pb_table_path": (c.pb_answer, _ptr, c_uint32, c_uint32, _ptr, c_size_t),
    "pb_table_turns": (c.pb_answer, _ptr, c_uint32, c_uint32, _ptr, c_size_t),
    "pb_table_costs": (None, _ptr, _ptr, c_size_t, _ptr),
    "pb_table_costs_to": (None, _ptr, _ptr, c_size_t, c_uint32, _ptr),
    "pb_cursor_start": (c_int, POINTER(c.pb_cursor), _ptr, c_uint32, c_uint32),
    "pb_cursors_next": (None, _ptr, c_size_t, _ptr, _ptr),
    "pb_table_next": (c_int, _ptr, c_uint32, c_uint32, POINTER(c_uint32)),
    "pb_table_line_cost": (c_double, _ptr, *_ends),
    "pb_table_smooth": (c_double, _ptr, _ptr, POINTER(c_uint32)),
    "pb_table_nearest": (c_uint32, _ptr, *_ends),
    "pb_live_from_table": (_status, _ptr, _ptr, _ptr),
    "pb_live_from_map": (_status, _ptr, _ptr, _ptr),
    "pb_live_destroy": (None, _ptr),
    "pb_live_fill": (_status, _ptr, *_rectangle, c_double),
    "pb_live_patch": (_status, _ptr, *_rectangle, _ptr),
    "pb_live_restore": (_status, _ptr, *_rectangle),
    "pb_live_edit": (_status, _ptr, _ptr, c_size_t),
    "pb_live_set_link": (_status, _ptr, *_ends, c_double),
    "pb_live_set_door": (_status, _ptr, c_char_p, c_bool),
    "pb_live_door": (POINTER(c.pb_door), _ptr, c_size_t),
    "pb_live_door_is_shut": (c_bool, _ptr, c_char_p),
    "pb_live_revision": (c_uint32, _ptr),
    "pb_live_cell_cost": (c_double, _ptr, c_uint32),
    "pb_live_link_cost": (c_double, _ptr, *_ends),
    "pb_live_is_open": (c_bool, _ptr, c_uint32),
    "pb_live_line_cost": (c_double, _ptr, *_ends),
    "pb_live_check_path": (c_size_t, _ptr, _ptr, c_size_t, c_uint, _ptr),
    "pb_live_searcher_create": (_status, _ptr, _ptr),
    "pb_live_searcher_destroy": (None, _ptr),
    "pb_live_path": (_status, _ptr, *_ends, c_uint, c_uint32, _ptr, c_size_t, POINTER(c.pb_answer)),
    "pb_live_nearest": (_status, _ptr, *_ends, POINTER(c_uint32)),
    "pb_live_would_cut": (_status, _ptr, *_rectangle, _ptr, c_size_t, _ptr, POINTER(c_size_t)),
    "pb_live_flow_create": (_status, _ptr, _ptr, c_size_t, _ptr),
    "pb_live_flow_destroy": (None, _ptr),
    "pb_live_flow_aim": (_status, _ptr, _ptr, c_size_t),
    "pb_live_flow_next": (c_uint32, _ptr, c_uint32),
    "pb_live_flow_read": (None, _ptr, _ptr, _ptr),
    "pb_table_verify": (_status, _ptr, _ptr, POINTER(c.pb_verify_options),
                        POINTER(c.pb_verify_report)),
}
SIGNATURES.update({f"{name}_default": (None, POINTER(struct), c_size_t)
                   for name, struct in vars(c).items() if name.endswith("_options")})


def _declare(name: str, result: Any, *parameters: Any) -> None:
    try:
        function = getattr(lib, name)
    except AttributeError:
        raise ImportError(f"{_FILE} has no {name}: it is not of this package's release") from None
    if result is _status:
        result, parameters = c_int, (*parameters, POINTER(c.pb_error))
    function.restype, function.argtypes = result, parameters


for _name, _signature in SIGNATURES.items():
    _declare(_name, *_signature)

_EXCEPTIONS = {"argument": errors.ArgumentError, "path": errors.PathError,
               "format": errors.FormatError, "damaged": errors.DamagedError,
               "version": errors.VersionError, "limit": errors.LimitError,
               "memory": errors.OutOfMemoryError, "system": errors.SystemFailure}


def decode(text: bytes) -> str:
    return text.decode(errors="backslashreplace")


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function that takes a pb_error last, and raises its failure."""
    error = c.pb_error()
    status = function(*arguments, error)
    if status:
        raise _EXCEPTIONS.get(c.STATUSES[status], errors.Error)(decode(error.message))


def defaults(struct: type[Options]) -> Options:
    options = struct()
    getattr(lib, f"{struct.__name__}_default")(options, ctypes.sizeof(options))
    return options


def _release(destroy: Callable[[int], object], pointer: c_void_p, _needs: object) -> None:
    address, pointer.value = pointer.value, None
    if address:
        destroy(address)


class Handle:
    """Owns an object of the library's, and keeps alive what that one needs.

    Only the loss of the last reference frees it, and a call holds one to each of its arguments, so
    no thread can free what another is using.
    """

    def __init__(self, destroy: Callable[[int], object], *needs: object) -> None:
        self.pointer = c_void_p()
        self.out = ctypes.byref(self.pointer)  # where a maker puts the object
        # Unlike __del__, this frees in order within a cycle. At exit, a thread may be using it.
        self.finalizer = weakref.finalize(self, _release, destroy, self.pointer, needs)
        self.finalizer.atexit = False

    @property
    def _as_parameter_(self) -> c_void_p:
        if not self.pointer:  # another object's __del__ has brought it back from the garbage
            raise errors.Error("the object has been freed")
        return self.pointer
