/* `explain` and `tables`, which tell of the VMs and read no dump. */
#include "commands.h"
#include "symbol_sources.h"
#include "vmstats/base/spelling.h"
#include "vmstats/render/reference.h"

static void search(Glossary *glossary, const Registry *registry, const SymbolSources *sources)
{
    glossary_search_common_words(glossary);
    for (size_t i = 0; i < registry->count; i++) {
        Symbols given = symbol_sources_join(sources, registry->items[i], "");
        glossary_search(glossary, registry->items[i], &given);
        symbols_release(&given);
    }
}

/* A key such as "a.lua:17: NYI: bytecode FNEW" ends in a reason, which may have colons too. */
static void search_end_of_key(Glossary *glossary, const Registry *registry,
                              const SymbolSources *sources)
{
    Text before;
    Text rest = text_of(glossary->name);
    while (!glossary_is_sure(glossary) && text_split(rest, ": ", &before, &rest)) {
        Glossary of_end = {.name = rest.at};
        search(&of_end, registry, sources);
        bool is_better = of_end.definitions.count > 0;
        glossary_release(is_better ? glossary : &of_end);
        if (is_better)
            *glossary = of_end;
    }
}

/* Adds where the VM's source uses the constants, or else says why that is not shown. */
static void find_uses(Invocation *invocation, Glossary *glossary, const SymbolSources *sources)
{
    Names constants = {0};
    for (size_t i = 0; i < glossary->definitions.count; i++) {
        const Definition *definition = &glossary->definitions.items[i];
        for (size_t at = 0; at < definition->constants.count; at++) {
            const char *constant = definition->constants.items[at];
            if (!names_has(&constants, text_of(constant)))
                symbol_sources_find_uses(sources, definition->vm, constant, &glossary->arena,
                                         &glossary->uses, &invocation->error);
            names_intern(&constants, text_of(constant));
        }
    }
    if (constants.keys.count && glossary->uses.count == 0)
        glossary->hint = sources->count
                             ? "No function in the source that --symbols names uses it."
                             : "For the lines of the VM that count it, add --symbols SOURCE_TREE.";
    names_release(&constants);
}

static void check_spelling(Glossary *glossary, Error *error)
{
    Buffer near = {0};
    bool has_near = buffer_add_near_matches(&near, glossary->name, &glossary->known);
    if (glossary->definitions.count && has_near)
        glossary->hint = arena_format(&glossary->arena,
                                      "The name itself is not known; near it: %s.", near.bytes);
    else if (has_near)
        error_set(error, "nothing is known of `%s`; did you mean %s?", glossary->name, near.bytes);
    else if (glossary->definitions.count == 0)
        error_set(error,
                  "nothing is known of `%s`; try the id of its table, or for a name from your "
                  "program `vmstats summarize --about`",
                  glossary->name);
    buffer_release(&near);
}

bool command_explain(Invocation *invocation)
{
    const Options *options = &invocation->options;
    Error *error = &invocation->error;
    /* A name of several words needs no quotes. */
    Buffer name = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        buffer_add_string(&name, i ? " " : "");
        buffer_add_printable(&name, text_of(options->operands.items[i]), "");
    }
    if (name.size == 0)
        error_set(error, "`explain` needs a name; give it a row, column or table of a report");
    Glossary glossary = {.name = buffer_string(&name)};
    SymbolSources sources = {0};
    if (symbol_sources_load(&sources, &invocation->registry, &options->symbols, error)) {
        search(&glossary, &invocation->registry, &sources);
        search_end_of_key(&glossary, &invocation->registry, &sources);
        if (glossary_is_sure(&glossary))
            find_uses(invocation, &glossary, &sources);
        else
            check_spelling(&glossary, error);
        Output *output = invocation_text_output(invocation);
        Rendering rendering = invocation_rendering(invocation, output);
        render_definitions(&glossary, &rendering, &output->content);
    }
    symbol_sources_release(&sources);
    glossary_release(&glossary);
    buffer_release(&name);
    return !error->failed;
}

bool command_tables(Invocation *invocation)
{
    const Registry *registry = &invocation->registry;
    bool in_full = invocation->options.vms.count > 0;
    Output *output = invocation_text_output(invocation);
    Rendering rendering = invocation_rendering(invocation, output);
    for (size_t i = 0; i < registry->count; i++)
        render_table_list(registry->items[i]->schema, in_full, &rendering, &output->content);
    if (!in_full)
        buffer_add_string(
            &output->content,
            "\nFor what each table holds, and the overview's rows: vmstats tables VM\n");
    return true;
}
