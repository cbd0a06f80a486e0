/* The steps from inputs to reports: pipeline.h shows their order. */
#include "pipeline.h"

#include "vmstats/render/source_lines.h"

enum { RULES_FILE_LIMIT = 1 << 20 };

static bool load_rules(const Options *options, Rules *rules, Error *error)
{
    for (size_t i = 0; i < options->fail_if.count && !error->failed; i++)
        rules_add(rules, text_of(options->fail_if.items[i]), "--fail-if", error);
    for (size_t i = 0; i < options->rule_files.count && !error->failed; i++) {
        Buffer text = {0};
        const char *path = options->rule_files.items[i];
        if (file_read_text(path, RULES_FILE_LIMIT, &text, error))
            rules_add_file(rules, buffer_text(&text), path, error);
        buffer_release(&text);
    }
    return !error->failed;
}

static bool may_have_table(const Schema *schema, const char *glob)
{
    for (const TableSpec *spec = schema->tables; spec->id; spec++) {
        if (spec_may_match(schema, spec, glob))
            return true;
    }
    return spec_may_match(schema, &(TableSpec){.id = PARTS_TABLE}, glob);
}

/* Whether the id starts with that of a VM which a saved run might yet describe. */
static bool is_of_unknown_vm(const Registry *registry, const char *table_id)
{
    Buffer vm = {0};
    buffer_add(&vm, (Text){table_id, strcspn(table_id, ".")});
    bool is_unknown = table_id[vm.size] && !registry_find(registry, buffer_string(&vm));
    buffer_release(&vm);
    return is_unknown;
}

/* A glob that matches only empty tables is fine, but one that no VM could match is a typing
 * error. */
static bool check_table_globs(const Registry *registry, const Strings *globs, bool may_grow,
                              Error *error)
{
    for (size_t i = 0; i < globs->count; i++) {
        const char *glob = globs->items[i];
        bool known = strpbrk(glob, "*?[") || (may_grow && is_of_unknown_vm(registry, glob));
        for (size_t vm = 0; vm < registry->count && !known; vm++)
            known = may_have_table(registry->items[vm]->schema, glob);
        if (!known)
            return error_set(error,
                             "--table %s: no VM has such a table; give a whole id, as `vmstats "
                             "tables` lists them, or a glob such as '*%s*'",
                             glob, glob);
    }
    return true;
}

static bool add_outputs(Invocation *invocation)
{
    const char *path = invocation->options.json_output;
    if (!invocation_add_outputs(invocation) || !path)
        return !invocation->error.failed;
    Output *output = outputs_add(&invocation->outputs, path, FORMAT_JSON, invocation->console->out,
                                 &invocation->error);
    if (output)
        output->is_native_json = true;
    return output != NULL;
}

bool pipeline_start(Pipeline *pipeline)
{
    Invocation *invocation = pipeline->invocation;
    const Options *options = &invocation->options;
    Error *error = &invocation->error;
    pipeline->root = pipeline->root ? pipeline->root : realpath(".", NULL);
    return load_rules(options, &pipeline->rules, error) &&
           check_table_globs(&invocation->registry, &options->selection.tables,
                             options->vms.count == 0 && options->command != COMMAND_RECORD,
                             error) &&
           symbol_sources_load(&pipeline->symbols, &invocation->registry, &options->symbols,
                               error) &&
           add_outputs(invocation) &&
           outputs_spare(&invocation->outputs, &options->rule_files, error) &&
           outputs_spare(&invocation->outputs, &options->symbols, error) &&
           outputs_spare(&invocation->outputs, &options->vms, error);
}

Gathering pipeline_gathering(const Pipeline *pipeline)
{
    const Invocation *invocation = pipeline->invocation;
    const Options *options = &invocation->options;
    return (Gathering){.registry = &invocation->registry,
                       .root = pipeline->root,
                       .only_registered = options->vms.count > 0,
                       .parts = options->parts,
                       .part_globs = options->part_globs,
                       .part_name = options->part_name,
                       .repeats = options->repeats,
                       .compares =
                           options->command == COMMAND_COMPARE || options->command == COMMAND_TREND,
                       .jobs = options->jobs,
                       .standard_input = invocation->console->in,
                       .outputs = invocation->outputs.existing.items,
                       .output_count = invocation->outputs.existing.count};
}

static void warn_of_saving_among_dumps(const Outputs *outputs, const Plan *plan)
{
    for (size_t i = 0; i < plan->inputs.count && plan->run_count == 1; i++) {
        const char *saved = outputs_find_json_in(outputs, plan->inputs.items[i].path);
        if (saved)
            warnings_add(&plan->runs->warnings, (InputPosition){i, saved, 0},
                         "these sums were saved among their own dumps, and count again once "
                         "those change; keep the file elsewhere");
    }
}

/* Of two tags with one key, the later holds. */
static void add_tags(const Strings *tags, Run *run)
{
    for (size_t i = tags->count; i > 0; i--) {
        Text value = text_of(tags->items[i - 1]);
        Text key = text_take_field(&value, '=');
        run_add_tag(run, key, value);
    }
}

