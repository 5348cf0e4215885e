/* Decides what an edge list's nodes are: numbers that count up, ids of their own, or names. */
#include "formats/graph/node_ends.h"

#include <inttypes.h>
#include <math.h>

#include "map/node_ids.h"

#define WORD_MARK (UINT32_C(1) << 31) /* plus a word's index; a lower mark is the number itself */
enum { MOST_GAPS = 1 << 22 };         /* numbers cost memory, whether or not an arc uses them */

/* Whether the number would be written back as it is here. */
static bool is_plain(pb_span word, int64_t *number) {
    return pb_parse_integer(word, number) && word.bytes[0] != '+' &&
           (word.size == 1 || word.bytes[word.bytes[0] == '-'] != '0');
}

/* A table with a gap in the column writes whole numbers as 3.0. */
static bool is_whole(pb_span word, int64_t *whole, pb_number *number) {
    *number = (pb_number){0};
    if (pb_parse_integer(word, whole))
        return true;
    if (!pb_parse_number(word, number) || number->value != floor(number->value) ||
        fabs(number->value) > 0x1p53)
        return false;
    *whole = (int64_t)number->value;
    return true;
}

bool pb_id_is_rounded(pb_span word) {
    pb_number number;
    return pb_parse_number(word, &number) && number.mark && number.decimals < 0;
}

