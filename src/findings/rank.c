#include "vmstats/findings/rank.h"

#include "sentence.h"

#include <math.h>

/* Shares of the work, or of a table's attempts, below which a change is no finding. */
#define LEAST_SHARE 0.002
#define LEAST_OF_YARDSTICK 0.005 /* for events that are many, but cheap */
#define LEAST_SHARE_IF_TELLING 0.0005
#define LEAST_SHARE_OF_ATTEMPTS 0.05
#define LEAST_SHARE_OF_NEW_ATTEMPTS 0.002

/* A name that comes or goes needs no share of the work, but must be more than a stray. */
#define LEAST_EVENTS_OF_NEW_NAME 10000

/* Factors of a score. */
#define TELLING_FACTOR 4
#define REPLACING_FACTOR 3 /* the same code runs another way, so it is a cause and no effect */
#define DEOPTIMIZATION_FACTOR 8
#define ADVICE_FACTOR 2        /* the schema knows what in a program causes it */
#define UNEXPLAINED_FACTOR 0.7 /* a slow path without a reason mostly comes with added code */
#define AGAINST_THE_WORK_FACTOR 0.2
#define ATTEMPTS_FACTOR 0.0005 /* all of a table's attempts rank like that share of the work */
#define WORKLOAD_FACTOR 0.25
#define STATE_FACTOR 1e-9 /* states follow all amounts */

#define SAME_AMOUNT 0.005
#define LEAST_OF_BEST 0.05 /* a finding this much weaker than the first is only clutter */
#define LEAST_WORKLOAD_CHANGE 0.03
enum { MOST_OF_A_RUN = 5, MOST_CHANGES = 500, MOST_STEPS = 4 };

typedef LIST(Group) Groups;

static bool same_topic(const Change *a, const Change *b)
{
    return strcmp(row_topic(a->row), row_topic(b->row)) == 0;
}

static bool is_state(const Change *change)
{
    return change->symptom->kind == SYMPTOM_STATE;
}

/* ---- Scores ---- */

/* Sets what a change owes to the others of its topic: whether it replaces them and, if it only
 * counts their events again, their cost. */
static void relate_to_topic(const Changes *changes, Change *change)
{
    double delta = change_delta(change);
    double fall = 0;
    for (const Change *other = changes->items; other < LIST_END(*changes); other++) {
        double ratio = change_delta(other) / delta;
        if (other->symptom->kind != SYMPTOM_AMOUNT || other->row->role == ROLE_TOTAL ||
            !same_topic(other, change))
            continue;
        fall += delta > 0 && ratio < 0 ? -ratio : 0;
        if (other->has_cost && !change->has_cost && change->symptom->reason_noun && ratio > 0.3 &&
            ratio < LIKE_SIZE)
            change->share = fmax(change->share, other->share / ratio);
    }
    change->replaces = fall >= 0.5 && (change->has_cost || change->symptom->reason_noun);
}

static bool is_against_the_work(const Scale *scale, const Change *change)
{
    Tone of_work = work_change_tone(&scale->work, scale->section->schema);
    return of_work != TONE_NEUTRAL && (of_work == TONE_WORSE) != (change_delta(change) > 0);
}

/* Code that was on a fast path has left it, and the VM says why. */
static bool is_deoptimization(const Change *change)
{
    return change->replaces && change->reason;
}

static double factor_of(const Change *change)
{
    if (change->symptom->kind == SYMPTOM_ATTEMPTS)
        return ATTEMPTS_FACTOR;
    if (change->symptom->reason_noun && !change->reason && !change->replaces && !change->is_against)
        return UNEXPLAINED_FACTOR;
    bool has_advice = change->row->advice || (change->reason && change->reason->advice);
    return (change->row->role == ROLE_TELLING ? TELLING_FACTOR
            : has_advice                      ? ADVICE_FACTOR
                                              : 1) *
           (is_deoptimization(change) ? DEOPTIMIZATION_FACTOR
            : change->replaces        ? REPLACING_FACTOR
                                      : 1) *
           (change->is_against ? AGAINST_THE_WORK_FACTOR : 1);
}

/* Totals follow all causes, and states all amounts. */
static int compare_changes(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    int order = ORDER_OF(is_state(a), is_state(b));
    order = order ? order : ORDER_OF(a->row->role == ROLE_TOTAL, b->row->role == ROLE_TOTAL);
    order = order ? order : ORDER_OF(b->score, a->score);
    order = order ? order : ORDER_OF(a->symptom, b->symptom);
    order = order ? order : strcmp(a->row->table->id, b->row->table->id);
    return order ? order : strcmp(a->row->key, b->row->key);
}

