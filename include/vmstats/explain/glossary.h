/* What the names in a report mean, as far as the schemas and the symbols tell. */
#ifndef VMSTATS_EXPLAIN_GLOSSARY_H
#define VMSTATS_EXPLAIN_GLOSSARY_H

#include "vmstats/vm/vm.h"

/* One meaning of a name. Its strings are plain words, and all but the first two may be NULL. */
typedef struct {
    const char *name;
    const char *sort; /* as in "a column" */
    const char *text, *note, *advice;
    const Vm *vm;      /* NULL for a word of every report */
    Strings tables;    /* the ids of those that have it, where that is known */
    bool is_guess;     /* `name` is a glob, which does not tell that the name exists */
    Strings constants; /* its names in the VM's source */
} Definition;

/* Starts zeroed, but for the name that is looked up. Owns all that it holds. */
typedef struct {
    const char *name;
    LIST(Definition) definitions;
    Strings known;     /* every name that was passed on the way, for near matches */
    ConstantUses uses; /* of the definitions' constants; left to the caller */
    const char *hint;  /* a last line, left to the caller; may be NULL */
    Arena arena;
} Glossary;

/* Case is ignored, and a blank is the same as an underscore. `given` may have SYMBOLS_NONE. */
void glossary_search(Glossary *glossary, const Vm *vm, const Symbols *given);
void glossary_search_common_words(Glossary *glossary);

/* Whether any definition is more than a guess. */
bool glossary_is_sure(const Glossary *glossary);
void glossary_release(Glossary *glossary);

#endif
