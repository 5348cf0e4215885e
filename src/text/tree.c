/* Builds, searches and frees a document's tree. */
#include "text/tree.h"

#include <inttypes.h>

static void free_nodes(pb_node *node) {
    for (pb_node *next; node; node = next) {
        next = node->next;
        free_nodes(node->first);
        free(node->text);
        free(node);
    }
}

void pb_tree_free(pb_tree *tree) {
    free_nodes(tree->root);
    *tree = (pb_tree){0};
}

pb_status pb_tree_open_node(pb_tree *tree, const char *name, uint64_t line, pb_error *error) {
    enum { LONGEST_NAME = 63 }; /* no name that matters is longer, and a list repeats its own */
    if (tree->depth == PB_TREE_DEPTH)
        return pb_fail_at(error, PB_ERR_LIMIT, tree->path, line,
                          "the file is nested past the limit of %d levels", PB_TREE_DEPTH);
    if (tree->nodes == PB_TREE_NODES)
        return pb_fail_at(error, PB_ERR_LIMIT, tree->path, line,
                          "the file is past the limit of %d elements and values", PB_TREE_NODES);
    size_t size = 0;
    while (size < LONGEST_NAME && name[size])
        size++;
    pb_node *node = calloc(1, sizeof *node + size + 1), *parent = tree->open;
    if (!node)
        return pb_fail_memory(error);
    memcpy(node->name, name, size);
    node->line = (uint32_t)line;
    node->parent = parent;
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    } else {
        tree->root = node;
    }
    tree->open = node;
    tree->depth++;
    tree->nodes++;
    return PB_OK;
}

pb_status pb_tree_close_node(pb_tree *tree, pb_span text, pb_error *error) {
    pb_node *node = tree->open;
    tree->open = node->parent;
    tree->depth--;
    if (!text.bytes)
        return PB_OK;
    node->text = malloc(text.size + 1);
    if (!node->text)
        return pb_fail_memory(error);
    memcpy(node->text, text.bytes, text.size);
    node->text[text.size] = '\0';
    return PB_OK;
}

pb_status pb_tree_add_leaf(pb_tree *tree, const char *name, pb_span text, uint64_t line,
                           pb_error *error) {
    pb_status status = pb_tree_open_node(tree, name, line, error);
    return status == PB_OK ? pb_tree_close_node(tree, text, error) : status;
}

static const pb_node *find_from(const pb_node *node, const char *name) {
    while (node && strcmp(node->name, name) != 0)
        node = node->next;
    return node;
}

const pb_node *pb_child(const pb_node *node, const char *name) {
    return node ? find_from(node->first, name) : NULL;
}

const pb_node *pb_namesake(const pb_node *node) {
    return node ? find_from(node->next, node->name) : NULL;
}

const char *pb_child_text(const pb_node *node, const char *name) {
    const pb_node *child = pb_child(node, name);
    return child ? child->text : NULL;
}

bool pb_child_is(const pb_node *node, const char *name, const char *text) {
    const char *found = pb_child_text(node, name);
    return found && strcmp(found, text) == 0;
}

pb_status pb_child_integer(const pb_tree *tree, const pb_node *node, const char *name,
                           int64_t least, int64_t most, int64_t *value, pb_error *error) {
    const char *text = pb_child_text(node, name);
    *value = least;
    if (!text)
        return pb_node_fail(tree, node, error, "'%s' is missing%s%s", name,
                            *node->name ? " from " : "", node->name);
    pb_span word = pb_span_trim(pb_span_of(text));
    if (!pb_parse_integer(word, value) || *value < least || *value > most)
        return pb_node_fail(tree, node, error,
                            "'%s' is %s; expected a whole number from %" PRId64 " to %" PRId64,
                            name, pb_quoted(word).text, least, most);
    return PB_OK;
}