/* The weightiest first. The caller frees `items`. */
static Changes changes_of(const Scale *scale)
{
    const Section *section = scale->section;
    Changes changes = {0};
    for (const Symptom *symptom = section->schema->symptoms; symptom && symptom->table; symptom++) {
        for (size_t i = 0; i < section->tables.count; i++) {
            const Table *table = section->tables.items[i];
            if (symptom->became && strcmp(table->spec->id, symptom->table) == 0)
                (symptom->kind == SYMPTOM_STATE ? find_states : find_amounts)(scale, symptom, table,
                                                                              &changes);
        }
    }
    for (Change *change = changes.items; change < LIST_END(changes); change++)
        change->score =
            is_state(change) ? change->score * STATE_FACTOR : change->share * change->specificity;
    LIST_SORT(changes, compare_changes);
    changes.count = changes.count < MOST_CHANGES ? changes.count : MOST_CHANGES;
    for (Change *change = changes.items; change < LIST_END(changes); change++) {
        if (is_state(change))
            continue;
        relate_to_topic(&changes, change);
        change->is_against = is_against_the_work(scale, change);
        change->factor = factor_of(change);
        change->score = change->share * change->specificity * change->factor;
    }
    LIST_SORT(changes, compare_changes);
    return changes;
}

/* ---- Groups ---- */

static bool same_amount(double a, double b)
{
    return fabs(a / b - 1) < SAME_AMOUNT;
}

static bool is_rename(const Change *a, const Change *b)
{
    return a->is_new_name && b->is_new_name && a->symptom->kind == b->symptom->kind &&
           same_amount(-change_delta(a), change_delta(b));
}

static bool belongs_to(const Change *change, const Change *cause)
{
    double delta = change_delta(change);
    if (is_state(change) || is_state(cause))
        return same_topic(change, cause) && (delta > 0) == (change_delta(cause) > 0);
    /* A new form and the fall of its family's slow path are both news. */
    if (same_topic(change, cause))
        return !(cause->is_new_name && change_delta(cause) > 0 && delta < 0 &&
                 change->symptom->reason_noun && !change->is_against);
    if (change->symptom->kind != cause->symptom->kind)
        return false;
    if (is_rename(change, cause))
        return true;
    if (change->reason && cause->reason)
        return false; /* each has a reason of its own */
    /* The slow path may take several steps for each event. */
    double times = is_deoptimization(cause)
                       ? fmin(fmax(1, round(delta / change_delta(cause))), MOST_STEPS)
                       : 1;
    return !change->replaces && same_amount(delta, times * change_delta(cause));
}

/* A row with reasons tells more than its parts do. So does one with a reason or advice than a row
 * that only sums up others, and a new name than the one that it replaces. */
static bool tells_more(const Change *change, const Change *cause)
{
    bool is_summary = !cause->reason && !cause->has_cost && cause->row->role == ROLE_CAUSE;
    bool is_particular = change->reason || (change->has_cost && change->row->advice &&
                                            change->specificity > cause->specificity);
    return change->row->role != ROLE_TOTAL &&
           (change_is_part_of(cause, change) ||
            (is_rename(change, cause) && change_delta(change) > 0) ||
            (is_summary && is_particular &&
             same_amount(change_delta(change), change_delta(cause))));
}

static void add_to_group(Group *group, const Change *change)
{
    const Change *cause = group->cause;
    bool adds_work = change->has_cost && cause->symptom->kind == SYMPTOM_AMOUNT &&
                     (change_delta(change) > 0) == (change_delta(cause) > 0);
    if (adds_work && (cause->has_cost || !same_topic(change, cause))) {
        group->share += change->share;
        group->score += change->share * change->specificity;
    }
    group->cause = tells_more(change, cause) ? change : cause;
    *LIST_APPEND(group->others) = group->cause == change ? cause : change;
}

/* Causes come first, then totals, and then what goes against the work. */
static int class_of(const Group *group)
{
    const Change *cause = group->cause;
    return is_state(cause) ? 3 : cause->is_against ? 2 : cause->row->role == ROLE_TOTAL;
}

static int compare_groups(const void *left, const void *right)
{
    const Group *a = left;
    const Group *b = right;
    int order = ORDER_OF(class_of(a), class_of(b));
    order = order ? order : ORDER_OF(b->score, a->score);
    return order ? order : ORDER_OF(a->cause, b->cause);
}

/* A total that no cause has claimed most likely follows from the first. */
static void add_totals_as_effects(Groups *groups)
{
    Group *first = groups->items;
    for (size_t i = 1; i < groups->count && first->cause->symptom->kind == SYMPTOM_AMOUNT; i++) {
        const Change *total = groups->items[i].cause;
        if (total->row->role == ROLE_TOTAL && total->symptom->kind == SYMPTOM_AMOUNT &&
            (change_delta(total) > 0) == (change_delta(first->cause) > 0))
            *LIST_APPEND(first->others) = total;
    }
}

static Groups groups_of(const Changes *changes)
{
    Groups groups = {0};
    for (const Change *change = changes->items; change < LIST_END(*changes); change++) {
        Group *home = NULL;
        for (Group *group = groups.items; group < LIST_END(groups); group++) {
            if (belongs_to(change, group->cause) &&
                (!home || (same_topic(change, group->cause) && !same_topic(change, home->cause))))
                home = group;
        }
        if (home)
            add_to_group(home, change);
        else
            *LIST_APPEND(groups) = (Group){change, .share = change->share, .score = change->score};
    }
    LIST_SORT(groups, compare_groups);
    add_totals_as_effects(&groups);
    return groups;
}