/* Whether it is a number with its thousands parted, as some locale does it. */
static bool is_grouped(pb_span word) {
    static const char *const separators[] = {
        ",", ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"};
    word = pb_span_after(word, pb_span_starts(word, "-"));
    for (size_t groups = 0;; groups++) {
        size_t digits = 0, gap = 0;
        while (digits < word.size && pb_is_digit(word.bytes[digits]))
            digits++;
        if (groups ? digits != 3 : digits < 1 || digits > 3 || word.bytes[0] == '0')
            return false;
        word = pb_span_after(word, digits);
        for (size_t i = 0; i < sizeof separators / sizeof *separators; i++)
            gap = pb_span_starts(word, separators[i]) ? strlen(separators[i]) : gap;
        if (!gap)
            return groups && !word.size;
        word = pb_span_after(word, gap);
    }
}

pb_status pb_mark_end(pb_node_ends *ends, pb_text *text, pb_span word, const char *column,
                      pb_site *mark, pb_error *error) {
    int64_t whole;
    if (!word.size)
        return pb_text_fail(text, error, "%s is missing", column);
    if (!ends->numbered && word.size <= 9 && is_plain(word, &whole) && whole >= 0) {
        *mark = (pb_site)whole;
        return PB_OK;
    }
    size_t known = ends->words.starts.count;
    pb_site index = pb_node_names_site(&ends->words, word);
    if (index == PB_NO_SITE)
        return pb_fail_memory(error);
    *mark = WORD_MARK + index;
    if (index < known || ends->numbered)
        return PB_OK;
    if (index >= PB_MAX_SITES)
        return pb_fail_at(error, PB_ERR_LIMIT, text->path, text->line,
                          "the graph is past the limit of %" PRIu32 " nodes", PB_MAX_SITES);
    if (pb_parse_integer(word, &whole))
        return PB_OK;
    if (!ends->doubt.message[0] && pb_id_is_rounded(word))
        (void)pb_text_fail(text, &ends->doubt, "%s is %s" PB_ROUNDED_ID, column,
                           pb_quoted(word).text);
    if (!ends->grouped.message[0] && is_grouped(word))
        (void)pb_text_fail(text, &ends->grouped,
                           "%s is %s; write ids without thousands separators, or set `ids` to "
                           "take them as names",
                           column, pb_quoted(word).text);
    pb_number number;
    return is_whole(word, &whole, &number) ? pb_text_note_mark(text, word, &number, error) : PB_OK;
}

/* Every end in the file, in the order of use. */
typedef struct settling {
    pb_node_ends *ends;
    pb_list *arcs;
    size_t count;
    int64_t *numbers; /* by word */
    size_t names;     /* the words that are not whole numbers */
    size_t grouped;   /* those of the names that may be numbers with thousands separators */
    bool padded;      /* some number is written as 007 is, so as an id it is a name */
    int64_t lowest, highest;
    pb_map_source *source;
} settling;

static pb_site *end_at(const settling *job, size_t index) {
    size_t row = index / 2, listed = job->arcs->count;
    pb_arc *arc = row < listed ? (pb_arc *)job->arcs->items + row
                               : (pb_arc *)job->ends->lonely.items + (row - listed);
    return index % 2 ? &arc->to : &arc->from;
}

static int64_t number_of(const settling *job, pb_site mark) {
    return mark < WORD_MARK ? mark : job->numbers[mark - WORD_MARK];
}

static void survey(settling *job) {
    const pb_node_names *words = &job->ends->words;
    for (size_t i = 0; i < words->starts.count; i++) {
        pb_span word = pb_span_of(pb_node_names_at(words, i));
        pb_number number;
        if (is_plain(word, &job->numbers[i]))
            continue;
        job->padded |= pb_parse_integer(word, &job->numbers[i]) ||
                       memchr(word.bytes, 'e', word.size) || memchr(word.bytes, 'E', word.size);
        bool is_name = !is_whole(word, &job->numbers[i], &number);
        job->names += is_name;
        job->grouped += is_name && is_grouped(word);
    }
    for (size_t i = 0; i < job->count; i++) {
        int64_t number = number_of(job, *end_at(job, i));
        job->lowest = number < job->lowest ? number : job->lowest;
        job->highest = number > job->highest ? number : job->highest;
    }
}

static bool numbers_count_up(const settling *job) {
    if (job->names || job->lowest < 0 || job->highest >= PB_NO_SITE)
        return false;
    int64_t nodes = job->highest - job->lowest + 1;
    /* A row that goes both ways gives two arcs. */
    return nodes <= PB_MAX_SITES && nodes <= 4 * (int64_t)job->arcs->count + MOST_GAPS;
}

static void set_layout(const settling *job, size_t nodes, uint32_t first) {
    pb_map_source *source = job->source;
    source->layout = (pb_layout){.kind = PB_MAP_GRAPH,
                                 .sites = (uint32_t)nodes,
                                 .first_node = first,
                                 .ids = source->ids ? source->ids->bytes : NULL};
    if (source->ids)
        return;
    pb_note_number(source->reading, "first_node", first);
    pb_note_number(source->reading, "last_node", (double)(first + nodes - 1));
}

/* The nodes are all numbers from the lowest in the file to the highest. */
static void count_up(const settling *job) {
    for (size_t i = 0; i < job->count; i++)
        *end_at(job, i) = (pb_site)(number_of(job, *end_at(job, i)) - job->lowest);
    set_layout(job, (size_t)(job->highest - job->lowest + 1), (uint32_t)job->lowest);
}

static void number_by_first_use(const settling *job) {
    for (size_t i = 0; i < job->count; i++)
        *end_at(job, i) -= WORD_MARK;
    set_layout(job, job->ends->words.starts.count, 1);
    job->source->reading->node_names = job->ends->words;
    job->ends->words = (pb_node_names){0};
}

/* Makes words of the small numbers too. False when out of memory. */
static bool spell_numbers(const settling *job) {
    for (size_t i = 0; i < job->count; i++) {
        pb_site *end = end_at(job, i);
        if (*end >= WORD_MARK) {
            *end -= WORD_MARK;
            continue;
        }
        char text[PB_INTEGER_TEXT_SIZE];
        pb_span word = {text, (size_t)(pb_put_unsigned(text, *end) - text)};
        if ((*end = pb_node_names_site(&job->ends->words, word)) == PB_NO_SITE)
            return false;
    }
    return true;
}

typedef struct sorted_word {
    const char *text;
    int64_t id;
    pb_site index;
} sorted_word;

static int compare_ids(const void *a, const void *b) {
    int64_t left = ((const sorted_word *)a)->id, right = ((const sorted_word *)b)->id;
    return (left > right) - (left < right);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const sorted_word *)a)->text, ((const sorted_word *)b)->text);
}

