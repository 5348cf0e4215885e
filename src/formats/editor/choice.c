/* Chooses a layer or a level by name, and finds the words in a name. */
#include "formats/editor/choice.h"

void pb_choice_offer(pb_choice *choice, const pb_node *node, const char *group, const char *name) {
    const char *wanted = choice->wanted;
    char full[sizeof choice->name], number[PB_INTEGER_TEXT_SIZE + 2];
    name = name ? name : "";
    snprintf(full, sizeof full, "%s%s", group, name);
    pb_names_add(&choice->all, "'%s'", full);
    snprintf(number, sizeof number, "#%zu", choice->all.count);
    bool exact = !wanted || strcmp(wanted, number) == 0 || (*group && strcmp(wanted, full) == 0);
    if (!exact && (choice->exact || strcmp(wanted, name) != 0))
        return;
    if (exact && !choice->exact)
        choice->matches = (pb_names){0};
    choice->exact = exact;
    choice->chosen = node;
    memcpy(choice->name, full, sizeof full);
    pb_names_add(&choice->matches, "'%s' (%s)", full, number);
}

pb_status pb_choice_settle(const pb_choice *choice, const char *path, pb_error *error) {
    if (choice->matches.count == 1)
        return PB_OK;
    if (!choice->all.count)
        return pb_fail_at(error, PB_ERR_FORMAT, path, 0, "there is no %s", choice->noun);
    if (!choice->wanted)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "there are %zu %ss; choose one with %s: %s", choice->all.count,
                          choice->noun, choice->option, choice->all.text);
    pb_quote wanted = pb_quoted(pb_span_of(choice->wanted));
    if (!choice->matches.count)
        return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                          "no %s is called %s; choose one with %s: %s", choice->noun, wanted.text,
                          choice->option, choice->all.text);
    return pb_fail_at(error, PB_ERR_ARGUMENT, path, 0,
                      "%zu %ss are called %s; give %s the full name or the number of one: %s",
                      choice->matches.count, choice->noun, wanted.text, choice->option,
                      choice->matches.text);
}

static bool is_joint(char c) {
    return pb_is_blank(c) || c == '-' || c == '_';
}

bool pb_same_name(pb_span name, const char *other) {
    for (size_t at = 0;; at++, other++) {
        while (at < name.size && is_joint(name.bytes[at]))
            at++;
        while (is_joint(*other))
            other++;
        if (at == name.size || !*other)
            return at == name.size && !*other;
        if (pb_lower(name.bytes[at]) != pb_lower(*other))
            return false;
    }
}

static bool is_listed(pb_span word, const char *words) {
    for (pb_span rest = pb_span_of(words), each; (each = pb_next_word(&rest)).size;) {
        size_t same = 0;
        while (same < word.size && same < each.size &&
               pb_lower(word.bytes[same]) == each.bytes[same])
            same++;
        pb_span ending = pb_span_after(word, same);
        if (same == each.size && (!ending.size || pb_span_is(ending, "s") ||
                                  pb_span_is(ending, "layer") || pb_span_is(ending, "map")))
            return true;
    }
    return false;
}

bool pb_name_says(const char *name, const char *words) {
    bool denied = false;
    for (const char *at = name ? name : ""; *at;) {
        if (!pb_is_letter(*at)) {
            at++;
            continue;
        }
        pb_span word = {at++, 1};
        for (; pb_is_letter(*at) && !(*at <= 'Z' && at[-1] >= 'a'); at++)
            word.size++;
        if (!denied && is_listed(word, words))
            return true;
        denied = is_listed(word, "no non not");
    }
    return false;
}

bool pb_is_true(const char *text) {
    pb_span word = pb_span_trim(pb_span_of(text ? text : ""));
    return pb_span_is(word, "true") || pb_span_is(word, "1") || pb_span_is(word, "yes");
}
