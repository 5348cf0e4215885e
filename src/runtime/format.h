/* The constants of the table file, which docs/formats.md specifies. */
#ifndef PB_RUNTIME_FORMAT_H
#define PB_RUNTIME_FORMAT_H

#include <stdint.h>
#include <string.h>

#define PB_TABLE_MAGIC "\x89PBT\r\n\x1a\n"

enum {
    PB_TABLE_VERSION = 1,
    PB_CODING_RUNS = 1,
    PB_CODING_PACKED = 2,
    PB_CODING_HEADED = 3, /* packed, with a symbol for the heading */
    PB_CODING_CORNERS = 4,
    PB_CODING_CUTS = 5,
    PB_SECTION_ALIGNMENT = 8,
    PB_SITES_PER_WORD = 32, /* in the OPEN section */
};

/* Byte offsets in the header. */
enum {
    PB_HEADER_VERSION = 8,
    PB_HEADER_SECTIONS = 12,
    PB_HEADER_FILE_BYTES = 16,
    PB_HEADER_DIRECTORY_CRC = 24,
    PB_HEADER_CRC = 28,
    PB_HEADER_BYTES = 32,
};

/* Byte offsets in an entry of the directory, which follows the header. */
enum {
    PB_ENTRY_FLAGS = 4,
    PB_ENTRY_OFFSET = 8,
    PB_ENTRY_COUNT = 16,
    PB_ENTRY_WIDTH = 24,
    PB_ENTRY_CRC = 28,
    PB_ENTRY_BYTES = 32,
};

enum { PB_SECTION_SKIPPABLE = 1 }; /* an entry's flag: a reader that doesn't know it may go on */

/* The sections that describe the map, whatever the method. */
typedef enum pb_section_id {
    PB_SECTION_META,
    PB_SECTION_OPEN,
    PB_SECTION_COMPONENT,
    PB_SECTION_REACH_FIRST,
    PB_SECTION_REACH,
    PB_SECTION_DIRECTIONS,
    PB_SECTION_TERRAIN,
    PB_SECTION_PRICES,
    PB_SECTION_ARC_FIRST,
    PB_SECTION_ARC_HEAD,
    PB_SECTION_ARC_WEIGHT,
    PB_SECTION_COORDINATES,
    PB_SECTION_COUNT
} pb_section_id;

#define PB_MAP_TAGS "META OPEN COMP RCH0 RCHI DIRS TERR PRIC ARC0 ARCH ARCW XYCO"

/* The sections that name places, which only a map with ids or with a georeference has. */
enum { PB_PLACES_IDS, PB_PLACES_GEOREFERENCE, PB_PLACES_CRS, PB_PLACES_SECTIONS };

#define PB_PLACES_TAGS "NIDS GEOR GEOK"

/* The 8-byte items of GEOR, after the six doubles of the transform. The first is a double. */
enum { PB_GEOR_UNIT = 6, PB_GEOR_PROJECTION, PB_GEOR_EPSG, PB_GEOR_ITEMS };

/* The sections that only edits need, which a reader may skip. */
typedef enum pb_origin_section {
    PB_ORIGIN_FORBIDDEN,
    PB_ORIGIN_LINKS,
    PB_ORIGIN_CRAMPED,
    PB_ORIGIN_CRAMPED_COSTS,
    PB_ORIGIN_ARC_COSTS,
    PB_ORIGIN_WATER,
    PB_ORIGIN_SECTIONS
} pb_origin_section;

#define PB_ORIGIN_TAGS "FORB LINK CRMP CRMC ARCC WATR"

/* Two more such sections, in a table of a map that has doors. */
enum { PB_DOOR_NAMES, PB_DOOR_CELLS, PB_DOOR_SECTIONS };

#define PB_DOOR_TAGS "DOOR DORC"

/* Those of a measured grid, which a reader may skip too. */
typedef enum pb_measure_section {
    PB_MEASURE_SLOPES,
    PB_MEASURE_HEIGHTS,
    PB_MEASURE_ROW_LENGTHS,
    PB_MEASURE_SECTIONS
} pb_measure_section;

#define PB_MEASURE_TAGS "SLOP HGHT ROWL"

enum { PB_TAG_BYTES = 4 };

/* One of a list of tags. It does not end in a null. */
static inline const char *pb_tag_at(const char *tags, unsigned index) {
    return tags + (size_t)index * (PB_TAG_BYTES + 1);
}

static inline unsigned pb_tag_count(const char *tags) {
    return (unsigned)(strlen(tags) + 1) / (PB_TAG_BYTES + 1);
}

/* The 8-byte items of the META section. */
typedef enum pb_meta_field {
    PB_META_ROW_CODING,
    PB_META_MOVE_BITS,
    PB_META_KIND,
    PB_META_SITES,
    PB_META_WIDTH,
    PB_META_HEIGHT,
    PB_META_FIRST_NODE,
    PB_META_NODES,
    PB_META_COMPONENTS,
    PB_META_STRONG_COMPONENTS,
    PB_META_MOVES,
    PB_META_CORNERS,
    PB_META_STEP_COST,
    PB_META_AGENT_SIZE,
    PB_META_DIAGONAL, /* a double, as is the next */
    PB_META_SCALE,
    PB_META_RUNS, /* plain rows may go without it */
    PB_META_COUNT
} pb_meta_field;

/* The items that follow those, if the grid has a placement: its five doubles, then 0 or 1. */
enum { PB_META_PLACEMENT = PB_META_COUNT, PB_META_IN_METRES = PB_META_PLACEMENT + 5 };

/* Two more doubles, if the cells are not square or costs were rounded beyond 1e-6. */
enum { PB_META_ASPECT = PB_META_IN_METRES + 1, PB_META_MOVE_ERROR };

/* Four more if the grid is in layers; the last is a double. PB_KIND_LAYERED is then added to
 * PB_META_KIND, so that a release that knows no layers refuses the table. */
enum { PB_META_LAYERS = PB_META_MOVE_ERROR + 1, PB_META_GAP, PB_META_COMPASS, PB_META_TURN_COST };
enum { PB_KIND_LAYERED = 256 };

/* Added to PB_META_MOVES, so that a release that knows only square cells refuses the table. */
enum { PB_MOVES_NOT_SQUARE = 256 };

/* Added likewise for a measured grid, all of whose moves are arcs. */
enum { PB_MOVES_LEAPING = 512, PB_MOVES_SLOPED = 1024, PB_MOVES_BY_ROW = 2048 };

/* The 8-byte items of a terrain in the PRIC section. Square cells go without the last. */
enum { PB_PRICE_STRAIGHT, PB_PRICE_DIAGONAL, PB_PRICE_COST, PB_PRICE_DOWN, PB_PRICE_ITEMS };

/* Enough to number `count` things. */
static inline unsigned pb_bits_for(uint32_t count) {
    unsigned bits = 0;
    while (count > UINT64_C(1) << bits)
        bits++;
    return bits;
}

static inline uint64_t pb_padded_bytes(uint64_t bytes) {
    return (bytes + PB_SECTION_ALIGNMENT - 1) / PB_SECTION_ALIGNMENT * PB_SECTION_ALIGNMENT;
}

#endif
