/* A block's life: listing its seam and boundary, keeping what is needed, copying and freeing. */
#include "search/bhpa/block.h"

#include <stdlib.h>
#include <string.h>

#include "base/aligned.h"

static uint32_t middle(uint32_t low, uint32_t high) {
    uint32_t leaves = ((high - low) / 2 + PB_BHPA_LEAF_SIDE - 1) / PB_BHPA_LEAF_SIDE;
    return low + leaves * PB_BHPA_LEAF_SIDE;
}

void pb_bhpa_split(pb_bhpa_rect rect, pb_bhpa_rect halves[2]) {
    halves[0] = halves[1] = rect;
    if (rect.right - rect.left >= rect.bottom - rect.top)
        halves[0].right = halves[1].left = middle(rect.left, rect.right);
    else
        halves[0].bottom = halves[1].top = middle(rect.top, rect.bottom);
}

static bool is_boundary(const pb_bhpa_input *input, pb_bhpa_rect rect, uint32_t x, uint32_t y) {
    const pb_layout *layout = &input->map->layout;
    return (x == rect.left && x > 0) || (x == rect.right && x + 1 < layout->width) ||
           (y == rect.top && y > 0) || (y == rect.bottom && y + 1 < layout->height) ||
           pb_bhpa_is_link_end(input, y * layout->width + x);
}

static size_t list_length(const pb_bhpa_block *block) {
    size_t length = block->boundary_count + 2 * (size_t)block->seam_count;
    for (unsigned side = 0; side < 2; side++)
        length += block->halves[side] ? block->halves[side]->boundary_count : 0;
    return length;
}

/* A block's lists are one allocation, which starts with the boundary. */
static bool store_lists(pb_bhpa_block *block, const pb_site *boundary, const pb_site *seam) {
    block->boundary = malloc((list_length(block) + 1) * sizeof(uint32_t));
    if (!block->boundary)
        return false;
    memcpy(block->boundary, boundary, block->boundary_count * sizeof *boundary);
    if (!block->halves[0])
        return true;
    block->seam = block->boundary + block->boundary_count;
    memcpy(block->seam, seam, block->seam_count * sizeof *seam);
    block->offsets = block->seam + block->seam_count;
    block->columns[0] = block->offsets + block->seam_count;
    block->columns[1] = block->columns[0] + block->halves[0]->boundary_count;
    return true;
}

static bool list_leaf(const pb_bhpa_input *input, pb_bhpa_block *block) {
    pb_site boundary[(PB_BHPA_LEAF_SIDE + 1) * (PB_BHPA_LEAF_SIDE + 1)];
    for (uint32_t y = block->rect.top; y <= block->rect.bottom; y++) {
        for (uint32_t x = block->rect.left; x <= block->rect.right; x++) {
            pb_site site = y * input->map->layout.width + x;
            if (pb_site_is_open(input->map, site) && is_boundary(input, block->rect, x, y))
                boundary[block->boundary_count++] = site;
        }
    }
    return store_lists(block, boundary, NULL);
}

static pb_site boundary_at(const pb_bhpa_block *block, uint32_t index) {
    return index < block->boundary_count ? block->boundary[index] : PB_NO_SITE;
}

static void place_half(const pb_bhpa_block *block, unsigned side) {
    const pb_bhpa_block *half = block->halves[side];
    uint32_t seam = 0, boundary = 0;
    for (uint32_t i = 0; i < half->boundary_count; i++) {
        if (seam < block->seam_count && block->seam[seam] == half->boundary[i]) {
            block->columns[side][i] = seam++;
            continue;
        }
        while (block->boundary[boundary] != half->boundary[i])
            boundary++;
        block->columns[side][i] = pb_bhpa_pad(block->seam_count) + boundary;
    }
}

/* Merges the halves' boundaries. The seam is what they have in common. */
static bool list_from_halves(pb_worker *worker, const pb_bhpa_input *input, pb_bhpa_block *block) {
    const pb_layout *layout = &input->map->layout;
    const pb_bhpa_block *first = block->halves[0], *second = block->halves[1];
    size_t most = (size_t)first->boundary_count + second->boundary_count;
    pb_site *boundary = pb_scratch(worker, 2 * most + 1, sizeof *boundary);
    if (!boundary)
        return false;
    pb_site *seam = boundary + most;
    for (uint32_t i = 0, j = 0; i + j < most;) {
        pb_site a = boundary_at(first, i), b = boundary_at(second, j), site = a < b ? a : b;
        i += a == site;
        j += b == site;
        if (a == b)
            seam[block->seam_count++] = site;
        if (a != b ||
            is_boundary(input, block->rect, pb_site_x(layout, site), pb_site_y(layout, site)))
            boundary[block->boundary_count++] = site;
    }
    if (!store_lists(block, boundary, seam))
        return false;
    block->seam_is_row = first->rect.right == block->rect.right;
    block->seam_line = block->seam_is_row ? first->rect.bottom : first->rect.right;
    for (uint32_t i = 0; i < block->seam_count; i++)
        block->offsets[i] =
            block->seam_is_row ? pb_site_x(layout, seam[i]) : pb_site_y(layout, seam[i]);
    place_half(block, 0);
    place_half(block, 1);
    return true;
}

