/* Bakes hub labels on a uniform grid's corners. */
#ifndef PB_BAKE_CORNERS_BAKE_H
#define PB_BAKE_CORNERS_BAKE_H

#include "bake/job.h"

extern const pb_label_baker pb_corners_baker;

pb_status pb_forecast_corners(const pb_bake_job *job, pb_forecast *forecast, pb_error *error);

#endif
