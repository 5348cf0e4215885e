/* Lets a call that adds many shapes to a drawing take them back if it fails part of the way. */
#ifndef PB_DRAW_DRAWING_MARK_H
#define PB_DRAW_DRAWING_MARK_H

#include <pathbake/drawing.h>

enum { PB_SHAPE_KINDS = PB_SHAPE_GOAL + 1 };

typedef struct pb_drawing_mark {
    size_t points[PB_SHAPE_KINDS], shapes[PB_SHAPE_KINDS];
} pb_drawing_mark;

pb_drawing_mark pb_mark_drawing(const pb_drawing *drawing);

/* Removes what was added since the mark, unless the status is PB_OK. Returns the status. */
pb_status pb_drawing_settle(pb_drawing *drawing, const pb_drawing_mark *mark, pb_status status);

#endif
