/* Gathers the counters of each opcode, finds its family, and checks that the two agree. */
#include "opcodes.h"

#include "kind_executions.h"

#include <inttypes.h>

enum { MOST_OPCODES = 4096 }; /* a real VM has 256, and the search for a family is quadratic */

/* The shares of all instructions from which these are worth a warning. */
#define LEAST_INSTRUMENTED 0.01
#define LEAST_STRAY_HITS 0.001

/* Some dumps mark jumps, which have a cache but are never specialized (python/cpython#115521). */
static const char jumps[] = "JUMP_*|POP_JUMP_*";

/* These start with the name of a family, and are none of its forms. A__B is two opcodes fused. */
static const char lookalikes[] =
    "CALL_INTRINSIC_*|CALL_FUNCTION*|CALL_KW|CALL_METHOD|CALL_NO_KW|*__*";

static Opcode *opcode_of(Opcodes *opcodes, Text spelling)
{
    size_t index = names_intern(&opcodes->spellings, spelling);
    if (index < opcodes->list.count)
        return opcodes->list.items[index];
    Arena *arena = &opcodes->section->arena;
    Opcode *opcode = arena_new(arena, 1, sizeof *opcode);
    *LIST_APPEND(opcodes->list) = opcode;
    uint64_t number = 0;
    if (text_to_number(spelling, &number)) {
        const Constant *constant = vocabulary_by_number(opcodes->vocabulary, SORT_OPCODE, number);
        opcode->name = constant ? arena_copy(arena, text_of(constant->name))
                                : arena_format(arena, "opcode %" PRIu64, number);
        opcodes->numeric = true;
    } else {
        opcode->name = arena_copy(arena, spelling);
    }
    return opcode;
}

static void add_pair(Opcodes *opcodes, Key key, uint64_t count)
{
    Buffer *name = &opcodes->scratch;
    Opcode *first = opcode_of(opcodes, key.first);
    Opcode *second = opcode_of(opcodes, key.second);
    Section *section = opcodes->section;
    if (text_is(key.first, "0")) /* an entry to the interpreter, not an opcode */
        return;
    buffer_truncate(name, 0);
    buffer_add_string(name, first->name);
    buffer_add_string(name, " ");
    buffer_add_string(name, second->name);
    if (!opcodes->pairs)
        opcodes->pairs = section_table(section, "pairs");
    row_add(table_row(opcodes->pairs, buffer_text(name)), "count", count);
    if (!first->successors)
        first->successors = section_subject_table(section, "successors.*", text_of(first->name));
    if (!second->predecessors)
        second->predecessors =
            section_subject_table(section, "predecessors.*", text_of(second->name));
    row_add(table_row(first->successors, text_of(second->name)), "count", count);
    row_add(table_row(second->predecessors, text_of(first->name)), "count", count);
}

/* Two numbers may give one text, as OVERRIDDEN and ATTR_OVERRIDDEN would. */
static bool lower_kind_has_text(const Vocabulary *vocabulary, const char *family, KindName name)
{
    const Constants *kinds = &vocabulary->constants[SORT_KIND];
    const char *text = name.constant->name + name.prefix_size;
    for (size_t i = 0; i < kinds->list.count; i++) {
        const Constant *other = &kinds->list.items[i];
        if (other->number >= name.constant->number || !text_ends(text_of(other->name), text))
            continue;
        KindName lower = kind_name(vocabulary, family, other->number);
        if (lower.constant == other && strcmp(other->name + lower.prefix_size, text) == 0)
            return true;
    }
    return false;
}

