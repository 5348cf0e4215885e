/* A simulation as one HTML page that plays it. Every call leaves any failure in the printer. */
#ifndef PB_DRAW_ANIMATION_H
#define PB_DRAW_ANIMATION_H

#include "agents/simulation.h"
#include "text/printer.h"

typedef struct pb_animation pb_animation;

/* Prints the page up to its first frame. It may return NULL on failure. */
pb_animation *pb_animation_begin(pb_printer *printer, const pb_simulation *simulation,
                                 const char *title);
void pb_animation_add(pb_animation *animation, const pb_pose *poses);
void pb_animation_end(pb_animation *animation);
void pb_animation_free(pb_animation *animation); /* takes NULL too */

/* The page's fixed parts: up to the map's picture, and from the end of the frames. */
void pb_print_player_head(pb_printer *printer, const char *kind, const char *title);
void pb_print_player_script(pb_printer *printer);

#endif
