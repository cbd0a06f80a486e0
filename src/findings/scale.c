/* Tells more of the same work from a change in the work. */
#include "changes.h"

#include <math.h>

#define LARGE_ROW 0.005      /* of the yardstick */
#define MOST_LARGE_ROWS 0.75 /* must move for the runs to be in step */
#define SAME_FACTOR 0.02
enum { SEVERAL = 3 };

static int compare_doubles(const void *a, const void *b)
{
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

typedef LIST(double) Moves;

/* Adds the logarithm of the growth of each large row that moved along with the yardstick, which
 * went from `from` to `to`. Returns the number of large rows. */
static size_t add_moves(Moves *moves, const Table *table, size_t run, double from, double to)
{
    size_t large_rows = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        double base = cell_number(&row->cells[0]);
        double head = cell_number(&row->cells[run]);
        if (!(fmax(base, head) * fmin(1, row->weight) >= LARGE_ROW * fmax(from, to)))
            continue;
        large_rows++;
        double move = base > 0 && head > 0 ? copysign(1, to - from) * log(head / base) : 0;
        if (move > fabs(log(to / from)) / 4)
            *LIST_APPEND(*moves) = move;
    }
    return large_rows;
}

/* More of the same work moves nearly every large row: those of the main loop by one factor, and
 * those that start-up shares by less. That factor is the largest that several rows agree on. */
static void measure_growth(Scale *scale)
{
    const Schema *schema = scale->section->schema;
    double from = cell_number(&scale->yardstick->cells[0]);
    double to = cell_number(&scale->yardstick->cells[scale->run]);
    double overall = fabs(log(to / from));
    double direction = to > from ? 1 : -1;
    scale->growth = to / from;

    Moves moves = {0};
    size_t large_rows = 0;
    for (size_t i = 0; schema->work_table && i < scale->section->tables.count; i++) {
        const Table *table = scale->section->tables.items[i];
        if (table->spec->is_tier || strcmp(table->spec->id, schema->work_table) == 0)
            large_rows += add_moves(&moves, table, scale->run, from, to);
    }
    scale->in_step = overall > floors_of(schema)->of_total && moves.count >= SEVERAL &&
                     (double)moves.count >= MOST_LARGE_ROWS * (double)large_rows;
    LIST_SORT(moves, compare_doubles);
    for (size_t end = moves.count; scale->in_step && end >= SEVERAL; end--) {
        if (moves.items[end - 1] - moves.items[end - SEVERAL] < SAME_FACTOR) {
            scale->growth = exp(direction * fmax(overall, moves.items[end - 1]));
            break;
        }
    }
    free(moves.items);
}

/* Stands in for the work where a run gives none, as an excerpt of a dump may not. */
static double largest_amount(const Section *section, size_t run)
{
    double largest = 1;
    for (const Symptom *symptom = section->schema->symptoms; symptom && symptom->table; symptom++) {
        const Table *table = section_find_table(section, symptom->table);
        for (size_t i = 0; table && symptom->kind == SYMPTOM_AMOUNT && i < table->rows.count; i++) {
            const Cell *cells = row_cells(table->rows.items[i], symptom_column(symptom, table));
            largest = fmax(largest,
                           symptom->cost * fmax(cell_number(&cells[0]), cell_number(&cells[run])));
        }
    }
    return largest;
}

Scale scale_of(const Section *section, size_t run)
{
    Scale scale = {section, run, work_change_of(section, run), yardstick_of(section, run),
                   .growth = 1};
    scale.whole = fmax(scale.work.base, scale.work.head);
    if (scale.yardstick)
        measure_growth(&scale);
    if (scale.whole == 0 && scale.yardstick && !section->schema->costs)
        scale.whole =
            fmax(cell_number(scale.yardstick->cells), cell_number(&scale.yardstick->cells[run]));
    if (scale.whole == 0)
        scale.whole = largest_amount(section, run);
    return scale;
}
