/* Turns the arcs of a hierarchy back into the map's moves. */
#include "runtime/cuts/query.h"

typedef struct unpacker {
    const pb_view *view;
    pb_path_writer *writer;
    uint64_t moves_left; /* before the path must be a damaged table's loop */
} unpacker;

/* Whether so many more sites can be stored with no further test. */
static bool has_room_for_sites(const pb_path_writer *writer, uint32_t count) {
    return writer->form == PB_FORM_SITES && writer->length + count <= writer->capacity;
}

/* These two return the highest site that they pass. */
static pb_site unpack_steps(const unpacker *work, uint64_t steps, uint32_t count, bool backwards) {
    pb_path_writer *writer = work->writer;
    const unsigned turn = backwards ? pb_opposite(0) : 0, stride = backwards ? 0u - 3 : 3;
    unsigned shift = backwards ? 3 * (count - 1) : 0;
    pb_site highest = 0;
    if (!has_room_for_sites(writer, count)) {
        for (; count; count--, shift += stride) {
            pb_write_steps(writer, (unsigned)(steps >> shift & 7) ^ turn, 1);
            highest = writer->at > highest ? writer->at : highest;
        }
        return highest;
    }
    pb_site at = writer->at, *sites = writer->sites + writer->length;
    for (uint32_t i = 0; i < count; i++, shift += stride) {
        sites[i] = at += work->view->offsets[(steps >> shift & 7) ^ turn];
        highest = at > highest ? at : highest;
    }
    writer->at = at;
    writer->length += count;
    return highest;
}

static pb_site unpack_run(const unpacker *work, const uint8_t *run, uint32_t count,
                          bool backwards) {
    pb_path_writer *writer = work->writer;
    const unsigned width = work->view->as.cuts.run_width;
    const uint32_t sign = backwards ? UINT32_MAX : 1;
    uint32_t item = backwards ? count - 1 : 0;
    pb_site highest = 0;
    if (!has_room_for_sites(writer, count)) {
        for (; count; count--, item += sign) {
            pb_write_arc(writer, writer->at + sign * pb_get_run_move(run, item, width));
            highest = writer->at > highest ? writer->at : highest;
        }
        return highest;
    }
    pb_site at = writer->at, *sites = writer->sites + writer->length;
    for (uint32_t i = 0; i < count; i++, item += sign) {
        sites[i] = at += sign * pb_get_run_move(run, item, width);
        highest = at > highest ? at : highest;
    }
    writer->at = at;
    writer->length += count;
    return highest;
}

/* Writes any piece but a pair. */
static bool unpack_moves(unpacker *work, uint64_t piece, bool backwards) {
    const pb_cuts_view *cuts = &work->view->as.cuts;
    const uint64_t content = pb_piece_content(piece);
    const uint32_t count = pb_piece_count(piece), sites = work->view->map.layout.sites;
    if (count > work->moves_left)
        return false;
    work->moves_left -= count;
    switch (pb_kind_of_piece(piece)) {
    case PB_PIECE_STEPS:
        return count <= PB_MAX_PIECE_STEPS && unpack_steps(work, content, count, backwards) < sites;
    case PB_PIECE_RUN:
        return content + count <= cuts->run_count &&
               unpack_run(work, cuts->runs + content * cuts->run_width, count, backwards) < sites;
    default:
        pb_write_move(work->writer,
                      work->writer->at + (pb_site)(backwards ? 0 - content : content));
        return work->writer->at < sites;
    }
}

static void fetch_piece(const pb_cuts_view *cuts, uint64_t piece) {
    const uint64_t content = pb_piece_content(piece);
    const bool is_pair = pb_kind_of_piece(piece) == PB_PIECE_PAIR;
    const uint64_t count = is_pair ? cuts->pair_count : cuts->run_count;
    if (is_pair || pb_kind_of_piece(piece) == PB_PIECE_RUN)
        PB_PREFETCH((is_pair ? cuts->pairs : cuts->runs) +
                    (content < count ? content : 0) * (is_pair ? 16 : cuts->run_width));
}

/* Either way round, one piece of a pair is walked backwards and then the other forwards. The stack
 * holds where those others are. Each pair meets at a lower slot than the one that it is in. */
static bool unpack_piece(unpacker *work, uint64_t piece, bool backwards, uint8_t *stack) {
    const pb_cuts_view *cuts = &work->view->as.cuts;
    for (size_t height = 0;;) {
        for (; pb_kind_of_piece(piece) == PB_PIECE_PAIR; backwards = true) {
            if (pb_piece_content(piece) >= cuts->pair_count || height == cuts->slots)
                return false;
            size_t first = 2 * (size_t)pb_piece_content(piece) + backwards;
            pb_put32(stack + 4 * height++, (uint32_t)(first ^ 1));
            fetch_piece(cuts, pb_get64(cuts->pairs + (first ^ 1) * 8));
            piece = pb_get64(cuts->pairs + first * 8);
        }
        if (!unpack_moves(work, piece, backwards))
            return false;
        if (!height || pb_path_is_enough(work->writer))
            return true;
        piece = pb_get64(cuts->pairs + (size_t)pb_get32(stack + 4 * --height) * 8);
        backwards = false;
    }
}

static uint64_t piece_of_arc(const pb_cuts_view *cuts, const uint8_t *arcs, size_t index) {
    return pb_get64(cuts->pieces + (size_t)pb_get32(arcs + 4 * index) * 8);
}

bool pb_unpack_arcs(const pb_view *view, const uint8_t *arcs, uint32_t count, bool downwards,
                    uint8_t *stack, pb_path_writer *writer) {
    const pb_cuts_view *cuts = &view->as.cuts;
    unpacker work = {view, writer, view->map.nodes};
    for (uint32_t i = 0; i < count && writer->form != PB_FORM_LEGS; i++)
        fetch_piece(cuts, piece_of_arc(cuts, arcs, i));
    for (uint32_t i = 0; i < count && !pb_path_is_enough(writer); i++)
        if (!unpack_piece(&work, piece_of_arc(cuts, arcs, downwards ? count - 1 - i : i), downwards,
                          stack))
            return false;
    return true;
}
