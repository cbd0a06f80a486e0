/* Which figures of a timeline changed, and which of those changes are one event. */
#ifndef VMSTATS_TREND_EVENTS_H
#define VMSTATS_TREND_EVENTS_H

#include "timeline.h"

#define DUMPS_KEY "dumps"

typedef struct {
    const Timeline *timeline;
    const Track *track; /* the figure that weighs most in it */
    ChangePoint change; /* that figure's */
    double weight;      /* roughly, the share of the work that it explains */
} Event;

typedef LIST(Event) Events;

/* Sets the changes of each track, and adds the timeline's events to `events`, if not NULL. Frees
 * the values of the tracks that nothing will ask for: those of symptoms without a change. */
void events_find(Timeline *timeline, size_t jobs, Events *events);

/* For LIST_SORT(). Measured time comes before estimated work. */
int events_heaviest_first(const void *left, const void *right);

/* The track of the VM's measure of work or time, or NULL. */
const Track *events_yardstick(const Timeline *timeline);

/* The track's own change that is part of the event, or NULL. The track may be NULL. */
const ChangePoint *event_change_of(const Event *event, const Track *track);

#endif