static void add_failure_kind(Opcodes *opcodes, Text counter, Key key, uint64_t count)
{
    Buffer *text = &opcodes->scratch;
    Section *section = opcodes->section;
    Opcode *opcode = opcode_of(opcodes, key.first);
    const char *family = opcode->name;
    uint64_t number = 0;
    text_to_number(key.second, &number);
    KindName name = kind_name(opcodes->vocabulary, family, number);
    buffer_truncate(text, 0);
    if (name.constant)
        buffer_add_as_words(text, name.constant->name + name.prefix_size);
    if (!name.constant || lower_kind_has_text(opcodes->vocabulary, family, name))
        buffer_format(text, name.constant ? " (kind %" PRIu64 ")" : "kind %" PRIu64, number);

    if (!opcode->failure_kinds)
        opcode->failure_kinds = section_subject_table(section, "failures.*", text_of(family));
    Row *row = table_row(opcode->failure_kinds, buffer_text(text));
    row_add(row, "count", count);
    row_set(row, "number", cell_of_count(number));
    buffer_truncate(text, 0);
    buffer_format(text, EXECUTIONS_OF "%.*s", TEXT_ARGS(counter));
    row_add(row, "executions", counters_get(opcodes->counters, buffer_string(text)));
    opcodes->attempts += count;
    buffer_truncate(text, 0);
    kind_add_other_meanings(opcodes->vocabulary, family, number, name, text);
    if (text->size)
        row_set_text(row, "also", buffer_text(text));
    if (name.constant) {
        const Constant *comment =
            vocabulary_by_name(opcodes->vocabulary, SORT_COMMENT, name.constant->name);
        row->note = comment ? arena_format(&section->arena, NAME("%s"), comment->detail) : NULL;
        row_set_text(row, "define",
                     text_of(arena_format(&section->arena, "SPEC_FAIL_%s", name.constant->name)));
    } else if (opcodes->vocabulary->constants[SORT_KIND].list.count) {
        warnings_add(&section->warnings, (InputPosition){0},
                     "a failure kind has no name, and is shown by its number; give --symbols the "
                     "source tree of this CPython");
    }
}

void opcodes_add_counter(Opcodes *opcodes, Text name, Key key, uint64_t count)
{
    bool unknown = text_take(&name, UNKNOWN_FIELD "\t");
    key = unknown ? key_parse(name) : key;
    if (!key_is_of_opcode(key) || count == 0)
        return;
    if (unknown)
        opcode_of(opcodes, key.first)->deferred_unknown = true;
    else if (key.kind == KEY_PAIR)
        add_pair(opcodes, key, count);
    else if (key.kind != KEY_FAILURE_KIND)
        opcode_of(opcodes, key.first)->figures[key.kind] = count;
    else if (opcodes->section->detail != DETAIL_OVERVIEW)
        add_failure_kind(opcodes, name, key, count);
}

bool opcodes_know_kind_executions(const Opcodes *opcodes)
{
    return counters_get(opcodes->counters, WEIGHED_ATTEMPTS) == opcodes->attempts;
}

Opcode *opcodes_generic_form(const Opcodes *opcodes, const char *name)
{
    Opcode *longest = NULL;
    for (size_t i = 0; i < opcodes->generic_forms.count; i++) {
        Opcode *form = opcodes->generic_forms.items[i];
        if (*form->name != *name)
            continue;
        Text rest = text_of(name);
        if (text_take(&rest, form->name) &&
            (rest.size == 0 || (text_starts(rest, "_") && !glob_matches_any(lookalikes, name))) &&
            (!longest || strlen(form->name) > strlen(longest->name)))
            longest = form;
    }
    return longest;
}

static Opcode *head_of(const Opcodes *opcodes, const Opcode *opcode, const Constant *member)
{
    if (!member || strcmp(member->detail, "?") == 0)
        return opcodes_generic_form(opcodes, opcode->name);
    size_t spelled = names_find(&opcodes->spellings, text_of(member->detail));
    if (!opcodes->numeric)
        return spelled == NAME_ABSENT ? NULL : opcodes->list.items[spelled];
    for (size_t i = 0; i < opcodes->list.count; i++) {
        if (strcmp(opcodes->list.items[i]->name, member->detail) == 0)
            return opcodes->list.items[i];
    }
    return NULL;
}

