/* Finds out what a raster's coordinates measure, from GeoTIFF's keys (OGC 19-008) or from WKT. */
#include "formats/raster/crs.h"

#include <math.h>

#include "base/folder.h"
#include "formats/raster/wkt.h"
#include "map/georeference.h"
#include "text/whole_file.h"

enum {
    MODEL = 1024,
    RASTER_TYPE = 1025,
    GEOGRAPHIC_CODE = 2048,
    ANGULAR_UNIT = 2054,
    SEMI_MAJOR_AXIS = 2057,
    PROJECTED_CODE = 3072,
    PROJECTED_CITATION = 3073,
    PROJECTION_METHOD = 3075,
    LINEAR_UNIT = 3076,
    LINEAR_UNIT_SIZE = 3077,
    VERTICAL_CODE = 4096,
    VERTICAL_UNIT = 4099,
};
enum { PROJECTED = 1, GEOGRAPHIC = 2, USER_DEFINED = 32767, AREA = 1, POINT = 2 };
enum { IN_DOUBLES = 34736, IN_TEXT = 34737, COUNTS_BYTES = 16, MOST_WKT_BYTES = 1 << 15 };

#define WKT_PREFIX "ESRI PE String = "
#define FOOT 0.3048
#define SURVEY_FOOT (1200.0 / 3937)
#define STRETCHED                                                                                  \
    "the raster's projection stretches lengths, as Mercator's does; warp it to degrees or to a "   \
    "local one such as UTM, or set `units` to take its lengths as they are"
#define ODD_DEGREES "the raster's coordinates are not degrees on Earth; warp it to a projection"

static const struct {
    uint16_t code;
    double metres;
} known_units[] = {{9001, 1}, {9002, FOOT}, {9003, SURVEY_FOOT}, {9036, 1000}};
enum { UNIT_COUNT = sizeof known_units / sizeof *known_units };

static const uint16_t *find_key(const pb_geokeys *keys, unsigned id) {
    for (uint32_t at = 4; at + 4 <= keys->directory_count; at += 4)
        if (keys->directory[at] == id)
            return &keys->directory[at];
    return NULL;
}

/* These give 0 for a key that is absent. */

static unsigned code_of(const pb_geokeys *keys, unsigned id) {
    const uint16_t *key = find_key(keys, id);
    return key && !key[1] ? key[3] : 0;
}

static double double_of(const pb_geokeys *keys, unsigned id) {
    const uint16_t *key = find_key(keys, id);
    return key && key[1] == IN_DOUBLES && key[3] < keys->double_count ? keys->doubles[key[3]] : 0;
}

bool pb_pixel_is_point(const pb_geokeys *keys) {
    return code_of(keys, RASTER_TYPE) == POINT;
}

pb_shared_bytes *pb_pack_geokeys(const pb_geokeys *keys) {
    const uint32_t counts[] = {keys->directory_count, keys->double_count, keys->text_size, 0};
    const struct {
        const void *bytes;
        size_t size;
    } parts[] = {{counts, sizeof counts},
                 {keys->doubles, keys->double_count * sizeof *keys->doubles},
                 {keys->directory, keys->directory_count * sizeof *keys->directory},
                 {keys->text, keys->text_size}};
    pb_shared_bytes *crs =
        pb_share_bytes(NULL, COUNTS_BYTES + parts[1].size + parts[2].size + parts[3].size + 1);
    for (size_t i = 0, at = 0; crs && i < sizeof parts / sizeof *parts; at += parts[i++].size)
        if (parts[i].size)
            memcpy(crs->bytes + at, parts[i].bytes, parts[i].size);
    pb_geokeys copy = pb_unpack_geokeys(crs);
    if (pb_pixel_is_point(&copy))
        ((uint16_t *)find_key(&copy, RASTER_TYPE))[3] = AREA;
    return crs;
}

pb_geokeys pb_unpack_geokeys(const pb_shared_bytes *crs) {
    uint32_t counts[3];
    if (!crs || crs->size <= COUNTS_BYTES || crs->bytes[crs->size - 1])
        return (pb_geokeys){0};
    memcpy(counts, crs->bytes, sizeof counts);
    uint64_t directory = COUNTS_BYTES + 8 * (uint64_t)counts[1];
    uint64_t text = directory + 2 * (uint64_t)counts[0];
    if (text + counts[2] + 1 != crs->size || counts[0] > UINT16_MAX || counts[1] > UINT16_MAX)
        return (pb_geokeys){0};
    return (pb_geokeys){(const void *)(crs->bytes + directory),
                        (const void *)(crs->bytes + COUNTS_BYTES),
                        (const char *)crs->bytes + text,
                        counts[0],
                        counts[1],
                        counts[2]};
}

