#include "tiers.h"

#include <math.h>

/* The interpreter's row whose key is the longest part of this one's, or NAME_ABSENT. */
static size_t counterpart_of(const Row *row, const Table *interpreter)
{
    size_t best = NAME_ABSENT;
    size_t longest = 0;
    for (size_t i = 0; i < interpreter->rows.count; i++) {
        const char *key = interpreter->rows.items[i]->key;
        if (strstr(row->key, key) && strlen(key) > longest) {
            best = i;
            longest = strlen(key);
        }
    }
    return best;
}

static void add_row(Counts *counts, const Row *row, size_t run)
{
    counts->from += fmax(0, cell_number(&row->cells[0]));
    counts->to += fmax(0, cell_number(&row->cells[run]));
}

Counts *counts_in_other_tier(const Table *table, size_t run)
{
    const Section *section = table->section;
    const char *id = section->schema->work_table;
    const Table *interpreter = id ? section_find_table(section, id) : NULL;
    Counts *counts = NULL;
    for (size_t i = 0; interpreter && i < section->tables.count; i++) {
        const Table *tier = section->tables.items[i];
        if (!tier->spec->is_tier || (table != tier && table != interpreter))
            continue;
        counts = counts ? counts : memory_new(table->rows.count, sizeof *counts);
        for (size_t at = 0; at < tier->rows.count; at++) {
            size_t other = counterpart_of(tier->rows.items[at], interpreter);
            if (other != NAME_ABSENT && table == tier)
                add_row(&counts[at], interpreter->rows.items[other], run);
            else if (other != NAME_ABSENT)
                add_row(&counts[other], tier->rows.items[at], run);
        }
    }
    return counts;
}
