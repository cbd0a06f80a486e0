/* Gives each pending repetition its run, part and name, and sees that nothing counts twice
 * unnoticed. */
#include "assign.h"

#include "job_logs.h"
#include "suites.h"
#include "vmstats/base/map.h"
#include "vmstats/base/printable.h"

enum { MOST_PARTS_NAMED = 8 };

/* Where a pending repetition goes. */
typedef struct {
    PendingRepetition *from;
    Run *run;
    const char *part, *name; /* NULL without the option */
    bool is_renamed;         /* by --part-name */
    bool is_wanted;          /* by --part, and it repeats no other */
} Destination;

/* The destinations of one run. */
typedef struct {
    Destination *begin, *end;
} Group;

typedef struct {
    const Pending *pending;
    const Input *inputs;
    const Gathering *gathering;
    const regex_t *part_name;
    bool keeps_saved_parts;
    Names child_names;
    Map timed_parts; /* by benchmark_key(), the name that the timings have for each */
    Arena arena;
} Assigner;

/* ---- One repetition ---- */

static Run *child_run(Assigner *assigner, Runs *children, Text name)
{
    size_t number = names_intern(&assigner->child_names, name);
    if (number == children->count) {
        Run *run = memory_new(1, sizeof *run);
        run->label = copy_printable(name);
        *LIST_APPEND(*children) = run;
    }
    return children->items[number];
}

static Text part_of(const Address *address, Text name)
{
    /* GitHub numbers the same job differently from run to run. */
    Text job = *address->job_log ? job_log_title(name) : text_of("");
    return job.size ? job : without_extensions(name);
}

static void rename_part(Assigner *assigner, Destination *to)
{
    regmatch_t groups[2];
    if (regexec(assigner->part_name, to->part, COUNT_OF(groups), groups, 0) != 0 ||
        groups[1].rm_so == groups[1].rm_eo)
        return;
    /* Files that come to have one name are repetitions of that part. */
    if (to->name)
        to->name = arena_format(&assigner->arena, "%s/%s", to->name, to->part);
    to->part = arena_copy(&assigner->arena,
                          text_between(to->part + groups[1].rm_so, to->part + groups[1].rm_eo));
    to->is_renamed = true;
}

static void name_as_timings_do(const Assigner *assigner, Destination *to)
{
    Buffer key = {0};
    const char *const *timed =
        map_find(&assigner->timed_parts, benchmark_key(text_of(to->part), &key));
    to->part = timed ? *timed : to->part;
    buffer_release(&key);
}

static Destination destination_of(Assigner *assigner, PendingRepetition *from)
{
    const Gathering *gathering = assigner->gathering;
    const Input *input = &assigner->inputs[from->address.input];
    Levels levels = pending_levels(assigner->pending, &from->address, gathering);
    Destination to = {.from = from, .run = input->run, .is_wanted = true};
    Text input_path = text_of(input->path);
    Text name = path_take_last(&input_path);
    size_t level = 0;
    if (gathering->children) {
        name = levels.count ? levels.items[level++] : name;
        to.run = child_run(assigner, gathering->children, without_extensions(name));
    }

    /* A saved run's own parts and repetitions come before those of the folders around it. */
    const Repetition *own = &from->repetition;
    if (gathering->parts && !own->part && level < levels.count)
        name = levels.items[level++];
    if (gathering->parts || assigner->keeps_saved_parts || (from->is_timing && own->part))
        to.part = arena_copy(&assigner->arena,
                             own->part ? text_of(own->part) : part_of(&from->address, name));
    if (gathering->repeats || (own->name && (gathering->compares || from->is_timing))) {
        Buffer path = {0};
        buffer_format(&path, "%09zu/", from->address.input);
        for (; level < levels.count; level++)
            buffer_format(&path, "%.*s/", TEXT_ARGS(levels.items[level]));
        buffer_add_string(&path, own->name ? own->name : "");
        to.name = buffer_move_to(&path, &assigner->arena);
    }
    if (to.part && assigner->part_name && !from->is_timing)
        rename_part(assigner, &to);
    if (to.part && !from->is_timing)
        name_as_timings_do(assigner, &to);
    if (to.part && repetition_has_dumps(own))
        to.is_wanted = globs_select(&gathering->part_globs, to.part);
    return to;
}

