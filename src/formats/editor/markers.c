/* Makes links and doors of a scene's objects, by their classes. */
#include "base/path.h"
#include "formats/editor/choice.h"
#include "formats/editor/scene.h"
#include "map/origin.h"

#define TWO_WAY_WORDS "stair staircase stairway ladder elevator lift"
#define LINK_WORDS "teleport teleporter portal warp link " TWO_WAY_WORDS
#define DOOR_WORDS "door doorway gate"
#define TARGET_WORDS "target destination dest to exit link"
#define CONTROL_WORDS "switch button lever key"

/* The end of a name, from the word that says what kind of thing it is. */
static const char *last_word(const char *name) {
    const char *last = name;
    for (const char *at = name; *at; at++)
        if (at > name && pb_is_letter(*at) &&
            (!pb_is_letter(at[-1]) || (*at <= 'Z' && at[-1] >= 'a')))
            last = at;
    return last;
}

/* Whether the class is one of those in an option's list, or else says one of `words`. */
static bool is_chosen(const char *class_name, const char *list, const char *words) {
    if (!list) /* a DoorSwitch has a door for its target, and leads nowhere */
        return pb_name_says(class_name, words) &&
               !pb_name_says(last_word(class_name), CONTROL_WORDS);
    for (const char *at = list; *at; at += *at == ',') {
        pb_span item = {at, strcspn(at, ",")};
        if (pb_same_name(item, class_name) && !pb_span_is(item, "none"))
            return true;
        at += item.size;
    }
    return false;
}

pb_marker pb_marker_of_class(const pb_editor_scene *scene, const char *class_name) {
    const char *name = class_name ? class_name : "";
    return (pb_marker){.is_link = *name && is_chosen(name, scene->options->link_class, LINK_WORDS),
                       .is_door = *name && is_chosen(name, scene->options->door_class, DOOR_WORDS),
                       .two_way = pb_name_says(name, TWO_WAY_WORDS),
                       .cost = 1};
}

/* How surely a property says where the marker leads, or 0 if it does not: `target` counts before
 * `leads_to`, and that before `target_facing`. A door may refer to its switch, so only a link takes
 * a reference of any name. */
static unsigned rank_as_target(const pb_marker *marker, const char *name, bool is_reference) {
    const char *last = last_word(name);
    if (pb_name_says(last, TARGET_WORDS))
        return (last == name ? 6u : 4u) + is_reference;
    if (pb_name_says(name, "target destination dest"))
        return is_reference ? 3 : !pb_name_says(name, "x y");
    return is_reference && marker->is_link ? 2 : 0;
}

static bool may_lead(const pb_editor_scene *scene, const pb_marker *marker) {
    return marker->is_link || (marker->is_door && !scene->options->link_class);
}

/* Drops the marker's target if this property is a better one. Of two alike the later counts, as an
 * object's own does after its template's. */
static bool replaces_target(pb_marker *marker, const char *name, bool is_reference) {
    unsigned rank = rank_as_target(marker, name, is_reference);
    if (!rank || rank < marker->target_rank)
        return false;
    marker->target_rank = rank;
    marker->target = NULL;
    marker->has_goal = false;
    return true;
}

void pb_marker_take_point(const pb_editor_scene *scene, pb_marker *marker, const char *name,
                          pb_xy point) {
    if (!may_lead(scene, marker) || !replaces_target(marker, name, true))
        return;
    marker->has_goal = true;
    marker->goal = point;
}

void pb_marker_take(pb_editor_scene *scene, pb_marker *marker, const char *name, const char *value,
                    const char *reference) {
    if (!name || (!marker->is_link && !marker->is_door))
        return;
    const char *target = reference ? reference : value;
    bool leads = target && *target && may_lead(scene, marker);
    if (leads && !reference && pb_name_says(name, "map level")) {
        if (pb_name_says(name, TARGET_WORDS) || pb_same_name(pb_span_of(name), "map"))
            marker->target_level = pb_scene_text(scene, "%s", value);
    } else if (leads && replaces_target(marker, name, reference != NULL)) {
        marker->target = pb_scene_text(scene, "%s", target);
    }
    if (!value)
        return;
    if (pb_same_name(pb_span_of(name), "two_way"))
        marker->two_way = pb_is_true(value);
    if (pb_same_name(pb_span_of(name), "one_way"))
        marker->two_way = !pb_is_true(value);
    if (pb_same_name(pb_span_of(name), "cost") &&
        !(pb_parse_pixels(pb_span_of(value), &marker->cost) && marker->cost >= 0))
        marker->cost = NAN; /* which matters only if it leads somewhere */
}

