/* `trend`: from operands to a history of labelled runs in order. */
#include "commands.h"
#include "pipeline.h"
#include "vmstats/render/source_lines.h"
#include "vmstats/trend/trend.h"

static void set_label(Run *run, Text label)
{
    free(run->label);
    run->label = copy_printable(label);
}

/* How many names of their paths tell the inputs apart, as in c01/run.json and c02/run.json. */
static size_t depth_to_tell_apart(const Plan *plan)
{
    enum { DEEPEST = 8 };
    size_t best = 1;
    size_t most = 0;
    for (size_t depth = 1; depth <= DEEPEST && most < plan->inputs.count; depth++) {
        Names names = {0};
        for (size_t i = 0; i < plan->inputs.count; i++)
            names_intern(&names,
                         without_extensions(end_of_path(plan->inputs.items[i].path, depth)));
        best = names.keys.count > most ? depth : best;
        most = names.keys.count > most ? names.keys.count : most;
        names_release(&names);
    }
    return best;
}

/* Operands with one label are one run. Returns, for the caller to free, which runs have one. */
static bool *plan_runs(Plan *plan, const Strings *operands)
{
    Names labels = {0};
    Run **by_label = memory_new(operands->count, sizeof *by_label);
    bool *is_labelled = memory_new(operands->count, sizeof *is_labelled);
    plan->runs = memory_new(operands->count, sizeof *plan->runs);
    for (size_t i = 0; i < operands->count; i++) {
        Text label;
        const char *path = split_label(operands->items[i], &label);
        Run *run = NULL;
        Run **known = label.size ? &by_label[names_intern(&labels, label)] : &run;
        if (!*known) {
            is_labelled[plan->run_count] = label.size > 0;
            *known = &plan->runs[plan->run_count++];
            set_label(*known, label);
        }
        *LIST_APPEND(plan->inputs) = (Input){path, *known};
    }
    size_t depth = depth_to_tell_apart(plan);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        const Input *input = &plan->inputs.items[i];
        if (!*input->run->label)
            set_label(input->run, without_extensions(end_of_path(input->path, depth)));
    }
    free(by_label);
    names_release(&labels);
    return is_labelled;
}

/* A child without counters, such as a README, is no run, but its warning is kept. */
static void replace_by_children(Plan *plan, Runs *children, bool keeps_gaps)
{
    Run parent = plan->runs[0];
    plan->runs = memory_resize(plan->runs, children->count + 1, sizeof *plan->runs);
    plan->run_count = 0;
    for (size_t i = 0; i < children->count; i++) {
        Run *child = children->items[i];
        if (child->repetitions.count || (keeps_gaps && child->warnings.list.count == 0)) {
            plan->runs[plan->run_count++] = *child;
        } else {
            warnings_merge(&parent.warnings, &child->warnings);
            run_release(child);
        }
        free(child);
    }
    history_sort_by_label(plan->runs, plan->run_count);
    if (plan->run_count)
        warnings_merge(&plan->runs->warnings, &parent.warnings);
    run_release(&parent);
    free(children->items);
}

/* An empty folder may be that of a failed job. If it is the last, the rules would test the run
 * before it. */
static void warn_of_empty_folders(const char *history, const Runs *children, Warnings *warnings)
{
    Names runs = {0};
    for (size_t i = 0; i < children->count; i++)
        names_intern(&runs, text_of(children->items[i]->label));
    Arena arena = {0};
    Strings names = {0};
    folder_list(&arena, history, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *label =
            arena_copy_printable(&arena, without_extensions(text_of(names.items[i])));
        const char *path = arena_format(
            &arena, "%s%s%s", history, text_ends(text_of(history), "/") ? "" : "/", names.items[i]);
        struct stat status;
        if (!names_has(&runs, text_of(label)) && lstat(path, &status) == 0 &&
            S_ISDIR(status.st_mode))
            warnings_add(warnings, (InputPosition){0, path, 0},
                         "this folder holds no dumps, so it is no run of the history");
    }
    free(names.items);
    arena_release(&arena);
    names_release(&runs);
}

