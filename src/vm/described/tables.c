/* Fills the tables of a description, whose rows may need names. The tabulator does the rest. */
#include "description.h"
#include "vmstats/tables/tabulate.h"
#include "vmstats/tables/template.h"
#include "words.h"

typedef struct {
    Section *section;
    Naming naming;
    Buffer subject, names, or_names, key, defines;
} Filler;

/* Returns NULL for no template. */
static const char *expand(Buffer *into, const char *template, const Fields *fields)
{
    buffer_truncate(into, 0);
    if (!template)
        return NULL;
    template_add_key(into, template, fields);
    return buffer_string(into);
}

static void collect_prefixes(Filler *filler, const DescribedTable *table, const Counters *counters)
{
    Fields fields;
    for (size_t i = 0; table->names && i < counters_count(counters); i++) {
        if (pattern_matches(table->pattern, counters_name(counters, i), &fields))
            names_intern(&filler->naming.prefixes,
                         text_of(expand(&filler->names, table->names, &fields)));
    }
}

static void warn_of_no_name(const Filler *filler)
{
    const char *name = filler->section->schema->name;
    warnings_add(&filler->section->warnings, (InputPosition){0},
                 filler->naming.constants.list.count
                 ? "some rows of " NAME("%s") " stay numbers, which the symbols have no name "
                                              "for; give --symbols the source of this build"
                 : "the rows of " NAME("%s") " are numbers; give --symbols the C file that "
                                             "names them",
                                       name);
}

static Row *named_row(Filler *filler, Table *table, const DescribedTable *described,
                      const Fields *fields)
{
    Text key = *fields_find(fields->items, fields->count, text_of(FIELD_MARK "row"));
    uint64_t number = 0;
    if (!described->names || !text_to_number(key, &number))
        return table_row(table, key);

    buffer_truncate(&filler->key, 0);
    buffer_truncate(&filler->defines, 0);
    bool is_named = naming_find(
        &filler->naming, number, expand(&filler->names, described->names, fields),
        expand(&filler->or_names, described->or_names, fields), &filler->key, &filler->defines);
    Row *row = table_row(table, is_named ? buffer_text(&filler->key) : key);
    row_set(row, "number", cell_of_count(number));
    if (is_named)
        row_set_text(row, "define", buffer_text(&filler->defines));
    return row;
}

/* Returns false if the row stays a number for want of a name. */
static bool add_to_table(Filler *filler, const DescribedTable *described, const Fields *fields,
                         const Counter *counter)
{
    Section *section = filler->section;
    Table *table = section_table_of(section, described->spec,
                                    expand(&filler->subject, described->subject, fields));
    Row *row = named_row(filler, table, described, fields);
    if (!row->phrase) {
        row->phrase =
            arena_format(&section->arena, QUOTED("%s") " in " NAME("%s"), row->key, table->id);
        row->topic = row->phrase;
    }
    if (counter->rule != MERGE_MAX)
        row_add(row, "count", counter->value);
    else if (counter->value >= row->cells->magnitude)
        row_set(row, "count", cell_of_count(counter->value));
    return !described->names || row_cell(row, "number")->kind == CELL_NULL ||
           row_cell(row, "define")->kind != CELL_NULL;
}

static void fill_table(Filler *filler, const DescribedTable *table, const Counters *counters,
                       bool *lacks_names)
{
    Table *all = section_table(filler->section, "all");
    Fields fields;
    for (size_t i = 0; i < counters_count(counters); i++) {
        Text name = counters_name(counters, i);
        if (!pattern_matches(table->pattern, name, &fields))
            continue;
        *lacks_names |= !add_to_table(filler, table, &fields, &counters->values.items[i]);
        /* Its raw name holds a number that another build may give to something else. */
        Row *raw = table_row(all, name);
        raw->role = ROLE_NONE;
        raw->weight = 0;
    }
}

void description_tabulate(Section *section, const VmData *data, const Symbols *symbols)
{
    const Description *description = DESCRIPTION_OF(section->schema, schema);
    const Counters *counters = &data->counters;
    tabulate_counters(section, counters);

    Filler filler = {.section = section};
    bool lacks_names = false;
    naming_add_symbols(&filler.naming, symbols);
    for (size_t i = 0; i < description->table_count; i++)
        collect_prefixes(&filler, &description->tables[i], counters);
    for (size_t i = 0; i < description->table_count; i++)
        fill_table(&filler, &description->tables[i], counters, &lacks_names);
    if (lacks_names)
        warn_of_no_name(&filler);
    naming_release(&filler.naming);
    Buffer *const buffers[] = {&filler.subject, &filler.names, &filler.or_names, &filler.key,
                               &filler.defines};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);

    section_metric(section, "counters", cell_of_count(counters_count(counters)));
    tabulate_figures(section, data);
}
