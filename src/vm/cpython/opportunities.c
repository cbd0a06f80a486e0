/* Fills cpython.opportunities: a row for each family and failure kind, and each form that misses.
 */
#include "vmstats/tables/opportunities.h"
#include "opcodes.h"
#include "vmstats/tables/tabulate.h"
#include "vmstats/tables/template.h"

#include <math.h>

/* ---- The work that could be saved ---- */

static double cost_of(const ColumnCosts *costs, const char *opcode)
{
    const Cost *cost = cost_of_row(costs, &(Row){.key = opcode});
    return cost ? cost->weight : 0;
}

/* A new form is taken to cost what the family's forms do on average or, if it has none, half of
 * what the generic form does. */
static double saving_of(const Opcodes *opcodes, const ColumnCosts *costs, const char *family)
{
    const Constants *members = &opcodes->vocabulary->constants[SORT_MEMBER];
    double sum = 0;
    double count = 0;
    for (const Constant *member = members->list.items; member < LIST_END(members->list); member++) {
        if (strcmp(member->detail, family) == 0 && !text_ends(text_of(member->name), "_ADAPTIVE")) {
            sum += cost_of(costs, member->name);
            count++;
        }
    }
    double generic = cost_of(costs, family);
    return generic - (count > 0 ? sum / count : generic / 2);
}

/* ---- Examples. A site does not know its failure kind, but that can often be worked out. ---- */

/* The kinds that a site can have, by what it does. Any other can have each kind of its family. */
static const struct {
    const char *family, *operands, *kinds;
} telling_sites[] = {
    {"BINARY_OP", "+|+=", "add *"},
    {"BINARY_OP", "-|-=", "subtract *"},
    {"BINARY_OP", "\\*|\\*=", "multiply *"},
    {"BINARY_OP", "/|/=", "true divide *"},
    {"BINARY_OP", "//|//=", "floor divide"},
    {"BINARY_OP", "%|%=", "remainder"},
    {"BINARY_OP", "\\*\\*|\\*\\*=", "power"},
    {"BINARY_OP", "<<|<<=", "lshift"},
    {"BINARY_OP", ">>|>>=", "rshift"},
    {"BINARY_OP", "&|&=", "and *"},
    {"BINARY_OP", "^|^=", "xor|xor *"},
    {"BINARY_OP", "@|@=", "matrix multiply"},
    {"BINARY_OP", "*]", "subscr*|out of range|other"},
    {"BINARY_OP", "*", "or|or *"},
    {"FOR_ITER", "enumerate()", "enumerate"},
    {"FOR_ITER", "zip()", "zip"},
    {"FOR_ITER", "map()", "map"},
    {"FOR_ITER", "items()", "dict items|other"},
    {"FOR_ITER", "values()", "dict values|other"},
    {"FOR_ITER", "keys()", "dict keys|other"},
    {"FOR_ITER", "reversed()", "reversed list|other"},
};

/* Returns the only kind that fits the site and ran often enough to have it, or NULL. */
static const Row *kind_of_site(const Table *kinds, const Row *site)
{
    /* A site that waits 2^n executions has run about as many. The estimates may be too low. */
    double least = exp2(row_number(site, "backoff")) / 2;
    const char *fitting = "*";
    for (size_t i = COUNT_OF(telling_sites); i-- > 0;)
        if (strcmp(telling_sites[i].family, kinds->subject) == 0 &&
            glob_matches_any(telling_sites[i].operands, row_field(site, "operand").at))
            fitting = telling_sites[i].kinds;
    const Row *found = NULL;
    for (size_t i = 0; i < kinds->rows.count; i++) {
        const Row *kind = kinds->rows.items[i];
        if (row_number(kind, "executions") < least || !glob_matches_any(fitting, kind->key))
            continue;
        if (found)
            return NULL;
        found = kind;
    }
    return found;
}

