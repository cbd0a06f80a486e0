/* What --symbols names: a source tree, a C file or a built-in version. */
#ifndef VMSTATS_CLI_SYMBOL_SOURCES_H
#define VMSTATS_CLI_SYMBOL_SOURCES_H

#include "vmstats/vm/registry.h"

/* The names that one VM found in one [LABEL=]S argument, whose text it borrows. */
typedef struct {
    const Vm *vm;
    Text label; /* empty if they are for every run */
    const char *path;
    char *origin, *names;
} SymbolSource;

/* In order of precedence, so the last argument comes first. Empty when zeroed. */
typedef LIST(SymbolSource) SymbolSources;

bool symbol_sources_load(SymbolSources *sources, const Registry *registry, const Strings *arguments,
                         Error *error);

/* The names for one VM in the run of that label, for the caller to release. May be SYMBOLS_NONE. */
Symbols symbol_sources_join(const SymbolSources *sources, const Vm *vm, const char *label);

/* Gives each VM's data in a finished run's total the symbols to read it with. */
void symbol_sources_resolve(const SymbolSources *sources, const Registry *registry, Run *run);

/* Adds where the VM's sources use a constant. The strings go into the arena. */
void symbol_sources_find_uses(const SymbolSources *sources, const Vm *vm, const char *constant,
                              Arena *arena, ConstantUses *uses, Error *error);
void symbol_sources_release(SymbolSources *sources);

#endif