void opcodes_link(Opcodes *opcodes, bool may_be_patched)
{
    Section *section = opcodes->section;
    size_t count = opcodes->list.count < MOST_OPCODES ? opcodes->list.count : MOST_OPCODES;
    for (size_t i = 0; i < count; i++) {
        Opcode *opcode = opcodes->list.items[i];
        opcode->is_specializable =
            opcode->figures[KEY_MARK] && !glob_matches_any(jumps, opcode->name);
        if (opcode->is_specializable)
            *LIST_APPEND(opcodes->generic_forms) = opcode;
    }
    for (size_t i = 0; i < count; i++) {
        Opcode *opcode = opcodes->list.items[i];
        const Constant *member = vocabulary_by_name(opcodes->vocabulary, SORT_MEMBER, opcode->name);
        uint64_t misses = opcode->figures[KEY_MISS];
        uint64_t executions = opcode->figures[KEY_EXECUTIONS];
        /* A form that the names lack shows by its misses or, in a patched build, by its name. */
        if (opcode->is_specializable || !(member || misses || may_be_patched))
            continue;
        Opcode *head = head_of(opcodes, opcode, member);
        if (head || member)
            opcode->family = head ? head->name : opcode->name;
        if (!head)
            continue;
        head->has_members = true;
        head->member_misses = section_sum(section, head->member_misses, misses);
        head->member_hits =
            section_sum(section, head->member_hits, executions > misses ? executions - misses : 0);
    }
}

/* Some forms of these count a hit twice, so their members cannot check the total. */
static const char uneven_hits[] = "BINARY_OP|CALL";

static void check_family(const Opcodes *opcodes, const Opcode *head, double instructions)
{
    Warnings *warnings = &opcodes->section->warnings;
    double strays = (double)head->figures[KEY_HIT] - (double)head->member_hits;
    /* Builds of early 2024 count tier 2's hits too, and a dump that is cut off lacks members. */
    bool can_tell = !(section_metric_value(opcodes->section, "traces") > 0) &&
                    section_find_row(opcodes->section, "overview", "calls");
    if (opcodes->numeric && head->figures[KEY_EXECUTIONS] &&
        head->figures[KEY_MISS] != head->member_misses)
        warnings_add(warnings, (InputPosition){0},
                     "a family's misses differ from those of its members, so the opcode names may "
                     "be another build's, or lines are missing; check --symbols");
    else if (head->has_members && can_tell && strays > LEAST_STRAY_HITS * instructions &&
             !glob_matches_any(uneven_hits, head->name))
        warnings_add(warnings, (InputPosition){0},
                     NAME("%s") " has more hits than its known forms, so a specialized opcode may "
                                "count as basic; give --symbols the source tree of this CPython",
                          head->name);
}

void opcodes_check(const Opcodes *opcodes)
{
    Warnings *warnings = &opcodes->section->warnings;
    double instructions = section_metric_value(opcodes->section, "instructions");
    double instrumented = 0;
    for (size_t i = 0; i < opcodes->list.count; i++) {
        const Opcode *opcode = opcodes->list.items[i];
        if (text_starts(text_of(opcode->name), "INSTRUMENTED_"))
            instrumented += (double)opcode->figures[KEY_EXECUTIONS];
        if (text_starts(text_of(opcode->name), "opcode ") && opcode->figures[KEY_EXECUTIONS])
            warnings_add(warnings, (InputPosition){0},
                         "an opcode has no name, and is shown by its number; give --symbols the "
                         "source tree of this CPython");
        if (opcode->is_specializable && opcodes->vocabulary->constants[SORT_MEMBER].list.count)
            check_family(opcodes, opcode, instructions);
    }
    if (instrumented > LEAST_INSTRUMENTED * instructions)
        warnings_add(warnings, (InputPosition){0},
                     "%s of the instructions reported to a profiler or tracer, which inflates the "
                     "totals and hinders specialization; count without one",
                     figure_of_fraction(instrumented / instructions).text);
}

void opcodes_release(Opcodes *opcodes)
{
    free(opcodes->list.items);
    free(opcodes->generic_forms.items);
    names_release(&opcodes->spellings);
    buffer_release(&opcodes->scratch);
}
