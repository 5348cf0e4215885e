/* Splits lines into CSV fields in a build without libcsv. */
#include "text/csv_splitter.h"

typedef enum place { BEFORE_FIELD, IN_BARE_FIELD, IN_QUOTES } place;

static size_t skip_blanks(pb_span line, size_t at, char delimiter) {
    while (at < line.size && line.bytes[at] != delimiter &&
           (line.bytes[at] == ' ' || line.bytes[at] == '\t'))
        at++;
    return at;
}

static bool end_field(pb_splitter *splitter, size_t end, pb_list *spans) {
    pb_span *span = pb_list_extend(spans, 1, sizeof *span);
    if (span)
        span->size = end - splitter->field_start;
    splitter->field_start = end;
    return span;
}

pb_status pb_split_line(pb_splitter *splitter, pb_span line, pb_list *bytes, pb_list *spans) {
    const bool continued = splitter->in_quotes;
    const char delimiter = splitter->delimiter;
    size_t end = bytes->count;
    if (!pb_list_extend(bytes, line.size + 1, 1))
        return PB_ERR_MEMORY;
    char *out = bytes->items;
    if (!continued)
        splitter->field_start = end;

    place now = continued ? IN_QUOTES : BEFORE_FIELD;
    for (size_t at = 0; at < line.size;) {
        char next = line.bytes[at++];
        if (now != IN_QUOTES && next == delimiter) {
            if (!end_field(splitter, end, spans))
                return PB_ERR_MEMORY;
            now = BEFORE_FIELD;
        } else if (next != '"') {
            out[end++] = next;
            if (now == BEFORE_FIELD && next != ' ' && next != '\t')
                now = IN_BARE_FIELD;
        } else if (now == BEFORE_FIELD) {
            now = IN_QUOTES;
        } else if (now == IN_QUOTES && at < line.size && line.bytes[at] == '"') {
            out[end++] = line.bytes[at++];
        } else {
            size_t after = skip_blanks(line, at, delimiter);
            if (now == IN_QUOTES && (after == line.size || line.bytes[after] == delimiter))
                now = IN_BARE_FIELD;
            else if (continued)
                return PB_ERR_FORMAT;
            else
                out[end++] = next;
        }
    }
    splitter->in_quotes = now == IN_QUOTES;
    if (splitter->in_quotes)
        out[end++] = '\n';
    bytes->count = end;
    return splitter->in_quotes || end_field(splitter, end, spans) ? PB_OK : PB_ERR_MEMORY;
}
