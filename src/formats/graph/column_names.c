/* Splits a column's name into words, and tells from them what the column holds. */
#include "formats/graph/column_names.h"

#include <stdio.h>

bool pb_is_among(pb_span word, const char *words) {
    for (const char *end; (end = strchr(words, ' ')); words = end + 1) {
        size_t same = 0;
        while (same < word.size && words + same < end && pb_lower(word.bytes[same]) == words[same])
            same++;
        if (same == word.size && words + same == end)
            return true;
    }
    return false;
}

static bool is_upper(char c) {
    return pb_lower(c) != c;
}

static bool is_lower(char c) {
    return pb_is_letter(c) && !is_upper(c);
}

/* Takes the next run of letters, which also ends where a capital starts a word: is|One|Way,
 * FT|Minutes. It is empty at the end. */
static pb_span next_word(pb_span *rest) {
    while (rest->size && !pb_is_letter(rest->bytes[0]))
        *rest = pb_span_after(*rest, 1);
    const char *at = rest->bytes;
    size_t size = rest->size > 0;
    for (; size < rest->size && pb_is_letter(at[size]); size++)
        if (is_upper(at[size]) &&
            (is_lower(at[size - 1]) || (size + 1 < rest->size && is_lower(at[size + 1]))))
            break;
    *rest = pb_span_after(*rest, size);
    return (pb_span){at, size};
}

static bool has_word(pb_span name, const char *words) {
    for (pb_span word; (word = next_word(&name)).size;)
        if (pb_is_among(word, words))
            return true;
    return false;
}

/* The name's words run together in lower case, but for those `left_out`. */
static void join_words(pb_span name, const char *left_out, pb_column_name *read) {
    size_t used = 0;
    for (pb_span word; (word = next_word(&name)).size;)
        if (!pb_is_among(word, left_out))
            for (size_t i = 0; i < word.size && used + 1 < sizeof read->stem; i++)
                read->stem[used++] = pb_lower(word.bytes[i]);
    read->stem[used] = '\0';
}

static pb_column_role role_by_whole_name(pb_span stem) {
    static const char *const names[] = {
        [PB_COLUMN_LABEL] = "id label key fid gid osmid objectid edgeid linkid index unnamed ",
        [PB_COLUMN_TYPE] = "type edgetype linktype kind ",
        [PB_COLUMN_ONEWAY] = "oneway ",
        [PB_COLUMN_DIRECTED] = "directed directional unidirectional onedirectional ",
        [PB_COLUMN_TWO_WAY] = "bidirectional bidirection bidirected bidir bidi twoway twoways both "
                              "bothway bothways bothdirections undirected symmetric symmetrical "
                              "reversible mutual reciprocal ",
        [PB_COLUMN_DIRECTION] = "direction directions directionality dir dirtravel traveldir "
                                "traveldirection trafdir trafficdir trafficdirection flowdir "
                                "flowdirection "};
    for (size_t role = 0; role < sizeof names / sizeof *names; role++)
        if (names[role] && pb_is_among(stem, names[role]))
            return (pb_column_role)role;
    return PB_COLUMN_OTHER;
}

static pb_column_role cost_role(pb_span name, const char *stem) {
    if (has_word(name, "max maxweight maxlength limit speed id type unit units class name "))
        return PB_COLUMN_OTHER;
    if (strstr(stem, "cost") || strstr(stem, "weight") || strstr(stem, "impedance"))
        return PB_COLUMN_COST;
    /* A bare "time" is as often a timestamp. */
    bool amount = strstr(stem, "traveltime") || strstr(stem, "length") ||
                  has_word(name, "len leng distance dist duration seconds minutes hours km "
                                 "kilometres kilometers metres meters miles ");
    return amount ? PB_COLUMN_AMOUNT : PB_COLUMN_OTHER;
}

#define BACK_WORDS "reverse reversed rev r back backward backwards bwd return tf ba "

pb_column_name pb_read_column_name(pb_span name) {
    pb_column_name read = {0};
    join_words(name, "is has flag can allow allows allowed ", &read);
    if ((read.role = role_by_whole_name(pb_span_of(read.stem))) != PB_COLUMN_OTHER)
        return read;
    bool is_way = strstr(read.stem, "oneway") || strstr(read.stem, "twoway") ||
                  strstr(read.stem, "bothway") || strstr(read.stem, "direction") ||
                  strstr(read.stem, "directed") || has_word(name, "dir ") ||
                  pb_is_among(pb_span_of(read.stem), "reverse backward forward return ");

    join_words(name, BACK_WORDS "forward fwd ft ab ", &read);
    read.reverse = has_word(name, BACK_WORDS);
    if (pb_is_among(pb_span_of(read.stem), "rcost revcost reversecost backcost ")) {
        snprintf(read.stem, sizeof read.stem, "cost");
        read.reverse = true;
    }
    read.role = cost_role(name, read.stem);
    if (read.role == PB_COLUMN_OTHER && read.reverse && has_word(name, "time "))
        read.role = PB_COLUMN_AMOUNT;
    if (read.role == PB_COLUMN_OTHER && is_way)
        read.role = PB_COLUMN_UNCLEAR;
    read.reverse &= read.role == PB_COLUMN_COST || read.role == PB_COLUMN_AMOUNT;
    return read;
}