/* The hotter site, and of two as hot the user's own. The key settles the rest. */
static bool is_better_example(const Row *site, const Row *other)
{
    int order = ORDER_OF(row_number(site, "backoff"), row_number(other, "backoff"));
    order = order ? order : ORDER_OF(other->rank, site->rank);
    return (order ? order : strcmp(other->key, site->key)) > 0;
}

/* Maps the key of a kind to its best site. */
static Map examples_of(const Table *kinds)
{
    enum { HOT_BACKOFF = 10, MOST_KINDS = 256 };
    Map examples = {0};
    const Table *sites = section_table(kinds->section, "sites");
    for (size_t i = 0; i < sites->rows.count && kinds->rows.count < MOST_KINDS; i++) {
        const Row *site = sites->rows.items[i];
        if (!text_is(row_field(site, "family"), kinds->subject) ||
            !(row_number(site, "backoff") >= HOT_BACKOFF))
            continue;
        const Row *kind = kind_of_site(kinds, site);
        const Row **best = kind ? map_get(&examples, text_of(kind->key), sizeof(Row *)) : NULL;
        if (best && (!*best || is_better_example(site, *best)))
            *best = site;
    }
    return examples;
}

/* ---- The rows ---- */

static void add_kinds(const Table *kinds, double saving)
{
    Section *section = kinds->section;
    Map examples = examples_of(kinds);
    for (size_t i = 0; i < kinds->rows.count; i++) {
        const Row *kind = kinds->rows.items[i];
        Row *row = opportunity_add(section, text_of(kinds->subject), text_of(kind->key),
                                   row_cell(kind, "executions")->magnitude, saving);
        Buffer phrase = {0};
        template_add_phrase(&phrase, kind, 0);
        row->phrase = buffer_move_to(&phrase, &section->arena);
        row->topic = kinds->subject;
        row->note = kind->note;
        row->advice = kind->advice;
        const Row *const *site = map_find(&examples, text_of(kind->key));
        if (site)
            opportunity_set_example(row, &(*site)->place);
    }
    map_release(&examples);
}

static void add_families(const Opcodes *opcodes)
{
    Section *section = opcodes->section;
    ColumnCosts costs = costs_of_column(section_table(section, "execution"), 0);
    for (size_t i = 0; i < opcodes->list.count; i++) {
        const Opcode *opcode = opcodes->list.items[i];
        const Row *family = section_find_row(section, "families", opcode->name);
        /* Where every attempt succeeded, the generic form ran only in cold code. */
        if (!family || !(row_number(family, "generic") > 0) ||
            (!opcode->failure_kinds && opcode->figures[KEY_SUCCESS]))
            continue;
        double saving = saving_of(opcodes, &costs, opcode->name);
        if (opcode->failure_kinds && opcodes_know_kind_executions(opcodes)) {
            add_kinds(opcode->failure_kinds, saving);
        } else {
            Row *row = opportunity_add(section, text_of(opcode->name), text_of(ALL_KINDS),
                                       row_cell(family, "generic")->magnitude, saving);
            row->topic = opcode->name;
        }
    }
    free(costs.items);
}

static void add_misses(Section *section)
{
    const Table *misses = section_table(section, "misses");
    ColumnCosts costs = costs_of_column(misses, 0);
    for (size_t i = 0; i < misses->rows.count; i++) {
        const Row *form = misses->rows.items[i];
        Row *row = opportunity_add(section, text_of(form->key), text_of(FAILED_GUARDS),
                                   form->cells->magnitude, cost_of(&costs, form->key));
        row->topic = form->topic;
        row->note = form->note;
        row->advice = form->advice;
    }
    free(costs.items);
}

void cpython_tabulate_opportunities(const Opcodes *opcodes)
{
    /* Against a run of the other sort, a row that is missing is not 0. */
    const Fields *all_kinds = FIELDS({TEXT("reason"), TEXT(ALL_KINDS)});
    table_add_unlisted(section_table(opcodes->section, "opportunities"),
                       opcodes_know_kind_executions(opcodes) ? all_kinds : NULL, INFINITY);
    add_families(opcodes);
    add_misses(opcodes->section);
}
