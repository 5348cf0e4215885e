/* YAML to a tree, through LibYAML. Only a first document of keys and values is taken. */
#include <yaml.h>

#include "text/tree.h"
#include "text/whole_file.h"

#define YAML_BYTES ((size_t)1 << 20)

typedef struct yaml_reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    pb_tree *tree;
    pb_error *error;
} yaml_reader;

static pb_status advance(yaml_reader *reader) {
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return PB_OK;
    if (parser->error == YAML_MEMORY_ERROR)
        return pb_fail_memory(reader->error);
    return pb_fail_at(reader->error, PB_ERR_FORMAT, reader->tree->path,
                      parser->error == YAML_READER_ERROR ? 0 : parser->problem_mark.line + 1,
                      "bad YAML: %s", parser->problem ? parser->problem : "unreadable");
}

static uint64_t line_of(const yaml_reader *reader) {
    return reader->event.start_mark.line + 1;
}

static pb_status add_value(yaml_reader *reader, const char *name, bool in_list);

static pb_status add_items(yaml_reader *reader, const char *name) {
    for (;;) {
        pb_status status = advance(reader);
        if (status != PB_OK || reader->event.type == YAML_SEQUENCE_END_EVENT)
            return status;
        status = add_value(reader, name, true);
        if (status != PB_OK)
            return status;
    }
}

static pb_status add_members(yaml_reader *reader) {
    for (;;) {
        pb_status status = advance(reader);
        if (status != PB_OK || reader->event.type == YAML_MAPPING_END_EVENT)
            return status;
        if (reader->event.type != YAML_SCALAR_EVENT)
            return pb_fail_at(reader->error, PB_ERR_FORMAT, reader->tree->path, line_of(reader),
                              "a key must be a plain word");
        char key[64];
        snprintf(key, sizeof key, "%s", (const char *)reader->event.data.scalar.value);
        status = advance(reader);
        if (status == PB_OK)
            status = add_value(reader, key, false);
        if (status != PB_OK)
            return status;
    }
}

static pb_status add_value(yaml_reader *reader, const char *name, bool in_list) {
    const yaml_event_t *event = &reader->event;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    if (is_list && !in_list)
        return add_items(reader, name);
    if (event->type == YAML_SCALAR_EVENT) {
        pb_span text = {(const char *)event->data.scalar.value, event->data.scalar.length};
        return text.size
                   ? pb_tree_add_leaf(reader->tree, name, text, line_of(reader), reader->error)
                   : PB_OK;
    }
    if (event->type == YAML_ALIAS_EVENT) /* they can make a small file huge */
        return pb_fail_at(reader->error, PB_ERR_LIMIT, reader->tree->path, line_of(reader),
                          "aliases are not expanded; write the value itself");
    pb_status status = pb_tree_open_node(reader->tree, name, line_of(reader), reader->error);
    if (status == PB_OK)
        status = is_list ? add_items(reader, "") : add_members(reader);
    return status == PB_OK ? pb_tree_close_node(reader->tree, (pb_span){0}, reader->error) : status;
}

static pb_status parse(yaml_reader *reader) {
    pb_status status;
    do
        status = advance(reader);
    while (status == PB_OK && (reader->event.type == YAML_STREAM_START_EVENT ||
                               reader->event.type == YAML_DOCUMENT_START_EVENT));
    if (status == PB_OK && reader->event.type != YAML_MAPPING_START_EVENT)
        return pb_fail_at(reader->error, PB_ERR_FORMAT, reader->tree->path, 0,
                          "expected lines of the form 'key: value'");
    return status == PB_OK ? add_value(reader, "", true) : status;
}

pb_status pb_read_yaml(pb_text *text, pb_tree *tree, pb_error *error) {
    *tree = (pb_tree){.path = text->path};
    pb_list bytes = {0};
    yaml_reader reader = {.tree = tree, .error = error};
    pb_status status = pb_read_all_text(text, YAML_BYTES, &bytes, error);
    if (status == PB_OK && !yaml_parser_initialize(&reader.parser))
        status = pb_fail_memory(error);
    if (status == PB_OK) {
        yaml_parser_set_input_string(&reader.parser, bytes.items, bytes.count);
        status = parse(&reader);
        yaml_event_delete(&reader.event);
        yaml_parser_delete(&reader.parser);
    }
    free(bytes.items);
    return status;
}