static void drop_matrix(pb_bhpa_matrix *matrix) {
    pb_aligned_free(matrix->data);
    *matrix = (pb_bhpa_matrix){0};
}

/* The halves of a block that is rebuilt whole are its own, and have now served to build it. */
static void trim_halves(const pb_bhpa_shape *shape, pb_bhpa_block *block) {
    for (unsigned side = 0; side < 2; side++) {
        if (pb_bhpa_fits(block->rect, shape->floor_side)) {
            pb_bhpa_block_free(block->halves[side], NULL);
            block->halves[side] = NULL;
            block->columns[side] = NULL;
            block->seam = block->offsets = NULL;
            block->seam_count = 0;
        } else if (pb_bhpa_fits(block->rect, shape->edit_side)) {
            drop_matrix(&block->halves[side]->across);
        }
    }
}

pb_status pb_bhpa_block_build(pb_worker *worker, const pb_bhpa_input *input, pb_bhpa_block *block) {
    size_t mark = pb_scratch_mark(worker);
    bool listed =
        block->halves[0] ? list_from_halves(worker, input, block) : list_leaf(input, block);
    pb_status status = listed ? pb_bhpa_block_weigh(worker, input, block) : PB_ERR_MEMORY;
    pb_scratch_rewind(worker, mark);
    if (status == PB_OK && block->halves[0])
        trim_halves(&input->shape, block);
    return status;
}

static bool copy_content(const pb_bhpa_block *block, pb_bhpa_ratio ratio, pb_bhpa_block *copy) {
    for (unsigned side = 0; side < 2 && block->halves[side]; side++) {
        copy->halves[side] = pb_bhpa_block_rescale(block->halves[side], ratio);
        if (!copy->halves[side])
            return false;
    }
    if (!store_lists(copy, block->boundary, block->seam))
        return false;
    memcpy(copy->boundary, block->boundary, list_length(block) * sizeof(uint32_t));
    for (unsigned kind = 0; kind < 2; kind++)
        copy->even_steps[kind] = block->even_steps[kind] / ratio.below * ratio.above;
    return pb_bhpa_matrix_rescale(&block->from_seam, ratio, &copy->from_seam) &&
           pb_bhpa_matrix_rescale(&block->to_seam, ratio, &copy->to_seam) &&
           pb_bhpa_matrix_rescale(&block->along, ratio, &copy->along) &&
           pb_bhpa_matrix_rescale(&block->across, ratio, &copy->across);
}

pb_bhpa_block *pb_bhpa_block_rescale(const pb_bhpa_block *block, pb_bhpa_ratio ratio) {
    pb_bhpa_block *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = (pb_bhpa_block){.rect = block->rect,
                            .seam_is_row = block->seam_is_row,
                            .seam_line = block->seam_line,
                            .seam_count = block->seam_count,
                            .boundary_count = block->boundary_count};
    if (copy_content(block, ratio, copy))
        return copy;
    pb_bhpa_block_free(copy, NULL);
    return NULL;
}

void pb_bhpa_block_free(pb_bhpa_block *block, const pb_bhpa_block *kept) {
    if (!block || block == kept)
        return;
    for (unsigned side = 0; side < 2; side++)
        pb_bhpa_block_free(block->halves[side], kept ? kept->halves[side] : NULL);
    free(block->boundary);
    pb_aligned_free(block->from_seam.data);
    pb_aligned_free(block->to_seam.data);
    pb_aligned_free(block->along.data);
    pb_aligned_free(block->across.data);
    free(block);
}

size_t pb_bhpa_block_bytes(const pb_bhpa_block *block) {
    if (!block)
        return 0;
    return sizeof *block + list_length(block) * sizeof(uint32_t) +
           pb_bhpa_matrix_bytes(&block->from_seam) + pb_bhpa_matrix_bytes(&block->to_seam) +
           pb_bhpa_matrix_bytes(&block->along) + pb_bhpa_matrix_bytes(&block->across) +
           pb_bhpa_block_bytes(block->halves[0]) + pb_bhpa_block_bytes(block->halves[1]);
}
