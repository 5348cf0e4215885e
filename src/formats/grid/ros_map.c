/* Reads a ROS occupancy map, a YAML file that names an image, as Nav2's map server does. */
#include <math.h>

#include "formats/grid/costmap.h"
#include "formats/grid/image.h"
#include "formats/grid/palette.h"

enum { FREE = 0, OCCUPIED = PB_ROS_OCCUPIED, UNKNOWN = PB_ROS_UNKNOWN, OCCUPANCIES };
typedef enum ros_mode { TRINARY, SCALE, RAW, MODES } ros_mode;
static const char *const mode_names[MODES] = {"trinary", "scale", "raw"};

typedef struct ros_settings {
    const pb_node *image;
    double resolution, origin[3], free_thresh, occupied_thresh;
    bool negate;
    ros_mode mode;
} ros_settings;

/* Finds a key that has one value. */
static pb_status find_value(const pb_tree *tree, const char *key, bool required,
                            const pb_node **node, pb_error *error) {
    *node = pb_child(tree->root, key);
    if (!*node && required)
        return pb_fail_at(error, PB_ERR_FORMAT, tree->path, 0,
                          "'%s' is missing; a ROS map has image, resolution, origin, "
                          "occupied_thresh and free_thresh",
                          key);
    const pb_node *again = pb_namesake(*node);
    if (again || (*node && !(*node)->text))
        return pb_node_fail(tree, again ? again : *node, error, "'%s' must have one value", key);
    return PB_OK;
}

static pb_status to_number(const pb_tree *tree, const pb_node *node, double *value,
                           pb_error *error) {
    pb_span word = pb_span_trim(pb_span_of(node->text ? node->text : ""));
    pb_number number;
    if (!pb_parse_number(word, &number) || !isfinite(number.value) || number.mark == ',')
        return pb_node_fail(tree, node, error, "'%s' has %s; expected a number such as 0.25",
                            node->name, pb_quoted(word).text);
    *value = number.value;
    return PB_OK;
}

static pb_status read_number(const pb_tree *tree, const char *key, double least, double most,
                             double *value, pb_error *error) {
    const pb_node *node;
    pb_status status = find_value(tree, key, true, &node, error);
    if (status == PB_OK)
        status = to_number(tree, node, value, error);
    if (status == PB_OK && (*value < least || *value > most))
        return pb_node_fail(tree, node, error, "'%s' is %s; it must be from %g to %g", key,
                            pb_quoted(pb_span_of(node->text)).text, least, most);
    return status;
}

static pb_status read_origin(const pb_tree *tree, double origin[3], pb_error *error) {
    const pb_node *first = pb_child(tree->root, "origin"), *node = first;
    size_t count = 0;
    for (; node && count < 3; node = pb_namesake(node), count++) {
        pb_status status = to_number(tree, node, &origin[count], error);
        if (status != PB_OK)
            return status;
    }
    if (count < 3 || node || fabs(origin[0]) > 1e9 || fabs(origin[1]) > 1e9 ||
        fabs(origin[2]) > 1e3)
        return pb_fail_at(error, PB_ERR_FORMAT, tree->path, first ? first->line : 0,
                          "'origin' must be [x, y, yaw], in metres and radians");
    return PB_OK;
}

/* Sets *index to the place of the key's value among `words`, or to 0 without the key. */
static pb_status read_word(const pb_tree *tree, const char *key, const char *const *words,
                           size_t count, size_t *index, pb_error *error) {
    const pb_node *node;
    *index = 0;
    pb_status status = find_value(tree, key, false, &node, error);
    if (status != PB_OK || !node)
        return status;
    pb_names valid = {0};
    for (; *index < count; ++*index) {
        if (pb_span_is(pb_span_of(node->text), words[*index]))
            return PB_OK;
        pb_names_add(&valid, "%s", words[*index]);
    }
    return pb_node_fail(tree, node, error, "'%s' is %s; expected one of %s", key,
                        pb_quoted(pb_span_of(node->text)).text, valid.text);
}

static pb_status read_thresholds(const pb_tree *tree, ros_settings *ros, pb_error *error) {
    pb_status status = read_number(tree, "occupied_thresh", 0, 1, &ros->occupied_thresh, error);
    if (status == PB_OK)
        status = read_number(tree, "free_thresh", 0, 1, &ros->free_thresh, error);
    if (status == PB_OK && ros->free_thresh > ros->occupied_thresh)
        return pb_node_fail(tree, pb_child(tree->root, "free_thresh"), error,
                            "'free_thresh' is above 'occupied_thresh'");
    return status;
}

