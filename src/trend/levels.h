/* A level is a stretch of runs without a change. For `compare` it becomes one run, whose
 * repetitions are the repetitions of the runs nearest to the change. */
#ifndef VMSTATS_TREND_LEVELS_H
#define VMSTATS_TREND_LEVELS_H

#include "events.h"

/* Fills an empty report with the event's level after against its level before, as a comparison
 * of just its VM and part. */
bool levels_compare(Report *report, const History *history, const Event *event, Error *error);

/* Fills an empty report with the last run against the level before it. Each part's level starts
 * at its own last step among the events. */
bool levels_compare_last_run(Report *report, const History *history, const Events *events,
                             Error *error);

/* Renumbers the profile's lines, which are those of `sources`, as `model` has them. `sources` are
 * the places of the profile's whole run, which have the hashes. */
void profile_move_lines(Profile *profile, const Places *sources, const Places *model);

#endif
