/* `symbols`: lists the names that a VM's source gives to its numbers. */
#include "commands.h"
#include "symbol_sources.h"

static bool list_symbols(Invocation *invocation, const Resolver *resolver, const Symbols *symbols)
{
    const Strings *operands = &invocation->options.operands;
    Report *report = &invocation->report;
    VmNote *vm = arena_new(&report->arena, 1, sizeof *vm);
    *vm = (VmNote){.schema = resolver->listing,
                   .symbols = arena_copy(&report->arena, text_of(symbols->origin))};
    *LIST_APPEND(report->runs) = (RunNote){.label = "symbols", .vms = vm, .vm_count = 1};
    Section *section = section_new(resolver->listing, 1);
    *LIST_APPEND(report->sections) = section;
    if (!resolver->list(section, symbols, operands->count > 0 ? operands->items[0] : NULL,
                        operands->count > 1 ? operands->items[1] : NULL, &invocation->error))
        return false;
    section_finish(section);
    invocation->options.selection.all = true;
    return invocation_render(invocation, NULL);
}

/* `symbols` takes no --vm, so the registry is the built-in one, which has such a VM. */
static const Vm *first_with_listing(const Registry *registry)
{
    const Vm *const *vm = registry->items;
    while (!(*vm)->resolver || !(*vm)->resolver->listing)
        vm++;
    return *vm;
}

bool command_symbols(Invocation *invocation)
{
    Options *options = &invocation->options;
    Error *error = &invocation->error;
    if (options->operands.count > (options->export ? 0 : 2))
        return error_set(error, "too many arguments for `symbols`; see `vmstats symbols --help`");
    const Vm *vm = first_with_listing(&invocation->registry);
    const Resolver *resolver = vm->resolver;
    const BuiltInSymbols *newest = resolver->built_in;
    while (newest[1].version)
        newest++;
    if (options->symbols.count == 0)
        *LIST_APPEND(options->symbols) = newest->version;

    SymbolSources sources = {0};
    symbol_sources_load(&sources, &invocation->registry, &options->symbols, error);
    Symbols symbols = symbol_sources_join(&sources, vm, "");
    symbol_sources_release(&sources);
    if (!symbols.text)
        error_set(error, "`symbols` has no runs to label; give --symbols without LABEL=");
    if (symbols.text && !error->failed && invocation_add_outputs(invocation)) {
        for (size_t i = 0; options->export && i < invocation->outputs.list.count; i++)
            buffer_add_string(&invocation->outputs.list.items[i].content, symbols.text);
        if (!options->export)
            list_symbols(invocation, resolver, &symbols);
    }
    symbols_release(&symbols);
    return !error->failed;
}
