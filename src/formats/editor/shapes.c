/* Outlines of objects, and the cells that they cover, found row by row. */
#include "formats/editor/scene.h"

pb_status pb_outline_add(pb_editor_scene *scene, pb_xy point) {
    pb_xy *added = pb_list_extend(&scene->outline, 1, sizeof *added);
    if (!added)
        return pb_fail_memory(scene->error);
    *added = point;
    return PB_OK;
}

pb_status pb_outline_box(pb_editor_scene *scene, pb_xy size, pb_xy radii) {
    enum { ARC_STEPS = 16 };
    int steps = radii.x != 0 ? ARC_STEPS : 0;
    pb_status status = PB_OK;
    for (int corner = 0; corner < 4; corner++) {
        pb_xy centre = {corner == 0 || corner == 3 ? size.x - radii.x : radii.x,
                        corner < 2 ? size.y - radii.y : radii.y};
        for (int step = 0; step <= steps && status == PB_OK; step++) {
            double angle = (corner + (double)step / ARC_STEPS) * M_PI / 2;
            status = pb_outline_add(
                scene, (pb_xy){centre.x + radii.x * cos(angle), centre.y + radii.y * sin(angle)});
        }
    }
    return status;
}

void pb_outline_move(pb_editor_scene *scene, pb_affine by) {
    pb_xy *points = scene->outline.items;
    for (size_t i = 0; i < scene->outline.count; i++)
        points[i] = pb_affine_point(&by, points[i]);
}

pb_xy_box pb_outline_bounds(const pb_editor_scene *scene) {
    const pb_xy *points = scene->outline.items;
    pb_xy_box box = {points[0], points[0]};
    for (size_t i = 1; i < scene->outline.count; i++) {
        box.low = (pb_xy){fmin(box.low.x, points[i].x), fmin(box.low.y, points[i].y)};
        box.high = (pb_xy){fmax(box.high.x, points[i].x), fmax(box.high.y, points[i].y)};
    }
    return box;
}

/* Rounds down, to no further than one step outside 0 to `size` - 1. */
static int64_t index_at(double at, int64_t size) {
    return (int64_t)floor(fmax(-1, fmin(at, (double)size)));
}

static bool has_hex_columns(const pb_level *level) {
    return level->moves >= PB_MOVES_HEX_ODD_Q;
}

/* How far a row of hexes is shifted, or a column where those are. */
static double hex_shift(const pb_level *level, int64_t row) {
    bool even = level->moves == PB_MOVES_HEX_EVEN_R || level->moves == PB_MOVES_HEX_EVEN_Q;
    return level->moves && (row % 2 == 0) == even ? 0.5 : 0;
}

/* How steeply a hex's sides run from its tips, in cells. */
static double hex_slope(const pb_level *level) {
    return 4 * level->tip;
}

void pb_level_cell_at(const pb_level *level, pb_xy point, int64_t *x, int64_t *y) {
    bool transposed = has_hex_columns(level);
    int64_t rows = transposed ? level->width : level->height;
    int64_t length = transposed ? level->height : level->width;
    point = transposed ? (pb_xy){point.y, point.x} : point;
    int64_t row = index_at(point.y, rows);
    double along = point.x - hex_shift(level, row), down = point.y - (double)row - 0.5;
    /* The corners of a brick are the tips of the hexes in the next rows. */
    if (level->tip > 0 && row >= 0 && row < rows &&
        fabs(down) + hex_slope(level) * fabs(along - floor(along) - 0.5) > 0.5 + level->tip)
        row += down < 0 ? -1 : 1;
    *(transposed ? x : y) = row;
    *(transposed ? y : x) = index_at(point.x - hex_shift(level, row), length);
}

/* With columns of hexes, the outline is transposed and a row here is a column. */
typedef struct row_scan {
    pb_editor_scene *scene;
    pb_level *level;
    pb_list *cells;
    bool transposed, closed;
    int64_t row, length;
    double margin; /* a shape must reach this far into a cell */
} row_scan;

/* Whether an edge enters the hex at this place in the row, which is where three bands overlap. */
static bool enters_hex(const row_scan *scan, int64_t at, const pb_xy edge[2]) {
    const pb_level *level = scan->level;
    pb_xy centre = {(double)at + hex_shift(level, scan->row) + 0.5, (double)scan->row + 0.5};
    pb_xy a = pb_xy_sub(edge[0], centre), b = pb_xy_sub(edge[1], centre);
    const pb_xy normals[] = {{1, 0}, {hex_slope(level), 1}, {-hex_slope(level), 1}};
    double enters = 0, leaves = 1;
    for (unsigned band = 0; band < 3; band++) {
        pb_xy normal = normals[band];
        double reach = 0.5 + (band ? level->tip : 0) - scan->margin * hypot(normal.x, normal.y);
        double from = pb_xy_dot(a, normal), change = pb_xy_dot(b, normal) - from;
        if (change == 0 && fabs(from) >= reach)
            return false;
        if (change == 0)
            continue;
        enters = fmax(enters, (-copysign(reach, change) - from) / change);
        leaves = fmin(leaves, (copysign(reach, change) - from) / change);
    }
    return enters <= leaves;
}

