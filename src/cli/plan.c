/* Sorts a command's operands into runs, and gives each run a label. */
#include "pipeline.h"

#include <unistd.h>

enum { MOST_UNLABELLED_RUNS = 4 };

Text end_of_path(const char *path, size_t levels)
{
    Text whole = text_of(strcmp(path, "-") == 0 ? "stdin" : path);
    while (whole.size > 1 && text_take_suffix(&whole, "/"))
        continue;
    Text head = whole;
    Text last;
    for (size_t i = 0; i < levels; i++) {
        if (!text_split_last(head, "/", &head, &last) || last.size == 0)
            return whole;
    }
    return text_after(whole, head.size + 1);
}

/* How many levels of their paths it takes to tell the unlabelled runs apart, as far as they do. */
static size_t levels_to_tell_apart(const Strings *paths)
{
    size_t levels = 1;
    for (size_t i = 0; i < paths->count; i++) {
        for (size_t other = 0; other < i; other++) {
            const char *a = paths->items[i];
            const char *b = paths->items[other];
            while (text_same(end_of_path(a, levels), end_of_path(b, levels)) &&
                   !text_same(end_of_path(a, SIZE_MAX), end_of_path(b, SIZE_MAX)))
                levels++;
        }
    }
    return levels;
}

static Run *find_run(const Plan *plan, Text label)
{
    for (size_t i = 0; i < plan->run_count; i++) {
        if (plan->runs[i].label && text_is(label, plan->runs[i].label))
            return &plan->runs[i];
    }
    return NULL;
}

static void label_the_rest(Plan *plan, const Strings *unlabelled)
{
    size_t levels = levels_to_tell_apart(unlabelled);
    Buffer label = {0};
    for (size_t i = 0; i < plan->inputs.count; i++) {
        const Input *input = &plan->inputs.items[i];
        for (size_t copy = 1; !input->run->label; copy++) {
            buffer_truncate(&label, 0);
            buffer_add(&label, end_of_path(input->path, levels));
            if (copy > 1)
                buffer_format(&label, " (%zu)", copy);
            if (!find_run(plan, buffer_text(&label)))
                input->run->label = copy_printable(buffer_text(&label));
        }
    }
    buffer_release(&label);
}

static bool plan_comparison(Plan *plan, const Strings *operands, Error *error)
{
    Strings unlabelled = {0};
    for (size_t i = 0; i < operands->count; i++) {
        Text label;
        const char *path = split_label(operands->items[i], &label);
        Run *run = label.size ? find_run(plan, label) : NULL;
        run = run ? run : &plan->runs[plan->run_count++];
        if (label.size == 0)
            *LIST_APPEND(unlabelled) = path;
        else if (!run->label)
            run->label = copy_printable(label);
        *LIST_APPEND(plan->inputs) = (Input){path, run};
    }
    if (unlabelled.count > MOST_UNLABELLED_RUNS)
        error_set(error,
                  "%zu runs without a label were given; for two sets of dumps name their "
                  "directories, as in `compare base head`, or else label each run as LABEL=PATH",
                  unlabelled.count);
    else if (plan->run_count < 2)
        error_set(error,
                  "`compare` needs two runs or more; give BASE and HEAD, with different labels");
    else
        label_the_rest(plan, &unlabelled);
    free(unlabelled.items);
    return !error->failed;
}

static bool choose_default_input(Plan *plan, const Registry *registry, int standard_input,
                                 Error *error)
{
    struct stat status;
    if (fstat(standard_input, &status) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode) || S_ISSOCK(status.st_mode))) {
        *LIST_APPEND(plan->inputs) = (Input){"-", plan->runs};
        return true;
    }
    for (size_t i = 0; i < registry->count && !plan->default_folder; i++)
        plan->default_folder = registry->items[i]->default_folder;
    if (!plan->default_folder)
        return error_set(error, "no input was given; name a dump, or pipe one in");
    *LIST_APPEND(plan->inputs) = (Input){plan->default_folder, plan->runs};
    if (access(plan->default_folder, F_OK) != 0)
        return error_set(error,
                         "no input was given, and there is no %s; name a dump, or pipe one in",
                         plan->default_folder);
    return true;
}

static bool plan_summary(Plan *plan, const Strings *operands, const Registry *registry,
                         int standard_input, Error *error)
{
    plan->run_count = 1;
    for (size_t i = 0; i < operands->count; i++)
        *LIST_APPEND(plan->inputs) = (Input){operands->items[i], plan->runs};
    if (operands->count == 0 && !choose_default_input(plan, registry, standard_input, error))
        return false;
    Buffer label = {0};
    buffer_add_printable(&label, end_of_path(plan->inputs.items[0].path, 1), "");
    if (operands->count > 1)
        buffer_format(&label, " and %zu more", operands->count - 1);
    plan->runs->label = buffer_detach(&label);
    return true;
}

bool plan_make(Plan *plan, const Options *options, const Registry *registry, int standard_input,
               Error *error)
{
    plan->runs = memory_new(options->operands.count + 1, sizeof *plan->runs);
    if (options->command == COMMAND_COMPARE
            ? !plan_comparison(plan, &options->operands, error)
            : !plan_summary(plan, &options->operands, registry, standard_input, error))
        return false;
    size_t dashes = 0;
    for (size_t i = 0; i < plan->inputs.count; i++)
        dashes += strcmp(plan->inputs.items[i].path, "-") == 0;
    if (dashes > 1)
        return error_set(error, "standard input can be read only once; give `-` once");
    for (size_t i = 0; i < options->symbols.count; i++) {
        Text label;
        split_label(options->symbols.items[i], &label);
        if (label.size && !find_run(plan, label))
            return error_set(error,
                             "--symbols %s: no run is labelled `%.*s`; label one as %.*s=PATH",
                             options->symbols.items[i], TEXT_ARGS(label), TEXT_ARGS(label));
    }
    return true;
}

void plan_one_run(Plan *plan, const char *label)
{
    plan->runs = memory_new(1, sizeof *plan->runs);
    plan->run_count = 1;
    plan->runs->label = copy_printable(text_of(label));
}

void plan_release(Plan *plan)
{
    for (size_t i = 0; i < plan->run_count; i++)
        run_release(&plan->runs[i]);
    free(plan->runs);
    free(plan->inputs.items);
}
