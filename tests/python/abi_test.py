"""Every struct, enum, constant and function that the package mirrors, against the C headers."""

import ctypes
import re
import subprocess

from common import ROOT, PythonTest, np, pb
from pathbake import _abi, _library

HEADERS = re.sub(r"/\*.*?\*/", "", "".join(path.read_text() for path in
                                           (ROOT / "include/pathbake").glob("*.h")), flags=re.S)
ENUMS = dict(re.findall(r"typedef enum (\w+) \{(.*?)\}", HEADERS, re.S))
STRUCTS = dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", HEADERS, re.S))
MIRRORS = [kind for name, kind in vars(_abi).items()
           if name.startswith("pb_") and issubclass(kind, ctypes.Structure)]
SCALARS = {"void": None, "bool": ctypes.c_bool, "char": ctypes.c_char, "double": ctypes.c_double,
           "unsigned": ctypes.c_uint, "size_t": ctypes.c_size_t, "uint32_t": ctypes.c_uint32,
           "uint16_t": ctypes.c_uint16, "uint8_t": ctypes.c_uint8,
           "pb_site": ctypes.c_uint32, "uint64_t": ctypes.c_uint64, "int64_t": ctypes.c_int64,
           **dict.fromkeys(ENUMS, ctypes.c_int)}
WORDS = {
    "pb_table_method": ("PB_TABLE_", _abi.TABLE_METHODS),
    "pb_table_purpose": ("PB_FOR_", _abi.PURPOSES),
    "pb_status": ("PB_(ERR_)?", _abi.STATUSES),
    "pb_isa": ("PB_ISA_", _abi.ISAS),
    "pb_map_kind": ("PB_MAP_", _abi.KINDS),
    "pb_moves": ("PB_MOVES_", _abi.MOVES),
    "pb_corners": ("PB_CORNERS_", _abi.CORNERS),
    "pb_step_cost": ("PB_STEP_", _abi.STEP_COSTS),
    "pb_slope_cost": ("PB_SLOPE_", _abi.SLOPE_COSTS),
    "pb_unknown": ("PB_UNKNOWN_", _abi.UNKNOWNS),
    "pb_projection_kind": ("PB_PROJECTION_", _abi.PROJECTIONS),
    "pb_up": ("PB_UP_", _abi.UPS),
    "pb_expectation": ("PB_EXPECT_", _abi.EXPECTATIONS),
    "pb_flood_direction": ("PB_FLOOD_", _abi.FLOOD_DIRECTIONS),
    "pb_matrix_method": ("PB_MATRIX_", _abi.MATRIX_METHODS),
    "pb_falloff": ("PB_FALLOFF_", _abi.FALLOFFS),
    "pb_optimize": ("PB_OPTIMIZE_", _abi.OPTIMIZE),
}


def enum_values(name, prefix):
    return {re.sub(prefix, "", constant): int(value)
            for constant, value in re.findall(r"(\w+) =\s+(\d+)", ENUMS[name])}


def allowed_types(declared):
    """The ctypes that may stand for a C type."""
    words = re.sub(r"\b(const|struct)\b", " ", declared).replace("*", " * ").split()
    if words[-1] != "*":
        return [SCALARS[words[0]] if words[0] in SCALARS else getattr(_abi, words[0], words[0])]
    if words == ["char", "*"]:
        return [ctypes.c_char_p]
    targets = allowed_types(" ".join(words[:-1]))
    return [ctypes.c_void_p, *(ctypes.POINTER(kind) for kind in targets if isinstance(kind, type))]


def declared_fields(struct):
    for statement in STRUCTS[struct].replace("*const ", "*").split(";")[:-1]:
        base, names = re.fullmatch(r"\s*((?:const |struct )?\w+) (.*)", statement, re.S).groups()
        for name in names.split(","):
            stars, name, length = re.fullmatch(r"\s*(\**)(\w+)(?:\[(\d+)\])?", name).groups()
            kinds = allowed_types(base + stars) + [ctypes.c_size_t] * bool(stars)
            yield name, [kind * int(length) for kind in kinds] if length else kinds


class Abi(PythonTest):
    def test_struct_fields(self):
        for mirror in MIRRORS:
            with self.subTest(mirror.__name__):
                declared = dict(declared_fields(mirror.__name__))
                self.assertEqual([name for name, _ in mirror._fields_], list(declared))
                for name, kind in mirror._fields_:
                    self.assertIn(kind, declared[name], name)

    def test_sizes_offsets_and_constants_by_the_compiler(self):
        claims = [f"PB_{name} == {value}{'u' * isinstance(value, int)}"
                  for name, value in vars(_abi).items() if isinstance(value, (int, float))]
        claims += [f"sizeof({name}) == sizeof(int)" for name in ENUMS]
        claims += ["_Generic((pb_progress_fn)0, bool (*)(const pb_progress *, void *): 1)"]
        for mirror in MIRRORS:
            claims.append(f"sizeof({mirror.__name__}) == {ctypes.sizeof(mirror)}")
            claims += [f"offsetof({mirror.__name__}, {name}) == {getattr(mirror, name).offset}"
                       for name, _ in mirror._fields_]
        source = "#include <pathbake/pathbake.h>\n" + "".join(
            f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
        result = subprocess.run(["cc", "-fsyntax-only", "-I", ROOT / "include", "-xc", "-"],
                                input=source, text=True, capture_output=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_enums(self):
        for name, (prefix, words) in WORDS.items():
            values = {word: value for word, value in enum_values(name, prefix).items()
                      if not word.startswith("POINTS_")}  # a router's, which Python never meets
            self.assertEqual({word.upper().replace("-", "_"): i for i, word in enumerate(words)},
                             values)
        self.assertEqual({flow.name: flow for flow in pb.Flow}, enum_values("pb_flow", "PB_FLOW_"))
        self.assertEqual({"FOUND" if status == 0 else status.name: status for status in pb.Status},
                         enum_values("pb_outcome", "PB_"))
        for i, kind in enumerate(map(np.dtype, _abi.MATRIX_TYPES)):
            self.assertEqual(enum_values("pb_dtype", "PB_DTYPE_")[
                f"{kind.kind.upper()}{8 * kind.itemsize}"], i)
        mirrored = [words for words in vars(_abi).values() if isinstance(words, tuple)]
        self.assertCountEqual(mirrored, [_abi.MATRIX_TYPES, *(w for _, w in WORDS.values())])

    def test_functions(self):
        prototypes = {name: (result, parameters) for result, name, parameters in
                      re.findall(r"^PB_API ([\w *]*?)(\w+)\((.*?)\);", HEADERS, re.S | re.M)}
        for name in _library.SIGNATURES:
            with self.subTest(name):
                function, (result, parameters) = getattr(_library.lib, name), prototypes[name]
                declared = [re.sub(r"\w+\[\d+\]$", "*x", text.strip())
                            for text in parameters.split(",") if text != "void"]
                self.assertIn(function.restype, allowed_types(result))
                self.assertEqual(len(function.argtypes), len(declared))
                for kind, text in zip(function.argtypes, declared):
                    self.assertIn(kind, allowed_types(re.sub(r"\w+$", "", text)), text)

    def test_every_function_in_use_is_declared(self):
        source = "".join(path.read_text() for path in ROOT.glob("src/python/pathbake/*.py"))
        used = set(re.findall(r'(?:lib\.|_flow\("|_maker = ")(pb_\w+)', source))
        self.assertEqual(used, {name for name in _library.SIGNATURES if "_default" not in name})
