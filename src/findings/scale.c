/* What a run's changes are measured against: its work, how much of a change is only more of the
 * same work, and whether it is the VM that changed. */
#include "ranking.h"

bool table_has_operations(const Table *table)
{
    const char *id = table->section->schema->work_table;
    return table->spec->is_tier || (id && strcmp(table->spec->id, id) == 0);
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
        if (move > LEAST_OF_A_STEP * fabs(log(to / from)))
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
    for (size_t i = 0; i < scale->section->tables.count; i++) {
        const Table *table = scale->section->tables.items[i];
        if (table_has_operations(table))
            large_rows += add_moves(&moves, table, scale->run, from, to);
    }
    scale->in_step = overall > floors_of(schema)->of_total && moves.count >= ROWS_THAT_AGREE &&
                     (double)moves.count >= MOST_LARGE_ROWS * (double)large_rows;
    doubles_sort(moves.items, moves.count);
    for (size_t end = moves.count; scale->in_step && end >= ROWS_THAT_AGREE; end--) {
        if (moves.items[end - 1] - moves.items[end - ROWS_THAT_AGREE] < SAME_FACTOR) {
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

/* Of a figure of the overview; NaN if it is unknown. */
static double change_of(const Row *row, size_t run)
{
    return row ? cell_change(&row->cells[0], &row->cells[run]) : NAN;
}

/* "3.13" and "3.13.5" may be one build. */
static bool texts_differ(const char *a, const char *b)
{
    return a && b && !text_starts(text_of(a), b) && !text_starts(text_of(b), a);
}

static const VmNote *note_of(const RunNote *run, const Schema *schema)
{
    const VmNote *note = run->vms;
    while (note->schema != schema)
        note++;
    return note;
}

bool vm_has_changed(const Report *report, const Section *section, size_t run, bool parts_agree)
{
    double moved = fabs(change_of(yardstick_of(section, run), run));
    if (section->schema->measure != MEASURE_WORK || !(moved < SAME_WORKLOAD))
        return false;
    double build = change_of(section_find_row(section, "overview", "build"), run);
    if (!isnan(build))
        return build != 0;
    const VmNote *base = note_of(&report->runs.items[0], section->schema);
    const VmNote *head = note_of(&report->runs.items[run], section->schema);
    if (texts_differ(base->version, head->version) || texts_differ(base->symbols, head->symbols))
        return true;
    if (section_find_table(section, PARTS_TABLE))
        return parts_agree && moved < floors_of(section->schema)->of_total;
    return section_metric_value(section, "dumps") >= DUMPS_OF_A_SUITE;
}

Scale scale_of(Section *section, size_t run)
{
    Scale scale = {section,
                   run,
                   work_change_of(section, run),
                   .yardstick = yardstick_of(section, run),
                   .events = INFINITY,
                   .growth = 1,
                   .vm_changed = section->vm_changed[run]};
    scale.work_tone = work_change_tone(&scale.work, section->schema);
    scale.least_surprise = LEAST_SURPRISE / sqrt(fmax(1, section_metric_value(section, "dumps")));
    if (scale.yardstick)
        scale.events =
            fmax(cell_number(scale.yardstick->cells), cell_number(&scale.yardstick->cells[run]));
    double more_dumps = change_of(section_find_row(section, "overview", "dumps"), run);
    if (scale.vm_changed)
        scale.growth += isnan(more_dumps) ? 0 : more_dumps;
    else if (scale.yardstick && run)
        measure_growth(&scale);
    scale.whole = fmax(scale.work.base, scale.work.head);
    if (scale.whole == 0)
        scale.whole = scale.yardstick && !section->schema->costs ? scale.events
                                                                 : largest_amount(section, run);
    return scale;
}
