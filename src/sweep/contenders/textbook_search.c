/* The textbook's search, on a plain grid and on any other map. */
#include "sweep/contenders/textbook_search.h"

#include "base/array.h"

typedef struct pb_textbook_entry {
    double key;
    int cell;
} pb_textbook_entry;

static int cell_of(const pb_textbook *book, pb_site site) {
    uint32_t width = book->map->layout.width;
    return book->open ? (int)(site / width + 1) * book->stride + (int)(site % width) + 1
                      : (int)site;
}

bool pb_textbook_open(pb_textbook *book, const pb_map *map, const pb_plain_grid *grid) {
    *book = (pb_textbook){.map = map, .cells = map->layout.sites, .unit = 1 / map->scale};
    size_t cells = ((size_t)grid->width + 2) * (grid->height + 2);
    if (!grid->open || cells > INT32_MAX) {
        pb_heuristic_init(&book->heuristic, map);
        return true;
    }
    book->stride = (int)grid->width + 2;
    book->cells = cells;
    book->unit = grid->unit;
    book->open = calloc(cells, 1);
    for (pb_site site = 0; book->open && site < map->layout.sites; site += grid->width)
        memcpy(book->open + cell_of(book, site), grid->open + site, grid->width);
    return book->open != NULL;
}

void pb_textbook_change(pb_textbook *book, const pb_grid_change *change) {
    pb_grid_change moved = *change;
    moved.x++, moved.y++;
    pb_change_grid(&(pb_plain_grid){.width = (uint32_t)book->stride, .open = book->open}, &moved);
}

bool pb_textbook_is_open(const pb_textbook *book, pb_site site) {
    return book->open ? book->open[cell_of(book, site)] : pb_site_is_open(book->map, site);
}

bool pb_textbook_search_open(const pb_textbook *book, pb_textbook_search *search) {
    search->cost = calloc(book->cells, sizeof *search->cost);
    search->parent = calloc(book->cells, sizeof *search->parent);
    search->seen = calloc(book->cells, sizeof *search->seen);
    search->closed = calloc(book->cells, sizeof *search->closed);
    return search->cost && search->parent && search->seen && search->closed &&
           PB_RESERVE(search->heap, search->heap_capacity, 1);
}

void pb_textbook_search_close(pb_textbook_search *search) {
    free(search->heap);
    free(search->cost);
    free(search->parent);
    free(search->seen);
    free(search->closed);
}

size_t pb_textbook_search_bytes(const pb_textbook *book, const pb_textbook_search *search) {
    return book->cells * (sizeof(double) + sizeof(int) + 2 * sizeof(unsigned)) +
           search->heap_capacity * sizeof *search->heap;
}

