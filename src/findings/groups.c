/* Tells causes from effects: which changes belong together, and which of them leads. */
#include "ranking.h"

static bool has_reasons(const Change *change)
{
    return change->symptom->reason_noun != NULL;
}

static bool same_amount(double a, double b)
{
    return fabs(a / b - 1) < SAME_AMOUNT;
}

/* Code that was on a fast path has left it, and the VM says why. */
static bool is_deoptimization(const Change *change)
{
    return change->replaces && change->reason;
}

bool change_is_part_of(const Change *part, const Change *whole)
{
    double ratio = change_delta(part) / change_delta(whole);
    return has_reasons(whole) && !has_reasons(part) && ratio > 0 && ratio < LIKE_SIZE &&
           change_is(part, whole->symptom->kind) && same_topic(part->row, whole->row) &&
           (ratio > 1 / LIKE_SIZE || text_ends(text_of(part->row->key), whole->row->key));
}

/* Rescores a change by the others of its topic: by whether it replaces them and, if it only counts
 * their events again, by their cost. */
static void relate_to_topic(const Change *others, size_t count, Change *change)
{
    double delta = change_delta(change);
    double fall = 0;
    double share = change->share;
    for (const Change *other = others; other < others + count; other++) {
        if (!change_is(other, SYMPTOM_AMOUNT) || other->row->role == ROLE_TOTAL ||
            !same_topic(other->row, change->row))
            continue;
        double ratio = change_delta(other) / delta;
        fall += delta > 0 && ratio < 0 ? -ratio : 0;
        if (other->is_term && !change->is_term && has_reasons(change) &&
            ratio > LEAST_PART_IN_A_TIER && ratio < LIKE_SIZE)
            share = fmax(share, other->share / ratio);
    }
    change->share = share;
    change->replaces = fall >= MOSTLY && (change->is_term || has_reasons(change));
    change->score = rank_score(share, change->specificity) *
                    (is_deoptimization(change) ? DEOPTIMIZATION_FACTOR : 1);
}

static bool is_rename(const Change *a, const Change *b)
{
    return a->is_new_name && b->is_new_name && change_is(a, b->symptom->kind) &&
           same_amount(-change_delta(a), change_delta(b));
}

/* A patch may put one operation in another's place, or a variant of it with a longer name. */
static bool is_exchange(const Change *a, const Change *b)
{
    const char *key = a->row->key;
    const char *other = b->row->key;
    return change_rose(a) != change_rose(b) && a->is_news &&
           (fabs(change_delta(a) / change_delta(b) + 1) < SAME_AFTER_A_PATCH ||
            (a->row->table == b->row->table &&
             (text_starts(text_of(key), other) || text_starts(text_of(other), key))));
}

/* Whether a change of another topic moved so exactly with the cause that it must follow from it. */
static bool follows_from(const Scale *scale, const Change *change, const Change *cause)
{
    if (change_is(change, SYMPTOM_STATE) || !change_is(change, cause->symptom->kind))
        return false;
    if (is_rename(change, cause) || (scale->vm_changed && is_exchange(change, cause)))
        return true;
    if (change->replaces || (change->reason && cause->reason))
        return false; /* each has a cause of its own */
    double steps = fmin(fmax(1, round(change_delta(change) / change_delta(cause))), MOST_STEPS);
    return same_amount(change_delta(change),
                       (is_deoptimization(cause) ? steps : 1) * change_delta(cause));
}

/* What a patch did to one topic, or to one name in several tables, stays together. */
static bool is_of_one_patch(const Change *change, const Change *other)
{
    return same_topic(change->row, other->row) ||
           (change->is_new_name && strcmp(change->row->key, other->row->key) == 0);
}

/* A state joins only what moved its way. */
static bool shares_topic(const Scale *scale, const Change *change, const Group *group)
{
    if (!scale->vm_changed)
        return same_topic(change->row, group->cause->row) &&
               (!change_is(change, SYMPTOM_STATE) ||
                change_rose(change) == change_rose(group->cause));
    bool is_shared = is_of_one_patch(change, group->cause);
    for (size_t i = 0; !is_shared && i < group->others.count; i++)
        is_shared = is_of_one_patch(change, group->others.items[i]);
    return is_shared;
}

