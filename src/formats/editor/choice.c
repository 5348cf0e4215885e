/* Chooses a layer or a level by name. */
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
