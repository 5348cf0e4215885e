/* The command line: options described by tables, parsed strictly, and read back by pointer. */
#ifndef PB_CLI_OPTIONS_H
#define PB_CLI_OPTIONS_H

#include <pathbake/status.h>

typedef enum pb_option_kind {
    PB_OPTION_FLAG,   /* takes no value */
    PB_OPTION_TEXT,   /* anything */
    PB_OPTION_INPUT,  /* a file that is read */
    PB_OPTION_OUTPUT, /* a file that is written; it may not be an input or an operand */
    PB_OPTION_COUNT,  /* a whole number from `least` to `most` */
    PB_OPTION_NUMBER, /* a finite number from `least` to `most` */
    PB_OPTION_SIZE,   /* bytes, such as 512M */
    PB_OPTION_CHOICE, /* one of the names that `choice` gives */
} pb_option_kind;

/* What a command's input is opened as. */
enum {
    PB_ON_GRID = 1 << 0,
    PB_ON_GRAPH = 1 << 1,
    PB_ON_TABLE = 1 << 2,      /* of a grid or a graph */
    PB_ON_RASTER = 1 << 3,     /* a world, as a grid */
    PB_ON_MESH_GRAPH = 1 << 4, /* a mesh, as the graph of its faces */
    PB_ON_MESH = 1 << 5,
    PB_ON_MESH_TABLE = 1 << 6,
    PB_ON_WORLD = 1 << 7,

    PB_ON_CELLS = PB_ON_GRID | PB_ON_RASTER,
    PB_ON_MAPS = PB_ON_CELLS | PB_ON_GRAPH | PB_ON_MESH_GRAPH,
    PB_ON_SITES = PB_ON_MAPS | PB_ON_TABLE,                     /* a solver answers on these */
    PB_ON_POINTS = PB_ON_MESH | PB_ON_MESH_TABLE | PB_ON_WORLD, /* a router answers on these */
};

/* An option that can't be honoured is refused before any work, by its last three fields. */
typedef struct pb_option {
    const char *name;       /* "--output" */
    const char *short_name; /* "-o", or NULL */
    const char *value_name; /* "FILE"; NULL for a flag */
    const char *help;
    pb_option_kind kind;
    bool required;
    bool repeatable;
    double least, most;                    /* `most` is 0 for no limit */
    const char *(*choice)(unsigned index); /* NULL past the last */
    const char *implied;  /* if not NULL, a number that stands in for one that is left out */
    unsigned inputs;      /* the PB_ON_ kinds that it applies to; 0 for all */
    const char *needs;    /* "--from, --queries": one of these, if the command has any; or NULL */
    const char *excludes; /* likewise: none of these */
} pb_option;

/* One use of an option. */
typedef struct pb_value {
    const pb_option *option;
    const char *text;
    uint64_t count; /* of a count or a size, or a choice's index */
    double number;
    const char *const *texts; /* of every use, if the option is repeatable */
} pb_value;

typedef struct pb_arguments {
    pb_value *values; /* in the order given */
    size_t value_count;
    const char **operands;
    size_t operand_count;
    const char **texts; /* which the values point into */
} pb_arguments;

/* `options` ends with NULL. Free the arguments also on failure. */
pb_status pb_arguments_parse(char **words, size_t word_count, const pb_option *const *options,
                             pb_arguments *arguments, pb_error *error);
void pb_arguments_free(pb_arguments *arguments);

/* Refuses an option whose `needs` or `excludes` are not met. `options` are the command's. */
pb_status pb_arguments_check(const pb_arguments *arguments, const pb_option *const *options,
                             pb_error *error);

/* Refuses an option that applies to none of the `kinds` that the input at `path` may be. */
pb_status pb_arguments_check_input(const pb_arguments *arguments, const char *path, unsigned kinds,
                                   pb_error *error);

/* Checks and converts one value, as the parser does. For options that hold lists. */
pb_status pb_option_convert(const pb_option *option, const char *text, pb_value *value,
                            pb_error *error);

/* Writes a choice's names, separated by commas. */
void pb_option_list_choices(const pb_option *option, char *text, size_t size);

/* The use of `option` that follows `after`, or its first if that is NULL. NULL if there is none. */
const pb_value *pb_option_next(const pb_arguments *arguments, const pb_option *option,
                               const pb_value *after);

size_t pb_option_uses(const pb_arguments *arguments, const pb_option *option);
bool pb_option_given(const pb_arguments *arguments, const pb_option *option);
const char *pb_option_text(const pb_arguments *arguments, const pb_option *option); /* or NULL */
/* For counts, sizes and choices. */
uint64_t pb_option_count(const pb_arguments *arguments, const pb_option *option, uint64_t absent);
double pb_option_number(const pb_arguments *arguments, const pb_option *option, double absent);

#endif