/* A row with reasons tells more than its parts do, and a new name than the one that it replaces. */
static bool tells_more(const Change *change, const Change *cause)
{
    return change->row->role != ROLE_TOTAL &&
           (change_is_part_of(cause, change) || (is_rename(change, cause) && change_rose(change)));
}

/* Forms come and go within a family, whose slow path has the reason. */
static bool is_family_of(const Change *change, const Change *cause)
{
    return change->reason && !cause->reason && same_topic(change->row, cause->row) &&
           change_is(cause, SYMPTOM_AMOUNT) &&
           fabs(change_delta(change)) >= MOSTLY * fabs(change_delta(cause));
}

Group group_of_one(const Change *change)
{
    return (Group){change, .work = change->is_term ? change->work : 0, .share = change->share,
                   .score = change->score};
}

static void add_to_group(const Scale *scale, Group *group, const Change *change)
{
    const Change *cause = group->cause;
    group->work += change->is_term ? change->work : 0;
    if (change->is_term && change_is(cause, SYMPTOM_AMOUNT) &&
        change_rose(change) == change_rose(cause) &&
        (cause->is_term || !same_topic(change->row, cause->row))) {
        group->share += change->share;
        group->score += scale->vm_changed ? 0 : rank_score(change->share, change->specificity);
    }
    group->score = fmax(group->score, scale->vm_changed && change->is_news ? change->score : 0);
    bool leads = scale->vm_changed ? is_family_of(change, cause) : tells_more(change, cause);
    group->cause = leads ? change : cause;
    *LIST_APPEND(group->others) = leads ? cause : change;
}

static int groups_best_first(const void *left, const void *right)
{
    const Group *a = left;
    const Group *b = right;
    int order = ORDER_OF(a->cause->rank_class, b->cause->rank_class);
    order = order ? order : ORDER_OF(b->score, a->score);
    return order ? order : ORDER_OF(a->cause, b->cause);
}

/* A total that no cause has claimed most likely follows from the first. */
static void add_totals_as_effects(Groups *groups)
{
    Group *first = groups->items;
    for (size_t i = 1; i < groups->count && change_is(first->cause, SYMPTOM_AMOUNT); i++) {
        const Change *total = groups->items[i].cause;
        if (total->rank_class == RANK_TOTAL && change_rose(total) == change_rose(first->cause))
            *LIST_APPEND(first->others) = total;
    }
}

Groups groups_of(const Scale *scale, Changes *changes)
{
    size_t count = changes->count < MOST_GROUPED ? changes->count : MOST_GROUPED;
    for (size_t i = 0; i < count && !scale->vm_changed; i++) {
        if (change_is(&changes->items[i], SYMPTOM_AMOUNT))
            relate_to_topic(changes->items, count, &changes->items[i]);
    }
    LIST_SORT(*changes, changes_best_first);

    Groups groups = {0};
    for (size_t i = 0; i < count; i++) {
        const Change *change = &changes->items[i];
        Group *home = NULL;
        for (size_t at = 0; !home && at < groups.count; at++)
            home = shares_topic(scale, change, &groups.items[at]) ? &groups.items[at] : NULL;
        for (size_t at = 0; !home && at < groups.count; at++)
            home = follows_from(scale, change, groups.items[at].cause) ? &groups.items[at] : NULL;
        if (home)
            add_to_group(scale, home, change);
        else
            *LIST_APPEND(groups) = group_of_one(change);
    }
    /* Operations had the first choice of the others, but now all compete by their surprise. */
    for (size_t i = 0; i < count && scale->vm_changed; i++) {
        if (changes->items[i].rank_class == RANK_CAUSE)
            changes->items[i].rank_class = RANK_OF_THE_VM;
    }
    LIST_SORT(groups, groups_best_first);
    add_totals_as_effects(&groups);
    return groups;
}
