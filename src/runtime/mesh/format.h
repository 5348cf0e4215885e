/* The constants of a mesh's table, which docs/formats.md specifies. */
#ifndef PB_RUNTIME_MESH_FORMAT_H
#define PB_RUNTIME_MESH_FORMAT_H

#include "runtime/format.h"

/* In the order that they are written. */
typedef enum pb_mesh_section {
    PB_MESH_META,
    PB_MESH_VERTICES,
    PB_MESH_HEIGHTS,
    PB_MESH_TRIANGLES,
    PB_MESH_CELL_FIRST,
    PB_MESH_CELL_TRIANGLES,
    PB_MESH_PAIRS,
    PB_MESH_ROWS,
    PB_MESH_RUNS,
    PB_MESH_FLOOR, /* the first six again, for what the mesh was shrunk from */
    PB_MESH_NODES = PB_MESH_FLOOR + PB_MESH_PAIRS,
    PB_MESH_LINK_COSTS,
    PB_MESH_AREA_COSTS,
    PB_MESH_FIRST_WEDGE,
    PB_MESH_WEDGES,
    PB_MESH_FIRST_ENTRY,
    PB_MESH_HUBS,
    PB_MESH_STEPS,
    PB_MESH_SECTION_COUNT
} pb_mesh_section;

static inline const char *pb_mesh_section_tag(unsigned section) {
    static const char tags[PB_MESH_SECTION_COUNT][5] = {
        "MESH", "VRTX", "HGHT", "TRIS", "CEL0", "CELT", "PAIR", "ROW0",
        "MOVE", "FLOR", "FVTX", "FHGT", "FTRI", "FCL0", "FCLT", "NODE",
        "LINK", "COST", "WDG0", "WDGS", "HUB0", "HUBS", "STEP"};
    return tags[section];
}

static inline unsigned pb_mesh_section_width(unsigned section) {
    if (section >= PB_MESH_NODES)
        return section <= PB_MESH_AREA_COSTS ? 8 : 4;
    section -= section >= PB_MESH_FLOOR ? PB_MESH_FLOOR : 0;
    return section <= PB_MESH_HEIGHTS ? 8 : section == PB_MESH_PAIRS ? 1 : 4;
}

/* The 8-byte items of the MESH section. */
typedef enum pb_mesh_field {
    PB_MESH_FIELD_CODING,
    PB_MESH_FIELD_UP,
    PB_MESH_FIELD_VERTICES,
    PB_MESH_FIELD_TRIANGLES,
    PB_MESH_FIELD_COLUMNS,
    PB_MESH_FIELD_ROWS,
    PB_MESH_FIELD_WELDED_VERTICES,
    PB_MESH_FIELD_FACES,
    PB_MESH_FIELD_COMPONENTS,
    PB_MESH_FIELD_LOW, /* doubles from here on */
    PB_MESH_FIELD_HIGH = PB_MESH_FIELD_LOW + 3,
    PB_MESH_FIELD_CELLS_PER_UNIT = PB_MESH_FIELD_HIGH + 3,
    PB_MESH_FIELD_AREA,
    PB_MESH_FIELD_RADIUS,
    PB_MESH_FIELD_COUNT
} pb_mesh_field;

#endif
