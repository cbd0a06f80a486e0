/* Ties tier 2's uops to the opcodes whose work they do, by their names. */
#include "uops.h"

#include "meanings.h"
#include "vmstats/tables/tabulate.h"

#include <math.h>

/* A uop is mostly named after its opcode. Its name may end in an operand, as _LOAD_FAST_1 does,
 * and from 3.15 in the registers that it uses, as _TO_BOOL_r11 does. */
void uop_add_opcode_name(Buffer *into, Text uop)
{
    Text name = uop;
    text_take(&name, "_");
    if (name.size > strlen("_r00") && text_starts(text_after(name, name.size - 4), "_r") &&
        is_digit(text_end(name)[-2]) && is_digit(text_end(name)[-1]))
        name.size -= strlen("_r00");
    if (name.size > strlen("_0") && text_end(name)[-2] == '_' && is_digit(text_end(name)[-1]) &&
        !text_starts(name, "CALL_"))
        name.size -= strlen("_0");
    text_take_suffix(&name, "_TIER_TWO");
    text_take_suffix(&name, "_FRAME");
    text_take(&name, "INIT_");
    if (text_take(&name, "ITER_NEXT_"))
        buffer_add_string(into, "FOR_ITER_");
    buffer_add(into, name);
}

const Meaning *cpython_meaning_of_uop(const char *uop)
{
    if (uop[0] != '_')
        return NULL;
    Buffer name = {0};
    uop_add_opcode_name(&name, text_of(uop));
    const Meaning *meaning = meaning_find(cpython_opcode_meanings, buffer_string(&name));
    buffer_release(&name);
    return meaning;
}

/* A uop that is an opcode's whole work tells that opcode's story. */
static void add_uop(const Opcodes *opcodes, Row *uop)
{
    Section *section = opcodes->section;
    Buffer buffer = {0};
    uop_add_opcode_name(&buffer, text_of(uop->key));
    const char *name = buffer_move_to(&buffer, &section->arena);
    Opcode *form = opcodes_generic_form(opcodes, name);
    if (form && strcmp(form->name, name) == 0)
        form->tier_2_executions =
            section_sum(section, form->tier_2_executions, uop->cells->magnitude);
    if (!meaning_find(cpython_uop_meanings, uop->key)) {
        static const Meaning none;
        const Meaning *meaning = meaning_find(cpython_opcode_meanings, name);
        meaning = meaning ? meaning : &none;
        uop->topic = form ? form->name : meaning->topic ? meaning->topic : name;
        uop->note = meaning->text;
        uop->advice = meaning->advice;
        uop->role = meaning->role;
    }
    uint64_t misses = row_cell(uop, "miss")->magnitude;
    if (misses) {
        if (misses <= uop->cells->magnitude)
            row_set_ratio(uop, "miss_ratio", (double)misses, row_number(uop, "count"));
        Row *guard = table_row(section_table(section, "guards"), text_of(uop->key));
        row_add(guard, "count", misses);
        row_set(guard, "executions", *uop->cells);
        guard->topic = uop->topic;
    }
}

void cpython_tabulate_uops(const Opcodes *opcodes)
{
    Table *uops = section_table(opcodes->section, "uops");
    Table *guards = section_table(opcodes->section, "guards");
    for (size_t i = 0; i < uops->rows.count; i++)
        add_uop(opcodes, uops->rows.items[i]);

    /* Every loop ends in a miss, so a build without any did not count them yet. */
    for (size_t i = 0; i < uops->rows.count && guards->rows.count == 0; i++)
        row_set(uops->rows.items[i], "miss", (Cell){0});
    if (uops->rows.count && guards->rows.count == 0)
        table_add_unlisted(guards, NULL, INFINITY);
}

bool runs_use_the_same_tiers(const Row *row, size_t higher, size_t lower)
{
    const Row *uops = section_find_row(row->table->section, "overview", "uops");
    return !uops ||
           (cell_number(&uops->cells[higher]) > 0) == (cell_number(&uops->cells[lower]) > 0);
}
