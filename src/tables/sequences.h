/* Lines up two sorted sequences of points, as diff lines up two texts. A point is a function, a
 * line or a row: all that counts here is where it stands and how large its figure is. */
#ifndef VMSTATS_TABLES_SEQUENCES_H
#define VMSTATS_TABLES_SEQUENCES_H

#include <stddef.h>

typedef struct Point {
    double position, figure;
    struct Point *partner; /* NULL at first */
} Point;

typedef struct {
    Point **items;
    size_t count;
} Sequence;

/* For sequences in the order of their positions. An edit moves all that follows it by one
 * distance, so this prefers the pairs that need the fewest edits, and then those of like figures.
 * Both functions take time in proportion to the points, and may reorder the sequences' items. */
void sequences_pair_by_position(Sequence earlier, Sequence later);

/* For sequences in the order of their figures. Two partners differ by at most the fraction
 * `tolerance` of the larger, so 1 allows any pair. */
void sequences_pair_by_figure(Sequence earlier, Sequence later, double tolerance);

#endif