/* ---- One run ---- */

static bool brings_dumps(const Destination *to)
{
    return to->is_wanted && repetition_has_dumps(&to->from->repetition);
}

static bool check_some_part_is_wanted(Group group, Error *error)
{
    Names parts = {0};
    bool any = false;
    for (const Destination *to = group.begin; to < group.end; to++) {
        any |= brings_dumps(to);
        if (!to->is_wanted)
            names_intern(&parts, text_of(to->part));
    }
    Strings sorted = {0};
    for (size_t i = 0; i < parts.keys.count; i++)
        *LIST_APPEND(sorted) = parts.keys.items[i].at;
    strings_sort(&sorted);
    Buffer list = {0};
    for (size_t i = 0; i < sorted.count && i < MOST_PARTS_NAMED; i++)
        buffer_format(&list, "%s%s", i ? ", " : "", sorted.items[i]);
    if (sorted.count > MOST_PARTS_NAMED)
        buffer_format(&list, " and %zu more", sorted.count - MOST_PARTS_NAMED);
    if (!any && sorted.count)
        error_set(error, "--part: no part of %s matches; its parts are %s", group.begin->run->label,
                  list.bytes);
    buffer_release(&list);
    free(sorted.items);
    names_release(&parts);
    return !error->failed;
}

/* Such a file is often the sum of the others. */
static void warn_of_parts_not_renamed(Group group)
{
    bool any_renamed = false;
    const char *first = NULL;
    for (const Destination *to = group.begin; to < group.end; to++) {
        any_renamed |= to->is_renamed;
        if (to->part && !to->is_renamed && !to->from->is_timing && brings_dumps(to) &&
            (!first || strcmp(to->part, first) < 0))
            first = to->part;
    }
    if (any_renamed && first)
        warnings_add(
            &group.begin->run->warnings, (InputPosition){0},
            "--part-name does not match " NAME("%s") ", which counts as a part under that name; if "
                                                     "it is the sum of the others, move it away",
                                               first);
}

/* Adds up by the last field of each name, since the others may hold a path, which is spelt
 * differently where a run was saved. */
static void add_checksums(Counters *into, const Repetition *repetition)
{
    Counters all = {0};
    for (size_t i = 0; i < repetition->vms.count; i++) {
        counters_merge(&all, &repetition->vms.items[i]->counters);
        counters_add(into, text_of("\tsamples"), repetition->vms.items[i]->profile.total.samples,
                     MERGE_SUM);
    }
    for (size_t i = 0; i < counters_count(&all); i++) {
        Text name = counters_name(&all, i);
        Text before;
        text_split_last(name, "\t", &before, &name);
        if (all.values.items[i].rule == MERGE_SUM)
            counters_add(into, name, counters_value(&all, i), MERGE_SUM);
    }
    counters_release(&all);
}

static bool holds_sums(const Destination *to)
{
    return *to->from->address.sums_file && !to->from->is_timing;
}

static bool sums_are_of_the_dumps(Group group)
{
    Counters checksums[2] = {0};
    for (const Destination *to = group.begin; to < group.end; to++) {
        if (to->is_wanted && !to->from->is_timing)
            add_checksums(&checksums[holds_sums(to)], &to->from->repetition);
    }
    bool any = false;
    bool differ = false;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < counters_count(&checksums[side]); i++) {
            uint64_t value = counters_value(&checksums[side], i);
            size_t other = counters_find(&checksums[!side], counters_name(&checksums[side], i));
            any |= value > 0;
            differ |=
                value != (other == NAME_ABSENT ? 0 : counters_value(&checksums[!side], other));
        }
    }
    counters_release(&checksums[0]);
    counters_release(&checksums[1]);
    return any && !differ;
}