bool pipeline_resolve(Pipeline *pipeline, Run *run)
{
    Invocation *invocation = pipeline->invocation;
    Registry *registry = &invocation->registry;
    size_t known = registry->count;
    if (invocation->options.vms.count == 0 &&
        !vms_add_saved(run, registry, &invocation->described, &invocation->error))
        return false;
    if (registry->count > known) {
        symbol_sources_release(&pipeline->symbols);
        if (!symbol_sources_load(&pipeline->symbols, registry, &invocation->options.symbols,
                                 &invocation->error))
            return false;
    }
    described_vms_mark(&invocation->described, run);
    symbol_sources_resolve(&pipeline->symbols, registry, run);
    return true;
}

bool pipeline_gather(Pipeline *pipeline)
{
    Invocation *invocation = pipeline->invocation;
    const Plan *plan = &pipeline->plan;
    add_tags(&invocation->options.tags, plan->runs);
    warn_of_saving_among_dumps(&invocation->outputs, plan);
    Progress *progress = progress_start(invocation->console->err);
    Gathering gathering = pipeline_gathering(pipeline);
    gathering.meter = progress_meter(progress);
    GatherResult result =
        gather(plan->inputs.items, plan->inputs.count, &gathering, &invocation->error);
    progress_stop(progress);
    invocation->lacks_counters = result == GATHER_FOUND_NOTHING;
    for (size_t i = 0; i < plan->run_count && !invocation->error.failed; i++)
        pipeline_resolve(pipeline, &plan->runs[i]);
    return !invocation->error.failed;
}

static bool may_be_used(const Pipeline *pipeline, const Schema *schema, const TableSpec *spec)
{
    const Invocation *invocation = pipeline->invocation;
    bool is_used = false;
    for (size_t i = 0; i < invocation->outputs.list.count; i++) {
        const Output *output = &invocation->outputs.list.items[i];
        Rendering rendering = invocation_rendering(invocation, output);
        is_used |= !output->is_native_json && render_may_use(&rendering, schema, spec);
    }
    for (size_t i = 0; i < pipeline->rules.list.count; i++)
        is_used |= spec_overlaps(schema, spec, pipeline->rules.list.items[i].table);
    return is_used;
}

/* The large tables take most of the time, and the default view has none of them. */
static Detail detail_needed(const Pipeline *pipeline)
{
    const Registry *registry = &pipeline->invocation->registry;
    for (size_t vm = 0; vm < registry->count; vm++) {
        const Schema *schema = registry->items[vm]->schema;
        for (const TableSpec *spec = schema->tables; spec->id; spec++) {
            if (spec->large && may_be_used(pipeline, schema, spec))
                return DETAIL_ALL_TABLES;
        }
    }
    return DETAIL_NO_LARGE_TABLES;
}

bool pipeline_build(Pipeline *pipeline)
{
    Invocation *invocation = pipeline->invocation;
    Comparison comparison = {.registry = &invocation->registry,
                             .runs = pipeline->plan.runs,
                             .run_count = pipeline->plan.run_count,
                             .timing = pipeline->timing,
                             .detail = detail_needed(pipeline),
                             .jobs = invocation->options.jobs};
    return report_build(&invocation->report, &comparison, &invocation->error);
}

static bool add_native_json(Invocation *invocation, const Run *run)
{
    Output *output = &invocation->outputs.list.items[invocation->outputs.list.count - 1];
    if (!output->is_native_json)
        return true;
    for (size_t i = 0; i < invocation->registry.count; i++) {
        const Vm *vm = invocation->registry.items[i];
        const VmData *data = repetition_find(run->total, vm->schema->id);
        if (data && vm->native_json && vm->native_json->write) {
            render_json_value(vm->native_json->write(data), &output->content);
            return true;
        }
    }
    return error_set(&invocation->error,
                     "--json-output: no VM of this input has a tool that loads JSON; for a saved "
                     "run use -o %s",
                     output->path);
}

bool pipeline_finish(Pipeline *pipeline)
{
    Invocation *invocation = pipeline->invocation;
    const Run *saved = pipeline->plan.run_count == 1 ? pipeline->plan.runs : NULL;
    findings_add_source_lines(&invocation->report, &invocation->registry, pipeline->plan.runs,
                              pipeline->plan.run_count, pipeline->root);
    return check_table_globs(&invocation->registry, &invocation->options.selection.tables, false,
                             &invocation->error) &&
           rules_check_rows(&pipeline->rules, &invocation->report, &invocation->registry,
                            pipeline->plan.runs, pipeline->plan.run_count, &invocation->error) &&
           rules_apply(&pipeline->rules, &invocation->report, &invocation->error) &&
           invocation_render(invocation, saved) && (!saved || add_native_json(invocation, saved));
}

void pipeline_release(Pipeline *pipeline)
{
    symbol_sources_release(&pipeline->symbols);
    rules_release(&pipeline->rules);
    free(pipeline->root);
    plan_release(&pipeline->plan);
}
