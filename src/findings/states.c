/* Changes of sampled figures, of which only the presence or a jump means anything. */
#include "changes.h"
#include "vmstats/tables/template.h"

#include <math.h>

/* The most that a cell may be. */
static double ceiling_of(const Cell *cell)
{
    return cell->has_bound ? cell->at_most : cell->kind == CELL_NULL ? INFINITY : cell_number(cell);
}

static size_t peers_of(Names *groups, const Signal *signal, const Row *row, Buffer *scratch)
{
    buffer_truncate(scratch, 0);
    if (signal->peers)
        template_add_topic(scratch, signal->peers, row);
    else
        buffer_add_string(scratch, row_topic(row));
    return names_intern(groups, buffer_text(scratch));
}

void find_states(const Scale *scale, const Signal *signal, const Table *table, Changes *changes)
{
    size_t column = table_column(table, signal->column);
    const size_t runs[] = {0, scale->run};
    Names groups = {0};
    Buffer scratch = {0};
    size_t *group_of = memory_new(table->rows.count, sizeof *group_of);
    double(*levels)[2] = memory_new(table->rows.count, sizeof *levels);
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        double *level = levels[group_of[i] = peers_of(&groups, signal, row, &scratch)];
        for (size_t side = 0; side < 2; side++)
            level[side] = fmax(level[side], ceiling_of(&row_cells(row, column)[runs[side]]));
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        const Cell *cells = row_cells(row, column);
        bool rose = cell_number(&cells[scale->run]) > ceiling_of(cells);
        double high = cell_number(&cells[runs[rose]]);
        double low = levels[group_of[i]][!rose];
        bool jumped =
            low == 0 || (signal->factor > 0 && high >= signal->factor * low + signal->margin);
        Change change = {signal,
                         row,
                         column,
                         rose ? low : high,
                         rose ? high : low,
                         .score = signal->weight * row->weight * (2 - (low + 1) / (high + 1))};
        if (high > low && high >= signal->least && jumped &&
            cell_changed(&cells[0], &cells[scale->run]) && change_is_wanted(scale, &change)) {
            find_reason(scale, &change);
            *LIST_APPEND(*changes) = change;
        }
    }
    free(levels);
    free(group_of);
    buffer_release(&scratch);
    names_release(&groups);
}
