/* Peers are the rows that agree with a row in some fields: all that start in its file, say. Hooks
 * ask for them here. Each kind of question is indexed once, so asking for every row stays linear.
 *
 *     peers_of(call, run, &(PeerQuery){"methods", "function", "tier"}).most
 *
 * is the highest tier of the methods that have the call's {function}. */
#ifndef VMSTATS_TABLES_PEERS_H
#define VMSTATS_TABLES_PEERS_H

#include "vmstats/tables/report.h"

typedef struct {
    const char *table; /* by default the row's own */

    /* Fields of the key, separated by spaces; or "topic" or "key". "callee.name" is what follows
     * the field's last "::". Files agree by their last name, and functions by their stable name. */
    const char *same;
    const char *column;    /* by default the first */
    const Fields *instead; /* values to look for in place of the row's own; may be NULL */
    double at_least;       /* for `count` */
} PeerQuery;

/* All 0 if there are none. */
typedef struct {
    double most;    /* of the known figures */
    double ceiling; /* the most that any may be; INFINITY if one is unknown */
    size_t count;   /* of those whose figure is above 0 and reaches `at_least` */
    bool has_own;   /* one of them is in the user's own code */
} Peers;

/* The table's rows must not change between the first question and section_finish(). */
Peers peers_of(const Row *row, size_t run, const PeerQuery *query);

/* Frees the section's indexes. */
void peers_forget(Section *section);

#endif