/* Sites follow the order of the ids, whatever that of the rows. 7 and 7.0 are one id. */
static pb_status order_words(const settling *job, sorted_word *sorted, pb_site *sites, void *keys,
                             pb_error *error) {
    const pb_node_names *words = &job->ends->words;
    const bool named = job->names || job->padded;
    for (pb_site i = 0; i < words->starts.count; i++) {
        sorted[i] = (sorted_word){pb_node_names_at(words, i), 0, i};
        if (!named)
            is_whole(pb_span_of(sorted[i].text), &sorted[i].id, &(pb_number){0});
    }
    qsort(sorted, words->starts.count, sizeof *sorted, named ? compare_names : compare_ids);
    uint32_t nodes = 0;
    for (size_t i = 0; i < words->starts.count; i++) {
        if (named)
            ((const char **)keys)[nodes++] = sorted[i].text;
        else if (!i || sorted[i].id != sorted[i - 1].id)
            ((int64_t *)keys)[nodes++] = sorted[i].id;
        sites[sorted[i].index] = nodes - 1;
    }
    for (size_t i = 0; i < job->count; i++)
        *end_at(job, i) = sites[*end_at(job, i)];
    pb_status status = pb_make_node_ids(nodes, keys, named ? keys : NULL, &job->source->ids, error);
    set_layout(job, nodes, 0);
    pb_note(job->source->reading, "ids", named ? "names" : "numbers");
    return status;
}

/* One mistyped number makes names of them all, and a mark for a missing one would join its rows. */
static pb_status check_stray_names(const settling *job, const char *path, pb_error *error) {
    const pb_node_names *words = &job->ends->words;
    if (!job->names || job->names >= words->starts.count - job->names)
        return PB_OK;
    pb_span stray = {0};
    int64_t whole;
    for (size_t i = words->starts.count; i--;) {
        pb_span word = pb_span_of(pb_node_names_at(words, i));
        if (pb_is_among(word, "na nan n/a #n/a <na> null none \\n "))
            return pb_fail_at(
                error, PB_ERR_FORMAT, path, 0,
                "some ends are %s, which stands for a missing node; remove those rows",
                pb_quoted(word).text);
        if (!is_whole(word, &whole, &(pb_number){0}))
            stray = word;
    }
    pb_note_warning(job->source->reading,
                    "most nodes are numbers, but %s is not, so all are taken as names",
                    pb_quoted(stray).text);
    return PB_OK;
}

static pb_status keep_ids(const settling *job, const char *path, pb_error *error) {
    if (job->ends->doubt.message[0])
        return pb_fail(error, PB_ERR_FORMAT, "%s", job->ends->doubt.message);
    if (job->names && job->grouped == job->names && !job->source->columns.options->ids)
        return pb_fail(error, PB_ERR_FORMAT, "%s", job->ends->grouped.message);
    if (!spell_numbers(job))
        return pb_fail_memory(error);
    if (check_stray_names(job, path, error) != PB_OK)
        return PB_ERR_FORMAT;
    size_t count = job->ends->words.starts.count;
    sorted_word *sorted = calloc(count, sizeof *sorted);
    pb_site *sites = calloc(count, sizeof *sites);
    void *keys = calloc(count, sizeof(int64_t)); /* or pointers to names */
    pb_status status;
    if (sorted && sites && keys)
        status = order_words(job, sorted, sites, keys, error);
    else
        status = pb_fail_memory(error);
    free(sorted);
    free(sites);
    free(keys);
    return status;
}

pb_status pb_settle_ends(pb_node_ends *ends, const char *path, pb_list *arcs, pb_map_source *source,
                         pb_error *error) {
    if (!arcs->count)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0, "the file has no arc below its header");
    settling job = {.ends = ends,
                    .arcs = arcs,
                    .count = 2 * (arcs->count + ends->lonely.count),
                    .lowest = INT64_MAX,
                    .highest = INT64_MIN,
                    .source = source};
    if (ends->numbered) {
        number_by_first_use(&job);
        return PB_OK;
    }
    job.numbers = calloc(ends->words.starts.count + 1, sizeof *job.numbers);
    if (!job.numbers)
        return pb_fail_memory(error);
    survey(&job);
    pb_status status = PB_OK;
    if (!source->columns.options->ids && numbers_count_up(&job))
        count_up(&job);
    else
        status = keep_ids(&job, path, error);
    free(job.numbers);
    return status;
}

void pb_node_ends_free(pb_node_ends *ends) {
    pb_node_names_free(&ends->words);
    free(ends->lonely.items);
}