/* `edge` is the one that has this span, or NULL for a span along the middle of the row. */
static pb_status cover_span(const row_scan *scan, double from, double to, const pb_xy *edge) {
    pb_level *level = scan->level;
    double shift = hex_shift(level, scan->row);
    int64_t first = index_at(fmin(from, to) - shift + scan->margin, scan->length);
    int64_t last = index_at(ceil(fmax(from, to) - shift - scan->margin) - 1, scan->length);
    for (int64_t at = first > 0 ? first : 0; at <= last && at < scan->length; at++) {
        int64_t cell =
            scan->transposed ? at * level->width + scan->row : scan->row * level->width + at;
        if (level->cells[cell] == PB_CODE_OUTSIDE ||
            (edge && level->tip > 0 && !enters_hex(scan, at, edge)))
            continue;
        if (!scan->cells) {
            level->cells[cell] = PB_CODE_WALL;
            continue;
        }
        uint32_t *listed = pb_list_extend(scan->cells, 1, sizeof *listed);
        if (!listed)
            return pb_fail_memory(scan->scene->error);
        *listed = (uint32_t)cell;
    }
    /* A listed cell takes memory too. */
    return pb_scene_spend(scan->scene,
                          (uint64_t)(last < first ? 0 : last - first + 1) * (scan->cells ? 32 : 1));
}

static double x_at(pb_xy a, pb_xy b, double y) {
    return a.x + (b.x - a.x) * fmax(0, fmin(1, (y - a.y) / (b.y - a.y)));
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* A shape overlaps the cells that its edges pass through, and those whose centres it holds. */
static pb_status cover_row(const row_scan *scan) {
    pb_editor_scene *scene = scan->scene;
    const pb_xy *points = scene->outline.items;
    double *crossings = scene->crossings.items;
    size_t count = scene->outline.count, crossed = 0;
    double inset = scan->margin - scan->level->tip;
    double top = (double)scan->row + inset, bottom = (double)scan->row + 1 - inset;
    double middle = (double)scan->row + 0.5;
    pb_status status = pb_scene_spend(scene, count);
    for (size_t i = !scan->closed && count > 1; i < count && status == PB_OK; i++) {
        pb_xy a = points[i ? i - 1 : count - 1], b = points[i];
        if (fmax(a.y, b.y) <= top || fmin(a.y, b.y) >= bottom)
            continue;
        const pb_xy edge[] = {a, b};
        status = a.y == b.y ? cover_span(scan, a.x, b.x, edge)
                            : cover_span(scan, x_at(a, b, top), x_at(a, b, bottom), edge);
        if (scan->closed && (a.y < middle) != (b.y < middle))
            crossings[crossed++] = x_at(a, b, middle);
    }
    qsort(crossings, crossed, sizeof *crossings, compare_doubles);
    for (size_t i = 0; i + 1 < crossed && status == PB_OK; i += 2)
        status = cover_span(scan, crossings[i], crossings[i + 1], NULL);
    return status;
}

/* Whether a polygon could hide in the margins between cells. */
static bool is_sliver(const pb_editor_scene *scene, double margin) {
    const pb_xy *points = scene->outline.items;
    size_t count = scene->outline.count;
    double area = 0, perimeter = 0;
    for (size_t i = 0; i < count; i++) {
        pb_xy a = points[i], b = points[(i + 1) % count];
        area += pb_xy_side(points[0], a, b) / 2;
        perimeter += sqrt(pb_xy_distance2(a, b));
    }
    return fabs(area) <= perimeter * margin;
}

pb_status pb_outline_cover(pb_editor_scene *scene, bool closed, pb_list *cells) {
    pb_level *level = pb_scene_level(scene);
    bool transposed = has_hex_columns(level);
    row_scan scan = {scene,      level,  cells,
                     transposed, closed, .length = transposed ? level->height : level->width};
    scene->crossings.count = 0;
    if (!pb_list_extend(&scene->crossings, scene->outline.count, sizeof(double)))
        return pb_fail_memory(scene->error);
    pb_outline_move(scene, level->to_cells);
    if (transposed)
        pb_outline_move(scene, (pb_affine){{0, 1}, {1, 0}, {0, 0}});
    /* A shape that was drawn by hand may be a part of a pixel out. */
    scan.margin = fmin(0.49 * fabs(level->to_cells.x.x), 1.0 / 16);
    if (!closed || is_sliver(scene, scan.margin)) {
        /* A line between two cells takes the later, and one through a corner leaves no gap. */
        scan.margin = 0;
        pb_outline_move(scene, pb_affine_shift((pb_xy){1e-6, 2.7e-6}));
    }
    pb_xy_box box = pb_outline_bounds(scene);
    int64_t rows = transposed ? level->width : level->height;
    int64_t last = index_at(box.high.y + level->tip, rows);
    pb_status status = PB_OK;
    for (scan.row = index_at(fmax(box.low.y - level->tip, 0), rows);
         scan.row <= last && scan.row < rows && status == PB_OK; scan.row++)
        status = cover_row(&scan);
    scene->outline.count = 0;
    return status;
}