static inline void push(pb_textbook_search *search, double key, int cell) {
    pb_textbook_entry *heap = search->heap;
    int at = search->heap_size++;
    for (; at > 0 && key < heap[(at - 1) / 2].key; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = (pb_textbook_entry){key, cell};
}

static inline int pop(pb_textbook_search *search) {
    pb_textbook_entry *heap = search->heap;
    const int top = heap[0].cell, size = --search->heap_size;
    const pb_textbook_entry last = heap[size];
    int at = 0;
    for (int child; (child = 2 * at + 1) < size; at = child) {
        if (child + 1 < size && heap[child + 1].key < heap[child].key)
            child++;
        if (last.key <= heap[child].key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static inline bool has_room(pb_textbook_search *search, size_t pushes) {
    size_t needed = (size_t)search->heap_size + pushes;
    return needed <= search->heap_capacity ||
           (needed < INT32_MAX / 2 && PB_RESERVE(search->heap, search->heap_capacity, needed));
}

/* Returns whether it is the best way there so far. */
static inline bool relax(pb_textbook_search *search, int cell, int next, double cost) {
    if (search->seen[next] == search->generation && search->cost[next] <= cost)
        return false;
    search->seen[next] = search->generation;
    search->cost[next] = cost;
    search->parent[next] = cell;
    return true;
}

/* The next cell to expand, or -1. */
static inline int settle(pb_textbook_search *search) {
    while (search->heap_size) {
        int cell = pop(search);
        if (search->closed[cell] != search->generation) {
            search->closed[cell] = search->generation;
            search->expansions++;
            return cell;
        }
    }
    return -1;
}

static double octile(int dx, int dy) {
    dx = abs(dx);
    dy = abs(dy);
    return dx > dy ? dx + (M_SQRT2 - 1) * dy : dy + (M_SQRT2 - 1) * dx;
}

static bool search_grid(const pb_textbook *book, pb_textbook_search *search, int goal) {
    static const int DX[8] = {1, -1, 0, 0, 1, 1, -1, -1}, DY[8] = {0, 0, 1, -1, 1, -1, 1, -1};
    const uint8_t *open = book->open;
    const int stride = book->stride, goal_x = goal % stride, goal_y = goal / stride;
    for (int cell; (cell = settle(search)) >= 0 && cell != goal;) {
        if (!has_room(search, 8))
            return false;
        int x = cell % stride, y = cell / stride;
        for (int d = 0; d < 8; d++) {
            int next = cell + DY[d] * stride + DX[d];
            if (!open[next] || search->closed[next] == search->generation)
                continue;
            if (d >= 4 && !(open[cell + DX[d]] && open[cell + DY[d] * stride]))
                continue;
            double g = search->cost[cell] + (d < 4 ? 1 : M_SQRT2);
            if (relax(search, cell, next, g))
                push(search, goal < 0 ? g : g + octile(x + DX[d] - goal_x, y + DY[d] - goal_y),
                     next);
        }
    }
    return true;
}

static bool search_moves(const pb_textbook *book, pb_textbook_search *search, int goal) {
    const pb_map *map = book->map;
    pb_aim aim;
    if (goal >= 0)
        pb_heuristic_aim(&book->heuristic, &(pb_site){(pb_site)goal}, 1, &aim);
    for (int cell; (cell = settle(search)) >= 0 && cell != goal;) {
        for (pb_move_cursor move = pb_moves_from(map, (pb_site)cell); pb_next_move(map, &move);) {
            double g = search->cost[cell] + (double)move.weight;
            if (search->closed[move.to] == search->generation ||
                !relax(search, cell, (int)move.to, g))
                continue;
            if (!has_room(search, 1))
                return false;
            push(search,
                 goal < 0 ? g : g + (double)pb_heuristic_bound(&book->heuristic, &aim, move.to),
                 (int)move.to);
        }
    }
    return true;
}

bool pb_textbook_find(const pb_textbook *book, pb_textbook_search *search, pb_site from,
                      pb_site to) {
    int start = cell_of(book, from), goal = to == PB_NO_SITE ? -1 : cell_of(book, to);
    search->generation++;
    search->heap_size = 0;
    (void)relax(search, -1, start, 0);
    push(search, 0, start);
    return book->open ? search_grid(book, search, goal) : search_moves(book, search, goal);
}

double pb_textbook_cost(const pb_textbook *book, const pb_textbook_search *search, pb_site site) {
    int cell = cell_of(book, site);
    return search->closed[cell] == search->generation ? search->cost[cell] * book->unit : INFINITY;
}

uint32_t pb_textbook_length(const pb_textbook *book, const pb_textbook_search *search, pb_site to) {
    uint32_t length = 0;
    for (int cell = cell_of(book, to); cell >= 0; cell = search->parent[cell])
        length++;
    return length;
}

void pb_textbook_trace(const pb_textbook *book, const pb_textbook_search *search, pb_site to,
                       pb_site *path, uint32_t length) {
    const int stride = book->stride;
    for (int cell = cell_of(book, to); length; cell = search->parent[cell])
        path[--length] =
            (pb_site)(book->open ? (cell / stride - 1) * (stride - 2) + cell % stride - 1 : cell);
}