static void add_key(pb_geokeys *keys, uint16_t *room, unsigned id, unsigned where, unsigned value) {
    const uint16_t key[] = {(uint16_t)id, (uint16_t)where, 1, (uint16_t)value};
    memcpy(room + keys->directory_count, key, sizeof key);
    keys->directory_count += 4;
    room[3] = (uint16_t)(keys->directory_count / 4 - 1);
}

pb_geokeys pb_geokeys_of(const pb_georeference *at, uint16_t room[PB_GEOKEY_ROOM]) {
    const bool degrees = at->projection == PB_PROJECTION_DEGREES;
    const unsigned code = at->epsg < USER_DEFINED ? at->epsg : 0;
    if (!code && !degrees && (at->unit == 1 || at->unit == 0))
        return (pb_geokeys){0};
    pb_geokeys keys = {.directory = room, .doubles = &at->unit, .directory_count = 4};
    memcpy(room, (const uint16_t[]){1, 1, 0, 0}, 4 * sizeof *room);
    if (code || degrees)
        add_key(&keys, room, MODEL, 0, degrees ? GEOGRAPHIC : PROJECTED);
    add_key(&keys, room, RASTER_TYPE, 0, AREA);
    if (code)
        add_key(&keys, room, degrees ? GEOGRAPHIC_CODE : PROJECTED_CODE, 0, code);
    if (degrees)
        return keys;
    size_t unit = 0;
    while (unit < UNIT_COUNT && fabs(known_units[unit].metres / at->unit - 1) > 1e-9)
        unit++;
    add_key(&keys, room, LINEAR_UNIT, 0, unit < UNIT_COUNT ? known_units[unit].code : USER_DEFINED);
    keys.double_count = unit == UNIT_COUNT;
    if (keys.double_count)
        add_key(&keys, room, LINEAR_UNIT_SIZE, IN_DOUBLES, 0);
    return keys;
}

/* As a citation, which is how ArcGIS and GDAL put WKT into a GeoTIFF. */
static pb_status keep_wkt(pb_text *file, pb_list *text, pb_map_source *source, pb_error *error) {
    pb_span line = pb_span_of(WKT_PREFIX);
    pb_status status = PB_OK;
    while (status == PB_OK && line.bytes) {
        char *end = pb_list_extend(text, line.size + 1, 1);
        if (!end)
            return pb_fail_memory(error);
        memcpy(end, line.bytes, line.size);
        end[line.size] = '|';
        if (--text->count > MOST_WKT_BYTES)
            return PB_OK; /* which is no coordinate system */
        status = pb_text_filled_line(file, &line, error);
    }
    if (status != PB_OK)
        return status;
    const uint16_t directory[4][4] = {
        {1, 1, 0, 3},
        {MODEL, 0, 1, USER_DEFINED},
        {RASTER_TYPE, 0, 1, AREA},
        {PROJECTED_CITATION, IN_TEXT, (uint16_t)(text->count + 1), 0}};
    source->crs = pb_pack_geokeys(&(pb_geokeys){(const void *)directory, NULL, text->items, 16, 0,
                                                (uint32_t)text->count + 1});
    return source->crs ? PB_OK : pb_fail_memory(error);
}

pb_status pb_read_prj(const char *path, pb_map_source *source, pb_error *error) {
    size_t size = strlen(path) + 1;
    char *name = malloc(size);
    if (!name)
        return pb_fail_memory(error);
    memcpy(name, path, size);
    memcpy(name + size - sizeof "prj", path[size - 2] == 'C' ? "PRJ" : "prj", sizeof "prj");
    pb_text file = {0};
    pb_list text = {0};
    pb_status status = PB_OK;
    if (pb_identify_file(name).kind == PB_FILE_REGULAR) {
        pb_note_file(source->reading, name);
        if (pb_text_open(&file, name, NULL, NULL) == PB_OK &&
            keep_wkt(&file, &text, source, NULL) == PB_ERR_MEMORY)
            status = pb_fail_memory(error);
    }
    pb_text_close(&file);
    free(text.items);
    free(name);
    return status;
}

static bool is_earth(double radius) {
    return radius == 0 || fabs(radius / 6378137 - 1) < 2e-3;
}

static double known_unit(unsigned code, double otherwise) {
    for (size_t i = 0; i < UNIT_COUNT; i++)
        if (code == known_units[i].code)
            return known_units[i].metres;
    return otherwise;
}