static bool gather_history(Pipeline *pipeline)
{
    Invocation *invocation = pipeline->invocation;
    Plan *plan = &pipeline->plan;
    Runs children = {0};
    Progress *progress = progress_start(invocation->console->err);
    Gathering gathering = pipeline_gathering(pipeline);
    gathering.meter = progress_meter(progress);
    gathering.is_history = true;
    gathering.children = plan->inputs.count == 1 ? &children : NULL;
    GatherResult result =
        gather(plan->inputs.items, plan->inputs.count, &gathering, &invocation->error);
    progress_stop(progress);
    invocation->lacks_counters = result == GATHER_FOUND_NOTHING;
    if (gathering.children) {
        warn_of_empty_folders(plan->inputs.items->path, &children, &plan->runs->warnings);
        replace_by_children(plan, &children, gathering.part_globs.count > 0);
    }
    size_t with_data = 0;
    for (size_t i = 0; i < plan->run_count && !invocation->error.failed; i++) {
        with_data += plan->runs[i].repetitions.count > 0;
        pipeline_resolve(pipeline, &plan->runs[i]);
    }
    if (with_data < 2 && gathering.part_globs.count)
        error_set(&invocation->error,
                  "--part: fewer than two runs have a part that matches; `--parts` lists them");
    if (with_data < 2)
        error_set(&invocation->error, "`trend` needs two runs or more; name them, or one folder or "
                                      "archive that has a file or folder for each");
    return !invocation->error.failed;
}

/* `is_labelled` may be NULL. */
static void label_by_commit(const Plan *plan, const bool *is_labelled)
{
    for (size_t i = 0; i < plan->run_count; i++) {
        const char *commit = run_tag(&plan->runs[i], "commit");
        if (commit && *commit && !(is_labelled && is_labelled[i]))
            set_label(&plan->runs[i], text_of(commit));
    }
}

/* One commit may have been measured twice. */
static void number_equal_labels(const Plan *plan)
{
    Names labels = {0};
    Buffer label = {0};
    for (size_t i = 0; i < plan->run_count; i++) {
        buffer_truncate(&label, 0);
        buffer_add_string(&label, plan->runs[i].label);
        for (size_t copy = 2; names_intern(&labels, buffer_text(&label)) < i; copy++) {
            buffer_truncate(&label, 0);
            buffer_format(&label, "%s (%zu)", plan->runs[i].label, copy);
        }
        set_label(&plan->runs[i], buffer_text(&label));
    }
    buffer_release(&label);
    names_release(&labels);
}

static bool build_and_render(Pipeline *pipeline)
{
    Invocation *invocation = pipeline->invocation;
    const Selection *selection = &invocation->options.selection;
    const char *everything = "*";
    bool wants_all = (selection->all || selection->about || selection->rows.count) &&
                     selection->tables.count == 0;
    History history = {.registry = &invocation->registry,
                       .runs = pipeline->plan.runs,
                       .run_count = pipeline->plan.run_count,
                       .tables = wants_all ? &(Strings){&everything, 1, 1} : &selection->tables,
                       .rules = &pipeline->rules,
                       .jobs = invocation->options.jobs};
    if (!trend_build(&invocation->report, &history, &invocation->error))
        return false;
    findings_add_source_lines(&invocation->report, &invocation->registry, pipeline->plan.runs,
                              pipeline->plan.run_count, pipeline->root);
    return invocation_render(invocation, NULL);
}

bool command_trend(Invocation *invocation)
{
    const Strings *operands = &invocation->options.operands;
    if (operands->count == 0)
        return error_set(&invocation->error,
                         "`trend` needs a history; name its runs, or a folder that holds them");
    Pipeline pipeline = {.invocation = invocation};
    Plan *plan = &pipeline.plan;
    bool *is_labelled = plan_runs(plan, operands);
    if (pipeline_start(&pipeline) && gather_history(&pipeline)) {
        label_by_commit(plan, operands->count > 1 ? is_labelled : NULL);
        history_sort_by_date(plan->runs, plan->run_count);
        number_equal_labels(plan);
        build_and_render(&pipeline);
    }
    free(is_labelled);
    pipeline_release(&pipeline);
    return !invocation->error.failed;
}
