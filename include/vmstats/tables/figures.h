/* Reading one run's figures out of a section, for the hooks of a schema. */
#ifndef VMSTATS_TABLES_FIGURES_H
#define VMSTATS_TABLES_FIGURES_H

#include "vmstats/tables/report.h"

/* 0 for a row that is NULL, and for a cell that is unknown. */
static inline double row_figure(const Row *row, const char *column, size_t run)
{
    double number = row ? cell_number(&row_cell(row, column)[run]) : 0;
    return number > 0 ? number : 0;
}

static inline double metric_figure(const Section *section, const char *key, size_t run)
{
    return row_figure(section_find_row(section, "overview", key), "value", run);
}

#endif
