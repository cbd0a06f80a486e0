/* Decides which of a run's changes are told. */
#include "ranking.h"
#include "vmstats/tables/coverage.h"

static bool has_place(const Row *row)
{
    return row->place.function || row->place.file;
}

/* ---- A summary ---- */

static void rank_summary(const Scale *scale, const Changes *changes, Findings *findings)
{
    const Symptom *symptoms = scale->section->schema->symptoms;
    size_t count = 0;
    while (symptoms && symptoms[count].table)
        count++;
    Names *told = memory_new(count, sizeof *told); /* the topics, for each symptom */
    for (const Change *change = changes->items; change < LIST_END(*changes); change++) {
        Names *topics = &told[change->symptom - symptoms];
        Text topic = text_of(row_topic(change->row));
        size_t most =
            change->symptom->most && change->rank_class != RANK_TOTAL ? change->symptom->most : 1;
        bool is_minor =
            topics->keys.count >= most || names_has(topics, topic) ||
            (change_is(change, SYMPTOM_AMOUNT) && change->share < LEAST_SHARE_IN_SUMMARY);
        Finding finding =
            is_minor && !has_place(change->row) ? (Finding){0} : finding_of_summary(scale, change);
        finding.is_minor = is_minor;
        if (finding.text)
            *LIST_APPEND(*findings) = finding;
        if (finding.text && !is_minor)
            names_intern(topics, topic);
    }
    for (size_t i = 0; i < count; i++)
        names_release(&told[i]);
    free(told);
}

/* ---- A comparison ---- */

static bool has_news(const Group *group)
{
    bool found = group->cause->is_news;
    for (size_t i = 0; i < group->others.count; i++)
        found |= group->others.items[i]->is_news && group->others.items[i]->row->role != ROLE_TOTAL;
    return found;
}

/* `best` is the highest score of those that are told already. */
static bool is_told(const Scale *scale, const Group *group, size_t told, double best)
{
    const Change *cause = group->cause;
    if (change_is(cause, SYMPTOM_STATE))
        return true;
    double least = cause->row->role == ROLE_TELLING ? LEAST_SHARE_IF_TELLING : LEAST_SHARE;
    bool is_large = change_is(cause, SYMPTOM_AMOUNT) && group->share >= least;
    bool is_total = cause->row->role == ROLE_TOTAL;
    if (told >= MOST_OF_A_RUN)
        return false;
    if (scale->vm_changed)
        return (has_news(group) ||
                (is_large && cause->specificity >= floors_of(scale->section->schema)->of_row)) &&
               group->score >= LEAST_OF_BEST_SURPRISE * best &&
               (told == 0 || !is_total || table_has_operations(cause->row->table));
    if (is_total)
        return told == 0 && is_large && cause->rank_class == RANK_TOTAL;
    /* Where the work stayed the same, cost is no guide to what matters. */
    if (has_news(group) && scale->work_tone == TONE_NEUTRAL)
        return true;
    return (is_large || has_news(group)) && group->score >= LEAST_OF_BEST * best;
}

static bool has_moved(const Scale *scale, const Row *row)
{
    const Cell *cells = row ? row->cells : NULL;
    return row && cell_changed(cells, &cells[scale->run]) &&
           fabs(cell_change(cells, &cells[scale->run])) >= LEAST_OF_WORKLOAD;
}

/* More or less of the same work is one finding. So is work that no one row accounts for. */
static void add_workload(const Scale *scale, bool is_alone, Findings *findings)
{
    const Row *row = scale->yardstick;
    if (!has_moved(scale, row) && !scale->work.is_partial)
        row = section_find_row(scale->section, "overview", WORK_KEY);
    if (has_moved(scale, row) && (is_alone || scale->in_step) &&
        scale->work.doubt == WORK_COMPARES && !coverage_general_gap(scale->section, scale->run))
        *LIST_APPEND(*findings) = finding_of_workload(scale, row, is_alone);
}

static void rank_comparison(const Scale *scale, Changes *changes, Findings *findings)
{
    Groups groups = groups_of(scale, changes);
    bool *leads = memory_new(changes->count, sizeof *leads);
    size_t told = 0;
    double best = 0;
    for (Group *group = groups.items; group < LIST_END(groups); group++) {
        if (told < FINDING_LIMIT && is_told(scale, group, told, best)) {
            *LIST_APPEND(*findings) = finding_of_group(scale, group);
            leads[group->cause - changes->items] = true;
            best = fmax(best, group->score);
            told++;
        }
        free(group->others.items);
    }
    add_workload(scale, told == 0, findings);
    for (size_t i = 0; i < changes->count; i++) {
        if (leads[i] || !has_place(changes->items[i].row))
            continue;
        Group alone = group_of_one(&changes->items[i]);
        Finding *finding = LIST_APPEND(*findings);
        *finding = finding_of_group(scale, &alone);
        finding->is_minor = true;
    }
    free(leads);
    free(groups.items);
}

/* Where attempts only moved between rows, as when one failure kind is split into several, none of
 * those rows got better or worse. */
static void mark_if_only_moved(Table *table, size_t run)
{
    double net = 0;
    double moved = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        const Cell *cells = table->rows.items[i]->cells;
        double delta = fmax(0, cell_number(&cells[run])) - fmax(0, cell_number(cells));
        net += delta;
        moved += fabs(delta);
    }
    table->only_moved |= fabs(net) < MOST_NET_OF_A_SPLIT * moved;
}

static void mark_splits(const Section *section, size_t run)
{
    const Symptom *symptom = section->schema->symptoms;
    for (; symptom && symptom->table; symptom++) {
        for (size_t i = 0; symptom->kind == SYMPTOM_ATTEMPTS && i < section->tables.count; i++) {
            if (strcmp(section->tables.items[i]->spec->id, symptom->table) == 0)
                mark_if_only_moved(section->tables.items[i], run);
        }
    }
}

void rank_run(Section *section, size_t run, Findings *findings)
{
    Scale scale = scale_of(section, run);
    Changes changes = changes_of(&scale);
    if (run == 0)
        rank_summary(&scale, &changes, findings);
    else
        rank_comparison(&scale, &changes, findings);
    free(changes.items);
}

void rank_section(const Report *report, Section *section, size_t run, Findings *findings)
{
    if (run)
        mark_splits(section, run);
    if (run && section_find_table(section, PARTS_TABLE)) {
        rank_suite(report, section, run, findings);
        return;
    }
    section->vm_changed[run] = run && vm_has_changed(report, section, run, false);
    rank_run(section, run, findings);
}
