/* Prices a palette's kinds by a terrain text such as "empty=blocked,0-7=1,swamp=3,rocks:2=5". */
#include <inttypes.h>
#include <pathbake/query_file.h>

#include "formats/grid/palette.h"

/* How closely a key names a kind. The closest key decides, wherever it stands in the text. */
typedef enum fit { NO_FIT, FITS_OTHER, FITS_RANGE, FITS_NAME, FITS_ID, FITS_SET_ID } fit;

typedef struct rule {
    pb_span key;
    pb_span set; /* before a colon; empty without one */
    bool numeric;
    int64_t low, high;
    double cost;
    bool used;
    const char *first_set; /* of the cells that it prices */
} rule;

static bool equals(pb_span span, const char *text) {
    return text && strlen(text) == span.size && memcmp(span.bytes, text, span.size) == 0;
}

static void parse_key(rule *entry) {
    pb_span ids = entry->key;
    for (size_t i = 0; i < entry->key.size; i++) {
        if (entry->key.bytes[i] == ':') {
            entry->set = (pb_span){entry->key.bytes, i};
            ids = pb_span_after(entry->key, i + 1);
        }
    }
    const char *dash = memchr(ids.bytes, '-', ids.size);
    pb_span low = {ids.bytes, dash ? (size_t)(dash - ids.bytes) : ids.size};
    entry->numeric =
        pb_parse_integer(low, &entry->low) &&
        pb_parse_integer(dash ? pb_span_after(ids, low.size + 1) : low, &entry->high) &&
        entry->low <= entry->high;
}

static pb_status parse_rules(const char *terrain, pb_list *rules, pb_error *error) {
    for (const char *at = pb_skip_space(terrain); *at;) {
        pb_span text = {at, strcspn(at, ",")};
        at = pb_skip_space(at + text.size + (at[text.size] == ','));
        const char *sign = memchr(text.bytes, '=', text.size);
        pb_span key = {text.bytes, sign ? (size_t)(sign - text.bytes) : 0};
        rule entry = {.key = pb_span_trim(key)};
        if (!entry.key.size ||
            !pb_parse_terrain_cost(pb_span_after(text, key.size + 1), &entry.cost))
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "`terrain`: cannot read %s; give each number, range or name a positive "
                           "cost or 'blocked', as in '3=2.5,8-11=blocked'",
                           pb_quoted(text).text);
        parse_key(&entry);
        rule *added = pb_list_extend(rules, 1, sizeof *added);
        if (!added)
            return pb_fail_memory(error);
        *added = entry;
    }
    return PB_OK;
}

static fit judge(const rule *entry, const pb_kind *kind) {
    if (!entry->numeric && equals(entry->key, kind->name))
        return FITS_NAME;
    if (!entry->numeric && equals(entry->key, "other"))
        return kind->value && !kind->priced ? FITS_OTHER : NO_FIT;
    bool global = kind->set && equals(entry->set, "gid");
    int64_t id = global ? kind->value : kind->id;
    if (!entry->numeric || id < entry->low || id > entry->high ||
        (entry->set.size && !global && !equals(entry->set, kind->set)))
        return NO_FIT;
    if (entry->low < entry->high)
        return FITS_RANGE;
    return entry->set.size ? FITS_SET_ID : FITS_ID;
}

static pb_status price_kind(pb_kind *kind, pb_list *rules, pb_error *error) {
    rule *best = NULL, *rival = NULL;
    fit best_fit = FITS_OTHER;
    for (size_t i = 0; i < rules->count; i++) {
        rule *entry = (rule *)rules->items + i;
        fit closeness = judge(entry, kind);
        entry->used |= closeness != NO_FIT;
        if (closeness < best_fit)
            continue;
        rival = closeness == best_fit ? best : NULL;
        best = entry;
        best_fit = closeness;
    }
    if (!best)
        return PB_OK;
    if (rival)
        return pb_fail(error, PB_ERR_ARGUMENT, "`terrain`: %s and %s price the same cells",
                       pb_quoted(rival->key).text, pb_quoted(best->key).text);
    kind->cost = best->cost;
    kind->is_repriced = true;
    if (!best->numeric || best->set.size || !kind->set || !kind->cells)
        return PB_OK;
    if (best->first_set && best->first_set != kind->set)
        return pb_fail(error, PB_ERR_ARGUMENT,
                       "`terrain`: %s fits tiles of the tilesets %s and %s; write TILESET:ID, or "
                       "gid:N for a number as the layer has it",
                       pb_quoted(best->key).text, pb_quoted(pb_span_of(best->first_set)).text,
                       pb_quoted(pb_span_of(kind->set)).text);
    best->first_set = kind->set;
    return PB_OK;
}

