/* XML, JSON and YAML as one kind of tree, so that a format that has several spellings has one
 * reader, and each parser is known to one file.
 *
 * An attribute, an element and a key are all a child of that name. The items of a list are children
 * that repeat the list's name, as XML would have them, except that a JSON list of whole numbers is
 * one child with the text "1,2,3". A null is left out. */
#ifndef PB_TEXT_TREE_H
#define PB_TEXT_TREE_H

#include "base/list.h"
#include "text/text.h"

#define PB_TREE_BYTES ((size_t)256 << 20)
enum { PB_TREE_DEPTH = 128, PB_TREE_NODES = 1 << 24 };

typedef struct pb_node {
    struct pb_node *parent, *first, *last, *next;
    char *text;    /* NULL if it has none */
    uint32_t line; /* 0 where the parser does not tell */
    char name[];
} pb_node;

/* Starts as all zero. Its owner frees it, also after a failure. */
typedef struct pb_tree {
    const char *path; /* the text's, which must outlive the tree */
    bool is_xml;
    pb_node *root;
    pb_node *open; /* while it is built: the node that takes new children */
    size_t depth, nodes;
} pb_tree;

typedef pb_status pb_tree_reader(pb_text *text, pb_tree *tree, pb_error *error);
pb_tree_reader pb_read_xml, pb_read_json, pb_read_yaml;

void pb_tree_free(pb_tree *tree);

/* For the parsers. Closing sets the open node's text, unless text.bytes is NULL. */
pb_status pb_tree_open_node(pb_tree *tree, const char *name, uint64_t line, pb_error *error);
pb_status pb_tree_close_node(pb_tree *tree, pb_span text, pb_error *error);
pb_status pb_tree_add_leaf(pb_tree *tree, const char *name, pb_span text, uint64_t line,
                           pb_error *error);

/* These take a NULL node too, and return NULL if there is no such thing. */
const pb_node *pb_child(const pb_node *node, const char *name);
const pb_node *pb_namesake(const pb_node *node); /* the next sibling of the same name */
const char *pb_child_text(const pb_node *node, const char *name);

bool pb_child_is(const pb_node *node, const char *name, const char *text);

/* The child must exist, and be a whole number from `least` to `most`. */
pb_status pb_child_integer(const pb_tree *tree, const pb_node *node, const char *name,
                           int64_t least, int64_t most, int64_t *value, pb_error *error);

#define pb_node_fail(tree, node, error, ...)                                                       \
    pb_fail_at(error, PB_ERR_FORMAT, (tree)->path, (node)->line, __VA_ARGS__)

#endif
