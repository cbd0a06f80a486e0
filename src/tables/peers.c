/* The indexes behind peers_of(): one for each kind of question, made when it is first asked. */
#include "vmstats/tables/peers.h"

#include <math.h>

typedef struct PeerIndex {
    struct PeerIndex *next;
    const Table *table;
    const char *same;
    size_t column;
    double at_least;
    Names identities;
    Peers *peers; /* by identity, then by run */
    Buffer scratch;
} PeerIndex;

static Text value_of(const Row *row, Text name, const Fields *instead)
{
    const Text *value = instead ? fields_find(instead->items, instead->count, name) : NULL;
    value = value ? value : fields_find(row->fields, row->field_count, name);
    if (value)
        return *value;
    return text_of(text_is(name, "topic") ? row_topic(row) : text_is(name, "key") ? row->key : "");
}

/* The values of the index's fields, in its scratch buffer. */
static Text identity_of(PeerIndex *index, const Row *row, const Fields *instead)
{
    const Schema *schema = row->table->section->schema;
    buffer_truncate(&index->scratch, 0);
    for (Text names = text_of(index->same); names.size;) {
        Text name = text_take_field(&names, ' ');
        bool is_last_name = text_take_suffix(&name, ".name");
        Text value = value_of(row, name, instead);
        Text before;
        if (is_last_name || text_is(name, "file"))
            text_split_last(value, is_last_name ? "::" : "/", &before, &value);
        (schema->add_stable_name ? schema->add_stable_name : buffer_add)(&index->scratch, value);
        buffer_add_string(&index->scratch, "\t");
    }
    return buffer_text(&index->scratch);
}

static void fill_index(PeerIndex *index)
{
    const Table *table = index->table;
    size_t run_count = table->section->run_count;
    index->peers = memory_new(table->rows.count * run_count, sizeof *index->peers);
    for (size_t i = 0; i < table->rows.count; i++) {
        const Row *row = table->rows.items[i];
        size_t identity = names_intern(&index->identities, identity_of(index, row, NULL));
        for (size_t run = 0; run < run_count; run++) {
            const Cell *cell = &row_cells(row, index->column)[run];
            Peers *peers = &index->peers[identity * run_count + run];
            peers->most = fmax(peers->most, cell_number(cell));
            peers->ceiling = fmax(peers->ceiling, cell_ceiling(cell));
            peers->count += cell_number(cell) > 0 && cell_number(cell) >= index->at_least;
            peers->has_own |= row->own;
        }
    }
}

static PeerIndex *index_of(const Table *table, const PeerQuery *query)
{
    size_t column = query->column ? table_column(table, query->column) : 0;
    Section *section = table->section;
    for (PeerIndex *index = section->peer_indexes; index; index = index->next) {
        if (index->table == table && index->column == column &&
            index->at_least == query->at_least && strcmp(index->same, query->same) == 0)
            return index;
    }
    PeerIndex *index = arena_new(&section->arena, 1, sizeof *index);
    *index =
        (PeerIndex){section->peer_indexes, table, query->same, column, .at_least = query->at_least};
    fill_index(index);
    return section->peer_indexes = index;
}

Peers peers_of(const Row *row, size_t run, const PeerQuery *query)
{
    const Section *section = row->table->section;
    const Table *table = query->table ? section_find_table(section, query->table) : row->table;
    if (!table)
        return (Peers){0};
    PeerIndex *index = index_of(table, query);
    size_t identity = names_find(&index->identities, identity_of(index, row, query->instead));
    return identity == NAME_ABSENT ? (Peers){0} : index->peers[identity * section->run_count + run];
}

void peers_forget(Section *section)
{
    for (PeerIndex *index = section->peer_indexes; index; index = index->next) {
        names_release(&index->identities);
        buffer_release(&index->scratch);
        free(index->peers);
    }
    section->peer_indexes = NULL;
}