pb_status pb_scene_add_marker(pb_editor_scene *scene, pb_marker marker, bool closed) {
    const pb_level *level = pb_scene_level(scene);
    pb_xy_box box = pb_outline_bounds(scene);
    const pb_xy *points = scene->outline.items;
    marker.level = scene->levels.count - 1;
    marker.box.low = marker.box.high =
        pb_affine_point(&level->to_cells, pb_xy_mix(box.low, box.high, 0.5));
    bool is_line = !closed && marker.is_link && !marker.target && scene->outline.count > 1;
    if (is_line) {
        marker.has_goal = true;
        marker.goal = points[scene->outline.count - 1];
        marker.box.low = marker.box.high = pb_affine_point(&level->to_cells, points[0]);
    }
    for (size_t i = 0; !is_line && i < scene->outline.count; i++) {
        pb_xy at = pb_affine_point(&level->to_cells, points[i]);
        marker.box.low = (pb_xy){fmin(marker.box.low.x, at.x), fmin(marker.box.low.y, at.y)};
        marker.box.high = (pb_xy){fmax(marker.box.high.x, at.x), fmax(marker.box.high.y, at.y)};
    }
    marker.first_cell = scene->door_cells.count;
    pb_status status = marker.is_door ? pb_outline_cover(scene, closed, &scene->door_cells) : PB_OK;
    marker.cell_count = scene->door_cells.count - marker.first_cell;
    scene->outline.count = 0;
    if (status != PB_OK)
        return status;
    pb_marker *added = pb_list_extend(&scene->markers, 1, sizeof *added);
    if (!added)
        return pb_fail_memory(scene->error);
    *added = marker;
    return PB_OK;
}

typedef struct keyed_marker {
    const char *key;
    pb_marker *marker;
} keyed_marker;

typedef struct connector {
    pb_editor_scene *scene;
    const uint32_t *cells;
    keyed_marker *keys; /* by key, and then in the file's order */
    size_t key_count;
    pb_names links;
} connector;

static int compare_keys(const void *a, const void *b) {
    const keyed_marker *left = a, *right = b;
    int order = strcmp(left->key, right->key);
    return order ? order : (left->marker > right->marker) - (left->marker < right->marker);
}

static const pb_level *level_of(const connector *job, const pb_marker *marker) {
    return (const pb_level *)job->scene->levels.items + marker->level;
}

static bool is_open(const connector *job, pb_site site) {
    return ((const double *)job->scene->costs.items)[job->cells[site]] > 0;
}

/* The open cell in a box that is nearest to its middle, or PB_NO_SITE. */
static pb_site end_in(const connector *job, const pb_level *level, pb_xy_box box) {
    const double inset = 1e-6; /* a box that ends on a cell's edge does not reach that cell */
    pb_xy middle = pb_xy_mix(box.low, box.high, 0.5);
    int64_t left, top, right, bottom, middle_x, middle_y;
    pb_level_cell_at(level, pb_xy_step(middle, (pb_xy){1, 1}, inset), &middle_x, &middle_y);
    pb_level_cell_at(level, pb_xy_step(box.low, (pb_xy){1, 1}, inset), &left, &top);
    pb_level_cell_at(level, pb_xy_step(box.high, (pb_xy){1, 1}, -inset), &right, &bottom);
    left = left < middle_x ? left : middle_x;
    right = right > middle_x ? right : middle_x;
    top = top < middle_y ? top : middle_y;
    bottom = bottom > middle_y ? bottom : middle_y;
    job->scene->work += (uint64_t)((right - left + 1) * (bottom - top + 1));
    pb_site best = PB_NO_SITE;
    int64_t least = INT64_MAX;
    for (int64_t y = top > 0 ? top : 0; y <= bottom && y < level->height; y++) {
        for (int64_t x = left > 0 ? left : 0; x <= right && x < level->width; x++) {
            int64_t distance = (x - middle_x) * (x - middle_x) + (y - middle_y) * (y - middle_y);
            pb_site site = pb_scene_site(job->scene, level, x, y);
            if (distance < least && is_open(job, site)) {
                least = distance;
                best = site;
            }
        }
    }
    return best;
}

/* A level's name, without a file's folder and extension. */
static pb_span stem_of(const char *name) {
    name = pb_last_name(name);
    const char *dot = strrchr(name, '.');
    return (pb_span){name, dot ? (size_t)(dot - name) : strlen(name)};
}

