/* Finds a node by its keyword and its brackets. The text is not checked. */
#include "formats/raster/wkt.h"

#include "base/number.h"

/* To the bracket that closes the first one, or to the text's end. */
static pb_span node_at(const char *start) {
    size_t size = 0, depth = 0;
    for (bool quoted = false; start[size];) {
        char next = start[size++];
        quoted ^= next == '"';
        depth += !quoted && next == '[';
        if (!quoted && next == ']' && depth-- <= 1)
            break;
    }
    return (pb_span){start, size};
}

pb_span pb_wkt_node(const char *wkt, const char *opening, const char *other) {
    const char *start = strstr(wkt, opening);
    start = start || !other ? start : strstr(wkt, other);
    return node_at(start ? start : "");
}

static pb_span last_node(pb_span node, const char *opening) {
    const char *last = "";
    for (; node.size; node = pb_span_after(node, 1))
        last = pb_span_starts(node, opening) ? node.bytes : last;
    return node_at(last);
}

/* The node's second item, which may be in quotes. */
static double second_number(pb_span node) {
    const char *comma = strstr(node.bytes, "\",");
    if (!comma)
        return 0;
    const char *start = comma + 2 + strspn(comma + 2, " \t\"");
    pb_number number;
    return pb_parse_number(pb_span_trim((pb_span){start, strcspn(start, "\",]")}), &number)
               ? number.value
               : 0;
}

double pb_wkt_number(pb_span node, const char *opening) {
    return second_number(last_node(node, opening));
}

/* ESRI's text has no codes. */
static uint32_t code_of_name(pb_span node) {
    static const struct {
        const char *name;
        uint32_t north, south, first_zone, last_zone;
    } zoned[] = {{"PROJCS[\"WGS_1984_UTM_Zone_", 32600, 32700, 1, 60},
                 {"PROJCS[\"ETRS_1989_UTM_Zone_", 25800, 0, 28, 37},
                 {"PROJCS[\"NAD_1983_UTM_Zone_", 26900, 0, 1, 23}};
    for (size_t i = 0; i < sizeof zoned / sizeof *zoned; i++) {
        if (!pb_span_starts(node, zoned[i].name))
            continue;
        pb_span rest = pb_span_after(node, strlen(zoned[i].name));
        pb_span digits = {rest.bytes, strspn(rest.bytes, "0123456789")};
        rest = pb_span_after(rest, digits.size);
        uint32_t base = pb_span_starts(rest, "N\"")   ? zoned[i].north
                        : pb_span_starts(rest, "S\"") ? zoned[i].south
                                                      : 0;
        int64_t zone;
        if (base && pb_parse_integer(digits, &zone) && zone >= zoned[i].first_zone &&
            zone <= zoned[i].last_zone)
            return base + (uint32_t)zone;
    }
    return pb_span_starts(node, "PROJCS[\"WGS_1984_Web_Mercator_Auxiliary_Sphere\"") ? 3857 : 0;
}

uint32_t pb_wkt_code(pb_span node) {
    pb_span id = last_node(node, "[\"EPSG\",");
    const char *after = id.bytes + id.size;
    /* One that lies deeper is a datum's or a unit's. */
    if (!id.size || after + strspn(after, " \t") + 1 != node.bytes + node.size)
        return code_of_name(node);
    double code = second_number(id);
    return code >= 1 && code <= UINT32_MAX ? (uint32_t)code : 0;
}
