/* Changes of sampled figures, of which only the presence or a jump means anything. */
#include "changes.h"
#include "vmstats/tables/peers.h"

#include <math.h>

void find_states(const Scale *scale, const Symptom *symptom, const Table *table, Changes *changes)
{
    size_t column = symptom_column(symptom, table);
    const size_t runs[] = {0, scale->run};
    PeerQuery peers = {.same = symptom->peers ? symptom->peers : "topic",
                       .column = symptom->column};
    double priority = pow(3, (double)(table->section->schema->symptoms - symptom));
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        const Cell *cells = row_cells(row, column);
        if (!cell_changed(&cells[0], &cells[scale->run]))
            continue;
        bool rose = cell_number(&cells[scale->run]) > cell_ceiling(cells);
        double high = cell_number(&cells[runs[rose]]);
        double low = peers_of(row, runs[!rose], &peers).ceiling;
        bool jumped =
            low == 0 || (symptom->factor > 0 && high >= symptom->factor * low + symptom->margin);
        Change change = {symptom,
                         row,
                         column,
                         rose ? low : high,
                         rose ? high : low,
                         .score = priority * row->weight * (2 - (low + 1) / (high + 1))};
        if (high > low && jumped && change_is_wanted(scale, &change)) {
            find_reason(scale, &change);
            *LIST_APPEND(*changes) = change;
        }
    }
}