static const char *wkt_of(const pb_geokeys *keys) {
    return keys->text ? strstr(keys->text, WKT_PREFIX) : NULL;
}

/* ArcInfo's form of a .prj has lines such as "Units METERS" and "Zunits FEET". */
static double arcinfo_unit(const char *text, bool vertical) {
    for (pb_span rest = pb_span_of(text); rest.size > 6; rest = pb_span_after(rest, 1)) {
        if (!pb_span_is((pb_span){rest.bytes + 1, 5}, "units") ||
            pb_span_is((pb_span){rest.bytes, 1}, "z") != vertical)
            continue;
        pb_span value = pb_span_trim(pb_span_after(rest, 6));
        return pb_span_starts(value, "FEET") ? SURVEY_FOOT : pb_span_starts(value, "METERS");
    }
    return 0;
}

/* These set the projection and unit, or return why they can't, or do neither. */

static const char *read_wkt(const char *wkt, pb_georeference *at) {
    pb_span projected = pb_wkt_node(wkt, "PROJCS[", "PROJCRS[");
    pb_span geographic = pb_wkt_node(wkt, "GEOGCS[", "GEOGCRS[");
    at->epsg = pb_wkt_code(projected.size ? projected : geographic);
    if (!projected.size && (geographic.size || strstr(wkt, "GEOGRAPHIC"))) {
        if (!is_earth(pb_wkt_number(geographic, "SPHEROID[")) || strstr(wkt, "[\"Grad") ||
            strstr(wkt, "[\"grad"))
            return ODD_DEGREES;
        at->projection = PB_PROJECTION_DEGREES;
    } else if (strstr(wkt, "Auxiliary_Sphere") || strstr(wkt, "Pseudo")) {
        at->projection = PB_PROJECTION_WEB_MERCATOR;
    } else if (strstr(wkt, "[\"Mercator") || strstr(wkt, "Cylindrical") ||
               strstr(wkt, "Equirect") || strstr(wkt, "Plate_Carree") ||
               strstr(wkt, "Sinusoidal") || strstr(wkt, "Mollweide")) {
        return STRETCHED;
    } else if (projected.size || arcinfo_unit(wkt, false) > 0) {
        at->unit = projected.size ? pb_wkt_number(projected, "UNIT[") : arcinfo_unit(wkt, false);
        at->projection = at->unit > 0 ? PB_PROJECTION_PLANE : PB_PROJECTION_UNKNOWN;
    }
    return NULL;
}

static bool is_listed(unsigned code, const uint16_t *list) {
    while (*list && *list != code)
        list++;
    return *list;
}

/* On WGS 84, ETRS89 or NAD83. A code implies its unit, but only a whole register knows the rest. */
static bool is_utm(uint32_t code) {
    return (code > 32600 && code < USER_DEFINED) || (code >= 25828 && code <= 25838) ||
           (code >= 26901 && code <= 26923);
}

static const char *read_projected(const pb_geokeys *keys, pb_georeference *at) {
    /* Mercator's, the cylindrical ones and the sinusoidal, by EPSG's code and by GeoTIFF's. */
    static const uint16_t codes[] = {3395, 3410, 3832,  3975,  3994, 4087,
                                     4088, 6933, 32662, 32663, 0};
    static const uint16_t methods[] = {7, 17, 20, 24, 28, 0};
    if (at->epsg == 3857 || at->epsg == 3785) {
        at->projection = PB_PROJECTION_WEB_MERCATOR;
        return NULL;
    }
    if (is_listed(at->epsg, codes) || is_listed(code_of(keys, PROJECTION_METHOD), methods))
        return STRETCHED;
    unsigned unit = code_of(keys, LINEAR_UNIT);
    at->unit = !unit && is_utm(at->epsg) ? 1 : known_unit(unit, double_of(keys, LINEAR_UNIT_SIZE));
    if (!(at->unit > 0))
        return "the raster does not state a unit of length that pathbake knows; give `units`";
    at->projection = PB_PROJECTION_PLANE;
    return NULL;
}

