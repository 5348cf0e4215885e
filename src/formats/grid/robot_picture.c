/* Notices that a picture belongs to a ROS map, whose light grey is unknown rather than open. */
#include "base/folder.h"
#include "base/path.h"
#include "formats/grid/image.h"
#include "formats/map_source.h"

typedef struct picture_check {
    const char *path;
    const pb_map_source *picture;
    pb_error *error;
} picture_check;

/* Succeeds if the file names the picture. `source` has no cells if it is otherwise at fault. */
static pb_status read_if_named(pb_text *text, const char *name, pb_map_source *source) {
    pb_tree tree = {0};
    pb_error ignored;
    pb_text_bookmark(text);
    pb_status status = pb_read_yaml(text, &tree, &ignored);
    const char *image = pb_child_text(tree.root, "image");
    if (status == PB_OK && (!image || strcmp(pb_last_name(image), name) != 0))
        status = PB_ERR_FORMAT;
    pb_tree_free(&tree);
    pb_text_rewind(text);
    pb_read_options options;
    pb_read_options_default(&options, sizeof options);
    if (status != PB_OK)
        return status;
    return pb_read_ros_map(text, &options, source, &ignored) == PB_ERR_MEMORY ? PB_ERR_MEMORY
                                                                              : PB_OK;
}

static bool same_cells(const pb_map_source *one, const pb_map_source *other) {
    const uint8_t *ones = one->symbols.items, *others = other->symbols.items;
    if (one->symbols.count != other->symbols.count)
        return false;
    for (size_t i = 0; i < one->symbols.count; i++)
        if (one->legend[ones[i]] != other->legend[others[i]])
            return false;
    return true;
}

/* Tries the file whose path is the picture's first `kept` bytes, and then `ending`. */
static pb_status check_file(const picture_check *check, size_t kept, const char *ending) {
    size_t size = kept + strlen(ending) + 1;
    char *path = malloc(size);
    pb_map_source robot = {.reading = calloc(1, sizeof(pb_reading))};
    pb_text text = {0};
    pb_status status = path && robot.reading ? PB_ERR_PATH : PB_ERR_MEMORY;
    if (status != PB_ERR_MEMORY) {
        snprintf(path, size, "%.*s%s", (int)kept, check->path, ending);
        if (pb_identify_file(path).kind == PB_FILE_REGULAR)
            status = pb_text_open(&text, path, NULL, NULL);
    }
    if (status == PB_OK)
        status = read_if_named(&text, pb_last_name(check->path), &robot);
    if (status == PB_ERR_MEMORY)
        status = pb_fail_memory(check->error);
    else if (status == PB_OK && !same_cells(check->picture, &robot))
        status = pb_fail_at(check->error, PB_ERR_FORMAT, check->path, 0,
                            "this is the picture of the ROS map %s, which reads its greys in "
                            "another way; give that file, or set `as_picture` to take all that is "
                            "light as open",
                            path);
    else
        status = PB_OK;
    pb_text_close(&text);
    pb_reading_destroy(robot.reading);
    pb_map_source_free(&robot);
    free(path);
    return status;
}

static pb_status check_neighbour(const char *name, void *context) {
    const picture_check *check = context;
    if (!pb_has_extension(name, ".yaml") && !pb_has_extension(name, ".yml"))
        return PB_OK;
    return check_file(check, (size_t)(pb_last_name(check->path) - check->path), name);
}

static bool has_unknown_grey(const pb_image *image) {
    enum { UNKNOWN_GREY = 205 }; /* as ROS saves it */
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if ((uint64_t)image->greys[i] * UINT8_MAX == (uint64_t)image->white * UNKNOWN_GREY)
            return true;
    return false;
}

pb_status pb_check_robot_picture(const char *path, const pb_image *image,
                                 const pb_map_source *picture, pb_error *error) {
    picture_check check = {path, picture, error};
    size_t stem = (size_t)(strrchr(path, '.') - path);
    pb_status status = check_file(&check, stem, ".yaml");
    if (status == PB_OK)
        status = check_file(&check, stem, ".yml");
    if (status != PB_OK || !has_unknown_grey(image))
        return status;
    /* The map may have another name. A folder that can't be listed shows none. */
    size_t kept = (size_t)(pb_last_name(path) - path);
    char *folder = malloc(kept + sizeof ".");
    if (!folder)
        return pb_fail_memory(error);
    snprintf(folder, kept + sizeof ".", "%.*s.", (int)kept, path);
    status = pb_list_folder(folder, check_neighbour, &check, error);
    free(folder);
    return status == PB_ERR_FORMAT || status == PB_ERR_MEMORY ? status : PB_OK;
}