/* ---- Findings ---- */

static bool is_new_name(const Change *change)
{
    double size = fabs(change_delta(change));
    if (!change->is_new_name || change->row->role == ROLE_TOTAL)
        return false;
    return change->symptom->kind == SYMPTOM_ATTEMPTS
               ? size >= LEAST_ATTEMPTS && change->share >= LEAST_SHARE_OF_NEW_ATTEMPTS
               : size >= LEAST_EVENTS_OF_NEW_NAME ||
                     change->row->table->section->schema->measure == MEASURE_SIZE;
}

static bool has_new_name(const Group *group)
{
    bool found = is_new_name(group->cause);
    for (size_t i = 0; i < group->others.count; i++)
        found |= is_new_name(group->others.items[i]);
    return found;
}

static bool is_large(const Scale *scale, const Group *group)
{
    const Change *cause = group->cause;
    if (cause->symptom->kind == SYMPTOM_ATTEMPTS)
        return fabs(change_delta(cause)) >= LEAST_ATTEMPTS && cause->specificity >= 0.5 &&
               cause->share >= LEAST_SHARE_OF_ATTEMPTS;
    if (scale->yardstick && cause->row->role != ROLE_TOTAL &&
        scale->section->schema->measure != MEASURE_SIZE && cause->has_cost &&
        fabs(change_delta(cause)) >= LEAST_OF_YARDSTICK * cell_number(scale->yardstick->cells))
        return true;
    return group->share >=
           (cause->row->role == ROLE_TELLING ? LEAST_SHARE_IF_TELLING : LEAST_SHARE);
}

static bool is_finding(const Scale *scale, const Group *group, const Group *best, size_t told)
{
    if (is_state(group->cause))
        return true;
    if (group->cause->row->role == ROLE_TOTAL)
        return told == 0 && !group->cause->is_against && is_large(scale, group);
    /* Where the work stayed the same, new names more likely come from a change of the VM. */
    if (has_new_name(group) &&
        (told == 0 || work_change_tone(&scale->work, scale->section->schema) == TONE_NEUTRAL))
        return true;
    return (is_large(scale, group) || has_new_name(group)) && told < MOST_OF_A_RUN &&
           (!best || group->score >= LEAST_OF_BEST * best->score);
}

static bool has_moved(const Row *row, size_t run)
{
    return row && cell_changed(&row->cells[0], &row->cells[run]) &&
           fabs(cell_change(&row->cells[0], &row->cells[run])) >= LEAST_WORKLOAD_CHANGE;
}

static void add_workload(const Scale *scale, bool is_alone, Arena *arena, Findings *findings)
{
    const Row *row = scale->yardstick;
    if (!has_moved(row, scale->run) && !scale->work.is_partial)
        row = section_find_row(scale->section, "overview", WORK_KEY);
    if (!has_moved(row, scale->run) || !(is_alone || scale->in_step) ||
        scale->work.doubt != WORK_COMPARES || coverage_general_gap(scale->section, scale->run))
        return;
    double base = cell_number(&row->cells[0]);
    double head = cell_number(&row->cells[scale->run]);
    double part = fabs(head - base) / fmax(base, head);
    double ceiling = is_alone ? INFINITY : findings->items[findings->count - 1].score;
    Finding *finding = LIST_APPEND(*findings);
    *finding = finding_of_workload(scale, row, is_alone, arena);
    finding->score = fmin(WORKLOAD_FACTOR * part * part, ceiling);
}

void rank_section(Section *section, size_t run, Findings *findings)
{
    Scale scale = scale_of(section, run);
    if (run == 0) {
        rank_summary(&scale, findings);
        return;
    }
    Changes changes = changes_of(&scale);
    Groups groups = groups_of(&changes);
    size_t first = findings->count;
    const Group *best = NULL;
    for (Group *group = groups.items; group < LIST_END(groups); group++) {
        size_t told = findings->count - first;
        if (told < FINDING_LIMIT && is_finding(&scale, group, best, told)) {
            *LIST_APPEND(*findings) = finding_of_group(&scale, group, &section->arena);
            best = best && best->score > group->score ? best : group;
        }
        free(group->others.items);
    }
    add_workload(&scale, findings->count == first, &section->arena, findings);
    size_t told_end = findings->count;
    for (const Change *change = changes.items; change < LIST_END(changes); change++) {
        bool is_told = !change->row->place.function && !change->row->place.file;
        for (size_t i = first; i < told_end; i++)
            is_told |= findings->items[i].cited == change->row;
        if (is_told)
            continue;
        Group alone = {change, .share = change->share, .score = change->score};
        Finding *finding = LIST_APPEND(*findings);
        *finding = finding_of_group(&scale, &alone, &section->arena);
        finding->is_minor = true;
    }
    for (size_t i = first; i < findings->count; i++) {
        findings->items[i].rank_class = RANK_CAUSE;
        findings->items[i].run = run;
        findings->items[i].part = section->part;
    }
    free(groups.items);
    free(changes.items);
}
