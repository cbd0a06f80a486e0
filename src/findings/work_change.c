/* Sets two runs' estimates of work against each other, and says when they cannot be. */
#include "vmstats/findings/work_change.h"

#include "vmstats/tables/coverage.h"
#include "vmstats/tables/thresholds.h"

#include <math.h>

double cost_of_event(const ColumnCosts *costs, const Symptom *symptom, const Row *row,
                     bool *is_term)
{
    const Cost *cost = cost_of_row(costs, row);
    *is_term = cost && cost->weight > 0;
    return *is_term ? cost->weight : symptom->cost * row->weight;
}

const Row *yardstick_of(const Section *section, size_t run)
{
    const char *const *keys = section->schema->yardsticks;
    for (size_t i = 0; i < COUNT_OF(section->schema->yardsticks) && keys[i]; i++) {
        const Row *row = section_find_row(section, "overview", keys[i]);
        if (row && cell_number(&row->cells[0]) > 0 && cell_number(&row->cells[run]) > 0)
            return row;
    }
    return NULL;
}

/* The work of some terms, in the first run and in the other. */
typedef struct {
    const char *name;
    double base, head;
} Share;

typedef struct {
    Names names;
    LIST(Share) shares;
} Breakdown;

static void add_to(Breakdown *breakdown, const char *name, Share share)
{
    size_t number = names_intern(&breakdown->names, text_of(name ? name : ""));
    Share *sum = number < breakdown->shares.count ? &breakdown->shares.items[number]
                                                  : LIST_APPEND(breakdown->shares);
    sum->name = name;
    sum->base += share.base;
    sum->head += share.head;
}

static void find_area(WorkChange *work, const Breakdown *areas)
{
    double direction = work->head > work->base ? 1 : -1;
    double all = 0;
    double most = 0;
    for (size_t i = 0; i < areas->shares.count; i++) {
        double move = direction * (areas->shares.items[i].head - areas->shares.items[i].base);
        all += fmax(0, move);
        if (move > most && areas->shares.items[i].name) {
            most = move;
            work->area = areas->shares.items[i].name;
        }
    }
    work->part_in_area = most > 0 ? most / all : 0;
}

static bool moved_between_tiers(const WorkChange *work, const Breakdown *tables)
{
    for (size_t i = 0; i < tables->shares.count; i++) {
        Share share = tables->shares.items[i];
        if ((share.base == 0 && share.head >= LEAST_PART_OF_A_TIER * work->head) ||
            (share.head == 0 && share.base >= LEAST_PART_OF_A_TIER * work->base))
            return true;
    }
    return false;
}

static bool conditions_differ(const Section *section, size_t run)
{
    for (const Cost *cost = section->schema->costs; cost && cost->table; cost++) {
        const Row *row = cost->when ? section_find_row(section, "overview", cost->when) : NULL;
        if (row && (row->cells[0].kind == CELL_NULL) != (row->cells[run].kind == CELL_NULL))
            return true;
    }
    return false;
}

/* Returns whether a bound was among the terms. */
static bool add_up_terms(WorkChange *work, const Section *section, size_t run)
{
    WorkTerms terms = work_terms_of(section);
    Breakdown areas = {0};
    Breakdown tiers = {0};
    double left_out = 0;
    bool has_bound = false;
    for (const WorkTerm *term = terms.items; term < LIST_END(terms); term++) {
        Share share = {NULL, cell_nearest(&term->cells[0], &term->cells[run]) * term->cost->weight,
                       cell_nearest(&term->cells[run], &term->cells[0]) * term->cost->weight};
        if (isnan(share.base + share.head)) {
            left_out += fmax(0, fmax(share.base, share.head));
            continue;
        }
        has_bound |= term->cells[0].has_bound || term->cells[run].has_bound;
        work->base += share.base;
        work->head += share.head;
        add_to(&areas, term->cost->area, share);
        if (term->row->table->spec->is_tier)
            add_to(&tiers, term->row->table->id, share);
    }
    work->is_partial =
        left_out > LEAST_PART_LEFT_OUT * work->base || conditions_differ(section, run);
    work->doubt = moved_between_tiers(work, &tiers) ? WORK_CHANGED_TIER : WORK_COMPARES;
    find_area(work, &areas);
    free(terms.items);
    free(areas.shares.items);
    free(tiers.shares.items);
    names_release(&areas.names);
    names_release(&tiers.names);
    return has_bound;
}

WorkChange work_change_of(const Section *section, size_t run)
{
    WorkChange work = {0};
    bool has_bound = add_up_terms(&work, section, run);
    if (coverage_general_gap(section, run))
        work.doubt = WORK_HAS_GAP;
    if (section->schema->hides_work && section->schema->hides_work(section, run))
        work.doubt = WORK_IS_HIDDEN;
    const Row *total = section->schema->measure == MEASURE_SIZE
                           ? yardstick_of(section, run)
                           : section_find_row(section, "overview", WORK_KEY);
    if (total && !work.is_partial && !has_bound) {
        work.base = cell_number(&total->cells[0]);
        work.head = cell_number(&total->cells[run]);
    }
    if (!(work.base > 0 && work.head > 0))
        return (WorkChange){.doubt = work.doubt == WORK_IS_HIDDEN ? WORK_IS_HIDDEN : WORK_COMPARES};
    work.change = work.head / work.base - 1;
    work.is_significant = !total || !total->cells[run].has_p ||
                          total->cells[run].p < SIGNIFICANCE ||
                          cell_changed(total->cells, &total->cells[run]);
    return work;
}

Tone work_change_tone(const WorkChange *work, const Schema *schema)
{
    bool counts = fabs(work->change) >= floors_of(schema)->of_total && work->is_significant &&
                  work->doubt == WORK_COMPARES;
    return counts ? tone_of(BETTER_LOWER, work->change) : TONE_NEUTRAL;
}

static bool add_if_uneven(const Cell *dumps, size_t run, Buffer *into)
{
    double head = cell_number(&dumps[run]);
    bool is_uneven = fabs(head - cell_number(dumps)) > 0;
    if (is_uneven && into)
        buffer_format(into, "%s%s dump%s against %s", into->size ? ", " : "",
                      figure_of_count(head).text, plural(head), figure_of(dumps, UNIT_COUNT).text);
    return is_uneven;
}

bool dumps_differ(const Section *section, size_t run, Buffer *into)
{
    const Row *whole = section_find_row(section, "overview", "dumps");
    const Table *parts = section_find_table(section, PARTS_TABLE);
    size_t uneven = 0;
    for (size_t i = 0; whole && parts && i < parts->rows.count; i++) {
        const Row *part = parts->rows.items[i];
        Buffer *clause = uneven < MOST_NAMED ? into : NULL;
        if (!add_if_uneven(row_cell(part, "dumps"), run, clause))
            continue;
        uneven++;
        if (clause)
            buffer_format(clause, " in " NAME("%s"), part->key);
    }
    if (into && uneven > MOST_NAMED)
        buffer_format(into, " and other numbers in %zu more part%s", uneven - MOST_NAMED,
                      plural((double)(uneven - MOST_NAMED)));
    return uneven || (whole && add_if_uneven(whole->cells, run, into));
}