static pb_status read_settings(const pb_tree *tree, ros_settings *ros, pb_error *error) {
    static const char *const truths[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    size_t mode = TRINARY, truth = 0;
    pb_status status = find_value(tree, "image", true, &ros->image, error);
    if (status == PB_OK)
        status = read_number(tree, "resolution", 1e-6, 1e6, &ros->resolution, error);
    if (status == PB_OK)
        status = read_origin(tree, ros->origin, error);
    if (status == PB_OK)
        status = read_word(tree, "negate", truths, sizeof truths / sizeof *truths, &truth, error);
    if (status == PB_OK)
        status = read_word(tree, "mode", mode_names, MODES, &mode, error);
    ros->negate = truth % 2;
    ros->mode = (ros_mode)mode;
    return status == PB_OK && mode != RAW ? read_thresholds(tree, ros, error) : status;
}

/* By their series, since the C library's last bits differ between systems, and a table has these.
 */
static void set_yaw(pb_placement *placement, double yaw) {
    const double whole_turn = 6.283185307179586;
    double angle = remainder(yaw, whole_turn), term = 1, sums[2] = {0, 0};
    for (int power = 0; power < 32; power++) {
        sums[power % 2] += power & 2 ? -term : term;
        term *= angle / (power + 1);
    }
    placement->cos_yaw = sums[0];
    placement->sin_yaw = sums[1];
}

static void place_map(const ros_settings *ros, pb_map_source *source) {
    pb_reading *reading = source->reading;
    pb_placement *placement = &source->layout.placement;
    *placement = (pb_placement){ros->resolution, ros->origin[0], ros->origin[1], 1, 0};
    set_yaw(placement, ros->origin[2]);
    pb_note(reading, "mode", "%s%s", mode_names[ros->mode],
            ros->negate && ros->mode != RAW ? ", negated" : "");
    if (ros->mode != RAW) {
        pb_note_number(reading, "free_thresh", ros->free_thresh);
        pb_note_number(reading, "occupied_thresh", ros->occupied_thresh);
    }
    pb_note_number(reading, "resolution", ros->resolution);
    pb_note_number(reading, "origin_x", ros->origin[0]);
    pb_note_number(reading, "origin_y", ros->origin[1]);
    pb_note_number(reading, "yaw", ros->origin[2]);
}

/* In floats and from 8 bits, as in Nav2, so that a grey on a threshold falls the same way. */
static uint8_t occupancy_of(const ros_settings *ros, uint8_t grey) {
    if (ros->mode == RAW)
        return grey <= OCCUPIED ? grey : UNKNOWN;
    float shade = (float)grey / UINT8_MAX, chance = ros->negate ? shade : 1 - shade;
    if (chance <= (float)ros->free_thresh)
        return FREE;
    if (chance >= (float)ros->occupied_thresh)
        return OCCUPIED;
    if (ros->mode == TRINARY)
        return UNKNOWN;
    float range = (float)(ros->occupied_thresh - ros->free_thresh);
    return (uint8_t)fminf(roundf((chance - (float)ros->free_thresh) / range * OCCUPIED), OCCUPIED);
}

/* Makes each cell its occupancy, and counts them. */
static pb_status grade_cells(const ros_settings *ros, const pb_image *image, pb_map_source *source,
                             uint32_t counts[OCCUPANCIES], pb_error *error) {
    uint8_t *cells = pb_make_coded_cells(source), *by_grey = malloc((size_t)image->white + 1);
    if (!cells || !by_grey) {
        free(by_grey);
        return pb_fail_memory(error);
    }
    for (uint32_t grey = 0; grey <= image->white; grey++)
        by_grey[grey] =
            occupancy_of(ros, (uint8_t)((grey * UINT8_MAX + image->white / 2U) / image->white));
    for (size_t i = 0; i < source->layout.sites; i++) {
        bool transparent = image->opacity && image->opacity[i] < UINT8_MAX && ros->mode != RAW;
        cells[i] = transparent ? UNKNOWN : by_grey[image->greys[i]];
        counts[cells[i]]++;
    }
    free(by_grey);
    return PB_OK;
}

static pb_status price_cells(const uint32_t counts[OCCUPANCIES], const pb_read_options *options,
                             pb_map_source *source, pb_error *error) {
    pb_kind kinds[OCCUPANCIES];
    for (uint32_t i = 0; i < OCCUPANCIES; i++)
        kinds[i] = (pb_kind){.value = i,
                             .cells = counts[i],
                             .cost = (OCCUPIED + i) / (double)OCCUPIED,
                             .id = i,
                             .priced = i >= OCCUPIED};
    kinds[FREE].name = "free";
    kinds[OCCUPIED].name = "occupied";
    kinds[OCCUPIED].cost = 0;
    kinds[UNKNOWN].name = "unknown";
    kinds[UNKNOWN].cost = options->unknown == PB_UNKNOWN_OPEN;
    kinds[UNKNOWN].id = -1;
    pb_palette palette = {.kinds = {kinds, OCCUPANCIES, OCCUPANCIES}};
    pb_status status = pb_palette_price(&palette, options->terrain, source->reading, error);
    for (size_t i = 0; i < OCCUPANCIES; i++)
        source->legend[i] = kinds[i].cost;
    return status;
}

static pb_status read_cells(const pb_text *text, const ros_settings *ros,
                            const pb_read_options *options, pb_map_source *source,
                            pb_error *error) {
    pb_text file;
    pb_image image = {0};
    uint32_t counts[OCCUPANCIES] = {0};
    pb_note(source->reading, "image", "%s", ros->image->text);
    pb_status status =
        pb_open_named_file(source->reading, text->path, ros->image->text, "image", &file, error);
    if (status == PB_OK)
        status = pb_read_image(&file, &image, source->reading, error);
    if (status == PB_OK)
        status = pb_set_grid_size(&file, image.width, image.height, source, error);
    if (status == PB_OK)
        status = grade_cells(ros, &image, source, counts, error);
    pb_image_free(&image);
    pb_text_close(&file);
    if (status != PB_OK)
        return status;
    place_map(ros, source);
    return price_cells(counts, options, source, error);
}

pb_status pb_read_occupancies(pb_text *text, const pb_read_options *options, pb_map_source *source,
                              pb_error *error) {
    pb_tree tree = {0};
    ros_settings ros = {0};
    pb_status status = pb_read_yaml(text, &tree, error);
    if (status == PB_OK)
        status = read_settings(&tree, &ros, error);
    if (status == PB_OK)
        status = read_cells(text, &ros, options, source, error);
    pb_tree_free(&tree);
    return status;
}