static bool may_reach(const connector *job, const pb_marker *link, const pb_marker *marker) {
    if (!link->target_level)
        return marker->level == link->level || link->target[0] != '#';
    pb_span wanted = stem_of(link->target_level), own = stem_of(level_of(job, marker)->name);
    return wanted.size == own.size && memcmp(wanted.bytes, own.bytes, own.size) == 0;
}

/* Counts the other markers that answer to the link's target: those in its level, if any. */
static size_t find_target(const connector *job, const pb_marker *link, pb_marker **target) {
    size_t low = 0, high = job->key_count, found[2] = {0, 0};
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(job->keys[middle].key, link->target) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < job->key_count && strcmp(job->keys[low].key, link->target) == 0; low++) {
        pb_marker *marker = job->keys[low].marker;
        bool is_near = marker->level == link->level;
        job->scene->work++;
        if (marker == link || !may_reach(job, link, marker))
            continue;
        if (is_near || !found[1])
            *target = marker;
        found[is_near]++;
    }
    return found[1] ? found[1] : found[0];
}

/* A class that the user named must work. One that was only guessed must not spoil the map. */
static pb_status reject(const connector *job, const pb_marker *marker, const char *chosen,
                        const char *cause) {
    pb_editor_scene *scene = job->scene;
    if (chosen)
        return pb_fail_at(scene->error, PB_ERR_FORMAT, scene->path, 0, "%s %s", marker->label,
                          cause);
    pb_note_warning(scene->source->reading, "%s %s, and is left out", marker->label, cause);
    pb_names_add(&scene->unused, "%s", marker->label);
    return PB_OK;
}

static pb_status add_link(connector *job, pb_marker *link) {
    pb_editor_scene *scene = job->scene;
    const char *chosen = scene->options->link_class;
    const pb_level *level = level_of(job, link);
    pb_marker *target = NULL;
    size_t found = link->target ? find_target(job, link, &target) : 1;
    if (!found && pb_is_digit(link->target[0])) { /* an id, from before Tiled had references */
        link->target = pb_scene_text(scene, "#%s", link->target);
        found = find_target(job, link, &target);
        link->target += !found && *link->target;
    }
    bool may_leave = link->target && (link->target_level || link->target[0] != '#');
    if (!found && may_leave && (!scene->joins || !link->is_link)) {
        if (scene->joins || link->target_level)
            pb_names_add(&scene->unused, "the way from %s to another level", link->label);
        else
            pb_names_add(&scene->unused, "the way from %s to %s, which is not in this level",
                         link->label, pb_quoted(pb_span_of(link->target)).text);
        return PB_OK;
    }
    if (found != 1)
        return reject(job, link, chosen,
                      pb_scene_text(scene, "leads to %s, which %s",
                                    pb_quoted(pb_span_of(link->target)).text,
                                    found ? "several objects are called" : "is no other object"));
    if (isnan(link->cost))
        return reject(job, link, chosen, "has a cost that is not a number of 0 or more");
    pb_xy goal = pb_affine_point(&level->to_cells, link->goal);
    pb_site from = end_in(job, level, link->box);
    pb_site to = target ? end_in(job, level_of(job, target), target->box)
                        : end_in(job, level, (pb_xy_box){goal, goal});
    if (target)
        target->is_target = true;
    if (from == PB_NO_SITE || to == PB_NO_SITE)
        return reject(job, link, chosen,
                      from == PB_NO_SITE ? "stands on no open cell" : "leads to no open cell");
    pb_arc *arcs = pb_list_extend(&scene->source->links, 1u + link->two_way, sizeof *arcs);
    if (!arcs)
        return pb_fail_memory(scene->error);
    arcs[0] = (pb_arc){from, to, link->cost * scene->subdivide};
    if (link->two_way)
        arcs[1] = (pb_arc){to, from, arcs[0].cost};
    pb_names_add(&job->links, "%s", link->label);
    return PB_OK;
}

