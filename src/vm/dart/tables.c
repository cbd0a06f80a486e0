/* What Dart's schema cannot say: the cells that come from another table's rows. */
#include "dart.h"
#include "vmstats/tables/tabulate.h"

#include <math.h>

static void add_to_group(Section *section, Row *instruction)
{
    const Meaning *meaning = meaning_find(instruction->table->spec->meanings, instruction->key);
    instruction->topic = meaning ? meaning->topic : "other";
    Row *group = table_row(section_table(section, "groups"), text_of(instruction->topic));
    row_add(group, "bytes", row_cell(instruction, "bytes")->magnitude);
    row_add(group, "count", row_cell(instruction, "count")->magnitude);
    group->role = ROLE_TOTAL;
}

/* Statistics and sizes come from two flags, and a run may have had only one. */
static void mark_unknown(Section *section, const char *ids)
{
    for (const TableSpec *spec = section->schema->tables; spec->id; spec++) {
        if (glob_matches_any(ids, spec->id))
            table_add_unlisted(section_table(section, spec->id), NULL, INFINITY);
    }
}

void dart_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    (void)symbols;
    tabulate_counters(section, &data->counters);
    const Table *instructions = section_table(section, "instructions");
    for (size_t i = 0; i < instructions->rows.count; i++) {
        Row *instruction = instructions->rows.items[i];
        add_to_group(section, instruction);
        Row *slow_path = section_find_row(section, "slow_paths", instruction->key);
        if (slow_path)
            row_set(slow_path, "inline_bytes", *row_cell(instruction, "bytes"));
    }
    if (instructions->rows.count == 0)
        mark_unknown(section, "groups|instructions|slow_paths|totals|functions");
    if (section_table(section, "members")->rows.count == 0)
        mark_unknown(section, "libraries|members");
    tabulate_figures(section, data);
}
