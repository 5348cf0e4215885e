/* The states that a site stands for: itself, or each heading of its cell if it has any heading.
 *
 *     for (pb_site state = pb_first_state(layout, site); state != PB_NO_SITE;
 *          state = pb_next_state(layout, site, state))
 */
#ifndef PB_BASE_HEADINGS_H
#define PB_BASE_HEADINGS_H

#include <pathbake/query.h>

enum { PB_MAX_HEADINGS = 8 };

/* Also what stands for the site where headings make no difference, as to whether it is open. */
static inline pb_site pb_first_state(const pb_layout *layout, pb_site site) {
    return pb_has_any_heading(layout, site) ? site - layout->sites : site;
}

static inline pb_site pb_next_state(const pb_layout *layout, pb_site site, pb_site state) {
    if (state == site)
        return PB_NO_SITE;
    state += pb_layer_stride(layout);
    return state == site ? PB_NO_SITE : state;
}

static inline bool pb_stands_for(const pb_layout *layout, pb_site site, pb_site state) {
    return site == state || (state < layout->sites && pb_has_any_heading(layout, site) &&
                             site - layout->sites == pb_site_cell(layout, state));
}

#endif