static pb_status add_links(connector *job) {
    pb_editor_scene *scene = job->scene;
    pb_marker *markers = scene->markers.items;
    size_t count = scene->markers.count, idle = 0;
    for (size_t i = 0; i < count; i++) {
        if (markers[i].id)
            job->keys[job->key_count++] = (keyed_marker){markers[i].id, &markers[i]};
        if (markers[i].name)
            job->keys[job->key_count++] = (keyed_marker){markers[i].name, &markers[i]};
    }
    qsort(job->keys, job->key_count, sizeof *job->keys, compare_keys);
    pb_status status = PB_OK;
    for (size_t i = 0; i < count && status == PB_OK; i++) {
        if (markers[i].target || markers[i].has_goal)
            status = add_link(job, &markers[i]);
        if (status == PB_OK)
            status = pb_scene_spend(scene, 0);
    }
    for (size_t i = 0; i < count && status == PB_OK; i++) {
        const pb_marker *marker = &markers[i];
        if (!marker->is_link || marker->target || marker->has_goal || marker->is_target)
            continue;
        idle++;
        /* A level that is read alone may hold the far end of a link from another. */
        bool is_whole = scene->joins || !marker->id || marker->id[0] == '#';
        if (scene->options->link_class && is_whole)
            status = reject(job, marker, scene->options->link_class,
                            "leads nowhere; give it a property 'target' that refers to an object");
    }
    if (idle)
        pb_names_add(&scene->unused, "%zu %s nowhere", idle,
                     idle == 1 ? "link that leads" : "links that lead");
    if (job->links.count)
        pb_note(scene->source->reading, "links", "%s", job->links.text);
    return status;
}

/* Appends the open cells of a door's marker to `sites`. */
static pb_status gather_door(const connector *job, const pb_marker *door, pb_list *sites) {
    const pb_level *level = level_of(job, door);
    size_t before = sites->count;
    for (size_t i = 0; i < door->cell_count; i++) {
        int64_t cell = ((const uint32_t *)job->scene->door_cells.items)[door->first_cell + i];
        pb_site site = pb_scene_site(job->scene, level, cell % level->width, cell / level->width);
        if (!is_open(job, site))
            continue;
        pb_site *added = pb_list_extend(sites, 1, sizeof *added);
        if (!added)
            return pb_fail_memory(job->scene->error);
        *added = site;
    }
    if (sites->count > before)
        return PB_OK;
    return reject(job, door, job->scene->options->door_class, "covers no open cell");
}

/* Takes the sites. */
static pb_status add_door(pb_editor_scene *scene, const char *name, pb_list *sites) {
    pb_door *door = pb_list_extend(&scene->source->doors, 1, sizeof *door);
    if (!door)
        return pb_fail_memory(scene->error);
    *door = (pb_door){pb_map_copy_array(name, strlen(name) + 1, 1), sites->items, sites->count};
    *sites = (pb_list){0};
    return door->name ? PB_OK : pb_fail_memory(scene->error);
}

/* One without a name is called by its id. The map joins those of one name. */
static pb_status add_doors(const connector *job) {
    pb_editor_scene *scene = job->scene;
    pb_list sites = {0};
    pb_status status = PB_OK;
    for (size_t i = 0; i < scene->markers.count && status == PB_OK; i++) {
        const pb_marker *door = (pb_marker *)scene->markers.items + i;
        if (!door->is_door)
            continue;
        const char *name = door->name ? door->name : door->id && *door->id ? door->id : door->label;
        if (scene->joins && !door->name && name[0] == '#')
            name = pb_scene_text(scene, "%s%s", level_of(job, door)->name, name);
        status = gather_door(job, door, &sites);
        if (status == PB_OK && sites.count)
            status = add_door(scene, name, &sites);
    }
    free(sites.items);
    return status;
}

static void warn_of_idle_class(const pb_editor_scene *scene, const char *option, const char *list,
                               bool found) {
    if (list && !found && strcmp(list, "none") != 0)
        pb_note_warning(scene->source->reading, "no object has the class %s that %s names",
                        pb_quoted(pb_span_of(list)).text, option);
}

pb_status pb_scene_connect(pb_editor_scene *scene, const uint32_t *cells) {
    bool has_link = false, has_door = false;
    for (size_t i = 0; i < scene->markers.count; i++) {
        has_link |= ((const pb_marker *)scene->markers.items)[i].is_link;
        has_door |= ((const pb_marker *)scene->markers.items)[i].is_door;
    }
    warn_of_idle_class(scene, "`link_class`", scene->options->link_class, has_link);
    warn_of_idle_class(scene, "`door_class`", scene->options->door_class, has_door);
    if (!has_link && !has_door)
        return PB_OK;
    connector job = {scene, cells, .keys = calloc(2 * scene->markers.count, sizeof *job.keys)};
    if (!job.keys)
        return pb_fail_memory(scene->error);
    pb_status status = add_links(&job);
    if (status == PB_OK)
        status = add_doors(&job);
    free(job.keys);
    return status;
}
