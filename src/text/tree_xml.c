/* XML to a tree, through Expat. */
#include <expat.h>

#include "text/tree.h"
#include "text/whole_file.h"

typedef struct xml_reader {
    XML_Parser parser;
    pb_tree *tree;
    pb_list content; /* since the last tag */
    pb_status status;
    pb_error *error;
} xml_reader;

/* Expat may call a handler even after it is stopped, so each one checks the status first. */
static void settle(xml_reader *reader, pb_status status) {
    reader->status = status;
    if (status != PB_OK)
        XML_StopParser(reader->parser, XML_FALSE);
}

static void XMLCALL on_start(void *context, const char *name, const char **attributes) {
    xml_reader *reader = context;
    if (reader->status != PB_OK)
        return;
    uint64_t line = XML_GetCurrentLineNumber(reader->parser);
    pb_status status = pb_tree_open_node(reader->tree, name, line, reader->error);
    for (; status == PB_OK && *attributes; attributes += 2)
        status = pb_tree_add_leaf(reader->tree, attributes[0], pb_span_of(attributes[1]), line,
                                  reader->error);
    reader->content.count = 0;
    settle(reader, status);
}

static void XMLCALL on_end(void *context, const char *name) {
    (void)name;
    xml_reader *reader = context;
    pb_span content = {reader->content.count ? reader->content.items : NULL, reader->content.count};
    if (reader->status == PB_OK)
        settle(reader, pb_tree_close_node(reader->tree, content, reader->error));
    reader->content.count = 0;
}

static void XMLCALL on_content(void *context, const char *bytes, int size) {
    xml_reader *reader = context;
    char *room = pb_list_extend(&reader->content, (size_t)size, 1);
    if (room)
        memcpy(room, bytes, (size_t)size);
    else
        settle(reader, pb_fail_memory(reader->error));
}

/* Entities can make a small file huge, or name other files, and no map editor declares any. */
static void XMLCALL on_doctype(void *context, const char *name, const char *system_id,
                               const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    xml_reader *reader = context;
    if (has_declarations)
        settle(reader, pb_fail_at(reader->error, PB_ERR_LIMIT, reader->tree->path,
                                  XML_GetCurrentLineNumber(reader->parser),
                                  "a DOCTYPE may not declare entities or anything else"));
}

static pb_status parse(xml_reader *reader, const pb_list *bytes) {
    XML_Parser parser = reader->parser;
    if (!parser)
        return pb_fail_memory(reader->error);
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_content);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    if (XML_Parse(parser, bytes->items, (int)bytes->count, XML_TRUE) == XML_STATUS_OK ||
        reader->status != PB_OK)
        return reader->status;
    if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
        return pb_fail_memory(reader->error);
    return pb_fail_at(reader->error, PB_ERR_FORMAT, reader->tree->path,
                      XML_GetCurrentLineNumber(parser), "bad XML: %s",
                      XML_ErrorString(XML_GetErrorCode(parser)));
}

pb_status pb_read_xml(pb_text *text, pb_tree *tree, pb_error *error) {
    *tree = (pb_tree){.path = text->path, .is_xml = true};
    pb_list bytes = {0};
    xml_reader reader = {.tree = tree, .error = error};
    pb_status status = pb_read_all_text(text, PB_TREE_BYTES, &bytes, error);
    if (status == PB_OK) {
        /* UTF-16 has been decoded, whatever the declaration says. */
        reader.parser = XML_ParserCreate(text->encoding == PB_UTF8 ? NULL : "UTF-8");
        status = parse(&reader, &bytes);
        XML_ParserFree(reader.parser);
    }
    free(reader.content.items);
    free(bytes.items);
    return status;
}
