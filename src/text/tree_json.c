/* JSON to a tree, through Jansson. */
#include <jansson.h>
#include <math.h>

#include "text/tree.h"
#include "text/whole_file.h"

static pb_status add_value(pb_tree *tree, const char *name, json_t *value, pb_error *error);

/* Scripts that keep all numbers as reals write 3.0. */
static bool is_whole(const json_t *value) {
    double real = json_real_value(value);
    return json_is_number(value) && fabs(real) <= 0x1p53 && real == floor(real);
}

static int64_t whole_value(const json_t *value) {
    return json_is_real(value) ? (int64_t)json_real_value(value) : json_integer_value(value);
}

static bool is_list_of_integers(const json_t *array) {
    size_t count = json_array_size(array);
    for (size_t i = 0; i < count; i++)
        if (!is_whole(json_array_get(array, i)))
            return false;
    return count > 0;
}

static pb_status add_integers(pb_tree *tree, const char *name, const json_t *array,
                              pb_error *error) {
    pb_list text = {0};
    for (size_t i = 0, count = json_array_size(array); i < count; i++) {
        char *out = pb_list_extend(&text, PB_INTEGER_TEXT_SIZE + 1, 1);
        if (!out) {
            free(text.items);
            return pb_fail_memory(error);
        }
        if (i)
            *out++ = ',';
        out = pb_put_integer(out, whole_value(json_array_get(array, i)));
        text.count = (size_t)(out - (char *)text.items);
    }
    pb_status status = pb_tree_add_leaf(tree, name, (pb_span){text.items, text.count}, 0, error);
    free(text.items);
    return status;
}

/* Adds an object's members, or a list's items, to a new node. */
static pb_status add_branch(pb_tree *tree, const char *name, json_t *value, pb_error *error) {
    pb_status status = pb_tree_open_node(tree, name, 0, error);
    for (void *at = json_object_iter(value); at && status == PB_OK;
         at = json_object_iter_next(value, at))
        status = add_value(tree, json_object_iter_key(at), json_object_iter_value(at), error);
    if (status == PB_OK && json_is_array(value))
        status = add_value(tree, "", value, error);
    return status == PB_OK ? pb_tree_close_node(tree, (pb_span){0}, error) : status;
}

static pb_status add_items(pb_tree *tree, const char *name, json_t *array, pb_error *error) {
    pb_status status = PB_OK;
    for (size_t i = 0; status == PB_OK && i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        status = (json_is_array(item) ? add_branch : add_value)(tree, name, item, error);
    }
    return status;
}

static pb_status add_value(pb_tree *tree, const char *name, json_t *value, pb_error *error) {
    if (json_is_null(value))
        return PB_OK;
    if (json_is_object(value))
        return add_branch(tree, name, value, error);
    if (json_is_array(value))
        return is_list_of_integers(value) ? add_integers(tree, name, value, error)
                                          : add_items(tree, name, value, error);
    char digits[PB_EXACT_TEXT_SIZE];
    pb_span text = {digits, 0};
    if (json_is_integer(value))
        text.size = (size_t)(pb_put_integer(digits, json_integer_value(value)) - digits);
    else if (json_is_real(value))
        text.size = (size_t)(pb_put_exact(digits, json_real_value(value)) - digits);
    else if (json_is_string(value))
        text = pb_span_of(json_string_value(value));
    else
        text = pb_span_of(json_is_true(value) ? "true" : "false");
    return pb_tree_add_leaf(tree, name, text, 0, error);
}

static pb_status fail_syntax(const char *path, const json_error_t *cause, pb_error *error) {
    uint64_t line = cause->line > 0 ? (uint64_t)cause->line : 0;
    if (!cause->text[0] || json_error_code(cause) == json_error_out_of_memory)
        return pb_fail_memory(error);
    if (json_error_code(cause) == json_error_stack_overflow)
        return pb_fail_at(error, PB_ERR_LIMIT, path, line,
                          "the file is nested past the limit of %d levels", PB_TREE_DEPTH);
    return pb_fail_at(error, PB_ERR_FORMAT, path, line, "bad JSON: %s", cause->text);
}

pb_status pb_read_json(pb_text *text, pb_tree *tree, pb_error *error) {
    *tree = (pb_tree){.path = text->path};
    pb_list bytes = {0};
    json_error_t cause = {0};
    pb_status status = pb_read_all_text(text, PB_TREE_BYTES, &bytes, error);
    json_t *root = status == PB_OK
                       ? json_loadb(bytes.items, bytes.count, JSON_REJECT_DUPLICATES, &cause)
                       : NULL;
    free(bytes.items);
    if (status == PB_OK)
        status = root ? add_branch(tree, "", root, error) : fail_syntax(text->path, &cause, error);
    json_decref(root);
    return status;
}
