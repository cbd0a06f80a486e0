/* What concerns a whole report: its rules' results, and which tables a glob can name. */
#include "vmstats/tables/report.h"

size_t report_failed_rules(const Report *report)
{
    size_t failed = 0;
    for (size_t i = 0; i < report->rules.count; i++)
        failed += rule_failed(&report->rules.items[i]);
    return failed;
}

void report_tell_of_summed_parts(const Report *report, Buffer *verdict)
{
    for (size_t run = 0; run < report->runs.count; run++) {
        if (report->runs.items[run].has_summed_parts) {
            buffer_add_string(verdict, " The saved parts were added up, since not every input has "
                                       "parts; that can hide a small one.");
            return;
        }
    }
}

static void add_value(Buffer *into, const Cell *cell, Unit unit)
{
    if (cell->has_bound)
        buffer_format(into, "at most %s", figure_of_count(cell->at_most).text);
    else
        buffer_add_string(into, figure_of(cell, unit).text);
}

void report_describe_offence(const Report *report, const Offence *offence, Buffer *into)
{
    const Row *row = offence->row;
    const Cell *base = row_cells(row, offence->column);
    const Cell *head = &base[offence->run];
    Unit unit = row_unit(row, offence->column);
    buffer_format(into, NAME("%s/%s/%s") " is ", row->table->id, row->key,
                             row->table->spec->columns[offence->column].id);
    add_value(into, head, unit);
    if (offence->run == 0)
        return;
    buffer_format(into, " in " NAME("%s") ", from ", report->runs.items[offence->run].label);
    add_value(into, base, unit);
    Cell delta = cell_difference(base, head);
    if (delta.kind != CELL_NULL)
        buffer_format(into, " (%s, %s)", figure_of_delta(&delta, unit).text,
                      figure_of_change(base, head).text);
}

void report_release(Report *report)
{
    for (size_t i = 0; i < report->sections.count; i++)
        section_free(report->sections.items[i]);
    for (size_t i = 0; i < report->part_sections.count; i++)
        section_free(report->part_sections.items[i]);
    free(report->part_sections.items);
    for (size_t i = 0; i < report->rules.count; i++)
        free(report->rules.items[i].offences.items);
    free(report->sections.items);
    free(report->runs.items);
    free(report->rules.items);
    free(report->findings.items);
    warnings_release(&report->warnings);
    arena_release(&report->arena);
    *report = (Report){0};
}

bool spec_overlaps(const Schema *schema, const TableSpec *spec, const char *glob)
{
    Buffer id = {0};
    buffer_format(&id, "%s.%s", schema->id, spec->id);
    size_t before_subject = strcspn(id.bytes, "*");
    size_t before_wildcard = strcspn(glob, "*?[\\");
    size_t literal = before_subject < before_wildcard ? before_subject : before_wildcard;
    bool overlaps = before_subject < id.size ? strncmp(id.bytes, glob, literal) == 0
                                             : glob_matches(glob, id.bytes);
    buffer_release(&id);
    return overlaps;
}

bool spec_may_match(const Schema *schema, const TableSpec *spec, const char *glob)
{
    Buffer id = {0};
    buffer_format(&id, "%s.%s", schema->id, spec->id);
    bool matches = glob_matches(glob, buffer_string(&id));

    /* The * of an id such as "failures.*" stands for any name, so only the text before it must
     * fit. */
    if (text_ends(buffer_text(&id), "*"))
        matches |= glob_matches(buffer_string(&id), glob);
    buffer_release(&id);
    return matches;
}