static int compare_values(const void *a, const void *b) {
    uint32_t left = ((const pb_kind *)a)->value, right = ((const pb_kind *)b)->value;
    return (left > right) - (left < right);
}

static void list_kind(pb_names *list, const pb_kind *kind, bool with_set) {
    char id[128] = "", cost[PB_COST_TEXT_SIZE] = "blocked";
    if (kind->id >= 0)
        snprintf(id, sizeof id, "%.64s%s%" PRId64 "%s", with_set ? kind->set : "",
                 with_set ? ":" : "", kind->id, kind->name ? " " : "");
    if (kind->cost > 0)
        pb_format_cost(kind->cost, cost);
    pb_names_add(list, "%s%s=%s (%" PRIu32 ")", id, kind->name ? kind->name : "", cost,
                 kind->cells);
}

/* Lists the kinds that some cell has. False when out of memory. */
static bool list_kinds(const pb_palette *palette, pb_names *list) {
    size_t count = palette->kinds.count;
    pb_kind *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted)
        return false;
    qsort(memcpy(sorted, palette->kinds.items, count * sizeof *sorted), count, sizeof *sorted,
          compare_values);
    const char *set = NULL;
    bool several_sets = false;
    for (size_t i = 0; i < count; i++) {
        if (sorted[i].cells && sorted[i].set) {
            several_sets |= set && set != sorted[i].set;
            set = sorted[i].set;
        }
    }
    for (size_t i = 0; i < count && !list->full; i++)
        if (sorted[i].cells)
            list_kind(list, &sorted[i], several_sets && sorted[i].set);
    free(sorted);
    return true;
}

/* One text may serve many levels, so a number that this one lacks is only worth a warning. */
static pb_status check_use(const pb_list *rules, const pb_names *kinds, pb_reading *reading,
                           pb_error *error) {
    pb_names idle = {0};
    for (size_t i = 0; i < rules->count; i++) {
        const rule *entry = (const rule *)rules->items + i;
        if (entry->used || equals(entry->key, "other"))
            continue;
        if (!entry->numeric)
            return pb_fail(error, PB_ERR_ARGUMENT,
                           "`terrain`: no kind of cell is called %s; the map has %s",
                           pb_quoted(entry->key).text, kinds->text);
        pb_names_add(&idle, "%s", pb_quoted(entry->key).text);
    }
    if (idle.count)
        pb_note_warning(reading, "`terrain` prices %s, which no cell has; the map has %s",
                        idle.text, kinds->text);
    return PB_OK;
}

pb_status pb_palette_price(pb_palette *palette, const char *terrain, pb_reading *reading,
                           pb_error *error) {
    pb_list rules = {0};
    pb_names kinds = {0};
    palette->repriced = terrain != NULL;
    pb_status status = parse_rules(terrain ? terrain : "", &rules, error);
    for (size_t i = 0; status == PB_OK && i < palette->kinds.count; i++)
        status = price_kind((pb_kind *)palette->kinds.items + i, &rules, error);
    if (status == PB_OK && !list_kinds(palette, &kinds))
        status = pb_fail_memory(error);
    uint64_t used_before = palette->keys_used;
    for (size_t i = 0; i < rules.count; i++) {
        rule *entry = (rule *)rules.items + i;
        uint64_t bit = UINT64_C(1) << (i < 63 ? i : 63);
        palette->keys_used |= entry->used ? bit : 0;
        entry->used |= (used_before & bit) != 0;
    }
    if (status == PB_OK && !palette->more_follow)
        status = check_use(&rules, &kinds, reading, error);
    pb_note(reading, "cells", "%s", kinds.text);
    free(rules.items);
    return status;
}
