/* Fills the tables of opcodes and of their families. */
#include "opcodes.h"

#include <math.h>

/* A miss is counted on the opcode that missed and again on its family, marked or not. */
static uint64_t own_misses(const Opcode *opcode)
{
    bool is_head =
        opcode->figures[KEY_MARK] || opcode->has_members || strcmp(opcode->name, "RESUME") == 0;
    return is_head ? 0 : opcode->figures[KEY_MISS];
}

static void add_execution(Section *section, const Opcode *opcode)
{
    Text name = text_of(opcode->name);
    uint64_t misses = own_misses(opcode);
    if (opcode->figures[KEY_EXECUTIONS]) {
        Row *row = table_row(section_table(section, "execution"), name);
        row_add(row, "count", opcode->figures[KEY_EXECUTIONS]);
        if ((opcode->family || misses) && misses <= opcode->figures[KEY_EXECUTIONS])
            row_set_ratio(row, "miss_ratio", (double)misses, row_number(row, "count"));
    }
    if (misses)
        row_add(table_row(section_table(section, "misses"), name), "count", misses);
    if (section->detail == DETAIL_OVERVIEW)
        return;

    static const char *const by_opcode[] = {"execution", "misses", "unsupported_opcodes"};
    for (size_t i = 0; i < COUNT_OF(by_opcode) && opcode->family; i++) {
        Row *row = section_find_row(section, by_opcode[i], opcode->name);
        if (row)
            row->topic = opcode->family;
    }
}

static void add_effectiveness(const Opcodes *opcodes)
{
    enum { BASIC, NOT_SPECIALIZED, HITS, MISSES };
    static const char *const keys[] = {"basic", "not specialized", "specialized hits",
                                       "specialized misses"};
    Table *table = section_table(opcodes->section, "effectiveness");
    Row *rows[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        rows[i] = table_row(table, text_of(keys[i]));
        rows[i]->rank = (double)i;
        row_add(rows[i], "count", 0);
    }
    for (size_t i = 0; i < opcodes->list.count; i++) {
        const Opcode *opcode = opcodes->list.items[i];
        uint64_t executions = opcode->figures[KEY_EXECUTIONS];
        if (opcode->is_specializable || text_ends(text_of(opcode->name), "_ADAPTIVE")) {
            row_add(rows[NOT_SPECIALIZED], "count", executions);
        } else if (opcode->family) {
            uint64_t misses = own_misses(opcode) < executions ? own_misses(opcode) : executions;
            row_add(rows[MISSES], "count", misses);
            row_add(rows[HITS], "count", executions - misses);
        } else {
            row_add(rows[BASIC], "count", executions);
        }
    }
}

static Cell deferred_of(const Opcode *opcode)
{
    uint64_t wrapped = opcode->figures[KEY_DEFERRED];
    Cell cell = cell_of_count(wrapped > INT64_MAX ? -wrapped : wrapped);
    cell.negative = wrapped > INT64_MAX;
    return opcode->deferred_unknown ? (Cell){0} : cell;
}

static void add_deferred(Section *section, const Opcode *opcode, uint64_t deferred)
{
    Row *row = table_row(section_table(section, "deferred"), text_of(opcode->name));
    row_add(row, "count", deferred);
    if (section->detail == DETAIL_OVERVIEW)
        return;
    const Table *kinds = section_subject_table(section, "failures.*", text_of(opcode->name));
    const Row *commonest = NULL;
    for (size_t i = 0; i < kinds->rows.count; i++) {
        const Row *kind = kinds->rows.items[i];
        int order = commonest ? ORDER_OF(kind->cells->magnitude, commonest->cells->magnitude) : 1;
        if (order > 0 || (order == 0 && strcmp(kind->key, commonest->key) < 0))
            commonest = kind;
    }
    if (commonest)
        row_set_text(row, "reason", text_of(commonest->key));
}

static void add_family(const Opcodes *opcodes, const Opcode *opcode)
{
    Section *section = opcodes->section;
    const uint64_t *figures = opcode->figures;
    Cell deferred = deferred_of(opcode);
    /* No hit is counted for CALL_KW in 3.14, or CALL_FUNCTION_EX in 3.15, but the members tell. */
    uint64_t hits =
        figures[KEY_HIT] || !opcode->is_specializable ? figures[KEY_HIT] : opcode->member_hits;
    if (!hits && !figures[KEY_SUCCESS] && !figures[KEY_FAILURE] && !figures[KEY_DEFERRED] &&
        !opcode->deferred_unknown && !(opcode->is_specializable && figures[KEY_MISS])) {
        /* It ran, but this version keeps no figures of it, as 3.13 keeps none of BINARY_SLICE. */
        const Fields *fields = FIELDS({TEXT("row"), text_of(opcode->name)});
        if (opcode->is_specializable && figures[KEY_EXECUTIONS]) {
            table_add_unlisted(section_table(section, "families"), fields, INFINITY);
            table_add_unlisted(section_table(section, "deferred"), fields, INFINITY);
        }
        return;
    }

    /* 3.11 defers in an opcode of its own, so the family's executions leave those out. */
    bool adaptive = vocabulary_by_name(opcodes->vocabulary, SORT_MEMBER, "LOAD_ATTR_ADAPTIVE");
    uint64_t generic = section_sum(section, figures[KEY_EXECUTIONS],
                                   adaptive && !deferred.negative ? deferred.magnitude : 0);
    Row *row = table_row(section_table(section, "families"), text_of(opcode->name));
    row_set(row, "deferred", deferred);
    row_add(row, "miss", figures[KEY_MISS]);
    row_add(row, "hit", hits);
    row_add(row, "deopt", figures[KEY_DEOPT]);
    row_add(row, "success", figures[KEY_SUCCESS]);
    row_add(row, "failure", figures[KEY_FAILURE]);
    row_add(row, "executions",
            section_sum(section, generic, section_sum(section, hits, figures[KEY_MISS])));
    row_add(row, "generic", section_sum(section, generic, opcode->tier_2_executions));
    if (section_table(section, "uops")->rows.count)
        row_add(row, "tier2", opcode->tier_2_executions);
    if (cell_number(&deferred) > 0 && strcmp(opcode->name, "RESUME") != 0)
        add_deferred(section, opcode, deferred.magnitude);
}

static Cell total_of(Section *section, const char *table)
{
    return cell_of_count(table_total(section_table(section, table)));
}

void cpython_tabulate_opcodes(const Opcodes *opcodes)
{
    Section *section = opcodes->section;
    const Constants *constants = opcodes->vocabulary->constants;
    bool knows_members = constants[SORT_MEMBER].list.count &&
                         (!opcodes->numeric || constants[SORT_OPCODE].list.count);
    bool knows_executions = opcodes_know_kind_executions(opcodes);
    bool deferred_unknown = false;
    for (size_t i = 0; i < opcodes->list.count; i++) {
        const Opcode *opcode = opcodes->list.items[i];
        add_execution(section, opcode);
        add_family(opcodes, opcode);
        const Table *kinds = opcode->failure_kinds;
        for (size_t at = 0; kinds && !knows_executions && at < kinds->rows.count; at++)
            row_set(kinds->rows.items[at], "executions", (Cell){0});
        deferred_unknown |= opcode->deferred_unknown;
    }
    if (knows_members && opcodes->list.count)
        add_effectiveness(opcodes);
    section_metric(section, "instructions", total_of(section, "execution"));
    section_metric(section, "misses", total_of(section, "misses"));
    row_set(section_metric_row(section, text_of("deferred")), "value",
            deferred_unknown ? (Cell){0} : total_of(section, "deferred"));
}
