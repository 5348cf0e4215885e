/* Cuts the lines that a text is about to give into excerpts, which threads can read side by side.
 */
#ifndef PB_TEXT_EXCERPTS_H
#define PB_TEXT_EXCERPTS_H

#include "text/text.h"

/* Whole lines, counted from the text's next. */
typedef struct pb_excerpt {
    size_t offset, size, lines_before, lines;
} pb_excerpt;

/* Reads ahead, and fills at most `capacity` excerpts of at most `most_lines` lines in all. They
 * stop short of a very long line, of one without an end, and of anything that is not text. */
pb_status pb_cut_excerpts(pb_text *text, size_t most_lines, pb_excerpt *excerpts, size_t capacity,
                          size_t *count, pb_error *error);

/* A text that ends with the excerpt. It borrows all that it holds, so it is never closed. */
pb_text pb_excerpt_text(const pb_text *text, pb_excerpt excerpt);

/* Moves the text past an excerpt and all those before it. */
void pb_skip_excerpt(pb_text *text, pb_excerpt excerpt);

#endif