static const char *read_keys(const pb_geokeys *keys, pb_georeference *at) {
    unsigned model = code_of(keys, MODEL), angle = code_of(keys, ANGULAR_UNIT);
    unsigned code = code_of(keys, model == GEOGRAPHIC ? GEOGRAPHIC_CODE : PROJECTED_CODE);
    const char *wkt = wkt_of(keys);
    at->epsg = code < USER_DEFINED ? code : 0;
    if (wkt && !at->epsg)
        return read_wkt(wkt, at);
    if (model != GEOGRAPHIC)
        return model == PROJECTED || at->epsg || code_of(keys, LINEAR_UNIT)
                   ? read_projected(keys, at)
                   : NULL;
    if ((angle && angle != 9102 && angle != 9122) || !is_earth(double_of(keys, SEMI_MAJOR_AXIS)))
        return ODD_DEGREES;
    at->projection = PB_PROJECTION_DEGREES;
    return NULL;
}

double pb_height_unit(const pb_shared_bytes *crs) {
    /* NGVD29, NAVD88 and mean sea level. GDAL writes such a code without its unit. */
    static const uint16_t survey_feet[] = {5702, 6360, 8052, 0}, feet[] = {8050, 8228, 0};
    static const uint16_t metres[] = {5703, 5714, 7968, 0};
    pb_geokeys keys = pb_unpack_geokeys(crs);
    const char *wkt = wkt_of(&keys);
    unsigned code = code_of(&keys, VERTICAL_CODE);
    double unit = is_listed(code, survey_feet) ? SURVEY_FOOT
                  : is_listed(code, feet)      ? FOOT
                                               : is_listed(code, metres);
    unit = known_unit(code_of(&keys, VERTICAL_UNIT), unit);
    if (unit > 0 || !wkt)
        return unit;
    pb_span node = pb_wkt_node(wkt, "VERT_CS[", "VERTCRS[");
    unit = pb_wkt_number(node.size ? node : pb_wkt_node(wkt, "VERTCS[", NULL), "UNIT[");
    return unit > 0 && isfinite(unit) ? unit : arcinfo_unit(wkt, true);
}

/* A file that does not say is in metres, unless it could as well be in degrees. */
static const char *guess_units(pb_layout *layout) {
    pb_georeference *at = &layout->georeference;
    pb_point near = pb_grid_to_metres(layout, (pb_point){0.5, 0.5, 0});
    pb_point far =
        pb_grid_to_metres(layout, (pb_point){layout->width - 0.5, layout->height - 0.5, 0});
    bool fits = fmax(fabs(near.x), fabs(far.x)) <= 360 && fmax(fabs(near.y), fabs(far.y)) <= 90;
    if (fits && (fabs(at->transform[0]) < 1 ||
                 (fabs(at->transform[0]) <= 5 && layout->width * fabs(at->transform[0]) == 360)))
        return "the raster has no coordinate system, and its numbers may be degrees or metres; "
               "give `units`";
    at->projection = PB_PROJECTION_PLANE;
    return NULL;
}

static pb_status take_units(const char *units, pb_georeference *at, pb_error *error) {
    pb_span word = pb_span_of(units);
    bool degrees = pb_span_is(word, "degrees"), feet = pb_span_is(word, "feet");
    if (!degrees && !feet && !pb_span_is(word, "metres") && !pb_span_is(word, "meters"))
        return pb_fail(error, PB_ERR_ARGUMENT, "`units` is %s; expected metres, feet or degrees",
                       pb_quoted(word).text);
    at->projection = degrees ? PB_PROJECTION_DEGREES : PB_PROJECTION_PLANE;
    at->unit = feet ? FOOT : 1;
    return PB_OK;
}

pb_status pb_locate_raster(const char *path, const double transform[6],
                           const pb_read_options *options, pb_map_source *source, pb_error *error) {
    pb_layout *layout = &source->layout;
    pb_georeference *at = &layout->georeference;
    if (!pb_is_transform(transform)) {
        pb_release(source->crs);
        source->crs = NULL;
        return !options->in_metres && !options->units
                   ? PB_OK
                   : pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                                "the raster does not say where it lies, so it takes no %s",
                                options->units ? "`units`" : "`in_metres`");
    }
    *at = (pb_georeference){.unit = 1};
    memcpy(at->transform, transform, sizeof at->transform);
    source->aspect = pb_transform_aspect(transform);
    pb_geokeys keys = pb_unpack_geokeys(source->crs);
    const char *cause = read_keys(&keys, at);
    if (!cause && at->projection == PB_PROJECTION_UNKNOWN)
        cause = guess_units(layout);
    if (cause || !isfinite(at->unit))
        at->unit = 0;
    if (options->units && take_units(options->units, at, error) != PB_OK)
        return PB_ERR_ARGUMENT;
    pb_error failure;
    if (pb_place_raster(layout, &failure) == PB_OK || !options->in_metres)
        return PB_OK;
    return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0, "%s",
                      cause && !options->units ? cause : failure.message);
}