static const Destination *find_saved_run_beside_dumps(Group group)
{
    Names with_dumps = {0};
    Buffer key = {0};
    const Destination *found = NULL;
    for (int saved = 0; saved < 2; saved++) {
        for (const Destination *to = group.begin; to < group.end; to++) {
            const Address *address = &to->from->address;
            buffer_truncate(&key, 0);
            buffer_format(&key, "%zu/%s", address->input, to->part ? to->part : "");
            if (!saved && !*address->sums_file && !address->of_loose_files && brings_dumps(to))
                names_intern(&with_dumps, buffer_text(&key));
            if (saved && !found && address->is_saved_run && brings_dumps(to) &&
                names_has(&with_dumps, buffer_text(&key)))
                found = to;
        }
    }
    buffer_release(&key);
    names_release(&with_dumps);
    return found;
}

static void drop_sums_of_the_dumps(Group group)
{
    const Destination *sums = NULL;
    bool has_dumps = false;
    for (const Destination *to = group.begin; to < group.end; to++) {
        if (to->from->is_timing)
            continue;
        bool is_sums = *to->from->address.sums_file;
        sums = !sums && is_sums && brings_dumps(to) ? to : sums;
        has_dumps |= !is_sums && brings_dumps(to);
    }
    if (!sums || !has_dumps)
        return;
    bool are_equal = sums_are_of_the_dumps(group);
    for (Destination *to = group.begin; to < group.end && are_equal; to++)
        to->is_wanted &= !holds_sums(to);
    sums = are_equal ? sums : find_saved_run_beside_dumps(group);
    if (sums)
        warnings_add(&sums->run->warnings,
                     (InputPosition){sums->from->address.input, sums->from->address.sums_file, 0},
                     are_equal ? "this file holds the sums of the dumps that are read with it, so "
                                 "it is skipped"
                               : "a saved run lies among dumps, and is added to them; if it was "
                                 "made of them, keep it elsewhere");
}

/* A tag on which the saved runs disagree is not true of their sum. */
static void add_tags(Group group)
{
    Names names = {0};
    LIST(Field) tags = {0};
    for (const Destination *to = group.begin; to < group.end; to++) {
        for (size_t i = 0; i < to->from->tags.count; i++) {
            Field tag = to->from->tags.items[i];
            size_t number = names_intern(&names, tag.name);
            if (number >= tags.count)
                *LIST_APPEND(tags) = tag;
            else if (!text_same(tags.items[number].value, tag.value))
                tags.items[number].name.at = NULL;
        }
    }
    for (size_t i = 0; i < tags.count; i++) {
        if (tags.items[i].name.at)
            run_add_tag(group.begin->run, tags.items[i].name, tags.items[i].value);
    }
    free(tags.items);
    names_release(&names);
}

/* A recording's time is distorted, and would pass for one more of the harness's values. */
static void prefer_timings(Group group)
{
    bool has_timings = false;
    for (const Destination *to = group.begin; to < group.end; to++)
        has_timings |= to->from->is_timing && to->is_wanted;
    for (const Destination *to = group.begin; to < group.end && has_timings; to++) {
        if (!to->from->is_timing)
            repetition_remove(&to->from->repetition, TIME_VM);
    }
}

static void move_to_run(Group group)
{
    for (const Destination *to = group.begin; to < group.end; to++) {
        if (!to->is_wanted)
            continue;
        repetition_absorb(run_repetition(to->run, to->part, to->name), &to->from->repetition);
        warnings_merge(&to->run->warnings, &to->from->warnings);
    }
}

/* ---- All runs ---- */

static Text job_key(const Input *inputs, const Address *address, void (*add_key)(Buffer *, Text),
                    Buffer *key)
{
    buffer_truncate(key, 0);
    buffer_format(key, "%s\n", inputs[address->input].run->label);
    add_key(key, text_of(address->job_log));
    return buffer_text(key);
}

typedef LIST(Destination) Destinations;

