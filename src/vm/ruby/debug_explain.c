/* The findings of a summary of debug counters. */
#include "debug_counters.h"

#define LEAST_SHARE_OF_LOOKUPS 0.001

static const Row *main_reason(const Section *section, const Row *cache)
{
    const Table *reasons = section_find_table(section, "miss_reasons");
    const Row *main = NULL;
    double most = 0;
    for (size_t i = 0; reasons && i < reasons->rows.count; i++) {
        const Row *row = reasons->rows.items[i];
        double weighted = row->weight * row_number(row, "count");
        if (row->topic && strcmp(row->topic, cache->key) == 0 && weighted > most) {
            main = row;
            most = weighted;
        }
    }
    return main;
}

static void explain_caches(Section *section)
{
    const Table *caches = section_find_table(section, "caches");
    double lookups = 0;
    for (size_t i = 0; caches && i < caches->rows.count; i++)
        lookups +=
            row_number(caches->rows.items[i], "hits") + row_number(caches->rows.items[i], "misses");
    for (size_t i = 0; caches && i < caches->rows.count; i++) {
        const Row *cache = caches->rows.items[i];
        double misses = row_number(cache, "misses");
        if (misses == 0 || misses < LEAST_SHARE_OF_LOOKUPS * lookups)
            continue;
        const Row *reason = main_reason(section, cache);
        const char *because = reason && reason->note
                                  ? arena_format(&section->arena, "; the main reason is %s (%s)",
                                                 reason->phrase, reason->note)
                                  : "";
        section_finding(section, cache, "misses",
                        "The " NAME("%s") " cache missed %s time%s, for a hit rate of %s%s.",
                                    cache->key, figure_rounded(misses).text, plural(misses),
                                    figure_of(row_cell(cache, "hit_rate"), UNIT_RATE).text,
                                    because);
    }
}

/* Tables whose largest row is worth a sentence. */
static const struct {
    const char *table, *opening, *whole;
} largest_rows[] = {
    {"frames", "The commonest type of frame is", "frames pushed"},
    {"freed", "The commonest type of object freed is", "all frees"},
    {"gc", "The commonest reason for a garbage collection is", "all runs"},
    {"insns", "The commonest instruction is", "all executed"},
};

void ruby_explain(Section *section)
{
    explain_caches(section);
    for (size_t i = 0; i < COUNT_OF(largest_rows); i++) {
        const Table *table = section_find_table(section, largest_rows[i].table);
        const Row *row = table ? table->rows.items[0] : NULL;
        if (row && row_number(row, "share") > 0)
            section_finding(section, row, "count",
                            "%s " QUOTED("%s") ": %s, or %s of %s.", largest_rows[i].opening,
                                         row->key, figure_rounded(row_number(row, "count")).text,
                                         figure_of_fraction(row_number(row, "share")).text,
                                         largest_rows[i].whole);
    }
}
