/* The findings of a summary: what takes the most code. */
#include "dart.h"

static const char *bytes_and_share(const Row *row)
{
    return arena_format(&row->table->section->arena, "%s bytes (%s)",
                        figure_rounded(row_number(row, "bytes")).text,
                        figure_of(row_cell(row, "share"), UNIT_SHARE).text);
}

static void explain_group(Section *section, const char *key, const char *name)
{
    const Row *group = section_find_row(section, "groups", key);
    bool is_slow_path = strcmp(key, "slow_path") == 0;
    const Table *members =
        section_find_table(section, is_slow_path ? "slow_paths" : "instructions");
    for (size_t i = 0; group && members && i < members->rows.count; i++) {
        const Row *largest = members->rows.items[i];
        if (strcmp(largest->topic, key) != 0)
            continue;
        bool corrected = is_slow_path && section_metric_value(section, "shifted_dumps") > 0;
        section_finding(
            section, group, "bytes",
            "%s take %s, most of all %s" NAME("%s") " with %s.%s", name, bytes_and_share(group), is_slow_path ? "those of " : "",
                largest->key, bytes_and_share(largest),
                corrected ? " This SDK misnames every slow path; the owners are corrected." : "");
        return;
    }
}

void dart_explain(Section *section)
{
    const Table *instructions = section_find_table(section, "instructions");
    if (instructions) {
        const Row *largest = instructions->rows.items[0];
        section_finding(section, largest, "bytes",
                        NAME("%s") " takes the most code: %s, in %s places.", largest->key,
                             bytes_and_share(largest),
                             figure_rounded(row_number(largest, "count")).text);
    }
    explain_group(section, "slow_path", "Slow paths");
    explain_group(section, "check", "Runtime checks");
    explain_group(section, "type_check", "Type checks");
    explain_group(section, "boxing", "Boxing and unboxing");
    const Row *wasteful = section_find_row(section, "functions", "wasteful");
    if (wasteful && row_number(wasteful, "count") > 0)
        section_finding(
            section, wasteful, "count",
            "%s functions are wasteful: their body is less than twice their frame code.",
            figure_rounded(row_number(wasteful, "count")).text);
}