/* The logs of a job's steps are left out if its whole log is there. */
static Destinations find_destinations(Assigner *assigner)
{
    const Pending *pending = assigner->pending;
    Names whole_jobs = {0};
    Buffer key = {0};
    for (size_t i = 0; i < pending->repetitions.count; i++) {
        const PendingRepetition *from = pending->repetitions.items[i];
        if (*from->address.job_log && repetition_has_dumps(&from->repetition))
            names_intern(&whole_jobs,
                         job_key(assigner->inputs, &from->address, job_add_key_of_whole, &key));
    }
    Destinations all = {0};
    for (size_t i = 0; i < pending->repetitions.count; i++) {
        PendingRepetition *from = pending->repetitions.items[i];
        if (!*from->address.job_log ||
            !names_has(&whole_jobs,
                       job_key(assigner->inputs, &from->address, job_add_key_of_step, &key)))
            *LIST_APPEND(all) = destination_of(assigner, from);
    }
    names_release(&whole_jobs);
    buffer_release(&key);
    return all;
}

/* By run; then in an order that does not depend on the threads. */
static int compare_destinations(const void *left, const void *right)
{
    const Destination *a = left;
    const Destination *b = right;
    if (a->run != b->run)
        return ORDER_OF((uintptr_t)a->run, (uintptr_t)b->run);
    const Address *x = &a->from->address;
    const Address *y = &b->from->address;
    return position_compare(&(InputPosition){x->input, x->sums_file, 0},
                            &(InputPosition){y->input, y->sums_file, 0});
}

static void find_timed_parts(Assigner *assigner)
{
    Buffer key = {0};
    for (size_t i = 0; i < assigner->pending->repetitions.count; i++) {
        const PendingRepetition *from = assigner->pending->repetitions.items[i];
        const char *part = from->repetition.part;
        if (!from->is_timing || !part)
            continue;
        const char **name =
            map_get(&assigner->timed_parts, benchmark_key(text_of(part), &key), sizeof *name);
        *name = *name && strcmp(*name, part) < 0 ? *name : part;
    }
    buffer_release(&key);
}

/* hyperfine names a benchmark by its command, which is often just what differs between the runs. */
static void join_lone_benchmarks(const Destinations *all)
{
    const Destination *first = NULL;
    const Destination *other = NULL;
    for (const Destination *to = all->items, *last = NULL; to < LIST_END(*all); to++) {
        if (!brings_dumps(to))
            continue;
        if (!to->from->is_timing || !to->part ||
            (last && last->run == to->run && strcmp(last->part, to->part) != 0))
            return;
        first = first ? first : to;
        other = strcmp(first->part, to->part) != 0 ? to : other;
        last = to;
    }
    if (!other)
        return;
    warnings_add(&first->run->warnings, (InputPosition){0},
                 "the only benchmark is " NAME("%s") ", and is compared with " NAME("%s"), first->part, other->part);
    for (Destination *to = all->items; to < LIST_END(*all); to++)
        to->part = NULL;
}

bool assign_to_runs(Pending *pending, const Input *inputs, const Gathering *gathering,
                    const regex_t *part_name, Error *error)
{
    Assigner assigner = {pending, inputs, gathering, part_name,
                         .keeps_saved_parts = suites_all_have_parts(pending, gathering)};
    find_timed_parts(&assigner);
    Destinations all = find_destinations(&assigner);
    LIST_SORT(all, compare_destinations);
    if (!gathering->is_history && gathering->part_globs.count == 0)
        join_lone_benchmarks(&all);
    for (size_t begin = 0, end = 0; begin < all.count; begin = end) {
        while (end < all.count && all.items[end].run == all.items[begin].run)
            end++;
        Group group = {all.items + begin, all.items + end};
        /* In a history, a run without the part is a gap. */
        if (!gathering->is_history && !check_some_part_is_wanted(group, error))
            break;
        warn_of_parts_not_renamed(group);
        drop_sums_of_the_dumps(group);
        if (gathering->compares)
            prefer_timings(group);
        add_tags(group);
        for (const Destination *to = group.begin; to < group.end; to++)
            to->run->has_summed_parts |= to->is_wanted && to->from->is_later_part && !to->part;
        move_to_run(group);
    }
    free(all.items);
    names_release(&assigner.child_names);
    map_release(&assigner.timed_parts);
    arena_release(&assigner.arena);
    return !error->failed;
}
